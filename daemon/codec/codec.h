/* A format of picture file, and the list of them. Pure: no files, any thread.
 * Messages give the cause alone, such as "the PNG ends early". */
#ifndef CODEC_CODEC_H
#define CODEC_CODEC_H
#include "codec/encode.h"
#include "image/colour.h"
#include "image/orientation.h"

/* Each has a codec_NAME in this folder, and is thereby a kind of source with these extensions.
 * They are asked in this order whether they recognise a file. */
#define EACH_CODEC(DO)                                                                             \
    DO(png, ".png .apng")                                                                          \
    DO(jpeg, ".jpg .jpeg")                                                                         \
    DO(webp, ".webp")                                                                              \
    DO(gif, ".gif")                                                                                \
    DO(bmp, ".bmp")                                                                                \
    DO(qoi, ".qoi")                                                                                \
    DO(tga, ".tga")

/* Those that have a `play`. */
#define EACH_ANIMATED_CODEC(DO) DO(png) DO(webp) DO(gif)

struct image_info {
    const struct codec *codec;
    struct size size; /* Upright. */
    struct orientation orientation;
    enum colour_verdict colours;
    /* In a PNG, any that may make a browser show it otherwise. In a JPEG or WebP, any at all. */
    bool has_metadata;
    bool is_exotic;       /* Many loaders refuse it, as a JPEG of inks or in arithmetic coding. */
    uint32_t frame_count; /* Of its animation, or 0 for a still. */
};

/* Is shown each frame of an animation in turn. The picture is only lent. */
struct viewer {
    bool (*show)(void *context, const struct image *picture, int milliseconds, struct error *err);
    void *context;
};

bool animation_check_length(uint32_t frame_count, struct error *err); /* Against the limit. */

struct canvas;

struct codec {
    const char *title; /* For messages. */
    /* Only for a format that every engine, browser and SVG renderer reads. */
    const char *media_type;
    bool is_photo; /* It loses detail and has no alpha. */

    /* True also of a file of this format that is damaged or cut short. */
    bool (*recognises)(struct bytes file);
    /* See image_probe. It need not set info->codec. */
    bool (*probe)(struct bytes file, struct image_info *info, struct error *err);

    /* The pixels as they lie, with straight alpha; in sRGB if it `converts`. The caller frees them,
     * after a failure too. NULL if this build lacks the library, and `probe` then says so. */
    bool (*decode)(struct bytes file, bool converts, struct image *image,
                   struct orientation *orientation, struct error *err);

    /* Optional. Draws and shows each frame of an animation, until the canvas is finished. */
    bool (*play)(struct bytes file, struct canvas *canvas, struct error *err);

    /* Both are optional, and append to *out. The second leaves out the file's metadata. */
    bool (*encode)(struct rows rows, struct buffer *out, struct error *err);
    bool (*strip)(struct bytes file, struct buffer *out, struct error *err);
};

#define DECLARE_CODEC(name, extensions) extern const struct codec codec_##name;
EACH_CODEC(DECLARE_CODEC)

#endif
