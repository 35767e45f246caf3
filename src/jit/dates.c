// dates.c: the getters of Date in compiled code.
#include "builtins/date/date.h"
#include "jit/graph.h"

static IrNode *load_time(Graph *g, Term *date)
{
    return ir_load(&g->fn, MEM_F64, FIELD(boxed(g, date), Date, time, ALIAS_RUNTIME));
}

static Term *build_field(Graph *g, Term *date, int variant)
{
    static const struct {
        uint8_t offset, access;
    } fields[DATE_FIELD_COUNT] = {
        [DATE_YEAR] = {offsetof(Date, year), MEM_I32},
        [DATE_MONTH] = {offsetof(Date, month), MEM_U8},
        [DATE_DAY] = {offsetof(Date, day), MEM_U8},
        [DATE_HOUR] = {offsetof(Date, hour), MEM_U8},
        [DATE_MINUTE] = {offsetof(Date, minute), MEM_U8},
        [DATE_SECOND] = {offsetof(Date, second), MEM_U8},
        [DATE_MILLISECOND] = {offsetof(Date, millisecond), MEM_U16},
        [DATE_WEEKDAY] = {offsetof(Date, weekday), MEM_U8},
    };
    IrNode *cell = boxed(g, date);
    IrNode *zone =
        variant & DATE_IN_UTC
            ? ir_i32(&g->fn, FIELDS_IN_UTC)
            : apply(g, IR_ADD, load_int(g, FIELD(isolate_node(g), Isolate, zone_changes, ALIAS_RUNTIME)),
                    FIELDS_IN_FIRST_ZONE);
    Join absent = {0}, done = {0};
    join_rarely_if(g, ir_test(IR_NE, load_int(g, FIELD(cell, Date, fields_zone, ALIAS_DATE_FIELDS)), zone),
                   &absent);
    join(g, &done, NULL);
    meet(g, &absent);
    IrNode *time = load_time(g, date);
    guard(g, ir_test(IR_FEQ, time, time));
    call_helper(g, date_work_out_fields, IR_VOID, WRITES(ALIAS_DATE_FIELDS),
                NODES(isolate_node(g), cell, zone));
    join(g, &done, NULL);
    meet(g, &done);
    DateField field = variant & DATE_FIELD_MASK;
    return int_term(
        g, ir_load(&g->fn, fields[field].access, ir_at(cell, fields[field].offset, ALIAS_DATE_FIELDS)));
}

Term *build_date_method(Graph *g, const NativeFunction *function, Term *date)
{
    bool gets_field = is_date_field_getter(function);
    if (!gets_field && function->name != ATOM_getTime && function->name != ATOM_valueOf)
        return NULL;
    expect_class(g, date, CLASS_Date);
    if (gets_field)
        return build_field(g, date, as_int(function->data));
    Term *time = double_term(g, load_time(g, date));
    time->is_impure = time->often_whole = true;
    return time;
}
