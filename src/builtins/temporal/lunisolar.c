// lunisolar.c: lays out the years of the Chinese and Korean calendars from the sun's and moon's positions.
//
// A month begins on the day of a new moon, and the eleventh holds the winter solstice. Where thirteen months
// lie between two solstices, the first in which the sun passes no multiple of 30 degrees is the leap month.
//
// The series are from Jean Meeus, Astronomical Algorithms, chapters 25 and 49. ICU's shorter ones put some
// months of this century a day off. Slow changes of the orbits are frozen beyond 2,000 years from now, which
// keeps every month at 29 or 30 days throughout Temporal's range.
//
// Times are in days from noon of 2000-01-01, and new moons are numbered from the first of that year.
#include <math.h>

#include "builtins/temporal/years.h"

#define EPOCH_DAY_OF_J2000 10957.5
#define DAYS_PER_CENTURY 36525.0
#define MEAN_MONTH 29.530588861
#define FIRST_NEW_MOON 5.09766
#define MEAN_YEAR 365.24219
#define FIRST_WINTER_SOLSTICE 355.06

static double sine(double degrees) { return sin(fmod(degrees, 360) * (M_PI / 180)); }
static double slow_centuries(double time) { return fmax(-20, fmin(20, time / DAYS_PER_CENTURY)); }

// How far the earth's rotation lags behind uniform time, in days.
static double rotation_lag(double time)
{
    enum { FIRST_YEAR = 1700, STEP = 25 };
    // To within a few seconds up to 2025, and a projection from there.
    static const int16_t seconds[] = {9, 11, 13, 17, 14, 10, 7, -3, -3, 24, 29, 45, 64, 69, 80, 110, 160};
    enum { ROWS = ARRAY_LENGTH(seconds), LAST_YEAR = FIRST_YEAR + STEP * (ROWS - 1) };
    double year = 2000 + 100 * slow_centuries(time), nearest = fmax(FIRST_YEAR, fmin(LAST_YEAR, year));
    size_t row = MIN((size_t)((nearest - FIRST_YEAR) / STEP), ROWS - 2);
    double fraction = (nearest - FIRST_YEAR) / STEP - (double)row;
    // The tides add to it with the square of the time.
    double tides = 0.0032 * (pow(year - 1820, 2) - pow(nearest - 1820, 2));
    return (seconds[row] + fraction * (seconds[row + 1] - seconds[row]) + tides) / SECONDS_PER_DAY;
}

// Multiples of the sun's anomaly, the moon's anomaly and the moon's argument of latitude.
static const struct {
    float days;
    int8_t sun, moon, latitude;
} lunar_terms[] = {
    {-0.40720F, 0, 1, 0}, {0.17241F, 1, 0, 0},    {0.01608F, 0, 2, 0},  {0.01039F, 0, 0, 2},
    {0.00739F, -1, 1, 0}, {-0.00514F, 1, 1, 0},   {0.00208F, 2, 0, 0},  {-0.00111F, 0, 1, -2},
    {-0.00057F, 0, 1, 2}, {0.00056F, 1, 2, 0},    {-0.00042F, 0, 3, 0}, {0.00042F, 1, 0, 2},
    {0.00038F, 1, 0, -2}, {-0.00024F, -1, 2, 0},  {-0.00007F, 2, 1, 0}, {0.00004F, 0, 2, -2},
    {0.00004F, 3, 0, 0},  {0.00003F, 1, 1, -2},   {0.00003F, 0, 2, 2},  {-0.00003F, 1, 1, 2},
    {0.00003F, -1, 1, 2}, {-0.00002F, -1, 1, -2}, {-0.00002F, 1, 3, 0}, {0.00002F, 0, 4, 0},
};

typedef struct {
    double amplitude, phase, rate;
} Wave;

// In days, by the number of the new moon: the pull of the moon's node, and then that of the planets.
static const Wave lunar_waves[] = {
    {-0.00017, 124.7746, -1.56375588}, {0.000325, 299.77, 0.107408},  {0.000165, 251.88, 0.016321},
    {0.000164, 251.83, 26.651886},     {0.000126, 349.42, 36.412478}, {0.000110, 84.66, 18.206239},
    {0.000062, 141.74, 53.303771},     {0.000060, 207.14, 2.453732},  {0.000056, 154.84, 7.306860},
    {0.000047, 34.52, 27.261239},      {0.000042, 207.19, 0.121824},  {0.000040, 291.34, 1.844379},
    {0.000037, 161.72, 24.198154},     {0.000035, 239.56, 25.513099}, {0.000023, 331.55, 3.592518},
};

// In degrees, by the century: nutation, Venus twice, Jupiter, the moon, and one of a long period.
static const Wave solar_waves[] = {
    {-0.00478, 125.04, -1934.136}, {0.00134, 81.98, 22518.7541},   {0.00154, 344.08, 45037.5082},
    {0.00200, 247.05, 32964.3577}, {0.00179, 297.85, 445267.1142}, {0.00178, 251.39, 20.20},
};

static double sum_waves(const Wave *waves, size_t count, double x)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += waves[i].amplitude * sine(waves[i].phase + waves[i].rate * x);
    return sum;
}

// In uniform time.
static double new_moon_time(int32_t moon)
{
    double time = FIRST_NEW_MOON + MEAN_MONTH * moon, t = slow_centuries(time);
    double sun_anomaly = 2.5534 + 29.10535670 * moon;
    double moon_anomaly = 201.5643 + 385.81693528 * moon + 0.0107582 * t * t;
    double latitude = 160.7108 + 390.67050284 * moon - 0.0016118 * t * t;
    double eccentricity = 1 - 0.002516 * t;
    for (size_t i = 0; i < ARRAY_LENGTH(lunar_terms); i++)
        time += lunar_terms[i].days * (lunar_terms[i].sun ? eccentricity : 1) *
                sine(lunar_terms[i].sun * sun_anomaly + lunar_terms[i].moon * moon_anomaly +
                     lunar_terms[i].latitude * latitude);
    return time + 0.00015437 * t * t + sum_waves(lunar_waves, ARRAY_LENGTH(lunar_waves), moon);
}

// Apparent, in degrees that count on through the years.
static double solar_longitude(double time)
{
    const double aberration = 0.00569;
    double centuries = time / DAYS_PER_CENTURY, t = slow_centuries(time);
    double anomaly = 357.52911 + 35999.05029 * centuries - 0.0001537 * t * t;
    double center = (1.914602 - 0.004817 * t) * sine(anomaly) +
                    (0.019993 - 0.000101 * t) * sine(2 * anomaly) + 0.000289 * sine(3 * anomaly);
    return 280.46457 + 36000.76983 * centuries + 0.0003032 * t * t + center - aberration +
           sum_waves(solar_waves, ARRAY_LENGTH(solar_waves), centuries);
}

// Local time less uniform time, in days.
static double local_shift(Meridian meridian, double time)
{
    const double beijing = 116.4167 / 15;
    double year = 2000 + time / MEAN_YEAR, hours;
    if (meridian == MERIDIAN_CHINA || year < 1912)
        hours = year < 1929 ? beijing : 8;
    else
        hours = year >= 1954.22 && year < 1961.61 ? 8.5 : 9;
    return hours / 24 - rotation_lag(time);
}

static int32_t first_day_of(Meridian meridian, int32_t moon)
{
    double time = new_moon_time(moon);
    return (int32_t)floor(time + local_shift(meridian, time) + EPOCH_DAY_OF_J2000);
}

// How many steps of 30 degrees the sun has made when a month begins, since the winter solstice of the year 0.
static int32_t solar_steps_before(Meridian meridian, int32_t moon)
{
    double midnight = first_day_of(meridian, moon) - EPOCH_DAY_OF_J2000;
    return (int32_t)floor((solar_longitude(midnight - local_shift(meridian, midnight)) - 270) / 30) +
           1999 * 12;
}

static int32_t eleventh_month(Meridian meridian, int32_t year)
{
    double solstice = FIRST_WINTER_SOLSTICE + MEAN_YEAR * (year - 2000);
    int32_t moon = (int32_t)floor((solstice - FIRST_NEW_MOON) / MEAN_MONTH) + 1;
    while (solar_steps_before(meridian, moon) >= year * 12)
        moon--;
    return moon;
}

// Between two eleventh months. INT32_MAX if there is none.
static int32_t leap_month_between(Meridian meridian, int32_t first, int32_t last)
{
    if (last - first == 12)
        return INT32_MAX;
    int32_t moon = first + 1;
    for (int32_t steps = solar_steps_before(meridian, moon); moon < last - 1; moon++) {
        int32_t steps_after = solar_steps_before(meridian, moon + 1);
        if (steps_after == steps)
            break;
        steps = steps_after;
    }
    return moon;
}

void lay_out_lunisolar(CalendarYear *year, int32_t meridian)
{
    // The year's ends, each of which follows a solstice.
    int32_t bounds[2], leap_months[2], eleventh = eleventh_month(meridian, year->number - 1);
    for (int32_t i = 0; i < 2; i++) {
        int32_t next_eleventh = eleventh_month(meridian, year->number + i);
        leap_months[i] = leap_month_between(meridian, eleventh, next_eleventh);
        bounds[i] = eleventh + 2 + (leap_months[i] <= eleventh + 2);
        eleventh = next_eleventh;
    }
    year->first_month = bounds[0];
    year->first_day = first_day_of(meridian, bounds[0]);
    for (int32_t moon = bounds[0]; moon < bounds[1]; moon++) {
        add_month(year, first_day_of(meridian, moon + 1) - year->first_day - days_in_year(year));
        if (moon == leap_months[0] || moon == leap_months[1])
            year->leap_month = year->month_count;
    }
}
