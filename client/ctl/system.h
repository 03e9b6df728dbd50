/* What atlasctl asks of the system, besides what client/io does. A call that fails sets errno. */
#ifndef CTL_SYSTEM_H
#define CTL_SYSTEM_H
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Before anything is printed. Bytes then pass as they are, and a terminal takes them for UTF-8. */
void output_init(void);

/* A link, which is not followed, is of the other kind, as a device or pipe is. */
enum file_kind { FILE_ABSENT, FILE_REGULAR, FILE_FOLDER, FILE_OTHER };
enum file_kind file_kind(const char *path);

FILE *file_create_new(const char *path);
bool file_copy_mode(const char *from, const char *to);
bool file_replace(const char *from, const char *to); /* At once. */

/* Absolute, free of links and spelled as the daemon does, for the caller to free; or NULL. */
char *folder_location(const char *folder);

/* Waits for any build or pull into the folder. Gives what to unlock, which may be -1. */
int folder_lock(const char *folder);
void folder_unlock(int lock);

/* Whether this user listens on that TCP port, and no other does. False where the system won't say.
 */
bool port_is_ours(int port);

/* If the daemon runs in a container, its pid means another program here, so the name counts too. */
bool daemon_is_running(long long pid);

void pause_for(int milliseconds);
int64_t wall_microseconds(void);

#endif
