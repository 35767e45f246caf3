// allocation.c: making cells in line, and storing into cells.
//
// New memory is zeroed, so holes and zeros are never stored, and the newest cell needs no barrier.
#include "jit/graph.h"
#include "jit/helpers.h"
#include "vm/object_internal.h"

static void store_with(Graph *g, void (*store)(IrFunction *, IrAccess, IrAddress, IrNode *), IrNode *owner,
                       IrAddress slot, Term *value)
{
    IrNode *bits = boxed(g, value);
    store(&g->fn, MEM_I64, slot, bits);
    Value known = {(uint64_t)bits->immediate};
    bool is_static = ir_is_constant(bits) && (!is_reference(known.bits) || as_cell(known)->gc & GC_STATIC);
    if (!may_be(g, value, TYPE_CELL) || is_static)
        return;
    if (owner == g->knowledge.newest)
        ir_note(&g->fn, "barrier elision");
    else
        ir_barrier(&g->fn, owner, slot, bits);
}

void store_term(Graph *g, IrNode *owner, IrAddress slot, Term *value)
{
    store_with(g, ir_store, owner, slot, value);
}

void initialize_field(Graph *g, IrAddress slot, Term *value)
{
    if (!is_known(g, value, TYPE_HOLE))
        store_with(g, ir_initialize, slot.base, slot, value);
}

static void initialize_pointer(Graph *g, IrAddress slot, const void *cell)
{
    ir_initialize(&g->fn, MEM_I64, slot, cell_node(g, cell));
}

static bool fits_inline(size_t size) { return size <= HEAP_MAX_INLINE_SIZE; }

static IrNode *allocate(Graph *g, size_t size, Cell header)
{
    ir_note(&g->fn, "inline allocation");
    uint64_t bits;
    memcpy(&bits, &header, sizeof bits);
    IrNode *cell = g->knowledge.newest = ir_allocate(&g->fn, (uint32_t)MAX(size, HEAP_MIN_CELL_SIZE));
    ir_initialize(&g->fn, MEM_I64, ir_at(cell, 0, ALIAS_IMMUTABLE), ir_i64(&g->fn, bits));
    return cell;
}

static Term *allocate_with_elements(Graph *g, size_t size, Shape *shape, uint8_t flags, IrNode *elements)
{
    IrNode *object =
        allocate(g, size, (Cell){.kind = CELL_Object, .subkind = shape->cell.subkind, .flags = flags});
    initialize_pointer(g, FIELD(object, Object, shape, ALIAS_SHAPE), shape);
    initialize_pointer(g, FIELD(object, Object, slots, ALIAS_SLOTS), &empty_value_array);
    ir_initialize(&g->fn, MEM_I64, FIELD(object, Object, elements, ALIAS_ELEMENTS),
                  elements ? elements : cell_node(g, &empty_elements));
    Term *term = tagged_term(g, object, TYPE_OBJECT);
    learn_shape(g, term, shape);
    return term;
}

Term *allocate_object(Graph *g, Shape *shape)
{
    size_t size = shape_object_size(shape);
    if (fits_inline(size))
        return allocate_with_elements(g, size, shape, 0, NULL);
    IrNode *object = g->knowledge.newest =
        call_helper(g, jit_new_object, IR_I64, 0, NODES(isolate_node(g), cell_node(g, shape)));
    Term *term = tagged_term(g, object, TYPE_OBJECT);
    learn_shape(g, term, shape);
    return term;
}

Term *allocate_instance(Graph *g, Shape *root)
{
    if (root->slack_countdown) {
        root->slack_countdown = 0;
        shape_shrink_tree(g->iso, root);
    }
    return allocate_object(g, root);
}

Term *allocate_callable(Graph *g, Shape *shape, uint8_t flags, Realm *realm)
{
    Term *callable = allocate_with_elements(g, shape_object_size(shape), shape, flags, NULL);
    initialize_pointer(g, FIELD(callable->node, Callable, realm, ALIAS_IMMUTABLE), realm);
    return callable;
}

Term *allocate_value_array(Graph *g, Terms items)
{
    if (!items.count)
        return constant(g, from_cell(&empty_value_array));
    IrNode *cell = allocate(g, sizeof(ValueArray) + items.count * sizeof(Value),
                            (Cell){.kind = CELL_ValueArray, .aux = items.count});
    for (uint32_t i = 0; i < items.count; i++)
        initialize_field(
            g, ir_at(cell, (int32_t)(offsetof(ValueArray, items) + i * sizeof(Value)), ALIAS_IMMUTABLE),
            items.items[i]);
    return tagged_term(g, cell, TYPE_ANY);
}

// The flags that let elements hold the value, whatever it turns out to be.
static uint8_t possible_kinds(const Graph *g, const Term *value)
{
    if (is_known(g, value, TYPE_HOLE))
        return ELEMENTS_HOLEY;
    return (may_be(g, value, TYPE_DOUBLE) ? ELEMENTS_DOUBLE : 0) |
           (is_known(g, value, TYPE_NUMBER) ? 0 : ELEMENTS_ANY);
}

static bool items_fit_inline(Terms items)
{
    return fits_inline(sizeof(Elements) + items.count * sizeof(Value));
}

// Null if there are no items.
static IrNode *allocate_elements(Graph *g, Terms items, uint32_t capacity)
{
    IrFunction *fn = &g->fn;
    if (!items.count)
        return NULL;
    Cell header = {.kind = CELL_Elements};
    for (uint32_t i = 0; i < items.count; i++)
        header.flags |= possible_kinds(g, items.items[i]);
    IrNode *elements = allocate(g, sizeof(Elements) + capacity * sizeof(Value), header),
           *count = ir_i32(fn, (int32_t)items.count);
    ir_initialize(fn, MEM_I32, FIELD(elements, Elements, length, ALIAS_LENGTH), count);
    ir_initialize(fn, MEM_I32, FIELD(elements, Elements, capacity, ALIAS_ELEMENTS),
                  ir_i32(fn, (int32_t)capacity));
    for (uint32_t i = 0; i < items.count; i++)
        initialize_field(g, item_address(elements, ir_i32(fn, (int32_t)i)), items.items[i]);
    return elements;
}

void allocate_first_element(Graph *g, Term *array, Term *value)
{
    enum { FIRST_CAPACITY = 4 };
    IrFunction *fn = &g->fn;
    IrNode *owner = boxed(g, array), *elements = allocate_elements(g, (Terms){1, &value}, FIRST_CAPACITY);
    // This array may grow large, so it is worth finding out that it holds numbers.
    if (value->form == FORM_TAGGED && may_be(g, value, TYPE_NUMBER)) {
        IrNode *unless_int32 = ir_select(fn, type_test(g, value, TYPE_NUMBER), ir_i32(fn, ELEMENTS_DOUBLE),
                                         ir_i32(fn, ELEMENTS_ANY));
        ir_store(fn, MEM_U8, FIELD(elements, Cell, flags, ALIAS_ELEMENT_KINDS),
                 ir_select(fn, type_test(g, value, TYPE_INT32), ir_i32(fn, 0), unless_int32));
    }
    store_term(g, owner, FIELD(owner, Object, elements, ALIAS_ELEMENTS), tagged_term(g, elements, TYPE_ANY));
}

Term *allocate_array(Graph *g, Terms items)
{
    Shape *shape = as_pointer(g->realm->caches[CACHE_array_shape]);
    if (!items_fit_inline(items) || !shape)
        return NULL;
    Term *array = allocate_with_elements(g, shape_object_size(shape), shape, 0,
                                         allocate_elements(g, items, items.count));
    *(array->items = ARENA_NEW(g->fn.arena, Terms)) = items;
    return array;
}

Term *allocate_pair(Graph *g, Term *first, Term *second)
{
    Term **items = ARENA_ARRAY(g->fn.arena, Term *, 2);
    items[0] = first;
    items[1] = second;
    return allocate_array(g, (Terms){2, items});
}

Term *allocate_holes(Graph *g, Term *length)
{
    uint64_t count = (uint64_t)length->node->immediate;
    if (length->form != FORM_INT32 || !ir_is_constant(length->node) || count > HEAP_MAX_INLINE_SIZE)
        return NULL;
    Terms holes = {(uint32_t)count, ARENA_ARRAY(g->fn.arena, Term *, count)};
    for (uint32_t i = 0; i < count; i++)
        holes.items[i] = constant(g, VALUE_HOLE);
    return allocate_array(g, holes);
}

static Term *build_arguments_object(Graph *g)
{
    const Scope *scope = g->scope;
    const Value *caches = g->realm->caches;
    bool has_callee = !scope->code->info->is_strict && scope->code->info->has_simple_parameters;
    Shape *shape = as_pointer(caches[has_callee ? CACHE_arguments_shape : CACHE_strict_arguments_shape]);
    Terms items = scope->call.arguments;
    if (!scope->caller || !shape || !items_fit_inline(items))
        return NULL;
    Term *object = allocate_with_elements(g, shape_object_size(shape), shape, 0,
                                          allocate_elements(g, items, items.count));
    Key keys[] = {KEY(length), KEY(callee), SYMBOL_KEY(iterator)};
    Term *values[] = {constant(g, from_int((int32_t)items.count)),
                      has_callee ? scope->call.callee : constant(g, caches[CACHE_thrower_accessor]),
                      constant(g, from_cell(g->realm->intrinsics[INTRINSIC_ArrayValues]))};
    for (size_t i = 0; i < ARRAY_LENGTH(keys); i++)
        initialize_field(g, slot_address(g, object->node, shape, (uint32_t)shape_find(shape, keys[i])),
                         values[i]);
    return object;
}

static Term *build_new_environment(Graph *g)
{
    uint32_t count = (uint32_t)operand(g, 2);
    size_t size = sizeof(Environment) + count * sizeof(Value);
    if (!fits_inline(size))
        return NULL;
    IrNode *cell = allocate(g, size, (Cell){.kind = CELL_Environment, .aux = count});
    ir_initialize(&g->fn, MEM_I64, FIELD(cell, Environment, parent, ALIAS_IMMUTABLE), input(g, 1)->node);
    for (int32_t i = 0; i < operand(g, 3); i++)
        initialize_field(g, scoped_address(cell, (uint32_t)i), g->undefined);
    Term *environment = tagged_term(g, cell, TYPE_ANY);
    environment->environment = input(g, 1);
    return environment;
}

static Term *build_new_closure(Graph *g)
{
    IrFunction *fn = &g->fn;
    Code *code = as_pointer(instruction_constant(g->scope->pc, 1));
    Term *closure;
    if (code->closure_count < 2) {
        closure = call_slow_path(g);
    } else {
        closure = allocate_callable(g, code->closure_shape, code->cell.flags, code->script->realm);
        IrNode *cell = closure->node;
        ir_initialize(fn, MEM_I64, FIELD(cell, Callable, entry, ALIAS_RUNTIME),
                      load_word(g, FIELD(cell_node(g, code), Code, entry, ALIAS_VOLATILE)));
        initialize_pointer(g, FIELD(cell, Function, code, ALIAS_IMMUTABLE), code);
        ir_initialize(fn, MEM_I64, FIELD(cell, Function, environment, ALIAS_IMMUTABLE), input(g, 2)->node);
    }
    closure->code = code;
    closure->environment = input(g, 2);
    return closure;
}

static Term *build_new_object(Graph *g)
{
    Shape *shape = as_pointer(((SlotCache *)operand_cache(g, 3))->value);
    if (!shape)
        return leave_if_unreached(g) ? g->undefined : NULL;
    Terms values = list_operand(g);
    Term *object = allocate_object(g, shape);
    for (uint32_t i = 0; i < values.count; i++)
        initialize_field(g,
                         ir_at(object->node, (int32_t)((shape->first_inline_word + i) * sizeof(Value)),
                               property_alias(shape_key_at(shape, i))),
                         values.items[i]);
    return object;
}

static Term *build_constant_array(Graph *g)
{
    const ValueArray *list = as_pointer(instruction_constant(g->scope->pc, 1));
    if (!fits_inline(value_array_count(list) * sizeof(Value)))
        return NULL;
    Terms items = {value_array_count(list), ARENA_ARRAY(g->fn.arena, Term *, value_array_count(list))};
    for (uint32_t i = 0; i < items.count; i++)
        items.items[i] = constant(g, list->items[i]);
    return allocate_array(g, items);
}

static Term *build_rest_array(Graph *g)
{
    Terms all = g->scope->call.arguments;
    uint32_t first = MIN((uint32_t)operand(g, 1), all.count);
    return g->scope->caller ? allocate_array(g, (Terms){all.count - first, all.items + first}) : NULL;
}

Term *build_allocation(Graph *g)
{
    Term *result = NULL;
    switch (current_opcode(g)) {
    case OP_NewEnvironment: result = build_new_environment(g); break;
    case OP_NewClosure: result = build_new_closure(g); break;
    case OP_NewObject: result = build_new_object(g); break;
    case OP_NewArray: result = allocate_array(g, list_operand(g)); break;
    case OP_NewConstantArray: result = build_constant_array(g); break;
    case OP_NewArguments: result = build_arguments_object(g); break;
    case OP_NewRestArray: result = build_rest_array(g); break;
    default: break;
    }
    if (current_opcode(g) == OP_NewArray || current_opcode(g) == OP_NewConstantArray)
        g->scope->literal_end = g->scope->pc + instruction_length(g->scope->pc);
    return result ? result : call_slow_path(g);
}
