#include "base/log.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "os/console.h"
#include "os/lock.h"

static const char *const level_names[] = { "error", "warning", "info", "debug" };
static atomic_int last_level = LOG_LEVEL_INFO;

/* Nothing here needs to allocate, since running out of memory is logged too. */
static struct lock lock = LOCK_INITIALIZER(RANK_LOG);
static char file_path[4096];
static void (*diversion)(enum log_level level, const char *line);

bool log_level_named(const char *name, enum log_level *level)
{
    for (enum log_level each = LOG_LEVEL_ERROR; each <= LOG_LEVEL_DEBUG; each++) {
        if (strcasecmp(name, level_names[each]) == 0) {
            *level = each;
            return true;
        }
    }
    return false;
}

void log_set_level(enum log_level level)
{
    last_level = (int)level;
}

bool log_wants(enum log_level level)
{
    return (int)level <= last_level;
}

bool log_to_file(const char *path, struct error *err)
{
    lock_take(&lock);
    bool ok = console_send_errors(path) || error_set(err, errno, "cannot write the log %s", path);
    if (ok)
        snprintf(file_path, sizeof file_path, "%s", path);
    lock_drop(&lock);
    return ok;
}

void log_divert(void (*take)(enum log_level level, const char *line))
{
    lock_take(&lock);
    diversion = take;
    lock_drop(&lock);
}

static void make_room(void)
{
    char old_path[sizeof file_path + sizeof LOG_OLD_SUFFIX];
    snprintf(old_path, sizeof old_path, "%s" LOG_OLD_SUFFIX, file_path);
    console_rotate_errors(file_path, old_path, LOG_FILE_LIMIT);
}

static void write_stamped(enum log_level level, const char *line)
{
    int64_t now = clock_wall();
    char time[32];
    strftime(time, sizeof time, "%Y-%m-%dT%H:%M:%S",
             gmtime_r(&(time_t){ now / SECOND }, &(struct tm){ 0 }));
    make_room();
    fprintf(stderr, "%s.%03dZ %s: %s\n", time, (int)(now % SECOND / MILLISECOND),
            level_names[level], line);
}

void log_line(enum log_level level, const char *format, ...)
{
    if (!log_wants(level))
        return;
    char line[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);

    for (char *c = line; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = '?';
    lock_take(&lock);
    if (diversion)
        diversion(level, line);
    else if (*file_path)
        write_stamped(level, line);
    else if (level == LOG_LEVEL_INFO)
        fprintf(stderr, "atlasd: %s\n", line);
    else
        fprintf(stderr, "atlasd: %s: %s\n", level_names[level], line);
    fflush(stderr);
    lock_drop(&lock);
}
