// repl_input.c: decides what an entry of the REPL is, by asking the engine which texts compile.
//
// An entry that awaits runs as the body of an async function. What it declares is then local, so the function
// starts by giving the global object an accessor for each such name.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "shell/repl.h"

#define ASYNC_START "(async () => {"

typedef enum { COMPILES, FAILS_AT_END, FAILS } Verdict;

// Frees `source`.
static Verdict judge(vt_isolate *iso, char *source)
{
    // On a line of its own, the end cannot be mistaken for a token of the entry.
    char *text = format_text("%s\n", source);
    int32_t last_line = 1;
    for (const char *c = text; *c; c++)
        last_line += *c == '\n';
    vt_scope scope = vt_scope_open(iso);
    vt_try_catch caught;
    vt_try_begin(iso, &caught);
    Verdict verdict = COMPILES;
    if (!vt_script_compile_utf8(iso, text, strlen(text), NULL)) {
        vt_message message = vt_try_message(iso, &caught);
        vt_location location;
        verdict =
            message && vt_message_location(iso, message, &location) == VT_YES && location.line == last_line
                ? FAILS_AT_END
                : FAILS;
    }
    vt_try_end(iso, &caught);
    vt_scope_close(iso, scope);
    free(text);
    free(source);
    return verdict;
}

#define COMPILES_AS(iso, ...) (judge(iso, format_text(__VA_ARGS__)) == COMPILES)

bool repl_is_word_byte(char c)
{
    return (unsigned char)c >= 0x80 || isalnum((unsigned char)c) || c == '_' || c == '$';
}

const char *repl_next_word(const char **cursor)
{
    while (**cursor && !repl_is_word_byte(**cursor))
        ++*cursor;
    const char *word = *cursor;
    while (repl_is_word_byte(**cursor))
        ++*cursor;
    return *word ? word : NULL;
}

// A name is declared by the entry if declaring it again is an error.
static void write_accessors(vt_isolate *iso, const char *entry, FILE *out)
{
    for (const char *cursor = entry, *word; (word = repl_next_word(&cursor));) {
        int length = (int)(cursor - word);
        if (COMPILES_AS(iso, ASYNC_START "let %.*s})", length, word) &&
            !COMPILES_AS(iso, ASYNC_START "%s\n;let %.*s})", entry, length, word))
            fprintf(out,
                    "this.Reflect.defineProperty(this, '%.*s', {configurable: true, get: () => %.*s, set() { "
                    "%.*s = arguments[0] }});",
                    length, word, length, word, length, word);
    }
}

// Returns the value of the last statement if that is an expression. The array keeps a promise from being
// awaited.
static void write_body(vt_isolate *iso, const char *entry, FILE *out)
{
    int end = (int)strlen(entry);
    while (end > 0 && (isspace((unsigned char)entry[end - 1]) || entry[end - 1] == ';'))
        end--;
    for (int start = 0; start < end; start++) {
        if (start > 0 && entry[start - 1] != ';')
            continue;
        char *body = format_text("%.*sreturn [(%.*s\n)]", start, entry, end - start, entry + start);
        // A function or class that would be a declaration compiles as an expression too, but not before a
        // comma.
        bool is_expression = COMPILES_AS(iso, ASYNC_START "%s})", body) &&
                             COMPILES_AS(iso, ASYNC_START "%.*s\n,0})", end, entry);
        if (is_expression)
            fputs(body, out);
        free(body);
        if (is_expression)
            return;
    }
    fprintf(out, "%s\n;return []", entry);
}

static char *awaiting_source(vt_isolate *iso, const char *entry)
{
    char *source;
    size_t length;
    FILE *out = allocated(open_memstream(&source, &length));
    fputs(ASYNC_START, out);
    write_accessors(iso, entry, out);
    fputc('\n', out);
    write_body(iso, entry, out);
    fputs("})()", out);
    fclose(out);
    return source;
}

// More lines could make it valid, though it may first need to leave a comment or a template.
static bool is_unfinished(vt_isolate *iso, const char *entry)
{
    static const char *const closers[] = {"", "*/", "`"};
    for (size_t i = 0; i < COUNT_OF(closers); i++) {
        if (judge(iso, format_text("async function f() {%s%s", entry, closers[i])) == FAILS_AT_END ||
            (entry[0] == '{' &&
             judge(iso, format_text("async function f() {(%s%s", entry, closers[i])) == FAILS_AT_END))
            return true;
    }
    return false;
}

EntryKind repl_prepare(vt_isolate *iso, const char *entry, char **source)
{
    entry += strspn(entry, " \t");
    bool is_object = entry[0] == '{' && COMPILES_AS(iso, ASYNC_START "(%s)})", entry);
    char *code = format_text(is_object ? "(%s)" : "%s", entry);
    bool has_await = strstr(code, "await");
    // A static block allows `await` only inside functions of its own.
    bool awaits = has_await && COMPILES_AS(iso, ASYNC_START "%s})", code) &&
                  !COMPILES_AS(iso, "(class { static {%s}})", code);
    EntryKind kind = awaits                         ? ENTRY_AWAITS
                     : COMPILES_AS(iso, "%s", code) ? ENTRY_SCRIPT
                     : is_unfinished(iso, code)     ? ENTRY_UNFINISHED
                                                    : ENTRY_INVALID;
    if (kind == ENTRY_AWAITS)
        *source = awaiting_source(iso, code);
    else
        *source = format_text(kind == ENTRY_INVALID && has_await ? ASYNC_START "\n%s})" : "\n%s", code);
    free(code);
    return kind;
}
