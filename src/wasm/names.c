// names.c: what stack traces and profilers call a function, by the module's name section.
//
// That section is not validated: whatever can be read of it counts.
#include "wasm/body.h"

Value span_to_string(Isolate *iso, Span span)
{
    return string_from_utf8(iso, (const char *)span.bytes, span.size);
}

static void read_function_names(WasmModule *module, WasmReader r)
{
    for (uint32_t count = read_count(&r, UINT32_MAX); count > 0 && !r.error; count--) {
        uint32_t index = read_u32(&r);
        Span name = read_span(&r, read_u32(&r));
        if (!r.error && index < module->spaces[EXTERN_FUNCTION].count)
            module->function_names[index] = name;
    }
}

static void read_name_section(WasmModule *module, WasmReader r)
{
    enum { MODULE_NAME, FUNCTION_NAMES };
    while (r.next < r.end) {
        uint8_t id = read_byte(&r);
        WasmReader part = reader_of(read_span(&r, read_u32(&r)));
        if (id == MODULE_NAME)
            module->module_name = read_span(&part, read_u32(&part));
        else if (id == FUNCTION_NAMES)
            read_function_names(module, part);
    }
}

Span wasm_function_name(WasmModule *module, uint32_t index)
{
    if (!module->function_names) {
        module->function_names = ARENA_ARRAY(&module->arena, Span, module->spaces[EXTERN_FUNCTION].count);
        for (uint32_t i = 0; i < module->custom_sections.count; i++)
            if (span_equals(module->custom_sections.items[i].name, span_of("name")))
                read_name_section(module, reader_of(module->custom_sections.items[i].content));
    }
    return module->function_names[index];
}

void wasm_announce_code(const WasmFunction *function, const MachineCode *code)
{
    const CodeSpace *space = function->instance->iso->code_space;
    if (!space->names_code)
        return;
    Span name = wasm_function_name(&function->instance->owner->module, function->index);
    machine_code_announce(space, code, "wasm",
                          text_latin1(name.size ? name.bytes : (const void *)"", name.size), function->index);
}

static Value name_or_null(Isolate *iso, Span name)
{
    enum { LONGEST_NAME = 4096 };
    Value string =
        name.size ? span_to_string(iso, (Span){name.bytes, MIN(name.size, LONGEST_NAME)}) : VALUE_NULL;
    return is_exception(string) ? VALUE_NULL : string;
}

// The hash tells modules apart well enough by their size and first bytes.
static Value url_of(Isolate *iso, Span bytes, Value module_name)
{
    enum { HASHED_SIZE = 16384 };
    char hash[sizeof "ffffffff"];
    snprintf(hash, sizeof hash, "%08x",
             (uint32_t)stable_hash(bytes.bytes, MIN(bytes.size, HASHED_SIZE)) + bytes.size);
    Value url = is_null(module_name) ? format_string(iso, "wasm://wasm/%s", hash)
                                     : format_string(iso, "wasm://wasm/%V-%s", module_name, hash);
    return is_exception(url) ? ATOM_STRING(empty) : url;
}

static uint32_t code_start(const WasmFunction *function)
{
    return (uint32_t)(function_definition(function)->code.bytes -
                      function->instance->module->source->bytes.bytes);
}

static WasmPlace place_of(Isolate *iso, Value callee)
{
    const WasmFunction *function = as_pointer(callee);
    WasmModule *module = &function->instance->owner->module;
    WasmPlace place = {.name = name_or_null(iso, wasm_function_name(module, function->index)),
                       .index = function->index,
                       .start = code_start(function)};
    place.module_name = name_or_null(iso, module->module_name);
    place.url = url_of(iso, module->source->bytes, place.module_name);
    return place;
}

static bool visit_frame(const WasmFunction *function, uint32_t offset, FrameVisitor visit, void *context)
{
    return visit(context, &(StackFrame){.callee = from_cell(function),
                                        .receiver = from_cell(function->instance),
                                        .offset = code_start(function) + offset});
}

static bool visit_frames(const MachineCode *code, uintptr_t return_address, FrameVisitor visit, void *context)
{
    const WasmFunction *function = code->owner;
    if (code->on_exit != wasm_take_exit || !is_hole(function->imported))
        return true;
    uint32_t site = machine_code_site(code, return_address);
    if (!(site & INLINED_SITE))
        return visit_frame(function, site, visit, context);
    uint32_t call = site & MAX_INLINING_OFFSET;
    WasmReader operand = reader_of(function_definition(function)->code);
    operand.next += call + 1;
    const WasmFunction *callee = wasm_function_at(function->instance, read_u32(&operand));
    return visit_frame(callee, (site - INLINED_SITE) >> INLINED_OFFSET_SHIFT, visit, context) &&
           visit_frame(function, call, visit, context);
}

const WasmBridge wasm_bridge = {visit_frames, place_of, wasm_unboxed_entry, wasm_grow_buffer};
