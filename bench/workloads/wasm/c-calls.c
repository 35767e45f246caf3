// Call-heavy work: recursion, a tree walked through function pointers, and an interpreter with a switch.
#include "kernel.h"

enum { NODES = 1 << 8, PROGRAM = 64 };

static __attribute__((noinline)) uint32_t fibonacci(uint32_t n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

typedef struct Node {
    uint32_t (*evaluate)(const struct Node *node, uint32_t x);
    const struct Node *left, *right;
} Node;

static Node nodes[NODES];

static uint32_t of(const Node *node, uint32_t x) { return node->evaluate(node, x); }
static uint32_t add(const Node *node, uint32_t x) { return of(node->left, x) + of(node->right, x + 1); }
static uint32_t times(const Node *node, uint32_t x) { return of(node->left, x) * (of(node->right, x) | 1); }
static uint32_t variable(const Node *node, uint32_t x) { return x; }

static uint32_t walk_tree(uint32_t rounds)
{
    for (int i = 1; i < NODES; i++)
        nodes[i] = i >= NODES / 2 ? (Node){variable, 0, 0}
                                  : (Node){next_random() % 2 ? add : times, &nodes[2 * i], &nodes[2 * i + 1]};
    uint32_t sum = 0;
    while (rounds--)
        sum += of(&nodes[1], rounds);
    return sum;
}

static __attribute__((noinline)) void swap(uint32_t *a, uint32_t *b)
{
    uint32_t kept = *a;
    *a = *b;
    *b = kept;
}

static uint32_t interpret(uint32_t steps)
{
    uint32_t program[PROGRAM], registers[4] = {1, 2, 3, 4};
    for (int i = 0; i < PROGRAM; i++)
        program[i] = next_random();
    for (uint32_t step = 0; step < steps; step++) {
        uint32_t word = program[step % PROGRAM], *a = &registers[word >> 8 & 3], *b = &registers[word >> 10 & 3];
        switch (word & 7) {
        case 0: *a += *b; break;
        case 1: *a -= step; break;
        case 2: *a ^= *b >> 3; break;
        case 3: *a *= *b | 1; break;
        case 4: *a = word; break;
        case 5: *a += fibonacci(*b & 1); break;
        case 6: *a = *a << 5 | *b >> 27; break;
        default: swap(a, b);
        }
    }
    return mix(registers[0] + registers[1], registers[2] + registers[3]);
}

RUN { return mix(mix(fibonacci(40), walk_tree(300000)), interpret(100000000)); }
