/* Whether a file is to be read, going by its name and the rules. Pure. */
#ifndef INTAKE_ADMISSION_H
#define INTAKE_ADMISSION_H
#include "intake/skip.h"
#include "project/project.h"

enum access {
    ACCESS_NONE,     /* It is not opened. */
    ACCESS_SCREENED, /* Its bytes may yet show that it is to be passed over. */
    ACCESS_ASKED,    /* A rule asks for it, whatever it holds. */
    ACCESS_AS_FILE,  /* Likewise, and only as a file, so it need not be understood. */
};

/* An ignored file is read all the same if another is made from it. */
struct admission {
    enum access access;
    enum skip skip;
    bool is_named; /* By a rule that asks for it, and not for all in its folder. */
};

static inline bool admission_equal(struct admission a, struct admission b)
{
    return a.access == b.access && a.skip == b.skip && a.is_named == b.is_named;
}

/* Where a rule file or config lies. */
struct rules_place {
    int root;
    char path[];
};

/* `location` is where any link leads. `broken_rules` has the rules_place of each file of rules that
 * has no good version. */
struct admission admission_of(const struct project *project, const struct map *broken_rules,
                              int root, const char *path, const char *location);

#endif
