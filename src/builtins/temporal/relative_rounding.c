// relative_rounding.c: rounds and totals spans whose years, months and days have the lengths that they have
// from their origin on.
//
// Rounding first nudges the span to a multiple of its smallest unit. If that fills a larger unit, it carries.
#include "builtins/temporal/arithmetic.h"

// A span that is being rounded.
typedef struct {
    Isolate *iso;
    const Moment *origin;
    Span span;
    Nanoseconds end; // the exact time at which it ends
    int sign;        // 1 or -1
    bool has_grown;  // into another day or larger unit
} Nudge;

// The exact time of the origin's time of day on another day.
static Value ns_on_day(const Nudge *n, int32_t days, Nanoseconds *ns)
{
    Moment m = *n->origin;
    m.days = days;
    if (m.zone)
        TRY(resolve_wall_time(n->iso, &m, PICK_COMPATIBLE));
    *ns = moment_epoch_ns(&m);
    return VALUE_UNDEFINED;
}

static Value day_after(const Nudge *n, const DateSpan *date)
{
    return add_to_date(n->iso, n->origin->calendar, n->origin->days, date, OVERFLOW_CONSTRAIN);
}

static Value ns_after(const Nudge *n, const DateSpan *date, Nanoseconds *ns)
{
    // The origin may be the second of two times that a clock shows alike.
    *ns = moment_epoch_ns(n->origin);
    return date_span_sign(date) ? ns_on_day(n, TRY_INT(day_after(n, date)), ns) : VALUE_UNDEFINED;
}

// Keeps the larger units, and drops the smaller.
static DateSpan cut_at(const DateSpan *date, TimeUnit unit, int64_t count)
{
    DateSpan result = {0};
    for (TimeUnit larger = 0; larger < unit; larger++)
        result.fields[larger] = date->fields[larger];
    result.fields[unit] = count;
    return result;
}

// Two successive multiples of the increment, between which the span ends.
typedef struct {
    int64_t count; // the one nearer to zero
    DateSpan near, far;
    Nanoseconds near_ns, far_ns;
    Nanoseconds progress, length; // magnitudes, from the near end
} Window;

static Value place_window(const Nudge *n, Rounding rounding, int64_t count, Window *w)
{
    w->count = count;
    w->near = cut_at(&n->span.date, rounding.unit, count);
    w->far = cut_at(&n->span.date, rounding.unit, count + (int64_t)rounding.increment * n->sign);
    TRY(ns_after(n, &w->near, &w->near_ns));
    TRY(ns_after(n, &w->far, &w->far_ns));
    w->progress = (n->end - w->near_ns) * n->sign;
    w->length = (w->far_ns - w->near_ns) * n->sign;
    return VALUE_UNDEFINED;
}

// #sec-temporal-computenudgewindow
static Value find_window(Nudge *n, Rounding rounding, Window *w)
{
    const int64_t *fields = n->span.date.fields;
    int64_t count = fields[rounding.unit] + (rounding.unit == UNIT_WEEK ? fields[UNIT_DAY] / 7 : 0);
    count -= count % rounding.increment;
    TRY(place_window(n, rounding, count, w));
    // One more month may fit once its day is constrained.
    if (w->progress > w->length) {
        n->has_grown = true;
        TRY(place_window(n, rounding, count + (int64_t)rounding.increment * n->sign, w));
    }
    // A zone that skips a whole day leaves no room between two of them.
    w->length = MAX(w->length, 1);
    w->progress = MAX(w->progress, 0);
    return VALUE_UNDEFINED;
}

// #sec-temporal-nudgetocalendarunit
static Value nudge_to_calendar_unit(Nudge *n, Rounding rounding)
{
    Window w;
    TRY(find_window(n, rounding, &w));
    bool is_far = w.progress >= w.length || rounds_away(rounding.mode, n->sign < 0, w.progress, w.length,
                                                        w.count / rounding.increment % 2);
    n->span = (Span){is_far ? w.far : w.near, 0};
    n->end = is_far ? w.far_ns : w.near_ns;
    n->has_grown |= is_far;
    return VALUE_UNDEFINED;
}

// #sec-temporal-nudgetozonedtime
static Value nudge_to_zoned_time(Nudge *n, Rounding rounding)
{
    int32_t day = TRY_INT(day_after(n, &n->span.date));
    Nanoseconds day_start, day_end;
    TRY(ns_on_day(n, day, &day_start));
    TRY(ns_on_day(n, day + n->sign, &day_end));
    n->span.time = round_to_step(n->span.time, rounding_step(rounding), rounding.mode);
    Nanoseconds beyond = n->span.time - (day_end - day_start);
    n->has_grown = SIGN(beyond) != -n->sign;
    if (n->has_grown) {
        n->span.date.fields[UNIT_DAY] += n->sign;
        n->span.time = round_to_step(beyond, rounding_step(rounding), rounding.mode);
    }
    n->end = (n->has_grown ? day_end : day_start) + n->span.time;
    return VALUE_UNDEFINED;
}

// #sec-temporal-nudgetodayortime
static void nudge_to_day_or_time(Nudge *n, Rounding rounding)
{
    Nanoseconds exact = span_ns(&n->span),
                rounded = round_to_step(exact, rounding_step(rounding), rounding.mode);
    int64_t days = (int64_t)divide_ns(rounded, NS_PER_DAY);
    n->has_grown = SIGN(days - n->span.date.fields[UNIT_DAY]) == SIGN(exact);
    n->end += rounded - exact;
    n->span.date.fields[UNIT_DAY] = days;
    n->span.time = rounded - days_to_ns(days);
}

// #sec-temporal-bubblerelativeduration
static Value carry(Nudge *n, TimeUnit smallest, TimeUnit largest)
{
    for (TimeUnit unit = smallest; unit-- > largest;) {
        if (unit == UNIT_WEEK && largest != UNIT_WEEK)
            continue;
        DateSpan next = cut_at(&n->span.date, unit, n->span.date.fields[unit] + n->sign);
        Nanoseconds next_ns;
        TRY(ns_after(n, &next, &next_ns));
        if (SIGN(n->end - next_ns) == -n->sign)
            break;
        n->span = (Span){next, 0};
    }
    return VALUE_UNDEFINED;
}

static Nudge start_nudge(Isolate *iso, const Moment *from, const Moment *to, const Span *span)
{
    int sign = date_span_sign(&span->date);
    return (Nudge){iso,  from, *span, moment_epoch_ns(to), sign < 0 || (sign == 0 && span->time < 0) ? -1 : 1,
                   false};
}

static bool has_varying_length(TimeUnit unit, const Moment *origin)
{
    return is_calendar_unit(unit) || (unit == UNIT_DAY && origin->zone);
}

Value rounded_span_between(Isolate *iso, const Moment *from, const Moment *to, TimeUnit largest,
                           Rounding rounding, Span *span)
{
    TRY(span_between(iso, from, to, largest, span));
    if (changes_nothing(rounding))
        return VALUE_UNDEFINED;
    if (!is_date_unit(largest)) {
        span->time = round_to_step(span->time, rounding_step(rounding), rounding.mode);
        return VALUE_UNDEFINED;
    }
    Nudge n = start_nudge(iso, from, to, span);
    if (has_varying_length(rounding.unit, from))
        TRY(nudge_to_calendar_unit(&n, rounding));
    else if (from->zone)
        TRY(nudge_to_zoned_time(&n, rounding));
    else
        nudge_to_day_or_time(&n, rounding);
    if (n.has_grown && rounding.unit != UNIT_WEEK)
        TRY(carry(&n, MIN(rounding.unit, UNIT_DAY), largest));
    *span = n.span;
    return VALUE_UNDEFINED;
}

Value total_between(Isolate *iso, const Moment *from, const Moment *to, TimeUnit unit)
{
    Span span;
    TRY(span_between(iso, from, to, unit, &span));
    if (!has_varying_length(unit, from))
        return from_number(exact_quotient(span_ns(&span), unit_length(unit)));
    Nudge n = start_nudge(iso, from, to, &span);
    Window w;
    TRY(find_window(&n, (Rounding){unit, 1, ROUND_TRUNC}, &w));
    return from_number(exact_quotient(w.count * w.length + w.progress * n.sign, w.length));
}
