// faults_test.c: a broad script meets a fault at its first allocation or poll, then its second, and so on.
//
// Each time it must end cleanly, the same context must then run it to the right result, and disposing of the
// isolate must give back all that it was charged. The linker routes the allocation functions through this
// file.
#include "api/api.h"
#include "script_host.h"

static const char *const pieces[] = {
    "class A { #x = [1, 2]; static y = 'y'; get x() { return this.#x } } class B extends A { z = super.x }"
    "return new B().z + A.y",
    "const o = {}; for (let i = 0; i < 300; i++) o['key' + i] = i; delete o.key7; let s = 0;"
    "for (const k in o) s += o[k]; return s + Object.entries(Object.freeze({...o})).length",
    "const a = []; for (let i = 0; i < 1500; i++) a.push(i % 7 ? i : {i}); a.shift(); a.unshift(1, 2); "
    "a.splice(5, 0, ...a);"
    "a[1e7] = 1; a.length = 900; return a.concat(a).filter(x => x > 0).sort((x, y) => y - x).flatMap(x => "
    "[x]).join().length",
    "let s = ''; for (let i = 0; i < 900; i++) s += i + '\\u00e9\\u0394'; const o = {[s]: 1};"
    "return encodeURI(s.toUpperCase().normalize('NFD').padEnd(9000).replaceAll('1', "
    "'$&$&')).split('%').length + o[s + '']",
    "const s = 'ab12 '.repeat(900); return s.replace(/(?<w>[a-z]+)(\\d+)/g, (m, w) => w).length +"
    "[...s.matchAll(/\\p{L}{2}/dgu)].length + /^(?:(a+)+|b)*$/.test('a'.repeat(600) + 'c') + "
    "s.split(/\\s/).length",
    "const a = Array.from({length: 300}, (_, i) => ({i, s: 'x' + i, n: [i / 3]}));"
    "return JSON.parse(JSON.stringify(a, null, 2), (k, v) => v).length",
    "const m = new Map, w = new WeakMap, r = new FinalizationRegistry(Boolean);"
    "for (let i = 0; i < 600; i++) { const k = {}; m.set(k, i); w.set(k, m); r.register(k, i, m) }"
    "return new Set(m.values()).union(new Set([-1])).size + Map.groupBy(m, e => e[1] % 9).size + "
    "r.unregister(m)",
    "const b = new ArrayBuffer(8, {maxByteLength: 1e5}); b.resize(8e4); const a = new "
    "Float64Array(b).fill(2);"
    "return a.toSorted().map(x => x + 1)[9] + new Uint8Array(b.transfer(9000)).toBase64().length",
    "return BigInt(String(7n ** 30000n / 3n ** 900n)) % 1000n",
    "function* g(n) { try { while (n) yield* [n--] } finally { using r = {[Symbol.dispose]() {}} } }"
    "return g(900).map(x => x * 2).drop(3).windows(2).toArray().length + [...Iterator.zip([g(3), g(4)])]",
    "async function* g() { for (let i = 0; i < 40; i++) yield await i }"
    "Promise.all([Array.fromAsync(g()), Promise.any([1]), ...Array(700).keys()]).then(Boolean); return 1",
    "function f(a) { with ({b: 2}) return eval('var c = a + b; () => c + arguments.length')() }"
    "return f(1) + Function('a', 'return `${a}`')(2) + f.bind(0, ...Array(700).keys())()",
    "try { new Proxy({}, {get(t, k) { return null[k] }}).x } catch (e) { return e.message + e.stack.length }",
    "function add(p, q) { return {x: p.x + q.x} } let p = {x: 0};"
    "for (let i = 0; i < 3000; i++) p = add(p, i == 2500 ? {y: 0, x: 0.5} : {x: i}); return p.x + new "
    "Date(0).toISOString()",
    // What a pass that was cut short leaves behind stays in `kept` for the next run.
    "const k = globalThis.kept ||= {s: 'ab\\u0394'.repeat(4e4) + '\\n', a: [], set: new Set}; k.a.length = "
    "11e4;"
    "for (let i = 0; i < 2100; i += 700) k.set = k.set.union(new Set(new Int32Array(i).keys()));"
    "return k.s.lastIndexOf('b') + JSON.parse(JSON.stringify(k.s.padEnd(3e5))).length + k.set.size +"
    "[...k.a.fill(2)].concat(k.a).lastIndexOf(2) + eval(`/*${k.s}*/'${k.s.trim()}\\\\n'`).length",
};

typedef enum { REFUSE_MEMORY, TERMINATE_AT_ALLOCATION, TERMINATE_AT_POLL } Fault;

static Fault fault;
static Guard *guard; // of the isolate under test
static uint64_t countdown;

static bool is_due(void) { return countdown && --countdown == 0; }

static bool refuses(Guard *of)
{
    if (of != guard || fault == TERMINATE_AT_POLL || !is_due())
        return false;
    if (fault == TERMINATE_AT_ALLOCATION)
        guard_interrupt(guard, INTERRUPT_TERMINATE);
    return fault == REFUSE_MEMORY;
}

// A request that cannot fail is granted, as it is past the limit.
static void note_request(Guard *of)
{
    if (refuses(of))
        guard_interrupt(guard, INTERRUPT_OUT_OF_MEMORY);
}

#define WRAP(Type, name, ...)        \
    Type __real_##name(__VA_ARGS__); \
    Type __wrap_##name(__VA_ARGS__); \
    Type __wrap_##name(__VA_ARGS__)

WRAP(bool, guard_try_charge, Guard *of, size_t size)
{
    return !refuses(of) && __real_guard_try_charge(of, size);
}
WRAP(void *, guard_try_calloc, Guard *of, size_t size)
{
    return refuses(of) ? NULL : __real_guard_try_calloc(of, size);
}
// A termination comes after the allocation, and so meets the pass that fills the cell.
WRAP(void *, heap_try_alloc_slow, Heap *heap, size_t size)
{
    if (fault == REFUSE_MEMORY && refuses(heap->guard))
        return NULL;
    void *cell = __real_heap_try_alloc_slow(heap, size);
    if (fault != REFUSE_MEMORY)
        note_request(heap->guard);
    return cell;
}
WRAP(void *, heap_alloc_slow, Heap *heap, size_t size)
{
    return note_request(heap->guard), __real_heap_alloc_slow(heap, size);
}
WRAP(void *, guard_alloc, Guard *of, size_t size) { return note_request(of), __real_guard_alloc(of, size); }
WRAP(void, guard_charge, Guard *of, size_t size) { note_request(of), __real_guard_charge(of, size); }

// A request from the host that renews itself makes every poll come here.
static void count_poll(Isolate *iso)
{
    guard_interrupt(&iso->guard, is_due() ? INTERRUPT_TERMINATE : countdown ? INTERRUPT_HOST_REQUEST : 0);
}

WRAP(void, isolate_destroy, Isolate *iso)
{
    __real_isolate_destroy(iso);
    assert_int_equal(iso->guard.memory_used, 0);
}

// False once the script ends before the fault comes.
static bool survives_fault(vt_platform *platform, const char *source, const char *expected, uint64_t position)
{
    vt_isolate *iso = open_isolate(platform, 0);
    Isolate *engine = &api_of(iso)->engine;
    HostHooks hooks = *engine->host;
    hooks.handle_interrupt = count_poll;
    engine->host = &hooks;
    guard = &engine->guard;
    countdown = position;
    if (fault == TERMINATE_AT_POLL)
        guard_interrupt(guard, INTERRUPT_HOST_REQUEST);
    Outcome outcome = run_script(iso, source);
    bool has_struck = !countdown;
    countdown = 0;
    bool is_error = fault == REFUSE_MEMORY && strstr(outcome.text, "RangeError");
    if (!is_error && strcmp(outcome.text, "terminated") && strcmp(outcome.text, expected))
        fail_msg("fault %llu gave %s in %s", (unsigned long long)position, outcome.text, source);
    // Every other isolate is disposed of as the fault left it.
    if (position % 2) {
        vt_isolate_resume(iso);
        vt_isolate_collect_garbage(iso);
        outcome = run_script(iso, source);
        if (strcmp(outcome.text, expected))
            fail_msg("after fault %llu, %s from %s", (unsigned long long)position, outcome.text, source);
    }
    vt_isolate_dispose(iso);
    return has_struck;
}

// Past this many, each fault comes a little further after the last: by then the scripts are in their loops.
static uint64_t dense_faults = 150;

static void try_every_position(Fault kind)
{
    static const vt_platform_options tiers[] = {
        {.jitless = true, .verify_heap = true},
        {.has_jit_threshold = true, .jit_threshold = 50, .verify_heap = true}};
    fault = kind;
    for (size_t i = 0; i < ARRAY_LENGTH(pieces) * ARRAY_LENGTH(tiers); i++) {
        char source[600];
        snprintf(source, sizeof source, "(function () { %s })()", pieces[i / ARRAY_LENGTH(tiers)]);
        vt_platform *platform = vt_platform_new(&tiers[i % ARRAY_LENGTH(tiers)]);
        vt_isolate *iso = open_isolate(platform, 0);
        Outcome expected = run_script(iso, source);
        vt_isolate_dispose(iso);
        if (strstr(expected.text, "Error"))
            fail_msg("%s from %s", expected.text, source);
        for (uint64_t position = 1; survives_fault(platform, source, expected.text, position);)
            position += position < dense_faults ? 1 : position / 16;
        vt_platform_dispose(platform);
    }
}

static void any_allocation_may_fail(void **unused) { try_every_position(REFUSE_MEMORY); }
static void termination_may_come_at_any_allocation(void **unused)
{
    try_every_position(TERMINATE_AT_ALLOCATION);
}
static void termination_may_come_at_any_poll(void **unused) { try_every_position(TERMINATE_AT_POLL); }

int main(int argc, char **argv)
{
    if (argc > 1)
        dense_faults = strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(termination_may_come_at_any_allocation),
        cmocka_unit_test(termination_may_come_at_any_poll),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
