// slow_paths.h: each instruction's whole meaning as a C function, for the interpreter and the JIT alike.
//
// One takes the isolate, the linked instruction, and the values of its USE operands in order. A LIST comes
// last, as Args with no header. The six that read the call's arguments take its callee and Args last. Each
// gives the value of the DEF operand, or for a conditional jump true if it is taken, or a failure. They
// record feedback and update caches. Instructions with no row here are simple enough to need no call.
#pragma once

#include "interpreter/cache.h"
#include "interpreter/feedback.h"

typedef Value SlowPath0(Isolate *iso, CodeUnit *pc);
typedef Value SlowPath1(Isolate *iso, CodeUnit *pc, Value a);
typedef Value SlowPath2(Isolate *iso, CodeUnit *pc, Value a, Value b);
typedef Value SlowPath3(Isolate *iso, CodeUnit *pc, Value a, Value b, Value c);
typedef Value SlowPathList(Isolate *iso, CodeUnit *pc, Args list);
typedef Value SlowPathFrame0(Isolate *iso, CodeUnit *pc, Value callee, Args args);
typedef Value SlowPathFrame1(Isolate *iso, CodeUnit *pc, Value a, Value callee, Args args);

SlowPath0 slow_get_global, slow_new_constant_array, slow_new_regexp, slow_get_template_object;
SlowPath1 slow_check_initialized, slow_coerce_this, slow_new_environment, slow_copy_environment,
    slow_set_global, slow_init_global, slow_get_property, slow_binary_int, slow_unary, slow_convert,
    slow_type_of, slow_compare_int, slow_jump_if_not_plain_array, slow_new_closure, slow_throw, slow_rethrow,
    slow_get_iterator, slow_for_in_prepare, slow_for_in_next;
SlowPath2 slow_set_property, slow_define_property, slow_get_element, slow_delete, slow_get_private, slow_in,
    slow_instance_of, slow_add, slow_binary, slow_compare, slow_append_element, slow_append_spread,
    slow_iterator_step, slow_to_key;
SlowPath3 slow_set_element, slow_define_element, slow_set_private, slow_define_private, slow_get_super,
    slow_call_spread, slow_construct_spread;
SlowPathList slow_concatenate, slow_new_object, slow_new_array, slow_call_runtime;
SlowPathFrame0 slow_new_arguments, slow_new_rest_array;
SlowPathFrame1 slow_new_mapped_arguments, slow_get_argument;

// For these the operands arrive as Args with their header filled in: new.target, the callee, the receiver.
// They check the callee, and name it in the error.
Value slow_call(Isolate *iso, CodeUnit *pc, Args args);
Value slow_construct(Isolate *iso, CodeUnit *pc, Args args);
// `operands` holds its three USE operands.
Value slow_apply_arguments(Isolate *iso, CodeUnit *pc, const Value *operands, Value callee, Args args);

// Names the running instruction's operand as the source does, if that is known.
COLD Value throw_bad_operand(Isolate *iso, Value operand, const char *complaint);
// Null unless the name is a lexical or an own data property of the global object.
Binding *resolve_global(Isolate *iso, GlobalCache *cache);

// By opcode; null for those with none, and for the three above.
extern void *const slow_paths[OP_COUNT];
