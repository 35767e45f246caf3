// repl_complete.c: the globals or properties that could finish a word.
//
// Only a chain of names is evaluated to find its properties, so completing calls nothing but getters.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "shell/repl.h"

// A proxy could make a chain endless, and listing a huge array's keys would take long.
enum { MAX_PROTOTYPES = 64, MAX_LISTED_ELEMENTS = 1 << 16 };

typedef struct {
    const char *prefix;
    char **names;
    size_t count;
} Candidates;

static bool is_candidate(const Candidates *candidates, const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (!repl_is_word_byte(name[i]))
            return false;
    }
    size_t prefix_length = strlen(candidates->prefix);
    return length > 0 && length >= prefix_length && !isdigit((unsigned char)name[0]) &&
           memcmp(name, candidates->prefix, prefix_length) == 0;
}

static void add(Candidates *candidates, const char *name, size_t length)
{
    candidates->names = allocated(reallocarray(candidates->names, candidates->count + 1, sizeof(char *)));
    candidates->names[candidates->count++] = allocated(strndup(name, length));
}

static vt_value evaluate(vt_isolate *iso, const char *function, const char *text, size_t length)
{
    char *code = allocated(strndup(text, length)), *source = format_text("%s(%s)", function, code);
    vt_value value = source_run(iso, source, strlen(source), (vt_origin){.name = "[completion]"});
    free(source);
    free(code);
    return value;
}

static void add_properties(vt_isolate *iso, Candidates *candidates, vt_value object)
{
    for (int depth = 0; object && vt_is_object(object) && depth < MAX_PROTOTYPES; depth++) {
        bool is_huge = vt_kind_of(object) == VT_TYPED_ARRAY ||
                       (vt_kind_of(object) == VT_ARRAY && vt_array_length(object) > MAX_LISTED_ELEMENTS);
        vt_value keys = is_huge ? NULL : vt_object_own_keys(iso, object);
        for (uint32_t i = 0; keys && i < vt_array_length(keys); i++) {
            vt_value key = vt_object_get_index(iso, keys, i);
            vt_utf8 name = key && vt_is_string(key) ? vt_to_utf8(iso, key) : (vt_utf8){0};
            if (name.bytes && is_candidate(candidates, name.bytes, name.length))
                add(candidates, name.bytes, name.length);
            vt_utf8_dispose(name);
        }
        object = vt_object_get_prototype(iso, object);
    }
}

// What `let`, `const` and `class` declare is no property, but its name was typed at some time.
static void add_declared_words(vt_isolate *iso, Candidates *candidates, const char *typed)
{
    for (const char *cursor = typed, *word; (word = repl_next_word(&cursor));) {
        size_t length = (size_t)(cursor - word);
        if (is_candidate(candidates, word, length) && evaluate(iso, "", word, length))
            add(candidates, word, length);
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// Frees the names.
static char *list_once_each(Candidates *candidates)
{
    if (candidates->count)
        qsort(candidates->names, candidates->count, sizeof(char *), compare_names);
    char *list;
    size_t length;
    FILE *out = allocated(open_memstream(&list, &length));
    for (size_t i = 0; i < candidates->count; i++) {
        if (i + 1 == candidates->count || strcmp(candidates->names[i], candidates->names[i + 1]) != 0)
            fprintf(out, "%s\n", candidates->names[i]);
        free(candidates->names[i]);
    }
    fclose(out);
    free(candidates->names);
    return list;
}

char *repl_completions(vt_isolate *iso, const char *line, const char *typed)
{
    const char *word = line + strlen(line);
    while (word > line && repl_is_word_byte(word[-1]))
        word--;
    const char *chain = word;
    while (chain > line && (chain[-1] == '.' || repl_is_word_byte(chain[-1])))
        chain--;
    chain += strncmp(chain, "...", 3) == 0 ? 3 : 0;

    Candidates candidates = {.prefix = word};
    vt_scope scope = vt_scope_open(iso);
    vt_try_catch ignored;
    vt_try_begin(iso, &ignored);
    if (chain == word) {
        add_properties(iso, &candidates, vt_host_global(iso));
        add_declared_words(iso, &candidates, typed);
    } else if (*chain != '.') {
        add_properties(iso, &candidates, evaluate(iso, "Object", chain, (size_t)(word - 1 - chain)));
    }
    vt_try_end(iso, &ignored);
    vt_scope_close(iso, scope);
    return list_once_each(&candidates);
}
