// parser_internal.h: the state and the small steps that the parser's files share.
//
// Invariants:
// - No function here returns a null node. After a failure the scanner gives only TOKEN_END, so every loop
//   ends, and the tree that comes out is thrown away.
// - A use of a name is a Reference until the scope that declares it closes. Scopes claim references by
//   index, so one can be opened after the fact, as for the parameters of an arrow function.
#pragma once

#include "base/text_search.h"
#include "syntax/parser.h"
#include "syntax/scanner.h"

enum {
    REFERENCE_WRITES = 1 << 0,
    REFERENCE_REWRITES = 1 << 1, // may write more than once
    REFERENCE_FROM_INNER = 1 << 2,
    REFERENCE_ESCAPES = 1 << 3,
    REFERENCE_READS_ELEMENTS = 1 << 4,
    REFERENCE_FROM_HERE = 1 << 5,
    REFERENCE_INNER_WRITES = 1 << 6,
    REFERENCE_CANCELLED = 1 << 7, // the identifier turned out to be a parameter
};

typedef struct {
    SourceName *name;
    uint32_t position;
    uint32_t flags;
} Reference;

// An error that counts only if what follows says so. There is none while `message` is null.
typedef struct {
    uint32_t start, end;
    const char *message;
} PendingError;

typedef struct Label {
    struct Label *outer;
    SourceName *name;
    uint32_t start, body_start;
    bool is_loop;
} Label;

typedef struct FunctionState {
    struct FunctionState *outer;
    FunctionTraits *traits;
    Scope *var_scope;
    Label *labels;
    uint32_t loop_depth, breakable_depth, try_depth;
    bool await_is_operator, in_parameters;
    // Whether f.apply(receiver, arguments) occurs without an arguments object, and whether what is parsed now
    // may run after that. An `apply` of the script's own is then given a copy, whose changes nothing may see.
    bool applies_arguments, follows_apply;
    // One more than the position of the latest of each, or zero. They tell what arrow parameters hold.
    uint32_t after_suspension, after_await_identifier, after_sloppy_eval;
    PendingError strict_error, duplicate_parameter;
} FunctionState;

typedef struct {
    Scanner scanner;
    Parse *parse;
    Arena *arena;
    Guard *guard;
    uint32_t previous_end;
    FunctionState *function;
    Scope *scope;
    bool allows_in;
    PendingError unless_pattern;
    uint32_t after_eval;  // one more than the position of the latest direct eval
    uint32_t eager_start; // a function that starts here looks as if it will be called at once
    uint32_t lazy_depth;  // how many of the open functions will lose their trees
    uint32_t dynamic_parameters_end;
    bool is_reparse;
    const FunctionSummary *next_skipped;
    VECTOR(Reference) references;
    VECTOR(FunctionSummary *) summaries; // those whose outer function is still open
    VECTOR(Node *) block_functions;      // that Annex B may yet hoist
    NameTable exported_names;
    NameTable request_keys; // the `constant_hint` of each is the index of its request
} Parser;

// Where an expression starts, in case it turns out to be an arrow function.
typedef struct {
    uint32_t position, first_reference;
} Origin;

typedef struct {
    Node *first, *last;
    uint32_t count;
} NodeList;

// parser.c. Each failure gives a NODE_INVALID.
COLD Node *fail_at(Parser *p, uint32_t start, uint32_t end, const char *message);
COLD Node *fail_naming(Parser *p, uint32_t start, uint32_t end, const char *format, Text name);
COLD Node *fail_unexpected(Parser *p);
COLD Node *fail_interrupted(Parser *p);
void consume_semicolon(Parser *p);

static inline Node *fail_on(Parser *p, const Node *node, const char *message)
{
    return fail_at(p, node->start, node->end, message);
}
static inline Node *fail_here(Parser *p, const char *message)
{
    return fail_at(p, p->scanner.token.start, p->scanner.token.end, message);
}
static inline void raise_pending(Parser *p, PendingError error)
{
    if (UNLIKELY(error.message))
        fail_at(p, error.start, error.end, error.message);
}
static inline void defer_error(PendingError *error, uint32_t start, uint32_t end, const char *message)
{
    if (!error->message)
        *error = (PendingError){start, end, message};
}

static ALWAYS_INLINE bool has_failed(const Parser *p) { return p->parse->error.status != COMPILE_OK; }
// Every recursion of the grammar passes a check of this, followed by fail_interrupted().
static ALWAYS_INLINE bool must_stop(const Parser *p)
{
    return guard_stack_exhausted(p->guard) || guard_should_stop(p->guard);
}

static ALWAYS_INLINE const Token *current(const Parser *p) { return &p->scanner.token; }
static ALWAYS_INLINE bool at(const Parser *p, TokenKind kind) { return p->scanner.token.kind == kind; }
static ALWAYS_INLINE bool at_word(const Parser *p, Word word) { return p->scanner.token.word == word; }

static ALWAYS_INLINE void advance(Parser *p)
{
    p->previous_end = p->scanner.token.end;
    scanner_next(&p->scanner);
}

static ALWAYS_INLINE bool accept(Parser *p, TokenKind kind)
{
    if (!at(p, kind))
        return false;
    advance(p);
    return true;
}

static inline bool accept_word(Parser *p, Word word)
{
    return at_word(p, word) && accept(p, TOKEN_IDENTIFIER);
}

static ALWAYS_INLINE void expect(Parser *p, TokenKind kind)
{
    if (!accept(p, kind))
        fail_unexpected(p);
}

// For loops over items: true while there are more before `closer`, which it consumes.
static ALWAYS_INLINE bool until(Parser *p, TokenKind closer)
{
    if (!at(p, closer) && !at(p, TOKEN_END))
        return true;
    expect(p, closer);
    return false;
}

static ALWAYS_INLINE void expect_comma_or(Parser *p, TokenKind closer)
{
    if (!at(p, closer))
        expect(p, TOKEN_COMMA);
}

static ALWAYS_INLINE bool has_trait(const Parser *p, uint16_t trait)
{
    return p->function->traits->flags & trait;
}
static ALWAYS_INLINE bool is_strict(const Parser *p) { return has_trait(p, TRAIT_STRICT); }

// Returns the old setting, for the caller to put back.
static ALWAYS_INLINE bool allow_in(Parser *p, bool allowed)
{
    bool old = p->allows_in;
    p->allows_in = allowed;
    return old;
}

static ALWAYS_INLINE Node *new_node(Parser *p, NodeKind kind, uint32_t start)
{
    Node *node = ARENA_NEW(p->arena, Node);
    node->kind = kind;
    node->start = node->position = start;
    return node;
}

// A node that starts with the current token, which it consumes.
static ALWAYS_INLINE Node *take_node(Parser *p, NodeKind kind)
{
    Node *node = new_node(p, kind, current(p)->start);
    node->end = current(p)->end;
    advance(p);
    return node;
}

static ALWAYS_INLINE Node *finish_node(Parser *p, Node *node)
{
    node->end = p->previous_end;
    return node;
}

static ALWAYS_INLINE void list_add(NodeList *list, Node *node)
{
    *(list->last ? &list->last->next : &list->first) = node;
    list->last = node;
    list->count++;
}

static inline Node *finish_list(Parser *p, Node *node, NodeList list)
{
    node->list.first = list.first;
    node->list.count = list.count;
    return finish_node(p, node);
}

static ALWAYS_INLINE Origin origin_here(const Parser *p)
{
    return (Origin){current(p)->start, p->references.count};
}
static inline SourceName *word_name(Parser *p, Word word) { return name_of_word(&p->parse->names, word); }

// Returns its index.
static ALWAYS_INLINE uint32_t add_reference(Parser *p, SourceName *name, uint32_t position, uint32_t flags)
{
    VECTOR_PUSH(p->guard, &p->references, (Reference){name, position, flags | REFERENCE_FROM_HERE});
    return p->references.count - 1;
}

// The flags of a reference, as seen from outside the function that makes it.
static inline uint32_t seen_from_outside(uint32_t flags)
{
    return (flags & ~REFERENCE_FROM_HERE) | REFERENCE_FROM_INNER |
           (flags & REFERENCE_WRITES ? REFERENCE_REWRITES | REFERENCE_INNER_WRITES : 0);
}

// scope_analysis.c
Scope *open_scope(Parser *p, ScopeKind kind, Origin origin);
void close_scope(Parser *p, Scope *scope);
// Closes the outermost scope of `function`. What stays unresolved is then a use from an inner function.
void close_function_scope(Parser *p, Scope *scope, FunctionNode *function);
// Reports a conflict, and gives a variable even then.
Variable *declare(Parser *p, SourceName *name, VariableKind kind, uint32_t start, uint32_t end);
void declare_function(Parser *p, Node *declaration, SourceName *name, uint32_t name_start, uint32_t name_end);
// Ends the dead zones of the variables that follow `previous` in the current scope.
void mark_initialized(Parser *p, Variable *previous, bool has_value);
void mark_assigned(Parser *p, const Node *identifier);
void use_implicit(Parser *p, Word word);
void note_direct_eval(Parser *p, uint32_t position);

// parse_expression.c
Node *parse_expression(Parser *p);
Node *parse_assignment(Parser *p);
// May give an array or object literal that is valid only as a pattern, and says so in `unless_pattern`.
Node *parse_cover_assignment(Parser *p);
// With `in` allowed, as between brackets.
Node *parse_nested_expression(Parser *p);
Node *parse_sequence_after(Parser *p, Node *first, uint32_t start);
void note_suspension(Parser *p, const char *message_in_parameters);

// parse_member.c
Node *parse_left_hand_side(Parser *p);
// A use of `arguments` through this node needs the real object.
void mark_arguments_escaping(Parser *p, const Node *node);

// parse_primary.c
typedef struct {
    Node *key;
    PropertyForm form; // PROPERTY_VALUE if nothing says that it is a method
    uint16_t traits;   // async and generator
    bool is_computed;
    Token token; // of the key
} PropertyHead;

Node *parse_primary(Parser *p);
Node *parse_string(Parser *p);
Node *parse_template(Parser *p, bool is_tagged);
// Fails unless `token` may be an identifier here.
void check_identifier(Parser *p, const Token *token);
// Consumes an identifier.
SourceName *parse_identifier(Parser *p);
Node *identifier_node(Parser *p, const Token *token);
Node *identifier_reference(Parser *p, const Token *token);
Node *parse_private_reference(Parser *p);
PropertyHead parse_property_head(Parser *p, bool in_class);
Node *parse_property_key(Parser *p, bool *is_computed);
bool key_is(const Node *key, const char *text);

// parse_pattern.c
typedef void LeafVisitor(Parser *p, Node *leaf);
// Reads `node` as an element of a pattern, and visits each target in it that is itself no pattern.
void visit_targets(Parser *p, Node *node, LeafVisitor *visit);
// Checks the target of an assignment or of a for-in or for-of, and marks what it assigns.
void to_assignment_target(Parser *p, Node *node, const char *message);
// The same without patterns.
void to_simple_target(Parser *p, Node *node, const char *message);
void to_parameter(Parser *p, Node *node);
// Why strict code may not declare this name, or null.
const char *strict_binding_flaw(Word word);
void declare_binding(Parser *p, const Token *token, VariableKind kind);
Node *parse_binding_target(Parser *p, VariableKind kind);
// A target with maybe a default, or a rest element.
Node *parse_binding_element(Parser *p, VariableKind kind, TokenKind closer);
void mark_var_initialized(Parser *p, Node *target);

// parse_function.c
FunctionNode *new_function(Parser *p, FunctionForm form, uint16_t flags, uint32_t start);
void enter_function(Parser *p, FunctionState *state, FunctionNode *function);
static inline void leave_function(Parser *p) { p->function = p->function->outer; }
// From the "(" on.
void parse_function_rest(Parser *p, FunctionNode *function);
// From the "function" on, after any "async".
Node *parse_function_expression(Parser *p, uint32_t start, uint16_t flags);
Node *parse_function_declaration(Parser *p, bool is_default_export);
Node *parse_method(Parser *p, const PropertyHead *head, FunctionForm form, uint32_t start);
Node *parse_arrow_function(Parser *p, Node *parameters, Origin origin);
Node *skip_arrow_function(Parser *p);
Node *function_node(Parser *p, FunctionNode *function);
bool at_async_function(Parser *p);

// parse_class.c
Node *parse_class_expression(Parser *p);
Node *parse_class_declaration(Parser *p, bool is_default_export);

// parse_statement.c
Node *parse_statement(Parser *p);
Node *parse_statement_item(Parser *p);
// Directives and statements, up to and without `closer`.
Node *parse_body(Parser *p, TokenKind closer);
// Consumes the keyword.
Node *begin_loop(Parser *p, NodeKind kind);
Node *parse_loop_body(Parser *p);

// parse_declaration.c
// Whether a variable declaration starts here, and if so of which form.
bool at_declaration(Parser *p, DeclarationForm *form, bool in_loop_head);
// Without the semicolon. In a loop head, a first declarator that `in` or `of` follows needs no initializer.
Node *parse_declaration(Parser *p, DeclarationForm form, bool in_loop_head);
// The statement that initializes a new `let` with `value`. A `name` that is no identifier stands for
// the default export.
Node *implied_declaration(Parser *p, const Token *name, Node *value);
Node *parse_for(Parser *p);

// parse_module.c
Node *parse_module_body(Parser *p);
