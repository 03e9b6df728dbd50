/* Which files are not the game's content, by their names and first bytes. Pure. */
#ifndef INTAKE_SKIP_H
#define INTAKE_SKIP_H
#include "base/buffer.h"

/* Why a file is passed over. */
enum skip {
    SKIP_NONE,
    SKIP_KEY,
    SKIP_CODE,
    SKIP_EDITOR,
    SKIP_TEMPORARY,
    SKIP_HIDDEN,
    SKIP_BUILT,
    SKIP_IGNORED,
    SKIP_BROKEN_RULES,
    SKIP_BEING_WRITTEN,
};

const char *skip_message(enum skip skip);

/* Where the name leaves no doubt, so that the file need not be opened. */
enum skip skip_by_name(const char *path);

/* For the rest, from the first bytes of a file of `size`. intake/secrets.h reads on from there. */
enum skip skip_by_start(const char *path, struct bytes start, int64_t size);

#endif
