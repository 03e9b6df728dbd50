/* Animations made from frames whose names end in a number. */
#ifndef BUILD_SEQUENCES_H
#define BUILD_SEQUENCES_H
#include "build/snapshot.h"

/* All zero is empty. */
struct sequences {
    struct map *steps;   /* Of milliseconds, by animation, number and frame. */
    struct map *changed; /* The animations whose steps are not yet in an atlas. */
};

/* The animation that a frame would be in, for the caller to free, or NULL. */
char *sequence_name(const char *atlas, const char *frame);

/* 0 milliseconds stands for a frame that is gone, or not to be animated. */
void sequences_put(struct sequences *sequences, const char *atlas, const char *frame,
                   int milliseconds);

/* Brings a map of animations up to date. */
void sequences_apply(struct sequences *sequences, struct map **animations);
void sequences_clear(struct sequences *sequences);

#endif
