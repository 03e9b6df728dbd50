/* Any asset as one file, for those who ask for it by its plain name. It only reads the snapshot.
 * Any thread. */
#ifndef PUBLISH_WHOLE_FILE_H
#define PUBLISH_WHOLE_FILE_H
#include "publish/content.h"

/* False if the snapshot has no such name. The caller releases the content. */
bool whole_file(const struct snapshot *snapshot, const char *name, struct content *content);

#endif
