/* The sections of a PSD or PSB, after Adobe's "Photoshop File Formats Specification". */
#ifndef SOURCE_PSD_FILE_H
#define SOURCE_PSD_FILE_H
#include "base/buffer.h"
#include "base/geometry.h"

/* Numbered as in the file. */
enum psd_mode {
    PSD_BITMAP,
    PSD_GREY,
    PSD_INDEXED,
    PSD_RGB,
    PSD_CMYK,
    PSD_MULTICHANNEL = 7,
    PSD_DUOTONE,
    PSD_LAB,
};

enum { PSD_MAX_CHANNELS = 56, PSD_MAX_COLOURS = 4, PSD_PALETTE_SIZE = 256 };

/* A layer's channels that are not colours. */
enum { PSD_ALPHA = -1, PSD_MASK = -2, PSD_SECOND_MASK = -3 };

/* It borrows the file's bytes. */
struct psd {
    bool is_large; /* A PSB. */
    struct size size;
    enum psd_mode mode;
    int depth;
    int colour_count;      /* Channels that make a colour. */
    int channel_count;     /* Of the flattened picture. */
    struct bytes palette;  /* All the reds, then the greens and the blues. */
    int transparent_index; /* Or -1. */
    struct bytes profile;

    int layer_count;
    struct bytes layers; /* Their records, and then their channels. */

    struct bytes flattened;
    bool lacks_flattened;    /* Those bytes are only a stand-in. */
    bool has_alpha;          /* The channel that follows its colours is its transparency. */
    bool describes_channels; /* The file has names or numbers for those that follow. */
};

bool psd_read(struct bytes bytes, struct psd *file, struct error *err);

static inline size_t psd_length_size(const struct psd *file)
{
    return file->is_large ? 8 : 4;
}

#endif
