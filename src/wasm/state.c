// state.c: what WebAssembly keeps for each isolate.
#include "base/limits.h"
#include "wasm/runtime.h"

enum { TRANSFER_SIZE = MAX_WASM_PARAMETERS * sizeof(WasmValue) };

static WasmTag *make_js_tag(Isolate *iso, WasmState *state)
{
    const uint64_t words[] = {type_header_word(DEFINES_FUNCTION, true, 1, 0), 0,
                              field_word(ref_type(HEAP_EXTERN, true), false)};
    WasmTag *tag = builtin_object_new(iso, CLASS_WasmTag, INTRINSIC_WasmTagPrototype);
    tag->signature = intern_type_group(&state->types, words, ARRAY_LENGTH(words), 1);
    return tag;
}

WasmState *wasm_state(Isolate *iso)
{
    if (LIKELY(!is_hole(iso->roots[ROOT_wasm])))
        return as_pointer(iso->roots[ROOT_wasm]);
    WasmState *state = object_new(iso, CLASS_WasmState, NULL);
    state->types.arena.guard = &iso->guard;
    state->transfer = guard_alloc(&iso->guard, TRANSFER_SIZE);
    heap_add_finalizer(&iso->heap, &state->object.cell);
    iso->roots[ROOT_wasm] = from_cell(state);
    STORE(iso, state, object_shape, shape_root(iso, CLASS_WasmObject, NULL, 0));
    STORE(iso, state, js_tag, make_js_tag(iso, state));
    return state;
}

void *wasm_sized_object_new(Isolate *iso, Shape *shape, size_t size)
{
    Object *o = cell_try_new(iso, CELL_Object, size);
    if (!o) {
        throw_allocation_failure(iso, size);
        return NULL;
    }
    o->cell.subkind = shape->cell.subkind;
    o->shape = shape;
    o->slots = (ValueArray *)&empty_value_array;
    o->elements = (Elements *)&empty_elements;
    return o;
}

static void free_state(Isolate *iso, void *cell)
{
    WasmState *state = cell;
    arena_free(&state->types.arena);
    guard_free(&iso->guard, state->transfer, TRANSFER_SIZE);
}

const ClassInfo WasmState_class = {
    .size = sizeof(WasmState),
    .gc = {.references = REFERENCES(WasmState, object_shape, js_tag), .finalize = free_state}};
