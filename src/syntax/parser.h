// parser.h: from source text to a tree with its scopes analysed, or to the first early error.
#pragma once

#include "syntax/ast.h"
#include "syntax/compile_error.h"
#include "syntax/module_syntax.h"
#include "syntax/scanner.h"
#include "syntax/scope_info.h"
#include "syntax/source_urls.h"

// An expression that ends at or after `position` assigns to `name`.
typedef struct {
    SourceName *name;
    uint32_t position;
} Assignment;

// The inputs and the memory of one parse. Set the first three, and zero the rest.
typedef struct {
    Guard *guard;
    Text source;
    Arena *lasting; // receives summaries and what a module imports and exports

    Arena tree_arena, name_arena;
    LiteralBuffer literal_buffer;
    NameTable names;
    VECTOR(Assignment) assignments; // of the kept trees, by position
    ModuleSyntax *module;
    SourceUrls urls;
    CompileError error;
} Parse;

// Each gives null on failure. Inner functions are only checked and summarized, unless they look as if they
// will be called at once.

// A script, module or eval. `flags` are the traits that it starts with; `outer` surrounds a direct eval.
FunctionNode *parse_top_level(Parse *parse, FunctionForm form, uint16_t flags, const ScopeInfo *outer);
// An indirect eval of "(function anonymous(...) {...})", whose parameters must end at `parameters_end`.
FunctionNode *parse_dynamic_function(Parse *parse, uint32_t parameters_end);
// A function that was summarized before. Skips the functions inside it.
FunctionNode *parse_summarized_function(Parse *parse, const FunctionSummary *summary, Text name);

// One expression, cut out of code with these traits.
Node *parse_fragment(Parse *parse, uint16_t traits);

void parse_free(Parse *parse);
