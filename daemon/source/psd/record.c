#include "source/psd/record.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "source/utf16.h"

#define ADJUSTMENTS                                                                                \
    "brit CgEd levl curv expA vibA hue  hue2 blnc blwh phfl mixr clrL nvrt post thrs grdm selc"
#define GENERATORS "SoCo GdFl PtFl vscg SoLd SoLE PlLd plLd"

enum { MAX_SIDE = 300000, MAX_EDGE = 1 << 30, MAX_NAME_LENGTH = 1024 };
enum { LAYER_HIDDEN = 2, VECTOR_DISABLED = 4 };
enum { MASK_DISABLED = 2, MASK_INVERTED = 4, MASK_FROM_VECTOR = 8, MASK_HAS_SETTINGS = 16 };
enum { OPEN_GROUP = 1, CLOSED_GROUP, DIVIDER };

/* Bounds that Photoshop could not have made leave the cursor short. */
static struct rect read_bounds(struct psd_cursor *in)
{
    int64_t edges[4]; /* Top, left, bottom and right. */
    bool is_near = true;
    for (int i = 0; i < 4; i++) {
        edges[i] = (int32_t)psd_number(in, 4);
        is_near &= llabs(edges[i]) < MAX_EDGE;
    }
    int64_t width = edges[3] - edges[1], height = edges[2] - edges[0];
    if (width <= 0 || height <= 0)
        return (struct rect){ 0 };
    in->is_short |= !is_near || width > MAX_SIDE || height > MAX_SIDE;
    return in->is_short ? (struct rect){ 0 }
                        : (struct rect){ (int)edges[1], (int)edges[0], (int)width, (int)height };
}

static int next_channel(const struct psd *file, struct psd_cursor *list, uint64_t *size)
{
    int id = (int16_t)psd_number(list, 2);
    *size = psd_number(list, psd_length_size(file));
    return id;
}

static bool has_second_mask(const struct psd *file, const struct psd_record *record)
{
    uint64_t size;
    for (struct psd_cursor list = { .rest = record->channel_list }; list.rest.size;)
        if (next_channel(file, &list, &size) == PSD_SECOND_MASK)
            return true;
    return false;
}

static void read_mask_settings(struct psd_cursor *in, int present, struct psd_mask *mask)
{
    if (present & 1)
        mask->density = psd_number(in, 1);
    if (present & 2)
        mask->is_feathered = psd_number(in, sizeof(double)) != 0;
}

static void set_mask_flags(struct psd_mask *mask, int flags)
{
    mask->is_enabled = !(flags & MASK_DISABLED);
    mask->is_inverted = flags & MASK_INVERTED;
}

/* A second mask is the painted one. In real files it comes before the settings, and not after them
 * as the specification has it. */
static bool read_masks(const struct psd *file, struct psd_cursor in, struct psd_record *record)
{
    if (!in.rest.size)
        return true;
    struct psd_mask first = { .bounds = read_bounds(&in), .density = UINT8_MAX };
    first.outside = psd_number(&in, 1);
    int flags = (int)psd_number(&in, 1);
    set_mask_flags(&first, flags);
    record->has_two_masks = has_second_mask(file, record);
    record->has_vector_pixels = record->has_two_masks || flags & MASK_FROM_VECTOR;
    *(record->has_vector_pixels ? &record->vector_mask : &record->painted_mask) = first;
    if (record->has_two_masks) {
        set_mask_flags(&record->painted_mask, (int)psd_number(&in, 1));
        record->painted_mask.outside = psd_number(&in, 1);
        record->painted_mask.bounds = read_bounds(&in);
    }
    int present = flags & MASK_HAS_SETTINGS ? (int)psd_number(&in, 1) : 0;
    read_mask_settings(&in, present, &record->painted_mask);
    read_mask_settings(&in, present >> 2, &record->vector_mask);
    return !in.is_short;
}

static bool limits_blending(struct psd_cursor ranges)
{
    enum { BLACK_TO_WHITE = 0x0000ffff };
    while (ranges.rest.size >= 4)
        if (psd_number(&ranges, 4) != BLACK_TO_WHITE)
            return true;
    return false;
}

/* In a descriptor, each switch is its key, its type and one byte. */
static bool has_enabled_effect(struct bytes descriptor)
{
    static const char all_off[] = "masterFXSwitchbool\0", one_on[] = "enabbool\1";
    return !memmem(descriptor.data, descriptor.size, all_off, sizeof all_off - 1) &&
           memmem(descriptor.data, descriptor.size, one_on, sizeof one_on - 1);
}

static void read_role(struct psd_cursor *in, struct psd_record *record)
{
    uint64_t type = psd_number(in, 4);
    record->role = type == DIVIDER                              ? PSD_DIVIDER
                   : type == OPEN_GROUP || type == CLOSED_GROUP ? PSD_GROUP
                                                                : PSD_LAYER;
    psd_take(in, KEY_SIZE);
    if (record->role == PSD_GROUP && in->rest.size >= KEY_SIZE)
        psd_key(in, record->mode);
}

static void read_block(const struct psd_block *block, struct psd_record *record)
{
    struct psd_cursor in = { .rest = block->data };
    const char *key = block->key;
    if (psd_key_is_among(key, "luni")) {
        record->name = psd_take(&in, 2 * psd_number(&in, 4));
        record->has_unicode_name = true;
    } else if (psd_key_is_among(key, "lsct lsdk")) {
        read_role(&in, record);
    } else if (psd_key_is_among(key, "iOpa")) {
        record->fill = psd_number(&in, 1);
    } else if (psd_key_is_among(key, "clbl")) {
        record->blends_clipped_apart = !psd_number(&in, 1);
    } else if (psd_key_is_among(key, "knko")) {
        record->has_knockout = psd_number(&in, 1);
    } else if (psd_key_is_among(key, "vmsk vsms")) {
        record->vector_mask.is_enabled = !(psd_number(&in, 8) & VECTOR_DISABLED);
    } else if (psd_key_is_among(key, "lfx2 lfxs lmfx")) {
        record->has_effects |= has_enabled_effect(block->data);
    }
    record->leaves_channels_out |= psd_key_is_among(key, "brst") && block->data.size;
    record->is_generated |= psd_key_is_among(key, GENERATORS);
    record->is_adjustment |= psd_key_is_among(key, ADJUSTMENTS);
    record->is_artboard |= psd_key_is_among(key, "artb artd abdd");
}

static void read_blocks(const struct psd *file, struct psd_cursor *in, struct psd_record *record)
{
    /* Photoshop 5's list of effects is still written beside the newer ones, which overrule it. */
    bool has_old_effects = false, has_new_effects = false;
    for (struct psd_block block; psd_next_block(in, file->is_large, &block);) {
        read_block(&block, record);
        has_old_effects |= psd_key_is_among(block.key, "lrFX");
        has_new_effects |= psd_key_is_among(block.key, "lfx2 lfxs lmfx");
    }
    record->has_effects |= has_old_effects && !has_new_effects;
}

bool psd_read_record(const struct psd *file, struct psd_cursor *in, struct psd_record *record,
                     struct error *err)
{
    *record = (struct psd_record){ .bounds = read_bounds(in),
                                   .fill = UINT8_MAX,
                                   .painted_mask.density = UINT8_MAX,
                                   .vector_mask.density = UINT8_MAX };
    record->channel_list = psd_take(in, psd_number(in, 2) * (2 + psd_length_size(file)));
    char signature[KEY_SIZE + 1];
    psd_key(in, signature);
    psd_key(in, record->mode);
    record->opacity = psd_number(in, 1);
    record->is_clipped = psd_number(in, 1);
    record->is_visible = !(psd_number(in, 1) & LAYER_HIDDEN);
    psd_take(in, 1);

    struct psd_cursor more = { .rest = psd_section(in, 4) };
    bool ok = read_masks(file, (struct psd_cursor){ .rest = psd_section(&more, 4) }, record);
    record->has_blend_if = limits_blending((struct psd_cursor){ .rest = psd_section(&more, 4) });
    record->name = psd_section(&more, 1);
    psd_take(&more, MIN(3 - record->name.size % 4, more.rest.size));
    read_blocks(file, &more, record);
    return (ok && !in->is_short && !more.is_short && strcmp(signature, "8BIM") == 0) ||
           error_set(err, 0, "the PSD's list of layers is damaged");
}

struct psd_channels psd_take_channels(const struct psd *file, const struct psd_record *record,
                                      struct psd_cursor *in)
{
    struct psd_channels channels = { 0 };
    for (struct psd_cursor list = { .rest = record->channel_list }; list.rest.size;) {
        uint64_t size;
        int id = next_channel(file, &list, &size);
        struct bytes stored = psd_take(in, size);
        if (id >= 0 && id < file->colour_count)
            channels.colours[id] = stored;
        else if (id == PSD_ALPHA)
            channels.alpha = stored;
        else if (id == PSD_MASK && record->has_vector_pixels)
            channels.vector_mask = stored;
        else if (id == PSD_MASK || id == PSD_SECOND_MASK)
            channels.painted_mask = stored;
    }
    return channels;
}

/* The older name is in no stated encoding, and is taken as Latin-1. */
char *psd_record_name(const struct psd_record *record)
{
    uint8_t text[2 + 2 * MAX_NAME_LENGTH] = { 0xfe, 0xff };
    size_t width = record->has_unicode_name ? 2 : 1;
    size_t length = MIN(record->name.size / width, MAX_NAME_LENGTH);
    for (size_t i = 0; i < length; i++)
        memcpy(text + 4 + 2 * i - width, record->name.data + i * width, width);
    char *name = utf16_decode((struct bytes){ text, 2 + 2 * length });
    return name ? name : xstrdup("");
}
