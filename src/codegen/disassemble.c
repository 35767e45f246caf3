// disassemble.c: lists machine code through Capstone, which is opened on demand, or else as bytes.
#include <inttypes.h>

#include "base/os_code.h"
#include "codegen/code.h"

#if __has_include(<capstone/capstone.h>)
#include <capstone/capstone.h>

#define TEXT_OF(token) #token
#define LIBRARY_NAME(version) "libcapstone.so." TEXT_OF(version)
#define CAPSTONE(library, function) ((__typeof__(function) *)os_find_symbol(library, #function))

static bool list_instructions(const MachineCode *code, FILE *out)
{
    void *library = os_open_library(LIBRARY_NAME(CS_API_MAJOR));
    csh handle;
    if (!library || CAPSTONE(library, cs_open)(CS_ARCH_X86, CS_MODE_64, &handle) != CS_ERR_OK)
        return false;
    cs_insn *list;
    size_t count = CAPSTONE(library, cs_disasm)(handle, code->entry, code->instruction_size,
                                                (uintptr_t)code->entry, 0, &list);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "  %" PRIx64 "  %s %s\n", list[i].address, list[i].mnemonic, list[i].op_str);
    CAPSTONE(library, cs_free)(list, count);
    CAPSTONE(library, cs_close)(&handle);
    return true;
}
#else
static bool list_instructions(const MachineCode *code, FILE *out) { return false; }
#endif

void machine_code_disassemble(const MachineCode *code, FILE *out)
{
    if (list_instructions(code, out))
        return;
    for (uint32_t i = 0; i < code->instruction_size; i++)
        fprintf(out, "%02x%c", code->entry[i], i % 32 == 31 || i + 1 == code->instruction_size ? '\n' : ' ');
}
