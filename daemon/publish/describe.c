#include "publish/describe.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "project/names.h"
#include "publish/content.h"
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
    snprintf(url.text, sizeof url.text, "%s%s%s", urls.prefix, digest_hex(id).text, extension);
    return url;
}

static struct url page_url(struct object_urls urls, const struct page *page, int plane,
                           enum page_form form)
{
    return url_of(urls, page->id, page_extension(page, plane, form).text);
}

json_t *describe_page(const struct page *page, struct object_urls urls)
{
    struct url preview = page_url(urls, page, 0, PAGE_PREVIEW);
    bool has_preview = urls.has_raw && *page_extension(page, 0, PAGE_PREVIEW).text;
    struct url shipped = page_url(urls, page, 0, PAGE_SHIPPED);
    struct wire_page wire = { .width = page->area.width,
                              .height = page->area.height,
                              .texture = atlasd_textures[page->style.texturing.texture].name,
                              .mip_levels = page->style.texturing.mip_levels,
                              .premultiplied = page->style.premultiplied,
                              .on_demand = page->style.alone,
                              .nearest = page->style.nearest,
                              .repeat = page->style.repeat,
                              .maps = &page->maps,
                              .preview = has_preview ? preview.text : NULL,
                              .shipped = page_is_searched(page) ? shipped.text : NULL };
    struct url files[WIRE_MAX_PLANES], raws[WIRE_MAX_PLANES];
    for (int plane = 0; plane < WIRE_MAX_PLANES; plane++) {
        if (!page_has_plane(page, plane))
            continue;
        files[plane] = page_url(urls, page, plane, PAGE_FILE);
        raws[plane] = page_url(urls, page, plane, PAGE_RAW);
        wire.planes[plane] =
            (struct wire_plane){ files[plane].text, urls.has_raw ? raws[plane].text : NULL };
    }
    return atlasd_wire_page_write(&wire);
}

json_t *describe_patch(const struct patch *patch)
{
    struct rect rect = patch->rect;
    struct wire_patch wire = { .page = patch->page,
                               .maps = &patch->texels->maps,
                               .rect = { rect.x, rect.y, rect.width, rect.height } };
    struct url raws[WIRE_MAX_PLANES];
    for (int plane = 0; plane < WIRE_MAX_PLANES; plane++) {
        if (!page_has_plane(patch->texels, plane))
            continue;
        raws[plane] = page_url(live_urls, patch->texels, plane, PAGE_RAW);
        wire.raws[plane] = raws[plane].text;
    }
    return atlasd_wire_patch_write(&wire);
}

static json_t *describe_file(const struct loose_file *file, struct object_urls urls)
{
    struct url url = url_of(urls, file->id, file->extension);
    struct wire_file record = loose_file_record(file);
    record.url = url.text;
    record.font = file->metrics ? describe_file(file->metrics, urls) : NULL;
    json_t *json = atlasd_wire_file_write(&record);
    json_decref(record.font);
    return json;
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
    return json_pack("{ss s[ii] so so*}", "name", profile->name, "screen", profile->screen[0],
                     profile->screen[1], "scale",
                     is_whole ? json_integer((int)profile->scale) : json_real(profile->scale),
                     "premultiplied", profile->premultiply ? json_true() : NULL);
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

uint64_t snapshot_revision(const struct snapshot *snapshot, const struct map *only)
{
    uint64_t revision = only ? snapshot->loose_revision : snapshot->revision;
    MAP_EACH (entry, only) {
        const struct atlas *atlas = map_get(snapshot->atlases, entry->key);
        revision = MAX(revision, atlas ? atlas->revision : snapshot->revision);
    }
    return revision;
}

void describe_frames(struct buffer *text, const struct map *frames)
{
    text_open_member(text, "frames");
    MAP_EACH (entry, frames) {
        const struct frame *frame = entry->value;
        text_add_key(text, entry->key);
        if (frame)
            text_add_frame(text, &frame->wire);
        else
            TEXT_ADD(text, "null");
    }
    TEXT_ADD(text, "}");
}

void describe_animations(struct buffer *text, const struct map *animations)
{
    text_open_member(text, "animations");
    MAP_EACH (entry, animations) {
        const struct animation *animation = entry->value;
        text_add_member(text, entry->key, animation ? json_incref(animation->wire) : NULL);
    }
    TEXT_ADD(text, "}");
}

void describe_files(struct buffer *text, const struct map *files, struct object_urls urls)
{
    text_open_member(text, "files");
    MAP_EACH (entry, files)
        text_add_member(text, entry->key, entry->value ? describe_file(entry->value, urls) : NULL);
    TEXT_ADD(text, "}");
}
