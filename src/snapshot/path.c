// path.c: says where a cell that cannot be saved is, by the properties that lead to it.
//
// The path is built from its end, so one that is too long loses its start.
#include <stdio.h>

#include "snapshot/writer.h"
#include "unicode/utf.h"
#include "vm/collection.h"
#include "vm/elements.h"

enum { MAX_STEP = 80, MAX_PATH = 384 };

typedef struct {
    char text[MAX_STEP];
} Step;

#define STEP(...)                                             \
    ({                                                        \
        Step step_;                                           \
        snprintf(step_.text, sizeof step_.text, __VA_ARGS__); \
        step_;                                                \
    })
#define WORD_OF(Type, field) (offsetof(Type, field) / sizeof(uint64_t))

static Step property_step(const Object *o, uint32_t slot)
{
    Key key = shape_key_at(o->shape, slot);
    if (key_is_index(key))
        return STEP("[%u]", key_index(key));
    Value name = key_is_symbol(key) ? key_name(key)->symbol.description : key_as_word(key);
    char text[MAX_STEP - sizeof "[Symbol()]"] = "";
    if (is_string(name) && string_is_flat(as_string(name)))
        text[text_to_utf8(flat_text(as_string(name)), text, sizeof text - 1, NULL)] = '\0';
    return key_is_symbol(key) && !key_is_private(key) ? STEP("[Symbol(%s)]", text) : STEP(".%s", text);
}

static Step object_step(const Object *o, uint32_t word, const Cell *to)
{
    if (word == WORD_OF(Object, shape) && to->kind == CELL_Object)
        return (Step){".__proto__"};
    if (word >= o->shape->first_inline_word)
        return property_step(o, word - o->shape->first_inline_word);
    if (word < sizeof(Object) / sizeof(uint64_t) || object_class(o) == CLASS_Map ||
        object_class(o) == CLASS_Set)
        return (Step){""};
    bool is_environment = object_class(o) == CLASS_Function && word == WORD_OF(Function, environment);
    return is_environment ? (Step){".<captured>"} : (Step){".<internal>"};
}

static Step array_step(const Draft *array, uint32_t index)
{
    if (!array->referrer)
        return STEP("<handle %u>", index);
    const Object *owner = (const Object *)array->referrer->original;
    bool has_properties = owner->cell.kind == CELL_Object && array->referrer_word == WORD_OF(Object, slots);
    uint32_t slot = has_properties ? owner->shape->inline_count + index : 0;
    return has_properties && slot < shape_count(owner->shape) ? property_step(owner, slot) : (Step){""};
}

// From the cell through which it was reached.
static Step step_to(const Draft *to)
{
    const Draft *from = to->referrer;
    uint32_t word = to->referrer_word;
    const Cell *cell = from->original;
    switch (cell->kind) {
    case CELL_Object: return object_step((const Object *)cell, word, to->original);
    case CELL_ValueArray: return array_step(from, word - 1);
    case CELL_Elements:
        if (elements_have((const Elements *)((const Value *)cell + cell->aux), ELEMENTS_SPARSE))
            return (Step){""};
        return STEP("[%zu]", word - cell->aux - WORD_OF(Elements, items));
    case CELL_OrderedTable:
        if (word < WORD_OF(OrderedTable, entries))
            return (Step){""};
        return STEP(".<entry %zu>",
                    (word - WORD_OF(OrderedTable, entries)) / ((const OrderedTable *)cell)->entry_words);
    case CELL_Shape: return word == WORD_OF(Shape, prototype) ? (Step){".__proto__"} : (Step){""};
    case CELL_Accessor: return word == WORD_OF(Accessor, getter) ? (Step){".<get>"} : (Step){".<set>"};
    case CELL_Module: return (Step){".<module>"};
    case CELL_Realm:
        return word == WORD_OF(Realm, global)     ? (Step){".globalThis"}
               : word == WORD_OF(Realm, lexicals) ? (Step){""}
                                                  : (Step){".<context>"};
    default: return (Step){""};
    }
}

void draft_refuse(Draft *draft, const char *what)
{
    char path[MAX_PATH], *start = path + sizeof path - 1;
    *start = '\0';
    const Draft *reached = draft;
    for (; reached->referrer; reached = reached->referrer) {
        Step step = step_to(reached);
        size_t length = strlen(step.text);
        if (length > (size_t)(start - path))
            break;
        start = memcpy(start - length, step.text, length);
    }
    snapshot_fail(draft->writer->error, SNAPSHOT_UNSAVABLE, "Cannot save %s, at %s%s", what,
                  reached->referrer ? "..." : "", *start ? start + (*start == '.') : "<context>");
}

void refuse_kind(Draft *draft)
{
#define AS_NAME(name) #name,
    static const char *const class_names[] = {OBJECT_CLASSES(AS_NAME)}, *const kind_names[] = {
                                                                            "", CELL_KINDS(AS_NAME)};
    const Cell *cell = draft->original;
    Step what = cell->kind == CELL_Object ? STEP("an object of class %s", class_names[cell->subkind])
                                          : STEP("internal data of kind %s", kind_names[cell->kind]);
    draft_refuse(draft, what.text);
}
