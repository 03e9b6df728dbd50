/* Aseprite files as a kind of source: their frames, with notes from slices, and animations. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/path.h"
#include "image/colour.h"
#include "source/aseprite/notes.h"
#include "source/layers/frames.h"
#include "source/layers/split.h"
#include "source/source.h"

enum { MAX_FRAMES_OF_LAYERS = 65536, MAX_STEPS_OF_LAYERS = 1 << 20 };

struct delivery {
    const struct aseprite *file;
    struct painter *painter;
    struct framer framer;
    struct split split; /* Empty for the whole picture. */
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
    /* Tags and layers' animations are named after the file, and only a file with links is cached
     * under its name. */
    if (ok && (file.tag_count || file.frame_count > 1))
        facts->details = json_pack("{s[]}", "links");
    aseprite_free(&file);
    return ok;
}

/* `layer` is NULL for the whole picture. */
static char *frame_name(const struct aseprite *file, const char *layer, size_t index)
{
    if (!layer)
        return xformat("#%d", (int)index);
    return file->frame_count == 1 ? xformat("#%s", layer) : xformat("#%s#%d", layer, (int)index);
}

static bool add_frame(struct delivery *to, size_t index, struct error *err)
{
    const struct ase_frame *frame = &to->file->frames[index];
    json_t *notes = json_object();
    aseprite_note_marks(notes, frame->pivot, frame->centre,
                        json_array_get(to->file->boxes_by_frame, index), to->file->size);

    const struct layer_tree *tree = painter_frame(to->painter, index);
    const struct split *split = &to->split;
    int *parts = split->count ? xcalloc(tree->count, sizeof *parts) : NULL;
    for (size_t i = 0; parts && i < tree->count; i++)
        parts[i] = split->frames[tree->layers[i].pixels.index];
    struct survey survey = survey_of(tree);
    bool ok = true;
    for (size_t i = 0; ok && i < MAX(split->count, 1); i++) {
        char *name = frame_name(to->file, split->count ? split->names[i] : NULL, index);
        survey_choose(&survey, parts, (int)i);
        ok = framer_add(&to->framer, &survey, name, json_object_size(notes) ? notes : NULL, err);
        free(name);
    }
    survey_free(&survey);
    free(parts);
    json_decref(notes);
    return ok;
}

/* Those of a layer are named as if it were a file in a folder named after this one. */
static void add_animations(const struct delivery *to, const char *source_name, const char *layer)
{
    const struct aseprite *file = to->file;
    json_t *frames = json_array(), *durations = json_array();
    for (size_t i = 0; i < file->frame_count; i++) {
        char *name = frame_name(file, layer, i);
        json_array_append_new(frames, json_string(name));
        json_array_append_new(durations, json_integer(file->frames[i].milliseconds));
        free(name);
    }
    json_t *timeline = json_pack("{so so}", "frames", frames, "durations", durations);
    const char *extension = path_extension(source_name);
    char *stem =
        layer ? xformat("/%.*s/%s", (int)(extension - source_name), source_name, layer) : NULL;
    if (file->tag_count == 0 && file->frame_count > 1)
        products_add_animation(to->framer.products, to->framer.count, stem, timeline);

    char *as_file = layer ? xformat("%s.aseprite", stem + 1) : xstrdup(source_name);
    json_t *steps_by_tag = aseprite_tag_steps(file->tags, file->tag_count, timeline);
    aseprite_add_tags(to->framer.products, to->framer.count, as_file, steps_by_tag);
    json_decref(steps_by_tag);
    free(as_file);
    free(stem);
    json_decref(timeline);
}

static bool split_file(struct delivery *to, enum layering layering, struct error *err)
{
    const struct aseprite *file = to->file;
    if (file->layer_count > LAYERS_MAX_COUNT)
        return error_set(err, 0, "has more than the limit of %d layers", LAYERS_MAX_COUNT);
    struct survey survey = survey_of(painter_layers(to->painter));
    bool ok = split_layers(&survey, layering, &to->split, err);
    survey_free(&survey);
    size_t steps = 0;
    for (size_t i = 0; i < file->tag_count; i++)
        steps += file->tags[i].to - file->tags[i].from + 1;
    if (ok && (to->split.count * file->frame_count > MAX_FRAMES_OF_LAYERS ||
               to->split.count * steps > MAX_STEPS_OF_LAYERS))
        return error_set(err, 0,
                         "its layers come to more than the limit of %d frames, or %d in tags",
                         MAX_FRAMES_OF_LAYERS, MAX_STEPS_OF_LAYERS);
    return ok;
}

static bool deliver(const struct aseprite *file, const char *source_name,
                    const struct order *orders, size_t count, struct product *products,
                    struct error *err)
{
    struct delivery to = { file, painter_new(file),
                           .framer = framer_new(products, orders, count, file->colour_profile) };
    bool ok = orders->layers == LAYERS_FLAT || split_file(&to, orders->layers, err);
    for (size_t i = 0; ok && i < file->frame_count; i++)
        ok = add_frame(&to, i, err);
    for (size_t i = 0; ok && i < MAX(to.split.count, 1); i++)
        add_animations(&to, source_name, to.split.count ? to.split.names[i] : NULL);
    split_free(&to.split);
    framer_free(&to.framer);
    painter_free(to.painter);
    return ok;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct aseprite file;
    bool ok = aseprite_read(input->bytes, &file, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = frames_check_total(
            size_area(order_size(&orders[i], file.size)) * (int64_t)file.frame_count, err);
    ok = ok && deliver(&file, input->name, orders, count, products, err);
    aseprite_free(&file);
    return ok;
}

/* The first frame, as a tileset or a sheet's texture. */
static bool decode(const struct source_input *input, struct image *picture, bool *is_premultiplied,
                   struct error *err)
{
    struct aseprite file;
    bool ok = aseprite_read(input->bytes, &file, err);
    if (ok) {
        struct painter *painter = painter_new(&file);
        ok = layer_tree_flatten(painter_frame(painter, 0), picture, err);
        painter_free(painter);
    }
    if (ok && file.colour_profile.size && !input->keeps_colours)
        colour_apply_profile(file.colour_profile, picture);
    *is_premultiplied = false;
    aseprite_free(&file);
    return ok;
}

const struct source_kind source_aseprite = {
    .name = "aseprite",
    .extensions = ".aseprite .ase",
    .yield = YIELDS_FRAMES,
    .is_picture = true,
    .has_layers = true,
    .inspect = inspect,
    .render = render,
    .decode = decode,
};
