#include "export/formats/labels.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct map **labels_by_page(const struct atlas *atlas)
{
    struct map **pages = xcalloc(atlas->page_count, sizeof(struct map *));
    bool is_one_page = atlas->page_count == 1;
    if (is_one_page)
        pages[0] = retain(atlas->frames);
    MAP_EACH (entry, atlas->frames) {
        const struct frame *frame = entry->value;
        struct map **page = &pages[frame->wire.page];
        if (!is_one_page)
            map_set(page, entry->key, frame);
        for (size_t i = 0; i < json_array_size(frame->wire.aliases); i++) {
            const char *alias = json_string_value(json_array_get(frame->wire.aliases, i));
            if (!map_find(atlas->frames, alias))
                map_set(page, alias, frame);
        }
    }
    return pages;
}

void labels_by_page_free(struct map **pages, const struct atlas *atlas)
{
    for (size_t i = 0; i < atlas->page_count; i++)
        release(pages[i]);
    free(pages);
}

/* Of files with one stem, those of the lowest rank go without their extension. */
static size_t rank_of(const struct frame *frame)
{
    static const char *const later[] = {
        ".aseprite .ase .svg", ".tga", ".bmp", ".qoi", ".apng", ".gif", ".ora",
        ".kra .krz",           ".psd", ".psb"
    };
    for (size_t i = 0; i < ARRAY_LEN(later); i++)
        if (path_has_extension(frame->asset->version->name, later[i]))
            return i + 1;
    return 0;
}

/* As `hero.png`, `hero1.png` and `hero_01.png` may be of `hero.aseprite`. */
static bool has_export_beside(struct export *export, const char *name, size_t stem_length,
                              const struct frame *frame)
{
    size_t rank = rank_of(frame);
    if (!rank)
        return false;
    const struct atlas *atlas = map_get(export->snapshot->atlases, frame->asset->atlas);
    char *stem = xformat("%.*s", (int)stem_length, name);
    char *key = xformat("%s/%s", frame->asset->atlas, stem);
    const size_t *known = map_get(export->exported_stems, key);
    size_t lowest = known ? *known : rank;
    MAP_EACH_WITH_PREFIX (entry, known ? NULL : atlas->frames, stem) {
        const char *rest = entry->key + stem_length;
        rest += strspn(rest, " _-()0123456789");
        const char *end = *rest == '.' ? rest + 1 + strspn(rest + 1, LETTERS) : NULL;
        if (end && (!*end || *end == '#'))
            lowest = MIN(lowest, rank_of(entry->value));
    }
    if (!known)
        map_give(&export->exported_stems, key, shared_copy(&lowest, sizeof lowest));
    free(key);
    free(stem);
    return lowest < rank;
}

static bool has_plain_twin(const struct export *export, const char *name, int stem_length,
                           const struct frame *frame)
{
    const struct atlas *atlas = map_get(export->snapshot->atlases, frame->asset->atlas);
    char *twin = xformat("%.*s.png", stem_length, name);
    bool has_twin = map_find(atlas->frames, twin);
    free(twin);
    return has_twin;
}

char *label_without_extension(struct export *export, const char *name, const struct frame *frame)
{
    /* A layer's own name may have dots, as `arm.L` does. */
    const char *dot = frame->asset->recipe.order.layers
                          ? name + (path_extension(frame->asset->known_as) - frame->asset->known_as)
                          : strrchr(name, '.');
    const char *rest = dot ? dot + 1 + strspn(dot + 1, LETTERS) : NULL;
    if (frame->asset->is_bare || !dot || dot == name || rest == dot + 1 ||
        (*rest && *rest != '#') || has_export_beside(export, name, dot - name, frame))
        return xstrdup(name);
    if (dot - name > 2 && strncmp(dot - 2, ".9", 2) == 0 && frame_is_nine_patch(frame) &&
        !has_plain_twin(export, name, (int)(dot - name) - 2, frame))
        dot -= 2;
    return xformat("%.*s%s", (int)(dot - name), name, rest);
}

bool label_claim(struct export *export, struct map **taken, const char *label,
                 const struct map *frame_entry)
{
    const char *owner = map_get(*taken, label);
    if (!owner) {
        map_give(taken, label, shared_text(frame_entry->key));
        return true;
    }
    char *why = xformat("it would have the same name there as \"%s\"", owner);
    export_refuse(export, frame_entry->key, frame_entry->value, why);
    free(why);
    return false;
}

char *page_text_path(const char *atlas_name, size_t page, const char *extension)
{
    return page ? xformat("%s.%zu%s", atlas_name, page, extension)
                : xformat("%s%s", atlas_name, extension);
}

bool frame_is_nine_patch(const struct frame *frame)
{
    return json_object_get(frame->part->notes, "slice");
}

bool frame_is_trimmed(const struct frame *frame)
{
    const struct wire_frame *wire = &frame->wire;
    return wire->rect.width != wire->size[0] || wire->rect.height != wire->size[1];
}
