// line_editor.c: reads lines from the terminal through libedit, which is opened only now to keep start-up
// short.
#include <dlfcn.h>
#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#include "shell/repl.h"

enum { HISTORY_SIZE = 1000, DEFAULT_COLUMNS = 80 };

#define LIBEDIT_FUNCTIONS(X) \
    X(el_init)               \
    X(el_end) X(el_set) X(el_gets) X(el_line) X(el_insertstr) X(history_init) X(history_end) X(history)
#define AS_POINTER(name) __typeof__(name) *(name);
#define AS_LOOK_UP(name) &&(editor->name = dlsym(library, #name))

struct LineEditor {
    LineEditorClient client;
    const char *history_path, *prompt;
    bool was_cancelled;
    EditLine *edit; // null without libedit
    History *past;
    char *plain_line;
    size_t plain_capacity;
    LIBEDIT_FUNCTIONS(AS_POINTER)
};

// libedit's callbacks could reach their client data only through a function that they cannot reach.
static LineEditor *the_editor;

static char *give_prompt(EditLine *edit) { return (char *)the_editor->prompt; }

static int read_character(EditLine *edit, wchar_t *character)
{
    mbstate_t state = {0};
    for (char byte;;) {
        fflush(stdout);
        the_editor->was_cancelled = !the_editor->client.await_input(the_editor->client.context);
        if (the_editor->was_cancelled || read(STDIN_FILENO, &byte, 1) != 1)
            return 0;
        size_t size = mbrtowc(character, &byte, 1, &state);
        if (size <= 1)
            return 1;
        if (size == (size_t)-1)
            state = (mbstate_t){0};
    }
}

static void print_in_columns(const char *words)
{
    int width = 0;
    for (const char *word = words; *word; word = strchr(word, '\n') + 1)
        width = (int)strcspn(word, "\n") > width ? (int)strcspn(word, "\n") : width;
    struct winsize window = {0};
    int columns =
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : DEFAULT_COLUMNS;
    int used = columns;
    for (const char *word = words; *word; word = strchr(word, '\n') + 1, used += width + 2) {
        if (used + width + 2 > columns) {
            putchar('\n');
            used = 0;
        }
        printf("%-*.*s", width + 2, (int)strcspn(word, "\n"), word);
    }
    putchar('\n');
}

static size_t common_prefix_length(const char *words)
{
    size_t length = strcspn(words, "\n");
    for (const char *word = words; *word; word = strchr(word, '\n') + 1) {
        while (strncmp(word, words, length) != 0)
            length--;
    }
    return length;
}

// Adds what all the candidates share. If that is nothing, lists them.
static unsigned char complete_word(EditLine *edit, int key)
{
    const LineInfo *info = the_editor->el_line(edit);
    char *line = allocated(strndup(info->buffer, (size_t)(info->cursor - info->buffer)));
    size_t length = strlen(line), typed = 0;
    while (typed < length && repl_is_word_byte(line[length - 1 - typed]))
        typed++;
    bool indents = strspn(line, " ") == length;
    char *words =
        indents ? allocated(strdup("  ")) : the_editor->client.complete(the_editor->client.context, line);
    size_t shared = indents ? strlen(words) : common_prefix_length(words);
    unsigned char outcome = *words ? CC_REFRESH : CC_ERROR;
    if (shared > typed) {
        words[shared] = '\0';
        the_editor->el_insertstr(edit, words + typed);
    } else if (*words) {
        print_in_columns(words);
        outcome = CC_REDISPLAY;
    }
    free(words);
    free(line);
    return outcome;
}

static bool open_libedit(LineEditor *editor)
{
    void *library = dlopen("libedit.so.2", RTLD_LAZY);
    library = library ? library : dlopen("libedit.so.0", RTLD_LAZY);
    return library LIBEDIT_FUNCTIONS(AS_LOOK_UP);
}

LineEditor *line_editor_new(LineEditorClient client, const char *history_path)
{
    LineEditor *editor = the_editor = allocated(calloc(1, sizeof(*editor)));
    editor->client = client;
    editor->history_path = history_path;
    if (!open_libedit(editor))
        return editor;
    // Source text is UTF-8 whatever the user's locale is.
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "");
    HistEvent event;
    editor->past = allocated(editor->history_init());
    editor->history(editor->past, &event, H_SETSIZE, HISTORY_SIZE);
    editor->history(editor->past, &event, H_SETUNIQUE, 1);
    if (history_path)
        editor->history(editor->past, &event, H_LOAD, history_path);
    EditLine *edit = editor->edit = allocated(editor->el_init("vtwin", stdin, stdout, stderr));
    editor->el_set(edit, EL_EDITOR, "emacs");
    editor->el_set(edit, EL_PROMPT, give_prompt);
    editor->el_set(edit, EL_GETCFN, read_character);
    editor->el_set(edit, EL_HIST, editor->history, editor->past);
    editor->el_set(edit, EL_ADDFN, "complete", "Complete a name", complete_word);
    editor->el_set(edit, EL_BIND, "^I", "complete", NULL);
    editor->el_set(edit, EL_BIND, "^R", "em-inc-search-prev", NULL);
    editor->el_set(edit, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    return editor;
}

// Saves at once, since a script may end the process.
static void remember(LineEditor *editor, const char *line)
{
    HistEvent event;
    editor->history(editor->past, &event, H_ENTER, line);
    if (editor->history_path)
        editor->history(editor->past, &event, H_SAVE, editor->history_path);
}

static const char *read_plain_line(LineEditor *editor)
{
    fputs(editor->prompt, stdout);
    fflush(stdout);
    editor->was_cancelled = !editor->client.await_input(editor->client.context);
    return !editor->was_cancelled && getline(&editor->plain_line, &editor->plain_capacity, stdin) > 0
               ? editor->plain_line
               : NULL;
}

LineOutcome line_editor_read(LineEditor *editor, const char *prompt, const char **line)
{
    editor->prompt = prompt;
    editor->was_cancelled = false;
    int count;
    *line = editor->edit ? editor->el_gets(editor->edit, &count) : read_plain_line(editor);
    if (editor->was_cancelled || !*line)
        return editor->was_cancelled ? LINE_CANCELLED : LINE_END;
    if (editor->edit && (*line)[strspn(*line, " \t\n")])
        remember(editor, *line);
    return LINE_READ;
}

void line_editor_dispose(LineEditor *editor)
{
    if (editor->edit) {
        editor->el_end(editor->edit);
        editor->history_end(editor->past);
    }
    free(editor->plain_line);
    free(editor);
}
