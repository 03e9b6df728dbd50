/* Keeps a built folder right on every disk, though some ignore case and Windows bars some names. */
#ifndef EXPORT_SPELLINGS_H
#define EXPORT_SPELLINGS_H
#include "base/digest.h"
#include "base/map.h"
#include "export/fence.h"

/* One thread at a time uses it. */
struct spellings {
    const struct fence *fence;
    bool ignores_case;  /* The disk does. */
    struct map *listed; /* Where it does: the last build's paths, by their folded forms. */
    struct map *asked;  /* Of struct asked_output: this build's, by folded path and path. */
};

/* Once the folder has its list, which is given. */
void spellings_open(struct spellings *spellings, const struct fence *fence,
                    const struct map *listing);
void spellings_close(struct spellings *spellings);

/* Notes an output. False if this disk cannot hold it, which spellings_report then tells. */
bool spellings_add(struct spellings *spellings, const char *path, struct digest id);

/* Whether the file at an output's path is atlasd's own, under another spelling. */
bool spellings_is_own(const struct spellings *spellings, const char *path);

/* Whether a path of the last build's leads to one of this build's outputs. */
bool spellings_is_in_use(const struct spellings *spellings, const char *listed_path);

/* Renames each file and folder that is now to have another case. Counts them in *changes. On
 * failure the message names the path. */
bool spellings_rename(const struct spellings *spellings, const struct map *listing, size_t *changes,
                      struct error *err);

/* Adds to sorted problems what some system could not hold, unless they tell of it already. */
void spellings_report(const struct spellings *spellings, struct map **problems);

#endif
