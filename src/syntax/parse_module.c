// parse_module.c: import and export declarations.
#include "syntax/parser_internal.h"
#include "unicode/unicode.h"

// In an entry whose statement has not yet named its module.
#define REQUEST_TO_COME UINT32_MAX

static const char default_name[] = "default";

static Text keep(Parser *p, Text text) { return text_preserve(p->parse->lasting, text, p->parse->source); }

static bool has_lone_surrogate(Text text)
{
    for (uint32_t i = 0, c; i < text.length; i += utf16_width(c))
        if (is_surrogate(c = text_code_point_at(text, i)))
            return true;
    return false;
}

// An IdentifierName or a string.
static Text parse_name_or_string(Parser *p)
{
    if (must_stop(p))
        fail_interrupted(p);
    if (!is_identifier_name(current(p)->kind))
        return keep(p, parse_string(p)->string.text);
    Text text = current(p)->name->text;
    advance(p);
    return keep(p, text);
}

static Text parse_export_name(Parser *p)
{
    if (at(p, TOKEN_STRING) && has_lone_surrogate(current(p)->text))
        fail_here(p, "Invalid module export name: contains unpaired surrogate");
    return parse_name_or_string(p);
}

// Adds `text` to a set, and tells whether it was new.
static bool add_distinct(NameTable *set, Text text)
{
    uint32_t count = set->count;
    name_intern(set, text);
    return set->count > count;
}

static void parse_attributes(Parser *p, ModuleRequest *request)
{
    NameTable keys = {.arena = p->arena};
    expect(p, TOKEN_LEFT_BRACE);
    while (until(p, TOKEN_RIGHT_BRACE)) {
        uint32_t start = current(p)->start;
        Text key = parse_name_or_string(p);
        if (!add_distinct(&keys, key))
            fail_naming(p, start, p->previous_end, "Import attribute has duplicate key '%'", key);
        expect(p, TOKEN_COLON);
        ARENA_PUSH(p->parse->lasting, &request->attributes,
                   (ImportAttribute){key, keep(p, parse_string(p)->string.text)});
        expect_comma_or(p, TOKEN_RIGHT_BRACE);
    }
}

typedef VECTOR(uint16_t) Units;

static void append_counted(Parser *p, Units *units, Text text)
{
    ARENA_RESERVE(p->arena, units, text.length + 2);
    units->items[units->count++] = (uint16_t)(text.length >> 16);
    units->items[units->count++] = (uint16_t)text.length;
    text_copy(units->items + units->count, true, text);
    units->count += text.length;
}

// Gives the index of the request, which it adds unless an equal one exists.
static uint32_t add_request(Parser *p, ModuleRequest request)
{
    ModuleSyntax *module = p->parse->module;
    Units key = {0};
    append_counted(p, &key, request.specifier);
    for (uint32_t i = 0; i < request.attributes.count; i++) {
        append_counted(p, &key, request.attributes.items[i].key);
        append_counted(p, &key, request.attributes.items[i].value);
    }
    SourceName *name = name_intern(&p->request_keys, text_utf16(key.items, key.count));
    if (p->request_keys.count > module->requests.count) {
        name->constant_hint = module->requests.count;
        ARENA_PUSH(p->parse->lasting, &module->requests, request);
    }
    return name->constant_hint;
}

// From the specifier to the end of the statement.
static void parse_request(Parser *p)
{
    ModuleRequest request = {.position = current(p)->start};
    request.specifier = keep(p, parse_string(p)->string.text);
    if (accept(p, TOKEN_WITH))
        parse_attributes(p, &request);
    consume_semicolon(p);
    ModuleSyntax *module = p->parse->module;
    uint32_t index = add_request(p, request);
    for (uint32_t i = module->imports.count; i > 0 && module->imports.items[i - 1].request == REQUEST_TO_COME;
         i--)
        module->imports.items[i - 1].request = index;
    for (uint32_t i = module->exports.count; i > 0 && module->exports.items[i - 1].request == REQUEST_TO_COME;
         i--)
        module->exports.items[i - 1].request = index;
}

static void expect_word(Parser *p, Word word)
{
    if (!accept_word(p, word))
        fail_unexpected(p);
}

// `local` has been consumed.
static void add_import(Parser *p, const Token *local, ImportEntry entry)
{
    ModuleSyntax *module = p->parse->module;
    declare_binding(p, local, VARIABLE_IMPORT);
    if (has_failed(p))
        return;
    local->name->binding->slot = (int32_t)module->imports.count;
    entry.request = REQUEST_TO_COME;
    entry.local_name = keep(p, local->name->text);
    ARENA_PUSH(p->parse->lasting, &module->imports, entry);
}

static void parse_import_binding(Parser *p, ImportEntry entry)
{
    Token local = *current(p);
    advance(p);
    add_import(p, &local, entry);
}

static void parse_named_imports(Parser *p)
{
    expect(p, TOKEN_LEFT_BRACE);
    while (until(p, TOKEN_RIGHT_BRACE)) {
        Token first = *current(p);
        ImportEntry entry = {.import_name = parse_export_name(p), .position = first.start};
        if (accept_word(p, WORD_AS))
            parse_import_binding(p, entry);
        else
            add_import(p, &first, entry);
        expect_comma_or(p, TOKEN_RIGHT_BRACE);
    }
}

static void parse_import(Parser *p)
{
    advance(p);
    if (at(p, TOKEN_STRING))
        return parse_request(p);
    bool has_default = is_identifier_name(current(p)->kind);
    if (has_default)
        parse_import_binding(p, (ImportEntry){.import_name = text_latin1(default_name, strlen(default_name)),
                                              .position = current(p)->start});
    if (!has_default || accept(p, TOKEN_COMMA)) {
        if (accept(p, TOKEN_MUL)) {
            expect_word(p, WORD_AS);
            parse_import_binding(p, (ImportEntry){.is_namespace = true, .position = current(p)->start});
        } else {
            parse_named_imports(p);
        }
    }
    expect_word(p, WORD_FROM);
    parse_request(p);
}

static void add_export(Parser *p, ExportEntry entry)
{
    ModuleSyntax *module = p->parse->module;
    if (entry.kind != EXPORT_STAR && !add_distinct(&p->exported_names, entry.export_name))
        fail_naming(p, entry.position, p->previous_end, "Duplicate export of '%'", entry.export_name);
    entry.request = REQUEST_TO_COME;
    ARENA_PUSH(p->parse->lasting, &module->exports, entry);
}

static void parse_star_export(Parser *p)
{
    ExportEntry entry = {.kind = EXPORT_STAR, .position = current(p)->start};
    advance(p);
    if (accept_word(p, WORD_AS)) {
        entry.kind = EXPORT_NAMESPACE;
        entry.export_name = parse_export_name(p);
    }
    add_export(p, entry);
    expect_word(p, WORD_FROM);
    parse_request(p);
}

static void parse_named_exports(Parser *p)
{
    ModuleSyntax *module = p->parse->module;
    uint32_t first = module->exports.count;
    PendingError unless_from = {0};
    advance(p);
    while (until(p, TOKEN_RIGHT_BRACE)) {
        if (!at(p, TOKEN_IDENTIFIER))
            defer_error(&unless_from, current(p)->start, current(p)->end,
                        at(p, TOKEN_STRING) ? "Invalid module export name without 'from' clause"
                                            : "Unexpected reserved word");
        ExportEntry entry = {.kind = EXPORT_LOCAL, .position = current(p)->start};
        entry.name = parse_export_name(p);
        entry.export_name = accept_word(p, WORD_AS) ? parse_export_name(p) : entry.name;
        add_export(p, entry);
        expect_comma_or(p, TOKEN_RIGHT_BRACE);
    }
    if (!accept_word(p, WORD_FROM)) {
        raise_pending(p, unless_from);
        return consume_semicolon(p);
    }
    for (uint32_t i = first; i < module->exports.count; i++)
        module->exports.items[i].kind = EXPORT_INDIRECT;
    parse_request(p);
}

static Node *parse_default_export(Parser *p)
{
    Token keyword = *current(p);
    advance(p);
    Node *node;
    if (at(p, TOKEN_FUNCTION) || at_async_function(p)) {
        node = parse_function_declaration(p, true);
    } else if (at(p, TOKEN_CLASS)) {
        node = parse_class_declaration(p, true);
    } else {
        node = implied_declaration(p, &keyword, parse_assignment(p));
        consume_semicolon(p);
    }
    if (!has_failed(p))
        add_export(p, (ExportEntry){.kind = EXPORT_LOCAL,
                                    .export_name = text_latin1(default_name, strlen(default_name)),
                                    .name = keep(p, p->scope->last->name->text),
                                    .position = keyword.start});
    return node;
}

static void export_leaf(Parser *p, Node *leaf)
{
    Text name = keep(p, leaf->identifier.name->text);
    add_export(
        p, (ExportEntry){.kind = EXPORT_LOCAL, .export_name = name, .name = name, .position = leaf->start});
}

static Node *parse_exported_declaration(Parser *p)
{
    bool is_declaration = at(p, TOKEN_VAR) || at(p, TOKEN_CONST) || at(p, TOKEN_FUNCTION) ||
                          at(p, TOKEN_CLASS) || at_word(p, WORD_LET) || at_async_function(p);
    Node *node = is_declaration ? parse_statement_item(p) : fail_unexpected(p);
    if (has_failed(p))
        return node;
    if (node->kind == NODE_FUNCTION_DECLARATION)
        export_leaf(p, &(Node){.start = node->start, .identifier.name = node->declared.function->name});
    else
        for (Node *declarator = node->list.first; declarator; declarator = declarator->next)
            visit_targets(p, declarator->binary.left, export_leaf);
    return node;
}

// Null if there is nothing to run.
static Node *parse_export(Parser *p)
{
    advance(p);
    if (at(p, TOKEN_DEFAULT))
        return parse_default_export(p);
    if (at(p, TOKEN_MUL))
        parse_star_export(p);
    else if (at(p, TOKEN_LEFT_BRACE))
        parse_named_exports(p);
    else
        return parse_exported_declaration(p);
    return NULL;
}

// Checks that each local export is declared, and forwards those that are imports.
static void resolve_local_exports(Parser *p)
{
    ModuleSyntax *module = p->parse->module;
    for (uint32_t i = 0; i < module->exports.count && !has_failed(p); i++) {
        ExportEntry *entry = &module->exports.items[i];
        if (entry->kind != EXPORT_LOCAL)
            continue;
        const Variable *variable = name_intern(&p->parse->names, entry->name)->binding;
        if (!variable) {
            fail_naming(p, entry->position, entry->position + entry->name.length,
                        "Export '%' is not defined in module", entry->name);
        } else if (variable->kind == VARIABLE_IMPORT) {
            const ImportEntry *import = &module->imports.items[variable->slot];
            entry->kind = import->is_namespace ? EXPORT_NAMESPACE : EXPORT_INDIRECT;
            entry->request = import->request;
            entry->name = import->import_name;
        }
    }
}

static bool at_import_declaration(Parser *p)
{
    if (!at(p, TOKEN_IMPORT))
        return false;
    TokenKind next = scanner_peek(&p->scanner).kind;
    return next != TOKEN_LEFT_PAREN && next != TOKEN_DOT;
}

Node *parse_module_body(Parser *p)
{
    p->parse->module = ARENA_NEW(p->parse->lasting, ModuleSyntax);
    NodeList items = {0};
    while (!at(p, TOKEN_END)) {
        Node *item = NULL;
        if (must_stop(p))
            fail_interrupted(p);
        else if (at_import_declaration(p))
            parse_import(p);
        else
            item = at(p, TOKEN_EXPORT) ? parse_export(p) : parse_statement_item(p);
        if (item)
            list_add(&items, item);
    }
    resolve_local_exports(p);
    p->parse->module->shadows_undefined = word_name(p, WORD_UNDEFINED)->binding;
    return items.first;
}
