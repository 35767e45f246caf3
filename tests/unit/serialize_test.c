// serialize_test.c: structured serialization, against the bytes that V8 14.6 writes.
#include "api_fixture.h"

static const struct {
    const char *source, *hex;
} samples[] = {
    {"undefined", "ff0f5f"},
    {"null", "ff0f30"},
    {"true", "ff0f54"},
    {"-2", "ff0f4903"},
    {"2 ** 31", "ff0f4e000000000000e041"},
    {"-0", "ff0f4e0000000000000080"},
    {"'a\\u00e9'", "ff0f220261e9"},
    {"['a', '\\u03bb']", "ff0f4102220161006302bb03240002"},
    {"['ab', '\\u03bb']", "ff0f4102220261626302bb03240002"},
    {"0n", "ff0f5a00"},
    {"-(2n ** 64n)", "ff0f5a2100000000000000000100000000000000"},
    {"({a: 1, 2: 3, 4294967294: null})", "ff0f6f490449064e0000c0ffffffef413022016149027b03"},
    {"[1, , 2]", "ff0f61034900490249044904400203"},
    {"Object.assign([1], {x: 1})", "ff0f410149022201784902240101"},
    {"[1.5, 1]", "ff0f41024e000000000000f83f4e000000000000f03f240002"},
    {"(o => [o, o])({})", "ff0f41026f7b005e01240002"},
    {"(a => (a[0] = a, a))([0])", "ff0f41015e00240001"},
    {"new Date(1)", "ff0f44000000000000f03f"},
    {"[true, false, 1, 'a', 1n].map(Object)",
     "ff0f410579786e000000000000f03f732201617a100100000000000000240005"},
    {"/a/dgimsuy", "ff0f52220161bf01"},
    {"/a/v", "ff0f522201618002"},
    {"new Map([[1, new Set([2])]])", "ff0f3b49022749042c013a02"},
    {"new ArrayBuffer(1, {maxByteLength: 8})", "ff0f7e010800"},
    {"(b => [new Uint16Array(b, 2, 1), new DataView(b)])(new ArrayBuffer(4))",
     "ff0f410242040000000056570202005e01563f000400240002"},
    {"new Uint8Array(new ArrayBuffer(2, {maxByteLength: 4}))", "ff0f7e020400005642000003"},
    {"new Float16Array([1])", "ff0f4202003c5668000200"},
    {"Object.assign(new TypeError('m', {cause: 1}), {stack: 's'})", "ff0f72546d22016d732201736349022e"},
    {"Object.assign(new Error, {stack: 0})", "ff0f722e"},
};
enum { SAMPLE_COUNT = sizeof samples / sizeof samples[0], MAX_SAMPLE_SIZE = 100 };

static size_t from_hex(const char *hex, uint8_t *bytes)
{
    size_t size = 0;
    while (hex[2 * size] && sscanf(hex + 2 * size, "%2hhx", &bytes[size]))
        size++;
    return size;
}

static void assert_written(vt_serializer *serializer, const char *hex)
{
    uint8_t expected[MAX_SAMPLE_SIZE];
    size_t size;
    uint8_t *bytes = vt_serializer_release(serializer, &size);
    assert_int_equal(size, from_hex(hex, expected));
    assert_memory_equal(bytes, expected, size);
    free(bytes);
    vt_serializer_dispose(serializer);
}

static void assert_serializes_to(vt_value value, const char *hex)
{
    vt_serializer *serializer = vt_serializer_new(iso, NULL);
    vt_serializer_write_header(serializer);
    assert_true(vt_serializer_write_value(serializer, value));
    assert_written(serializer, hex);
}

static vt_value deserialize(const uint8_t *bytes, size_t size, const vt_deserializer_options *options)
{
    vt_deserializer *deserializer = vt_deserializer_new(iso, bytes, size, options);
    vt_value value =
        vt_deserializer_read_header(deserializer) ? vt_deserializer_read_value(deserializer) : NULL;
    vt_deserializer_dispose(deserializer);
    return value;
}

static void writes_and_reads_what_v8_does(void **state)
{
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        uint8_t bytes[MAX_SAMPLE_SIZE];
        assert_serializes_to(run(samples[i].source), samples[i].hex);
        assert_serializes_to(deserialize(bytes, from_hex(samples[i].hex, bytes), NULL), samples[i].hex);
    }
}

static void survives_damage(void **state)
{
    unsigned seed = 1;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        uint8_t bytes[MAX_SAMPLE_SIZE];
        size_t size = from_hex(samples[i].hex, bytes);
        for (size_t at = 2; at < size; at++) {
            vt_scope scope = vt_scope_open(iso);
            vt_try_catch try_catch;
            vt_try_begin(iso, &try_catch);
            // A buffer whose view is cut off is still a whole value.
            vt_value start = deserialize(bytes, at, NULL);
            assert_true(start ? vt_kind_of(start) == VT_ARRAY_BUFFER : try_catch.has_caught);
            uint8_t original = bytes[at];
            bytes[at] = at % 2 ? (uint8_t)rand_r(&seed) : bytes[(size_t)rand_r(&seed) % size];
            assert_true(deserialize(bytes, size, NULL) || try_catch.has_caught);
            bytes[at] = original;
            vt_try_end(iso, &try_catch);
            vt_scope_close(iso, scope);
        }
    }
    assert_throws(deserialize((const uint8_t *)"\xFF\x10_", 3, NULL),
                  "Error: Unable to deserialize cloned data due to invalid or unsupported version.");
    assert_throws(deserialize((const uint8_t *)"\xFF\x0F^\x00", 4, NULL),
                  "Error: Unable to deserialize cloned data.");
}

static void refuses_what_cannot_be_cloned(void **state)
{
    vt_serializer *serializer = vt_serializer_new(iso, NULL);
    assert_throws(vt_serializer_write_value(serializer, run("[() => 1]")),
                  "Error: () => 1 could not be cloned.");
    assert_throws(vt_serializer_write_value(serializer, run("new SharedArrayBuffer(1)")),
                  "Error: #<SharedArrayBuffer> could not be cloned.");
    assert_throws(vt_serializer_write_value(serializer, run("({get a() { throw 'no' }})")), "no");
    vt_serializer_dispose(serializer);
}

static vt_maybe has_mark(vt_isolate *isolate, vt_value object, void *data)
{
    return vt_object_has(isolate, object, string("mark"));
}

static void write_mark(vt_isolate *isolate, vt_serializer *serializer, vt_value object, void *data)
{
    vt_serializer_write_integer(serializer, 300);
    vt_serializer_write_value(serializer, vt_object_get_named(isolate, object, "mark"));
}

static vt_value read_mark(vt_isolate *isolate, vt_deserializer *deserializer, void *data)
{
    uint64_t integer;
    assert_true(vt_deserializer_read_integer(deserializer, &integer) && integer == 300);
    return vt_array_new(isolate, 1, (vt_value[]){vt_deserializer_read_value(deserializer)});
}

static void passes_host_objects_and_transfers(void **state)
{
    static const char hex[] = "ff0f41045cac0241014902240001"
                              "5e01"
                              "5e02"
                              "7407"
                              "240004";
    vt_serializer *serializer = vt_serializer_new(
        iso, &(vt_serializer_options){.is_host_object = has_mark, .write_host_object = write_mark});
    vt_serializer_transfer_buffer(serializer, 7, run("buffer = new ArrayBuffer(3)"));
    vt_serializer_write_header(serializer);
    assert_true(vt_serializer_write_value(serializer, run("o = {mark: [1]}; [o, o, o.mark, buffer]")));
    assert_written(serializer, hex);

    uint8_t bytes[MAX_SAMPLE_SIZE];
    vt_deserializer *deserializer = vt_deserializer_new(
        iso, bytes, from_hex(hex, bytes), &(vt_deserializer_options){.read_host_object = read_mark});
    vt_deserializer_transfer_buffer(deserializer, 7, run("buffer"));
    assert_int_equal(vt_deserializer_read_header(deserializer), 15);
    vt_value check = run("([a, b, c, d]) => a === b && a[0] === c && d === buffer"),
             copy = vt_deserializer_read_value(deserializer);
    assert_text(vt_function_call(iso, check, vt_undefined(), 1, &copy), "true");
    vt_deserializer_dispose(deserializer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {API_TEST(writes_and_reads_what_v8_does), API_TEST(survives_damage),
                                       API_TEST(refuses_what_cannot_be_cloned),
                                       API_TEST(passes_host_objects_and_transfers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
