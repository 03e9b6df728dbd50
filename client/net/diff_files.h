/* The part of a diff that is about files. The registry keeps the list of all that the source has,
 * and only those that the game holds get steps. */
#ifndef CLIENT_NET_DIFF_FILES_H
#define CLIENT_NET_DIFF_FILES_H
#include "client/model/update.h"

const char *atlasd_diff_files(struct registry *registry, json_t *files, struct update *update);
void atlasd_diff_files_delivered(struct registry *registry, struct update *update);

/* A file may be read only while a manifest stands. */
bool atlasd_diff_needs_read(struct atlasd_file *file);
const char *atlasd_diff_read(struct atlasd_file *file, struct update *update);

#endif
