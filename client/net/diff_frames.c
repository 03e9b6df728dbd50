#include "client/net/diff_frames.h"

#include <stdlib.h>
#include <string.h>

#include "client/net/skeleton.h"

#define OUTSIDE_PAGE "a frame lies outside its page"

/* Fills in the part of a placement that is in the units of quads. */
static void measure_frame(const struct wire_frame *wire, bool in_pixels,
                          struct placement *placement)
{
    struct atlasd_frame *frame = &placement->frame;
    const int *content = wire->has_content ? wire->content : wire->slice;
    placement->has_content = wire->has_content;
    float box[4] = { 0 };
    for (int axis = 0; axis < 2; axis++) {
        double drawn = wire->size[axis] * wire->draw[axis];
        double extent = in_pixels ? drawn : wire->units[axis];
        double per_drawn = drawn > 0 ? extent / drawn : 0;
        frame->extent[axis] = (float)extent;
        frame->pivot[axis] = (float)(wire->pivot[axis] * extent);
        for (int side = axis; side < 4; side += 2) {
            box[side] = (float)(wire->realrect[side] * per_drawn);
            frame->slice[side] = (float)(wire->slice[side] * wire->draw[axis] * per_drawn);
            placement->content[side] = (float)(content[side] * wire->draw[axis] * per_drawn);
        }
    }
    /* On the wire, y is up. */
    frame->realrect = wire->has_realrect
                          ? (struct atlasd_box){ box[0], frame->extent[1] - box[1], box[2] - box[0],
                                                 box[1] - box[3] }
                          : (struct atlasd_box){ 0, 0, frame->extent[0], frame->extent[1] };
}

static const char *place_frame(const struct atlasd_atlas *atlas, const struct wire_frame *wire,
                               struct placement *placement)
{
    placement->exists = true;
    placement->frame = (struct atlasd_frame){
        .rotated = wire->rotated,
        .nearest = wire->nearest,
        .offset = { wire->offset[0], wire->offset[1] },
        .size = { wire->size[0], wire->size[1] },
        .units = { (float)wire->units[0], (float)wire->units[1] },
        .draw = { (float)wire->draw[0], (float)wire->draw[1] },
    };
    measure_frame(wire, atlas->registry->pixel_quads, placement);
    if (wire->rect.width == 0 || wire->rect.height == 0)
        return NULL;
    placement->page = page_at(atlas, wire->page);
    placement->frame.page = wire->page;
    placement->frame.rect =
        (struct atlasd_rect){ wire->rect.x, wire->rect.y, wire->rect.width, wire->rect.height };
    return fits_page(footprint_of(&placement->frame), placement->page) ? NULL : OUTSIDE_PAGE;
}

/* Gives where the text now starts in the block. */
static size_t add_box_text(struct boxes *boxes, const char *text)
{
    size_t start = boxes->size, size = text ? strlen(text) : 0;
    memcpy((char *)boxes + start, text ? text : "", size + 1);
    boxes->size += size + 1;
    return start;
}

/* From a list that has been checked. NULL for lack of memory. */
static struct boxes *measure_boxes(const json_t *list, const struct atlasd_frame *frame)
{
    struct wire_box wire;
    size_t count = json_array_size(list), text_size = 0;
    for (size_t i = 0; atlasd_wire_box_read(json_array_get(list, i), &wire); i++)
        text_size += strlen(wire.name) + (wire.data ? strlen(wire.data) : 0) + 2;
    size_t size = sizeof(struct boxes) + count * sizeof(struct stored_box);
    struct boxes *boxes = calloc(1, size + text_size);
    if (!boxes)
        return NULL;
    boxes->size = size;
    double across = frame->size[0] ? (double)frame->extent[0] / frame->size[0] : 0;
    double down = frame->size[1] ? (double)frame->extent[1] / frame->size[1] : 0;
    while (atlasd_wire_box_read(json_array_get(list, boxes->count), &wire)) {
        struct stored_box *stored = &boxes->at[boxes->count++];
        const double *rect = wire.rect, *pivot = wire.has_pivot ? wire.pivot : rect;
        stored->name = add_box_text(boxes, wire.name);
        stored->data = add_box_text(boxes, wire.data);
        stored->box.box = (struct atlasd_box){ (float)(rect[0] * across), (float)(rect[1] * down),
                                               (float)(rect[2] * across), (float)(rect[3] * down) };
        stored->box.pivot[0] = (float)(pivot[0] * across);
        stored->box.pivot[1] = (float)(pivot[1] * down);
        stored->box.has_pivot = wire.has_pivot;
        if (wire.color && *wire.color == '#')
            stored->box.color = (uint32_t)strtoul(wire.color + 1, NULL, 16);
    }
    return boxes;
}

/* For a frame that has one, which has been checked. NULL for lack of memory. */
static struct mesh *measure_mesh(const struct wire_frame *wire, const struct atlasd_frame *frame)
{
    struct wire_mesh from = atlasd_wire_mesh_of(wire);
    size_t count = 2 * from.vertex_count;
    size_t size =
        sizeof(struct mesh) + 2 * count * sizeof(float) + from.index_count * sizeof(uint16_t);
    struct mesh *mesh = malloc(size);
    if (!mesh)
        return NULL;
    *mesh = (struct mesh){ size, (int)from.vertex_count, (int)from.index_count };
    const int sides[] = { wire->rect.width, wire->rect.height };
    for (size_t i = 0; i < count; i++) {
        size_t axis = i % 2;
        double place = json_number_value(json_array_get(from.vertices, i));
        mesh->numbers[i] =
            wire->size[axis] ? (float)(place * frame->extent[axis] / wire->size[axis]) : 0;
        mesh->numbers[count + i] = (float)((place - wire->offset[axis]) / sides[axis]);
    }
    uint16_t *indices = (uint16_t *)mesh_indices(mesh);
    for (size_t i = 0; i < from.index_count; i++)
        indices[i] = (uint16_t)json_integer_value(json_array_get(from.triangles, i));
    return mesh;
}

/* One revision may speak of a name several times, as a frame and as an alias, but it gets one step.
 * The step is filled in by finish_sprite. */
static bool add_step(struct diff *diff, struct atlasd_sprite *sprite)
{
    if (sprite->net.has_step)
        return true;
    struct sprite_step *step = malloc(sizeof *step);
    if (!step)
        return false;
    *step = (struct sprite_step){ .next = diff->update->sprites, .sprite = sprite };
    diff->update->sprites = step;
    diff->update->weight += sizeof *step;
    sprite->net.has_step = true;
    return true;
}

/* Gives a frame's aliases to it, or takes back those that no other frame has claimed since. */
static bool diff_aliases(struct diff *diff, struct atlasd_sprite *sprite, bool claim)
{
    size_t i;
    const json_t *name;
    json_array_foreach (sprite->net.aliases, i, name) {
        struct atlasd_sprite *alias =
            atlasd_registry_sprite(sprite->wish.atlas, json_string_value(name));
        if (!alias || !add_step(diff, alias))
            return false;
        if (claim || alias->net.alias_of == sprite)
            alias->net.alias_of = claim ? sprite : NULL;
    }
    return true;
}

/* NULL or null removes the frame. */
static const char *diff_frame(struct diff *diff, struct atlasd_sprite *sprite, const json_t *json)
{
    struct wire_frame wire = { 0 };
    struct placement placement = { 0 };
    if (json && !json_is_null(json)) {
        const char *wrong = atlasd_wire_frame_read(json, &wire);
        wrong = wrong ? wrong : place_frame(sprite->wish.atlas, &wire, &placement);
        if (wrong)
            return wrong;
    }
    if (!add_step(diff, sprite) || !diff_aliases(diff, sprite, false))
        return OUT_OF_MEMORY;
    sprite->net.own = placement;
    json_decref(sprite->net.aliases);
    sprite->net.aliases = json_incref(wire.aliases);
    json_decref(sprite->net.boxes);
    sprite->net.boxes = json_incref(wire.boxes);
    free(sprite->net.mesh);
    sprite->net.mesh = wire.mesh ? measure_mesh(&wire, &placement.frame) : NULL;
    if (wire.mesh && !sprite->net.mesh)
        return OUT_OF_MEMORY;
    return diff_aliases(diff, sprite, true) ? NULL : OUT_OF_MEMORY;
}

static struct atlasd_sprite *namesake_on_show(const struct atlasd_sprite *sprite)
{
    struct atlasd_sprite *other = atlasd_registry_first_named(sprite->registry, sprite->name);
    while (other && !(atomic_load(&other->is_held_as_image) && is_delivered(other)))
        other = atomic_load(&other->namesake);
    return other;
}

/* False for lack of memory. */
static bool finish_sprite(struct diff *diff, struct sprite_step *step)
{
    struct atlasd_sprite *sprite = step->sprite;
    bool is_alias = !sprite->net.own.exists && sprite->net.alias_of;
    const struct atlasd_sprite *owner = is_alias ? sprite->net.alias_of : sprite;
    step->placement = owner->net.own;
    struct page *page = step->placement.page;
    if (sprite->net.wanted && sprite->net.page) {
        sprite->net.page->net.demand--;
        touch_page(diff, sprite->net.page);
    }
    if (sprite->net.wanted && page) {
        page->net.demand++;
        touch_page(diff, page);
    }
    if (page && !sprite->net.delivered_page && sprite->registry->net.has_delivered_pixels)
        step->predecessor = namesake_on_show(sprite);
    if (step->predecessor) {
        touch_page(diff, page);
        page->net.has_successor = true;
    }
    sprite->net.page = page;
    sprite->net.has_step = false;
    const struct mesh *mesh = owner->net.mesh;
    if (mesh) {
        if (!(step->mesh = malloc(mesh->size)))
            return false;
        memcpy(step->mesh, mesh, mesh->size);
        diff->update->weight += mesh->size;
    }
    if (!owner->net.boxes)
        return true;
    step->boxes = measure_boxes(owner->net.boxes, &step->placement.frame);
    diff->update->weight += step->boxes ? step->boxes->size : 0;
    return step->boxes != NULL;
}

static const char *diff_frames(struct diff *diff, struct atlasd_atlas *atlas, json_t *frames)
{
    if (frames && !json_is_object(frames))
        return "an atlas's frames are not an object";
    const char *name;
    json_t *json;
    json_object_foreach (frames, name, json) {
        struct atlasd_sprite *sprite = atlasd_registry_sprite(atlas, name);
        json_t *parsed = atlasd_skeleton_frame(diff->text, diff->text_size, json);
        const char *wrong =
            sprite ? diff_frame(diff, sprite, parsed ? parsed : json) : OUT_OF_MEMORY;
        json_decref(parsed);
        if (wrong)
            return wrong;
    }
    return NULL;
}

/* Frames that `frames` leaves out are either all removed, or must still fit where they are. */
static const char *diff_other_frames(struct diff *diff, struct atlasd_atlas *atlas,
                                     const json_t *frames, bool remove)
{
    const char *wrong = NULL;
    struct atlasd_sprite *sprite;
    for (size_t i = 0; !wrong && (sprite = atlasd_sprite_at(atlas, i)); i++) {
        const struct placement *own = &sprite->net.own;
        if (remove && !json_object_get(frames, sprite->name))
            wrong = diff_frame(diff, sprite, NULL);
        else if (own->page && !fits_page(footprint_of(&own->frame), own->page))
            wrong = OUTSIDE_PAGE;
    }
    return wrong;
}

/* NULL or null removes the animation. */
static const char *diff_animation(struct diff *diff, struct atlasd_atlas *atlas, const char *name,
                                  const json_t *json)
{
    size_t count = 0;
    const char *wrong =
        json && !json_is_null(json) ? atlasd_wire_animation_read(json, &count) : NULL;
    if (wrong)
        return wrong;
    struct animation_step *step = malloc(sizeof *step);
    if (!step)
        return OUT_OF_MEMORY;
    *step = (struct animation_step){ diff->update->animations, atlas,
                                     atlasd_registry_animation(atlas, name),
                                     count ? calloc(count, sizeof *step->cels) : NULL, count };
    diff->update->animations = step;
    diff->update->weight += sizeof *step + count * sizeof *step->cels;
    if (!step->animation || (count && !step->cels))
        return OUT_OF_MEMORY;
    double end = 0;
    for (size_t i = 0; i < count; i++) {
        int milliseconds;
        const char *frame = atlasd_wire_animation_frame(json, i, &milliseconds);
        end += milliseconds;
        step->cels[i] = (struct cel){ atlasd_registry_sprite(atlas, frame), end };
        if (!step->cels[i].sprite)
            return OUT_OF_MEMORY;
    }
    return NULL;
}

static const char *diff_animations(struct diff *diff, struct atlasd_atlas *atlas,
                                   json_t *animations, bool replaced)
{
    if (animations && !json_is_object(animations))
        return "an atlas's animations are not an object";
    const char *name, *wrong = NULL;
    const json_t *json;
    json_object_foreach (animations, name, json) {
        wrong = diff_animation(diff, atlas, name, json);
        if (wrong)
            return wrong;
    }
    const struct atlasd_animation *known;
    for (size_t i = 0; replaced && !wrong && (known = atlasd_registry_animation_at(atlas, i)); i++)
        if (!json_object_get(animations, known->name))
            wrong = diff_animation(diff, atlas, known->name, NULL);
    return wrong;
}

const char *atlasd_diff_frames(struct diff *diff, struct atlasd_atlas *atlas, json_t *json,
                               bool replaced)
{
    const struct sprite_step *earlier = diff->update->sprites;
    json_t *frames = json_object_get(json, "frames");
    const char *wrong = diff_frames(diff, atlas, frames);
    if (!wrong && (replaced || diff->shrunk))
        wrong = diff_other_frames(diff, atlas, frames, replaced);
    /* Also after a failure, since the sprites' marks must be cleared. */
    for (struct sprite_step *step = diff->update->sprites; step != earlier; step = step->next)
        if (!finish_sprite(diff, step) && !wrong)
            wrong = OUT_OF_MEMORY;
    return wrong ? wrong
                 : diff_animations(diff, atlas, json_object_get(json, "animations"), replaced);
}
