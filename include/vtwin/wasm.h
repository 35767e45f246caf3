// wasm.h: WebAssembly modules that isolates share, and memories.
//
// A module's source is its bytes with what validating them found. Any number of isolates, on any threads, can
// make modules of one source, without copying or validating it again. Machine code belongs to each instance.
// The calls here that take no isolate are safe from any thread.
#pragma once

#include "handles.h"

// Reference counted. Each call that returns one gives you a reference.
typedef struct vt_wasm_source vt_wasm_source;

// `new WebAssembly.Module(bytes)`. Throws, also if vt_isolate_on_wasm() forbids it.
VT_API vt_value vt_wasm_module_compile(vt_isolate *iso, const void *bytes, size_t size);
// The source of a WebAssembly.Module.
VT_API vt_wasm_source *vt_wasm_module_source(vt_value module);
// A WebAssembly.Module. The source counts towards this isolate's heap limit too. Throws when out of memory.
VT_API vt_value vt_wasm_module_from_source(vt_isolate *iso, vt_wasm_source *source);

// The bytes that were compiled. They last as long as the source.
VT_API const uint8_t *vt_wasm_source_bytes(const vt_wasm_source *source, size_t *size);
// Returns `source`, with one more reference.
VT_API vt_wasm_source *vt_wasm_source_share(vt_wasm_source *source);
// Gives up a reference. Modules keep their own. Null is ignored.
VT_API void vt_wasm_source_dispose(vt_wasm_source *source);

// The `buffer` of a WebAssembly.Memory.
VT_API vt_value vt_wasm_memory_buffer(vt_isolate *iso, vt_value memory);
