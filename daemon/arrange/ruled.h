/* The animations that the rule key `animations` names over a grid's cells or numbered frames. */
#ifndef ARRANGE_RULED_H
#define ARRANGE_RULED_H
#include "arrange/name_table.h"
#include "model/snapshot.h"

/* All zero is empty. A sequence is the frames whose names differ only in their numbers. */
struct ruled {
    struct map *frames;     /* Of assets, by sequence, number and frame. */
    struct map *keys;       /* Of those, by frame. */
    struct map *changed;    /* The sequences whose animations are out of date. */
    struct map *names;      /* By sequence: a map whose keys are its animations. */
    struct map *animations; /* By name. */
};

/* `number` has no leading zeros, and is "" for a frame without one. */
void ruled_add(struct ruled *ruled, const char *sequence, const char *number, const char *frame,
               const struct asset *asset);
void ruled_remove(struct ruled *ruled, const char *frame); /* If it is there. */

/* Brings `animations` up to date, adds the names that this bears on to *touched, and keeps an error
 * in *problems for each sequence that lacks a number. */
void ruled_apply(struct ruled *ruled, struct map **touched, struct map **problems);
void ruled_clear(struct ruled *ruled);

#endif
