// options.c: reading the options objects of Intl and Temporal.
#include "builtins/options.h"

#include <math.h>

#include "base/text_search.h"

static Text first_choice(Choices choices)
{
    const char *end = choices;
    while (*end > ' ')
        end++;
    return text_latin1(choices, (size_t)(end - choices));
}

int find_choice(Choices choices, Text text)
{
    for (int index = 0;; index++) {
        Text choice = first_choice(choices);
        if (choice.length == text.length && text_equals(choice, text))
            return index;
        if (!choices[choice.length])
            return NO_CHOICE;
        choices += choice.length + 1;
    }
}

Text choice_text(Choices choices, int index)
{
    while (index--)
        choices += first_choice(choices).length + 1;
    return first_choice(choices);
}

Value choice_string(Isolate *iso, Choices choices, int index)
{
    return intern_text(iso, choice_text(choices, index));
}

Value get_options(Isolate *iso, Value value, const char *method, Options *options)
{
    if (!is_undefined(value) && !is_object(value))
        return throw_type_error(iso, "Incorrect options information provided");
    return coerce_options(iso, value, method, options);
}

Value coerce_options(Isolate *iso, Value value, const char *method, Options *options)
{
    if (is_null(value))
        return throw_type_error(iso, "%s called on null or undefined", method);
    *options = (Options){is_undefined(value) ? NULL : as_object(TRY(to_object(iso, value))), method};
    return VALUE_UNDEFINED;
}

Value string_option(Isolate *iso, Options options, Atom name)
{
    Value value = TRY(option_value(iso, options, name));
    return is_undefined(value) ? value : string_flatten(iso, as_string(TRY(to_string(iso, value))));
}

Value boolean_option(Isolate *iso, Options options, Atom name)
{
    Value value = TRY(option_value(iso, options, name));
    return is_undefined(value) ? value : from_bool(to_boolean(value));
}

Value choice_option(Isolate *iso, Options options, Atom name, Choices choices, int fallback)
{
    Value value = TRY(string_option(iso, options, name));
    if (is_undefined(value))
        return from_int(fallback);
    int index = find_choice(choices, flat_text(as_string(value)));
    return index == NO_CHOICE ? throw_bad_option(iso, options, name, value) : from_int(index);
}

Value throw_bad_option(Isolate *iso, Options options, Atom name, Value value)
{
    return throw_range_error(iso, "Value %V out of range for %s options property %K", value, options.method,
                             atom_key(name));
}

Value default_number_option(Isolate *iso, Value value, Atom name, int minimum, int maximum, int fallback)
{
    if (is_undefined(value))
        return from_int(fallback);
    double number = TRY_NUMBER(to_number(iso, value));
    if (!(number >= minimum && number <= maximum))
        return throw_range_error(iso, "%K value is out of range.", atom_key(name));
    return from_int((int)floor(number));
}

Value number_option(Isolate *iso, Options options, Atom name, int minimum, int maximum, int fallback)
{
    return default_number_option(iso, TRY(option_value(iso, options, name)), name, minimum, maximum,
                                 fallback);
}

bool rounds_away_from_zero(RoundingMode mode, bool is_negative, int past_half, bool lesser_is_odd)
{
    if (mode >= ROUND_HALF_CEIL && past_half)
        return past_half > 0;
    switch (mode) {
    case ROUND_CEIL:
    case ROUND_HALF_CEIL: return !is_negative;
    case ROUND_FLOOR:
    case ROUND_HALF_FLOOR: return is_negative;
    case ROUND_EXPAND:
    case ROUND_HALF_EXPAND: return true;
    case ROUND_TRUNC:
    case ROUND_HALF_TRUNC: return false;
    case ROUND_HALF_EVEN: return lesser_is_odd;
    }
    UNREACHABLE();
}
