#include "client/game/quads.h"

#include <math.h>

#include "client/game/placeholder.h"
#include "client/game/sprites.h"
#include "client/io/sized.h"

static bool drawable_frame(const struct atlasd_sprite *sprite, struct atlasd_frame *frame)
{
    return (atlasd_sprite_frame(sprite, frame) || atlasd_placeholder_frame(sprite, frame)) &&
           frame->texture && frame->size[0] > 0 && frame->size[1] > 0;
}

void atlasd_fill_box(const struct atlasd_frame *frame, struct atlasd_box box,
                     struct atlasd_quad *quad)
{
    float across = box.width / (float)frame->size[0], down = box.height / (float)frame->size[1];
    float left = box.x + across * (float)frame->offset[0];
    float right = box.x + across * (float)(frame->offset[0] + frame->rect.width);
    float top = box.y + down * (float)frame->offset[1];
    float bottom = box.y + down * (float)(frame->offset[1] + frame->rect.height);
    const float x[4] = { left, right, right, left }, y[4] = { top, top, bottom, bottom };

    struct atlasd_rect texels = footprint_of(frame);
    float width = (float)frame->page_width, height = (float)frame->page_height;
    float u0 = (float)texels.x / width, u1 = (float)(texels.x + texels.width) / width;
    float v0 = (float)texels.y / height, v1 = (float)(texels.y + texels.height) / height;
    const float u[4] = { u0, u1, u1, u0 }, v[4] = { v0, v0, v1, v1 };

    quad->texture = frame->texture;
    for (int i = 0; i < 4; i++) {
        /* A quarter turn clockwise takes each corner to the next. */
        int stored = (i + frame->rotated) % 4;
        quad->corners[i] =
            (struct atlasd_vertex){ x[i], y[i], u[stored], v[stored], 255, 255, 255, 255 };
    }
}

void atlasd_wind_clockwise(struct atlasd_vertex corners[4])
{
    /* The cross product of the diagonals is twice the signed area. */
    if ((corners[2].x - corners[0].x) * (corners[3].y - corners[1].y) >=
        (corners[2].y - corners[0].y) * (corners[3].x - corners[1].x))
        return;
    struct atlasd_vertex second = corners[1];
    corners[1] = corners[3];
    corners[3] = second;
}

void atlasd_pose_quad(const struct atlasd_pose *pose, struct atlasd_quad *quad)
{
    float scale_x = pose->scale_x != 0 ? pose->scale_x : 1;
    float scale_y = pose->scale_y != 0 ? pose->scale_y : 1;
    float sine = pose->angle != 0 ? sinf(pose->angle) : 0;
    float cosine = pose->angle != 0 ? cosf(pose->angle) : 1;
    uint32_t colour = pose->colour ? pose->colour : UINT32_MAX;
    for (int i = 0; i < 4; i++) {
        struct atlasd_vertex *corner = &quad->corners[i];
        float x = corner->x * scale_x, y = corner->y * scale_y;
        corner->x = pose->x + x * cosine - y * sine;
        corner->y = pose->y + x * sine + y * cosine;
        corner->r = (uint8_t)(colour >> 24);
        corner->g = (uint8_t)(colour >> 16);
        corner->b = (uint8_t)(colour >> 8);
        corner->a = (uint8_t)colour;
    }
    if (pose_mirrors(pose))
        atlasd_wind_clockwise(quad->corners);
}

static void frame_quad(const struct atlasd_frame *frame, const struct atlasd_pose *pose,
                       size_t pose_size, struct atlasd_quad *quad, size_t quad_size)
{
    struct atlasd_pose our_pose;
    struct atlasd_quad our_quad;
    atlasd_copy_sized(&our_pose, sizeof our_pose, pose, pose_size);
    struct atlasd_box box = { -frame->pivot[0], -frame->pivot[1], frame->extent[0],
                              frame->extent[1] };
    atlasd_fill_box(frame, box, &our_quad);
    if (pose)
        atlasd_pose_quad(&our_pose, &our_quad);
    atlasd_copy_sized(quad, quad_size, &our_quad, sizeof our_quad);
}

bool atlasd_sprite_quad_sized(const struct atlasd_sprite *sprite, const struct atlasd_pose *pose,
                              size_t pose_size, struct atlasd_quad *quad, size_t quad_size)
{
    struct atlasd_frame frame;
    if (!drawable_frame(sprite, &frame))
        return false;
    frame_quad(&frame, pose, pose_size, quad, quad_size);
    return true;
}

/* A picture that was rounded to whole pixels may fall short of its last tile by half of one. */
static float tiles_along(const struct atlasd_frame *frame, int axis, float side,
                         struct atlasd_grid grid)
{
    float slack = frame->units[axis] / (float)frame->size[axis] / 2;
    return floorf((frame->units[axis] + slack - grid.margin + grid.spacing) /
                  (side + grid.spacing));
}

bool atlasd_tile_quad_sized(const struct atlasd_sprite *tileset, struct atlasd_grid grid, int index,
                            const struct atlasd_pose *pose, size_t pose_size,
                            struct atlasd_quad *quad, size_t quad_size)
{
    struct atlasd_frame frame;
    if (index < 0 || !(grid.width > 0 && grid.height > 0 && grid.spacing >= 0) ||
        !atlasd_sprite_frame(tileset, &frame) || !frame.texture)
        return false;
    float columns = tiles_along(&frame, 0, grid.width, grid);
    if (!(columns >= 1))
        return false;
    float column = fmodf((float)index, columns), row = ((float)index - column) / columns;
    if (!(row < tiles_along(&frame, 1, grid.height, grid)))
        return false;
    atlasd_frame_crop(tileset, &frame,
                      (struct atlasd_box){ grid.margin + column * (grid.width + grid.spacing),
                                           grid.margin + row * (grid.height + grid.spacing),
                                           grid.width, grid.height });
    if (frame.texture)
        frame_quad(&frame, pose, pose_size, quad, quad_size);
    return frame.texture != NULL;
}

/* The four edges of a nine-slice along one axis. */
struct cuts {
    int source[4];
    float target[4];
};

static struct cuts cut_axis(const struct atlasd_frame *frame, int axis, float start, float length)
{
    float before = frame->slice[axis], after = frame->slice[axis + 2];
    int size = frame->size[axis];
    float pixels = frame->extent[axis] > 0 ? (float)size / frame->extent[axis] : 0;
    float shrink = before + after > length ? length / (before + after) : 1;
    float inner = start + before * shrink, end = start + length;
    return (struct cuts){
        { 0, (int)lroundf(before * pixels), size - (int)lroundf(after * pixels), size },
        { start, inner, shrink < 1 ? inner : end - after, end },
    };
}

/* On a small profile the insets may meet. The middle then borrows a texel, or it would be a hole.
 */
static void source_span(const struct cuts *cuts, int index, int *start, int *length)
{
    *start = cuts->source[index];
    *length = cuts->source[index + 1] - *start;
    if (*length < 1) {
        *start = *start < cuts->source[3] ? *start : cuts->source[3] - 1;
        *length = 1;
    }
}

int atlasd_sprite_slices_sized(const struct atlasd_sprite *sprite, float x, float y, float width,
                               float height, struct atlasd_quad *quads, size_t quad_size)
{
    struct atlasd_frame frame;
    if (!(width > 0 && height > 0) || !drawable_frame(sprite, &frame))
        return 0;
    struct cuts across = cut_axis(&frame, 0, x, width), down = cut_axis(&frame, 1, y, height);
    int count = 0;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            struct atlasd_box box = { across.target[column], down.target[row],
                                      across.target[column + 1] - across.target[column],
                                      down.target[row + 1] - down.target[row] };
            struct atlasd_rect part;
            source_span(&across, column, &part.x, &part.width);
            source_span(&down, row, &part.y, &part.height);
            struct atlasd_frame piece = frame;
            atlasd_frame_narrow(&piece, part);
            if (!(piece.texture && box.width > 0 && box.height > 0))
                continue;
            struct atlasd_quad quad;
            atlasd_fill_box(&piece, box, &quad);
            atlasd_copy_sized((char *)quads + count++ * quad_size, quad_size, &quad, sizeof quad);
        }
    }
    return count;
}
