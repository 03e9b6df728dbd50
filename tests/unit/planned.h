/* A project of files that exist only as their facts, and the assets that are planned from it. */
#ifndef UNIT_PLANNED_H
#define UNIT_PLANNED_H
#include "plan/plan.h"
#include "project/catalog.h"

extern struct catalog catalog;
void catalog_start(void); /* These two are a fixture. */
void catalog_end(void);

/* Its kind is by its name. `text` is searched for the names of pictures, and may be NULL. */
void put_file(const char *path, struct size size, const char *text);
void remove_file(const char *path);
void put_rules(const char *text);

struct profile profile_named(const char *text);
struct map *planned(const char *name, const char *profile); /* For the caller to release. */

#endif
