/* libGDX's .atlas text, as its runtime reads it since 1.9.13. */
#include <stdlib.h>
#include <string.h>

#include "codec/encode.h"
#include "export/format.h"
#include "export/formats/labels.h"

enum { MAX_INDEX_DIGITS = 9 }; /* Any number of these fits a Java int. */

/* There is no escaping: a colon makes a line a setting, and lines are trimmed. */
static const char *fault_in(const char *name)
{
    if (strpbrk(name, ":\r\n"))
        return "its names cannot have a colon or a line break";
    if (!*name || (unsigned char)name[0] <= ' ' || (unsigned char)name[strlen(name) - 1] <= ' ')
        return "its names cannot start or end with a space";
    return NULL;
}

/* Cuts `walk_03`, or the cell `walk#3`, down to `walk` and gives 3. -1 for any other name,
 * and for a number that a rule says is no step of an animation. */
static int cut_index(char *name, const struct frame *frame)
{
    char *mark = name + strlen(name);
    while (mark > name && *mark != '_' && *mark != '#')
        mark--;
    if (mark == name || (*mark == '_' && !frame->asset->frame_milliseconds))
        return -1;
    size_t digits = strspn(mark + 1, "0123456789");
    if (!digits || digits > MAX_INDEX_DIGITS || mark[1 + digits])
        return -1;
    *mark = '\0';
    return (int)strtol(mark + 1, NULL, 10);
}

static void write_insets(struct buffer *out, const char *key, const int insets[4])
{
    text_add_format(out, "%s:%d,%d,%d,%d\n", key, insets[0], insets[2], insets[1], insets[3]);
}

static void write_region(struct buffer *out, const char *name, int index, const struct frame *frame)
{
    const struct wire_frame *wire = &frame->wire;
    struct wire_rect rect = frame_is_blank(frame) ? (struct wire_rect){ 0, 0, 1, 1 } : wire->rect;
    text_add_format(out, "%s\nbounds:%d,%d,%d,%d\n", name, rect.x, rect.y, rect.width, rect.height);
    if (frame_is_trimmed(frame))
        text_add_format(out, "offsets:%d,%d,%d,%d\n", wire->offset[0],
                        wire->size[1] - wire->offset[1] - rect.height, wire->size[0],
                        wire->size[1]);
    if (wire->has_slice)
        write_insets(out, "split", wire->slice);
    if (wire->has_content)
        write_insets(out, "pad", wire->content);
    if (index >= 0)
        text_add_format(out, "index:%d\n", index);
}

/* findRegion gives the region of index 0 for an animated picture's plain name anyway, and
 * findRegions would take a region without an index for one more frame. */
static bool repeats_first_frame(const struct frame *frame)
{
    const struct source_kind *kind = version_facts(frame->asset->version)->kind;
    return kind->codec && kind->yield == YIELDS_FRAMES && !frame->part->name;
}

static void add_region(struct export *export, struct buffer *out, const struct map *entry,
                       struct map **taken)
{
    if (repeats_first_frame(entry->value))
        return;
    char *name = label_without_extension(export, entry->key, entry->value);
    int index = cut_index(name, entry->value);
    char *label = xformat("%s" KEY_JOIN "%d", name, index);
    const char *fault = fault_in(name);
    if (fault)
        export_refuse(export, entry->key, entry->value, fault);
    else if (label_claim(export, taken, label, entry))
        write_region(out, name, index, entry->value);
    free(label);
    free(name);
}

static void write_page(struct buffer *out, const char *file, struct size size,
                       struct page_style style)
{
    text_add_format(out, "%s%s\nsize:%d,%d\n", out->size ? "\n" : "", file, size.width,
                    size.height);
    const char *format = export_16_bit_name(style.texturing.texture);
    if (format)
        text_add_format(out, "format:%s\n", format);
    const char *filter = style.nearest ? "Nearest" : "Linear";
    const char *mip_filter = style.nearest ? "MipMapNearestNearest" : "MipMapLinearLinear";
    text_add_format(out, "filter:%s,%s\n%s%s", style.texturing.mip_levels ? mip_filter : filter,
                    filter, style.repeat ? "repeat:xy\n" : "",
                    style.premultiplied ? "pma:true\n" : "");
}

/* A sprite divides by its region's size, so blank frames need a texel: one clear one, on a page of
 * its own. */
static void add_blank_page(struct export *export, struct buffer *out, const char *atlas_name)
{
    uint8_t texel[4] = { 0 };
    struct image image = { 1, 1, sizeof texel, texel };
    struct buffer png = { 0 };
    struct error err;
    if (!encode_png_portably(rows_of_image(&image), &png, &err))
        out_of_memory();
    struct export_text file;
    export_text_begin(&file);
    text_add_bytes(file.out, png.data, png.size);
    buffer_free(&png);

    char *path = xformat("%s.blank.png", atlas_name);
    char *suffixed = export_suffixed(export->naming, path);
    export_text_end(export, &file, path, atlas_name);
    write_page(out, suffixed, (struct size){ 1, 1 }, (struct page_style){ .nearest = true });
    free(suffixed);
    free(path);
}

static void write_atlas(struct export *export, const char *name, const struct atlas *atlas)
{
    if (fault_in(name)) {
        export_refuse(export, name, NULL, fault_in(name));
        return;
    }
    struct map **frames = labels_by_page(atlas);
    struct map *taken = NULL;
    struct map *blanks = NULL;
    struct export_text text;
    export_text_begin(&text);
    for (size_t i = 0; i < atlas->page_count; i++) {
        char *file = export_page_name(export, name, atlas, i);
        write_page(text.out, file, page_size(atlas->pages[i]), atlas->pages[i]->style);
        free(file);
        MAP_EACH (entry, frames[i]) {
            if (frame_is_blank(entry->value))
                map_set(&blanks, entry->key, entry->value);
            else
                add_region(export, text.out, entry, &taken);
        }
    }
    if (blanks)
        add_blank_page(export, text.out, name);
    MAP_EACH (entry, blanks)
        add_region(export, text.out, entry, &taken);
    char *path = page_text_path(name, 0, ".atlas");
    export_text_end(export, &text, path, name);
    free(path);
    release(blanks);
    release(taken);
    labels_by_page_free(frames, atlas);
}

/* It hands a KTX file's levels to GL as they are. */
static const struct loader loader = {
    .containers[TEXTURE_RGBA8] = IN_PNG | IN_KTX,
    .containers[TEXTURE_RGBA4444] = IN_KTX,
    .containers[TEXTURE_RGB565] = IN_KTX,
    .containers[TEXTURE_ETC1] = IN_KTX,
    .containers[TEXTURE_ETC2] = IN_KTX,
    .containers[TEXTURE_PVRTC4] = IN_KTX,
    .containers[TEXTURE_ASTC4X4] = IN_KTX,
    .containers[TEXTURE_ASTC6X6] = IN_KTX,
    .containers[TEXTURE_ASTC8X8] = IN_KTX,
    .containers[TEXTURE_BC1] = IN_KTX,
    .containers[TEXTURE_BC3] = IN_KTX,
};

/* libGDX turns regions counter-clockwise, and our pages turn them clockwise. It has no field
 * for `draw`. */
const struct format libgdx_format = {
    .name = "libgdx",
    .overrides = "rotate=no,enlarge=yes",
    .loader = &loader,
    .write_atlas = write_atlas,
};
