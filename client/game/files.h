/* Files as bytes, on the game's thread. */
#ifndef CLIENT_GAME_FILES_H
#define CLIENT_GAME_FILES_H
#include "client/model/update.h"

/* As atlasd_read, for a handle that may be NULL. */
struct atlasd_file *atlasd_files_hold(struct atlasd_file *file, atlasd_file_callback *callback,
                                      void *user);

void atlasd_files_apply(struct file_step *step);        /* Takes its bytes or its failure. */
void atlasd_files_report(struct atlasd_client *client); /* Runs the callbacks that are due. */
void atlasd_files_empty(struct atlasd_client *client);  /* Frees all bytes and readers. */

/* For a file that is known. */
bool atlasd_file_has_bytes(const struct atlasd_file *file, struct atlasd_error *error);

#endif
