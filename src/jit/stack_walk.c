// stack_walk.c: finds compiled frames, and those inlined in them, by frame pointers and return addresses.
#include "jit/compiled_code.h"
#include "vm/wasm_bridge.h"

static bool visit_frames(const CompiledCode *compiled, uint32_t tag, const FrameArea *area,
                         FrameVisitor visit, void *context)
{
    uint32_t receiver = tag ? compiled->snapshots[tag - 1].receivers : 0;
    for (; tag; tag = compiled->snapshots[tag - 1].parent) {
        const Snapshot *snapshot = &compiled->snapshots[tag - 1];
        const SourceFrame *source = &compiled->frames[snapshot->frame];
        StackFrame frame = {source->code, source->callee,   VALUE_UNDEFINED,
                            NO_ARGS,      snapshot->offset, source->is_construct};
        if (source->has_receiver && receiver && !snapshot->walk)
            frame.receiver = area->outgoing[receiver++];
        if (!snapshot->parent) {
            frame.args = (Args){area->arguments, area->argument_count};
            frame.callee = area->arguments[ARGS_CALLEE];
            frame.receiver = area->arguments[ARGS_RECEIVER];
            frame.is_construct = !is_undefined(args_new_target(frame.args));
        }
        if (!snapshot->walk && !visit(context, &frame))
            return false;
    }
    return true;
}

bool walk_compiled_frames(Isolate *iso, NativeCursor *cursor, uintptr_t until, FrameVisitor visit,
                          void *context)
{
    while (iso->code_space && (uintptr_t)cursor->frame < until) {
        const NativeGap *gap = cursor->gap;
        if (gap && cursor->frame >= gap->inner_frame) {
            *cursor = (NativeCursor){gap->outer_frame, gap->outer};
            continue;
        }
        void *const *link = cursor->frame;
        uintptr_t return_address = (uintptr_t)link[1];
        // The outermost engine frame leads to the host's, which may keep no frame pointer.
        cursor->frame = link[0] > cursor->frame ? link[0] : (void *)UINTPTR_MAX;
        const MachineCode *machine = code_space_find(iso->code_space, return_address);
        if (machine && machine->on_exit == take_exit &&
            !visit_frames(machine->owner, machine_code_call_tag(machine, return_address),
                          machine_code_stack_area(machine, link[0]), visit, context))
            return false;
        if (machine && !wasm_bridge.visit_frames(machine, return_address, visit, context))
            return false;
    }
    return true;
}
