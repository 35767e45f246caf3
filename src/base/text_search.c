// text_search.c: copying, comparing and searching text of either width.
//
// A search tries each place that has the pattern's first unit. If that wastes too much work, it goes on by a
// method that is slower to start but linear.
#include "base/text_search.h"

#include "base/hash.h"
#include "base/slices.h"

typedef uint8_t NarrowLanes __attribute__((vector_size(8), aligned(1)));
typedef uint16_t WideLanes __attribute__((vector_size(16), aligned(2)));
typedef uint64_t WordLanes __attribute__((vector_size(16)));
enum { LANES = 8 };

static ALWAYS_INLINE bool any_lane(WordLanes lanes) { return lanes[0] | lanes[1]; }
static ALWAYS_INLINE WideLanes load_lanes(Text text, uint32_t index)
{
    return text.is_wide ? *(const WideLanes *)(text.utf16 + index)
                        : __builtin_convertvector(*(const NarrowLanes *)(text.latin1 + index), WideLanes);
}

void text_copy_to_other_width(void *to, Text from)
{
    uint32_t i = 0;
    if (from.is_wide) {
        for (; i + LANES <= from.length; i += LANES)
            *(NarrowLanes *)((uint8_t *)to + i) = __builtin_convertvector(load_lanes(from, i), NarrowLanes);
        for (; i < from.length; i++)
            ((uint8_t *)to)[i] = (uint8_t)from.utf16[i];
    } else {
        for (; i + LANES <= from.length; i += LANES)
            *(WideLanes *)((uint16_t *)to + i) = load_lanes(from, i);
        for (; i < from.length; i++)
            ((uint16_t *)to)[i] = from.latin1[i];
    }
}

bool text_fits_latin1(Text text)
{
    if (!text.is_wide)
        return true;
    uint32_t i = 0;
    while (i + LANES <= text.length && !any_lane((WordLanes)(load_lanes(text, i) >> 8)))
        i += LANES;
    while (i < text.length && text.utf16[i] <= 0xFF)
        i++;
    return i == text.length;
}

// How many of the first `length` units agree.
static uint32_t common_prefix(Text a, Text b, uint32_t length)
{
    uint32_t i = 0;
    while (i + LANES <= length && !any_lane((WordLanes)(load_lanes(a, i) ^ load_lanes(b, i))))
        i += LANES;
    while (i < length && text_at(a, i) == text_at(b, i))
        i++;
    return i;
}

bool text_equals(Text a, Text b)
{
    if (a.length != b.length)
        return false;
    if (a.is_wide == b.is_wide)
        return bytes_equal(a.chars, b.chars, (size_t)a.length << a.is_wide);
    return common_prefix(a, b, a.length) == a.length;
}

bool text_equals_ascii(Text text, const char *ascii)
{
    return text_equals(text, text_latin1(ascii, strlen(ascii)));
}

static uint16_t fold_ascii(uint16_t unit) { return unit >= 'A' && unit <= 'Z' ? unit | 0x20 : unit; }

bool text_equals_caseless(Text a, Text b)
{
    if (a.length != b.length)
        return false;
    for (uint32_t i = 0; i < a.length; i++)
        if (fold_ascii(text_at(a, i)) != fold_ascii(text_at(b, i)))
            return false;
    return true;
}

bool text_equals_ascii_caseless(Text text, const char *ascii)
{
    return text_equals_caseless(text, text_latin1(ascii, strlen(ascii)));
}

int text_compare(Text a, Text b)
{
    uint32_t length = MIN(a.length, b.length);
    int order;
    if (a.is_wide || b.is_wide) {
        uint32_t i = common_prefix(a, b, length);
        order = i < length ? text_at(a, i) - text_at(b, i) : 0;
    } else {
        order = length ? memcmp(a.chars, b.chars, length) : 0;
    }
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

int32_t text_find_unit(Text text, uint16_t unit, uint32_t from)
{
    if (!text.is_wide) {
        const uint8_t *found = unit <= 0xFF ? memchr(text.latin1 + from, unit, text.length - from) : NULL;
        return found ? (int32_t)(found - text.latin1) : TEXT_NOT_FOUND;
    }
    while (from + LANES <= text.length && !any_lane((WordLanes)(load_lanes(text, from) == unit)))
        from += LANES;
    for (; from < text.length; from++)
        if (text.utf16[from] == unit)
            return (int32_t)from;
    return TEXT_NOT_FOUND;
}

#define HASH_MODULUS ((1ULL << 61) - 1)

static uint64_t multiply_add_modulo(uint64_t a, uint64_t b, uint64_t addend)
{
    __uint128_t product = (__uint128_t)a * b + addend;
    uint64_t sum = (uint64_t)(product >> 61) + ((uint64_t)product & HASH_MODULUS);
    return sum >= HASH_MODULUS ? sum - HASH_MODULUS : sum;
}

static uint32_t matched_length(Text text, Text pattern, int32_t start)
{
    return common_prefix(text_slice(text, (uint32_t)start, text.length), pattern, pattern.length);
}

// Rabin-Karp with a random base, from `start` to the end of the text in the direction of `step`.
static int32_t find_by_hash(const Guard *guard, Text text, Text pattern, int32_t start, int step)
{
    uint64_t base = hash_seed >> 4 | 1 << 20, wanted = 0, window = 0, leaving_weight = 1;
    int32_t length = (int32_t)pattern.length, first = step > 0 ? 0 : length - 1;
    for (int32_t i = 0; i < length; i++) {
        if (pass_should_stop(guard, (size_t)i))
            return TEXT_NOT_FOUND;
        wanted = multiply_add_modulo(wanted, base, text_at(pattern, (uint32_t)(first + i * step)));
        window = multiply_add_modulo(window, base, text_at(text, (uint32_t)(start + first + i * step)));
        leaving_weight = multiply_add_modulo(leaving_weight, base, 0);
    }
    for (int32_t last = step > 0 ? (int32_t)text.length - length : 0;; start += step) {
        if (window == wanted && matched_length(text, pattern, start) == pattern.length)
            return start;
        if (start == last || (pattern.length > SLICE_LENGTH && pass_should_stop(guard, (size_t)start)))
            return TEXT_NOT_FOUND;
        window = multiply_add_modulo(window, base, text_at(text, (uint32_t)(start + first + length * step)));
        window = multiply_add_modulo(HASH_MODULUS - leaving_weight, text_at(text, (uint32_t)(start + first)),
                                     window);
    }
}

static int32_t find_in_linear_time(const Guard *guard, Text text, Text pattern, uint32_t from)
{
    if (text.is_wide || pattern.is_wide || pattern.length > SLICE_LENGTH)
        return find_by_hash(guard, text, pattern, (int32_t)from, 1);
    const uint8_t *found = memmem(text.latin1 + from, text.length - from, pattern.chars, pattern.length);
    return found ? (int32_t)(found - text.latin1) : TEXT_NOT_FOUND;
}

static bool is_wasteful(uint64_t work, uint32_t distance, Text pattern)
{
    return work > 16 * (uint64_t)MIN(distance + pattern.length, 4 * SLICE_LENGTH) + 256;
}

typedef uint8_t ByteLanes __attribute__((vector_size(16), aligned(1)));

static ALWAYS_INLINE uint32_t group_size(Text text) { return text.is_wide ? LANES : sizeof(ByteLanes); }

// Whether any of a group of places has the pattern's first and last units.
static ALWAYS_INLINE bool group_may_match(Text text, Text pattern, uint32_t place)
{
    uint32_t span = pattern.length - 1;
    uint16_t first = text_at(pattern, 0), last = text_at(pattern, span);
    if (text.is_wide)
        return any_lane(
            (WordLanes)((load_lanes(text, place) == first) & (load_lanes(text, place + span) == last)));
    return any_lane((WordLanes)((*(const ByteLanes *)(text.latin1 + place) == (uint8_t)first) &
                                (*(const ByteLanes *)(text.latin1 + place + span) == (uint8_t)last)));
}

int32_t text_find(const Guard *guard, Text text, Text pattern, uint32_t from)
{
    if (pattern.length > text.length - from)
        return TEXT_NOT_FOUND;
    if (pattern.length <= 1)
        return pattern.length ? text_find_unit(text, text_at(pattern, 0), from) : (int32_t)from;
    uint16_t first = text_at(pattern, 0);
    uint64_t work = 0;
    for (uint32_t place = from, end = text.length - pattern.length + 1; place < end;) {
        while (place + group_size(text) <= end && !group_may_match(text, pattern, place))
            place += group_size(text);
        for (uint32_t group_end = MIN(place + group_size(text), end); place < group_end; place++) {
            if (text_at(text, place) != first)
                continue;
            uint32_t matched = matched_length(text, pattern, (int32_t)place);
            if (matched == pattern.length)
                return (int32_t)place;
            if (is_wasteful(work += matched, place - from, pattern))
                return find_in_linear_time(guard, text, pattern, place);
        }
    }
    return TEXT_NOT_FOUND;
}

int32_t text_find_last(const Guard *guard, Text text, Text pattern, uint32_t from)
{
    if (pattern.length > text.length)
        return TEXT_NOT_FOUND;
    from = MIN(from, text.length - pattern.length);
    if (pattern.length == 0)
        return (int32_t)from;
    uint16_t first = text_at(pattern, 0);
    uint64_t work = 0;
    for (uint32_t end = from + 1; end > 0;) {
        while (end >= group_size(text) && !group_may_match(text, pattern, end - group_size(text)))
            end -= group_size(text);
        for (uint32_t group_start = end - MIN(end, group_size(text)); end > group_start;) {
            if (text_at(text, --end) != first)
                continue;
            uint32_t matched = matched_length(text, pattern, (int32_t)end);
            if (matched == pattern.length)
                return (int32_t)end;
            if (is_wasteful(work += matched, from - end, pattern))
                return find_by_hash(guard, text, pattern, (int32_t)end, -1);
        }
    }
    return TEXT_NOT_FOUND;
}
