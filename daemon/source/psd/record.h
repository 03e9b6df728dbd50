/* What a Photoshop file says of one layer. */
#ifndef SOURCE_PSD_RECORD_H
#define SOURCE_PSD_RECORD_H
#include "source/psd/cursor.h"
#include "source/psd/file.h"

/* A group is listed as a divider, its members from the bottom up, and then itself. */
enum psd_role { PSD_LAYER, PSD_GROUP, PSD_DIVIDER };

struct psd_mask {
    struct rect bounds;
    uint8_t outside, density;
    bool is_enabled, is_feathered, is_inverted;
};

/* It borrows the file's bytes. */
struct psd_record {
    enum psd_role role;
    struct bytes name;
    bool has_unicode_name; /* It is in UTF-16, big-endian. */
    struct rect bounds;
    struct bytes channel_list; /* For psd_take_channels. */
    char mode[KEY_SIZE + 1];
    uint8_t opacity, fill;
    bool is_visible, is_clipped, blends_clipped_apart;

    struct psd_mask painted_mask, vector_mask;
    bool has_vector_pixels; /* Photoshop has drawn the vector mask, and stored that too. */
    bool has_two_masks;     /* Those pixels are then of both together. */

    bool is_generated; /* A fill, a shape or a smart object, whose pixels need not be stored. */
    bool is_adjustment, is_artboard;
    bool has_effects, has_blend_if, has_knockout, leaves_channels_out;
};

/* Each is empty if the layer has no such channel. */
struct psd_channels {
    struct bytes colours[PSD_MAX_COLOURS], alpha, painted_mask, vector_mask;
};

bool psd_read_record(const struct psd *file, struct psd_cursor *in, struct psd_record *record,
                     struct error *err);

/* The layers' channels follow the last record, in the same order. */
struct psd_channels psd_take_channels(const struct psd *file, const struct psd_record *record,
                                      struct psd_cursor *in);

char *psd_record_name(const struct psd_record *record); /* In UTF-8, for the caller to free. */

#endif
