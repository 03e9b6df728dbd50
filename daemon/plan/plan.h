/* Decides what one name becomes in one profile. Pure and quick: it reads no file. */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H
#include "plan/asset.h"

/* What a name gives, for the caller to release. The asset that stands for it has the name as its
 * key; a copy that ships besides has the name, KEY_JOIN and its path; and its frames in a further
 * atlas have the name, KEY_JOIN twice and that atlas. Renditions are left to the
 * caller. Where there is none, *why_not says why. */
struct map *plan_assets(const struct project *project, const struct profile *profile,
                        const char *name, const char **why_not);

/* The atlases that a name's frames would go to, by the rules alone, so before its file is read.
 * The caller releases the map. */
struct map *plan_likely_atlases(const struct project *project, const char *name);
bool plan_may_go_into(const struct project *project, const char *name, const struct map *atlases);

/* The same source as one file: resized and untrimmed, or as it is if that would change nothing.
 * Its rendition, too, is left to the caller. */
struct asset *plan_whole_file(const struct asset *asset);

#endif
