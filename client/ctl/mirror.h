/* A folder that `pull` writes. As with `atlasd build`, its list names the files that are ours, and
 * no other is replaced or removed. Sets of paths are the keys of JSON objects. Whatever fails has
 * complained. */
#ifndef CTL_MIRROR_H
#define CTL_MIRROR_H
#include "client/ctl/atlasctl.h"
#include "client/io/text.h"

struct mirror {
    const char *folder;
    char *location; /* Of the folder, once it is open. */
    int lock;
    const json_t *guarded;
    json_t *owned;          /* The list. What mirror_finish wrote has its CRC-32 for a value. */
    struct text part, path; /* Of the file being written, and the last one looked at. */
    FILE *output;
    unsigned long checksum; /* Of the output so far. */
};

/* `guarded` is a borrowed list of the daemon's folders, which are kept as they are. */
bool mirror_open(struct mirror *mirror, const char *folder, const json_t *guarded);
void mirror_close(struct mirror *mirror); /* Also after a failed open. */

/* Lists the paths before they are written, so that a pull that is cut off disowns nothing. Fails if
 * someone else's file has one of them, or the way to one leads through a link or into the art. */
bool mirror_claim(struct mirror *mirror, json_t *paths);

/* Whether the file is still as mirror_finish left it, in this pull or an earlier one. */
bool mirror_has_intact(struct mirror *mirror, const char *path);

/* A file is written piece by piece, and appears when it is given its path. */
bool mirror_write(struct mirror *mirror, const void *data, size_t size);
bool mirror_finish(struct mirror *mirror, const char *path);
bool mirror_put_text(struct mirror *mirror, const char *path,
                     const char *text); /* If it differs. */

bool mirror_write_list(struct mirror *mirror);
bool mirror_keep_only(struct mirror *mirror, json_t *paths);

#endif
