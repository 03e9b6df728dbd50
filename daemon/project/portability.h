/* Names that work here, but not on every system that a team uses. Each gets a warning, on every
 * system: by itself it stops no game, since only what ships has to be opened by name. */
#ifndef PROJECT_PORTABILITY_H
#define PROJECT_PORTABILITY_H
#include "base/error.h"
#include "base/map.h"

/* Whether Windows can give a file or folder this name. If not, *err says why. */
bool portability_check_name(const char *name, struct error *err);

/* For the caller to free: a relative path up to the first name that fails that check, or NULL. */
char *portability_unholdable_start(const char *path, struct error *err);

/* The paths of the art, and of its folders. All zeros is empty. */
struct portability {
    struct map *spellings; /* Counts, by the folded path, the path and the copy. */
};

/* Adds (+1) or removes (-1) a file, and keeps the warnings in *problems in step. Files that have
 * one path in one root, but for how the disk composes its accents, differ in `copy`. */
void portability_count(struct portability *portability, int root, const char *path,
                       const char *copy, int change, struct map **problems);
void portability_clear(struct portability *portability);

/* Keeps the warnings about atlases, which are the keys of a map, in step. An atlas that is named
 * after a folder needs none where `art_problems` has the folder's. */
void portability_review_atlases(const struct map *atlases, const struct map *art_problems,
                                struct map **problems);

#endif
