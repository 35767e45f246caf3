// locale_test.c: each isolate's default locale and time zone, and the reader of the system's zone files.
#include "api_fixture.h"

#include "base/os_time_zone.h"

static void assert_zone(const char *expected)
{
    char name[64];
    assert_int_equal(vt_isolate_time_zone(iso, name, sizeof name), strlen(expected));
    assert_string_equal(name, expected);
}

static void use_system_zone(const char *name)
{
    setenv("TZ", name, true);
    assert_true(vt_isolate_set_time_zone(iso, NULL));
}

static void isolates_have_their_own_zones(void **state)
{
    use_system_zone("UTC");
    vt_isolate *other = open_isolate(platform, NULL);
    assert_true(vt_isolate_set_time_zone(other, "Asia/Tokyo"));
    assert_true(vt_isolate_set_time_zone(iso, "-03:30"));
    assert_non_null(run_in(other, "if (new Date(0).getHours() != 9) throw 0"));
    assert_text(run("date = new Date(0); date.toLocaleTimeString('en') + date.getHours()"), "8:30:00 PM20");
    assert_zone("-03:30");
    vt_isolate_dispose(other);

    use_system_zone(":Europe/Paris");
    assert_zone("Europe/Paris");
    assert_text(run("date.toLocaleTimeString('en') + date.getHours() + Temporal.Now.timeZoneId()"),
                "1:00:00 AM1Europe/Paris");
}

static void bad_settings_change_nothing(void **state)
{
    static const char *const zones[] = {"",       "Mars/Olympus", "Europe",     "../zoneinfo/UTC",
                                        "+24:00", "+1:00",        "leapseconds"};
    assert_true(vt_isolate_set_time_zone(iso, "UTC"));
    for (size_t i = 0; i < ARRAY_LENGTH(zones); i++)
        assert_false(vt_isolate_set_time_zone(iso, zones[i]));
    assert_zone("UTC");
    assert_false(vt_isolate_set_locale(iso, "de_DE"));
    assert_false(vt_isolate_set_locale(iso, ""));
}

static void a_new_locale_spares_old_formatters(void **state)
{
    if (!vt_isolate_locale(iso, NULL, 0))
        skip(); // there is no ICU
    assert_true(vt_isolate_set_locale(iso, "DE-de"));
    assert_text(run("old = new Intl.NumberFormat; (1.5).toLocaleString()"), "1,5");
    assert_true(vt_isolate_set_locale(iso, "en-u-nu-thai"));
    assert_text(run("old.format(1.5) + (1.5).toLocaleString()"), "1,5๑.๕");
    char tag[6];
    assert_int_equal(vt_isolate_locale(iso, tag, sizeof tag), strlen("en-u-nu-thai"));
    assert_string_equal(tag, "en-u-");
}

// Their files end with rules of every kind.
static void zone_files_read_as_the_c_library_reads_them(void **state)
{
    static const char *const zones[] = {"America/New_York", "America/Nuuk", "America/Santiago",
                                        "Europe/Dublin",    "Africa/Cairo", "Australia/Lord_Howe",
                                        "Asia/Jerusalem",   "Asia/Tehran"};
    assert_non_null(run("function offsets() { let sum = 0;"
                        "  for (let t = -4e12; t < 6e12; t += 4.1e9) sum = sum * 31 + new "
                        "Date(t).getTimezoneOffset() * 60 | 0;"
                        "  return sum }"));
    for (size_t i = 0; i < ARRAY_LENGTH(zones); i++) {
        use_system_zone(zones[i]);
        assert_non_null(run("expected = offsets()"));
        use_system_zone("UTC");
        assert_true(vt_isolate_set_time_zone(iso, zones[i]));
        assert_text(run("offsets() == expected"), "true");
    }
}

static void write_file(const char *path, const uint8_t *bytes, size_t size)
{
    FILE *file = fopen(path, "w");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

static void damaged_zone_files_are_refused_or_harmless(void **state)
{
    uint8_t bytes[4096];
    size_t size = os_read_time_zone("Australia/Lord_Howe", bytes, sizeof bytes);
    assert_in_range(size, 100, sizeof bytes);
    char folder[] = "/tmp/zones-XXXXXX", path[64];
    snprintf(path, sizeof path, "%s/Damaged", mkdtemp(folder));
    setenv("TZDIR", folder, true);
    write_file(path, bytes, size / 2);
    assert_false(vt_isolate_set_time_zone(iso, "Damaged"));
    for (size_t i = 0; i < size; i += i + 64 < size ? 7 : 1) {
        bytes[i] ^= 1 << i % 8;
        write_file(path, bytes, size);
        bytes[i] ^= 1 << i % 8;
        if (vt_isolate_set_time_zone(iso, "Damaged"))
            assert_text(
                run("[-5e12, 1e12, 8e15].every(t => Math.abs(new Date(t).getTimezoneOffset()) < 1440)"),
                "true");
    }
    unsetenv("TZDIR");
    remove(path);
    remove(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(isolates_have_their_own_zones),
        API_TEST(bad_settings_change_nothing),
        API_TEST(a_new_locale_spares_old_formatters),
        API_TEST(zone_files_read_as_the_c_library_reads_them),
        API_TEST(damaged_zone_files_are_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
