// call_site.c: the objects that Error.prepareStackTrace gets, one for each frame.
#include "builtins/builtins.h"

#include "vm/stack_trace.h"
#include "vm/wasm_bridge.h"

static Value frame_text(Isolate *iso, const CapturedFrame *frame)
{
    StringBuilder builder = {.iso = iso};
    builder_append_frame(&builder, frame);
    return builder_finish(&builder);
}

static Value eval_origin_text(Isolate *iso, const Script *script)
{
    if (!script->eval_origin)
        return VALUE_UNDEFINED;
    StringBuilder builder = {.iso = iso};
    builder_append_eval_origin(&builder, script);
    return builder_finish(&builder);
}

// Strict code and other realms keep their functions and receivers to themselves.
static bool shows_its_values(const Isolate *iso, const CapturedFrame *frame)
{
    const Realm *realm =
        frame->code ? frame->code->script->realm : ((Callable *)as_pointer(frame->callee))->realm;
    return !(frame->cell.flags & FRAME_IS_STRICT) && realm == iso->realm;
}

static Value visible_receiver(Isolate *iso, const CapturedFrame *frame)
{
    if (!shows_its_values(iso, frame))
        return VALUE_UNDEFINED;
    return is_nullish(frame->receiver) ? from_cell(iso->realm->global) : to_object(iso, frame->receiver);
}

static Value ask_script(Isolate *iso, const CapturedFrame *frame, Atom method)
{
    Script *script = frame->code->script;
    const FunctionInfo *info = frame->code->info;
    switch (method) {
    case ATOM_getEnclosingColumnNumber: return from_int(script_line_and_column(script, info->start).column);
    case ATOM_getEnclosingLineNumber: return from_int(script_line_and_column(script, info->start).line);
    case ATOM_getEvalOrigin: return eval_origin_text(iso, script);
    case ATOM_getScriptNameOrSourceURL: {
        Text url = script_source_url(script);
        return url.length ? string_from_text(iso, url) : script->name;
    }
    case ATOM_getFunction:
        return shows_its_values(iso, frame) && info->kind != FUNCTION_TOP_LEVEL ? frame->callee
                                                                                : VALUE_UNDEFINED;
    case ATOM_isEval: return from_bool(script->eval_origin);
    default: return VALUE_FALSE; // a trace has no frames for builtins
    }
}

static Value ask_wasm_module(Isolate *iso, const CapturedFrame *frame, Atom method)
{
    WasmPlace place = wasm_bridge.place_of(iso, frame->callee);
    switch (method) {
    case ATOM_getEnclosingColumnNumber: return from_int64(place.start);
    case ATOM_getEnclosingLineNumber: return from_int(1);
    case ATOM_getEvalOrigin: return VALUE_UNDEFINED;
    case ATOM_getScriptNameOrSourceURL: return place.url;
    case ATOM_getFunction: return from_int64(place.index);
    default: return VALUE_FALSE;
    }
}

// The variant is the method's name.
static Value call_site_method(Isolate *iso, Value receiver, Args args)
{
    Atom method = callee_variant(args);
    const CallSite *site = as_object_of(receiver, CLASS_CallSite);
    if (!site)
        return throw_type_error(iso, "CallSite method %V expects CallSite as receiver", atom_value(method));
    const CapturedFrame *frame = site->frame;
    switch (method) {
    case ATOM_getColumnNumber: return from_int(captured_line_and_column(frame).column);
    case ATOM_getLineNumber: return from_int(captured_line_and_column(frame).line);
    case ATOM_getFileName: return captured_file_name(iso, frame);
    case ATOM_getFunctionName: return captured_function_name(iso, frame);
    case ATOM_getMethodName: return captured_method_name(iso, frame);
    case ATOM_getPosition: return from_int64(captured_position(frame));
    case ATOM_getPromiseIndex: return VALUE_NULL;
    case ATOM_getScriptHash: return ATOM_STRING(empty);
    case ATOM_getThis: return visible_receiver(iso, frame);
    case ATOM_getTypeName: return captured_type_name(iso, frame);
    case ATOM_isAsync: return from_bool(frame->cell.flags & FRAME_IS_ASYNC);
    case ATOM_isConstructor: return from_bool(frame->cell.flags & FRAME_IS_CONSTRUCT);
    case ATOM_isToplevel: return from_bool(captured_is_top_level(frame));
    case ATOM_toString: return frame_text(iso, frame);
    default: return (frame->code ? ask_script : ask_wasm_module)(iso, frame, method);
    }
}

static Value refuse_construction(Isolate *iso, Value receiver, Args args)
{
    return throw_type_error(iso, "Constructor CallSite is not supported");
}

static Value make_constructor(Isolate *iso)
{
    return from_cell(native_function_new(iso, refuse_construction, ATOM_CallSite, 0, VALUE_UNDEFINED));
}

#define SITE_METHOD(name) METHOD_WITH(ATOM_##name, call_site_method, 0, 0, ATOM_##name)

static const PropertySpec properties[] = {
    COMPUTED(ATOM_constructor, make_constructor, HIDDEN),
    SITE_METHOD(getColumnNumber),
    SITE_METHOD(getEnclosingColumnNumber),
    SITE_METHOD(getEnclosingLineNumber),
    SITE_METHOD(getEvalOrigin),
    SITE_METHOD(getFileName),
    SITE_METHOD(getFunction),
    SITE_METHOD(getFunctionName),
    SITE_METHOD(getLineNumber),
    SITE_METHOD(getMethodName),
    SITE_METHOD(getPosition),
    SITE_METHOD(getPromiseIndex),
    SITE_METHOD(getScriptNameOrSourceURL),
    SITE_METHOD(getScriptHash),
    SITE_METHOD(getThis),
    SITE_METHOD(getTypeName),
    SITE_METHOD(isAsync),
    SITE_METHOD(isConstructor),
    SITE_METHOD(isEval),
    SITE_METHOD(isNative),
    SITE_METHOD(isPromiseAll),
    SITE_METHOD(isToplevel),
    SITE_METHOD(toString),
};

const IntrinsicSpec CallSitePrototype_spec = {PROPERTIES(properties)};
