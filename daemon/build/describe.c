#include "build/describe.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "project/names.h"

const struct links live_links = { "/v1/objects/", true };

struct revision_text revision_text(uint32_t run, uint64_t revision)
{
    struct revision_text text;
    snprintf(text.text, sizeof text.text, "%08" PRIx32 "-%" PRIu64, run, revision);
    return text;
}

bool revision_parse(const char *text, uint32_t *run, uint64_t *revision)
{
    char *end;
    *run = (uint32_t)strtoul(text, &end, 16);
    *revision = *end ? strtoull(end + 1, NULL, 10) : 0;
    return strcmp(text, revision_text(*run, *revision).text) == 0;
}

char *json_text(json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
    json_decref(json);
    return text ? text : xstrdup("null");
}

struct url {
    char text[96];
};

static struct url url_of(struct links links, struct digest id, const char *extension)
{
    struct url url;
    snprintf(url.text, sizeof url.text, "%s%s%s", links.prefix, digest_hex(id).text,
             extension ? extension : "");
    return url;
}

json_t *describe_page(const struct page *page, struct links links)
{
    struct url file = url_of(links, page->id, page_extension(page, PAGE_FILE));
    struct url raw = url_of(links, page->id, page_extension(page, PAGE_RAW));
    struct url alpha_file = url_of(links, page->id, page_extension(page, PAGE_ALPHA_FILE));
    struct url alpha_raw = url_of(links, page->id, page_extension(page, PAGE_ALPHA_RAW));
    const char *preview_extension = links.has_raw ? page_extension(page, PAGE_PREVIEW) : NULL;
    struct url preview = url_of(links, page->id, preview_extension);
    return atlasd_wire_page_write(
        &(struct wire_page){ .width = page->area.width,
                             .height = page->area.height,
                             .texture = atlasd_texture_names[page->style.texturing.texture],
                             .mip_levels = page->style.texturing.mip_levels,
                             .alpha_url = page->has_alpha_page ? alpha_file.text : NULL,
                             .alpha_raw = links.has_raw ? alpha_raw.text : NULL,
                             .premultiplied = page->style.premultiplied,
                             .on_demand = page->style.alone,
                             .nearest = page->style.nearest,
                             .repeat = page->style.repeat,
                             .url = file.text,
                             .preview = preview_extension ? preview.text : NULL,
                             .raw = links.has_raw ? raw.text : NULL });
}

/* A whole map is described as its difference from an empty one. */
struct difference {
    json_t *object;
    json_t *(*describe)(const void *value, struct links links);
    struct links links;
};

static void add_difference(void *context, const char *key, void *old_value, void *new_value)
{
    (void)old_value;
    const struct difference *difference = context;
    json_object_set_new_nocheck(difference->object, key,
                                new_value ? difference->describe(new_value, difference->links)
                                          : json_null());
}

static json_t *describe_map(const struct map *old, const struct map *new,
                            json_t *(*describe)(const void *value, struct links links),
                            struct links links)
{
    struct difference difference = { json_object(), describe, links };
    map_diff(old, new, add_difference, &difference);
    return difference.object;
}

static json_t *describe_frame(const void *frame, struct links links)
{
    (void)links;
    return atlasd_wire_frame_write(&((const struct frame *)frame)->wire);
}

static json_t *describe_animation(const void *animation, struct links links)
{
    (void)links;
    return json_incref(((const struct animation *)animation)->wire);
}

static json_t *describe_file(const void *value, struct links links)
{
    const struct loose_file *file = value;
    struct url url = url_of(links, file->id, file->extension);
    return atlasd_wire_file_write(&(struct wire_file){
        url.text, file->part->byte_count, { loose_file_draw(file), loose_file_draw(file) } });
}

static json_t *describe_atlas(const struct atlas *atlas, struct links links)
{
    json_t *pages = json_array();
    for (size_t i = 0; i < atlas->page_count; i++)
        json_array_append_new(pages, describe_page(atlas->pages[i], links));
    return json_pack("{so so so}", "pages", pages, "frames",
                     describe_map(NULL, atlas->frames, describe_frame, links), "animations",
                     describe_map(NULL, atlas->animations, describe_animation, links));
}

json_t *describe_text(const char *text)
{
    char *printable = name_printable(text);
    json_t *json = json_string(printable);
    free(printable);
    return json;
}

json_t *describe_profile(const struct profile *profile)
{
    bool is_whole = profile->scale == (int)profile->scale;
    return json_pack("{ss s[ii] so}", "name", profile->name, "screen", profile->screen[0],
                     profile->screen[1], "scale",
                     is_whole ? json_integer((int)profile->scale) : json_real(profile->scale));
}

json_t *describe_problems(const struct map *sorted, enum severity severity)
{
    json_t *list = json_array();
    MAP_EACH (entry, sorted) {
        const struct problem *problem = entry->value;
        if (problem->severity == severity)
            json_array_append_new(list, atlasd_wire_problem_write(&(struct wire_problem){
                                            problem->path, problem->line, problem->message }));
    }
    return list;
}

json_t *describe_errors(const struct snapshot *snapshot)
{
    struct map *sorted = NULL;
    problems_collect(&sorted, snapshot->project.problems);
    problems_collect(&sorted, snapshot->problems);
    json_t *list = describe_problems(sorted, SEVERITY_ERROR);
    release(sorted);
    return list;
}

uint64_t snapshot_revision(const struct snapshot *snapshot, const struct map *only)
{
    uint64_t revision = only ? snapshot->loose_revision : snapshot->revision;
    MAP_EACH (entry, only) {
        const struct atlas *atlas = map_get(snapshot->atlases, entry->key);
        revision = MAX(revision, atlas ? atlas->revision : snapshot->revision);
    }
    return revision;
}

json_t *describe_manifest(const struct snapshot *snapshot, const struct map *only,
                          struct links links)
{
    json_t *atlases = json_object();
    MAP_EACH (entry, snapshot->atlases)
        if (!only || map_find(only, entry->key))
            json_object_set_new(atlases, entry->key, describe_atlas(entry->value, links));
    return json_pack("{ss so so so so}", "revision",
                     revision_text(snapshot->run, snapshot_revision(snapshot, only)).text,
                     "profile", describe_profile(&snapshot->profile), "atlases", atlases, "files",
                     describe_map(NULL, snapshot->files, describe_file, links), "errors",
                     describe_errors(snapshot));
}

static json_t *describe_patches(const struct patches *patches, size_t first)
{
    json_t *list = json_array();
    for (size_t i = first; i < patches->count; i++) {
        const struct patch *patch = &patches->items[i];
        struct url raw =
            url_of(live_links, patch->texels->id, page_extension(patch->texels, PAGE_RAW));
        struct url alpha =
            url_of(live_links, patch->texels->id, page_extension(patch->texels, PAGE_ALPHA_RAW));
        struct wire_rect rect = { patch->rect.x, patch->rect.y, patch->rect.width,
                                  patch->rect.height };
        json_array_append_new(list, atlasd_wire_patch_write(&(struct wire_patch){
                                        patch->page, rect, raw.text,
                                        patch->texels->has_alpha_page ? alpha.text : NULL }));
    }
    return list;
}

json_t *describe_atlas_change(const struct atlas *old, const struct atlas *new, bool was_repacked,
                              struct patches *patches)
{
    if (!new)
        return old ? json_null() : NULL;
    const struct atlas nothing = { 0 };
    old = old ? old : &nothing;

    json_t *pages = json_object();
    json_t *reload = json_array();
    size_t first_patch = patches->count;
    for (size_t i = 0; i < new->page_count; i++) {
        const struct page *was = i < old->page_count ? old->pages[i] : NULL;
        const struct page *is = new->pages[i];
        bool has_same_texels = was && digest_equal(was->id, is->id);
        if (has_same_texels && memcmp(&was->style, &is->style, sizeof is->style) == 0)
            continue;
        char number[24];
        snprintf(number, sizeof number, "%zu", i);
        json_object_set_new(pages, number, describe_page(is, live_links));
        if (has_same_texels || !was || was_repacked || !patches_add(patches, (int)i, was, is))
            json_array_append_new(reload, json_integer((json_int_t)i));
    }

    json_t *frames = describe_map(old->frames, new->frames, describe_frame, live_links);
    json_t *animations =
        describe_map(old->animations, new->animations, describe_animation, live_links);
    bool differs = json_object_size(pages) || json_object_size(frames) ||
                   json_object_size(animations) || old->page_count != new->page_count;
    json_t *change = json_pack("{si so so so so so}", "page_count", (int)new->page_count, "pages",
                               pages, "frames", frames, "animations", animations, "patches",
                               describe_patches(patches, first_patch), "reload", reload);
    if (differs)
        return change;
    json_decref(change);
    return NULL;
}

json_t *describe_files_change(const struct map *old, const struct map *new)
{
    return describe_map(old, new, describe_file, live_links);
}
