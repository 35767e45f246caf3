// factor.c: turns a list of words into a tree, so that `if|in|for|int` tests each letter once.
//
// Alternatives whose first characters exclude each other cannot both match at one position, so they may
// change places. Those with the same first character keep their order.
#include "regexp/parser.h"

// These bound the time spent on each alternative, and the nesting that is added.
enum { MAX_HEAD_RANGES = 4, MAX_BRANCHES = 128, MAX_DEPTH = 16 };

typedef VECTOR(PatternNodes) Branches;

// The node for its first character, or null.
static PatternNode *head_of(PatternNode *alternative)
{
    PatternNode *head = alternative->kind == PATTERN_SEQUENCE && alternative->children.count
                            ? alternative->children.items[0]
                            : alternative;
    return head->kind == PATTERN_SET && head->set->ranges.count - 1 < MAX_HEAD_RANGES ? head : NULL;
}

static PatternNode *tail_of(PatternParser *p, const PatternNode *alternative)
{
    PatternNode *tail = pattern_new_node(p, PATTERN_SEQUENCE);
    if (alternative->kind == PATTERN_SEQUENCE) {
        tail->children.items = alternative->children.items + 1;
        tail->children.count = tail->children.capacity = alternative->children.count - 1;
    }
    return tail;
}

static bool overlap(const CharSet *a, const CharSet *b)
{
    for (const CharRange *x = a->ranges.items; x < a->ranges.items + a->ranges.count; x++)
        for (const CharRange *y = b->ranges.items; y < b->ranges.items + b->ranges.count; y++)
            if (x->first <= y->last && y->first <= x->last)
                return true;
    return false;
}

static bool are_equal(const CharSet *a, const CharSet *b)
{
    return a->ranges.count == b->ranges.count &&
           !memcmp(a->ranges.items, b->ranges.items, a->ranges.count * sizeof(CharRange));
}

// Only the branches from `movable` on have heads that exclude each other. Returns the new value of that.
static uint32_t add_to_branch(PatternParser *p, Branches *branches, uint32_t movable,
                              PatternNode *alternative)
{
    const PatternNode *head = head_of(alternative);
    uint32_t i = movable;
    while (head && i < branches->count && !overlap(head->set, head_of(branches->items[i].items[0])->set))
        i++;
    bool is_blocked =
        head && i < branches->count && !are_equal(head->set, head_of(branches->items[i].items[0])->set);
    if (!head || is_blocked || i == branches->count) {
        i = branches->count;
        movable = !head ? i + 1 : is_blocked || i - movable == MAX_BRANCHES ? i : movable;
        ARENA_PUSH(p->arena, branches, (PatternNodes){0});
    }
    ARENA_PUSH(p->arena, &branches->items[i], alternative);
    return movable;
}

static PatternNode *factor(PatternParser *p, PatternNodes alternatives, int depth);

static PatternNode *join_branch(PatternParser *p, PatternNodes words, int depth)
{
    if (words.count == 1)
        return words.items[0];
    PatternNode *joined = pattern_new_node(p, PATTERN_SEQUENCE);
    ARENA_PUSH(p->arena, &joined->children, head_of(words.items[0]));
    for (uint32_t i = 0; i < words.count; i++)
        words.items[i] = tail_of(p, words.items[i]);
    ARENA_PUSH(p->arena, &joined->children, factor(p, words, depth + 1));
    return joined;
}

static PatternNode *factor(PatternParser *p, PatternNodes alternatives, int depth)
{
    if (depth < MAX_DEPTH) {
        Branches branches = {0};
        for (uint32_t i = 0, movable = 0; i < alternatives.count && pattern_may_continue(p); i++)
            movable = add_to_branch(p, &branches, movable, alternatives.items[i]);
        for (alternatives.count = 0; alternatives.count < branches.count; alternatives.count++)
            alternatives.items[alternatives.count] =
                join_branch(p, branches.items[alternatives.count], depth);
    }
    if (alternatives.count == 1)
        return alternatives.items[0];
    PatternNode *choice = pattern_new_node(p, PATTERN_CHOICE);
    choice->children = alternatives;
    return choice;
}

PatternNode *pattern_choice_node(PatternParser *p, PatternNodes alternatives)
{
    bool is_worth_it = alternatives.count > 2 && !p->check_only && !p->is_backward;
    return factor(p, alternatives, is_worth_it ? 0 : MAX_DEPTH);
}
