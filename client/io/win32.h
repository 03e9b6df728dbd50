/* Windows' own headers, with as few of their macros as will do. Empty elsewhere. */
#ifndef CLIENT_IO_WIN32_H
#define CLIENT_IO_WIN32_H
#ifdef _WIN32
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#ifndef NOGDI
#define NOGDI
#endif
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#endif
#endif
