/* Writes PSD and PSB files, for tests and the benchmark. It aborts when memory runs out. */
#ifndef SUPPORT_PSD_H
#define SUPPORT_PSD_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum draft_mode {
    DRAFT_BITMAP,
    DRAFT_GREY,
    DRAFT_INDEXED,
    DRAFT_RGB,
    DRAFT_CMYK,
    DRAFT_DUOTONE = 8,
    DRAFT_LAB
};
enum draft_compression { DRAFT_RAW, DRAFT_RLE, DRAFT_ZIP, DRAFT_PREDICTED };
enum draft_role { DRAFT_LAYER, DRAFT_GROUP, DRAFT_DIVIDER = 3 };

/* A byte for each channel of each pixel, which is widened to the file's depth. */
struct draft_pixels {
    int x, y, width, height;
    const uint8_t *bytes;
};

/* All zero is a visible, opaque, empty layer. */
struct draft_layer {
    const uint16_t *name; /* As u"Head" is. */
    enum draft_role role;
    int fade;                   /* 255 less the opacity. */
    struct draft_pixels pixels; /* RGBA. */
    const char *mode;

    const char *block_key, *block; /* One more tagged block. */
    size_t block_size;

    struct draft_pixels mask;
    int mask_outside, mask_fade; /* The second is 255 less its density. */
    bool is_mask_disabled, is_mask_feathered;

    bool is_hidden, is_clipped, blends_if;
};

struct psd_draft {
    bool is_large;
    enum draft_mode mode;
    enum draft_compression compression;
    int depth, channels;
    struct draft_pixels flattened;
    bool says_transparent, names_channels, lacks_flattened;
    const uint8_t *palette; /* Its entry 1 is transparent. */
    const void *profile;
    size_t profile_size;
    const struct draft_layer *layers; /* From the bottom up. A group follows its members. */
    int layer_count;
};

struct psd_bytes {
    uint8_t *data; /* The caller frees it. */
    size_t size, capacity;
};

struct psd_bytes psd_write(const struct psd_draft *draft);

#endif
