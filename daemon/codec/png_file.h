/* A PNG's chunks, and the two decoders of its pixels. Private to codec/ and its tests. */
#ifndef CODEC_PNG_FILE_H
#define CODEC_PNG_FILE_H
#include <string.h>

#include "image/colour.h"
#include "image/kernels.h"
#include "image/orientation.h"

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
enum { PNG_SIGNATURE_SIZE = 8, PNG_HEADER_SIZE = 13, PNG_CHUNK_OVERHEAD = 12 };

enum png_colour { PNG_GREY = 0, PNG_RGB = 2, PNG_INDEXED = 3, PNG_GREY_ALPHA = 4, PNG_RGBA = 6 };

/* Points into the file's bytes. */
struct png_file {
    struct bytes file;
    struct size size;
    enum png_colour colour;
    int depth, channels;
    bool interlaced;
    bool irregular; /* Has a chunk out of place or of the wrong size, for libpng to judge. */
    struct bytes palette, transparency;
    struct bytes first_data; /* The first IDAT. Unless irregular, the others follow it at once. */
    size_t data_size;        /* Of them all. */
    struct colour_space space;
    struct orientation orientation;
    bool has_metadata;     /* As in image_info. */
    uint32_t frame_count;  /* As an APNG states it. */
    bool starts_animation; /* The picture in IDAT is also the first frame. */
};

struct png_chunk {
    char type[5];
    struct bytes body;
};

/* Takes one from the front of *rest. Only those that a still's pixels depend on are checked. */
bool png_next_chunk(struct bytes *rest, struct png_chunk *chunk, struct error *err);
bool png_chunk_check(const struct png_chunk *chunk, struct error *err); /* Its CRC. */

static inline bool png_chunk_is(const struct png_chunk *chunk, const char *type)
{
    return memcmp(chunk->type, type, 4) == 0;
}

/* True also of a file whose signature is damaged or cut short. */
bool png_file_recognise(struct bytes file);

/* Walks to the last chunk, and checks the CRC of each one that pixels depend on. */
bool png_file_parse(struct bytes file, struct png_file *png, struct error *err);

/* By whichever of the decoders below suits it. The caller frees the image. */
bool png_decode(const struct png_file *png, bool converts, struct image *image, struct error *err);

struct canvas;
bool png_play(struct bytes file, struct canvas *canvas, struct error *err); /* See struct codec. */

/* Takes the common kinds. False, with nothing to free, if this is another or anything is amiss. */
bool png_decode_fast(const struct kernels *kernels, const struct png_file *png,
                     struct image *image);

/* Takes every kind, through libpng. */
bool png_decode_any(const struct png_file *png, struct image *image, struct error *err);

/* Converts to sRGB from all 16 bits, since 8 bits of linear light would show bands. */
bool png_decode_deep(const struct png_file *png, struct image *image, struct error *err);

static inline uint32_t png_number(const uint8_t *at)
{
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

/* Without the filter byte. */
static inline size_t png_row_size(const struct png_file *png)
{
    return ((size_t)png->size.width * png->channels * png->depth + 7) / 8;
}

#endif
