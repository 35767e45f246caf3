// function_traits.h: what is known of a function, or of a whole script, before it is compiled.
#pragma once

#include "base/compiler.h"

typedef enum __attribute__((packed)) {
    FORM_NORMAL,
    FORM_ARROW,
    FORM_METHOD,
    FORM_GETTER,
    FORM_SETTER,
    FORM_BASE_CONSTRUCTOR,
    FORM_DERIVED_CONSTRUCTOR,
    FORM_FIELD_INITIALIZER, // defines all the instance fields, or all the static ones, of a class
    FORM_STATIC_BLOCK,
    FORM_SCRIPT,
    FORM_MODULE,
    FORM_INDIRECT_EVAL,
    FORM_DIRECT_EVAL,
} FunctionForm;

enum {
    TRAIT_STRICT = 1 << 0,
    TRAIT_ASYNC = 1 << 1, // of a module: it has a top-level await
    TRAIT_GENERATOR = 1 << 2,
    TRAIT_SIMPLE_PARAMETERS = 1 << 3,
    TRAIT_BINDS_OWN_NAME = 1 << 4, // a named function expression
    TRAIT_CONTAINS_EVAL = 1 << 5,  // a direct one, maybe in an inner function
    TRAIT_IN_MODULE = 1 << 6,
    TRAIT_ALLOWS_NEW_TARGET = 1 << 7,
    TRAIT_ALLOWS_SUPER_PROPERTY = 1 << 8,
    TRAIT_ALLOWS_SUPER_CALL = 1 << 9,
    TRAIT_BANS_ARGUMENTS = 1 << 10,
    TRAIT_USES_HOME_OBJECT = 1 << 11,
    TRAIT_INITIALIZES_FIELDS = 1 << 12, // set by the generator: a constructor of a class that has some

    // What arrow functions and direct evals take from the code around them.
    TRAITS_LEXICAL = TRAIT_STRICT | TRAIT_ALLOWS_NEW_TARGET | TRAIT_ALLOWS_SUPER_PROPERTY |
                     TRAIT_ALLOWS_SUPER_CALL | TRAIT_BANS_ARGUMENTS | TRAIT_INITIALIZES_FIELDS,
};

typedef struct {
    FunctionForm form;
    uint16_t flags;
    uint32_t parameter_count; // without a rest parameter
    uint32_t length;          // the value of the `length` property
} FunctionTraits;

static inline bool is_top_level_form(FunctionForm form) { return form >= FORM_SCRIPT; }
static inline bool is_class_constructor_form(FunctionForm form)
{
    return form == FORM_BASE_CONSTRUCTOR || form == FORM_DERIVED_CONSTRUCTOR;
}
static inline bool has_lexical_this(FunctionForm form)
{
    return form == FORM_ARROW || form == FORM_DIRECT_EVAL;
}
