/* Tells, without painting it, whether a frame is as it was in an earlier save.
 * Whatever the painter reads must be counted here. */
#include "source/aseprite/file.h"

#define MIX_NUMBERS(digest, ...)                                                                   \
    digest_mix(digest,                                                                             \
               digest_of((const int64_t[]){ __VA_ARGS__ }, sizeof((int64_t[]){ __VA_ARGS__ })))

struct digest aseprite_shared_digest(const struct aseprite *file)
{
    struct digest digest = digest_of(file->colour_profile.data, file->colour_profile.size);
    MIX_NUMBERS(&digest, file->size.width, file->size.height, file->pixel_bytes,
                file->transparent_index, file->blends_groups);
    for (size_t i = 0; i < file->layer_count; i++) {
        const struct ase_layer *layer = &file->layers[i];
        MIX_NUMBERS(&digest, layer->group, layer->is_background, layer->is_shown, layer->blend,
                    layer->opacity);
    }
    for (size_t i = 0; i < file->tileset_count; i++) {
        const struct ase_tileset *set = &file->tilesets[i];
        MIX_NUMBERS(&digest, set->count, set->tile.width, set->tile.height);
        digest_mix(&digest, set->data.digest);
    }
    return digest;
}

static void mix_mark(struct digest *digest, struct ase_mark mark)
{
    MIX_NUMBERS(digest, mark.is_shown, mark.x, mark.y, mark.width, mark.height);
}

struct digest aseprite_frame_digest(const struct aseprite *file, struct digest shared, size_t index)
{
    const struct ase_frame *frame = &file->frames[index];
    struct digest digest = shared;
    mix_mark(&digest, frame->pivot);
    mix_mark(&digest, frame->centre);
    if (file->pixel_bytes == 1)
        digest_mix(&digest, digest_of(frame->palette, sizeof frame->palette));
    for (size_t i = 0; i < frame->cel_count; i++) {
        const struct ase_cel *cel = &frame->cels[i];
        MIX_NUMBERS(&digest, cel->layer, cel->x, cel->y, cel->z, cel->opacity, cel->size.width,
                    cel->size.height, cel->data.is_packed, cel->is_tilemap, (int64_t)cel->tileset,
                    cel->number_mask, cel->flip_x, cel->flip_y, cel->flip_diagonal);
        digest_mix(&digest, cel->data.digest);
    }
    return digest;
}
