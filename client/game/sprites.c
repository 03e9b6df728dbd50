#include "client/game/sprites.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "client/game/cache.h"
#include "client/game/game.h"
#include "client/io/sized.h"
#include "protocol/nearest.h"

/* Far beyond any image, and small enough that sums of such numbers fit an int. */
static const float FARTHEST = 1 << 28;

const struct atlasd_sprite *atlasd_sprite_origin(const struct atlasd_sprite *sprite)
{
    while (sprite->game.follows)
        sprite = sprite->game.follows;
    return sprite;
}

/* A frame comes before a file, and atlases go by name, so that every run picks the same. */
static bool is_preferred(const struct atlasd_atlas *atlas, const struct atlasd_atlas *other)
{
    return atlas->is_picture != other->is_picture ? other->is_picture
                                                  : strcmp(atlas->name, other->name) < 0;
}

static void find_image(struct atlasd_sprite *image)
{
    struct atlasd_sprite *old = image->game.follows, *found = NULL;
    for (struct atlasd_sprite *sprite = atlasd_registry_first_named(image->registry, image->name);
         sprite; sprite = atomic_load(&sprite->namesake))
        if (sprite->game.placement.exists &&
            (!found || is_preferred(sprite->wish.atlas, found->wish.atlas)))
            found = sprite;
    if (!found || found == old)
        return;
    image->game.follows = found;
    if (image->game.holds == 0)
        return;
    atlasd_cache_hold_sprite(found);
    atlasd_cache_release_sprite(old);
    image->registry->game.late_wishes++;
}

struct atlasd_sprite *atlasd_lookup(struct atlasd_atlas *atlas, const char *name)
{
    struct atlasd_sprite *sprite = atlas ? atlasd_registry_sprite(atlas, name) : NULL;
    if (sprite)
        atlasd_cache_borrow_sprite(sprite);
    return sprite;
}

struct atlasd_sprite *atlasd_image(struct atlasd_client *client, const char *name)
{
    struct atlasd_sprite *image =
        atlasd_registry_follower(&client->registry, &client->registry.images, name);
    if (!image)
        return NULL;
    if (!image->game.follows)
        find_image(image);
    if (image->game.holds++ == 0 && image->game.follows)
        atlasd_cache_hold_sprite(image->game.follows);
    return image;
}

void atlasd_release_sprite(struct atlasd_sprite *sprite)
{
    while (sprite && is_crop(sprite))
        sprite = sprite->game.follows;
    if (!sprite || sprite->wish.atlas)
        atlasd_cache_release_sprite(sprite);
    else if (sprite->game.holds > 0 && --sprite->game.holds == 0)
        atlasd_cache_release_sprite(sprite->game.follows);
}

struct atlasd_sprite *atlasd_crop(struct atlasd_sprite *sprite, float x, float y, float width,
                                  float height)
{
    if (!sprite || !(width > 0 && height > 0 && isfinite(x + y + width + height)))
        return NULL;
    char key[128];
    snprintf(key, sizeof key, "%" PRIxPTR " %.9g %.9g %.9g %.9g", (uintptr_t)sprite, x, y, width,
             height);
    struct atlasd_sprite *crop =
        atlasd_registry_follower(sprite->registry, &sprite->registry->crops, key);
    if (crop) {
        crop->name = sprite->name;
        crop->game.follows = sprite;
        crop->game.region = (struct atlasd_box){ x, y, width, height };
    }
    return crop;
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

void atlasd_frame_narrow(struct atlasd_frame *frame, struct atlasd_rect part)
{
    /* What is left, measured on the upright trimmed box. */
    struct atlasd_rect box = frame->rect;
    int x = part.x - frame->offset[0], y = part.y - frame->offset[1];
    int left = larger(x, 0), right = smaller(x + part.width, box.width);
    int top = larger(y, 0), bottom = smaller(y + part.height, box.height);
    frame->size[0] = part.width;
    frame->size[1] = part.height;
    if (left >= right || top >= bottom) {
        frame->texture = NULL;
        frame->rect = (struct atlasd_rect){ 0 };
        frame->offset[0] = frame->offset[1] = 0;
        return;
    }
    frame->offset[0] = left - x;
    frame->offset[1] = top - y;
    frame->rect =
        (struct atlasd_rect){ box.x + (frame->rotated ? box.height - bottom : left),
                              box.y + (frame->rotated ? left : top), right - left, bottom - top };
}

static int nearest_pixel(float position)
{
    return (int)floorf(fminf(fmaxf(position, -FARTHEST), FARTHEST) + 0.5F);
}

/* Where a place on a tileset's source is now that its tiles have been laid out anew. A place
 * between two tiles belongs to the one after it, unless it ends a region. */
static float regridded(const struct wire_grid *grid, int axis, float place, bool is_end)
{
    enum { MARGIN = 2, SPACING };
    const double *from = grid->units, slack = 1e-3;
    const int *to = grid->pixels;
    double step = from[axis] + from[SPACING], inside = place - from[MARGIN];
    double tile =
        is_end ? ceil(inside / step - slack) - 1 : floor((inside + from[SPACING]) / step + slack);
    double share = fmin(fmax((inside - tile * step) / from[axis], 0), 1);
    return (float)(to[MARGIN] + tile * (to[axis] + to[SPACING]) + share * to[axis]);
}

/* NULL unless the sprite is all of a picture whose tiles have been laid out anew. */
static const struct wire_grid *grid_of(const struct atlasd_sprite *sprite)
{
    while (sprite->game.follows && !is_crop(sprite))
        sprite = sprite->game.follows;
    const struct atlasd_atlas *atlas = sprite->wish.atlas;
    return atlas && atlas->game.picture.grid.pixels[0] > 0 ? &atlas->game.picture.grid : NULL;
}

/* Edges go to the nearest texel, so crops that meet share none, while sizes stay exact. */
void atlasd_frame_crop(const struct atlasd_sprite *sprite, struct atlasd_frame *frame,
                       struct atlasd_box region)
{
    const struct wire_grid *grid = grid_of(sprite);
    const float start[2] = { region.x, region.y }, length[2] = { region.width, region.height };
    int first[2], count[2];
    for (int axis = 0; axis < 2; axis++) {
        float units = frame->units[axis] > 0 ? frame->units[axis] : 1;
        float pixels = (float)frame->size[axis] / units;
        float end = start[axis] + length[axis];
        float low = grid ? regridded(grid, axis, start[axis], false) : start[axis] * pixels;
        float high = grid ? regridded(grid, axis, end, true) : end * pixels;
        first[axis] = nearest_pixel(low);
        count[axis] = nearest_pixel(high) - first[axis];
        if (count[axis] <= 0) {
            first[axis] = nearest_pixel((low + high) / 2 - 0.5F);
            count[axis] = 1;
        }
        frame->extent[axis] = length[axis] * (frame->extent[axis] / units);
        frame->units[axis] = length[axis];
        frame->pivot[axis] = frame->slice[axis] = frame->slice[axis + 2] = 0;
    }
    frame->realrect = (struct atlasd_box){ 0, 0, frame->extent[0], frame->extent[1] };
    atlasd_frame_narrow(frame, (struct atlasd_rect){ first[0], first[1], count[0], count[1] });
}

/* From the one pixel that a picture is described as to the size that its texture has. */
static void fill_page(struct atlasd_frame *frame, const struct atlasd_atlas *picture)
{
    frame->rect.width = frame->size[0] = frame->page_width;
    frame->rect.height = frame->size[1] = frame->page_height;
    const struct picture_facts *facts = &picture->game.picture;
    for (int axis = 0; axis < 2; axis++) {
        float pixels = (float)frame->size[axis];
        float scale = frame->draw[axis] / frame->units[axis]; /* The profile's. */
        float units = facts->units[axis] > 0 ? facts->units[axis] : frame->units[axis] * pixels;
        if (facts->grid.pixels[axis] > 0) /* As its tiles were rounded. */
            scale = (float)(facts->grid.pixels[axis] / facts->grid.units[axis]) * frame->draw[axis];
        else if (facts->units[axis] > 0 && pixels > 0)
            frame->draw[axis] = units * scale / pixels;
        frame->extent[axis] = picture->registry->pixel_quads ? units * scale : units;
        frame->units[axis] = units;
    }
    frame->realrect = (struct atlasd_box){ 0, 0, frame->extent[0], frame->extent[1] };
}

static bool find_frame(const struct atlasd_sprite *sprite, struct atlasd_frame *frame)
{
    const struct atlasd_sprite *origin = sprite ? atlasd_sprite_origin(sprite) : NULL;
    if (!origin || !origin->game.placement.exists) {
        *frame = (struct atlasd_frame){ 0 };
        return false;
    }
    *frame = origin->game.placement.frame;
    const struct page *page = origin->game.placement.page;
    if (page) {
        frame->texture = page->game.textures.colour;
        frame->page_width = page->game.width;
        frame->page_height = page->game.height;
        if (page->atlas->is_picture)
            fill_page(frame, page->atlas);
    }
    /* Crops of crops apply from the outermost in, and each knows only the one outside it. */
    while (origin != sprite) {
        const struct atlasd_sprite *next = sprite;
        while (next->game.follows != origin)
            next = next->game.follows;
        if (is_crop(next))
            atlasd_frame_crop(origin, frame, next->game.region);
        origin = next;
    }
    return true;
}

void *atlasd_sprite_map(const struct atlasd_sprite *sprite, int index)
{
    struct atlasd_frame frame;
    if (index < 0 || index >= WIRE_MAX_MAPS || !find_frame(sprite, &frame) || !frame.texture)
        return NULL;
    return atlasd_sprite_origin(sprite)->game.placement.page->game.textures.maps[index];
}

bool atlasd_sprite_frame_sized(const struct atlasd_sprite *sprite, struct atlasd_frame *frame,
                               size_t frame_size)
{
    if (frame_size == sizeof *frame)
        return find_frame(sprite, frame);
    struct atlasd_frame ours;
    bool exists = find_frame(sprite, &ours);
    atlasd_copy_sized(frame, frame_size, &ours, sizeof ours);
    return exists;
}

/* The sprite whose marks it has. A crop is its own, and so has none. */
static const struct atlasd_sprite *marked(const struct atlasd_sprite *sprite)
{
    while (sprite && sprite->game.follows && !is_crop(sprite))
        sprite = sprite->game.follows;
    return sprite;
}

/* The first from that index on that has the name, which NULL leaves open. */
static bool find_box(const struct atlasd_sprite *sprite, const char *name, size_t index,
                     struct atlasd_named_box *box, size_t box_size)
{
    const struct boxes *boxes = sprite ? marked(sprite)->game.boxes : NULL;
    for (size_t i = index; boxes && i < boxes->count; i++) {
        struct atlasd_named_box found = boxes->at[i].box;
        found.name = (const char *)boxes + boxes->at[i].name;
        found.data = (const char *)boxes + boxes->at[i].data;
        if (!name || strcmp(found.name, name) == 0) {
            atlasd_copy_sized(box, box_size, &found, sizeof found);
            return true;
        }
    }
    memset(box, 0, box_size);
    return false;
}

bool atlasd_sprite_box_sized(const struct atlasd_sprite *sprite, const char *name,
                             struct atlasd_named_box *box, size_t box_size)
{
    return find_box(sprite, name, 0, box, box_size);
}

bool atlasd_sprite_box_at_sized(const struct atlasd_sprite *sprite, size_t index,
                                struct atlasd_named_box *box, size_t box_size)
{
    return find_box(sprite, NULL, index, box, box_size);
}

const struct mesh *atlasd_mesh_of(const struct atlasd_sprite *sprite)
{
    return sprite ? marked(sprite)->game.mesh : NULL;
}

bool atlasd_sprite_mesh_sized(const struct atlasd_sprite *sprite, struct atlasd_mesh *mesh,
                              size_t mesh_size)
{
    const struct mesh *own = atlasd_mesh_of(sprite);
    struct atlasd_mesh found = { 0 };
    if (own)
        found = (struct atlasd_mesh){ own->numbers, mesh_indices(own), own->vertex_count,
                                      own->index_count };
    atlasd_copy_sized(mesh, mesh_size, &found, sizeof found);
    return own != NULL;
}

bool atlasd_sprite_content(const struct atlasd_sprite *sprite, float insets[4])
{
    sprite = marked(sprite);
    for (int side = 0; side < 4; side++)
        insets[side] = sprite ? sprite->game.placement.content[side] : 0;
    return sprite && sprite->game.placement.has_content;
}

static void consider_names(struct nearest *nearest, struct atlasd_atlas *atlas)
{
    const struct atlasd_sprite *sprite;
    for (size_t i = 0; (sprite = atlasd_sprite_at(atlas, i)); i++)
        if (sprite->game.placement.exists)
            atlasd_nearest_consider(nearest, sprite->name);
    const struct atlasd_animation *animation;
    for (size_t i = 0; (animation = atlasd_registry_animation_at(atlas, i)); i++)
        if (animation->game.count > 0)
            atlasd_nearest_consider(nearest, animation->name);
}

/* `home` is NULL for an image, which may be in any atlas. */
static void explain_absence(const struct atlasd_sprite *sprite, struct atlasd_atlas *home,
                            struct atlasd_error *error)
{
    bool lacks_atlas = home && !home->game.exists;
    struct nearest nearest = { .wanted = lacks_atlas ? home->name : sprite->name };
    struct atlasd_atlas *atlas;
    for (size_t i = 0; (atlas = atlasd_registry_at(sprite->registry, i)); i++) {
        if (lacks_atlas && atlas->game.exists)
            atlasd_nearest_consider(&nearest, atlas->name);
        else if (!home || atlas == home)
            consider_names(&nearest, atlas);
    }
    for (size_t i = 0; !home && (atlas = atlasd_registry_picture_at(sprite->registry, i)); i++)
        consider_names(&nearest, atlas);
    struct hint hint = atlasd_nearest_hint(&nearest);
    if (lacks_atlas)
        atlasd_error_set(error, "there is no atlas named \"%s\"%s", home->name, hint.text);
    else if (home)
        atlasd_error_set(error, "atlas \"%s\" has no frame named \"%s\"%s", home->name,
                         sprite->name, hint.text);
    else
        atlasd_error_set(error, "no atlas has a frame named \"%s\"%s", sprite->name, hint.text);
}

bool atlasd_blame_problem(const struct atlasd_client *client, const char *name,
                          struct atlasd_error *error)
{
    size_t count;
    const struct atlasd_problem *problems = atlasd_problems(client, &count);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(problems[i].path, name) == 0) {
            atlasd_error_set(error, "%s: %s", name, problems[i].message);
            return true;
        }
    }
    return false;
}

static bool check_sprite(const struct atlasd_sprite *sprite, struct atlasd_error *error)
{
    if (!sprite) {
        atlasd_error_set(error, "the sprite is NULL");
        return false;
    }
    if (atlasd_sprite_origin(sprite)->game.placement.exists)
        return true;
    while (is_crop(sprite))
        sprite = sprite->game.follows;
    const struct atlasd_client *client = sprite->registry->client;
    if (atlasd_blame_problem(client, sprite->name, error))
        return false;
    if (atlasd_revision(client))
        explain_absence(sprite, sprite->wish.atlas, error);
    else
        atlasd_error_set(error, "\"%s\" is not known yet: no manifest has arrived", sprite->name);
    return false;
}

bool atlasd_sprite_check_sized(const struct atlasd_sprite *sprite, struct atlasd_error *error,
                               size_t error_size)
{
    struct atlasd_error why;
    return check_sprite(sprite, error ? &why : NULL) || atlasd_fail_sized(error, error_size, &why);
}

static bool marks_equal(const struct atlasd_frame *a, const struct atlasd_frame *b)
{
    for (int side = 0; side < 4; side++)
        if (a->slice[side] != b->slice[side] || a->pivot[side % 2] != b->pivot[side % 2])
            return false;
    return a->realrect.x == b->realrect.x && a->realrect.y == b->realrect.y &&
           a->realrect.width == b->realrect.width && a->realrect.height == b->realrect.height;
}

static bool frames_equal(const struct atlasd_frame *a, const struct atlasd_frame *b)
{
    for (int axis = 0; axis < 2; axis++)
        if (a->offset[axis] != b->offset[axis] || a->size[axis] != b->size[axis] ||
            a->units[axis] != b->units[axis] || a->draw[axis] != b->draw[axis])
            return false;
    return a->page == b->page && a->rect.x == b->rect.x && a->rect.y == b->rect.y &&
           a->rect.width == b->rect.width && a->rect.height == b->rect.height &&
           a->rotated == b->rotated && a->nearest == b->nearest && marks_equal(a, b);
}

static enum atlasd_effect effect_of(const struct placement *before, const struct placement *after)
{
    if (before->exists != after->exists)
        return after->exists ? ATLASD_ADDED : ATLASD_REMOVED;
    for (int side = 0; side < 4; side++)
        if (before->content[side] != after->content[side])
            return ATLASD_RESHAPED;
    return frames_equal(&before->frame, &after->frame) ? ATLASD_UNTOUCHED : ATLASD_RESHAPED;
}

static bool boxes_equal(const struct boxes *a, const struct boxes *b)
{
    return a && b ? a->size == b->size && memcmp(a, b, a->size) == 0 : a == b;
}

static bool meshes_equal(const struct mesh *a, const struct mesh *b)
{
    return a && b ? a->size == b->size && memcmp(a, b, a->size) == 0 : a == b;
}

void atlasd_sprites_apply(const struct update *update)
{
    for (struct sprite_step *step = update->sprites; step; step = step->next) {
        struct atlasd_sprite *sprite = step->sprite;
        /* The game hears of no change until the first revision, though a draft may have come. */
        bool is_first = step->placement.exists && !sprite->registry->client->latest[0];
        sprite->game.effect =
            is_first ? ATLASD_ADDED : effect_of(&sprite->game.placement, &step->placement);
        struct boxes *old = sprite->game.boxes;
        struct mesh *old_mesh = sprite->game.mesh;
        if (sprite->game.effect == ATLASD_UNTOUCHED &&
            !(boxes_equal(old, step->boxes) && meshes_equal(old_mesh, step->mesh)))
            sprite->game.effect = ATLASD_RESHAPED;
        sprite->game.boxes = step->boxes;
        step->boxes = old;
        sprite->game.mesh = step->mesh;
        step->mesh = old_mesh;
        sprite->game.effect_in = update->serial;
        if (step->placement.page != sprite->game.placement.page)
            atlasd_cache_sprite_leaves(sprite);
        sprite->game.placement = step->placement;
    }
    for (const struct sprite_step *step = update->sprites; step; step = step->next) {
        const struct atlasd_sprite *sprite = step->sprite;
        if (sprite->game.effect != ATLASD_ADDED && sprite->game.effect != ATLASD_REMOVED)
            continue;
        struct atlasd_sprite *image = atlasd_registry_find_image(sprite->registry, sprite->name);
        if (image)
            find_image(image);
    }
}
