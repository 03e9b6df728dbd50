/* The lines along which an outline's edges may run, and where one may give way to the next. */
#ifndef IMAGE_OUTLINE_CHORDS_H
#define IMAGE_OUTLINE_CHORDS_H
#include "image/outline/polygon.h"

/* More than any image's area, doubled, and small enough to add one to. */
enum { WASTE_FORBIDDEN = (1 << 30) - 1 };

/* From one point of a loop to a later one, without passing through the inside. */
struct chord {
    int from, to;
    int waste;                 /* The area between it and the loop. */
    int64_t behind, ahead;     /* How far its line is free past each end, in 65536ths of itself. */
    int first_join, last_join; /* Those that lead to it. The last is not included. */
};

/* Where the line of an earlier chord, drawn on, meets that of a later one, drawn back. */
struct join {
    int earlier;
    int waste; /* The area between the two extensions and the loop. */
};

/* A chord may also follow any that ends where it starts, with no waste. */
struct chords {
    struct loop loop;
    struct size size;
    struct chord *chords; /* In the order of `from`. The first is the loop's first edge. */
    struct join *joins;
    int count, join_count;
};

/* Finds those of one loop that stay in `size` and clear of the whole contour, which they borrow.
 * False if there are too many. They are to be freed either way. */
bool chords_find(struct chords *chords, const struct polygon *contour, int index, struct size size);
void chords_free(struct chords *chords);

/* Where one chord gives way to another, rounded. */
struct point chords_meet(const struct chords *chords, int earlier, int later);

#endif
