// scope.h: scopes and variables, as the parser leaves them for the bytecode generator.
//
// Identifiers in the AST are not linked to variables. Whoever walks it opens and closes the scopes, which
// keeps SourceName.binding pointing at the declaration in force.
#pragma once

#include "syntax/name.h"

typedef enum __attribute__((packed)) {
    VARIABLE_VAR,
    VARIABLE_PARAMETER,
    VARIABLE_IMPLICIT,      // this, new.target, the callee or the arguments object
    VARIABLE_FUNCTION_NAME, // of a function expression, inside itself
    VARIABLE_CATCH,         // a catch parameter that is no pattern
    // The kinds from here on are lexical: no other declaration in the scope may have their name.
    VARIABLE_LET,
    VARIABLE_CONST,
    VARIABLE_BLOCK_FUNCTION,
    VARIABLE_IMPORT,
    VARIABLE_PRIVATE_FIELD,  // holds a private symbol
    VARIABLE_PRIVATE_METHOD, // holds the function
    // Each of these has two slots: the getter, then the setter.
    VARIABLE_PRIVATE_GETTER,
    VARIABLE_PRIVATE_SETTER,
    VARIABLE_PRIVATE_ACCESSORS,
} VariableKind;

enum {
    VARIABLE_USED = 1 << 0,
    VARIABLE_CAPTURED = 1 << 1,   // lives in an environment
    VARIABLE_WRITTEN = 1 << 2,    // is given a value somewhere
    VARIABLE_REWRITTEN = 1 << 3,  // may be given more than one value in one environment
    VARIABLE_ASSIGNED = 1 << 4,   // is the target of something other than its initialization
    VARIABLE_USED_EARLY = 1 << 5, // may be used before it is initialized
    VARIABLE_ESCAPES = 1 << 6,    // of `arguments`: is used for more than reading its length and elements
    VARIABLE_GLOBAL =
        1 << 7, // is a global, a module's, or from a sloppy eval its caller's: it has no place here
    VARIABLE_STATIC = 1 << 8,             // of a private name
    VARIABLE_FUNCTION = 1 << 9,           // a hoisted function declaration initializes it
    VARIABLE_PLAIN_FUNCTION = 1 << 10,    // of a block: neither async nor a generator
    VARIABLE_ANNEX_B = 1 << 11,           // is declared only for a function in a block
    VARIABLE_IN_SWITCH = 1 << 12,         // control may pass its declaration by
    VARIABLE_USED_HERE = 1 << 13,         // by its own function
    VARIABLE_WRITTEN_ELSEWHERE = 1 << 14, // by an inner function, an eval or an arguments object
    VARIABLE_ELEMENTS_READ = 1 << 15,     // of `arguments`
};

typedef struct Variable {
    SourceName *name;
    struct Scope *scope;
    struct Variable *next;     // in its scope
    struct Variable *shadowed; // what SourceName.binding was before
    VariableKind kind;
    uint16_t flags;
    // A use before `initialized_at` must check for the hole. It is zero where there is no dead zone.
    uint32_t initialized_at;
    uint32_t last_var_position; // of the latest `var` that declares it
    // Set by the generator.
    int32_t slot;   // if it is captured
    int32_t reg;    // zero if it has none. A captured variable may have one too, with a copy of its slot.
    uint32_t depth; // of its scope
} Variable;

typedef enum __attribute__((packed)) {
    SCOPE_BLOCK,
    SCOPE_CATCH,
    SCOPE_CATCH_BODY,
    SCOPE_SWITCH,
    SCOPE_WITH,
    SCOPE_CLASS_BODY,
    // The kinds from here on receive `var` declarations.
    SCOPE_FUNCTION,
    SCOPE_PARAMETERS, // of a function whose parameters hold expressions; only eval declares a `var` here
    SCOPE_BODY,       // of such a function
    SCOPE_TOP_LEVEL,
} ScopeKind;

// Slots that come before the variables.
enum {
    SLOT_DYNAMIC_OBJECT = 0, // the object of a `with`, or the one that holds what a sloppy eval declares
    SLOT_INSTANCE_BRAND = 0,
    SLOT_STATIC_BRAND = 1,
    BRAND_SLOT_COUNT = 2,
};

typedef struct Scope {
    ScopeKind kind;
    bool is_dynamic; // has SLOT_DYNAMIC_OBJECT
    bool has_using;  // declares resources
    bool has_await_using;
    uint32_t start;
    uint32_t reserved_slots;
    Variable *first, *last;
    struct Node *functions, *last_function; // declarations to hoist

    // Only while it is being parsed.
    struct Scope *parent;
    uint32_t nesting;
    uint32_t first_reference, first_block_function;

    // Set by the generator.
    uint32_t slot_count;   // zero if it needs no environment
    uint32_t depth;        // how many environments are in force inside it
    uint32_t clause_start; // of the case that is being generated
} Scope;

static inline bool is_lexical_kind(VariableKind kind) { return kind >= VARIABLE_LET; }
static inline bool is_var_scope(ScopeKind kind) { return kind >= SCOPE_FUNCTION; }
