/* What mkatlas.pl and the resize_assets.sh scripts around it write. A game reads every .atlas into
 * one table of quads, and splits the lines at colons and white space. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "export/format.h"
#include "export/formats/escape.h"
#include "export/formats/labels.h"

#define SEPARATORS ": \t\r\n"
#define HAS_SEPARATOR "a name must have no colon, space, tab or line break"

struct writer {
    struct export *export;
    struct buffer *bounds;
    struct map *owners; /* By quad's name: who has it, in words. */
};

static void write_pair(struct buffer *out, const double *pair)
{
    for (int axis = 0; axis < 2; axis++) {
        text_add_char(out, ' ');
        write_number(out, pair[axis]);
    }
    text_add_char(out, '\n');
}

/* The game applies the rule's factors itself. */
static void write_bound(struct buffer *out, const char *quad, const struct frame *frame)
{
    const double *factors = frame->asset->realrect.values + 4;
    text_add_format(out, "image: %s", quad);
    for (int i = 0; i < 4; i++) {
        double factor = factors[i % 2];
        text_add_format(out, " %lld", factor != 0 ? llround(frame->wire.realrect[i] / factor) : 0);
    }
    write_pair(out, factors);
}

static bool claim_name(struct writer *writer, const char *quad, const char *name,
                       const struct frame *frame)
{
    if (strpbrk(quad, SEPARATORS)) {
        export_refuse(writer->export, name, frame, HAS_SEPARATOR);
        return false;
    }
    const char *owner = map_get(writer->owners, quad);
    if (owner) {
        char *why = xformat("the quad \"%s\" already comes from %s; rename one", quad, owner);
        export_refuse(writer->export, name, frame, why);
        free(why);
        return false;
    }
    map_give(&writer->owners, quad, shared_text(frame->asset->version->path));
    return true;
}

static void write_quad(struct writer *writer, struct buffer *out, const char *name,
                       const struct frame *frame)
{
    char *quad = label_without_extension(writer->export, name, frame);
    if (claim_name(writer, quad, name, frame)) {
        struct wire_rect rect = frame->wire.rect;
        text_add_format(out, "quad: %s %d %d %d %d", quad, rect.x, rect.y, rect.width, rect.height);
        write_pair(out, frame->wire.draw);
        if (frame->wire.has_realrect)
            write_bound(writer->bounds, quad, frame);
    }
    free(quad);
}

static void write_frame(struct writer *writer, struct buffer *out, const char *name,
                        const struct frame *frame)
{
    const struct wire_frame *wire = &frame->wire;
    if (!frame_is_blank(frame) && frame_is_trimmed(frame)) {
        export_refuse(writer->export, name, frame, "a rule trims it; remove that trim=yes");
        return;
    }
    write_quad(writer, out, name, frame);
    for (size_t i = 0; i < json_array_size(wire->aliases); i++)
        write_quad(writer, out, json_string_value(json_array_get(wire->aliases, i)), frame);
}

static void write_pages(struct writer *writer, const char *name, const struct atlas *atlas)
{
    struct page_frames *pages = frames_by_page(atlas);
    for (size_t number = 0; number < atlas->page_count; number++) {
        struct export_text text;
        export_text_begin(&text);
        char *image = export_page_name(writer->export, name, atlas, number);
        struct rect area = atlas->pages[number]->area;
        text_add_format(text.out, "image: %s\nsize: %d %d\ngroup: %s\n", image, area.width,
                        area.height, name);
        for (size_t i = 0; i < pages[number].count; i++)
            write_frame(writer, text.out, pages[number].entries[i]->key,
                        pages[number].entries[i]->value);
        char *path =
            xformat("%s%zu.atlas", name, number + writer->export->format->first_page_number);
        export_text_end(writer->export, &text, path, name);
        free(path);
        free(image);
    }
    frames_by_page_free(pages, atlas);
}

static void write_profile(struct export *export)
{
    struct export_text bounds;
    export_text_begin(&bounds);
    text_add(bounds.out, "name left top right bottom x-factor y-factor\n");
    struct writer writer = { .export = export, .bounds = bounds.out };
    MAP_EACH (entry, export->atlases) {
        if (strpbrk(entry->key, SEPARATORS))
            export_refuse(export, entry->key, NULL, HAS_SEPARATOR);
        else
            write_pages(&writer, entry->key, entry->value);
    }
    release(writer.owners);
    export_text_end(export, &bounds, "realrect.bound", NULL);

    MAP_EACH (entry, export->snapshot->files)
        if (path_has_extension(entry->key, ".road"))
            export_move_file(export, entry->key, path_name(entry->key));
}

/* What mkatlas.pl wrote. It dropped ETC1's alpha, where we leave it for the game to pick up. */
static const struct loader loader = {
    .containers[TEXTURE_RGBA8] = IN_PNG,
    .containers[TEXTURE_ETC1] = IN_PKM,
    .containers[TEXTURE_PVRTC4] = IN_PVR3 | IN_PVR2,
    .plane_containers = IN_PKM,
};

const struct format mkatlas_format = { .name = "mkatlas",
                                       .overrides = "trim=no,rotate=no,premultiply=no",
                                       .loader = &loader,
                                       .page_infix = "Atlas",
                                       .first_page_number = 1,
                                       .write_profile = write_profile };
