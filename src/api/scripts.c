// scripts.c: compiling and running classic scripts.
#include "api/api.h"
#include "base/limits.h"
#include "unicode/utf.h"

static Value compile_text(Isolate *iso, UnitKind kind, Text source, const vt_origin *origin)
{
    TRY(poll_interrupts(iso));
    Value name = origin && origin->name ? TRY(api_string(iso, origin->name)) : VALUE_UNDEFINED;
    int32_t line_offset = origin ? origin->line_offset : 0;
    CompileError error = {0};
    Unit *unit = unit_new(&iso->guard, source, kind, &error);
    if (!unit)
        return api_throw_compile_error(iso, &error, source, name, line_offset);
    Script *script = script_new(iso, unit, name);
    script->line_offset = line_offset;
    return from_cell(script);
}

Value api_compile(Isolate *iso, UnitKind kind, String *source, const vt_origin *origin)
{
    return compile_text(iso, kind, TRY_TEXT(iso, from_cell(source)), origin);
}

Value api_compile_utf8(Isolate *iso, UnitKind kind, const char *bytes, size_t length, const vt_origin *origin)
{
    if (length <= MAX_STRING_LENGTH && ascii_prefix_length(bytes, length) == length)
        return compile_text(iso, kind, text_latin1(bytes, length), origin);
    return api_compile(iso, kind, as_string(TRY(string_from_utf8(iso, bytes, length))), origin);
}

vt_script vt_script_compile(vt_isolate *isolate, vt_value source, const vt_origin *origin)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, api_compile(iso, UNIT_SCRIPT, UNWRAP_STRING(source), origin));
}

vt_script vt_script_compile_utf8(vt_isolate *isolate, const char *bytes, size_t length,
                                 const vt_origin *origin)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, api_compile_utf8(iso, UNIT_SCRIPT, bytes, length, origin));
}

// A Script belongs to one realm, but its unit does not.
static Script *in_current_realm(Isolate *iso, Script *script)
{
    if (script->realm == iso->realm)
        return script;
    unit_retain(script->unit);
    Script *copy = script_new(iso, script->unit, script->name);
    copy->line_offset = script->line_offset;
    return copy;
}

static Value run_script(Isolate *iso, Script *script)
{
    TRY(poll_interrupts(iso));
    Code *code = code_new(iso, in_current_realm(iso, script), unit_top_level(script->unit));
    return CALL(iso, from_cell(closure_new(iso, code, NULL)), from_cell(iso->realm->global));
}

vt_value vt_script_run(vt_isolate *isolate, vt_script script)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, run_script(iso, as_pointer(UNWRAP(script))));
}
