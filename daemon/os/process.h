/* This process, and what can be seen of others. */
#ifndef OS_PROCESS_H
#define OS_PROCESS_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* First thing in main, with argv[0]. */
void process_init(const char *program);

int process_id(void);
bool random_fill(void *data, size_t size); /* Fit for secrets. At most 256 bytes. Sets errno. */

/* Each gives -1 where the system will not say. */
int64_t process_virtual_bytes(void);
int64_t process_resident_bytes(void);
int64_t process_open_descriptors(void);
int64_t process_descriptor_limit(void);
void process_raise_descriptor_limit(void);

/* Each is empty if it cannot be seen, and the command ends in "..." if it was cut. */
struct process_about {
    char program[32], command[180], folder[121];
};
struct process_about process_about(int pid);

/* A shared library stays loaded. Both give NULL on failure, and library_error then says why. */
void *library_open(const char *name);
void *library_find(void *library, const char *symbol);
const char *library_error(void);

/* Where this user's programs keep what can be made again. The caller frees it. NULL if the
 * environment names no such place. */
char *user_cache_folder(void);

/* For messages: our folder in it, that of the token, and why neither may be known. */
#if defined _WIN32
#define USER_CACHE_NAME "%LOCALAPPDATA%\\atlasd\\"
#define USER_STATE_NAME USER_CACHE_NAME
#define USER_FOLDERS_UNSET "LOCALAPPDATA is not set"
#elif defined __APPLE__
#define USER_CACHE_NAME "~/Library/Caches/atlasd/"
#define USER_STATE_NAME "~/Library/Application Support/atlasd/"
#define USER_FOLDERS_UNSET "HOME is not set"
#else
#define USER_CACHE_NAME "$XDG_CACHE_HOME/atlasd/"
#define USER_STATE_NAME "$XDG_STATE_HOME/atlasd/"
#define USER_FOLDERS_UNSET "HOME is not set"
#endif

#endif
