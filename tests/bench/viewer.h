/* A game that shows one sprite through libatlasd, with its textures in memory. */
#ifndef BENCH_VIEWER_H
#define BENCH_VIEWER_H
#include "tests/bench/art.h"

struct viewer;

/* Returns once the sprite is loaded. */
struct viewer *viewer_open(const char *url, const char *profile, const char *atlas,
                           const char *name);
/* For a profile with compressed pages. It only notes when updates come, and has no pixels. */
struct viewer *viewer_open_blind(const char *url, const char *profile, const char *atlas,
                                 const char *name);
void viewer_close(struct viewer *viewer);

/* Waits for the next texture update, and gives the clock_steady() at which its callback began. */
int64_t viewer_await_update(struct viewer *viewer);

/* The page that the sprite is on, until the next update. */
struct picture viewer_page(const struct viewer *viewer);

/* Of the sprite as the textures now have it. */
uint64_t viewer_checksum(const struct viewer *viewer);

/* Of the visible pixels in any order, so that trimming and rotation do not change it. */
uint64_t visible_checksum(struct picture picture, struct rect part);

#endif
