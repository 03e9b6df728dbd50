/* What the C libraries of Linux and macOS have, and that of Windows lacks. The build includes this
 * at the top of each of the daemon's files. */
#ifndef OS_WINDOWS_LIBC_H
#define OS_WINDOWS_LIBC_H
#include <errno.h>
#include <string.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define howmany(number, step) (((number) + (step)-1) / (step))
#define powerof2(number) ((((number)-1) & (number)) == 0)
#define roundup(number, step) (howmany(number, step) * (step))

#ifndef ESTALE
#define ESTALE 1000
#endif

#define memmem windows_memmem /* libplist exports one of its own. */
void *memmem(const void *data, size_t size, const void *wanted, size_t wanted_size);
char *stpcpy(char *to, const char *from);
char *strcasestr(const char *text, const char *wanted);
char *strndup(const char *text, size_t most);
char *strsep(char **rest, const char *separators);
const char *strsignal(int number); /* Here, of what child_end gives for a crash. */

/* The system's has no words for the errors of sockets, among others. */
#define strerror windows_strerror
const char *windows_strerror(int code);

#endif
