/* Pictures for the tests of daemon/image, and ImageMagick as a second opinion. */
#ifndef UNIT_IMAGE_FIXTURES_H
#define UNIT_IMAGE_FIXTURES_H
#include "image/sprite.h"
#include "tests/support/harness.h"

/* The caller frees each image and buffer that these return. */
struct image flat_image(int width, int height, const uint8_t *colour);

/* Rectangles of flat colour, gradients and noise, with blank space and hidden colour between. */
struct image random_image(uint64_t *seed, int width, int height);

struct buffer contents_of(const char *path);
struct image decoded(struct bytes file);
struct sprite sprite_of(const struct image *source, struct sprite_spec spec);
void save_png(const char *path, const struct image *image);

void paint(const struct image *image, struct rect area, const uint8_t *colour);

/* The largest difference in any channel. The sizes must be equal. */
int distance_between(const struct image *a, const struct image *b);

/* Says that tests are skipped if ImageMagick is not installed. */
bool have_magick(void);

/* Runs `convert` with the arguments, as the shell splits them. */
void magick(const char *arguments);

/* The same, for arguments that lack only the output. Works at 16 bits, and rounds to 8. */
struct image magick_image(const char *arguments, struct size size);

#endif
