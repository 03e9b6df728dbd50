/* The files of a snapshot, which are in no atlas. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "model/snapshot.h"
#include "protocol/metrics.h"
#include "source/font/metrics.h"

static void loose_file_clear(void *block)
{
    struct loose_file *file = block;
    release(file->asset);
    release(file->metrics);
    json_decref(file->pages);
}

static bool is_copy(const struct loose_file *file)
{
    return file->asset->recipe.making == MAKE_NOTHING;
}

/* Its pixels for each of its source's. */
static double factor_of(const struct loose_file *file, int axis)
{
    const json_t *shrunk = json_object_get(file->part->notes, "shrunk");
    return is_copy(file)
               ? 1
               : file->asset->recipe.order.factor[axis] * (shrunk ? json_number_value(shrunk) : 1);
}

/* A font that is made takes its pages' names with it; those of a copy lie where it says. */
static json_t *name_pages(const char *name, const struct asset *font, const json_t *pages)
{
    const struct linked *linked = font->recipe.linked;
    json_t *names = json_array();
    for (size_t i = 0; i < json_array_size(pages); i++) {
        const char *written = json_string_value(json_array_get(pages, i));
        struct error err;
        const struct source_input *page =
            linked ? source_follow(linked->inputs, written, NULL, &err) : NULL;
        char *beside = path_beside(name, written);
        json_array_append_new(names, json_string(page ? page->name : beside ? beside : written));
        free(beside);
    }
    return names;
}

static struct loose_file *metrics_new(const char *name, const struct loose_file *font)
{
    const struct file_row *row = &font->asset->recipe.file->row;
    struct font_outline outline;
    if (font->part->name || !font_recall(&row->facts, &outline))
        return NULL;
    const double settings[] = { PIPELINE_VERSION, factor_of(font, 0), factor_of(font, 1) };
    struct digest id = digest_of(settings, sizeof settings);
    digest_mix_text(&id, outline.numbers);
    digest_mix(&id, font->id);
    struct loose_file *metrics = shared_new(sizeof *metrics, loose_file_clear);
    *metrics = (struct loose_file){ .id = object_id(id),
                                    .extension = METRICS_EXTENSION,
                                    .asset = retain(font->asset),
                                    .part = font->part,
                                    .byte_count = outline.metrics_size,
                                    .pages = name_pages(name, font->asset, outline.pages) };
    return metrics;
}

struct loose_file *loose_file_new(const char *name, struct asset *asset, const struct part *part)
{
    struct loose_file *file = shared_new(sizeof *file, loose_file_clear);
    file->asset = retain(asset);
    file->part = part;
    file->byte_count = part->byte_count;

    /* An editor's file that another links to is made a PNG, and clients decode by the URL. */
    bool is_flattened = asset->recipe.linked && source_kind_for(name)->is_taken_on_request;
    const char *extension = is_flattened ? ".png" : path_extension(name);
    size_t length = 1;
    for (; *extension && length + 1 < sizeof file->extension &&
           isalnum((unsigned char)extension[length]);
         length++)
        file->extension[length] = (char)tolower((unsigned char)extension[length]);
    file->extension[0] = '.';
    if (length == 1 || extension[length])
        memcpy(file->extension, ".bin", sizeof ".bin");

    struct digest id = part->digest;
    digest_mix_text(&id, file->extension);
    file->id = object_id(id);
    file->metrics = metrics_new(name, file);
    return file;
}

struct art_file *loose_file_original(const struct loose_file *file)
{
    return is_copy(file) && !file->pages ? file->asset->recipe.file : NULL;
}

static bool read_part(const struct loose_file *file, struct buffer *out, struct error *err)
{
    struct use use = { file->asset->rendition, file->part };
    bool ok = renditions_pin(&use, 1, err) &&
              buffer_append(out, file->part->bytes.data, file->part->bytes.size, err);
    renditions_unpin(&use, 1);
    return ok;
}

/* As a source is read: with a NUL after it. */
static bool read_terminated(const struct loose_file *file, struct buffer *out, struct error *err)
{
    if (!read_part(file, out, err) || !buffer_append(out, "", 1, err))
        return false;
    out->size--;
    return true;
}

static bool make_metrics(const struct loose_file *file, struct buffer *out, struct error *err)
{
    struct buffer *source = art_file_read(file->asset->recipe.file, err);
    struct buffer made = { 0 };
    const double factor[2] = { factor_of(file, 0), factor_of(file, 1) };
    bool ok = source && (is_copy(file) || read_terminated(file, &made, err)) &&
              font_write_metrics(buffer_bytes(source), buffer_bytes(is_copy(file) ? source : &made),
                                 factor, out, err);
    buffer_free(&made);
    release(source);
    return ok;
}

bool loose_file_read(const struct loose_file *file, struct buffer *out, struct error *err)
{
    return file->pages ? make_metrics(file, out, err) : read_part(file, out, err);
}

static double loose_file_draw(const struct loose_file *file)
{
    double pixels = is_copy(file) && !file->asset->pixels[0] ? 1 : file->asset->pixels[0];
    return file->pages ? pixels : pixels / factor_of(file, 0);
}

/* A map's picture, whose size was rounded and whose tiles may have moved. */
static void note_tiles(const struct loose_file *file, struct wire_file *record)
{
    const json_t *size = json_object_get(file->part->notes, "source_size");
    const json_t *from = json_object_get(file->part->notes, "source_grid");
    const json_t *to = json_object_get(file->part->notes, "grid");
    const double *units = file->asset->units;
    for (int axis = 0; axis < 2; axis++)
        record->units[axis] = json_number_value(json_array_get(size, axis)) * units[axis];
    for (int i = 0; i < 4; i++) {
        record->grid.units[i] = json_number_value(json_array_get(from, i)) * units[i == 1];
        record->grid.pixels[i] = (int)json_integer_value(json_array_get(to, i));
    }
}

struct wire_file loose_file_record(const struct loose_file *file)
{
    const struct asset *asset = file->asset;
    double draw = loose_file_draw(file);
    struct wire_file record = { .bytes = file->byte_count,
                                .draw = { draw, draw },
                                .pages = file->pages };
    if (file->pages || !path_has_extension(file->extension, ".png .jpg .jpeg"))
        return record;
    struct font_outline font;
    record.nearest = asset->is_pixel_art;
    record.is_data = asset->recipe.order.data ||
                     (font_recall(&asset->recipe.file->row.facts, &font) && font.is_data);
    note_tiles(file, &record);
    if (is_copy(file)) {
        struct size size = asset->recipe.file->row.facts.size;
        double units = asset->units[0] ? asset->units[0] : 1;
        record.units[0] = size.width * units;
        record.units[1] = size.height * units;
    }
    return record;
}

bool loose_file_equal(const struct loose_file *a, const struct loose_file *b)
{
    if (!a || !b)
        return a == b;
    struct wire_file one = loose_file_record(a), other = loose_file_record(b);
    bool is_same = digest_equal(a->id, b->id) && one.draw[0] == other.draw[0] &&
                   one.nearest == other.nearest && one.is_data == other.is_data &&
                   (a->pages == b->pages || json_equal(a->pages, b->pages));
    for (int i = 0; i < 4; i++)
        is_same &= one.units[i % 2] == other.units[i % 2] &&
                   one.grid.units[i] == other.grid.units[i] &&
                   one.grid.pixels[i] == other.grid.pixels[i];
    return is_same && loose_file_equal(a->metrics, b->metrics);
}
