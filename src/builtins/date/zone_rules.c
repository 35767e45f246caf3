// zone_rules.c: reads a TZif file of version 2 or later (RFC 8536), and finds the offset at a time.
//
// The file lists the changes up to some year, and ends with a POSIX TZ string for the years after it. Nothing
// in it is trusted: a file that is cut short or out of order is no zone.
#include "builtins/date/zone_rules.h"

#include <stdio.h>

#include "base/limits.h"
#include "builtins/date/calendar.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, MAX_RULE_HOURS = 167 };

typedef struct {
    int32_t offset;
    char abbreviation[12];
} LocalTime;

// A yearly change: on a weekday of a month's first to fifth, or last, week. If `month` is zero, `day` counts
// through the year instead.
typedef struct {
    int32_t month, week, day, time;
    bool skips_leap_day;
    LocalTime after;
} YearlyChange;

typedef struct {
    int64_t time;
    LocalTime after;
} Change;

struct ZoneRules {
    Cell cell;
    char name[ZONE_NAME_SIZE];
    bool changes_yearly;
    YearlyChange yearly[2];
    uint32_t count;
    Change changes[]; // in order; the first is at INT64_MIN
};

// Past its end, a reader gives zeros and remembers that it failed.
typedef struct {
    const uint8_t *next, *end;
    bool failed;
} Reader;

static uint8_t peek(const Reader *in) { return in->next < in->end ? *in->next : 0; }

static bool take(Reader *in, char c)
{
    bool is_next = peek(in) == (uint8_t)c;
    in->next += is_next;
    return is_next;
}

static void expect(Reader *in, char c) { in->failed |= !take(in, c); }

// A reader of the next `size` bytes.
static Reader take_block(Reader *in, uint64_t size)
{
    in->failed |= size > (uint64_t)(in->end - in->next);
    Reader block = {in->next, in->failed ? in->next : in->next + size, in->failed};
    in->next = block.end;
    return block;
}

static uint64_t take_big_endian(Reader *in, int size)
{
    uint64_t number = 0;
    for (Reader bytes = take_block(in, (uint64_t)size); bytes.next < bytes.end; bytes.next++)
        number = number << 8 | *bytes.next;
    return number;
}

static bool is_digit(uint8_t c) { return c >= '0' && c <= '9'; }

static int32_t take_decimal(Reader *in, int32_t least, int32_t most)
{
    int32_t number = 0;
    in->failed |= !is_digit(peek(in));
    while (is_digit(peek(in)) && number <= most)
        number = number * 10 + *in->next++ - '0';
    in->failed |= number < least || number > most;
    return number;
}

// In seconds.
static int32_t take_time(Reader *in)
{
    int32_t sign = !take(in, '+') && take(in, '-') ? -1 : 1,
            time = take_decimal(in, 0, MAX_RULE_HOURS) * HOUR;
    for (int32_t unit = MINUTE; unit && take(in, ':'); unit /= MINUTE)
        time += take_decimal(in, 0, MINUTE - 1) * unit;
    return sign * time;
}

static LocalTime checked(Reader *in, LocalTime local)
{
    in->failed |= local.offset <= -DAY || local.offset >= DAY;
    return local;
}

static LocalTime take_local_time(Reader *in, int32_t usual_offset)
{
    LocalTime local = {0};
    bool is_quoted = take(in, '<');
    for (size_t i = 0; i < sizeof local.abbreviation - 1; i++) {
        if (is_quoted ? !peek(in) || take(in, '>') : peek(in) < 'A')
            break;
        local.abbreviation[i] = (char)*in->next++;
    }
    // POSIX counts westwards.
    local.offset = peek(in) == ',' ? usual_offset : -take_time(in);
    return checked(in, local);
}

static YearlyChange take_yearly_change(Reader *in, LocalTime after)
{
    YearlyChange change = {.after = after};
    expect(in, ',');
    if (take(in, 'M')) {
        change.month = take_decimal(in, 1, 12);
        expect(in, '.');
        change.week = take_decimal(in, 1, 5);
        expect(in, '.');
        change.day = take_decimal(in, 0, 6);
    } else {
        change.skips_leap_day = take(in, 'J');
        change.day = take_decimal(in, change.skips_leap_day, 365) - change.skips_leap_day;
    }
    change.time = take(in, '/') ? take_time(in) : 2 * HOUR;
    return change;
}

static void read_footer(Reader *in, ZoneRules *rules)
{
    expect(in, '\n');
    if (take(in, '\n'))
        return;
    LocalTime standard = take_local_time(in, 0);
    if (take(in, '\n'))
        return;
    LocalTime daylight = take_local_time(in, standard.offset + HOUR);
    rules->yearly[0] = take_yearly_change(in, daylight);
    rules->yearly[1] = take_yearly_change(in, standard);
    rules->changes_yearly = true;
}

typedef struct {
    uint64_t count;
    Reader times, type_indexes, types, abbreviations;
} Tables;

enum { TYPE_SIZE = 6 };

static Tables read_tables(Reader *in, uint64_t time_size)
{
    enum { MAGIC = 0x545A6966, VERSION_AND_PADDING = 16 }; // "TZif"
    in->failed |= take_big_endian(in, 4) != MAGIC;
    take_block(in, VERSION_AND_PADDING);
    uint64_t flags = take_big_endian(in, 4);
    flags += take_big_endian(in, 4);
    uint64_t leap_seconds = take_big_endian(in, 4);
    Tables tables = {.count = take_big_endian(in, 4)};
    uint64_t type_count = take_big_endian(in, 4), character_count = take_big_endian(in, 4);
    tables.times = take_block(in, tables.count * time_size);
    tables.type_indexes = take_block(in, tables.count);
    tables.types = take_block(in, type_count * TYPE_SIZE);
    tables.abbreviations = take_block(in, character_count);
    take_block(in, flags);
    // A zone that counts leap seconds has another epoch.
    in->failed |= leap_seconds != 0;
    return tables;
}

static LocalTime read_type(Reader *in, const Tables *tables, uint64_t index)
{
    Reader type = tables->types, text = tables->abbreviations;
    take_block(&type, index * TYPE_SIZE);
    LocalTime local = {.offset = (int32_t)take_big_endian(&type, 4)};
    take_block(&type, 1);
    take_block(&text, take_big_endian(&type, 1));
    for (size_t i = 0; i < sizeof local.abbreviation - 1 && peek(&text); i++)
        local.abbreviation[i] = (char)*text.next++;
    in->failed |= type.failed;
    return checked(in, local);
}

static Value rules_new(Isolate *iso, const char *name, uint64_t later_changes, LocalTime first)
{
    ZoneRules *rules =
        (ZoneRules *)bytes_try_new(iso, sizeof(ZoneRules) + (later_changes + 1) * sizeof(Change));
    if (!rules)
        return VALUE_EXCEPTION;
    snprintf(rules->name, sizeof rules->name, "%s", name);
    rules->changes[rules->count++] = (Change){INT64_MIN, first};
    return from_cell(rules);
}

static Value read_rules(Isolate *iso, const char *name, Reader *in)
{
    // The tables come twice, first with times of 32 bits.
    read_tables(in, sizeof(int32_t));
    Tables tables = read_tables(in, sizeof(int64_t));
    if (in->failed)
        return VALUE_HOLE;
    ZoneRules *rules = as_pointer(TRY(rules_new(iso, name, tables.count, read_type(in, &tables, 0))));
    for (Change *change = rules->changes + 1; rules->count <= tables.count; rules->count++, change++) {
        change->time = (int64_t)take_big_endian(&tables.times, sizeof(int64_t));
        change->after = read_type(in, &tables, take_big_endian(&tables.type_indexes, 1));
        in->failed |= change->time <= change[-1].time;
    }
    read_footer(in, rules);
    return in->failed ? VALUE_HOLE : from_cell(rules);
}

Value zone_rules_load(Isolate *iso, const char *name)
{
    size_t length = strlen(name);
    if (!strcmp(name, "UTC"))
        return rules_new(iso, name, 0, (LocalTime){0, "UTC"});
    if (length == strlen("+00:00") && strchr("+-", name[0]) && name[3] == ':') {
        Reader in = {(const uint8_t *)name, (const uint8_t *)name + length, false};
        LocalTime local = checked(&in, (LocalTime){take_time(&in), ""});
        return in.failed || in.next < in.end ? VALUE_HOLE : rules_new(iso, name, 0, local);
    }
    size_t size = length < ZONE_NAME_SIZE ? os_read_time_zone(name, NULL, 0) : 0;
    if (!size || size > MAX_TIME_ZONE_FILE_SIZE)
        return VALUE_HOLE;
    Bytes *file = bytes_try_new(iso, size);
    if (!file)
        return VALUE_EXCEPTION;
    if (os_read_time_zone(name, file->data, size) != size)
        return VALUE_HOLE;
    return read_rules(iso, name, &(Reader){file->data, file->data + size, false});
}

const char *zone_rules_name(const ZoneRules *rules) { return rules->name; }

static int64_t day_of_change(const YearlyChange *change, int64_t year)
{
    enum { DAYS_BEFORE_MARCH = 59 };
    if (!change->month)
        return change->skips_leap_day && change->day >= DAYS_BEFORE_MARCH
                   ? days_from_epoch(year, 2) + change->day - DAYS_BEFORE_MARCH
                   : days_from_epoch(year, 0) + change->day;
    int64_t first = days_from_epoch(year, change->month - 1);
    int64_t day = first + (change->day - weekday_of(first) + 7) % 7 + (int64_t)(change->week - 1) * 7;
    return day < days_from_epoch(year, change->month) ? day : day - 7;
}

// Narrows `period` by a change near the time that it holds.
static void apply_change(ZonePeriod *period, int64_t seconds, int64_t time, const LocalTime *after)
{
    if (time > seconds) {
        period->end = MIN(period->end, time);
    } else if (time >= period->start) {
        period->start = time;
        period->state = (ZoneState){after->offset, after->abbreviation};
    }
}

ZonePeriod zone_period_at(const ZoneRules *rules, int64_t epoch_seconds)
{
    // With no branch to mispredict.
    uint32_t low = 0;
    for (uint32_t count = rules->count; count > 1; count -= count / 2)
        low += rules->changes[low + count / 2].time <= epoch_seconds ? count / 2 : 0;
    uint32_t high = low + 1;
    ZonePeriod period = {.start = INT64_MIN,
                         .end = high < rules->count ? rules->changes[high].time : INT64_MAX};
    apply_change(&period, epoch_seconds, rules->changes[low].time, &rules->changes[low].after);
    if (high < rules->count || !rules->changes_yearly)
        return period;
    int64_t this_year = civil_from_days(floor_divide(epoch_seconds, DAY)).year;
    for (int64_t year = this_year - 1; year <= this_year + 1; year++) {
        for (int i = 0; i < 2; i++) {
            const YearlyChange *change = &rules->yearly[i];
            int64_t time = day_of_change(change, year) * DAY + change->time - rules->yearly[!i].after.offset;
            apply_change(&period, epoch_seconds, time, &change->after);
        }
    }
    return period;
}
