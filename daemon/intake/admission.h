/* Whether a file is to be read, going by its name and the rules. Pure. */
#ifndef INTAKE_ADMISSION_H
#define INTAKE_ADMISSION_H
#include "intake/skip.h"
#include "source/source.h"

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
    bool is_named;  /* By a rule that asks for it, and not for all in its folder. */
    bool is_packed; /* A rule asks for the frames of a file that is_taken_on_request. */
};

static inline bool admission_equal(struct admission a, struct admission b)
{
    return a.access == b.access && a.skip == b.skip && a.is_named == b.is_named &&
           a.is_packed == b.is_packed;
}

/* The kind to read it as. An editor's file that no rule packs is screened as an unknown one is. */
const struct source_kind *admission_kind(struct admission admission, const char *path);

/* Whether what was learnt of a file, perhaps under other rules, holds under these. */
static inline bool admission_suits(struct admission admission, const struct facts *facts)
{
    return admission.is_packed == facts->kind->is_taken_on_request;
}

/* Why a file is passed over, for the caller to release. */
struct problem *admission_refusal(const struct project *project, int root, const char *path,
                                  enum skip skip);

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
