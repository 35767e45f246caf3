// jit_absent.c: lets the engine link without src/jit.
#include "vm/cell.h"

__attribute__((weak)) const CellInfo CompiledCode_cell = {0};
