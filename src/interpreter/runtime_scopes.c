// runtime_scopes.c: the declarations of scripts and evals, and the objects of `with`.
#include "interpreter/runtime.h"
#include "vm/binding.h"
#include "vm/compile.h"

// An identifier is interned, and is no array index.
static Key name_operand(Value name) { return key_from_word(name); }

static Value throw_redeclared(Isolate *iso, Key name)
{
    return throw_syntax_error(iso, "Identifier '%K' has already been declared", name);
}

static bool is_global_lexical(Isolate *iso, Key name) { return scope_find(iso->realm->lexicals, name); }

// Globals

static Value check_name_is_free(Isolate *iso, Key name, GlobalForm form)
{
    if (form != GLOBAL_BLOCK_FUNCTION && is_global_lexical(iso, name))
        return throw_redeclared(iso, name);
    PropertyDescriptor existing;
    if (form >= GLOBAL_LET && TRY_BOOL(object_get_own_property(iso, iso->realm->global, name, &existing)) &&
        !(existing.attributes & CONFIGURABLE))
        return throw_redeclared(iso, name);
    return VALUE_UNDEFINED;
}

// #sec-candeclareglobalvar, #sec-candeclareglobalfunction
static Value check_can_declare(Isolate *iso, Key name, GlobalForm form)
{
    if (form != GLOBAL_VAR && form != GLOBAL_FUNCTION)
        return VALUE_UNDEFINED;
    Object *global = iso->realm->global;
    PropertyDescriptor existing;
    if (!TRY_BOOL(object_get_own_property(iso, global, name, &existing)))
        return TRY_BOOL(object_is_extensible(iso, global))
                   ? VALUE_UNDEFINED
                   : throw_type_error(iso, "Cannot add property %K, object is not extensible", name);
    bool is_replaceable = existing.attributes & CONFIGURABLE ||
                          (is_data_descriptor(&existing) && existing.attributes == (WRITABLE | ENUMERABLE));
    return form == GLOBAL_VAR || is_replaceable ? VALUE_UNDEFINED
                                                : throw_type_error(iso, "Cannot redefine property: %K", name);
}

static uint8_t variable_attributes(Value is_deletable)
{
    return WRITABLE | ENUMERABLE | (is_true(is_deletable) ? CONFIGURABLE : 0);
}

static Value declare_global(Isolate *iso, Key name, GlobalForm form, uint8_t attributes)
{
    if (form >= GLOBAL_LET)
        return declare_global_lexical(iso, name, form == GLOBAL_CONST);
    Object *global = iso->realm->global;
    if (is_global_lexical(iso, name) || TRY_BOOL(has_own_property(iso, global, name)))
        return VALUE_UNDEFINED;
    PropertyDescriptor descriptor = data_descriptor(VALUE_UNDEFINED, attributes);
    return object_define_own_property(iso, global, name, &descriptor, RETURN_FALSE);
}

// #sec-globaldeclarationinstantiation: declares nothing unless it can declare everything.
Value runtime_declare_globals(Isolate *iso, Value receiver, Args args)
{
    enum { CHECK_NAMES, CHECK_PROPERTIES, DECLARE };
    const ValueArray *list = as_pointer(args.items[0]);
    for (int pass = CHECK_NAMES; pass <= DECLARE; pass++) {
        for (uint32_t i = 0; i < value_array_count(list); i += 2) {
            TRY(poll_interrupts(iso));
            Key name = name_operand(list->items[i]);
            GlobalForm form = (GlobalForm)as_int(list->items[i + 1]);
            TRY(pass == CHECK_NAMES ? check_name_is_free(iso, name, form)
                : pass == CHECK_PROPERTIES
                    ? check_can_declare(iso, name, form)
                    : declare_global(iso, name, form, variable_attributes(args.items[1])));
        }
    }
    return VALUE_UNDEFINED;
}

// #sec-createglobalfunctionbinding
Value runtime_define_global_function(Isolate *iso, Value receiver, Args args)
{
    Object *global = iso->realm->global;
    Key name = name_operand(args.items[0]);
    PropertyDescriptor existing,
        descriptor = data_descriptor(args.items[1], variable_attributes(args.items[2]));
    if (TRY_BOOL(object_get_own_property(iso, global, name, &existing)) &&
        !(existing.attributes & CONFIGURABLE))
        descriptor.present = 0;
    return object_define_own_property(iso, global, name, &descriptor, OR_THROW);
}

Value runtime_hoist_to_global(Isolate *iso, Value receiver, Args args)
{
    Key name = name_operand(args.items[0]);
    return is_global_lexical(iso, name)
               ? VALUE_UNDEFINED
               : object_set(iso, iso->realm->global, name, args.items[1], RETURN_FALSE);
}

Value runtime_delete_global(Isolate *iso, Value receiver, Args args)
{
    Key name = name_operand(args.items[0]);
    return is_global_lexical(iso, name) ? VALUE_FALSE
                                        : object_delete(iso, iso->realm->global, name, RETURN_FALSE);
}

// Eval

Value runtime_resolve_eval(Isolate *iso, Value receiver, Args args)
{
    Value callee = args.items[0], source = args.items[1];
    if (!is_object(callee) || !is_intrinsic(iso, as_object(callee), INTRINSIC_Eval) || !is_string(source))
        return callee;
    return compile_direct_eval(iso, as_string(source), as_pointer(args.items[2]),
                               (uint32_t)as_int(args.items[3]), as_pointer(args.items[4]));
}

Value runtime_new_variable_object(Isolate *iso, Value receiver, Args args)
{
    return from_cell(object_new(iso, CLASS_Object, NULL));
}

Value runtime_declare_variable(Isolate *iso, Value receiver, Args args)
{
    Object *variables = as_object(args.items[0]);
    Key name = name_operand(args.items[1]);
    return TRY_BOOL(has_own_property(iso, variables, name))
               ? VALUE_UNDEFINED
               : create_data_property(iso, variables, name, VALUE_UNDEFINED, OR_THROW);
}

// #sec-object-environment-records

Value runtime_has_binding(Isolate *iso, Value receiver, Args args)
{
    Object *object = as_object(args.items[0]);
    Key name = name_operand(args.items[1]);
    if (!TRY_BOOL(object_has_property(iso, object, name)))
        return VALUE_FALSE;
    Value unscopables = TRY(object_get(iso, object, SYMBOL_KEY(unscopables)));
    return from_bool(!is_object(unscopables) ||
                     !to_boolean(TRY(object_get(iso, as_object(unscopables), name))));
}

static Value throw_not_defined(Isolate *iso, Key name)
{
    return throw_reference_error(iso, "%K is not defined", name);
}

Value runtime_get_binding(Isolate *iso, Value receiver, Args args)
{
    Object *object = as_object(args.items[0]);
    Key name = name_operand(args.items[1]);
    if (TRY_BOOL(object_has_property(iso, object, name)))
        return object_get(iso, object, name);
    return is_true(args.items[2]) ? throw_not_defined(iso, name) : VALUE_UNDEFINED;
}

Value runtime_set_binding(Isolate *iso, Value receiver, Args args)
{
    Object *object = as_object(args.items[0]);
    Key name = name_operand(args.items[1]);
    bool is_strict = is_true(args.items[3]);
    if (!TRY_BOOL(object_has_property(iso, object, name)) && is_strict)
        return throw_not_defined(iso, name);
    return object_set(iso, object, name, args.items[2], is_strict ? OR_THROW : RETURN_FALSE);
}
