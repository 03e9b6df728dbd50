/* Something wrong with one of the user's files. A problem is a shared block that never changes. */
#ifndef PROJECT_PROBLEM_H
#define PROJECT_PROBLEM_H
#include "base/digest.h"
#include "base/error.h"
#include "base/map.h"

/* In the message of a file that is passed over, between the reason and any advice for that file. */
#define SKIP_ADVICE "; "

enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_SKIPPED /* Listed, but not logged. */ };

struct problem {
    enum severity severity;
    char *path;
    int line; /* 0 for none. */
    char *message;
    char *rule; /* That would bring in a file that is passed over; or NULL. */
};

struct problem *problem_new(enum severity severity, const char *path, int line, const char *format,
                            ...) PRINTF_LIKE(4);
struct problem *problem_from(const char *path, const struct error *err);

/* Takes over `problem`, or removes the entry if it is NULL. An equal problem is left in place, so
 * that the map stays the same pointer while nothing is new. */
void problems_put(struct map **problems, const char *key, struct problem *problem);

/* Adds each of `problems` to *sorted, where they stand by path and line and no two are equal. */
void problems_collect(struct map **sorted, const struct map *problems);

size_t problems_count(const struct map *problems, enum severity severity);
struct digest problems_digest(const struct map *problems, enum severity severity);
void problem_log(const struct problem *problem);

#endif
