/* Projects of drawn sprites, the same each time, each in a folder of its own. */
#ifndef BENCH_GENERATED_H
#define BENCH_GENERATED_H
#include "tests/bench/art.h"

/* Makes an empty project the working directory, and removes it again. */
void project_enter(void);
void project_leave(void);

int random_between(uint64_t *seed, int least, int most);

/* A shaded disc with a transparent margin. The caller frees its pixels. */
struct picture sprite_draw(uint64_t *seed, struct size size);
void sprite_write(const char *path, uint64_t *seed, struct size size);

enum { SPRITES_A_FOLDER = 100, FRAMES_AN_ANIMATION = 10 };

/* Fills ART, and gives the number of pixels. Sprite 0 is 128x128, for repainting. */
double sprites_write(bool is_one_atlas, int count);
char *sprite_path(bool is_one_atlas, int number); /* For the caller to free. */

void picture_make_unique(struct picture picture, int number); /* So that no two share a place. */

/* Fills ART with copies of the bench's art. Each has atlases of its own, as in `0-hero`. */
enum { ART_COPIES = 15 }; /* Of the bench set, that makes 28,000 sprites. */
void art_multiply(const struct bench *bench, int copies);

#endif
