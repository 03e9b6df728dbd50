/* Fills bins with shelves. Each shelf is the fullest of several tries, and the gaps that its slots
 * leave are filled in turn. Private to atlas/. */
#ifndef ATLAS_SHELVES_H
#define ATLAS_SHELVES_H
#include <stdint.h>

#include "atlas/stock.h"

struct shelves {
    struct stock stock;
    int64_t steps;      /* The work done so far, in slots put down. */
    int tries;          /* For each shelf; with 1, no choice is left to chance. */
    bool criss_cross;   /* Some shelves stand at the side of what is left. Needs rotation. */
    int64_t step_limit; /* Past it there is one try: a large shelf may lose to many small ones. */
    uint64_t seed;

    bool transpose;
    struct move *moves, *best_shelf;
    size_t move_count;
    struct rect *gaps;
};

/* The sizes of the items are those of their slots. With `transpose`, shelves stand up. */
void shelves_init(struct shelves *shelves, const struct pack_item *items, size_t count, bool rotate,
                  bool transpose);
void shelves_free(struct shelves *shelves);

/* From 0 to below `bound`, in an order that is the same on every run. */
int shelves_random(struct shelves *shelves, int bound);

/* Puts what fits of the stock in a bin, and returns the size that it covers. Stops before a shelf,
 * other than the first, that would be less than `least_percent` full and not end the stock. */
struct size shelves_fill(struct shelves *shelves, int page, struct size bin, int least_percent);

/* Sets the place of each item that was put down, in an array like the one given at the start. */
void shelves_write(const struct shelves *shelves, struct pack_item *items);

/* Returns every slot to the stock. */
void shelves_clear(struct shelves *shelves);

#endif
