// ast.h: the syntax tree. It lives in an arena, and only until its bytecode exists.
//
// Lists are chained through Node.next. A pattern is an array or object literal in the place of a target,
// where an assignment stands for a default value and a spread for a rest element.
#pragma once

#include "syntax/scope.h"
#include "syntax/summary.h"

// Beside each kind: the member of Node that it uses.
typedef enum __attribute__((packed)) {
    NODE_INVALID, // stands in for whatever failed to parse
    NODE_NUMBER,  // number
    NODE_STRING,  // string
    NODE_BIGINT,  // string
    NODE_NULL,
    NODE_TRUE,
    NODE_FALSE,
    NODE_REGEXP,       // regexp
    NODE_IDENTIFIER,   // identifier
    NODE_PRIVATE_NAME, // identifier: a key, or the left side of `in`
    NODE_THIS,
    NODE_NEW_TARGET,
    NODE_SUPER, // the object of a member, or the callee of a call
    NODE_IMPORT_META,
    NODE_IMPORT_CALL,     // binary: the specifier, and maybe options
    NODE_TEMPLATE,        // list: strings and substitutions in turn
    NODE_TEMPLATE_OBJECT, // list of strings: the first argument of a tagged template's call
    NODE_ARRAY,           // list
    NODE_ELISION,
    NODE_OBJECT,           // list of properties and spreads
    NODE_PROPERTY,         // property; also a class member
    NODE_SPREAD,           // operand
    NODE_FUNCTION,         // function
    NODE_CLASS,            // class
    NODE_MEMBER,           // member
    NODE_PRIVATE_MEMBER,   // member
    NODE_INDEX,            // binary
    NODE_CALL,             // call
    NODE_NEW,              // call
    NODE_OPTIONAL_CHAIN,   // operand: the whole chain
    NODE_UNARY,            // operand
    NODE_UPDATE,           // operand
    NODE_BINARY,           // binary
    NODE_LOGICAL,          // binary
    NODE_ASSIGN,           // binary
    NODE_CONDITIONAL,      // branch
    NODE_SEQUENCE,         // list
    NODE_YIELD,            // operand, which may be null
    NODE_AWAIT,            // operand
    NODE_ARROW_PARAMETERS, // list; never leaves the parser

    NODE_EMPTY,
    NODE_EXPRESSION_STATEMENT, // operand
    NODE_DECLARATION,          // list of declarators
    NODE_DECLARATOR,           // binary: the target, and maybe an initializer
    NODE_FUNCTION_DECLARATION, // declared
    NODE_BLOCK,                // block
    NODE_IF,                   // branch
    NODE_WHILE,                // loop
    NODE_DO_WHILE,             // loop
    NODE_FOR,                  // loop
    NODE_FOR_IN,               // loop
    NODE_FOR_OF,               // loop
    NODE_SWITCH,               // block, with the discriminant as its subject
    NODE_CASE,                 // binary: the test or null, and the statements
    NODE_WITH,                 // block, with the object as its subject
    NODE_LABELLED,             // label
    NODE_BREAK,                // label
    NODE_CONTINUE,             // label
    NODE_RETURN,               // operand, which may be null
    NODE_THROW,                // operand
    NODE_TRY,                  // attempt
    NODE_CATCH,                // block, with the parameter or null as its subject
} NodeKind;

enum {
    NODE_PARENTHESIZED = 1 << 0,
    NODE_OPTIONAL = 1 << 1,       // a member or call that follows "?."
    NODE_PREFIX = 1 << 2,         // update
    NODE_DELEGATES = 1 << 3,      // yield*
    NODE_ASYNC = 1 << 4,          // for await; arrow parameters
    NODE_HAS_SPREAD = 1 << 5,     // array, object, call
    NODE_TRAILING_COMMA = 1 << 6, // a spread that a comma follows
    NODE_COMPUTED = 1 << 7,       // property
    NODE_STATIC = 1 << 8,         // class member
    NODE_DIRECT_EVAL = 1 << 9,    // call
    NODE_NOT_COOKED = 1 << 10,    // a template string with a bad escape
    NODE_IS_PATTERN = 1 << 11,    // array, object
    NODE_EAGER = 1 << 12,         // arrow parameters that follow a "("
    NODE_MIRRORED = 1 << 13,      // binary: the generator has swapped its operands
};

typedef enum __attribute__((packed)) {
    PROPERTY_VALUE,
    PROPERTY_PROTOTYPE, // __proto__: value
    PROPERTY_METHOD,
    PROPERTY_GETTER,
    PROPERTY_SETTER,
    PROPERTY_FIELD,
    PROPERTY_STATIC_BLOCK,
} PropertyForm;

typedef enum __attribute__((packed)) {
    DECLARE_VAR,
    DECLARE_LET,
    DECLARE_CONST,
    DECLARE_USING,
    DECLARE_AWAIT_USING,
} DeclarationForm;

typedef struct Node Node;

typedef struct FunctionNode {
    FunctionTraits traits;
    SourceName *name;
    uint32_t start, end;            // what toString() shows
    const Node *assigned_to;        // set by the generator, for an anonymous function
    Node *next_hoisted;             // the next function declaration in its scope
    const FunctionSummary *summary; // null if no text of its own stands for it
    // The rest is set only if the tree was kept, which `scope` tells.
    Scope *scope, *body_scope;
    Node *parameters;
    Node *body;                    // statements
    const struct ClassNode *class; // of a field initializer
    bool is_default_constructor;
} FunctionNode;

typedef struct ClassNode {
    SourceName *name;
    Scope *name_scope, *body_scope;
    Node *heritage, *members;
    FunctionNode *constructor;
    FunctionNode *instance_initializer, *static_initializer; // null if there is nothing to do
    bool has_instance_brand, has_static_brand;
} ClassNode;

typedef struct {
    Scope *scope; // of a lexical declaration in the head
    Node *head;   // a declaration, an expression or a target
    Node *test;   // or what a for-in or for-of runs over
    Node *update, *body;
} Loop;

struct Node {
    NodeKind kind;
    union {
        TokenKind token; // the operator
        PropertyForm property_form;
        DeclarationForm declaration_form;
    };
    uint16_t flags;
    uint32_t start, end;
    uint32_t position; // where a stack trace points
    Node *next;
    union {
        double number;
        Node *operand;
        FunctionNode *function;
        ClassNode *class;
        Loop *loop;
        struct {
            Text text;
            SourceName *name;
        } string; // `name` is null unless the text is interned
        struct {
            uint32_t flags_start;
        } regexp;
        struct {
            SourceName *name;
            uint32_t reference;
        } identifier;
        struct {
            Node *first;
            uint32_t count;
        } list;
        struct {
            Node *left, *right;
        } binary;
        struct {
            Node *object;
            SourceName *name;
        } member;
        struct {
            Node *callee, *arguments;
            uint32_t count;
        } call;
        struct {
            Node *key, *value;
            uint32_t key_slot;
        } property; // the slot keeps a field's computed key
        struct {
            Node *test, *then, *otherwise;
        } branch;
        struct {
            Scope *scope;
            Node *body, *subject;
        } block;
        struct {
            SourceName *name;
            Node *body;
        } label;
        struct {
            Node *body, *handler, *finalizer;
        } attempt;
        // `outer_var` is the variable to which Annex B copies a function in a block.
        struct {
            FunctionNode *function;
            Variable *variable, *outer_var;
        } declared;
    };
};

static inline bool is_member(const Node *node)
{
    return node->kind >= NODE_MEMBER && node->kind <= NODE_INDEX;
}
static inline bool is_pattern(const Node *node) { return node->flags & NODE_IS_PATTERN; }

static inline bool is_identifier_word(const Node *node, Word word)
{
    return node->kind == NODE_IDENTIFIER && node->identifier.name->word == word;
}

// f.apply(receiver, arguments)
static inline bool is_apply_of_arguments(const Node *call)
{
    const Node *callee = call->call.callee;
    return call->call.count == 2 && !((call->flags | callee->flags) & (NODE_OPTIONAL | NODE_HAS_SPREAD)) &&
           callee->kind == NODE_MEMBER && callee->member.name->word == WORD_APPLY &&
           callee->member.object->kind != NODE_SUPER &&
           is_identifier_word(call->call.arguments->next, WORD_ARGUMENTS);
}
