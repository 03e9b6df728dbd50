/* Seeded random edits to the sprites in ./art. */
#ifndef SYSTEM_EDITS_H
#define SYSTEM_EDITS_H
#include <stdbool.h>
#include <stdint.h>

#include "tests/support/files.h"

enum { FILES = 24 };

/* Every name that the edits use. The third atlas has so few that it comes and goes. */
extern struct file {
    const char *atlas;
    char name[32], path[40];
    bool exists;
    int seed, width, height, margin;
} files[FILES];

enum edit_kind { REPAINT, GROW, SHRINK, ADD, DELETE, RENAME, DUPLICATE, EDIT_KINDS };

struct edit {
    enum edit_kind kind;
    struct file *file, *vacant;
};

extern void (*edits_write)(const char *path, struct blob blob); /* Default: write_file. */

void edits_start(uint64_t first_seed); /* Draws half of the files. */
struct edit edit_choose(void);
void edit_apply(struct edit edit);
const char *edit_text(struct edit edit); /* Kept (keep.h). */

#endif
