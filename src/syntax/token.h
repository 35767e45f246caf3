// token.h: the kinds of token, and the identifiers that the grammar treats specially.
#pragma once

#include "base/text.h"

// X(kind, spelling, precedence as a binary operator). The compound assignments are in the order of their
// operators, which binary_operator_of() relies on.
// clang-format off
#define PUNCTUATORS(X) \
    X(LEFT_PAREN, "(", 0) X(RIGHT_PAREN, ")", 0) X(LEFT_BRACKET, "[", 0) X(RIGHT_BRACKET, "]", 0) \
    X(LEFT_BRACE, "{", 0) X(RIGHT_BRACE, "}", 0) X(DOT, ".", 0) X(ELLIPSIS, "...", 0) \
    X(SEMICOLON, ";", 0) X(COMMA, ",", 0) X(COLON, ":", 0) X(QUESTION, "?", 0) X(QUESTION_DOT, "?.", 0) \
    X(ARROW, "=>", 0) X(NOT, "!", 0) X(BIT_NOT, "~", 0) X(INCREMENT, "++", 0) X(DECREMENT, "--", 0) \
    X(ASSIGN, "=", 0) \
    X(NULLISH_ASSIGN, "?\?=", 0) X(OR_ASSIGN, "||=", 0) X(AND_ASSIGN, "&&=", 0) \
    X(BIT_OR_ASSIGN, "|=", 0) X(BIT_XOR_ASSIGN, "^=", 0) X(BIT_AND_ASSIGN, "&=", 0) \
    X(SHL_ASSIGN, "<<=", 0) X(SAR_ASSIGN, ">>=", 0) X(SHR_ASSIGN, ">>>=", 0) \
    X(ADD_ASSIGN, "+=", 0) X(SUB_ASSIGN, "-=", 0) \
    X(MUL_ASSIGN, "*=", 0) X(DIV_ASSIGN, "/=", 0) X(MOD_ASSIGN, "%=", 0) X(EXP_ASSIGN, "**=", 0) \
    X(NULLISH, "??", 1) X(OR, "||", 2) X(AND, "&&", 3) \
    X(BIT_OR, "|", 4) X(BIT_XOR, "^", 5) X(BIT_AND, "&", 6) \
    X(SHL, "<<", 9) X(SAR, ">>", 9) X(SHR, ">>>", 9) \
    X(ADD, "+", 10) X(SUB, "-", 10) \
    X(MUL, "*", 11) X(DIV, "/", 11) X(MOD, "%", 11) X(EXP, "**", 12) \
    X(EQUAL, "==", 7) X(NOT_EQUAL, "!=", 7) X(STRICT_EQUAL, "===", 7) X(STRICT_NOT_EQUAL, "!==", 7) \
    X(LESS, "<", 8) X(GREATER, ">", 8) X(LESS_EQUAL, "<=", 8) X(GREATER_EQUAL, ">=", 8)

#define KEYWORDS(X) \
    X(BREAK, "break", 0) X(CASE, "case", 0) X(CATCH, "catch", 0) X(CLASS, "class", 0) X(CONST, "const", 0) \
    X(CONTINUE, "continue", 0) X(DEBUGGER, "debugger", 0) X(DEFAULT, "default", 0) X(DELETE, "delete", 0) \
    X(DO, "do", 0) X(ELSE, "else", 0) X(ENUM, "enum", 0) X(EXPORT, "export", 0) X(EXTENDS, "extends", 0) \
    X(FALSE, "false", 0) X(FINALLY, "finally", 0) X(FOR, "for", 0) X(FUNCTION, "function", 0) X(IF, "if", 0) \
    X(IMPORT, "import", 0) X(IN, "in", 8) X(INSTANCEOF, "instanceof", 8) X(NEW, "new", 0) X(NULL, "null", 0) \
    X(RETURN, "return", 0) X(SUPER, "super", 0) X(SWITCH, "switch", 0) X(THIS, "this", 0) \
    X(THROW, "throw", 0) X(TRUE, "true", 0) X(TRY, "try", 0) X(TYPEOF, "typeof", 0) X(VAR, "var", 0) \
    X(VOID, "void", 0) X(WHILE, "while", 0) X(WITH, "with", 0)

// The words up to ARGUMENTS name the variables that a function declares implicitly; those from IMPLEMENTS
// on are reserved in strict code. A spelling that starts with no letter is beyond the reach of scripts.
#define WORDS(X) \
    X(THIS, ".this") X(NEW_TARGET, ".new.target") X(CALLEE, ".callee") X(HOME_OBJECT, ".home") \
    X(ARGUMENTS, "arguments") X(FIELD_INITIALIZER, ".fields") \
    X(EVAL, "eval") X(DEFAULT_EXPORT, "*default*") X(AS, "as") X(ASYNC, "async") X(AWAIT, "await") \
    X(FROM, "from") X(GET, "get") X(META, "meta") X(OF, "of") X(SET, "set") X(TARGET, "target") \
    X(USING, "using") X(UNDEFINED, "undefined") X(LENGTH, "length") X(APPLY, "apply") \
    X(IMPLEMENTS, "implements") X(INTERFACE, "interface") X(LET, "let") X(PACKAGE, "package") \
    X(PRIVATE, "private") X(PROTECTED, "protected") X(PUBLIC, "public") X(STATIC, "static") X(YIELD, "yield")

#define AS_TOKEN_KIND(kind, ...) TOKEN_##kind,
typedef enum __attribute__((packed)) {
    TOKEN_END, TOKEN_NUMBER, TOKEN_BIGINT, TOKEN_STRING, TOKEN_PRIVATE_NAME,
    TOKEN_TEMPLATE_SPAN, // ends with "${"
    TOKEN_TEMPLATE_TAIL, // ends with "`"
    PUNCTUATORS(AS_TOKEN_KIND)
    // Each kind from here on is an IdentifierName.
    TOKEN_IDENTIFIER, TOKEN_ESCAPED_KEYWORD,
    KEYWORDS(AS_TOKEN_KIND)
    TOKEN_KIND_COUNT
} TokenKind;

#define AS_WORD(word, ...) WORD_##word,
typedef enum __attribute__((packed)) { WORD_NONE, WORDS(AS_WORD) WORD_COUNT } Word;
// clang-format on

typedef struct SourceName SourceName;

typedef struct {
    TokenKind kind;
    Word word; // of an identifier that is written without escapes
    bool newline_before;
    uint32_t start, end;
    // Why strict code refuses this number or string, or why this template span has no cooked value.
    const char *flaw;
    union {
        SourceName *name;
        double number;
        Text text; // of a BigInt: its radix prefix and digits
    };
} Token;

extern const uint8_t token_precedence[TOKEN_KIND_COUNT];
// Null for the kinds that have no fixed spelling.
extern const char *const token_spelling[TOKEN_KIND_COUNT];

static inline bool is_identifier_name(TokenKind kind) { return kind >= TOKEN_IDENTIFIER; }
static inline bool is_assignment_operator(TokenKind kind)
{
    return kind >= TOKEN_ASSIGN && kind <= TOKEN_EXP_ASSIGN;
}
static inline bool is_logical_operator(TokenKind kind) { return kind >= TOKEN_NULLISH && kind <= TOKEN_AND; }
static inline TokenKind binary_operator_of(TokenKind assignment)
{
    return assignment - TOKEN_NULLISH_ASSIGN + TOKEN_NULLISH;
}

static inline bool is_implicit_variable(Word word) { return word >= WORD_THIS && word <= WORD_ARGUMENTS; }
static inline bool is_strict_reserved(Word word) { return word >= WORD_IMPLEMENTS; }
static inline bool is_eval_or_arguments(Word word) { return word == WORD_EVAL || word == WORD_ARGUMENTS; }
