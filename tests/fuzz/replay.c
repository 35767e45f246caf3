// replay.c: runs a target without libFuzzer, on its seeds and on seeded mutations of them.
//
// Usage: NAME_fuzz SEEDS COUNT. Each line of SEEDS is one input, in which %XX stands for a byte.
#include <stdio.h>

#include "target.h"

enum { MAX_SEEDS = 512, MAX_INPUT = 4096, MAX_EDITS = 3, MAX_SPAN = 12 };

typedef struct {
    uint8_t bytes[MAX_INPUT];
    size_t size;
} Input;

static Input seeds[MAX_SEEDS];

static size_t read_seeds(FILE *file)
{
    size_t count = 0;
    for (int c; (c = fgetc(file)) != EOF;) {
        CHECK(count < MAX_SEEDS && seeds[count].size < MAX_INPUT / 2);
        unsigned byte = (unsigned)c;
        if (c == '%')
            CHECK(fscanf(file, "%2x", &byte) == 1);
        if (c == '\n')
            count++;
        else
            seeds[count].bytes[seeds[count].size++] = (uint8_t)byte;
    }
    return count;
}

static size_t below(unsigned *state, size_t bound) { return (size_t)rand_r(state) % bound; }

// Replaces a span by one of `donor`, or by a random byte.
static void mutate(unsigned *state, Input *input, const Input *donor)
{
    size_t at = below(state, input->size + 1), removed = below(state, MIN(input->size - at, MAX_SPAN) + 1);
    size_t from = below(state, donor->size + 1), added = below(state, MIN(donor->size - from, MAX_SPAN) + 1);
    if (below(state, 3) == 0 && at < input->size) {
        input->bytes[at] = (uint8_t)rand_r(state);
        return;
    }
    memmove(input->bytes + at + added, input->bytes + at + removed, input->size - at - removed);
    memcpy(input->bytes + at, donor->bytes + from, added);
    input->size += added - removed;
}

static void run(const Input *input)
{
    uint8_t *exact = memcpy(malloc(MAX(input->size, 1)), input->bytes, input->size);
    LLVMFuzzerTestOneInput(exact, input->size);
    free(exact);
}

int main(int argc, char **argv)
{
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    CHECK(file);
    size_t seed_count = read_seeds(file);
    fclose(file);
    CHECK(seed_count > 0);
    for (size_t i = 0; i < seed_count; i++)
        run(&seeds[i]);
    unsigned state = 1;
    for (long remaining = strtol(argv[2], NULL, 10); remaining > 0; remaining--) {
        Input input = seeds[below(&state, seed_count)];
        for (size_t edits = below(&state, MAX_EDITS) + 1; edits > 0; edits--)
            mutate(&state, &input, &seeds[below(&state, seed_count)]);
        run(&input);
    }
    return 0;
}
