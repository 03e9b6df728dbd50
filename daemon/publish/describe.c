#include "publish/describe.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "project/names.h"
#include "publish/text.h"

const struct object_urls live_urls = { "/v1/objects/", true };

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
    char *text = json_dumps(json, WIRE_JSON_FLAGS);
    json_decref(json);
    return text ? text : xstrdup("null");
}

struct url {
    char text[96];
};

static struct url url_of(struct object_urls urls, struct digest id, const char *extension)
{
    struct url url;
    snprintf(url.text, sizeof url.text, "%s%s%s", urls.prefix, digest_hex(id).text,
             extension ? extension : "");
    return url;
}

json_t *describe_page(const struct page *page, struct object_urls urls)
{
    struct url file = url_of(urls, page->id, page_extension(page, PAGE_FILE));
    struct url raw = url_of(urls, page->id, page_extension(page, PAGE_RAW));
    struct url alpha_file = url_of(urls, page->id, page_extension(page, PAGE_ALPHA_FILE));
    struct url alpha_raw = url_of(urls, page->id, page_extension(page, PAGE_ALPHA_RAW));
    const char *preview_extension = urls.has_raw ? page_extension(page, PAGE_PREVIEW) : NULL;
    struct url preview = url_of(urls, page->id, preview_extension);
    return atlasd_wire_page_write(
        &(struct wire_page){ .width = page->area.width,
                             .height = page->area.height,
                             .texture = atlasd_texture_names[page->style.texturing.texture],
                             .mip_levels = page->style.texturing.mip_levels,
                             .planes[1].url = page->has_alpha_page ? alpha_file.text : NULL,
                             .planes[1].raw = urls.has_raw ? alpha_raw.text : NULL,
                             .premultiplied = page->style.premultiplied,
                             .on_demand = page->style.alone,
                             .nearest = page->style.nearest,
                             .repeat = page->style.repeat,
                             .planes[0].url = file.text,
                             .preview = preview_extension ? preview.text : NULL,
                             .planes[0].raw = urls.has_raw ? raw.text : NULL });
}

json_t *describe_file(const struct loose_file *file, struct object_urls urls)
{
    struct url url = url_of(urls, file->id, file->extension);
    return atlasd_wire_file_write(&(struct wire_file){
        url.text, file->part->byte_count, { loose_file_draw(file), loose_file_draw(file) } });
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

static json_t *describe_patches(const struct patches *patches, size_t first)
{
    json_t *list = json_array();
    for (size_t i = first; i < patches->count; i++) {
        const struct patch *patch = &patches->items[i];
        struct url raw =
            url_of(live_urls, patch->texels->id, page_extension(patch->texels, PAGE_RAW));
        struct url alpha =
            url_of(live_urls, patch->texels->id, page_extension(patch->texels, PAGE_ALPHA_RAW));
        struct wire_rect rect = { patch->rect.x, patch->rect.y, patch->rect.width,
                                  patch->rect.height };
        json_array_append_new(
            list, atlasd_wire_patch_write(&(struct wire_patch){
                      patch->page,
                      rect,
                      { raw.text, patch->texels->has_alpha_page ? alpha.text : NULL } }));
    }
    return list;
}

static size_t count_before(const struct map *map, const char *key)
{
    size_t count = 0;
    while (map) {
        bool is_before = strcmp(map->key, key) < 0;
        count += is_before ? map_count(map->child[0]) + 1 : 0;
        map = map->child[is_before];
    }
    return count;
}

struct frames_change {
    struct buffer *text;
    const char *first, *last; /* Of the names that differ. */
};

static bool is_same_to_a_client(const struct frame *a, const struct frame *b)
{
    return a->wire.page == b->wire.page && a->wire.rect.x == b->wire.rect.x &&
           a->wire.rect.y == b->wire.rect.y && a->wire.rotated == b->wire.rotated &&
           frame_looks_like(a, b);
}

static void add_frame_change(void *context, const char *name, void *old, void *new)
{
    if (old && new &&is_same_to_a_client(old, new))
        return;
    struct frames_change *change = context;
    change->first = change->first ? change->first : name;
    change->last = name;
    text_add_key(change->text, name);
    if (new)
        text_add_frame(change->text, &((struct frame *)new)->wire);
    else
        TEXT_ADD(change->text, "null");
}

static void add_animation_change(void *text, const char *name, void *old, void *new)
{
    (void)old;
    text_add_key(text, name);
    text_add_json(text, new ? json_incref(((struct animation *)new)->wire) : json_null());
}

static void note_kinship(const struct atlas *old, struct atlas *new, struct frames_change change,
                         bool has_same_animations)
{
    size_t count = map_count(new->frames);
    struct kinship kin = { old->revision, count, count, has_same_animations };
    if (change.first) {
        kin.head = count_before(new->frames, change.first);
        kin.tail = count - count_before(new->frames, change.last) -
                   (map_find(new->frames, change.last) != NULL);
    }
    new->kin[0] = kin;
    for (size_t i = 1; i < ARRAY_LEN(new->kin); i++) {
        struct kinship older = old->kin[i - 1];
        new->kin[i] =
            (struct kinship){ older.revision, MIN(older.head, kin.head), MIN(older.tail, kin.tail),
                              older.has_same_animations && has_same_animations };
    }
}

struct buffer *describe_atlas_change(const struct atlas *old, struct atlas *new, bool was_repacked,
                                     struct patches *patches)
{
    if (old == new)
        return NULL;
    struct buffer text = { 0 };
    if (!new) {
        TEXT_ADD(&text, "null");
        return buffer_share(&text);
    }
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
        json_object_set_new(pages, number, describe_page(is, live_urls));
        if (has_same_texels || !was || was_repacked || !patches_add(patches, (int)i, was, is))
            json_array_append_new(reload, json_integer((json_int_t)i));
    }
    bool differs = json_object_size(pages) || old->page_count != new->page_count;

    TEXT_ADD(&text, "{\"page_count\":");
    text_add_json(&text, json_integer((json_int_t) new->page_count));
    text_add_key(&text, "pages");
    text_add_json(&text, pages);
    TEXT_ADD(&text, ",\"frames\":{");
    struct frames_change frames = { .text = &text };
    map_diff(old->frames, new->frames, add_frame_change, &frames);
    TEXT_ADD(&text, "},\"animations\":{");
    size_t before_animations = text.size;
    map_diff(old->animations, new->animations, add_animation_change, &text);
    note_kinship(old, new, frames, text.size == before_animations);
    differs = differs || frames.first || text.size > before_animations;
    TEXT_ADD(&text, "},\"patches\":");
    text_add_json(&text, describe_patches(patches, first_patch));
    text_add_key(&text, "reload");
    text_add_json(&text, reload);
    TEXT_ADD(&text, "}");
    if (differs)
        return buffer_share(&text);
    buffer_free(&text);
    return NULL;
}

static void add_file_change(void *files, const char *name, void *old, void *new)
{
    const struct loose_file *was = old, *is = new;
    if (!was || !is || !digest_equal(was->id, is->id) ||
        loose_file_draw(was) != loose_file_draw(is))
        json_object_set_new_nocheck(files, name, is ? describe_file(is, live_urls) : json_null());
}

json_t *describe_files_change(const struct map *old, const struct map *new)
{
    json_t *files = json_object();
    map_diff(old, new, add_file_change, files);
    return files;
}
