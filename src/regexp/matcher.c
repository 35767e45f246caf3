// matcher.c: runs a program from one position of the subject.
#include "regexp/matcher.h"

#include "base/limits.h"
#include "base/slices.h"
#include "unicode/unicode.h"

BacktrackEntry *matcher_grow_stack(Matcher *m, const BacktrackEntry *top)
{
    size_t count = (size_t)(top - m->stack), capacity = (size_t)(m->stack_end - m->stack);
    size_t grown = 2 * capacity + m->program->instruction_count;
    BacktrackEntry *stack =
        grown <= MAX_REGEXP_BACKTRACK_ENTRIES ? guard_try_calloc(m->guard, grown * sizeof *stack) : NULL;
    if (!stack)
        return NULL;
    memcpy(stack, m->stack, count * sizeof *stack);
    if (m->stack_is_allocated)
        guard_free(m->guard, m->stack, capacity * sizeof *stack);
    m->stack_is_allocated = true;
    m->stack = stack;
    m->stack_end = stack + grown;
    return stack + count;
}

bool wide_set_contains(const RegExpProgram *program, uint32_t set, uint32_t c)
{
    const CharRange *ranges = program->ranges + program->wide_sets[set].start;
    for (uint32_t count = program->wide_sets[set].count; count;) {
        uint32_t middle = count / 2;
        if (c < ranges[middle].first) {
            count = middle;
        } else if (c > ranges[middle].last) {
            ranges += middle + 1;
            count -= middle + 1;
        } else {
            return true;
        }
    }
    return false;
}

static ALWAYS_INLINE bool set_contains(const RegExpProgram *program, uint32_t set, uint32_t c)
{
    return c <= 0xFF ? set_table(program, set)[c] & set_mask(set) : wide_set_contains(program, set, c);
}

int32_t matcher_take_code_point(const Matcher *m, uint32_t set, int32_t position)
{
    if ((uint32_t)position == m->subject.length)
        return -1;
    uint32_t c = text_code_point_at(m->subject, (uint32_t)position);
    return set_contains(m->program, set, c) ? position + (int32_t)utf16_width(c) : -1;
}

int32_t matcher_take_code_point_before(const Matcher *m, uint32_t set, int32_t position)
{
    if (position == 0)
        return -1;
    uint32_t c = text_code_point_before(m->subject, (uint32_t)position);
    return set_contains(m->program, set, c) ? position - (int32_t)utf16_width(c) : -1;
}

static bool equal_ignoring_case(const Guard *guard, Text a, Text b, bool is_unicode)
{
    for (uint32_t i = 0; i < a.length;) {
        if (a.length > SLICE_LENGTH && guard_should_stop(guard))
            return false;
        uint32_t c = is_unicode ? text_code_point_at(a, i) : text_at(a, i);
        uint32_t wanted = is_unicode ? text_code_point_at(b, i) : text_at(b, i);
        for (uint32_t variant = c; variant != wanted;) {
            variant = unicode_next_case_variant(variant, is_unicode ? CASE_RULES_FOLDING : CASE_RULES_LEGACY);
            if (variant == c)
                return false;
        }
        i += utf16_width(c);
    }
    return true;
}

int32_t matcher_take_backreference(Matcher *m, const RegExpInstruction *instruction, int32_t position)
{
    int32_t start = m->registers[instruction->a], end = m->registers[instruction->a + 1],
            length = end - start;
    if (start < 0 || end < 0)
        return position;
    int32_t after = instruction->flags & RE_BACKWARD ? position - length : position + length;
    bool is_unicode = instruction->flags & RE_CODE_POINTS;
    if ((uint32_t)after > m->subject.length || (is_unicode && text_splits_pair(m->subject, (uint32_t)after)))
        return -1;
    Text group = text_slice(m->subject, (uint32_t)start, (uint32_t)end);
    Text here = text_slice(m->subject, (uint32_t)MIN(position, after), (uint32_t)MAX(position, after));
    m->fuel -= length;
    if (instruction->flags & RE_IGNORE_CASE)
        return equal_ignoring_case(m->guard, group, here, is_unicode) ? after : -1;
    return memcmp(group.chars, here.chars, (size_t)length << here.is_wide) ? -1 : after;
}

// Takes up to `count` code points, and returns how many it could not. It gives up if the script must stop.
static uint32_t take_code_points(const Matcher *m, uint32_t set, uint32_t count, int32_t *position)
{
    for (int32_t next; count && (next = matcher_take_code_point(m, set, *position)) >= 0; count--) {
        if (m->subject.length > SLICE_LENGTH && guard_should_stop(m->guard))
            break;
        *position = next;
    }
    return count;
}

#define ATTEMPT matcher_attempt_latin1
#define Unit uint8_t
#include "regexp/attempt.inc"
#undef ATTEMPT
#undef Unit

#define ATTEMPT matcher_attempt_utf16
#define Unit uint16_t
#include "regexp/attempt.inc"
