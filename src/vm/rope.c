// rope.c: concatenation, and flattening the ropes that it makes.
//
// A rope is flattened into a buffer, and becomes a slice of it. A string that keeps growing gets a buffer
// with room at the ends where it grows. Whoever first extends the used part claims that room, which no
// other string can see; so a loop that appends or prepends and then reads copies each character O(1) times.
//
// Invariants:
// - A rope has at least MIN_SHARED_LENGTH characters, neither half is empty, and it is wide if a half is.
// - Concatenation may flatten its left operand unknown to compiled code, so flattening twice is harmless.
// - A rope's `cell.subkind` counts the ropes down its left side, up to LONG_CHAIN.
#include "vm/long_pass.h"
#include "vm/string_layout.h"

enum {
    // A short string that has been appended to this often is probably being built in a loop. It moves to a
    // buffer, where small pieces are appended at once and leave no chain for the collector to trace.
    LONG_CHAIN = 16,
    MAX_CHAIN_LENGTH_TO_MOVE = 4096,
    MAX_PIECE_TO_COPY = 256,
};

enum { BYTES_STRING_BUFFER = 0x53 };
enum { BUFFER_TAKES_APPENDS = 1 << 0 };

// A Bytes cell with that subkind.
typedef struct {
    Cell cell;
    char *start, *end; // the used part
    char *limit;
    char data[];
} Buffer;

static ALWAYS_INLINE Buffer *buffer_of(const String *s)
{
    bool has_buffer = s->cell.flags & STRING_SLICE && s->owner->kind == CELL_Bytes &&
                      s->owner->subkind == BYTES_STRING_BUFFER;
    return has_buffer ? (Buffer *)s->owner : NULL;
}

static ALWAYS_INLINE size_t size_of(const String *s) { return (size_t)string_length(s) << string_is_wide(s); }
static ALWAYS_INLINE char *end_of(const String *s) { return (char *)s->chars + size_of(s); }

// Sizes are in bytes. Null if memory is short.
static Buffer *buffer_try_new(Isolate *iso, size_t size, bool room_before, bool room_after)
{
    size_t room = ALIGN_UP(size < 16384 ? size + 2 * MAX_PIECE_TO_COPY : size / 2, 8);
    size_t before = room_before ? room : 0, total = before + size + (room_after ? room : 0);
    Buffer *buffer = cell_try_new(iso, CELL_Bytes, sizeof(Buffer) + total);
    if (!buffer)
        return NULL;
    buffer->cell.subkind = BYTES_STRING_BUFFER;
    buffer->cell.flags = room_after ? BUFFER_TAKES_APPENDS : 0;
    buffer->start = buffer->data + before;
    buffer->end = buffer->start + size;
    buffer->limit = buffer->data + total;
    return buffer;
}

static ALWAYS_INLINE bool write_part(const Guard *guard, const String *s, char *to, bool to_wide)
{
    if (!string_is_flat(s))
        return string_write(guard, s, to, to_wide);
    return s->chars == to || copy_text_in_slices(guard, to, to_wide, flat_text(s));
}

// Only the shorter half is written by a call, so calls nest less deeply than a length has bits.
bool string_write(const Guard *guard, const String *s, void *destination, bool to_wide)
{
    char *to = destination;
    while (!string_is_flat(s)) {
        if (UNLIKELY(string_length(s) > SLICE_LENGTH) && guard_should_stop(guard))
            return false;
        size_t left_size = (size_t)string_length(s->left) << to_wide;
        if (s->left == s->right)
            return write_part(guard, s->left, to, to_wide) &&
                   copy_in_slices(guard, to + left_size, to, left_size);
        if (string_length(s->left) < string_length(s->right)) {
            if (!write_part(guard, s->left, to, to_wide))
                return false;
            to += left_size;
            s = s->right;
        } else {
            if (!write_part(guard, s->right, to + left_size, to_wide))
                return false;
            s = s->left;
        }
    }
    return write_part(guard, s, to, to_wide);
}

// For at most MAX_PIECE_TO_COPY characters.
static ALWAYS_INLINE void write_short_part(Isolate *iso, const String *s, char *to, bool to_wide)
{
    if (LIKELY(string_is_flat(s)))
        text_copy(to, to_wide, flat_text(s));
    else
        CHECK(string_write(&iso->guard, s, to, to_wide));
}

// The leaf that holds more than half of the rope, or null. Counts the characters before it.
static const String *find_main_leaf(const String *rope, uint32_t *offset)
{
    const String *s = rope;
    *offset = 0;
    while (!string_is_flat(s)) {
        bool go_right = string_length(s->left) < string_length(s->right);
        *offset += go_right ? string_length(s->left) : 0;
        s = go_right ? s->right : s->left;
        if (string_length(s) <= string_length(rope) / 2)
            return NULL;
    }
    return s;
}

static bool claim_room(Buffer *buffer, const String *leaf, size_t before, size_t after)
{
    if (before && (leaf->chars != buffer->start || before > (size_t)(buffer->start - buffer->data)))
        return false;
    if (after && (end_of(leaf) != buffer->end || after > (size_t)(buffer->limit - buffer->end)))
        return false;
    buffer->start -= before;
    buffer->end += after;
    return true;
}

static Value flatten_into(Isolate *iso, String *rope, Buffer *buffer, char *to)
{
    TRY(terminate_unless(iso, string_write(&iso->guard, rope, to, string_is_wide(rope))));
    become_slice(iso, rope, buffer, (Text){{to}, string_length(rope), string_is_wide(rope)});
    return from_cell(rope);
}

Value string_flatten_rope(Isolate *iso, String *s)
{
    uint32_t offset;
    const String *leaf = find_main_leaf(s, &offset);
    Buffer *buffer = leaf && string_is_wide(leaf) == string_is_wide(s) ? buffer_of(leaf) : NULL;
    if (buffer) {
        size_t before = (size_t)offset << string_is_wide(s), after = size_of(s) - before - size_of(leaf);
        if (claim_room(buffer, leaf, before, after))
            return flatten_into(iso, s, buffer, (char *)leaf->chars - before);
        // Room is for the string that owns the buffer's ends, not for each that is made from a part of it.
        bool is_growing =
            (!before || leaf->chars == buffer->start) && (!after || end_of(leaf) == buffer->end);
        bool room_before = is_growing && (before || buffer->start != buffer->data);
        bool room_after = is_growing && (after || buffer->end != buffer->limit);
        buffer = buffer_try_new(iso, size_of(s), room_before, room_after);
    }
    if (!buffer && !(buffer = buffer_try_new(iso, size_of(s), false, false)))
        return throw_allocation_failure(iso, size_of(s));
    return flatten_into(iso, s, buffer, buffer->start);
}

static ALWAYS_INLINE bool either_is_wide(const String *a, const String *b)
{
    return (a->cell.flags | b->cell.flags) & STRING_WIDE;
}

// Each way to concatenate is a function of its own, so that the common ones save few registers.
static NOINLINE Value rope_new(Isolate *iso, String *left, String *right)
{
    String *rope = heap_alloc(&iso->heap, sizeof(String));
    rope->cell = (Cell){.kind = CELL_String,
                        .subkind = (uint8_t)MIN(left->cell.subkind + 1, LONG_CHAIN),
                        .flags = STRING_ROPE | (either_is_wide(left, right) ? STRING_WIDE : 0),
                        .aux = string_length(left) + string_length(right)};
    rope->left = left;
    rope->right = right;
    return from_cell(rope);
}

static ALWAYS_INLINE Value copy_both(Isolate *iso, const String *left, const String *right, bool is_wide)
{
    String *s = flat_string_try_new(iso, string_length(left) + string_length(right), is_wide);
    char *to = (char *)s->chars;
    text_copy(to, is_wide, (Text){{left->chars}, string_length(left), is_wide && string_is_wide(left)});
    to += string_length(left) << is_wide;
    text_copy(to, is_wide, (Text){{right->chars}, string_length(right), is_wide && string_is_wide(right)});
    return from_cell(s);
}

static NOINLINE Value concat_short(Isolate *iso, const String *left, const String *right)
{
    return UNLIKELY(either_is_wide(left, right)) ? copy_both(iso, left, right, true)
                                                 : copy_both(iso, left, right, false);
}

// The buffer's used part ends with `length` characters, and has room for `right`.
static ALWAYS_INLINE Value append_in_buffer(Isolate *iso, Buffer *buffer, uint32_t length, bool is_wide,
                                            const String *right)
{
    char *end = buffer->end;
    buffer->end = end + ((size_t)string_length(right) << is_wide);
    String *s = slice_new(
        iso, buffer, (Text){{end - ((size_t)length << is_wide)}, length + string_length(right), is_wide});
    write_short_part(iso, right, end, is_wide);
    return from_cell(s);
}

static NOINLINE Value move_and_append(Isolate *iso, String *left, String *right)
{
    Buffer *buffer = buffer_try_new(iso, size_of(left), false, true);
    if (!buffer)
        return rope_new(iso, left, right);
    if (string_is_flat(left)) {
        buffer_of(left)->cell.flags = 0; // so that appending to `left` again does not copy it again
        TRY(copy_memory(iso, buffer->start, left->chars, size_of(left)));
    } else {
        TRY(flatten_into(iso, left, buffer, buffer->start));
    }
    return append_in_buffer(iso, buffer, string_length(left), string_is_wide(left), right);
}

// `left` ends where its buffer's used part does.
static NOINLINE Value append(Isolate *iso, String *left, String *right)
{
    Buffer *buffer = (Buffer *)left->owner;
    if (UNLIKELY((size_t)string_length(right) << string_is_wide(left) >
                 (size_t)(buffer->limit - buffer->end)))
        return move_and_append(iso, left, right);
    return string_is_wide(left) ? append_in_buffer(iso, buffer, string_length(left), true, right)
                                : append_in_buffer(iso, buffer, string_length(left), false, right);
}

static ALWAYS_INLINE bool can_be_copied_after(const String *left, const String *right)
{
    return string_length(right) <= MAX_PIECE_TO_COPY && string_is_wide(right) <= string_is_wide(left);
}

Value string_concat(Isolate *iso, String *left, String *right)
{
    if (!string_length(left) || !string_length(right))
        return from_cell(string_length(left) ? left : right);
    uint32_t length = string_length(left) + string_length(right);
    if (length < MIN_SHARED_LENGTH)
        return concat_short(iso, left, right);
    if (UNLIKELY(length > MAX_STRING_LENGTH))
        return throw_invalid_string_length(iso);
    const Buffer *buffer = buffer_of(left);
    if (buffer && buffer->cell.flags & BUFFER_TAKES_APPENDS && end_of(left) == buffer->end &&
        can_be_copied_after(left, right))
        return append(iso, left, right);
    if (left->cell.subkind == LONG_CHAIN && length <= MAX_CHAIN_LENGTH_TO_MOVE &&
        can_be_copied_after(left, right))
        return move_and_append(iso, left, right);
    return rope_new(iso, left, right);
}

Value string_concat_all(Isolate *iso, Args strings)
{
    uint64_t length = 0;
    uint8_t flags = 0;
    for (uint32_t i = 0; i < strings.count; i++) {
        length += string_length(as_string(strings.items[i]));
        flags |= as_cell(strings.items[i])->flags;
    }
    bool is_wide = flags & STRING_WIDE;
    // A long first part is probably being appended to in a loop.
    bool copies = length > 1 && length <= MAX_PIECE_TO_COPY &&
                  string_length(as_string(strings.items[0])) < 2 * MIN_SHARED_LENGTH;
    String *flat = copies ? flat_string_try_new(iso, (uint32_t)length, is_wide) : NULL;
    if (!flat) {
        Value sum = strings.items[0];
        for (uint32_t i = 1; i < strings.count; i++)
            sum = TRY(string_concat(iso, as_string(sum), as_string(strings.items[i])));
        return sum;
    }
    char *to = (char *)flat->chars;
    for (uint32_t i = 0; i < strings.count; i++) {
        write_short_part(iso, as_string(strings.items[i]), to, is_wide);
        to += (size_t)string_length(as_string(strings.items[i])) << is_wide;
    }
    return from_cell(flat);
}
