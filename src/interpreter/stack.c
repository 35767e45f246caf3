// stack.c: the VM stack: getting one, pushing frames, walking it, and its part in collections.
#include "base/limits.h"
#include "base/os.h"
#include "interpreter/cache.h"
#include "interpreter/entry.h"
#include "interpreter/tier.h"

// Mapping a stack and touching its first page would double the cost of a short-lived isolate.
static _Atomic(Value *) spare_stacks[4];

static Value *take_stack(void)
{
    for (size_t i = 0; i < ARRAY_LENGTH(spare_stacks); i++) {
        Value *stack = atomic_exchange(&spare_stacks[i], NULL);
        if (stack)
            return stack;
    }
    return os_map(VM_STACK_SIZE, OS_PAGE_SIZE);
}

static void give_back_stack(Value *stack)
{
    for (size_t i = 0; i < ARRAY_LENGTH(spare_stacks); i++)
        if (atomic_compare_exchange_strong(&spare_stacks[i], &(Value *){NULL}, stack))
            return;
    os_unmap(stack, VM_STACK_SIZE);
}

Frame *first_frame(Isolate *iso)
{
    if (!iso->vm_stack) {
        iso->vm_stack = take_stack();
        iso->vm_stack_end = iso->vm_stack ? iso->vm_stack + VM_STACK_SIZE / sizeof(Value) : NULL;
    }
    return (Frame *)iso->vm_stack;
}

void vm_stack_release(Isolate *iso)
{
    if (iso->vm_stack)
        give_back_stack(iso->vm_stack);
    iso->vm_stack = iso->vm_stack_end = NULL;
}

Frame *frame_push(Isolate *iso, Code *code) { return push_frame(iso, code); }

static bool visit_frame(Frame *frame, FrameVisitor visit, void *context)
{
    const Value *registers = frame->registers;
    return !frame->pc ||
           visit(context, &(StackFrame){.code = frame->code,
                                        .callee = registers[REG_CALLEE],
                                        .receiver = registers[REG_THIS],
                                        .args = frame_arguments(frame),
                                        .offset = (uint32_t)(frame->pc - frame->code->bytecode),
                                        .is_construct = !is_undefined(registers[REG_NEW_TARGET])});
}

static void walk_stack(Isolate *iso, FrameVisitor visit, void *context)
{
    NativeCursor cursor = {__builtin_frame_address(0), iso->native_gap};
    Frame *frame = iso->frame;
    for (const Activation *activation = iso->activation;; activation = activation->outer) {
        uintptr_t until = activation ? (uintptr_t)activation : iso->heap.stack_base;
        if ((iso->tier && !iso->tier->walk_stack(iso, &cursor, until, visit, context)) || !activation)
            return;
        for (; frame && frame >= activation->entry; frame = frame->caller)
            if (!visit_frame(frame, visit, context))
                return;
    }
}

static void trace_roots(Isolate *iso, Tracer *tracer)
{
    if (iso->frame)
        trace_conservatively(tracer, iso->vm_stack, frame_end(iso->frame));
    if (iso->tier)
        iso->tier->trace_roots(iso, tracer);
}

static void clear_weak_roots(Isolate *iso, Collection collection)
{
    sweep_megamorphic_cache(iso, collection);
    if (iso->tier && collection == COLLECT_FULL)
        iso->tier->after_full_collection(iso);
}

static void destroy(Isolate *iso)
{
    if (iso->tier)
        iso->tier->destroy(iso);
    vm_stack_release(iso);
    if (iso->megamorphic_cache)
        guard_free(&iso->guard, iso->megamorphic_cache, sizeof(MegamorphicCache));
}

const Execution execution = {interpreter_enter, interpreter_resume, walk_stack,
                             trace_roots,       clear_weak_roots,   destroy};
