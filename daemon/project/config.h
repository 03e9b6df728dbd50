/* atlasd.json. A config is a shared block (base/memory.h) that never changes. */
#ifndef PROJECT_CONFIG_H
#define PROJECT_CONFIG_H
#include "project/atlases.h"
#include "project/budgets.h"
#include "project/document.h"
#include "project/problem.h"
#include "project/rule.h"
#include "project/variant.h"

struct config {
    struct digest digest; /* Of the text. */
    struct texts roots;   /* Paths are absolute, having been taken from the config's folder. */
    char *store, *listen; /* NULL where not set. */
    /* Why a root or the store cannot be had on this system, or NULL. Options may replace them. */
    struct problem *unusable_root, *unusable_store;
    bool require_token, poll, edit;
    int64_t memory_budget, store_budget; /* In bytes. */
    int64_t idle_profile_time;           /* In nanoseconds. */
    char *log_level;                     /* One that log_level_named knows, or NULL. */
    struct texts warm;
    struct texts origins; /* Web pages that may read what is served, besides local ones. */
    struct profile_space profiles;
    struct atlas_settings atlases;
    struct budgets budgets;
    struct variant_rules variants;
    struct ruleset *rules; /* Or NULL. */
    struct map *warnings;  /* Of problems. */
};

struct config *config_default(void);

/* `path` is where the text came from. NULL on failure, with the line where it is known. */
struct config *config_parse(const char *path, struct bytes text, struct error *err);

/* Adds one member of "rules". */
bool config_read_rule(struct document *document, json_t *members, struct ruleset *ruleset);

/* On failure err->code is 0, and the message lists what would be valid. */
bool config_profile(const struct config *config, const char *text, struct profile *profile,
                    struct error *err);

#endif
