/* The config's "budgets": the most that a profile, or each of some atlases, may cost. Pure. */
#ifndef PROJECT_BUDGETS_H
#define PROJECT_BUDGETS_H
#include "project/document.h"
#include "protocol/profile.h"

enum { MOST_BUDGETS = 1024 }; /* Each is tried for every atlas. */

enum resource { RESOURCE_GPU, RESOURCE_DOWNLOAD, RESOURCE_COUNT };

/* One "gpu_mib" or "download_mib". */
struct budget {
    int line;
    char *profile; /* As it is written. */
    char *atlases; /* A glob, or NULL for the whole profile. */
    enum resource resource;
    int64_t bytes;
};

struct budgets {
    struct budget *items;
    size_t count;
};

/* A field reader. Whether the profiles exist is for the caller to check. */
bool budgets_read(struct document *document, json_t *value, void *budgets);
void budgets_free(struct budgets *budgets);

/* Whether the profile has the budget's base, and each setting that the budget's name states. */
bool budget_applies(const struct budget *budget, const struct profile *profile);

#endif
