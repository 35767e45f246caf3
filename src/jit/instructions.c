// instructions.c: sends each instruction to the code that builds it. The default is to call its slow path.
#include "jit/handlers.h"
#include "vm/coroutine.h"

Terms list_operand(Graph *g)
{
    const CodeUnit *items = instruction_items(g->scope->pc);
    Terms list = {items[-1], arena_alloc_uninitialized(g->fn.arena, items[-1] * sizeof(Term *))};
    for (uint32_t i = 0; i < list.count; i++)
        list.items[i] = g->scope->registers[items[i]];
    return list;
}

Terms join_lists(Graph *g, Terms first, Terms second)
{
    Terms all = {first.count + second.count, ARENA_ARRAY(g->fn.arena, Term *, first.count + second.count)};
    for (uint32_t i = 0; i < all.count; i++)
        all.items[i] = i < first.count ? first.items[i] : second.items[i - first.count];
    return all;
}

static TypeSet slow_result_type(Opcode op)
{
    switch (op) {
    case OP_CoerceThis:
    case OP_NewClosure ... OP_NewConstantArray:
    case OP_NewRegExp ... OP_NewRestArray:
    case OP_ConstructSpread:
    case OP_GetIterator: return TYPE_OBJECT;
    case OP_Delete:
    case OP_In:
    case OP_InstanceOf:
    case OP_Equal ... OP_GreaterEqual: return TYPE_BOOLEAN;
    case OP_ToNumber: return TYPE_NUMBER;
    case OP_ToString:
    case OP_Concatenate:
    case OP_TypeOf: return TYPE_STRING;
    case OP_NewEnvironment:
    case OP_CopyEnvironment:
    case OP_CallRuntime:
    case OP_IteratorStep ... OP_ForInNext: return TYPE_ANY;
    default: return TYPE_VALUE;
    }
}

// Whether the slow path neither runs a script, nor changes an object, nor fires a watchpoint.
static bool is_self_contained(Opcode op)
{
    switch (op) {
    case OP_NewEnvironment:
    case OP_CopyEnvironment:
    case OP_TypeOf:
    case OP_StrictEqual:
    case OP_StrictNotEqual:
    case OP_JumpIfStrictEqual:
    case OP_JumpIfNotStrictEqual:
    case OP_JumpIfStrictEqualInt:
    case OP_JumpIfNotStrictEqualInt:
    case OP_JumpIfNotPlainArray:
    case OP_NewArray:
    case OP_NewConstantArray:
    case OP_NewRestArray: return true;
    default: return false;
    }
}

Term *call_slow_path(Graph *g)
{
    enum { MAX_ARGUMENTS = 6 };
    Opcode op = current_opcode(g);
    const OpInfo *info = &op_info[op];
    IrNode *arguments[MAX_ARGUMENTS] = {isolate_node(g), ir_pointer(&g->fn, g->scope->pc)};
    uint32_t count = 2;
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (info->role[i] == ROLE_USE)
            arguments[count++] = boxed(g, input(g, i));
    if (info->item_units) {
        Terms list = list_operand(g);
        arguments[count++] = pass_list(g, list);
        arguments[count++] = ir_i32(&g->fn, (int32_t)list.count);
    } else if (op >= OP_NewArguments && op <= OP_GetArgument) {
        arguments[count++] = g->scope->registers[REG_CALLEE]->node;
        pass_own_arguments(g, &arguments[count], &arguments[count + 1]);
        count += 2;
    }
    IrNode *result = is_self_contained(op)
                         ? call_fallible(g, slow_paths[op], WRITES(ALIAS_STRING), arguments, count)
                         : call_anything(g, ir_pointer(&g->fn, slow_paths[op]), arguments, count);
    return tagged_term(g, result, slow_result_type(op));
}

// For a slow path that always fails.
static void throw_by_slow_path(Graph *g)
{
    make_cold(g);
    ir_return(&g->fn, call_slow_path(g)->node);
}

static void build_throw(Graph *g)
{
    Catcher catcher = find_catcher(g);
    if (catcher.is_compiled)
        throw_to_catcher(g, catcher, input(g, 0));
    else
        throw_by_slow_path(g);
}

static void build_check_initialized(Graph *g)
{
    Term *value = input(g, 0);
    if (!may_be(g, value, TYPE_HOLE))
        return;
    if (may_speculate(g)) {
        guard(g, ir_not(type_test(g, value, TYPE_HOLE)));
    } else {
        Join initialized = {0};
        join_if(g, ir_not(type_test(g, value, TYPE_HOLE)), &initialized, NULL);
        throw_by_slow_path(g);
        meet(g, &initialized);
    }
    learn_type(g, value, TYPE_VALUE);
}

static Term *build_coerce_this(Graph *g)
{
    Term *receiver = input(g, 1), *global = constant(g, from_cell(g->realm->global));
    if (is_known(g, receiver, TYPE_NULLISH))
        return global;
    if (may_speculate(g) && may_be(g, receiver, TYPE_OBJECT) && !feedback(g)) {
        expect_type(g, receiver, TYPE_OBJECT);
        return receiver;
    }
    Join other = {0}, done = {0};
    join_unless_type(g, receiver, TYPE_OBJECT, &other);
    join(g, &done, receiver);
    meet(g, &other);
    join_if(g, type_test(g, receiver, TYPE_NULLISH), &done, global);
    make_cold(g);
    join(g, &done, call_slow_path(g));
    return meet(g, &done);
}

static void build_resumed_test(Graph *g)
{
    IrNode *mode = load_byte(g, FIELD(input(g, 0)->node, Coroutine, resume_mode, ALIAS_RUNTIME));
    conclude(g, &(Decision){0}, test_with(g, IR_EQ, mode, RESUME_RETURN));
}

static Term *build_argument_count(Graph *g)
{
    IrNode *items, *count;
    if (g->scope->caller)
        return constant(g, from_int((int32_t)g->scope->call.arguments.count));
    pass_own_arguments(g, &items, &count);
    return int_term(g, count);
}

static Term *build_template_object(Graph *g)
{
    Value made = ((SlotCache *)operand_cache(g, 2))->value;
    return is_hole(made) ? call_slow_path(g) : constant(g, made);
}

static Term *build_value(Graph *g, Opcode op)
{
    switch (op) {
    case OP_Move: return input(g, 1);
    case OP_LoadInt: return constant(g, from_int(operand(g, 1)));
    case OP_LoadConstant: return constant(g, instruction_constant(g->scope->pc, 1));
    case OP_LoadUndefined: return g->undefined;
    case OP_LoadNull: return constant(g, VALUE_NULL);
    case OP_LoadTrue: return constant(g, VALUE_TRUE);
    case OP_LoadFalse: return constant(g, VALUE_FALSE);
    case OP_LoadHole: return constant(g, VALUE_HOLE);
    case OP_CoerceThis: return build_coerce_this(g);
    case OP_GetScoped:
    case OP_GetScopedConstant: return build_get_scoped(g);
    case OP_GetGlobal:
    case OP_GetGlobalOrUndefined: return build_get_global(g);
    case OP_GetProperty ... OP_GetLength:
        return build_get_named(g, operand_cache(g, 2), input(g, 1), NULL, input(g, 1));
    case OP_GetPrivate: return build_get_named(g, operand_cache(g, 3), input(g, 1), input(g, 2), input(g, 1));
    case OP_GetSuper: return build_get_named(g, operand_cache(g, 4), input(g, 1), input(g, 2), input(g, 3));
    case OP_GetElement: return input(g, 2)->for_in ? build_get_enumerated(g) : build_get_element(g);
    case OP_Concatenate: return build_concatenation(g);
    case OP_NewRegExp: return build_new_regexp(g);
    case OP_In: return build_in(g);
    case OP_GetTemplateObject: return build_template_object(g);
    case OP_Add ... OP_BitNot: return build_arithmetic(g);
    case OP_ToNumber ... OP_ToKey: return build_conversion(g);
    case OP_NewEnvironment:
    case OP_CopyEnvironment:
    case OP_NewClosure ... OP_NewConstantArray:
    case OP_NewArguments:
    case OP_NewRestArray: return build_allocation(g);
    case OP_ArgumentCount: return build_argument_count(g);
    case OP_GetArgument: return build_get_argument(g);
    case OP_ApplyArguments: return build_apply_arguments(g);
    case OP_Call ... OP_Construct: return build_call_instruction(g);
    case OP_CallSpread:
    case OP_ConstructSpread: return build_spread_call(g);
    case OP_CallRuntime: return build_runtime_call(g);
    case OP_Catch: return build_catch(g);
    case OP_GetIterator: return build_get_iterator(g);
    case OP_IteratorStep: return build_iterator_step(g);
    case OP_ForInNext: return build_for_in_next(g);
    default: return call_slow_path(g);
    }
}

void build_instruction(Graph *g)
{
    Opcode op = current_opcode(g);
    switch (op) {
    case OP_CheckInitialized: build_check_initialized(g); break;
    case OP_SetScoped: build_set_scoped(g); break;
    case OP_SetGlobal: build_set_global(g); break;
    case OP_SetProperty:
    case OP_DefineProperty: build_set_named(g, operand_cache(g, 2), input(g, 0), NULL, input(g, 1)); break;
    case OP_SetPrivate:
    case OP_DefinePrivate:
        build_set_named(g, operand_cache(g, 3), input(g, 0), input(g, 1), input(g, 2));
        break;
    case OP_SetElement: build_set_element(g); break;
    case OP_InstanceOf: build_instance_of(g); break;
    case OP_Not: build_truth_test(g); break;
    case OP_JumpIfTrue:
    case OP_JumpIfFalse: build_on_each_path(g, input(g, 0), build_truth_test); break;
    case OP_Equal ... OP_GreaterEqual:
    case OP_JumpIfEqual ... OP_JumpIfNotGreaterEqualInt: build_comparison(g); break;
    case OP_Jump: jump_to(g, current_offset(g) + (uint32_t)operand(g, 0)); break;
    case OP_JumpIfUndefined ... OP_JumpIfNotObject:
    case OP_JumpIfScriptFunction: build_on_each_path(g, input(g, 0), build_type_test); break;
    case OP_JumpIfTypeOf:
    case OP_JumpIfNotTypeOf: build_typeof_test(g); break;
    case OP_JumpIfNotPlainArray: build_plain_array_test(g); break;
    case OP_JumpIfResumedToReturn: build_resumed_test(g); break;
    case OP_CallMethod: build_method_call(g); break;
    case OP_AppendElement:
    case OP_AppendSpread: build_append(g); break;
    case OP_Switch: build_switch(g); break;
    case OP_Return: build_return(g, input(g, 0)); break;
    case OP_ReturnUndefined: build_return(g, g->undefined); break;
    case OP_Throw: build_throw(g); break;
    case OP_Rethrow: throw_by_slow_path(g); break;
    case OP_Suspend: build_suspend(g); break;
    default: {
        Term *result = build_value(g, op);
        if (defines_register(g->scope->pc))
            give(g, result);
    }
    }
}
