// wasm_bridge.h: the table through which the layers below WebAssembly reach it.
#pragma once

#include "vm/array_buffer.h"
#include "vm/execution.h"

struct MachineCode;

// Where a function is, as stack traces show it. A name is a string, or null if the module gives none.
typedef struct {
    Value name, module_name, url;
    uint32_t index;
    uint32_t start; // of its code, in the module
} WasmPlace;

enum { MAX_UNBOXED_ARGUMENTS = 6 };

// Compiled code that takes int32s and doubles by the C convention, and gives a Value. It can fail.
typedef struct {
    void *entry; // null if the function takes anything else
    uint32_t count;
    bool takes_double[MAX_UNBOXED_ARGUMENTS];
    bool gives_int32;
} UnboxedEntry;

typedef struct {
    // For any code: visits the calls of WebAssembly functions that it is in. False if the visitor stops.
    bool (*visit_frames)(const struct MachineCode *code, uintptr_t return_address, FrameVisitor visit,
                         void *context);
    // Cannot fail.
    WasmPlace (*place_of)(Isolate *iso, Value function);
    // The code lasts as long as the function. Never collects.
    UnboxedEntry (*unboxed_entry)(Object *function);
    // For the resizable buffer of a memory. False if the memory cannot have that length.
    bool (*grow_buffer)(Isolate *iso, ArrayBuffer *buffer, size_t byte_length);
} WasmBridge;

extern const WasmBridge wasm_bridge;
