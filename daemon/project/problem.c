#include "project/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "project/names.h"

static void problem_clear(void *block)
{
    struct problem *problem = block;
    free(problem->path);
    free(problem->message);
    free(problem->rule);
}

struct problem *problem_new(enum severity severity, const char *path, int line, const char *format,
                            ...)
{
    char message[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);

    struct problem *problem = shared_new(sizeof *problem, problem_clear);
    *problem =
        (struct problem){ severity, name_printable(path), line, name_printable(message), NULL };
    return problem;
}

struct problem *problem_from(const char *path, const struct error *err)
{
    return problem_new(SEVERITY_ERROR, path, err->line, "%s", err->message);
}

void problems_put(struct map **problems, const char *key, struct problem *problem)
{
    const struct problem *old = map_get(*problems, key);
    if (!problem)
        map_remove(problems, key);
    else if (!old || old->severity != problem->severity || old->line != problem->line ||
             strcmp(old->path, problem->path) != 0 || strcmp(old->message, problem->message) != 0)
        map_set(problems, key, problem);
    release(problem);
}

void problems_collect(struct map **sorted, const struct map *problems)
{
    MAP_EACH (entry, problems) {
        const struct problem *problem = entry->value;
        char *key = xformat("%s\t%010d%s", problem->path, problem->line, problem->message);
        map_set(sorted, key, problem);
        free(key);
    }
}

size_t problems_count(const struct map *problems, enum severity severity)
{
    size_t count = 0;
    MAP_EACH (entry, problems)
        count += ((struct problem *)entry->value)->severity == severity;
    return count;
}

struct digest problems_digest(const struct map *problems, enum severity severity)
{
    struct digest digest = { 0 };
    MAP_EACH (entry, problems) {
        const struct problem *problem = entry->value;
        if (problem->severity != severity)
            continue;
        digest_mix_text(&digest, problem->path);
        digest_mix_text(&digest, problem->message);
    }
    return digest;
}

void problem_log(const struct problem *problem)
{
    if (problem->severity == SEVERITY_SKIPPED)
        return;
    enum log_level level =
        problem->severity == SEVERITY_ERROR ? LOG_LEVEL_ERROR : LOG_LEVEL_WARNING;
    if (problem->line)
        log_line(level, "%s:%d: %s", problem->path, problem->line, problem->message);
    else
        log_line(level, "%s: %s", problem->path, problem->message);
}
