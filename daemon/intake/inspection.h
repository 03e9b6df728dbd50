/* Reads one file of an art folder, to find out what it is. Any thread. */
#ifndef INTAKE_INSPECTION_H
#define INTAKE_INSPECTION_H
#include "intake/admission.h"
#include "intake/art_file.h"
#include "watch/writer.h"

struct inquiry {
    const struct source_kind *kind; /* By its name. */
    const char *path, *location;
    struct admission admission;
    const struct file_row *before; /* Or NULL. The same content has the same facts. */
    struct write_clues clues;
    atomic_size_t *read_count;
    bool is_awaited; /* So it is put off only if it is surely unfinished. */
    bool is_patient; /* It waits a while for a program that keeps others out of the file. */
};

/* NULL if the file is passed over, which *skip then says; or else if it is broken. */
struct art_file *inspect_file(struct art_files *all, const struct inquiry *inquiry, enum skip *skip,
                              struct error *err);

/* Whether the row is right only as long as a rule asks for the file. */
bool row_was_asked_for(const struct file_row *row);

#endif
