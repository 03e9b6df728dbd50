/* Fits a palette to weighted points. Private to the quantiser. */
#ifndef LOSSY_CLUSTER_H
#define LOSSY_CLUSTER_H
#include "lossy/palette.h"

struct sample {
    float4 point;
    float weight;   /* Above 0. */
    bool is_opaque; /* It then only ever has an opaque entry. */
    uint8_t entry;
};

struct samples {
    struct sample *items;
    int count;
};

/* The least error for the entries comes of giving common colours most of them. The least for the
 * file's size comes of spreading them more evenly, which also serves rare colours better. */
enum thrift { SAVE_ENTRIES, SAVE_BYTES };

/* Each leaves the palette linked, and every sample with its nearest entry. */

/* From nothing, the fewest entries that give each sample one. */
void cluster_start(struct palette *palette, struct samples samples);

/* Adds entries where they lessen the error most, up to `count` in all while any does. */
void cluster_grow(struct palette *palette, struct samples samples, int count, enum thrift thrift);

/* Merges the pairs of entries that would be least missed, down to no fewer than `count`. */
void cluster_shrink(struct palette *palette, struct samples samples, int count);

/* Moves each entry to the middle of its samples, and drops those that have none. */
void cluster_settle(struct palette *palette, struct samples samples);

#endif
