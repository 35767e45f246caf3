// builtins.c: Map, Set, Date, RegExp, Proxy and the other objects with internal slots.
#include "api/api.h"
#include "builtins/collections/collections.h"
#include "builtins/date/calendar.h"
#include "builtins/date/date.h"
#include "builtins/date/text.h"
#include "builtins/object.h"
#include "builtins/regexp/regexp.h"
#include "vm/promise.h"
#include "vm/weak_references.h"

static bool is_collection(Value v) { return is_object_of(v, CLASS_Map) || is_object_of(v, CLASS_Set); }
#define UNWRAP_COLLECTION(handle) \
    ((KeyedCollection *)as_pointer(UNWRAP_IF(is_collection, handle, "a Map or a Set")))

vt_value vt_map_new(vt_isolate *isolate)
{
    API_ENTER_CONTEXT(isolate);
    return wrap(iso, from_cell(map_new(iso)));
}

vt_value vt_set_new(vt_isolate *isolate)
{
    API_ENTER_CONTEXT(isolate);
    return wrap(iso, from_cell(set_new(iso)));
}

vt_value vt_map_get(vt_isolate *isolate, vt_value map, vt_value key)
{
    API_ENTER(isolate);
    return api_handle(iso, map_get(iso, UNWRAP_CLASS(Map, map), UNWRAP(key)));
}

bool vt_map_set(vt_isolate *isolate, vt_value map, vt_value key, vt_value value)
{
    API_ENTER(isolate);
    return api_status(iso, map_set(iso, UNWRAP_CLASS(Map, map), UNWRAP(key), UNWRAP(value)));
}

bool vt_set_add(vt_isolate *isolate, vt_value set, vt_value value)
{
    API_ENTER(isolate);
    return api_status(iso, set_add(iso, UNWRAP_CLASS(Set, set), UNWRAP(value)));
}

vt_maybe vt_collection_has(vt_isolate *isolate, vt_value collection, vt_value key)
{
    API_ENTER(isolate);
    return api_maybe(iso, collection_has(iso, UNWRAP_COLLECTION(collection), UNWRAP(key)));
}

vt_maybe vt_collection_delete(vt_isolate *isolate, vt_value collection, vt_value key)
{
    API_ENTER(isolate);
    return api_maybe(iso, collection_delete(iso, UNWRAP_COLLECTION(collection), UNWRAP(key)));
}

void vt_collection_clear(vt_isolate *isolate, vt_value collection)
{
    API_ENTER(isolate);
    collection_clear(UNWRAP_COLLECTION(collection));
}

size_t vt_collection_size(vt_value collection) { return collection_size(UNWRAP_COLLECTION(collection)); }

static Value list_entries(Isolate *iso, CollectionCursor cursor, IterationKind kind, size_t limit)
{
    Object *list = array_new(iso);
    for (const Value *entry; cursor.collection && limit && (entry = cursor_next(&cursor)); limit--) {
        if (kind != ITERATE_VALUES)
            TRY(array_append(iso, list, entry[0]));
        if (kind != ITERATE_KEYS)
            TRY(array_append(iso, list, entry[cursor.table->entry_words - 1]));
    }
    return from_cell(list);
}

vt_value vt_collection_entries(vt_isolate *isolate, vt_value collection, size_t limit, bool *are_pairs)
{
    API_ENTER_CONTEXT(isolate);
    Value v = UNWRAP(collection);
    CollectionIterator state = {.kind = is_object_of(v, CLASS_Map) ? ITERATE_ENTRIES : ITERATE_VALUES};
    if (is_object_of(v, CLASS_MapIterator) || is_object_of(v, CLASS_SetIterator))
        state = *(CollectionIterator *)as_pointer(v);
    else
        state.cursor.collection = UNWRAP_COLLECTION(collection);
    *are_pairs = state.kind == ITERATE_ENTRIES;
    return api_handle(iso, list_entries(iso, state.cursor, state.kind, limit));
}

vt_value vt_date_new(vt_isolate *isolate, double milliseconds)
{
    API_ENTER_CONTEXT(isolate);
    return wrap(iso, from_cell(date_new(iso, time_clip(milliseconds))));
}

double vt_date_value(vt_value date) { return ((Date *)UNWRAP_CLASS(Date, date))->time; }

vt_value vt_date_to_iso_string(vt_isolate *isolate, vt_value date)
{
    API_ENTER(isolate);
    return api_handle(iso, time_to_string(iso, ((Date *)UNWRAP_CLASS(Date, date))->time, FORMAT_ISO));
}

// In the order of the engine's bits.
static const uint16_t public_flags[] = {VT_REGEXP_HAS_INDICES,  VT_REGEXP_GLOBAL,  VT_REGEXP_IGNORE_CASE,
                                        VT_REGEXP_MULTILINE,    VT_REGEXP_DOT_ALL, VT_REGEXP_UNICODE,
                                        VT_REGEXP_UNICODE_SETS, VT_REGEXP_STICKY};

unsigned api_regexp_flags(Value regexp)
{
    unsigned flags = 0;
    for (unsigned bit = 0; bit < ARRAY_LENGTH(public_flags); bit++)
        if (pattern_flags(((RegExpObject *)as_pointer(regexp))->pattern) >> bit & 1)
            flags |= public_flags[bit];
    return flags;
}

Value api_regexp_new(Isolate *iso, Value source, unsigned flags)
{
    RegExpFlags own = 0;
    for (unsigned bit = 0; bit < ARRAY_LENGTH(public_flags); flags &= ~public_flags[bit++])
        if (flags & public_flags[bit])
            own |= 1 << bit;
    if (flags || (own & REGEXP_EITHER_UNICODE) == REGEXP_EITHER_UNICODE)
        return throw_syntax_error(iso, "Invalid flags supplied to RegExp constructor");
    return regexp_create(iso, source, own);
}

vt_value vt_regexp_new(vt_isolate *isolate, vt_value source, unsigned flags)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, api_regexp_new(iso, from_cell(UNWRAP_STRING(source)), flags));
}

vt_value vt_regexp_source(vt_isolate *isolate, vt_value regexp)
{
    API_ENTER(isolate);
    return api_handle(
        iso, regexp_escape_source(iso, ((RegExpObject *)UNWRAP_CLASS(RegExp, regexp))->pattern->source));
}

unsigned vt_regexp_flags(vt_value regexp)
{
    return api_regexp_flags(from_cell(UNWRAP_CLASS(RegExp, regexp)));
}

vt_value vt_regexp_exec(vt_isolate *isolate, vt_value regexp, vt_value subject)
{
    API_ENTER_CONTEXT(isolate);
    Object *o = UNWRAP_CLASS(RegExp, regexp);
    Value flat = string_flatten(iso, UNWRAP_STRING(subject));
    return api_handle(iso, is_exception(flat) ? flat : regexp_exec(iso, o, as_string(flat)));
}

vt_value vt_proxy_new(vt_isolate *isolate, vt_value target, vt_value handler)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, proxy_new(iso, UNWRAP(target), UNWRAP(handler)));
}

vt_value vt_proxy_target(vt_isolate *isolate, vt_value proxy)
{
    return wrap(&api_of(isolate)->engine, from_object_or_null(((Proxy *)UNWRAP_CLASS(Proxy, proxy))->target));
}

vt_value vt_proxy_handler(vt_isolate *isolate, vt_value proxy)
{
    return wrap(&api_of(isolate)->engine,
                from_object_or_null(((Proxy *)UNWRAP_CLASS(Proxy, proxy))->handler));
}

void vt_proxy_revoke(vt_value proxy)
{
    Proxy *revoked = UNWRAP_CLASS(Proxy, proxy);
    revoked->target = revoked->handler = NULL;
}

vt_value vt_weak_ref_target(vt_isolate *isolate, vt_value ref)
{
    API_ENTER(isolate);
    return wrap(iso, weak_ref_deref(iso, UNWRAP_CLASS(WeakRef, ref)));
}

unsigned vt_function_traits(vt_value value)
{
    Value v = UNWRAP(value);
    unsigned traits = is_constructor(v) ? VT_FUNCTION_IS_CONSTRUCTOR : 0;
    const Function *function = as_object_of(v, CLASS_Function);
    if (!function)
        return traits;
    const FunctionInfo *info = function->code->info;
    return traits | (info->kind >= FUNCTION_BASE_CONSTRUCTOR ? VT_FUNCTION_IS_CLASS : 0) |
           (info->is_async ? VT_FUNCTION_IS_ASYNC : 0) | (info->is_generator ? VT_FUNCTION_IS_GENERATOR : 0);
}

void vt_promise_mark_handled(vt_value promise)
{
    ((Promise *)UNWRAP_CLASS(Promise, promise))->is_handled = true;
}

vt_value vt_promise_then(vt_isolate *isolate, vt_value promise, vt_value on_fulfilled, vt_value on_rejected)
{
    API_ENTER_CONTEXT(isolate);
    Promise *derived = promise_new(iso);
    promise_then(iso, UNWRAP_CLASS(Promise, promise), UNWRAP(on_fulfilled), UNWRAP(on_rejected), derived);
    return wrap(iso, from_cell(derived));
}

vt_value vt_error_new(vt_isolate *isolate, vt_error_type type, vt_value message, vt_value options)
{
    static const uint8_t constructors[] = {
        [VT_PLAIN_ERROR] = INTRINSIC_Error,
        [VT_RANGE_ERROR] = INTRINSIC_RangeError,
        [VT_REFERENCE_ERROR] = INTRINSIC_ReferenceError,
        [VT_SYNTAX_ERROR] = INTRINSIC_SyntaxError,
        [VT_TYPE_ERROR] = INTRINSIC_TypeError,
    };
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE((size_t)type < ARRAY_LENGTH(constructors), "'type' is no vt_error_type");
    Value constructor = from_cell(intrinsic(iso, constructors[type]));
    Value settings = options ? UNWRAP(options) : VALUE_UNDEFINED;
    return api_handle(iso, construct(iso, constructor, constructor, ARGS(UNWRAP(message), settings)));
}
