/* Any asset as one file, for those who ask for it by its plain name. Any thread. */
#ifndef PUBLISH_WHOLE_FILE_H
#define PUBLISH_WHOLE_FILE_H
#include "publish/objects.h"

struct whole_file {
    struct digest id;
    char extension[EXTENSION_SIZE];
};

/* False if the snapshot has no such name. The object is on offer for at least a minute. */
bool whole_file_offer(struct objects *objects, const struct snapshot *snapshot, const char *name,
                      struct whole_file *file);

#endif
