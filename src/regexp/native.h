// native.h: machine code for the attempts of a hot program.
#pragma once

#include "regexp/matcher.h"

// Does what the interpreted attempt does, for subjects of one width. Null if the program is not worth it or
// the space has no room. The code refers to the program's tables.
MachineCode *regexp_compile_native(CodeSpace *space, const RegExpProgram *program, bool is_wide);
