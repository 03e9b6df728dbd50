/* Files as bytes, on the game's thread. */
#ifndef CLIENT_FILES_H
#define CLIENT_FILES_H
#include "client/update.h"

void atlasd_files_apply(struct file_step *step);        /* Takes its bytes or its failure. */
void atlasd_files_report(struct atlasd_client *client); /* Runs the callbacks that are due. */
void atlasd_files_empty(struct atlasd_client *client);  /* Frees all bytes and readers. */

#endif
