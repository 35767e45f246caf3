// wasm.c: bytes are refused with a CompileError, or make a module whose exports can be called.
#include "target.h"

static const char property[] =
    "bytes => {"
    "  let module, instance;"
    "  try { module = new WebAssembly.Module(bytes); } catch (e) {"
    "    return e instanceof WebAssembly.CompileError && !WebAssembly.validate(bytes);"
    "  }"
    "  const imports = new Proxy({}, { get: () => new Proxy({}, { get: () => () => 1 }) });"
    "  try { instance = new WebAssembly.Instance(module, imports); } catch { return true; }"
    "  for (const f of Object.values(instance.exports)) try { f(1, 2, 3); } catch {}"
    "  return WebAssembly.validate(bytes);"
    "}";

static void check(vt_isolate *iso, const uint8_t *data, size_t size)
{
    vt_value function = vt_script_run(iso, vt_script_compile_utf8(iso, property, strlen(property), NULL));
    vt_value bytes = vt_buffer_new(iso, size);
    memcpy(vt_buffer_data(iso, bytes), data, size);
    CHECK(vt_isolate_set_deadline(iso, 50));
    vt_value result = vt_function_call(iso, function, function, 1, &bytes);
    CHECK(result ? vt_to_boolean(result) : vt_isolate_termination(iso) != VT_NOT_TERMINATED);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    with_isolate(check, data, size);
    return 0;
}
