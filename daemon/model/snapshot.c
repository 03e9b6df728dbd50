#include "model/snapshot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "plan/marks.h"
#include "source/bitmap.h"

static void frame_clear(void *block)
{
    struct frame *frame = block;
    json_decref(frame->wire.aliases);
    json_decref(frame->wire.boxes);
    release(frame->asset);
}

/* 1 where the stored size is the wanted one but for rounding. */
static double draw_factor(int source_side, double pixels_each, int stored_side)
{
    if (scaled_side(source_side, pixels_each) == stored_side)
        return 1;
    return source_side * pixels_each / stored_side;
}

static int round_half_up(double number)
{
    return (int)floor(number + 0.5);
}

/* From the source's pixels to those stored. Rounding must leave a middle. */
static void scale_insets(int scaled[4], const double insets[4], const struct part *part)
{
    const int source[] = { part->source_size.width, part->source_size.height };
    const int stored[] = { part->size.width, part->size.height };
    for (int i = 0; i < 4; i++) {
        int axis = i % 2;
        int room = stored[axis] - 1 - (i < 2 ? 0 : scaled[axis]);
        scaled[i] = MIN(round_half_up(insets[i] * stored[axis] / source[axis]), room);
    }
}

static void set_insets(struct wire_frame *wire, const struct asset *asset, const struct part *part)
{
    const json_t *noted_slice = json_object_get(part->notes, "slice");
    const json_t *noted_content = json_object_get(part->notes, "content");
    struct measures ruled = marks_of(asset, part).slice;
    double slice[4], content[4];
    for (int i = 0; i < 4; i++) {
        slice[i] = ruled.count ? ruled.values[i] / asset->lengths[i % 2]
                               : json_number_value(json_array_get(noted_slice, i));
        content[i] = json_number_value(json_array_get(noted_content, i));
    }
    wire->has_slice = ruled.count || noted_slice;
    wire->has_content = noted_content != NULL;
    if (wire->has_slice)
        scale_insets(wire->slice, slice, part);
    if (wire->has_content)
        scale_insets(wire->content, content, part);
}

/* Replaces a list of x and y in turn, if the box has it. They are not rounded, so that a game
 * collides alike in every profile. */
static void scale_member(json_t *box, const char *key, const struct part *part)
{
    const int source[] = { part->source_size.width, part->source_size.height };
    const int stored[] = { part->size.width, part->size.height };
    const json_t *lengths = json_object_get(box, key);
    if (!lengths)
        return;
    double scaled[4];
    size_t count = MIN(json_array_size(lengths), ARRAY_LEN(scaled));
    for (size_t i = 0; i < count; i++)
        scaled[i] = json_number_value(json_array_get(lengths, i)) * stored[i % 2] / source[i % 2];
    json_object_set_new(box, key, atlasd_wire_numbers_write(scaled, count));
}

static json_t *scaled_boxes(const struct part *part)
{
    json_t *boxes = json_object_get(part->notes, "boxes");
    if (!boxes || size_equal(part->size, part->source_size))
        return json_incref(boxes);
    json_t *scaled = json_array();
    for (size_t i = 0; i < json_array_size(boxes); i++) {
        json_t *box = json_copy(json_array_get(boxes, i));
        scale_member(box, "rect", part);
        scale_member(box, "pivot", part);
        json_array_append_new(scaled, box);
    }
    return scaled;
}

static void set_marks(struct wire_frame *wire, const struct asset *asset, const struct part *part)
{
    const json_t *pivot = json_object_get(part->notes, "pivot");
    struct measures ruled = marks_of(asset, part).pivot;
    wire->has_pivot = ruled.count || pivot;
    for (int axis = 0; axis < 2; axis++)
        wire->pivot[axis] =
            ruled.count ? ruled.values[axis] : json_number_value(json_array_get(pivot, axis));
    wire->aliases = json_incref(json_object_get(part->notes, "aliases"));
    wire->boxes = scaled_boxes(part);
    wire->has_realrect = asset->realrect.count;
    for (int i = 0; wire->has_realrect && i < 4; i++) {
        int axis = i % 2;
        double side = asset->realrect.values[i] / asset->lengths[axis] * asset->pixels[axis];
        wire->realrect[i] = floor(side + 0.5) * asset->realrect.values[4 + axis];
    }
}

static bool is_as_stored(const struct recipe *recipe, const struct part *part)
{
    return size_equal(part->size, part->source_size) &&
           bitmap_is_as_stored(&recipe->file->row.facts, recipe->order.keeps_colours);
}

struct use frame_use(const struct frame *frame)
{
    return (struct use){ frame->asset->rendition, frame->part };
}

bool frame_is_as_stored(const struct frame *frame)
{
    return is_as_stored(&frame->asset->recipe, frame->part);
}

static struct page_style style_of(const struct asset *asset, const struct part *part)
{
    const struct recipe *recipe = &asset->recipe;
    bool is_alone =
        asset->is_alone || MAX(part->trimmed.width, part->trimmed.height) > asset->largest_packed;
    bool may_be_lossy = !recipe->order.data || is_as_stored(recipe, part);
    struct texturing texturing =
        is_alone ? asset->own_texturing[part->is_opaque] : (struct texturing){ 0 };
    return (struct page_style){
        .alone = is_alone,
        .texturing = texturing,
        .data = recipe->order.data,
        .jpeg = recipe->making == MAKE_ON_DEMAND && bitmap_is_photo(&recipe->file->row.facts) &&
                may_be_lossy && texturing_is_plain(texturing),
        .premultiplied = recipe->order.premultiply,
        .nearest = asset->is_pixel_art,
        .repeat = recipe->order.wrap,
    };
}

struct frame *frame_new(struct asset *asset, const struct part *part)
{
    struct frame *frame = shared_new(sizeof *frame, frame_clear);
    frame->asset = retain(asset);
    frame->part = part;

    struct wire_frame *wire = &frame->wire;
    if (!rect_is_empty(part->trimmed)) {
        wire->rect.width = part->trimmed.width;
        wire->rect.height = part->trimmed.height;
        wire->offset[0] = part->trimmed.x;
        wire->offset[1] = part->trimmed.y;
    }
    wire->size[0] = part->size.width;
    wire->size[1] = part->size.height;
    const int source[] = { part->source_size.width, part->source_size.height };
    for (int axis = 0; axis < 2; axis++) {
        wire->units[axis] = source[axis] * asset->units[axis];
        wire->draw[axis] = draw_factor(source[axis], asset->pixels[axis], wire->size[axis]);
    }

    wire->nearest = asset->is_pixel_art;
    set_insets(wire, asset, part);
    set_marks(wire, asset, part);
    const json_t *mesh = json_object_get(part->notes, "mesh");
    wire->mesh = json_is_object(mesh) ? mesh : NULL;
    frame->style = style_of(asset, part);
    return frame;
}

struct frame *frame_copy(const struct frame *frame)
{
    return frame_new(frame->asset, frame->part);
}

bool frame_is_blank(const struct frame *frame)
{
    return frame->wire.rect.width == 0;
}

const struct image *frame_map(const struct frame *frame, const char *suffix)
{
    const struct map_sources *maps = frame->asset->recipe.maps;
    int index = maps ? atlasd_map_suffixes_find(&maps->suffixes, suffix) : -1;
    return index < 0 ? NULL : &frame->part->maps[index];
}

struct frame_row frame_row_of(const struct frame *frame)
{
    const struct wire_frame *wire = &frame->wire;
    return (struct frame_row){ .place = { wire->page, wire->rect.x, wire->rect.y, wire->rotated },
                               .size = { wire->rect.width, wire->rect.height },
                               .pixels = frame->part->digest };
}

void frame_move(struct frame *frame, struct place place)
{
    frame->wire.page = place.page;
    frame->wire.rect.x = place.x;
    frame->wire.rect.y = place.y;
    frame->wire.rotated = place.rotated;
}

static bool numbers_equal(const double *a, const double *b, size_t count)
{
    while (count && a[count - 1] == b[count - 1])
        count--;
    return count == 0;
}

/* All of the record but its place. What a frame lacks is zero. */
static bool records_alike(const struct wire_frame *a, const struct wire_frame *b)
{
    return a->rect.width == b->rect.width && a->rect.height == b->rect.height &&
           memcmp(a->offset, b->offset, sizeof a->offset) == 0 &&
           memcmp(a->size, b->size, sizeof a->size) == 0 && numbers_equal(a->units, b->units, 2) &&
           numbers_equal(a->draw, b->draw, 2) && a->nearest == b->nearest &&
           a->has_pivot == b->has_pivot && numbers_equal(a->pivot, b->pivot, 2) &&
           a->has_slice == b->has_slice && memcmp(a->slice, b->slice, sizeof a->slice) == 0 &&
           a->has_content == b->has_content &&
           memcmp(a->content, b->content, sizeof a->content) == 0 &&
           a->has_realrect == b->has_realrect && numbers_equal(a->realrect, b->realrect, 4) &&
           (a->boxes == b->boxes || json_equal(a->boxes, b->boxes)) &&
           (a->mesh == b->mesh || json_equal(a->mesh, b->mesh)) &&
           (json_array_size(a->aliases) + json_array_size(b->aliases) == 0 ||
            json_equal(a->aliases, b->aliases));
}

static bool frame_looks_like(const struct frame *a, const struct frame *b)
{
    return digest_equal(a->part->digest, b->part->digest) &&
           a->asset->compression == b->asset->compression &&
           digest_equal(page_rules_digest(&a->asset->own_rules),
                        page_rules_digest(&b->asset->own_rules)) &&
           memcmp(&a->style, &b->style, sizeof a->style) == 0 && records_alike(&a->wire, &b->wire);
}

bool frame_equal(const struct frame *a, const struct frame *b)
{
    return a->wire.page == b->wire.page && a->wire.rect.x == b->wire.rect.x &&
           a->wire.rect.y == b->wire.rect.y && a->wire.rotated == b->wire.rotated &&
           frame_looks_like(a, b);
}

static void animation_clear(void *block)
{
    json_decref(((struct animation *)block)->wire);
}

struct animation *animation_new(json_t *wire)
{
    struct animation *animation = shared_new(sizeof *animation, animation_clear);
    animation->wire = wire;
    return animation;
}

static void atlas_clear(void *block)
{
    struct atlas *atlas = block;
    for (size_t i = 0; i < atlas->page_count; i++)
        release(atlas->pages[i]);
    free(atlas->pages);
    release(atlas->frames);
    release(atlas->animations);
}

struct atlas *atlas_new(void)
{
    return shared_new(sizeof(struct atlas), atlas_clear);
}

struct map *snapshot_errors(const struct snapshot *snapshot)
{
    struct map *all = NULL, *errors = NULL;
    problems_collect(&all, snapshot->project.problems);
    problems_collect(&all, snapshot->problems);
    MAP_EACH (entry, all)
        if (((const struct problem *)entry->value)->severity == SEVERITY_ERROR)
            map_set(&errors, entry->key, entry->value);
    release(all);
    return errors;
}

const struct asset *snapshot_find_asset(const struct snapshot *snapshot, const char *name)
{
    const struct loose_file *file = map_get(snapshot->files, name);
    const struct asset *asset = file ? file->asset : map_get(snapshot->assets, name);
    MAP_EACH (entry, snapshot->atlases) {
        const struct frame *frame =
            asset ? NULL : map_get(((struct atlas *)entry->value)->frames, name);
        asset = frame ? frame->asset : asset;
    }
    return asset;
}

static void snapshot_clear(void *block)
{
    struct snapshot *snapshot = block;
    release(snapshot->atlases);
    release(snapshot->files);
    release(snapshot->assets);
    release(snapshot->problems);
    project_clear(&snapshot->project);
}

struct snapshot *snapshot_after(const struct snapshot *before)
{
    struct snapshot *snapshot = shared_new(sizeof *snapshot, snapshot_clear);
    if (before) {
        snapshot->revision = before->revision;
        snapshot->loose_revision = before->loose_revision;
        snapshot->atlases = retain(before->atlases);
        snapshot->files = retain(before->files);
        snapshot->file_bytes = before->file_bytes;
        snapshot->problems = retain(before->problems);
    }
    return snapshot;
}

struct snapshot *snapshot_copy(const struct snapshot *snapshot)
{
    struct snapshot *copy = snapshot_after(snapshot);
    copy->profile = snapshot->profile;
    copy->run = snapshot->run;
    copy->assets = retain(snapshot->assets);
    project_assign(&copy->project, &snapshot->project);
    return copy;
}

void snapshot_drop_frames(struct snapshot *snapshot)
{
    MAP_EACH (entry, snapshot->atlases) {
        struct atlas *atlas = entry->value;
        map_clear(&atlas->frames);
        map_clear(&atlas->animations);
        for (size_t i = 0; i < atlas->page_count; i++)
            map_clear(&atlas->pages[i]->slots);
    }
    struct map *assets = NULL;
    MAP_EACH (entry, snapshot->files) {
        const char *name = ((const struct loose_file *)entry->value)->asset->version->name;
        if (map_find(snapshot->assets, name))
            map_set(&assets, name, map_get(snapshot->assets, name));
    }
    release(snapshot->assets);
    snapshot->assets = assets;
}

struct digest object_id(struct digest digest)
{
    const uint64_t check_bits = 0xffff;
    digest.low &= ~check_bits;
    struct digest check = digest;
    digest_mix(&check, digest);
    digest.low |= check.low & check_bits;
    return digest;
}

bool object_id_is_genuine(struct digest id)
{
    return digest_equal(id, object_id(id));
}
