// scanner.h: turns source text into tokens, one at a time.
//
// The parser says when a "/" starts a regular expression and when a "}" resumes a template. After a failure
// the scanner gives TOKEN_END for ever, which winds the parser up without a check at each call.
#pragma once

#include "base/vector.h"
#include "syntax/compile_error.h"
#include "syntax/name.h"
#include "syntax/source_urls.h"

// For the characters of one literal. It is no part of an arena, so that it can grow without being copied.
typedef VECTOR(uint16_t) LiteralBuffer;

typedef struct {
    Token token;
    Text source;       // its length is where scanning ends
    uint32_t position; // just past `token`
    bool allows_html_comments;
    NameTable *names; // whose arena also holds the values of literals with escapes
    CompileError *error;
    SourceUrls *urls;
    LiteralBuffer *buffer;
} Scanner;

void scanner_next(Scanner *scanner);
Token scanner_peek(Scanner *scanner);
// The token after the next.
Token scanner_peek_second(Scanner *scanner);

// The name of the identifier or private name that starts at `position`, which has been scanned before.
SourceName *scanner_name_at(Scanner *scanner, uint32_t position);

// Extends the current "/" or "/=" over a whole literal. Returns where its flags start.
uint32_t scanner_rescan_regexp(Scanner *scanner);
// Extends the current "`" or "}" over a template span.
void scanner_scan_template(Scanner *scanner);
// The raw value of the template characters `text`.
Text template_raw_text(Arena *arena, Text text);

void scanner_halt(Scanner *scanner);
// For the loops within one token or comment. If it is true, they end with scanner_stop().
static ALWAYS_INLINE bool scanner_must_stop(const Scanner *scanner)
{
    return guard_should_stop(scanner->names->arena->guard);
}
COLD void scanner_stop(Scanner *scanner);
COLD void scanner_fail(Scanner *scanner, uint32_t start, uint32_t end, const char *message);

// The rare and the slow, for scanner.c. Each scans from token.start, and sets the token and the position.
void scan_escaped_identifier(Scanner *scanner);
void scan_escaped_string(Scanner *scanner);
void scan_number(Scanner *scanner);

// `comment` is what follows the "//#" or "//@" on its line.
void scan_magic_comment(Scanner *scanner, Text comment);

#define INVALID_TOKEN_MESSAGE "Invalid or unexpected token"
