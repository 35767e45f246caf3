// generate_literal.c: array, object, template and regular expression literals, and methods.
#include "base/text_search.h"
#include "bytecode/generator.h"
#include "syntax/scanner.h"

enum { MAX_LITERAL_OPERANDS = 64, MIN_CONSTANT_ELEMENTS = 4 };

// Arrays

static bool is_primitive_literal(const Node *node)
{
    return node->kind == NODE_NUMBER || node->kind == NODE_STRING || node->kind == NODE_NULL ||
           node->kind == NODE_TRUE || node->kind == NODE_FALSE;
}

static Constant constant_of(Generator *g, const Node *node)
{
    switch (node->kind) {
    case NODE_NUMBER: return number_constant(node->number);
    case NODE_STRING:
        return node->flags & NODE_NOT_COOKED ? (Constant){.kind = CONSTANT_UNDEFINED}
                                             : string_constant(&g->out, node->string.text);
    case NODE_NULL: return (Constant){.kind = CONSTANT_NULL};
    default: return (Constant){.kind = node->kind == NODE_TRUE ? CONSTANT_TRUE : CONSTANT_FALSE};
    }
}

// The two ways to start an array. Each returns the first element that it left out.

static Node *gen_constant_elements(Generator *g, Node *element, uint32_t count, Reg array)
{
    Constant *items = new_constants(&g->out, count);
    for (uint32_t i = 0; i < count; i++, element = element->next)
        items[i] = constant_of(g, element);
    EMIT(g, NewConstantArray, array, emitter_constant(&g->out, list_of_constants(items, count)));
    return element;
}

static Node *gen_first_elements(Generator *g, Node *element, uint32_t count, uint32_t until, Reg array)
{
    Reg *values = arena_alloc_uninitialized(g->out.arena, count * sizeof(Reg));
    for (uint32_t i = 0; i < count; i++, element = element->next)
        values[i] = gen_operand(g, element, until);
    EMIT_LIST(g, OP_NewArray, values, count, array);
    return element;
}

Reg gen_array(Generator *g, Node *elements, uint32_t count, Reg hint)
{
    uint32_t constant_count = 0, operand_count = 0, until = 0;
    for (const Node *element = elements; element && is_primitive_literal(element); element = element->next)
        constant_count++;
    for (const Node *element = elements;
         element && element->kind != NODE_SPREAD && operand_count < MAX_LITERAL_OPERANDS;
         element = element->next, operand_count++)
        until = element->end;
    bool starts_constant = constant_count >= MAX(operand_count, MIN_CONSTANT_ELEMENTS);
    bool is_one_step = (starts_constant ? constant_count : operand_count) == count;
    Reg array = is_one_step ? result_for(g, hint) : scratch_for(g, hint), top = register_top(g);
    Node *element = starts_constant ? gen_constant_elements(g, elements, constant_count, array)
                                    : gen_first_elements(g, elements, operand_count, until, array);
    for (release_to(g, top); element && !generator_must_stop(g);
         element = element->next, release_to(g, top)) {
        if (element->kind != NODE_SPREAD) {
            EMIT(g, AppendElement, array, gen_expression(g, element, NO_REG));
            continue;
        }
        Reg iterable = gen_expression(g, element->operand, NO_REG);
        locate(g, element->operand);
        describe_operand(g, element->operand);
        EMIT(g, AppendSpread, array, iterable);
    }
    return array;
}

// Properties

Reg gen_property_key(Generator *g, const Node *property)
{
    Reg key = new_register(g);
    gen_into(g, property->property.key, key);
    if (property->flags & NODE_COMPUTED) {
        locate(g, property);
        EMIT(g, ToKey, key, key, key);
    }
    return key;
}

// Whether the key is text that can name a function as it stands.
static bool has_static_name(const Node *property)
{
    NodeKind kind = property->property.key->kind;
    return !(property->flags & NODE_COMPUTED) && (kind == NODE_STRING || kind == NODE_PRIVATE_NAME);
}

static Text static_name_of(const Node *property)
{
    const Node *key = property->property.key;
    if (!has_static_name(property))
        return NO_FUNCTION_NAME.text;
    return key->kind == NODE_STRING ? key->string.text : key->identifier.name->text;
}

static Text method_name_of(Generator *g, const Node *property)
{
    Text name = static_name_of(property);
    if (!has_static_name(property) || property->property_form == PROPERTY_METHOD)
        return name;
    Text prefix = text_latin1(property->property_form == PROPERTY_GETTER ? "get " : "set ", 4);
    Text joined = {.length = prefix.length + name.length, .is_wide = name.is_wide};
    char *chars = arena_alloc(g->out.arena, (size_t)joined.length << joined.is_wide);
    text_copy(chars, joined.is_wide, prefix);
    text_copy(chars + (prefix.length << joined.is_wide), joined.is_wide, name);
    joined.chars = chars;
    return joined;
}

Reg gen_closure_with_home(Generator *g, FunctionNode *function, Text name, Reg home)
{
    if (!(function->traits.flags & TRAIT_USES_HOME_OBJECT))
        return gen_closure(g, function, name, false, NO_REG);
    Reg closure = new_register(g);
    OpenScope open = gen_enter_hidden_scope(g, &(Word){WORD_HOME_OBJECT}, 1);
    gen_initialize(g, open.scope->first, home);
    gen_closure(g, function, name, false, closure);
    gen_leave_scope(g, open);
    return closure;
}

Reg gen_method(Generator *g, const Node *property, Reg home)
{
    return gen_closure_with_home(g, property->property.value->function, method_name_of(g, property), home);
}

void gen_define_method(Generator *g, const Node *property, Reg home, MethodFlags flags)
{
    flags |= (property->property_form == PROPERTY_GETTER ? METHOD_GETTER : 0) |
             (property->property_form == PROPERTY_SETTER ? METHOD_SETTER : 0) |
             (has_static_name(property) ? 0 : METHOD_NEEDS_NAME);
    Reg key = gen_property_key(g, property), method = gen_method(g, property, home);
    locate(g, property);
    CALL_RUNTIME(g, method, DefineMethod, home, key, method, gen_int(g, flags));
}

void gen_define_value(Generator *g, const Node *property, Reg object, Reg key)
{
    Node *key_node = property->property.key, *value_node = property->property.value;
    SourceName *name = key == NO_REG ? plain_name_of(g, key_node) : NULL;
    if (key_node->kind == NODE_PRIVATE_NAME)
        key = gen_read_variable(g, resolve_name(g, key_node->identifier.name), NO_REG);
    else if (key == NO_REG && !name)
        key = gen_property_key(g, property);
    FunctionName function_name = {static_name_of(property), has_static_name(property) ? NO_REG : key};
    Reg value =
        value_node ? gen_named(g, value_node, function_name, NO_REG) : gen_load(g, OP_LoadUndefined, NO_REG);
    locate(g, property);
    if (name)
        EMIT(g, DefineProperty, object, value, name_constant(g, name));
    else
        EMIT_OP(g, key_node->kind == NODE_PRIVATE_NAME ? OP_DefinePrivate : OP_DefineElement, object, key,
                value);
}

// Objects

static void gen_later_property(Generator *g, const Node *property, Reg object)
{
    if (property->kind == NODE_SPREAD) {
        Reg source = gen_expression(g, property->operand, NO_REG);
        locate(g, property);
        CALL_RUNTIME(g, NO_REG, CopyProperties, object, source);
    } else if (property->property_form == PROPERTY_PROTOTYPE) {
        CALL_RUNTIME(g, NO_REG, SetLiteralPrototype, object,
                     gen_expression(g, property->property.value, NO_REG));
    } else if (property->property_form == PROPERTY_VALUE) {
        gen_define_value(g, property, object,
                         property->flags & NODE_COMPUTED ? gen_property_key(g, property) : NO_REG);
    } else {
        gen_define_method(g, property, object, METHOD_ENUMERABLE);
    }
}

// Whether the property can be part of the shape that NewObject starts the object with.
static bool fits_first_shape(Generator *g, const Node *property, const Node *first)
{
    if (property->kind != NODE_PROPERTY || property->flags & NODE_COMPUTED)
        return false;
    bool is_plain_method = property->property_form == PROPERTY_METHOD &&
                           !(property->property.value->function->traits.flags & TRAIT_USES_HOME_OBJECT);
    const SourceName *name = plain_name_of(g, property->property.key);
    if (!name || !(property->property_form == PROPERTY_VALUE || is_plain_method))
        return false;
    while (first->property.key->string.name != name)
        first = first->next;
    return first == property;
}

Reg gen_object(Generator *g, Node *node, Reg hint)
{
    uint32_t count = 0;
    Node *later = node->list.first;
    for (; later && count < MAX_LITERAL_OPERANDS && fits_first_shape(g, later, node->list.first);
         later = later->next)
        count++;
    Reg object = later ? scratch_for(g, hint) : result_for(g, hint), top = register_top(g);
    Reg *values = arena_alloc_uninitialized(g->out.arena, count * sizeof(Reg));
    Constant *names = new_constants(&g->out, count);
    const Node *property = node->list.first;
    for (uint32_t i = 0; i < count; i++, property = property->next) {
        Text name = property->property.key->string.text;
        names[i] = string_constant(&g->out, name);
        values[i] =
            gen_stabilize(g, gen_named(g, property->property.value, (FunctionName){name, NO_REG}, NO_REG),
                          property->end, node->end);
    }
    EMIT_LIST(g, OP_NewObject, values, count, object,
              emitter_constant(&g->out, list_of_constants(names, count)),
              (int32_t)MIN(node->list.count - count, MAX_LITERAL_OPERANDS));
    for (release_to(g, top); later && !generator_must_stop(g); later = later->next, release_to(g, top))
        gen_later_property(g, later, object);
    return object;
}

// Templates and regular expressions

Reg gen_template(Generator *g, Node *node, Reg hint)
{
    Node *part = node->list.first;
    if (!part->next)
        return gen_expression(g, part, hint);
    Reg result = scratch_for(g, hint), top = register_top(g), texts[MAX_CONCATENATED];
    uint32_t count = 0;
    for (bool is_literal = true; part && !generator_must_stop(g);
         part = part->next, is_literal = !is_literal) {
        if (is_literal && part->string.text.length == 0)
            continue;
        if (count == MAX_CONCATENATED) {
            EMIT_LIST(g, OP_Concatenate, texts, count, result);
            count = 1;
            release_to(g, top);
        }
        Reg text = texts[count] = count ? new_register(g) : result, above = register_top(g);
        count++;
        Reg value = gen_expression(g, part, text);
        locate(g, part);
        if (!is_literal)
            EMIT(g, ToString, text, value);
        release_to(g, above);
    }
    if (count > 1)
        EMIT_LIST(g, OP_Concatenate, texts, count, result);
    release_to(g, top);
    return result;
}

// The constant lists the cooked strings, the raw ones, and the position that identifies the site.
Reg gen_template_object(Generator *g, const Node *node, Reg hint)
{
    uint32_t count = node->list.count, index = 0;
    Constant *items = new_constants(&g->out, 2UL * count + 1);
    items[2UL * count] = (Constant){.kind = CONSTANT_NUMBER, .number = node->list.first->start};
    for (const Node *string = node->list.first; string; string = string->next, index++) {
        items[index] = constant_of(g, string);
        items[count + index] = string_constant(
            &g->out,
            template_raw_text(g->out.arena, text_slice(g->parse->source, string->start, string->end)));
    }
    Reg result = result_for(g, hint);
    EMIT(g, GetTemplateObject, result, emitter_constant(&g->out, list_of_constants(items, 2 * count + 1)));
    return result;
}

Reg gen_regexp(Generator *g, const Node *node, Reg hint)
{
    Text pattern = text_slice(g->parse->source, node->start + 1, node->regexp.flags_start - 1);
    Text flags = text_slice(g->parse->source, node->regexp.flags_start, node->end);
    Reg result = result_for(g, hint);
    locate(g, node);
    EMIT(g, NewRegExp, result, emitter_constant(&g->out, string_constant(&g->out, pattern)),
         emitter_constant(&g->out, string_constant(&g->out, flags)));
    return result;
}
