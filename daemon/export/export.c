#include "export/export.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "project/names.h"

static void export_file_clear(void *block)
{
    struct export_file *file = block;
    release(file->text);
    release(file->page);
    release(file->loose);
    free(file->own_path);
    free(file->atlas);
    free(file->origin);
}

static void export_clear(void *block)
{
    struct export *export = block;
    release(export->snapshot);
    release(export->atlases);
    release(export->files);
    release(export->problems);
    release(export->texts);
    release(export->exported_stems);
}

/* What the format's write_atlas made of one atlas. A shared block. */
struct atlas_texts {
    uint64_t revision;
    struct map *files, *problems;
};

static void atlas_texts_clear(void *block)
{
    struct atlas_texts *texts = block;
    release(texts->files);
    release(texts->problems);
}

static void put_file(struct export *export, const char *path, const struct export_file *file)
{
    const struct export_file *first = map_get(export->files, path);
    if (first)
        problems_put(&export->problems, path,
                     problem_new(SEVERITY_ERROR, path, 0,
                                 "in the format %s, %s and %s would both be this file; rename one",
                                 export->format->name, first->origin, file->origin));
    else
        map_set(&export->files, path, file);
}

/* Takes over what the file points to. */
static void add_file(struct export *export, const char *path, struct export_file content)
{
    struct export_file *file = shared_new(sizeof *file, export_file_clear);
    *file = content;
    put_file(export, path, file);
    release(file);
}

char *export_suffixed(struct naming naming, const char *path)
{
    const char *end = name_end_of_stem(path);
    return xformat("%.*s%s%s", (int)(end - path), path, naming.suffix ? naming.suffix : "", end);
}

char *export_plane_path(const struct format *format, struct naming naming, const char *atlas_name,
                        size_t number, const struct page *page, int plane)
{
    return xformat("%s%zu%s%s%s%s", atlas_name, number + format->first_page_number,
                   format->page_infix ? format->page_infix : "", page_map_suffix(page, plane),
                   naming.suffix ? naming.suffix : "", page_file_extension(page, plane).text);
}

char *export_plane_name(const struct export *export, const char *atlas_name,
                        const struct atlas *atlas, size_t number, int plane)
{
    const struct page *page = atlas->pages[number];
    if (export->naming.pages_by_id)
        return xformat("%s%s", digest_hex(page->id).text,
                       page_extension(page, plane, PAGE_FILE).text);
    return export_plane_path(export->format, export->naming, atlas_name, number, page, plane);
}

char *export_page_name(const struct export *export, const char *atlas_name,
                       const struct atlas *atlas, size_t number)
{
    return export_plane_name(export, atlas_name, atlas, number, PLANE_COLOUR);
}

const char *export_16_bit_name(enum texture texture)
{
    static const char *const names[TEXTURE_COUNT] = {
        [TEXTURE_RGBA4444] = "RGBA4444", [TEXTURE_RGB565] = "RGB565"
    };
    return names[texture];
}

void export_text_begin(struct export_text *text)
{
    text->out = buffer_share(&(struct buffer){ 0 });
}

void export_text_end(struct export *export, struct export_text *text, const char *path,
                     const char *origin)
{
    char *suffixed = export_suffixed(export->naming, path);
    add_file(export, suffixed,
             (struct export_file){ .text = text->out,
                                   .text_digest = digest_of(text->out->data, text->out->size),
                                   .atlas = origin ? xstrdup(origin) : NULL,
                                   .origin = origin ? xformat("the atlas \"%s\"", origin)
                                                    : xstrdup("the format's own file") });
    free(suffixed);
}

void export_move_file(struct export *export, const char *from, const char *to)
{
    char *old_path = export_suffixed(export->naming, from);
    char *new_path = export_suffixed(export->naming, to);
    const struct export_file *old = map_get(export->files, old_path);
    if (old && old->loose) {
        struct export_file moved = { .loose = retain(old->loose),
                                     .own_path = xstrdup(to),
                                     .origin = xstrdup(old->origin) };
        map_remove(&export->files, old_path);
        add_file(export, new_path, moved);
    }
    free(new_path);
    free(old_path);
}

void export_refuse(struct export *export, const char *name, const struct frame *frame,
                   const char *why)
{
    char *key = xformat(KEY_JOIN "%s" KEY_JOIN "%s", name, why);
    problems_put(&export->problems, key,
                 problem_new(SEVERITY_ERROR, frame ? frame->asset->version->path : name, 0,
                             "the format %s cannot hold the %s \"%s\": %s", export->format->name,
                             frame ? "frame" : "atlas", name, why));
    free(key);
}

static bool are_one_loose_file(const struct export_file *a, const struct export_file *b)
{
    return a->loose && b->loose && digest_equal(a->loose->id, b->loose->id);
}

/* They would be one file on Windows and macOS. That is right for one that texts spell in two ways.
 */
static void report_case_clashes(struct export *export)
{
    struct map *seen = NULL;
    MAP_EACH (entry, export->files) {
        char *folded = path_fold(entry->key);
        const char *first = map_get(seen, folded);
        if (first && !are_one_loose_file(map_get(export->files, first), entry->value))
            problems_put(&export->problems, entry->key,
                         problem_new(SEVERITY_ERROR, entry->key, 0,
                                     "differs only in case from %s; rename one", first));
        else if (!first)
            map_give(&seen, folded, shared_text(entry->key));
        free(folded);
    }
    release(seen);
}

static void add_pages(struct export *export, const char *name, const struct atlas *atlas)
{
    for (size_t i = 0; i < atlas->page_count; i++) {
        struct page *page = atlas->pages[i];
        for (int plane = 0; plane < WIRE_MAX_PLANES; plane++) {
            if (!page_has_plane(page, plane))
                continue;
            char *path = export_plane_path(export->format, export->naming, name, i, page, plane);
            const char *which = page_plane_name(page, plane);
            add_file(export, path,
                     (struct export_file){
                         .page = retain(page),
                         .plane = plane,
                         .number = i,
                         .atlas = xstrdup(name),
                         .origin = xformat("page %zu%s of the atlas \"%s\"", i, which, name) });
            free(path);
        }
    }
}

static struct atlas_texts *write_texts(const struct export *export, const char *name,
                                       const struct atlas *atlas)
{
    struct export alone = { .format = export->format,
                            .snapshot = export->snapshot,
                            .naming = export->naming };
    export->format->write_atlas(&alone, name, atlas);
    release(alone.exported_stems);
    struct atlas_texts *texts = shared_new(sizeof *texts, atlas_texts_clear);
    *texts = (struct atlas_texts){ atlas->revision, alone.files, alone.problems };
    return texts;
}

static void add_texts(struct export *export, const char *name, const struct atlas *atlas,
                      const struct atlas_texts *earlier)
{
    struct atlas_texts *texts = earlier && earlier->revision == atlas->revision
                                    ? retain(earlier)
                                    : write_texts(export, name, atlas);
    MAP_EACH (entry, texts->files)
        put_file(export, entry->key, entry->value);
    MAP_EACH (entry, texts->problems)
        map_set(&export->problems, entry->key, entry->value);
    map_give(&export->texts, name, texts);
}

struct export *export_make(const struct format *format, const struct snapshot *snapshot,
                           struct naming naming, struct bytes filter_module,
                           const struct map *earlier_texts)
{
    struct export *export = shared_new(sizeof *export, export_clear);
    *export = (struct export){ .format = format,
                               .snapshot = retain(snapshot),
                               .naming = naming,
                               .filter_module = filter_module };
    MAP_EACH (entry, snapshot->atlases) {
        struct error err;
        struct profile own =
            atlas_profile(&snapshot->project.config->atlases, &snapshot->profile, entry->key);
        if (loader_takes_atlas(format->loader, &own, entry->value, &err))
            map_set(&export->atlases, entry->key, entry->value);
        else
            export_refuse(export, entry->key, NULL, err.message);
    }
    if (!format->is_text_only) {
        MAP_EACH (entry, export->atlases)
            add_pages(export, entry->key, entry->value);
        MAP_EACH (entry, snapshot->files) {
            char *path = export_suffixed(naming, entry->key);
            add_file(export, path,
                     (struct export_file){ .loose = retain(entry->value),
                                           .own_path = xstrdup(entry->key),
                                           .origin = xformat("the file %s", entry->key) });
            free(path);
        }
    }
    MAP_EACH (entry, format->write_atlas ? export->atlases : NULL)
        add_texts(export, entry->key, entry->value, map_get(earlier_texts, entry->key));
    if (format->write_profile)
        format->write_profile(export);
    report_case_clashes(export);
    return export;
}

struct page_frames *frames_by_page(const struct atlas *atlas)
{
    struct page_frames *pages = xcalloc(atlas->page_count, sizeof *pages);
    MAP_EACH (entry, atlas->frames) {
        struct page_frames *page = &pages[((const struct frame *)entry->value)->wire.page];
        ARRAY_PUSH(page->entries, page->count, entry);
    }
    return pages;
}

void frames_by_page_free(struct page_frames *pages, const struct atlas *atlas)
{
    for (size_t i = 0; i < atlas->page_count; i++)
        free(pages[i].entries);
    free(pages);
}
