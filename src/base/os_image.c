// os_image.c: finds a loaded ELF file by an address in it, and identifies it by its build ID or else its
// code.
#include "base/os_image.h"

#include <elf.h>
#include <link.h>

#include "base/hash.h"

typedef ElfW(Phdr) Segment;

// Zero if the notes have none.
static uint64_t build_id_among(const char *notes, const Segment *segment)
{
    for (size_t at = 0, alignment = MAX(segment->p_align, 4); at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
        size_t contents = ALIGN_UP(at + sizeof *note + note->n_namesz, alignment);
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            !memcmp(note + 1, "GNU", sizeof "GNU"))
            return stable_hash(notes + contents, note->n_descsz);
        at = ALIGN_UP(contents + note->n_descsz, alignment);
    }
    return 0;
}

// The base is zero in an executable that is not position-independent.
static const char *contents_of(const struct dl_phdr_info *file, const Segment *segment)
{
    return (const char *)(file->dlpi_addr + segment->p_vaddr);
}

static uint64_t identity_of(const struct dl_phdr_info *file)
{
    const Segment *end = file->dlpi_phdr + file->dlpi_phnum;
    uint64_t identity = 0;
    for (const Segment *segment = file->dlpi_phdr; segment < end; segment++)
        if (segment->p_type == PT_NOTE && (identity = build_id_among(contents_of(file, segment), segment)))
            return identity;
    for (const Segment *segment = file->dlpi_phdr; segment < end; segment++)
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
            identity += stable_hash(contents_of(file, segment), segment->p_filesz);
    return identity | 1;
}

// `found->start` is the address to look for, until this gives true.
static int take_if_containing(struct dl_phdr_info *file, size_t size, void *found)
{
    OsImage *image = found;
    uintptr_t start = UINTPTR_MAX, end = 0;
    for (const Segment *segment = file->dlpi_phdr; segment < file->dlpi_phdr + file->dlpi_phnum; segment++) {
        if (segment->p_type == PT_LOAD) {
            start = MIN(start, file->dlpi_addr + segment->p_vaddr);
            end = MAX(end, file->dlpi_addr + segment->p_vaddr + segment->p_memsz);
        }
    }
    if (image->start < start || image->start >= end)
        return false;
    *image = (OsImage){start, end - start, identity_of(file)};
    return true;
}

OsImage os_image_at(const void *address)
{
    OsImage image = {.start = (uintptr_t)address};
    return dl_iterate_phdr(take_if_containing, &image) ? image : (OsImage){0};
}
