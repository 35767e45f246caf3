// eval.c: the eval function. Bytecode recognizes a direct eval, and never calls this for one.
#include "builtins/builtins.h"
#include "vm/compile.h"

// #sec-eval-x
static Value indirect_eval(Isolate *iso, Value receiver, Args args)
{
    Value source = arg(args, 0);
    return is_string(source) ? CALL(iso, TRY(compile_indirect_eval(iso, as_string(source))), VALUE_UNDEFINED)
                             : source;
}

const IntrinsicSpec Eval_spec = {AS_FUNCTION(ATOM_eval, indirect_eval, 1)};
