#include "source/sheet/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "project/names.h"
#include "source/aseprite/notes.h"

/* Frames may overlap and have wide margins, so the textures do not bound the work. */
#define MAX_TOTAL_PIXELS (INT64_C(4) * IMAGE_MAX_PIXELS)

enum { MAX_FRAMES = 65536, MAX_NAME_BYTES = 1024 };

struct sheet_frame *sprite_sheet_add(struct sprite_sheet *sheet, const char *name)
{
    ARRAY_PUSH(sheet->frames, sheet->frame_count,
               (struct sheet_frame){ .name = xstrdup(name),
                                     .texture = sheet->textures.count - 1,
                                     .notes = json_object() });
    return &sheet->frames[sheet->frame_count - 1];
}

void sheet_frame_add_alias(struct sheet_frame *frame, const char *alias)
{
    if (!alias || !*alias || strcmp(alias, frame->name) == 0)
        return;
    if (!json_object_get(frame->notes, "aliases"))
        json_object_set_new(frame->notes, "aliases", json_array());
    json_array_append_new(json_object_get(frame->notes, "aliases"), json_string(alias));
}

json_t *sheet_steps_new(void)
{
    return json_pack("{s[] s[]}", "frames", "durations");
}

void sheet_steps_add(json_t *steps, const struct sheet_frame *frame)
{
    json_array_append_new(json_object_get(steps, "frames"), json_sprintf("/%s", frame->name));
    json_array_append_new(json_object_get(steps, "durations"), json_integer(frame->milliseconds));
}

static void sprite_sheet_free(struct sprite_sheet *sheet)
{
    for (size_t i = 0; i < sheet->frame_count; i++) {
        free(sheet->frames[i].name);
        json_decref(sheet->frames[i].notes);
        json_decref(sheet->frames[i].vertices);
        json_decref(sheet->frames[i].triangles);
    }
    free(sheet->frames);
    texts_free(&sheet->textures);
    json_decref(sheet->animations);
    json_decref(sheet->tags);
}

bool sheet_frame_check(struct sheet_frame *frame, struct error *err)
{
    if (!*frame->name || !name_is_utf8(frame->name))
        return error_set(err, 0, "has a frame whose name is empty or not UTF-8");
    if (strlen(frame->name) > MAX_NAME_BYTES)
        return error_set(err, 0, "has a frame whose name is past the limit of %d bytes",
                         MAX_NAME_BYTES);
    if (frame->bad_key)
        return error_set(err, 0,
                         "the \"%s\" of the frame \"%s\" has a value that is missing or of the "
                         "wrong type",
                         frame->bad_key, frame->name);
    const double lengths[] = {
        frame->x,       frame->y,       frame->width,           frame->height,
        frame->full[0], frame->full[1], fabs(frame->corner[0]), fabs(frame->corner[1])
    };
    for (size_t i = 0; i < ARRAY_LEN(lengths); i++)
        if (!(lengths[i] >= 0 && lengths[i] <= IMAGE_MAX_SIDE))
            return error_set(err, 0,
                             "the frame \"%s\" has a place or size that is missing, "
                             "negative or over the limit of %d",
                             frame->name, IMAGE_MAX_SIDE);
    size_t vertex_count = json_array_size(frame->vertices) / 2;
    for (size_t i = 0; i < json_array_size(frame->triangles); i++) {
        double index = json_number_value(json_array_get(frame->triangles, i));
        if (index < 0 || index >= (double)vertex_count)
            return error_set(err, 0, "a triangle of the frame \"%s\" names a vertex that it lacks",
                             frame->name);
    }
    frame->full[0] = frame->full[0] ? frame->full[0] : frame->width;
    frame->full[1] = frame->full[1] ? frame->full[1] : frame->height;
    return true;
}

/* The caller frees the sheet, after a failure too. */
static bool read_checked(sheet_reader *read, struct bytes bytes, struct sprite_sheet *sheet,
                         struct size *largest, struct error *err)
{
    if (!read(bytes, sheet, err))
        return false;
    if (sheet->frame_count > MAX_FRAMES)
        return error_set(err, 0, "has %zu frames, and the limit is %d", sheet->frame_count,
                         MAX_FRAMES);
    int64_t pixels = 0;
    for (size_t i = 0; i < sheet->frame_count; i++) {
        if (!sheet_frame_check(&sheet->frames[i], err))
            return false;
        struct size size = sheet_frame_size(&sheet->frames[i]);
        *largest =
            (struct size){ MAX(largest->width, size.width), MAX(largest->height, size.height) };
        pixels += (int64_t)size.width * size.height;
    }
    for (size_t i = 0; i < sheet->textures.count; i++)
        if (!name_is_utf8(sheet->textures.items[i]))
            return error_set(err, 0, "the name of its texture is not UTF-8");
    return pixels <= MAX_TOTAL_PIXELS ||
           error_set(err, 0, "its frames add up to more than the limit of %d megapixels",
                     (int)(MAX_TOTAL_PIXELS >> 20));
}

bool sprite_sheet_inspect(sheet_reader *read, const char *path, struct bytes bytes,
                          struct facts *facts, struct error *err)
{
    struct sprite_sheet sheet = { 0 };
    bool ok = read_checked(read, bytes, &sheet, &facts->size, err);
    if (!sheet.frame_count)
        facts->kind = &source_plain;
    const char *file = path_name(path);
    char *usual = xformat("%.*s.png", (int)(path_extension(file) - file), file);
    for (size_t i = 0; ok && sheet.frame_count && i < sheet.textures.count; i++)
        facts_add_link(facts, *sheet.textures.items[i] ? sheet.textures.items[i] : usual,
                       LINK_OWNS);
    free(usual);
    sprite_sheet_free(&sheet);
    return ok;
}

static const struct source_input *follow_texture(const struct source_input *input, size_t index,
                                                 struct error *err)
{
    return source_follow(input, link_at(facts_links(input->facts), index).written, NULL, err);
}

static bool check_order(const struct sprite_sheet *sheet, const struct order *order,
                        struct error *err)
{
    int64_t pixels = 0;
    for (size_t i = 0; i < sheet->frame_count; i++) {
        const struct sheet_frame *frame = &sheet->frames[i];
        struct size stored = { (int)frame->width, (int)frame->height };
        char *name = xformat("/%s", frame->name);
        bool is_trimmed = order->trim && !order_slices(order, name, frame->notes);
        free(name);
        pixels += size_area(order_size(order, is_trimmed ? stored : sheet_frame_size(frame)));
    }
    return frames_check_total(pixels, err);
}

/* Each edge of its triangles may be followed down the whole frame. */
static int64_t cost_of_mask(const struct sheet_frame *frame)
{
    return (int64_t)json_array_size(frame->triangles) * sheet_frame_size(frame).height;
}

static bool add_frames(const struct sprite_sheet *sheet, const struct source_input *input,
                       const struct order *orders, size_t count, struct product *products,
                       struct error *err)
{
    struct image texture = { 0 };
    bool ok = true, is_premultiplied = false, wants_polygons = false;
    for (size_t i = 0; ok && i < count; i++) {
        ok = check_order(sheet, &orders[i], err);
        wants_polygons |= orders[i].mesh != 0;
    }
    for (size_t i = 0; ok && i < sheet->frame_count; i++) {
        const struct sheet_frame *frame = &sheet->frames[i];
        if (i == 0 || frame->texture != frame[-1].texture) {
            image_free(&texture);
            const struct source_input *file = follow_texture(input, frame->texture, err);
            ok = file && source_decode_stored(file, &texture, &is_premultiplied, err) &&
                 product_spend(products, size_area((struct size){ texture.width, texture.height }),
                               err);
        }
        if (wants_polygons && json_array_size(frame->triangles))
            json_object_set_new(frame->notes, "polygon", sheet_frame_polygon(frame));
        struct image picture = { 0 };
        char *name = xformat("/%s", frame->name);
        ok = ok && product_spend(products, cost_of_mask(frame), err) &&
             sheet_frame_cut(frame, &texture, is_premultiplied || sheet->is_premultiplied, &picture,
                             err) &&
             products_add_frame(products, orders, count, &picture, name,
                                json_object_size(frame->notes) ? frame->notes : NULL, err);
        free(name);
        image_free(&picture);
    }
    image_free(&texture);

    const char *key;
    json_t *steps;
    json_object_foreach (sheet->animations, key, steps) {
        char *name = *key ? xformat("/%s", key) : NULL;
        products_add_animation(products, count, name, steps);
        free(name);
    }
    aseprite_add_tags(products, count, input->name, sheet->tags);
    return ok;
}

static json_t *listing_of(const struct sprite_sheet *sheet, const char *image)
{
    json_t *frames = json_object();
    for (size_t i = 0; i < sheet->frame_count; i++) {
        const struct sheet_frame *frame = &sheet->frames[i];
        json_object_set_new(
            frames, frame->name,
            json_pack("{s[iiii] s[ii] s[ff] sb sO*}", "rect", (int)frame->x, (int)frame->y,
                      (int)frame->width, (int)frame->height, "size", (int)frame->full[0],
                      (int)frame->full[1], "corner", frame->corner[0], frame->corner[1], "rotated",
                      frame->is_rotated, "aliases", json_object_get(frame->notes, "aliases")));
    }
    return json_pack("{s{ss so}}", "sheet", "image", image, "frames", frames);
}

/* A texture keeps the name by which the sheet asks for it, even if that has a variant's suffix. */
static bool add_as_it_is(const struct sprite_sheet *sheet, const struct source_input *input,
                         struct product *product, struct error *err)
{
    const json_t *links = facts_links(input->facts);
    bool ok = product_add_copy(product, NULL, input->bytes, err);
    if (ok && sheet->textures.count == 1)
        product->parts[0].notes = listing_of(sheet, link_at(links, 0).written);
    for (size_t i = 0; ok && i < sheet->textures.count; i++) {
        const struct source_input *texture = follow_texture(input, i, err);
        char *name = path_beside(input->name, link_at(links, i).written);
        ok = texture && product_add_copy(product, name ? name : texture->name, texture->bytes, err);
        free(name);
    }
    return ok;
}

bool sprite_sheet_render(sheet_reader *read, const struct source_input *input,
                         const struct order *orders, size_t count, struct product *products,
                         struct error *err)
{
    struct sprite_sheet sheet = { 0 };
    struct size largest = { 0 };
    bool ok = read_checked(read, input->bytes, &sheet, &largest, err);
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && !orders[end].as_it_is)
            end++;
        if (end > first)
            ok = add_frames(&sheet, input, orders + first, end - first, products + first, err);
        else
            ok = add_as_it_is(&sheet, input, &products[end++], err);
    }
    sprite_sheet_free(&sheet);
    return ok;
}
