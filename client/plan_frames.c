#include <stdlib.h>

#include "client/planning.h"
#include "client/support.h"

static const char *read_placement(const struct atlasd_atlas *atlas, const json_t *json,
                                  struct placement *placement)
{
    struct wire_frame wire;
    const char *wrong = atlasd_wire_frame_read(json, &wire);
    if (wrong)
        return wrong;
    placement->exists = true;
    placement->frame = (struct atlasd_frame){
        .rotated = wire.rotated,
        .nearest = wire.nearest,
        .offset = { wire.offset[0], wire.offset[1] },
        .size = { wire.size[0], wire.size[1] },
        .units = { (float)wire.units[0], (float)wire.units[1] },
        .draw = { (float)wire.draw[0], (float)wire.draw[1] },
    };
    if (wire.rect.width == 0 || wire.rect.height == 0)
        return NULL;
    placement->page = page_at(atlas, wire.page);
    placement->frame.page = wire.page;
    placement->frame.rect =
        (struct atlasd_rect){ wire.rect.x, wire.rect.y, wire.rect.width, wire.rect.height };
    return fits(footprint_of(&placement->frame), placement->page) ? NULL
                                                                  : "a frame lies outside its page";
}

/* NULL or null removes the frame. */
static const char *plan_sprite(struct plan *plan, struct atlasd_sprite *sprite, const json_t *json)
{
    struct placement placement = { 0 };
    const char *wrong =
        json && !json_is_null(json) ? read_placement(sprite->wish.atlas, json, &placement) : NULL;
    if (wrong)
        return wrong;
    struct sprite_step *step = malloc(sizeof *step);
    if (!step)
        return OUT_OF_MEMORY;
    *step = (struct sprite_step){ plan->update->sprites, sprite, placement };
    plan->update->sprites = step;
    plan->update->weight += sizeof *step;

    if (sprite->planned.wanted && sprite->planned.page) {
        sprite->planned.page->planned.demand--;
        touch(plan, sprite->planned.page);
    }
    if (sprite->planned.wanted && placement.page) {
        placement.page->planned.demand++;
        touch(plan, placement.page);
    }
    sprite->planned.page = placement.page;
    sprite->planned.footprint = footprint_of(&placement.frame);
    return NULL;
}

static const char *plan_frames(struct plan *plan, struct atlasd_atlas *atlas, json_t *frames)
{
    if (frames && !json_is_object(frames))
        return "an atlas's frames are not an object";
    const char *name;
    json_t *json;
    json_object_foreach (frames, name, json) {
        struct atlasd_sprite *sprite = atlasd_registry_sprite(atlas, name);
        const char *wrong = sprite ? plan_sprite(plan, sprite, json) : OUT_OF_MEMORY;
        if (wrong)
            return wrong;
    }
    return NULL;
}

/* Sprites that `frames` leaves out are either all removed, or must still fit where they are. */
static const char *plan_other_frames(struct plan *plan, struct atlasd_atlas *atlas,
                                     const json_t *frames, bool remove)
{
    const char *wrong = NULL;
    struct atlasd_sprite *sprite;
    for (size_t i = 0; !wrong && (sprite = atlasd_sprite_at(atlas, i)); i++) {
        if (remove && !json_object_get(frames, sprite->name))
            wrong = plan_sprite(plan, sprite, NULL);
        else if (sprite->planned.page && !fits(sprite->planned.footprint, sprite->planned.page))
            wrong = "a frame lies outside its page";
    }
    return wrong;
}

const char *atlasd_plan_frames(struct plan *plan, struct atlasd_atlas *atlas, json_t *json,
                               bool replaced)
{
    json_t *frames = json_object_get(json, "frames");
    const char *wrong = plan_frames(plan, atlas, frames);
    if (!wrong && (replaced || plan->shrunk))
        wrong = plan_other_frames(plan, atlas, frames, replaced);
    return wrong;
}
