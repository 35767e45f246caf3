// plural_forms.c: compiles rules such as "i % 10 = 2..4 and i % 100 != 12..14", and evaluates them.
//
// The syntax and the operands are those of UTS #35, part 3.
#include "builtins/intl/plural_forms.h"

#include "base/text_search.h"
#include "builtins/intl/service.h"

#define OPERANDS "n i v w f t c e"
enum {
    ABSOLUTE_VALUE,
    INTEGER,
    FRACTION_COUNT,
    SIGNIFICANT_COUNT,
    FRACTION,
    SIGNIFICANT_FRACTION,
    OPERAND_COUNT = 8
};
enum { MAX_COMPARISONS = 24, MAX_RANGES = 20, MAX_OPERAND_DIGITS = 15 };

typedef struct {
    uint8_t operand, range_count;
    bool is_negated;
    int8_t category;  // that holds if this does, and all since the last that has one; else NO_CHOICE
    uint32_t modulus; // zero for none
    struct {
        uint32_t first, last;
    } ranges[MAX_RANGES];
} Comparison;

struct PluralForms {
    Cell cell;
    uint32_t count;
    Comparison comparisons[MAX_COMPARISONS];
};

static bool take_word(Text *rest, const char *word)
{
    while (rest->length && text_at(*rest, 0) == ' ')
        *rest = text_slice(*rest, 1, rest->length);
    uint32_t length = MIN((uint32_t)strlen(word), rest->length);
    bool is_next = text_equals_ascii(text_slice(*rest, 0, length), word);
    *rest = text_slice(*rest, is_next ? length : 0, rest->length);
    return is_next;
}

static uint32_t take_number(Text *rest)
{
    uint32_t number = 0;
    for (take_word(rest, ""); rest->length && text_at(*rest, 0) - '0' + 0U < 10;
         *rest = text_slice(*rest, 1, rest->length))
        number = number * 10 + text_at(*rest, 0) - '0';
    return number;
}

static bool take_comparison(Text *rest, Comparison *comparison)
{
    take_word(rest, "");
    int operand = rest->length ? find_choice(OPERANDS, text_slice(*rest, 0, 1)) : NO_CHOICE;
    if (operand == NO_CHOICE)
        return false;
    *rest = text_slice(*rest, 1, rest->length);
    comparison->operand = (uint8_t)operand;
    comparison->modulus = take_word(rest, "%") ? take_number(rest) : 0;
    comparison->is_negated = take_word(rest, "!");
    for (bool has_more = take_word(rest, "="); has_more; has_more = take_word(rest, ",")) {
        if (comparison->range_count == MAX_RANGES)
            return false;
        uint32_t first = comparison->ranges[comparison->range_count].first = take_number(rest);
        comparison->ranges[comparison->range_count++].last =
            take_word(rest, "..") ? take_number(rest) : first;
    }
    return comparison->range_count;
}

// Samples follow the condition, after an at sign.
static bool add_rule(PluralForms *forms, int category, Text rest)
{
    while (rest.length && !take_word(&rest, "@")) {
        Comparison *comparison = &forms->comparisons[forms->count];
        if (forms->count++ == MAX_COMPARISONS || !take_comparison(&rest, comparison))
            return false;
        comparison->category = (int8_t)(take_word(&rest, "and") ? NO_CHOICE : category);
        take_word(&rest, "or");
    }
    return true;
}

// That of the locale, or of its nearest parent that has one. Empty if none has.
static TagText find_rule_set(const ResolvedLocale *locale, UPluralType type)
{
    TagText id = terminated(locale->icu_id), name = {0};
    for (char *end = id.chars + strcspn(id.chars, "@"); end && !name.length; end = strrchr(id.chars, '_')) {
        *end = '\0';
        CLOSED(ures_close)
        UResourceBundle *item = open_data(
            NULL, "plurals", type == UPLURAL_TYPE_ORDINAL ? "locales_ordinals" : "locales", id.chars, NULL);
        tag_append(&name, data_text(item));
    }
    return name;
}

static Value plural_forms_new(Isolate *iso, const ResolvedLocale *locale, UPluralType type)
{
    PluralForms *forms = (PluralForms *)bytes_try_new(iso, sizeof(PluralForms) - sizeof(Cell));
    if (!forms)
        return VALUE_EXCEPTION;
    TagText set = find_rule_set(locale, type);
    for (int category = 0; category < PLURAL_OTHER; category++) {
        char name[sizeof "other"];
        SET_SUBTAG(name, choice_text(PLURAL_CATEGORIES, category));
        CLOSED(ures_close) UResourceBundle *rule = open_data(NULL, "plurals", "rules", set.chars, name, NULL);
        if (!add_rule(forms, category, data_text(rule)))
            return VALUE_FALSE;
    }
    return from_cell(forms);
}

Value find_plural_forms(Isolate *iso, const ResolvedLocale *locale, UPluralType type)
{
    return CACHED(iso, cache_key(iso, "plurals %d %T", type, flat_text(locale->icu_id)),
                  plural_forms_new(iso, locale, type));
}

static uint64_t integer_of(const ShownDigits *shown, int first, int count)
{
    uint64_t number = 0;
    for (int i = first; i < first + count; i++)
        number = number * 10 + (uint64_t)digit_at(shown, i);
    return number;
}

static bool holds(const Comparison *comparison, const uint64_t operands[OPERAND_COUNT])
{
    uint64_t value = operands[comparison->operand];
    if (comparison->modulus)
        value %= comparison->modulus;
    // Ranges have only whole numbers.
    bool is_whole = comparison->operand != ABSOLUTE_VALUE || !operands[FRACTION];
    for (int i = 0; i < comparison->range_count && is_whole; i++)
        if (value >= comparison->ranges[i].first && value <= comparison->ranges[i].last)
            return !comparison->is_negated;
    return comparison->is_negated;
}

int plural_category(const PluralForms *forms, const ShownDigits *shown)
{
    int point = shown->magnitude.point, significant = MAX(shown->magnitude.count - point, 0);
    if (point > MAX_OPERAND_DIGITS || shown->fraction_count > MAX_OPERAND_DIGITS)
        return NO_CHOICE;
    uint64_t whole = integer_of(shown, 0, point);
    uint64_t operands[OPERAND_COUNT] = {
        [ABSOLUTE_VALUE] = whole,
        [INTEGER] = whole,
        [FRACTION_COUNT] = (uint64_t)shown->fraction_count,
        [SIGNIFICANT_COUNT] = (uint64_t)significant,
        [FRACTION] = integer_of(shown, point, shown->fraction_count),
        [SIGNIFICANT_FRACTION] = integer_of(shown, point, significant),
    };
    bool all_hold = true;
    for (const Comparison *comparison = forms->comparisons; comparison < forms->comparisons + forms->count;
         comparison++) {
        all_hold = all_hold && holds(comparison, operands);
        if (comparison->category == NO_CHOICE)
            continue;
        if (all_hold)
            return comparison->category;
        all_hold = true;
    }
    return PLURAL_OTHER;
}
