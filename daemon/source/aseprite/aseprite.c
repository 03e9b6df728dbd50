/* Aseprite files as a kind of source: their frames, with notes from slices, and animations. */
#include <stdlib.h>

#include "base/path.h"
#include "image/colour.h"
#include "source/aseprite/notes.h"
#include "source/source.h"

#define FRAME_NAME "#%d"

struct delivery {
    const struct aseprite *file;
    const struct order *orders;
    struct product *products;
    size_t count;
};

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    /* Adobe's swatches and 3ds Max's scenes end in .ase too. Zeros may be a save in progress. */
    bool has_start = bytes.size >= 6 && (bytes.data[4] || bytes.data[5]);
    if (path_has_extension(path, ".ase") && has_start && !aseprite_has_signature(bytes)) {
        facts->kind = &source_plain;
        return true;
    }
    struct aseprite file;
    bool ok = aseprite_read(bytes, &file, err);
    if (ok)
        facts->size = file.size;
    /* Tags are named after the file, and only a file with links is cached under its name. */
    if (ok && file.tag_count)
        facts->details = json_pack("{s[]}", "links");
    aseprite_free(&file);
    return ok;
}

static bool add_frame(const struct delivery *to, size_t index, const struct image *picture,
                      struct error *err)
{
    char *name = xformat(FRAME_NAME, (int)index);
    const struct ase_frame *frame = &to->file->frames[index];
    json_t *notes = json_object();
    aseprite_note_marks(notes, frame->pivot, frame->centre, to->file->size);
    bool ok = products_add_frame(to->products, to->orders, to->count, picture, name,
                                 json_object_size(notes) ? notes : NULL, err);
    json_decref(notes);
    free(name);
    return ok;
}

static bool add_frames(const struct delivery *to, struct error *err)
{
    struct digest shared = aseprite_shared_digest(to->file);
    struct painter *painter = painter_new(to->file, err);
    bool ok = painter != NULL;
    for (size_t i = 0; ok && i < to->file->frame_count; i++) {
        struct digest digest = aseprite_frame_digest(to->file, shared, i);
        if (products_repeat_frame(to->products, to->orders, to->count, digest))
            continue;
        const struct image *picture = painter_paint(painter, i);
        if (picture && to->file->colour_profile.size && !to->orders[0].keeps_colours)
            colour_apply_profile(to->file->colour_profile, picture);
        ok = picture && add_frame(to, i, picture, err);
        if (ok)
            products_mark_frame(to->products, to->orders, to->count, digest);
    }
    painter_free(painter);
    return ok;
}

static void add_animations(const struct delivery *to, const char *source_name)
{
    const struct aseprite *file = to->file;
    json_t *frames = json_array(), *durations = json_array();
    for (size_t i = 0; i < file->frame_count; i++) {
        json_array_append_new(frames, json_sprintf(FRAME_NAME, (int)i));
        json_array_append_new(durations, json_integer(file->frames[i].milliseconds));
    }
    json_t *timeline = json_pack("{so so}", "frames", frames, "durations", durations);
    if (file->tag_count == 0 && file->frame_count > 1)
        products_add_animation(to->products, to->count, NULL, timeline);
    json_t *steps_by_tag = aseprite_tag_steps(file->tags, file->tag_count, timeline);
    aseprite_add_tags(to->products, to->count, source_name, steps_by_tag);
    json_decref(steps_by_tag);
    json_decref(timeline);
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct aseprite file;
    struct delivery to = { &file, orders, products, count };
    bool ok = aseprite_read(input->bytes, &file, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = frames_check_total(
            size_area(order_size(&orders[i], file.size)) * (int64_t)file.frame_count, err);
    ok = ok && add_frames(&to, err);
    if (ok)
        add_animations(&to, input->name);
    aseprite_free(&file);
    return ok;
}

const struct source_kind source_aseprite = {
    .name = "aseprite",
    .extensions = ".aseprite .ase",
    .yield = YIELDS_FRAMES,
    .is_picture = true,
    .inspect = inspect,
    .render = render,
};
