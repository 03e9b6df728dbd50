/* The value of the rule key `animations`, such as `idle 0-3, run 4-11 15fps, hit 14-12 12`. */
#ifndef PROJECT_RANGES_H
#define PROJECT_RANGES_H
#include <stdbool.h>
#include <stddef.h>

/* One named animation: the numbers of its cells or frames, in the order of play. */
struct range {
    char *name;
    int *numbers;
    size_t count;
    double fps; /* 0 leaves it to the rule key `fps`. */
};

struct ranges {
    struct range *items;
    size_t count;
};

static inline bool fps_is_valid(double fps)
{
    return fps >= 0.01 && fps <= 1000;
}

/* Gives NULL, or what the text should have been. The caller frees the ranges either way. */
const char *ranges_read(const char *text, struct ranges *ranges);
void ranges_free(struct ranges *ranges);

#endif
