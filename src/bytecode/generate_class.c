// generate_class.c: class definitions, and the functions that initialize their fields.
//
// The scope of a class's body holds its brands, private names and computed field keys. The constructor
// captures one more small scope, with its home object and the initializer of the instance fields.
#include "bytecode/generator.h"

static bool is_private(const Node *member)
{
    return member->property.key && member->property.key->kind == NODE_PRIVATE_NAME;
}

static void gen_private_symbol(Generator *g, const Scope *scope, int32_t slot, Text description)
{
    Reg top = register_top(g);
    gen_store_slot(g, scope->depth, slot,
                   CALL_RUNTIME(g, NO_REG, NewPrivateName, gen_string(g, description, NO_REG)));
    release_to(g, top);
}

static void gen_private_symbols(Generator *g, const ClassNode *class, Text class_name)
{
    const Scope *scope = class->body_scope;
    Text brand = class_name.length ? class_name : text_latin1("anonymous", strlen("anonymous"));
    if (class->has_instance_brand)
        gen_private_symbol(g, scope, SLOT_INSTANCE_BRAND, brand);
    if (class->has_static_brand)
        gen_private_symbol(g, scope, SLOT_STATIC_BRAND, brand);
    for (const Variable *variable = scope->first; variable && !generator_must_stop(g);
         variable = variable->next)
        if (variable->kind == VARIABLE_PRIVATE_FIELD)
            gen_private_symbol(g, scope, variable->slot, variable->name->text);
}

// Gives the prototype.
static Reg gen_constructor(Generator *g, ClassNode *class, FunctionName name, Reg heritage, Reg constructor)
{
    FunctionNode *function = class->constructor;
    Reg prototype = new_register(g), top = register_top(g), environment = NO_REG;
    if (class->instance_initializer)
        function->traits.flags |= TRAIT_INITIALIZES_FIELDS;
    if (function->traits.flags & (TRAIT_INITIALIZES_FIELDS | TRAIT_USES_HOME_OBJECT)) {
        OpenScope open =
            gen_enter_hidden_scope(g, (const Word[]){WORD_HOME_OBJECT, WORD_FIELD_INITIALIZER}, 2);
        environment = current_environment(g);
        gen_closure(g, function, name.text, false, constructor);
        gen_unbind_scope(g, open);
    } else {
        gen_closure(g, function, name.text, false, constructor);
    }
    if (name.key != NO_REG)
        CALL_RUNTIME(g, NO_REG, SetFunctionName, constructor, name.key);
    if (class->heritage)
        locate(g, class->heritage);
    CALL_RUNTIME(g, prototype, NewClass, constructor, heritage);
    if (environment != NO_REG)
        EMIT(g, SetScoped, environment, 0, 0, prototype);
    if (class->instance_initializer) {
        static const char label[] = "<instance_members_initializer>";
        EMIT(g, SetScoped, environment, 0, 1,
             gen_closure_with_home(g, class->instance_initializer, text_latin1(label, strlen(label)),
                                   prototype));
    }
    release_to(g, top);
    return prototype;
}

static void gen_member_definition(Generator *g, const ClassNode *class, const Node *member, Reg home)
{
    uint32_t depth = class->body_scope->depth;
    if (member->property_form >= PROPERTY_FIELD) {
        if (member->flags & NODE_COMPUTED)
            gen_store_slot(g, depth, (int32_t)member->property.key_slot, gen_property_key(g, member));
    } else if (is_private(member)) {
        int32_t slot =
            member->property.key->identifier.name->binding->slot + (member->property_form == PROPERTY_SETTER);
        gen_store_slot(g, depth, slot, gen_method(g, member, home));
    } else {
        gen_define_method(g, member, home, 0);
    }
}

Reg gen_class(Generator *g, ClassNode *class, FunctionName name, Reg hint)
{
    Reg constructor = scratch_for(g, hint);
    uint16_t outer_traits = g->traits;
    g->traits |= TRAIT_STRICT;
    OpenScope name_scope = gen_enter_scope(g, class->name_scope);
    Reg heritage =
        class->heritage ? gen_expression(g, class->heritage, NO_REG) : gen_load(g, OP_LoadHole, NO_REG);
    OpenScope body_scope = gen_enter_scope(g, class->body_scope);
    gen_private_symbols(g, class, name.text);
    Reg prototype = gen_constructor(g, class, name, heritage, constructor), top = register_top(g);
    for (const Node *member = class->members; member && !generator_must_stop(g);
         member = member->next, release_to(g, top))
        gen_member_definition(g, class, member, member->flags & NODE_STATIC ? constructor : prototype);
    if (class->name)
        gen_initialize(g, class->name_scope->first, constructor);
    if (class->static_initializer) {
        static const char label[] = "<static_initializer>";
        Reg initializer = gen_closure_with_home(g, class->static_initializer,
                                                text_latin1(label, strlen(label)), constructor);
        EMIT(g, CallMethod, initializer, initializer, constructor);
    }
    gen_leave_scope(g, body_scope);
    gen_leave_scope(g, name_scope);
    g->traits = outer_traits;
    return constructor;
}

void gen_field_initializer_body(Generator *g)
{
    const ClassNode *class = g->node->class;
    bool is_static = g->node == class->static_initializer;
    uint32_t depth = class->body_scope->depth;
    Reg top = register_top(g);
    if (is_static ? class->has_static_brand : class->has_instance_brand) {
        Reg brand =
            gen_load_slot(g, depth, is_static ? SLOT_STATIC_BRAND : SLOT_INSTANCE_BRAND, true, NO_REG);
        EMIT(g, DefinePrivate, REG_THIS, brand, gen_load(g, OP_LoadTrue, NO_REG));
    }
    for (const Node *member = class->members; member && !generator_must_stop(g);
         member = member->next, release_to(g, top)) {
        if (((member->flags & NODE_STATIC) != 0) != is_static)
            continue;
        if (member->property_form == PROPERTY_FIELD) {
            gen_define_value(g, member, REG_THIS,
                             member->flags & NODE_COMPUTED
                                 ? gen_load_slot(g, depth, (int32_t)member->property.key_slot, true, NO_REG)
                                 : NO_REG);
        } else if (member->property_form == PROPERTY_STATIC_BLOCK) {
            Reg block =
                gen_closure_with_home(g, member->property.value->function, g->function->info.name, REG_THIS);
            locate(g, member);
            EMIT(g, CallMethod, block, block, REG_THIS);
        }
    }
}
