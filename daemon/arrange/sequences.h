/* Animations made from frames whose names end in a number, and those that a source or rule names.
 */
#ifndef ARRANGE_SEQUENCES_H
#define ARRANGE_SEQUENCES_H
#include "arrange/ruled.h"

/* All zero is empty. */
struct sequences {
    struct map *steps;      /* Of milliseconds, by animation, number and frame. */
    struct map *named;      /* Of animations. Each hides a numbered one of its name. */
    struct map *giving_way; /* Keys: those of them that a numbered one hides instead. */
    struct map *changed;    /* The animations whose steps are not yet in an atlas. */
    struct map *speeds;     /* The project's, as they were last put. */
    struct ruled ruled;     /* Each hides any other of its name. */
};

/* The animation that a frame would be in, for the caller to free, or NULL. */
char *sequence_name(const char *atlas, const char *frame, const struct asset *asset,
                    const struct part *part);

/* NULL stands for a frame that is gone. */
void sequences_put(struct sequences *sequences, const char *atlas, const char *frame,
                   const struct named_part *named);

/* Adds or replaces the animation that a PART_ANIMATION describes, or removes it, given NULL. */
void sequences_put_named(struct sequences *sequences, const char *name,
                         const struct named_part *named);

void sequences_put_speeds(struct sequences *sequences, const char *atlas, struct map *speeds);

/* For the caller to release: by frame, the name of a named animation that it is in. */
struct map *sequences_named_by_frame(const struct sequences *sequences);

/* Brings a map of animations up to date, and the problems of those that rules name. */
void sequences_apply(struct sequences *sequences, const char *atlas, struct map **animations,
                     struct map **problems);
void sequences_clear(struct sequences *sequences);

#endif
