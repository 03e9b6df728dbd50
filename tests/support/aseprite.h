/* Writes Aseprite files, for tests and the benchmark. It aborts when memory runs out.
 * Call ase_begin, then for each frame ase_frame and its chunks; layers go in the first frame.
 * The file is whole after every call, and the caller frees `data`. */
#ifndef SUPPORT_ASEPRITE_H
#define SUPPORT_ASEPRITE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ase_file {
    uint8_t *data;
    size_t size;
    size_t frame, chunk; /* Where the last of each starts. */
    int pixel_bytes;
};

/* All zero is a visible, opaque image layer at the top level. */
struct ase_layer {
    const char *name;
    bool is_hidden, is_background, is_reference, is_group, is_tilemap;
    int level, blend, fade; /* `fade` is 255 less the opacity. */
};

struct ase_cel {
    int layer, x, y, fade, z;
    int width, height;
    const void *pixels;    /* Or NULL, and then: */
    const uint32_t *tiles; /* Or NULL, and then: */
    int linked_frame;
};

struct ase_tag {
    const char *name;
    int from, to, direction;
};

struct ase_slice {
    int frame, bounds[4];
    const int *centre, *pivot; /* Four and two numbers, or NULL. */
    const char *name;          /* NULL is "Slice". */
    const char *data;          /* Or NULL. With it comes the colour #102030ff. */
    int hidden_from;           /* The frame of a second key, which has no area; or 0. */
};

enum { ASE_LAYER_OPACITY = 1, ASE_GROUP_BLENDING = 2 };
#define ASE_FLIP_X 0x80000000U
#define ASE_FLIP_Y 0x40000000U
#define ASE_FLIP_DIAGONAL 0x20000000U

/* `depth` is 32, 16 or 8. Index 0 is the transparent one. */
struct ase_file ase_begin(int width, int height, int depth, int flags);
void ase_frame(struct ase_file *file, int milliseconds);
void ase_layer(struct ase_file *file, struct ase_layer layer);
void ase_cel(struct ase_file *file, struct ase_cel cel);
void ase_tags(struct ase_file *file, const struct ase_tag *tags, int count);
void ase_slice(struct ase_file *file, struct ase_slice slice);
void ase_palette(struct ase_file *file, const uint8_t *rgba, int count);
void ase_colour_profile(struct ase_file *file, const void *icc, size_t size);
/* The one that tilemap layers use: square tiles, one below the other. */
void ase_tileset(struct ase_file *file, const void *pixels, int side, int count);

/* A whole file of one layer, with a frame of 100 ms for each RGBA picture. */
struct ase_file ase_of_frames(int width, int height, const uint8_t *const *frames, int count);

#endif
