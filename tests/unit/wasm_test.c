// wasm_test.c: WebAssembly as a host sees it: shared sources, permission, the signal handler, and limits.
#include <sys/mman.h>

#include "api_fixture.h"

// It exports a memory of one page, `load(address)`, and `spin(address)`, which loads until it finds no zero.
static const uint8_t module_bytes[] = {
    // clang-format off
    0, 'a', 's', 'm', 1, 0, 0, 0,
    1, 6, 1, 0x60, 1, 0x7F, 1, 0x7F,
    3, 3, 2, 0, 0,
    5, 3, 1, 0, 1,
    7, 24, 3, 6, 'm', 'e', 'm', 'o', 'r', 'y', 2, 0, 4, 'l', 'o', 'a', 'd', 0, 0, 4, 's', 'p', 'i', 'n', 0, 1,
    10, 25, 2, 7, 0, 0x20, 0, 0x28, 2, 0, 0x0B,
    15, 0, 0x03, 0x40, 0x20, 0, 0x28, 2, 0, 0x45, 0x0D, 0, 0x0B, 0x41, 1, 0x0B,
    // clang-format on
};
static const char try_load[] = "try { e.load(-4); } catch (error) { error.message }";

// Makes the module's exports the global `e`.
static bool instantiate(vt_isolate *isolate, vt_value module)
{
    return module &&
           vt_object_set_named(isolate, vt_context_global(isolate, vt_context_current(isolate)), "module",
                               module) &&
           run_in(isolate, "var e = new WebAssembly.Instance(module).exports");
}

static vt_value compile(vt_isolate *isolate)
{
    return vt_wasm_module_compile(isolate, module_bytes, sizeof module_bytes);
}

static void skip_without_wasm(void)
{
    if (!vt_to_boolean(run("'WebAssembly' in globalThis")))
        skip();
}

static void *use_source(void *source)
{
    vt_isolate *other = open_isolate(platform, NULL);
    bool works = instantiate(other, vt_wasm_module_from_source(other, source)) &&
                 vt_to_boolean(run_in(other, "new Int32Array(e.memory.buffer)[1] = 7; e.load(4) === 7"));
    vt_isolate_dispose(other);
    return works ? source : NULL;
}

static void a_source_outlives_its_isolate_and_serves_threads(void **state)
{
    skip_without_wasm();
    vt_isolate *first = open_isolate(platform, NULL);
    vt_wasm_source *source = vt_wasm_module_source(compile(first));
    vt_isolate_dispose(first);
    size_t size;
    assert_memory_equal(vt_wasm_source_bytes(source, &size), module_bytes, sizeof module_bytes);
    assert_int_equal(size, sizeof module_bytes);
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, use_source, source);
    vt_value module = vt_wasm_module_from_source(iso, source);
    for (int i = 0; i < 3; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_ptr_equal(result, source);
    }
    vt_wasm_source_dispose(source);
    assert_int_equal(vt_kind_of(module), VT_WASM_MODULE);
    assert_true(instantiate(iso, module));
    assert_int_equal(vt_kind_of(run("e.memory")), VT_WASM_MEMORY);
    ((uint8_t *)vt_buffer_data(iso, vt_wasm_memory_buffer(iso, run("e.memory"))))[8] = 42;
    assert_text(run("e.load(8)"), "42");
}

static bool refuse(vt_context context, vt_value source) { return false; }

static void a_host_forbids_compiling_but_not_what_it_has_compiled(void **state)
{
    skip_without_wasm();
    assert_throws(vt_wasm_module_compile(iso, module_bytes, 20),
                  "CompileError: WebAssembly.Module(): length out of bounds @+18");
    vt_wasm_source *source = vt_wasm_module_source(compile(iso));
    vt_isolate_on_wasm(iso, refuse);
    const char *refusal = "CompileError: WebAssembly.Module(): Wasm code generation disallowed by embedder";
    assert_throws(compile(iso), refusal);
    assert_throws(run("new WebAssembly.Module(new Uint8Array(8))"), refusal);
    assert_true(instantiate(iso, vt_wasm_module_from_source(iso, source)));
    vt_wasm_source_dispose(source);
}

static void no_handler_is_installed_unasked(void **state)
{
    skip_without_wasm();
    struct sigaction before, after;
    sigaction(SIGSEGV, NULL, &before);
    assert_true(instantiate(iso, compile(iso)));
    assert_text(run(try_load), "memory access out of bounds");
    sigaction(SIGSEGV, NULL, &after);
    assert_ptr_equal(before.sa_handler, after.sa_handler);
}

enum { SAW_THE_FAULT = 77 };

static void exit_on_fault(int number) { _exit(SAW_THE_FAULT); }

// Gives the status of a process in which WebAssembly faults, and then the host.
static int fault_with_handler(void (*handler)(int))
{
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, handler);
        vt_isolate *guarded =
            open_isolate(vt_platform_new(&(vt_platform_options){.allow_guard_pages = true}), NULL);
        struct sigaction action;
        if (instantiate(guarded, compile(guarded)) && vt_is_string(run_in(guarded, try_load)) &&
            sigaction(SIGSEGV, NULL, &action) == 0 && action.sa_handler != handler)
            *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
        _exit(1);
    }
    int status;
    waitpid(child, &status, 0);
    return status;
}

static void other_faults_reach_the_previous_handler(void **state)
{
    skip_without_wasm();
    assert_int_equal(WEXITSTATUS(fault_with_handler(exit_on_fault)), SAW_THE_FAULT);
    assert_int_equal(WTERMSIG(fault_with_handler(SIG_DFL)), SIGSEGV);
}

static void a_deadline_stops_a_loop(void **state)
{
    skip_without_wasm();
    tear_down(state);
    platform = vt_platform_new(&(vt_platform_options){.allow_threads = true});
    iso = open_isolate(platform, NULL);
    assert_true(instantiate(iso, compile(iso)));
    assert_true(vt_isolate_set_deadline(iso, 20));
    assert_null(run("try { e.spin(0); } finally { for (;;); }"));
    assert_int_not_equal(vt_isolate_termination(iso), VT_NOT_TERMINATED);
}

static void memories_count_towards_the_heap_limit(void **state)
{
    skip_without_wasm();
    vt_isolate_dispose(iso);
    iso = open_isolate(platform, &(vt_isolate_options){.heap_limit = 32 << 20});
    assert_true(instantiate(iso, compile(iso)));
    assert_text(run("e.memory.grow(300)"), "1");
    assert_throws(run("e.memory.grow(300)"),
                  "RangeError: WebAssembly.Memory.grow(): Maximum memory size exceeded");
    assert_throws(run("new WebAssembly.Memory({ initial: 300 })"),
                  "RangeError: WebAssembly.Memory(): could not allocate memory");
    assert_text(run("e = null; for (let i = 0; i < 20; i++) new WebAssembly.Memory({ initial: 150 "
                    "}).buffer.byteLength"),
                "9830400");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(a_source_outlives_its_isolate_and_serves_threads),
        API_TEST(a_host_forbids_compiling_but_not_what_it_has_compiled),
        API_TEST(no_handler_is_installed_unasked),
        API_TEST(other_faults_reach_the_previous_handler),
        API_TEST(a_deadline_stops_a_loop),
        API_TEST(memories_count_towards_the_heap_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
