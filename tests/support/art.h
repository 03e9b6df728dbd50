/* Test pictures, and pictures read back from what atlasd serves or builds. None of it uses the
 * daemon's own image code. Anything unexpected fails the test. Pixels are kept (keep.h). */
#ifndef SUPPORT_ART_H
#define SUPPORT_ART_H
#include <stdint.h>

#include "tests/support/daemon.h"

/* RGBA with straight alpha, rows from the top. */
struct picture {
    int width, height;
    uint8_t *pixels;
};

static inline uint8_t *pixel_at(struct picture picture, int x, int y)
{
    return picture.pixels + 4 * ((size_t)y * picture.width + x);
}

struct picture picture_blank(int width, int height);
/* Seeded colours, some of them translucent, inside a transparent margin. */
struct picture picture_draw(uint64_t seed, int width, int height, int margin);
struct picture picture_crop(struct picture picture, int x, int y, int width, int height);
void picture_paste(struct picture onto, struct picture part, int x, int y);

bool picture_equal(struct picture a, struct picture b);
bool picture_looks_equal(struct picture a, struct picture b); /* But for colour at alpha 0. */

struct blob png_of(struct picture picture);
struct blob jpeg_of(struct picture picture);
/* Draws a sprite with a margin of 2, saves it in place as a PNG, and gives it. */
struct picture save_sprite(const char *path, uint64_t seed, int width, int height);

struct picture picture_decode(struct blob png_or_jpeg);
struct picture picture_of_raw(struct blob zstd, int width, int height);

/* The number at an index of an array member, such as a frame's "rect". */
int number_in(json_t *object, const char *key, size_t index);

/* The upright, untrimmed picture of a manifest's frame, given its page. */
struct picture frame_cut(struct picture page, json_t *frame);

/* The objects of a manifest, which must be there. */
json_t *manifest_frame(json_t *manifest, const char *atlas, const char *name);
json_t *manifest_page_of(json_t *manifest, const char *atlas, const char *name);

/* A manifest's page by its `url` or its `raw`. */
struct picture served_page(struct daemon *atlasd, json_t *page);
struct picture served_raw_page(struct daemon *atlasd, json_t *page);
struct picture served_frame(struct daemon *atlasd, json_t *manifest, const char *atlas,
                            const char *name);

/* The same from `atlasd build`; `folder` is the one that holds manifest.json. */
json_t *built_manifest(const char *folder);
struct picture built_page(const char *folder, json_t *page);
struct picture built_frame(const char *folder, json_t *manifest, const char *atlas,
                           const char *name);

#endif
