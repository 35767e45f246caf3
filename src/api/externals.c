// externals.c: objects that carry a host's pointer, and strings whose characters the host keeps.
//
// An external string is a slice whose owner is an External. Engine code may hold on to nothing but a pointer
// to a string's characters, which keeps no cell alive if they lie outside the heap. So while the native stack
// points into a dead string's characters they linger, until another such string dies or the isolate does.
#include "api/snapshots.h"
#include "vm/string_layout.h"

typedef struct ExternalText {
    struct ExternalText *next; // while it lingers
    Text text;
    vt_string_release release;
    void *data;
} ExternalText;

// CLASS_External. `text` is null in those that scripts see.
typedef struct {
    Object object;
    void *pointer;
    ExternalText *text;
} External;

static size_t size_of(Text text) { return (size_t)text.length << text.is_wide; }

__attribute__((no_sanitize("address", "thread"))) static NOINLINE bool
callers_point_into(const Isolate *iso, const ExternalText *external)
{
    for (const uintptr_t *word = __builtin_frame_address(0); (uintptr_t)word < iso->heap.stack_base; word++)
        if (*word - (uintptr_t)external->text.chars <= size_of(external->text))
            return true;
    return false;
}

static NOINLINE bool is_in_use(const Isolate *iso, const ExternalText *external)
{
    __builtin_unwind_init(); // saves every callee-saved register in this frame
    bool found = callers_point_into(iso, external);
    KEEP_ALIVE(external); // a tail call would pop them again
    return found;
}

void api_release_external_texts(ApiIsolate *api)
{
    for (ExternalText **link = &api->lingering_texts, *external; (external = *link);) {
        if (is_in_use(&api->engine, external)) {
            link = &external->next;
            continue;
        }
        *link = external->next;
        if (external->release)
            external->release(external->data);
        guard_free(&api->engine.guard, external, sizeof *external);
    }
}

static void finalize_external(Isolate *iso, void *cell)
{
    ApiIsolate *api = api_of_engine(iso);
    ExternalText *text = ((External *)cell)->text;
    text->next = api->lingering_texts;
    api->lingering_texts = text;
    api_release_external_texts(api);
}

const ClassInfo External_class = {.size = sizeof(External), .gc.finalize = finalize_external};

// A snapshot copies the characters of an external string, and so never gets to its owner.
void describe_external(Draft *draft, void *copy) { draft_callback_data(draft, &((External *)copy)->pointer); }

vt_value vt_external_new(vt_isolate *isolate, void *pointer)
{
    API_ENTER(isolate);
    External *external = object_new(iso, CLASS_External, NULL);
    external->pointer = pointer;
    return wrap(iso, from_cell(external));
}

void *vt_external_value(vt_value external) { return ((External *)UNWRAP_CLASS(External, external))->pointer; }

vt_value vt_string_external(vt_isolate *isolate, vt_string_view view, vt_string_release release, void *data)
{
    API_ENTER(isolate);
    API_REQUIRE(view.encoding != VT_UTF8, "'text' is neither Latin-1 nor UTF-16");
    API_REQUIRE(view.characters || !view.length, "'text' has no characters");
    if (view.length > MAX_STRING_LENGTH)
        return api_handle(iso, throw_invalid_string_length(iso));
    Text text = {{view.length ? view.characters : u""}, (uint32_t)view.length, view.encoding == VT_UTF16};
    External *owner = object_new(iso, CLASS_External, NULL);
    owner->text = guard_alloc(&iso->guard, sizeof(ExternalText));
    *owner->text = (ExternalText){.text = text, .release = release, .data = data};
    heap_add_finalizer(&iso->heap, &owner->object.cell);
    heap_note_outside_allocation(&iso->heap, size_of(text));
    return wrap(iso, from_cell(slice_new(iso, owner, text)));
}

bool vt_string_is_external(vt_value string, void **data)
{
    const String *s = UNWRAP_STRING(string);
    const External *owner =
        s->cell.flags & STRING_SLICE ? as_object_of(from_cell(s->owner), CLASS_External) : NULL;
    if (!owner || string_length(s) != owner->text->text.length)
        return false;
    *data = owner->text->data;
    return true;
}
