// years.c: lays out the years of the calendars that follow a rule or a table.
//
// All are proleptic: a rule also holds before its calendar was adopted, and before year one.
#include "builtins/temporal/years.h"

#include "base/icu.h"

static void add_months(CalendarYear *year, int32_t count, int32_t days)
{
    for (int32_t i = 0; i < count; i++)
        add_month(year, days);
}

// The last month takes what is left of the year.
static void add_last_month(CalendarYear *year, int64_t next_first_day)
{
    add_month(year, (int32_t)(next_first_day - year->first_day) - days_in_year(year));
    year->first_month = year->number * year->month_count;
}

void lay_out_gregorian(CalendarYear *year, int32_t shift)
{
    static const uint16_t days_before[2][MAX_MONTHS_IN_YEAR + 1] = {
        {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365},
        {0, 31, 60, 91, 121, 152, 182, 213, 244, 274, 305, 335, 366},
    };
    year->first_day = (int32_t)days_from_epoch(year->number + shift, 0);
    year->first_month = year->number * 12;
    year->month_count = 12;
    memcpy(year->days_before, days_before[is_iso_leap_year(year->number + shift)], sizeof year->days_before);
}

void lay_out_indian(CalendarYear *year, int32_t shift)
{
    enum { DAYS_BEFORE_CHAITRA = 80 };
    year->first_day = (int32_t)days_from_epoch(year->number + shift, 0) + DAYS_BEFORE_CHAITRA;
    year->first_month = year->number * 12;
    add_month(year, 30 + is_iso_leap_year(year->number + shift));
    add_months(year, 5, 31);
    add_months(year, 6, 30);
}

static int64_t days_before_coptic_year(int64_t year) { return 365 * (year - 1) + floor_divide(year, 4); }

void lay_out_coptic(CalendarYear *year, int32_t epoch)
{
    year->first_day = (int32_t)(epoch + days_before_coptic_year(year->number));
    add_months(year, 12, 30);
    add_last_month(year, epoch + days_before_coptic_year(year->number + 1));
}

// 8 leap years in 33.
static int64_t days_before_persian_year(int64_t year)
{
    return 365 * (year - 1) + floor_divide(8 * year + 21, 33);
}

void lay_out_persian(CalendarYear *year, int32_t epoch)
{
    year->first_day = (int32_t)(epoch + days_before_persian_year(year->number));
    add_months(year, 6, 31);
    add_months(year, 5, 30);
    add_last_month(year, epoch + days_before_persian_year(year->number + 1));
}

// 11 leap years in 30.
static int64_t days_before_islamic_year(int64_t year)
{
    return 354 * (year - 1) + floor_divide(11 * year + 3, 30);
}

void lay_out_islamic(CalendarYear *year, int32_t epoch)
{
    year->first_day = (int32_t)(epoch + days_before_islamic_year(year->number));
    for (int32_t month = 1; month < 12; month++)
        add_month(year, 29 + month % 2);
    add_last_month(year, epoch + days_before_islamic_year(year->number + 1));
}

static bool read_umalqura_year(CalendarYear *year)
{
#ifdef VT_NO_ICU
    return false;
#else
    UErrorCode status = U_ZERO_ERROR;
    UCalendar *calendar = icu.ucal_open(u"UTC", -1, "@calendar=islamic-umalqura", UCAL_DEFAULT, &status);
    if (U_FAILURE(status))
        return false;
    icu.ucal_clear(calendar);
    icu.ucal_set(calendar, UCAL_EXTENDED_YEAR, year->number);
    year->first_day = (int32_t)floor_divide((int64_t)icu.ucal_getMillis(calendar, &status), MS_PER_DAY);
    year->first_month = year->number * 12;
    for (int32_t month = 0; month < 12; month++) {
        icu.ucal_set(calendar, UCAL_MONTH, month);
        add_month(year, icu.ucal_getLimit(calendar, UCAL_DATE, UCAL_ACTUAL_MAXIMUM, &status));
    }
    icu.ucal_close(calendar);
    return U_SUCCESS(status);
#endif
}

void lay_out_umalqura(CalendarYear *year, int32_t epoch)
{
    enum { FIRST_TABLED_YEAR = 1300, LAST_TABLED_YEAR = 1600 };
    CalendarYear tabled = *year;
    if (year->number >= FIRST_TABLED_YEAR && year->number <= LAST_TABLED_YEAR && icu_is_available() &&
        read_umalqura_year(&tabled))
        *year = tabled;
    else
        lay_out_islamic(year, epoch);
}

// 235 months in 19 years.
static int64_t months_before_hebrew_year(int64_t year) { return floor_divide(235 * year - 234, 19); }

// The day of the year's first mean new moon, or the next day if that is past noon, and one more if the year
// would begin on a Sunday, Wednesday or Friday.
static int64_t hebrew_new_moon_day(int64_t year)
{
    enum { PARTS_PER_DAY = 25920, PARTS_PER_MONTH = 29 * PARTS_PER_DAY + 13753, FIRST_NEW_MOON = 12084 };
    int64_t day =
        floor_divide(FIRST_NEW_MOON + PARTS_PER_MONTH * months_before_hebrew_year(year), PARTS_PER_DAY);
    return day + (floor_modulo(3 * (day + 1), 7) < 3);
}

// No year may have 356 or 382 days.
static int64_t days_before_hebrew_year(int64_t year)
{
    int64_t day = hebrew_new_moon_day(year);
    if (hebrew_new_moon_day(year + 1) - day == 356)
        return day + 2;
    return day + (day - hebrew_new_moon_day(year - 1) == 382);
}

void lay_out_hebrew(CalendarYear *year, int32_t epoch)
{
    enum { HESHVAN = 2, KISLEV = 3, SHEVAT = 5 };
    int64_t start = days_before_hebrew_year(year->number);
    int64_t length = days_before_hebrew_year(year->number + 1) - start;
    year->first_day = (int32_t)(epoch + start);
    year->first_month = (int32_t)months_before_hebrew_year(year->number);
    // A regular year has 354 or 384 days.
    int32_t extra_days = (int32_t)(length % 10) - 4;
    for (int32_t month = 1; month <= 12; month++) {
        add_month(year, 29 + month % 2 + (month == (extra_days > 0 ? HESHVAN : KISLEV) ? extra_days : 0));
        if (month == SHEVAT && length > 380) {
            add_month(year, 30);
            year->leap_month = year->month_count;
        }
    }
}
