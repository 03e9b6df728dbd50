/* Lines for the person who runs atlasd, on standard error. Any thread. */
#ifndef BASE_LOG_H
#define BASE_LOG_H
#include "base/error.h"

enum log_level { LOG_LEVEL_ERROR, LOG_LEVEL_WARNING, LOG_LEVEL_INFO, LOG_LEVEL_DEBUG };
#define LOG_LEVEL_NAMES "error, warning, info or debug"

bool log_level_named(const char *name, enum log_level *level);
void log_set_level(enum log_level level); /* The last that is written; at first, info. */
bool log_wants(enum log_level level);

/* Control characters, which a file name may hold, are written as `?`. Never pass it a query string
 * or a header, where a token may be. */
void log_line(enum log_level level, const char *format, ...) PRINTF_LIKE(2);

#define log_error(...) log_line(LOG_LEVEL_ERROR, __VA_ARGS__)
#define log_warning(...) log_line(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_info(...) log_line(LOG_LEVEL_INFO, __VA_ARGS__)
/* Its arguments are not evaluated unless the line is wanted. */
#define log_debug(...)                                                                             \
    (log_wants(LOG_LEVEL_DEBUG) ? log_line(LOG_LEVEL_DEBUG, __VA_ARGS__) : (void)0)

/* A file that has reached this size gets the suffix, replacing the one before, and starts anew. */
enum { LOG_FILE_LIMIT = 8 << 20 };
#define LOG_OLD_SUFFIX ".old"

/* Makes the file standard error, so that a crash's last words land there too, and puts the time
 * before each line. Call it again once the file has been moved. On failure nothing changes. */
bool log_to_file(const char *path, struct error *err);

/* Hands each line to a function instead, one at a time. It must not log. */
void log_divert(void (*take)(enum log_level level, const char *line));

#endif
