/* Which asset's part has each name, in one atlas or among the loose files. */
#ifndef ARRANGE_NAME_TABLE_H
#define ARRANGE_NAME_TABLE_H
#include "plan/plan.h"
#include "render/rendition.h"

/* An animation may be named like a frame, so its name stands behind this, which no UTF-8 holds.
 */
#define ANIMATION_MARK '\xfe'

struct named_part {
    struct asset *asset;
    const struct part *part;
};

/* An animated picture is often a preview of the art beside it, so its animation yields its name. */
bool named_part_gives_way(const struct named_part *named);

/* All zero is empty. */
struct name_table {
    struct map *assets; /* By name; the last good one, where the newest has failed. */
    struct map *parts;  /* By the name that it gives, the asset's name and the part's number. */
    struct map *problems;
};

/* The whole name of a frame or file, from its part's. The caller frees it. */
char *name_table_name(const struct asset *asset, const char *part_name);

/* Adds or replaces an asset whose rendition is finished, or removes it, given NULL.
 * Adds to *touched each name that it had or has a part for. */
void name_table_put(struct name_table *names, const char *name, struct asset *asset,
                    struct map **touched);

/* The part that gets the name, or NULL. Reports it if there are two. */
const struct named_part *name_table_decide(struct name_table *names, const char *name);

void name_table_clear(struct name_table *names);

#endif
