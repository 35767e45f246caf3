// attempt.inc: the backtracking machine, as the function ATTEMPT for subjects made of Unit.
//
// An instruction runs at `do_NAME`. If it pushed an entry, it resumes at `resume_NAME` when that is popped.
// Fuel is spent on each failure, each choice and each unit that a run scans, so every long match polls.

#define IS_WIDE (sizeof(Unit) == 2)
#define BY_CODE_POINTS (IS_WIDE && pc->flags & RE_CODE_POINTS)
#define IN_SET(set, index) set_contains(program, set, chars[index])
#define IS_NEXT(set, end_flag) (position < length ? IN_SET(set, position) : (pc->flags & (end_flag)) != 0)
#define GO_TO(target) goto *handlers[(pc = (target))->opcode]
#define NEXT() GO_TO(pc + 1)
#define REQUIRE(condition) \
    if (!(condition))      \
    goto do_FAIL
#define PUSH(position_, extra_)                                                   \
    do {                                                                          \
        if (UNLIKELY(top == m->stack_end) && !(top = matcher_grow_stack(m, top))) \
            return ATTEMPT_OVERFLOWED;                                            \
        *top++ = (BacktrackEntry){(uint32_t)(pc - code), (position_), (extra_)};  \
    } while (0)
#define SPEND_FUEL()                                                      \
    do {                                                                  \
        if (UNLIKELY(--m->fuel < 0) && (outcome = matcher_refuel(m)) < 0) \
            return outcome;                                               \
    } while (0)
// A surrogate pair may step over one position, but not over two.
#define POLL_IN_RUN()                                       \
    if (pass_should_stop(m->guard, (uint32_t)position | 1)) \
    return ATTEMPT_STOPPED
#define AS_HANDLER(name) &&do_##name,

int32_t ATTEMPT(Matcher *m, int32_t position)
{
    static const void *const handlers[] = {REGEXP_OPCODES(AS_HANDLER)};
    static const void *const resumers[] = {
        [RE_EXHAUSTED] = &&do_EXHAUSTED,  [RE_RUN] = &&resume_RUN,    [RE_LAZY_RUN] = &&resume_LAZY_RUN,
        [RE_SPLIT] = &&resume_SPLIT,      [RE_SAVE] = &&resume_SAVE,  [RE_CLEAR] = &&resume_CLEAR,
        [RE_COUNT_RESET] = &&resume_SAVE, [RE_COUNT] = &&resume_SAVE, [RE_MEMO] = &&resume_MEMO,
    };
    const RegExpProgram *const program = m->program;
    const RegExpInstruction *const code = program->instructions, *pc = code;
    const Unit *const chars = m->subject.chars;
    const int32_t length = (int32_t)m->subject.length;
    int32_t *const registers = m->registers;
    BacktrackEntry *top = m->stack;
    int32_t extra = 0, outcome;
    (top++)->instruction = 0;
    NEXT();

do_EXHAUSTED:
    return ATTEMPT_FAILED;
do_MATCH:
    return position;
do_FAIL:
    SPEND_FUEL();
    top--;
    pc = code + top->instruction;
    position = top->position;
    extra = top->extra;
    goto *resumers[pc->opcode];

do_UNIT:
    REQUIRE(position < length && chars[position] == pc->a);
    position++;
    NEXT();
do_CODE_POINT:
    if (IS_WIDE) {
        REQUIRE((position = matcher_take_code_point(m, pc->set, position)) >= 0);
        NEXT();
    }
do_SET:
    REQUIRE(position < length && IN_SET(pc->set, position));
    position++;
    NEXT();
do_STEP_BACK:
    if (BY_CODE_POINTS) {
        REQUIRE((position = matcher_take_code_point_before(m, pc->set, position)) >= 0);
        NEXT();
    }
    REQUIRE(position > 0 && IN_SET(pc->set, --position));
    NEXT();

    // `extra` is the least position that the run may end at.
do_RUN : {
    int32_t start = position;
    if (BY_CODE_POINTS) {
        int32_t end = position;
        bool has_enough = take_code_points(m, pc->set, pc->a, &end) == 0;
        extra = has_enough ? end : INT32_MAX;
        take_code_points(m, pc->set, pc->b - pc->a, &end);
        position = end;
    } else {
        const uint8_t *table = set_table(program, pc->set), mask = set_mask(pc->set);
        int32_t limit = position + (int32_t)MIN(pc->b, (uint32_t)(length - position));
        extra = (int32_t)MIN((uint32_t)position + pc->a, (uint32_t)INT32_MAX);
        for (uint32_t c; position < limit; position++)
            if (!((c = chars[position]) <= 0xFF ? table[c] & mask : wide_set_contains(program, pc->set, c)))
                break;
    }
    m->fuel -= position - start;
    if (pc->flags & RE_LEADS)
        m->failed_through = position;
    REQUIRE(position >= extra);
    if (pc->flags & RE_FINAL)
        NEXT();
    if (IS_NEXT(pc->other, RE_OTHER_AT_END))
        goto leave_run;
}
resume_RUN:
    do {
        REQUIRE(position > extra);
        POLL_IN_RUN();
        position -= BY_CODE_POINTS && text_splits_pair(m->subject, (uint32_t)position - 1) ? 2 : 1;
    } while (!IN_SET(pc->other, position));
leave_run:
    if (position > extra)
        PUSH(position, extra);
    NEXT();

    // `extra` is how many more characters the run may take.
do_LAZY_RUN : {
    int32_t end = position;
    m->fuel -= pc->a;
    if (BY_CODE_POINTS) {
        REQUIRE(take_code_points(m, pc->set, pc->a, &end) == 0);
    } else {
        REQUIRE(pc->a <= (uint32_t)(length - position));
        for (; end < position + (int32_t)pc->a; end++)
            REQUIRE(IN_SET(pc->set, end));
    }
    position = end;
    extra = (int32_t)(pc->b - pc->a);
    if (IS_NEXT(pc->other, RE_OTHER_AT_END))
        goto leave_lazy_run;
}
resume_LAZY_RUN : {
    int32_t start = position;
    bool found = false;
    for (int32_t next; !found && extra-- > 0; found = IS_NEXT(pc->other, RE_OTHER_AT_END)) {
        POLL_IN_RUN();
        if (BY_CODE_POINTS)
            next = matcher_take_code_point(m, pc->set, position);
        else
            next = position < length && IN_SET(pc->set, position) ? position + 1 : -1;
        if (next < 0)
            break;
        position = next;
    }
    m->fuel -= position - start;
    REQUIRE(found);
}
leave_lazy_run:
    PUSH(position, extra);
    NEXT();

do_SPLIT:
    SPEND_FUEL();
    if (!IS_NEXT(pc->set, RE_SET_AT_END))
        GO_TO(code + pc->b);
    if (!(pc->flags & RE_FINAL) && IS_NEXT(pc->other, RE_OTHER_AT_END))
        PUSH(position, 0);
    GO_TO(code + pc->a);
resume_SPLIT:
    GO_TO(code + pc->b);
do_JUMP:
    GO_TO(code + pc->a);

do_INPUT_START:
    REQUIRE(position == 0);
    NEXT();
do_LINE_START:
    REQUIRE(position == 0 || IN_SET(pc->set, position - 1));
    NEXT();
do_PEEK:
    REQUIRE(IS_NEXT(pc->set, RE_SET_AT_END));
    NEXT();
do_WORD_BOUNDARY:
    REQUIRE(((position > 0 && IN_SET(pc->set, position - 1)) != IS_NEXT(pc->set, 0)) == pc->a);
    NEXT();

do_SAVE:
    if (!(pc->flags & RE_FINAL))
        PUSH(registers[pc->a], 0);
    registers[pc->a] = position;
    NEXT();
do_CLEAR:
    PUSH(registers[pc->a], registers[pc->a + 1]);
    registers[pc->a] = registers[pc->a + 1] = -1;
    NEXT();
resume_CLEAR:
    registers[pc->a + 1] = extra;
resume_SAVE:
    registers[pc->a] = position;
    goto do_FAIL;

do_PROGRESS:
    REQUIRE(registers[pc->a] != position || (uint32_t)registers[pc->b] < pc->c);
    NEXT();
do_COUNT_RESET:
    PUSH(registers[pc->a], 0);
    registers[pc->a] = 0;
    NEXT();
do_COUNT:
    SPEND_FUEL();
    if ((uint32_t)registers[pc->a] < pc->b) {
        PUSH(registers[pc->a], 0);
        registers[pc->a]++;
    }
    NEXT();
do_JUMP_IF_BELOW:
    GO_TO((uint32_t)registers[pc->b] < pc->c ? code + pc->a : pc + 1);

do_LOOK_ENTER:
    registers[pc->a] = position;
    registers[pc->a + 1] = (int32_t)((char *)top - (char *)m->stack);
    NEXT();
do_LOOK_LEAVE:
    position = registers[pc->a];
    top = (BacktrackEntry *)((char *)m->stack + registers[pc->a + 1]);
    NEXT();
do_BACKREFERENCE:
    REQUIRE((position = matcher_take_backreference(m, pc, position)) >= 0);
    NEXT();

do_MEMO:
    extra = (int32_t)memo_state(m, pc, position);
    REQUIRE(!memo_has_failed(m->memo, (uint32_t)extra, position));
    PUSH(position, extra);
    NEXT();
resume_MEMO:
    memo_note_failure(m->memo, (uint32_t)extra, position);
    goto do_FAIL;
}
