/* How the memory budget is shared out. Any thread.
 *
 * It has three parts: the overhead, which is all that cannot be dropped, such as the records of
 * each sprite; what is reserved for the pictures and pages being made; and, in what those leave,
 * pixels that are kept. The overhead is measured, as the process's size less those pixels. */
#ifndef RENDER_ALLOWANCE_H
#define RENDER_ALLOWANCE_H
#include "base/workers.h"

struct allowance {
    const struct workers *workers;
    _Atomic int64_t total, overhead, reserved;
    _Atomic int64_t unseen;     /* Bytes taken since the process's size was last looked at. */
    _Atomic int64_t least_size; /* Of the process, since the overhead was measured. */

    struct lock lock;
    struct condition has_room;
    struct reservation *reservations;
};

void allowance_init(struct allowance *allowance, const struct workers *workers);
void allowance_clear(struct allowance *allowance);

int64_t allowance_for_pixels(const struct allowance *allowance);

/* For this thread, until allowance_release. Where there is no room, it waits for the other workers
 * of its pool, and goes on alone. One reservation within another adds nothing. */
void allowance_reserve(struct allowance *allowance, int64_t bytes);
void allowance_release(struct allowance *allowance);

/* Notes that about so much has been allocated, or is about to be. True if the process then passes
 * the budget, and has grown enough to be worth measuring again. */
bool allowance_is_passed(struct allowance *allowance, int64_t bytes);
/* Hands free memory back to the system, and finds the overhead. It takes milliseconds. */
void allowance_measure(struct allowance *allowance, const _Atomic int64_t *pixel_bytes);

#endif
