// collation_text.c: hands texts to a collator. It reads a long one through an iterator, which ends early if
// it must.
#include "builtins/intl/collation_text.h"

#include "base/text_search.h"
#include "unicode/unicode.h"
#include "vm/long_pass.h"

enum { SHORT_TEXT = 256 };

typedef struct {
    UCharIterator iterator;
    const Guard *guard;
    Text text;
    int32_t last_index; // of the unit that was read last
    uint32_t marks;     // that were read in a row
} TextIterator;

static bool is_combining_mark(uint32_t c)
{
    return icu.u_getIntPropertyValue((UChar32)c, UCHAR_LEAD_CANONICAL_COMBINING_CLASS);
}

static UChar32 next_unit(UCharIterator *iterator)
{
    enum { FIRST_COMBINING_MARK = 0x300 };
    TextIterator *self = (TextIterator *)iterator;
    if (self->marks > MAX_COLLATED_MARKS || guard_should_stop(self->guard))
        iterator->limit = iterator->index;
    if (iterator->index >= iterator->limit)
        return U_SENTINEL;
    uint32_t c = text_code_point_at(self->text, (uint32_t)iterator->index);
    if (iterator->index != self->last_index + 1)
        self->marks = 0;
    // The second half of a pair was judged with the first.
    if (!is_surrogate(c) || !self->marks)
        self->marks = c >= FIRST_COMBINING_MARK && is_combining_mark(c) ? self->marks + 1 : 0;
    self->last_index = iterator->index++;
    return self->text.utf16[self->last_index];
}

static NOINLINE Value collate_long_texts(Isolate *iso, const UCollator *collator, Text a, Text b)
{
    TextIterator iterators[] = {{.text = TRY_UTF16(iso, a)}, {.text = TRY_UTF16(iso, b)}};
    for (TextIterator *it = iterators; it < iterators + 2; it++) {
        icu.uiter_setString(&it->iterator, it->text.utf16, (int32_t)it->text.length);
        it->iterator.next = next_unit;
        it->guard = &iso->guard;
    }
    UErrorCode status = U_ZERO_ERROR;
    int order = icu.ucol_strcollIter(collator, &iterators[0].iterator, &iterators[1].iterator, &status);
    TRY(terminate_unless(iso, !guard_should_stop(&iso->guard)));
    if (MAX(iterators[0].marks, iterators[1].marks) > MAX_COLLATED_MARKS)
        return throw_range_error(iso, "Too many combining marks in a row to compare");
    TRY(check_icu(iso, status));
    return from_int(order);
}

Value collate_with_icu(Isolate *iso, const UCollator *collator, Text a, Text b)
{
    if (MAX(a.length, b.length) > SHORT_TEXT)
        return collate_long_texts(iso, collator, a, b);
    UChar first[SHORT_TEXT], second[SHORT_TEXT];
    text_copy(first, true, a);
    text_copy(second, true, b);
    return from_int(icu.ucol_strcoll(collator, first, (int32_t)a.length, second, (int32_t)b.length));
}
