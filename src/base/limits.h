// limits.h: every limit that a script can meet, with its reason and what happens past it.
#pragma once

// Bytes that one isolate may use unless the host says otherwise. Past it the script is terminated.
#define DEFAULT_HEAP_LIMIT (2048ULL * 1024 * 1024)

// Bytes of compiled sources that an isolate keeps for reuse, and at most a 32nd of its limit. Others are
// compiled again.
#define MAX_UNIT_CACHE_SIZE (32UL * 1024 * 1024)

// Code units in a string: V8's figure, which libraries probe for. RangeError.
#define MAX_STRING_LENGTH ((1U << 29) - 24)

// Arguments in one call through spread, apply or Reflect. They live in the heap, so this only bounds how
// long a refusal takes. RangeError.
#define MAX_CALL_ARGUMENTS (1U << 20)

// Bits in a BigInt. GMP cannot poll, so this bounds the time of one operation. RangeError.
#define MAX_BIGINT_BITS (1U << 22)

// Bytes of native stack that GMP may need for scratch, which it takes in proportion to its operands.
// RangeError.
#define MAX_BIGINT_STACK (256UL * 1024)

// Slots of dense element storage, 1 GB. Longer arrays are sparse.
#define MAX_DENSE_ELEMENTS (1U << 27)

// Bytes of interpreter frames: about 15,000 calls of a small function. RangeError.
#define VM_STACK_SIZE (2UL * 1024 * 1024)

// Bytes of native stack that scripts may use below the outermost API call. RangeError.
#define NATIVE_STACK_BUDGET (4UL * 1024 * 1024)

// Bytes of native stack kept free for leaf calls into libc and GMP, and for throwing the RangeError.
#define NATIVE_STACK_RESERVE (48UL * 1024)

// What a host's callback may still use for API calls that run no script: nanoseconds of processor time after
// a termination, and bytes of the reserve above. Past either, those calls fail as a script would.
#define HOST_GRACE_NANOSECONDS (10ULL * 1000 * 1000)
#define HOST_GRACE_STACK (12UL * 1024)

// Capture groups in a pattern: V8's figure. SyntaxError.
#define MAX_REGEXP_GROUPS 32767U

// Instructions in a compiled pattern, 80 MB. SyntaxError.
#define MAX_REGEXP_INSTRUCTIONS (1U << 22)

// Choice points that one match may hold, 768 MB, if the heap limit allows as much. RangeError.
#define MAX_REGEXP_BACKTRACK_ENTRIES (1U << 26)

// Entries in a Map, Set, WeakMap or WeakSet: V8's figure for the first two. RangeError.
#define MAX_COLLECTION_SIZE (1U << 24)

// Proxies that one walk along a prototype chain may pass, since they can make it endless. RangeError.
#define MAX_PROXIES_IN_CHAIN (100U * 1024)

// Bytes of native stack that the engine counts on below an API call made on a stack of unknown size.
#define SMALLEST_NATIVE_STACK (112UL * 1024)

// Bytes in a buffer, or reserved for a resizable one to grow into: 64 GB. RangeError.
#define MAX_BUFFER_LENGTH (1ULL << 36)

// Milliseconds for which Atomics.wait sleeps before it looks for a termination.
#define MAX_UNINTERRUPTED_WAIT 5

// Parameters of one function. Each has a register, and a register's number has 16 bits. SyntaxError.
#define MAX_PARAMETERS 32766

// Bytes of address space for one isolate's machine code. Past it, further functions stay interpreted.
#define CODE_SPACE_SIZE (128U * 1024 * 1024)

// Bytes in one compiled frame, which is made before the stack is checked and so must fit in the reserve.
// A function that needs more stays interpreted.
#define MAX_COMPILED_FRAME_SIZE (16U * 1024)

// Blocks times long-lived values in one compiled function: 24 MB of live sets. It stays interpreted.
#define MAX_LIVE_SET_BITS (1U << 26)

// The size of a function that the JIT takes on, which bounds a compile to tens of milliseconds. Past any of
// these it stays interpreted.
#define MAX_COMPILED_UNITS 60000U
#define MAX_COMPILED_REGISTERS 1024U
#define MAX_COMPILED_HANDLERS 256U
#define MAX_GRAPH_SIZE (24U * 1024 * 1024)

#define MAX_COMPILED_NODES 200000U

// Characters in a language tag, which bounds the quadratic work of sorting its subtags. RangeError.
#define MAX_LANGUAGE_TAG_LENGTH 1000U

// Characters in a string that Temporal parses, so that parsing needs no poll. RangeError.
#define MAX_TEMPORAL_TEXT_LENGTH (1U << 20)

// Combining marks in a row, in a long text that a collator compares. ICU sorts them in quadratic time, and
// cannot poll meanwhile. RangeError.
#define MAX_COLLATED_MARKS 1000U

// Bytes in a time zone's file. The largest that IANA's data gives has 4 KB. A larger one is no zone.
#define MAX_TIME_ZONE_FILE_SIZE (64U * 1024)

// Bytes in a start-up snapshot, whose size v8.h keeps in an int. Saving a larger one is refused.
#define MAX_SNAPSHOT_SIZE 0x7FFFFFFFU

// WebAssembly's limits are those of its JavaScript API. CompileError, or RangeError for what is made at run
// time.
#define MAX_WASM_MODULE_SIZE (1U << 30)
#define MAX_WASM_DEFINITIONS 1000000U // types, functions, globals, tags, imports, exports
#define MAX_WASM_TABLES 100000U       // data segments too
#define MAX_WASM_MEMORIES 100U
#define MAX_WASM_TABLE_LENGTH 10000000U
#define MAX_WASM_PARAMETERS 1000U // results too
#define MAX_WASM_FIELDS 10000U    // operands of array.new_fixed too
#define MAX_WASM_SUBTYPE_DEPTH 63U
#define MAX_WASM_LOCALS 50000U
#define MAX_WASM_BODY_SIZE 7654321U
#define MAX_WASM_PAGES_32 65536U
#define MAX_WASM_PAGES_64 262144U
#define MAX_WASM_ARRAY_SIZE (1U << 30) // bytes; a trap

// Linear memories in the whole process, and the addresses that they reserve. Each takes two of the 65,530
// mappings that Linux allows by default, and up to 16 GB of 128 TB. The host keeps the rest. RangeError.
#define MAX_WASM_LIVE_MEMORIES 16384U
#define MAX_WASM_RESERVED_BYTES (64ULL << 40)

// Bytes in the frame of a function that checks the stack before it touches the frame, as WebAssembly's do.
#define MAX_CHECKED_FRAME_SIZE (4U * 1024 * 1024)

// A WebAssembly function's locals times its branches. Past it the locals stay in the frame, since giving
// each a value on each edge would take seconds.
#define MAX_WASM_MERGED_VALUES (1U << 23)

// Node-API calls that still succeed in an addon's callback once its script is terminated. Many addons abort
// when a call fails, so a short callback gets to finish, and only a long one is refused.
#define MAX_ADDON_CALLS_AFTER_TERMINATION 4096U
