// options.c: the table of flags, which drives parsing, the help text and suggestions.
#include "shell/options.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/support.h"

typedef enum { FLAG_SWITCH, FLAG_NUMBER, FLAG_TEXT, FLAG_INPUT } FlagType;

typedef struct {
    const char *name, *operand, *help;
    FlagType type;
    size_t target; // the offset of a field of Options, or an InputKind
} Flag;

#define SWITCH(name, field, help)                             \
    {                                                         \
        name, "", help, FLAG_SWITCH, offsetof(Options, field) \
    }
#define NUMBER(name, operand, field, help)                             \
    {                                                                  \
        name, "=" operand, help, FLAG_NUMBER, offsetof(Options, field) \
    }
#define TEXT(name, operand, field, help)                             \
    {                                                                \
        name, "=" operand, help, FLAG_TEXT, offsetof(Options, field) \
    }
#define INPUT(name, operand, kind, help)          \
    {                                             \
        name, " " operand, help, FLAG_INPUT, kind \
    }

static const Flag flags[] = {
    INPUT("-e", "CODE", INPUT_CODE, "run CODE as a script"),
    INPUT("-p", "CODE", INPUT_EXPRESSION, "run CODE and print its value"),
    INPUT("--module", "FILE", INPUT_MODULE, "run FILE as a module, as FILE.mjs always is"),
    INPUT("--strict", "FILE", INPUT_STRICT_SCRIPT, "run FILE as a script in strict mode"),
    SWITCH("-i", is_interactive, "start the REPL after the files and code have run"),
    NUMBER("--timeout", "MS", timeout_milliseconds, "stop after MS milliseconds, with exit code 124"),
    NUMBER("--max-heap-size", "MB", heap_megabytes, "stop past MB megabytes, with exit code 125"),
    TEXT("--locale", "TAG", locale, "use this locale in place of the system's, such as de-CH"),
    TEXT("--time-zone", "NAME", time_zone, "use this time zone in place of the system's, such as Asia/Tokyo"),
    TEXT("--make-snapshot", "FILE", snapshot_to_make, "save the heap in FILE once all has run"),
    TEXT("--snapshot", "FILE", snapshot, "start from the heap that FILE has"),
    SWITCH("--jitless", engine.jitless, "use the interpreter only"),
    SWITCH("--single-threaded", is_single_threaded, "compile on the main thread"),
    SWITCH("--no-guard-pages", checks_wasm_bounds, "check WebAssembly's memory accesses in its code"),
    NUMBER("--jit-threshold", "N", engine.jit_threshold,
           "compile a function after N units of work; 0 is at once"),
    SWITCH("--test262", test262, "add $262, and ignore unhandled rejections"),
    SWITCH("--print-bytecode", engine.print_bytecode,
           "print each function's bytecode, under its source lines"),
    SWITCH("--print-code", engine.print_code, "print each function that the JIT compiles"),
    SWITCH("--trace-deopt", engine.trace_deopt, "print a line for each compilation and deoptimization"),
    SWITCH("--trace-gc", engine.trace_gc, "print a line for each garbage collection"),
    SWITCH("--perf-map", engine.perf_map, "name compiled code for perf, in /tmp/perf-PID.map"),
    SWITCH("--gc-stress", engine.gc_stress, "collect garbage very often"),
    SWITCH("--verify-heap", engine.verify_heap, "check the heap at each collection"),
    SWITCH("--version", version, "print the version"),
    SWITCH("--help", help, "print this text"),
};

enum { MAX_FLAG_LENGTH = 24 };

static void print_help(FILE *out)
{
    fputs("Usage: vtwin [OPTION]... [FILE]... [-- ARGUMENT...]\n\n"
          "Runs each FILE and CODE in order, in one context, and then the event loop.\n"
          "With none, it starts the REPL on a terminal, or else runs standard input, as the FILE - does.\n"
          "Scripts can load native Node-API addons with loadAddon(path).\n\n",
          out);
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++)
        fprintf(out, "  %s%-*s%s\n", flag->name, (int)(22 - strlen(flag->name)), flag->operand, flag->help);
}

__attribute__((format(printf, 1, 2))) static _Noreturn void refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("vtwin: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\nTry 'vtwin --help'.\n", stderr);
    va_end(arguments);
    exit(EXIT_USAGE);
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

// Levenshtein's distance, one row at a time.
static size_t edit_distance(const char *name, const char *word, size_t word_length)
{
    size_t length = smaller(strlen(name), MAX_FLAG_LENGTH), row[MAX_FLAG_LENGTH + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; i < word_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (word[i] != name[j - 1]);
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static const Flag *find_flag(const char *word, size_t length)
{
    const Flag *nearest = flags;
    size_t least = SIZE_MAX;
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        size_t distance = edit_distance(flag->name, word, length);
        if (distance == 0)
            return flag;
        if (distance < least) {
            least = distance;
            nearest = flag;
        }
    }
    refuse("unknown option '%.*s'. The nearest is '%s'.", (int)length, word, nearest->name);
}

static uint32_t parse_number(const Flag *flag, const char *text)
{
    char *end;
    unsigned long long number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end || number > UINT32_MAX)
        refuse("%s takes a whole number, not '%s'.", flag->name, text);
    return (uint32_t)number;
}

// Returns the last word that the flag uses.
static char **parse_flag(Options *options, char **word)
{
    size_t length = strcspn(*word, "=");
    const Flag *flag = find_flag(*word, length);
    const char *operand = (*word)[length] ? *word + length + 1 : NULL;
    if (flag->type == FLAG_SWITCH) {
        if (operand)
            refuse("%s takes no value.", flag->name);
        *(bool *)((char *)options + flag->target) = true;
        return word;
    }
    if (!operand)
        operand = *++word;
    if (!operand)
        refuse("%s needs a value: %s%s.", flag->name, flag->name, flag->operand);
    if (flag->type == FLAG_INPUT) {
        options->inputs[options->input_count++] = (Input){(InputKind)flag->target, operand};
    } else if (flag->type == FLAG_TEXT) {
        *(const char **)((char *)options + flag->target) = operand;
    } else {
        *(uint32_t *)((char *)options + flag->target) = parse_number(flag, operand);
        options->engine.has_jit_threshold |= flag->target == offsetof(Options, engine.jit_threshold);
    }
    return word;
}

InputKind input_kind_of_file(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcmp(extension, ".mjs") == 0 ? INPUT_MODULE : INPUT_SCRIPT;
}

static Input file_input(const char *path)
{
    return (Input){input_kind_of_file(path), strcmp(path, "-") == 0 ? "/dev/stdin" : path};
}

Options options_parse(int argc, char **argv)
{
    Options options = {.inputs = calloc((size_t)argc, sizeof(Input))};
    if (!options.inputs)
        exit(EXIT_HEAP_LIMIT);
    char **word = argv + 1;
    for (; *word && strcmp(*word, "--") != 0; word++) {
        if ((*word)[0] == '-' && (*word)[1])
            word = parse_flag(&options, word);
        else
            options.inputs[options.input_count++] = file_input(*word);
    }
    options.script_arguments = *word ? word + 1 : word;

    if (options.help)
        print_help(stdout);
    else if (options.version)
        printf("vtwin %s\n", vt_version());
    if (options.help || options.version)
        exit(EXIT_OK);
    if (options.is_interactive && !isatty(STDIN_FILENO))
        refuse("-i needs a terminal.");
    if (options.input_count == 0 && isatty(STDIN_FILENO))
        options.is_interactive = true;
    else if (options.input_count == 0)
        options.inputs[options.input_count++] = file_input("-");
    return options;
}
