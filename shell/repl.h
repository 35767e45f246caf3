// repl.h: what the parts of the REPL offer each other.
#pragma once

#include "shell/shell.h"

// repl_input.c

typedef enum { ENTRY_INVALID, ENTRY_UNFINISHED, ENTRY_SCRIPT, ENTRY_AWAITS } EntryKind;

// Gives the source to run, which the caller frees: for ENTRY_AWAITS a script whose value is a promise for an
// array of the entry's value, and for ENTRY_INVALID one that fails to compile in the most telling way.
// The entry is on its second line.
EntryKind repl_prepare(vt_isolate *iso, const char *entry, char **source);
// The next identifier-like word from `*cursor` on, or null. Moves the cursor past it.
const char *repl_next_word(const char **cursor);
bool repl_is_word_byte(char c);

// repl_complete.c

// The names that the word at the end of `line` could be the start of, sorted, each followed by a newline. The
// caller frees them. `typed` is all that the user has entered so far.
char *repl_completions(vt_isolate *iso, const char *line, const char *typed);

// line_editor.c

typedef struct LineEditor LineEditor;

typedef struct {
    void *context;
    bool (*await_input)(void *context); // returns when standard input is readable; false cancels the line
    char *(*complete)(void *context, const char *line); // as repl_completions()
} LineEditorClient;

typedef enum { LINE_READ, LINE_CANCELLED, LINE_END } LineOutcome;

// Without libedit, it reads lines as the terminal gives them. `history_path` may be null.
LineEditor *line_editor_new(LineEditorClient client, const char *history_path);
// The line ends with its newline, and holds until the next call.
LineOutcome line_editor_read(LineEditor *editor, const char *prompt, const char **line);
void line_editor_dispose(LineEditor *editor);
