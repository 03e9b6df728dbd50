/* What the unit tests use of POSIX, and Windows lacks. system() runs the host's shell. */
#ifndef WINE_POSIX_H
#define WINE_POSIX_H
#include <direct.h>
#include <io.h>
#include <stdlib.h>

#define mkdir(path, mode) _mkdir(path)
#define setenv(name, value, overwrites) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")

#endif
