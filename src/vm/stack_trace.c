// stack_trace.c: captures frames, and turns them into the `stack` of an error in V8's format.
#include "vm/stack_trace.h"

#include <stdio.h>

#include "base/text_search.h"
#include "vm/describe.h"
#include "vm/promise.h"
#include "vm/realm.h"
#include "vm/wasm_bridge.h"

enum { SHOWN_EVAL_DEPTH = 16, MAX_REACTIONS_BETWEEN_FRAMES = 64 };

// A record, kept under a private symbol.
typedef struct {
    Cell cell;
    CapturedFrame *frames;
    Value stack; // a hole until it is read or written
} StackTrace;

const ClassInfo CallSite_class = {.size = sizeof(CallSite),
                                  .gc.references = REFERENCES(CallSite, frame, frame)};

typedef struct {
    Isolate *iso;
    CapturedFrame *first, *last;
    Value boundary;
    uint32_t remaining;
    uint8_t strictness;
} Capture;

static bool capture_frame(void *context, const StackFrame *frame)
{
    Capture *capture = context;
    if (!is_undefined(capture->boundary)) {
        // An inlined call may know its code and not its closure.
        if (is_undefined(frame->callee) ? frame->code == ((Function *)as_pointer(capture->boundary))->code
                                        : same_bits(frame->callee, capture->boundary))
            capture->boundary = VALUE_UNDEFINED;
        return true;
    }
    if (frame->code && frame->code->info->is_strict)
        capture->strictness = FRAME_IS_STRICT;
    CapturedFrame *captured = RECORD_NEW(capture->iso, CapturedFrame);
    captured->cell.flags = capture->strictness | (frame->is_construct ? FRAME_IS_CONSTRUCT : 0);
    captured->code = frame->code;
    captured->callee = frame->callee;
    captured->receiver = is_hole(frame->receiver) ? VALUE_UNDEFINED : frame->receiver;
    captured->offset = from_int((int32_t)frame->offset);
    if (capture->last)
        STORE(capture->iso, capture->last, caller, captured);
    else
        capture->first = captured;
    capture->last = captured;
    return --capture->remaining > 0;
}

// Follows the promise that the running job will settle to the async functions that await it.
static void capture_awaiting_frames(Capture *capture)
{
    Value target = capture->iso->roots[ROOT_running_reaction];
    const Coroutine *landmark = NULL;
    for (uint32_t gap = 0, count = 0; capture->remaining && gap < MAX_REACTIONS_BETWEEN_FRAMES; gap++) {
        if (is_hole(target = next_reaction_target(target)))
            return;
        const Coroutine *waiter = as_object_of(target, CLASS_AsyncFunctionState);
        if (!waiter)
            continue;
        // Functions that await each other form a cycle.
        if (waiter == landmark)
            return;
        if (__builtin_popcount(++count) == 1)
            landmark = waiter;
        capture_frame(capture, &(StackFrame){.code = waiter->function->code,
                                             .callee = from_cell(waiter->function),
                                             .receiver = waiter->registers->items[REG_THIS],
                                             .offset = waiter->suspended_at});
        capture->last->cell.flags |= FRAME_IS_ASYNC;
        gap = 0;
    }
}

CapturedFrame *capture_frames(Isolate *iso, uint32_t limit, Value boundary)
{
    // Only functions with bytecode have frames.
    Capture capture = {.iso = iso,
                       .boundary = is_object_of(boundary, CLASS_Function) ? boundary : VALUE_UNDEFINED,
                       .remaining = limit};
    if (limit)
        execution.walk_stack(iso, capture_frame, &capture);
    if (is_undefined(capture.boundary))
        capture_awaiting_frames(&capture);
    return capture.first;
}

// A data property of the Error constructor, which is left unmade if no script has touched it.
static Value error_setting(Isolate *iso, Key key, Value initial)
{
    Object *constructor = iso->realm->intrinsics[INTRINSIC_Error];
    Value setting = constructor ? object_peek(iso, constructor, key) : initial;
    return is_hole(setting) ? VALUE_UNDEFINED : setting;
}

static Value stack_trace_new(Isolate *iso, Value boundary)
{
    Value setting = error_setting(iso, KEY(stackTraceLimit), from_int(DEFAULT_STACK_TRACE_LIMIT));
    double limit = is_number(setting) && as_number(setting) > 0 ? MIN(as_number(setting), UINT32_MAX) : 0;
    CapturedFrame *frames = capture_frames(iso, (uint32_t)limit, boundary);
    StackTrace *trace = RECORD_NEW(iso, StackTrace);
    trace->frames = frames;
    trace->stack = is_number(setting) ? VALUE_HOLE : VALUE_UNDEFINED;
    return from_cell(trace);
}

static StackTrace *own_stack_trace(const Object *o)
{
    return as_pointer(object_get_private(o, SYMBOL_KEY(stack_trace)));
}

CapturedFrame *error_frames(Value error)
{
    StackTrace *trace = is_object(error) ? own_stack_trace(as_object(error)) : NULL;
    return trace ? trace->frames : NULL;
}

// The nearest object on the receiver's prototype chain that has a trace, or null.
static Object *find_trace_holder(Value receiver)
{
    Object *o = is_object(receiver) ? as_object(receiver) : NULL;
    while (o && !own_stack_trace(o))
        o = object_prototype(o);
    return o;
}

static Value format_stack(Isolate *iso, Object *error, const CapturedFrame *frames)
{
    StringBuilder builder = {.iso = iso};
    Value header = error_to_string(iso, error);
    if (is_exception(header))
        header = TRY(format_string(iso, "<error: %V>", TRY(catch_exception(iso))));
    builder_append_string(&builder, as_string(header));
    for (const CapturedFrame *frame = frames; frame; frame = frame->caller) {
        TRY(poll_interrupts(iso));
        builder_append_ascii(&builder, "\n    at ");
        builder_append_frame(&builder, frame);
    }
    return builder_finish(&builder);
}

static Value prepare_stack(Isolate *iso, Value prepare, Object *error, CapturedFrame *frames)
{
    Object *sites = array_new(iso);
    for (CapturedFrame *frame = frames; frame; frame = frame->caller) {
        CallSite *site = builtin_object_new(iso, CLASS_CallSite, INTRINSIC_CallSitePrototype);
        site->frame = frame;
        TRY(array_append(iso, sites, from_cell(site)));
    }
    iso->roots[ROOT_error_being_prepared] = from_cell(error);
    Value stack =
        CALL(iso, prepare, from_cell(intrinsic(iso, INTRINSIC_Error)), from_cell(error), from_cell(sites));
    iso->roots[ROOT_error_being_prepared] = VALUE_HOLE;
    return stack;
}

static Value get_stack(Isolate *iso, Value receiver, Args args)
{
    Object *error = find_trace_holder(receiver);
    if (!error)
        return VALUE_UNDEFINED;
    StackTrace *trace = own_stack_trace(error);
    if (is_hole(trace->stack)) {
        Value prepare = error_setting(iso, KEY(prepareStackTrace), VALUE_UNDEFINED);
        bool is_custom = is_callable(prepare) && is_hole(iso->roots[ROOT_error_being_prepared]);
        Value stack = TRY(is_custom ? prepare_stack(iso, prepare, error, trace->frames)
                                    : format_stack(iso, error, trace->frames));
        STORE(iso, trace, stack, stack);
    }
    return trace->stack;
}

static Value set_stack(Isolate *iso, Value receiver, Args args)
{
    Object *error = find_trace_holder(receiver);
    if (error)
        STORE(iso, own_stack_trace(error), stack, arg(args, 0));
    return VALUE_UNDEFINED;
}

static void *make_stack_accessor(Isolate *iso)
{
    return accessor_new(iso, from_cell(native_function_new(iso, get_stack, ATOM_empty, 0, VALUE_UNDEFINED)),
                        from_cell(native_function_new(iso, set_stack, ATOM_empty, 1, VALUE_UNDEFINED)));
}

void error_add_stack(Isolate *iso, Object *error, Value boundary)
{
    Accessor *accessor = realm_cached(iso, CACHE_stack_accessor, make_stack_accessor);
    object_add_property(iso, error, KEY(stack), from_cell(accessor), CONFIGURABLE | PROPERTY_ACCESSOR);
    object_set_private(iso, error, SYMBOL_KEY(stack_trace), stack_trace_new(iso, boundary));
}

Value object_capture_stack(Isolate *iso, Object *o, Value boundary)
{
    const Accessor *accessor = realm_cached(iso, CACHE_stack_accessor, make_stack_accessor);
    PropertyDescriptor descriptor = accessor_descriptor(accessor->getter, accessor->setter, CONFIGURABLE);
    TRY(object_define_own_property(iso, o, KEY(stack), &descriptor, OR_THROW));
    return object_set_private(iso, o, SYMBOL_KEY(stack_trace), stack_trace_new(iso, boundary));
}

LineAndColumn script_line_and_column(const Script *script, uint32_t position)
{
    SourceLocation location = unit_locate(script->unit, position);
    bool is_first_line = (int32_t)location.line == unit_goal_hidden_lines(unit_goal(script->unit));
    return (LineAndColumn){
        (int32_t)(location.line + 1 + (uint32_t)script->line_offset),
        (int32_t)(location.column + 1 + (uint32_t)(is_first_line ? script->column_offset : 0))};
}

LineAndColumn captured_line_and_column(const CapturedFrame *frame)
{
    return frame->code ? script_line_and_column(frame->code->script, captured_position(frame))
                       : (LineAndColumn){1, (int32_t)captured_position(frame) + 1};
}

Value captured_file_name(Isolate *iso, const CapturedFrame *frame)
{
    return frame->code ? frame->code->script->name : wasm_bridge.place_of(iso, frame->callee).url;
}

bool captured_is_top_level(const CapturedFrame *frame)
{
    if (!frame->code || frame->cell.flags & FRAME_IS_CONSTRUCT)
        return false;
    return is_nullish(frame->receiver) || frame->code->info->kind == FUNCTION_TOP_LEVEL ||
           same_bits(frame->receiver, from_cell(frame->code->script->realm->global));
}

static Value null_if_empty(Isolate *iso, Value name)
{
    if (is_exception(name)) {
        catch_exception(iso);
        return VALUE_NULL;
    }
    return is_string(name) && string_length(as_string(name)) ? name : VALUE_NULL;
}

Value captured_function_name(Isolate *iso, const CapturedFrame *frame)
{
    const Code *code = frame->code;
    if (!code)
        return wasm_bridge.place_of(iso, frame->callee).name;
    Value name = VALUE_NULL;
    // What the Function constructor makes starts right after a parenthesis, and goes by the name of eval.
    bool is_dynamic = code->script->eval_origin && code->info->start == 1 &&
                      text_equals(code->info->name, flat_text(&atoms[ATOM_anonymous].string));
    if (code->info->kind != FUNCTION_TOP_LEVEL && !is_dynamic) {
        if (is_object(frame->callee))
            name = null_if_empty(iso, function_debug_name(iso, as_object(frame->callee)));
        if (is_null(name))
            name = null_if_empty(iso, intern_text(iso, code->info->name.length ? code->info->name
                                                                               : code->info->inferred_name));
    }
    return is_null(name) && code->script->eval_origin ? ATOM_STRING(eval) : name;
}

static Object *receiver_object(Isolate *iso, const CapturedFrame *frame)
{
    if (is_nullish(frame->receiver))
        return NULL;
    return is_object(frame->receiver) ? as_object(frame->receiver)
                                      : primitive_prototype(iso, frame->receiver);
}

static bool slot_holds_function(const Object *o, uint32_t slot, Value function)
{
    Value word = object_slot(o, slot);
    if (!(shape_flags_at(o->shape, slot) & PROPERTY_ACCESSOR) ||
        shape_flags_at(o->shape, slot) & PROPERTY_LAZY)
        return same_bits(word, function);
    const Accessor *accessor = as_pointer(word);
    return same_bits(accessor->getter, function) || same_bits(accessor->setter, function);
}

// The function's own name if the receiver has it under that name, else the only name that it has it under.
Value captured_method_name(Isolate *iso, const CapturedFrame *frame)
{
    if (!frame->code || !is_object(frame->callee))
        return VALUE_NULL;
    Value own_name = null_if_empty(iso, intern_text(iso, frame->code->info->name)), found = VALUE_NULL;
    bool is_ambiguous = false;
    for (Object *o = receiver_object(iso, frame); o; o = object_prototype(o)) {
        for (uint32_t slot = 0; slot < shape_count(o->shape); slot++) {
            Key key = shape_key_at(o->shape, slot);
            if (!key.bits || !slot_holds_function(o, slot, frame->callee) || key_is_symbol(key))
                continue;
            if (same_bits(key_as_word(key), own_name))
                return own_name;
            is_ambiguous |= !is_null(found) && !same_bits(found, key_as_word(key));
            found = key_as_word(key);
        }
    }
    return is_ambiguous ? VALUE_NULL : found;
}

Value captured_type_name(Isolate *iso, const CapturedFrame *frame)
{
    if (!frame->code || captured_is_top_level(frame) || frame->cell.flags & FRAME_IS_CONSTRUCT)
        return VALUE_NULL;
    if (is_object_of(frame->receiver, CLASS_Function) ||
        is_object_of(frame->receiver, CLASS_NativeFunction)) {
        Value name = null_if_empty(iso, function_debug_name(iso, as_object(frame->receiver)));
        if (!is_null(name))
            return name;
    }
    Value receiver = to_object(iso, frame->receiver);
    return from_cell(object_constructor_name(iso, as_object(receiver)));
}

Text script_source_url(const Script *script) { return unit_urls(script->unit).source; }

static void append_script_name(StringBuilder *builder, const Script *script)
{
    if (is_string(script->name) && string_length(as_string(script->name)))
        builder_append_string(builder, as_string(script->name));
    else
        builder_append_ascii(builder, "<anonymous>");
}

static void append_line_and_column(StringBuilder *builder, const Script *script, uint32_t position)
{
    LineAndColumn place = script_line_and_column(script, position);
    builder_append_unit(builder, ':');
    builder_append_number(builder, place.line);
    builder_append_unit(builder, ':');
    builder_append_number(builder, place.column);
}

void builder_append_eval_origin(StringBuilder *builder, const Script *script)
{
    uint32_t depth = 0, position = 0;
    for (; script->eval_origin; script = script->eval_origin) {
        position = script->eval_position;
        if (depth == SHOWN_EVAL_DEPTH)
            continue;
        Text caller = script->eval_caller->info->name;
        builder_append_ascii(builder, "eval at ");
        if (caller.length)
            builder_append_text(builder, caller);
        else
            builder_append_ascii(builder, "<anonymous>");
        builder_append_ascii(builder, " (");
        depth++;
    }
    append_script_name(builder, script);
    append_line_and_column(builder, script, position);
    while (depth--)
        builder_append_unit(builder, ')');
}

static void append_location(StringBuilder *builder, const CapturedFrame *frame)
{
    Script *script = frame->code->script;
    Text url = script_source_url(script);
    if (url.length) {
        builder_append_text(builder, url);
    } else if (script->eval_origin) {
        builder_append_eval_origin(builder, script);
        builder_append_ascii(builder, ", <anonymous>");
    } else {
        append_script_name(builder, script);
    }
    append_line_and_column(builder, script, captured_position(frame));
}

static void append_name(StringBuilder *builder, Value name)
{
    if (is_null(name))
        builder_append_ascii(builder, "<anonymous>");
    else
        builder_append_string(builder, as_string(name));
}

// False for such names as "get size" and "[Symbol.iterator]".
static bool is_single_word(Text name)
{
    for (uint32_t i = 0; i < name.length; i++)
        if (text_at(name, i) < 0x80 && strchr(" .[#<", text_at(name, i)))
            return false;
    return true;
}

// Whether `name` is `method`, perhaps after a dot or a space.
static bool ends_with_word(Text name, Text method)
{
    if (name.length < method.length)
        return false;
    uint32_t start = name.length - method.length;
    for (uint32_t i = 0; i < method.length; i++)
        if (text_at(name, start + i) != text_at(method, i))
            return false;
    return start == 0 || text_at(name, start - 1) == '.' || text_at(name, start - 1) == ' ';
}

// "Type.name [as method]"
static void append_method_call(StringBuilder *builder, const CapturedFrame *frame, Value name)
{
    Isolate *iso = builder->iso;
    Value type = captured_type_name(iso, frame), method = captured_method_name(iso, frame);
    name = is_null(name) ? method : null_if_empty(iso, string_flatten(iso, as_string(name)));
    if (is_null(name) || (is_single_word(flat_text(as_string(name))) && !same_bits(name, type))) {
        append_name(builder, type);
        builder_append_unit(builder, '.');
    }
    append_name(builder, name);
    if (!is_null(name) && !is_null(method) &&
        !ends_with_word(flat_text(as_string(name)), flat_text(as_string(method)))) {
        builder_append_ascii(builder, " [as ");
        append_name(builder, method);
        builder_append_unit(builder, ']');
    }
}

// "module.name (wasm://wasm/module-1a2b3c4d:wasm-function[3]:0x5b)", or less of it
static void append_wasm_frame(StringBuilder *builder, const CapturedFrame *frame)
{
    WasmPlace place = wasm_bridge.place_of(builder->iso, frame->callee);
    bool has_name = !is_null(place.name), has_module_name = !is_null(place.module_name);
    if (has_module_name)
        append_name(builder, place.module_name);
    if (has_name) {
        builder_append_ascii(builder, has_module_name ? "." : "");
        append_name(builder, place.name);
    }
    builder_append_ascii(builder, has_name || has_module_name ? " (" : "");
    append_name(builder, place.url);
    char location[sizeof ":wasm-function[4294967295]:0xffffffff)"];
    snprintf(location, sizeof location, ":wasm-function[%u]:%#x%s", place.index, captured_position(frame),
             has_name || has_module_name ? ")" : "");
    builder_append_ascii(builder, location);
}

void builder_append_frame(StringBuilder *builder, const CapturedFrame *frame)
{
    if (!frame->code) {
        append_wasm_frame(builder, frame);
        return;
    }
    Value name = captured_function_name(builder->iso, frame);
    if (frame->cell.flags & FRAME_IS_ASYNC)
        builder_append_ascii(builder, "async ");
    if (frame->cell.flags & FRAME_IS_CONSTRUCT) {
        builder_append_ascii(builder, "new ");
        append_name(builder, name);
    } else if (!captured_is_top_level(frame)) {
        append_method_call(builder, frame, name);
    } else if (!is_null(name)) {
        append_name(builder, name);
    } else {
        append_location(builder, frame);
        return;
    }
    builder_append_ascii(builder, " (");
    append_location(builder, frame);
    builder_append_unit(builder, ')');
}
