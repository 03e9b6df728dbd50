#include "client/net/diff.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/net/diff_files.h"
#include "client/net/diff_frames.h"
#include "client/net/picture_files.h"
#include "client/net/wanted.h"

enum { MAX_PAGES = 1 << 16 };

static bool same_kind_of_texture(const struct page *page, const struct wire_page *b,
                                 const struct shape *shape)
{
    const struct wire_page *a = &page->net.wire;
    return a->texture && b->texture && page->net.shape.texture == shape->texture &&
           page->net.shape.further_planes == shape->further_planes &&
           a->mip_levels == b->mip_levels && a->width == b->width && a->height == b->height &&
           a->premultiplied == b->premultiplied && a->nearest == b->nearest &&
           a->repeat == b->repeat;
}

/* A NULL description removes the page. */
static const char *describe_page(struct diff *diff, struct page *page, json_t *description)
{
    struct wire_page wire = { 0 };
    struct shape shape = { 0 };
    if (description) {
        const char *wrong = atlasd_wire_page_read(description, &wire);
        if (!wrong)
            wrong = atlasd_wire_page_read_maps(description, &page->atlas->registry->maps, &wire);
        if (wrong || (wrong = atlasd_shape_of_page(&wire, &shape)))
            return wrong;
    }
    touch_page(diff, page);
    if (diff->whole)
        page->net.held = page->net.delivered != NULL;
    const json_t *known =
        diff->whole && page->net.held ? page->net.delivered : page->net.description;
    page->net.changed = !json_equal(known, description);
    page->net.stale = !diff->whole && !same_kind_of_texture(page, &wire, &shape);
    diff->shrunk |= wire.width < page->net.wire.width || wire.height < page->net.wire.height;
    json_incref(description);
    json_decref(page->net.description);
    page->net.description = description;
    page->net.wire = wire;
    page->net.shape = shape;
    return NULL;
}

static const char *set_page_count(struct diff *diff, struct atlasd_atlas *atlas, json_int_t count)
{
    if (count < 0 || count > MAX_PAGES)
        return "an atlas has a bad number of pages";
    if (!atlasd_registry_make_pages(atlas, (int)count))
        return OUT_OF_MEMORY;
    /* The game may hold pages whose removal was made and then thrown away. */
    int end = diff->whole ? atlas->net.pages_made : atlas->net.page_count;
    for (int index = (int)count; index < end; index++)
        describe_page(diff, atlas->net.pages[index], NULL);
    atlas->net.page_count = (int)count;
    return NULL;
}

static const char *diff_page_list(struct diff *diff, struct atlasd_atlas *atlas, json_t *pages)
{
    if (pages && !json_is_array(pages))
        return "an atlas's pages are not a list";
    const char *wrong = set_page_count(diff, atlas, (json_int_t)json_array_size(pages));
    for (int i = 0; !wrong && i < atlas->net.page_count; i++)
        wrong = describe_page(diff, atlas->net.pages[i], json_array_get(pages, i));
    return wrong;
}

static const char *diff_page_changes(struct diff *diff, struct atlasd_atlas *atlas, json_t *json)
{
    const json_t *count = json_object_get(json, "page_count");
    if (count && !json_is_integer(count))
        return "an atlas has a bad number of pages";
    const char *wrong = count ? set_page_count(diff, atlas, json_integer_value(count)) : NULL;
    if (wrong)
        return wrong;
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(json, "pages"), key, value) {
        char *end;
        struct page *page = page_at(atlas, strtol(key, &end, 10));
        if (!page || end == key || *end)
            return "a page's number is out of range";
        wrong = describe_page(diff, page, value);
        if (wrong)
            return wrong;
    }
    size_t i;
    json_array_foreach (json_object_get(json, "reload"), i, value) {
        struct page *page = page_at(atlas, json_integer_value(value));
        if (!page || !json_is_integer(value))
            return "a page to reload does not exist";
        touch_page(diff, page);
        page->net.stale = true;
    }
    return NULL;
}

static struct page_step *add_page_step(struct diff *diff, struct page *page, json_t *source)
{
    struct page_step *step = malloc(sizeof *step);
    if (!step)
        return NULL;
    const struct wire_page *wire = &page->net.wire;
    *step = (struct page_step){
        .page = page,
        .info = { .atlas = page->atlas->name,
                  .index = page->index,
                  .width = wire->width,
                  .height = wire->height,
                  .premultiplied = wire->premultiplied,
                  .nearest = wire->nearest,
                  .repeat = wire->repeat },
        .shape = page->net.shape,
        .shared = page->net.description && !wire->on_demand,
        .may_be_patched = wire->planes[0].raw != NULL,
        .epoch = page->net.epoch,
        .source = json_incref(source),
        .update = diff->update,
    };
    *diff->pages_end = step;
    diff->pages_end = &step->next;
    diff->update->weight += sizeof *step;
    return step;
}

static const char *diff_patches(struct diff *diff, struct atlasd_atlas *atlas, json_t *patches)
{
    size_t i;
    json_t *json;
    json_array_foreach (patches, i, json) {
        struct wire_patch patch;
        const char *wrong = atlasd_wire_patch_read(json, &patch);
        if (wrong)
            return wrong;
        atlasd_wire_patch_read_maps(json, &atlas->registry->maps, &patch);
        struct page *page = page_at(atlas, patch.page);
        struct atlasd_rect rect = { patch.rect.x, patch.rect.y, patch.rect.width,
                                    patch.rect.height };
        if (!fits_page(rect, page))
            return "a patch lies outside its page";
        if (!page->net.wire.planes[0].raw)
            return "a patch is for a page that has no raw texels";
        wrong = atlasd_shape_check_patch(&page->net.shape, &patch);
        if (wrong)
            return wrong;
        touch_page(diff, page);
        struct page_step *step = add_page_step(diff, page, json);
        if (!step)
            return OUT_OF_MEMORY;
        step->action = PAGE_PATCH;
        step->shape.rect = rect;
        step->repaints = true;
        if (page->net.held && !page->net.stale && atlasd_page_is_wanted(page))
            for (int plane = 0; plane < WIRE_MAX_PLANES; plane++)
                step->requests[plane].request.path = patch.raws[plane];
        page->net.patched = true;
    }
    return NULL;
}

static void make_creation(struct page_step *step)
{
    const struct wire_page *wire = &step->page->net.wire;
    step->action = PAGE_CREATE;
    for (int plane = 0; plane < WIRE_MAX_PLANES; plane++)
        step->requests[plane].request.path =
            step->may_be_patched ? wire->planes[plane].raw : wire->planes[plane].url;
}

/* A page that is on its way will be on show before this update is. */
static bool is_on_show(const struct atlasd_atlas *atlas)
{
    for (int index = 0; index < atlas->net.pages_made; index++)
        if (atlas->net.pages[index]->net.delivered || atlas->net.pages[index]->net.held)
            return true;
    return false;
}

/* Decides what becomes of a page's texture, now that everything about the page is known. A page
 * that the game lacks comes with the revision if sprites on show may be moving to it. One that
 * nobody holds is kept only while that needs no download. */
static const char *finish_page(struct diff *diff, struct page *page, bool on_show)
{
    struct page_step *step = add_page_step(diff, page, page->net.description);
    if (!step)
        return OUT_OF_MEMORY;
    step->repaints = page->net.stale || (page->net.changed && !page->net.patched);
    bool wanted = atlasd_page_is_wanted(page) || page->net.has_successor;
    bool intact = page->net.description && page->net.held && !step->repaints;
    if (intact && (wanted || !page->net.patched)) {
        step->action = PAGE_KEEP;
    } else if (wanted && (on_show || page->net.has_successor)) {
        make_creation(step);
    } else {
        step->action = PAGE_DROP;
        step->is_awaited = wanted;
        atlasd_page_load_later(page);
    }
    page->net.held = step->action != PAGE_DROP;
    return NULL;
}

/* Also after a failure, since the pages' marks must be cleared. */
static const char *finish_atlas(struct diff *diff, struct atlasd_atlas *atlas, const char *wrong)
{
    bool on_show = is_on_show(atlas);
    for (struct page *page = diff->touched; page; page = page->net.next_touched) {
        wrong = wrong ? wrong : finish_page(diff, page, on_show);
        page->net.touched = page->net.changed = page->net.has_successor = false;
        page->net.patched = page->net.stale = false;
    }
    diff->touched = NULL;
    diff->shrunk = false;
    if (wrong)
        return wrong;
    struct atlas_step *step = malloc(sizeof *step);
    if (!step)
        return OUT_OF_MEMORY;
    *step = (struct atlas_step){ .next = diff->update->atlases,
                                 .atlas = atlas,
                                 .exists = atlas->net.exists };
    diff->update->atlases = step;
    return NULL;
}

/* NULL or null removes the atlas. */
static const char *diff_atlas(struct diff *diff, struct atlasd_atlas *atlas, json_t *json)
{
    if (json && !json_is_null(json) && !json_is_object(json))
        return "an atlas is not an object";
    atlas->net.exists = json_is_object(json);
    bool replaced = diff->whole || !atlas->net.exists || atlas->is_picture;
    const char *wrong = replaced ? diff_page_list(diff, atlas, json_object_get(json, "pages"))
                                 : diff_page_changes(diff, atlas, json);
    if (!wrong)
        wrong = atlasd_diff_frames(diff, atlas, json, replaced);
    if (!wrong && !replaced)
        wrong = diff_patches(diff, atlas, json_object_get(json, "patches"));
    return finish_atlas(diff, atlas, wrong);
}

static const char *diff_atlases(struct diff *diff, struct registry *registry, json_t *atlases)
{
    if ((atlases || diff->whole) && !json_is_object(atlases))
        return "the atlases are not an object";
    const char *name, *wrong = NULL;
    json_t *json;
    struct atlasd_atlas *atlas;
    json_object_foreach (atlases, name, json) {
        atlas = atlasd_registry_atlas(registry, name);
        wrong = atlas ? diff_atlas(diff, atlas, json) : OUT_OF_MEMORY;
        if (wrong)
            return wrong;
    }
    bool lists_all = diff->update->change.caught_up;
    for (size_t i = 0; lists_all && !wrong && (atlas = atlasd_registry_at(registry, i)); i++)
        if (!json_object_get(atlases, atlas->name))
            wrong = diff_atlas(diff, atlas, NULL);
    return wrong;
}

static const char *diff_picture(struct diff *diff, struct registry *registry, const char *name)
{
    const json_t *description = json_object_get(registry->net.files, name);
    struct wire_file file;
    if (!atlasd_is_picture(description) || atlasd_wire_file_read(description, &file) ||
        file.draw[0] == 0 || file.draw[1] == 0) {
        struct atlasd_atlas *gone = atlasd_registry_find_picture(registry, name);
        return gone ? diff_atlas(diff, gone, NULL) : NULL;
    }
    struct atlasd_atlas *picture = atlasd_registry_picture(registry, name);
    json_t *json = picture ? atlasd_picture_atlas(registry, name, &file) : NULL;
    const char *wrong = json ? diff_atlas(diff, picture, json) : OUT_OF_MEMORY;
    json_decref(json);
    if (!wrong)
        diff->update->atlases->picture =
            (struct picture_facts){ { (float)file.units[0], (float)file.units[1] }, file.grid };
    return wrong;
}

/* Those among `files`, which are all that there are if `whole`. */
static const char *diff_pictures(struct diff *diff, struct registry *registry, json_t *files,
                                 bool whole)
{
    const char *name, *wrong = NULL;
    json_t *json;
    json_object_foreach (files, name, json)
        wrong = wrong ? wrong : diff_picture(diff, registry, name);
    struct atlasd_atlas *picture;
    for (size_t i = 0; whole && !wrong && (picture = atlasd_registry_picture_at(registry, i)); i++)
        if (!json_object_get(files, picture->name))
            wrong = diff_atlas(diff, picture, NULL);
    return wrong;
}

/* Takes the list. */
static const char *read_problems(json_t *list, struct problems *problems)
{
    problems->json = list;
    if (!json_is_array(list))
        return list ? "the errors are not a list" : OUT_OF_MEMORY;
    problems->items = calloc(json_array_size(list) + 1, sizeof *problems->items);
    if (!problems->items)
        return OUT_OF_MEMORY;
    while (problems->count < json_array_size(list)) {
        struct wire_problem wire;
        const char *wrong = atlasd_wire_problem_read(json_array_get(list, problems->count), &wire);
        if (wrong)
            return wrong;
        problems->items[problems->count++] =
            (struct atlasd_problem){ wire.path, wire.line, wire.message };
    }
    return NULL;
}

static void read_profile_info(json_t *json, struct update *update)
{
    struct profile_info *profile = &update->profile;
    const char *name;
    double scale;
    update->has_profile =
        json_unpack(json, "{s:s, s:[ii], s:F}", "name", &name, "screen", &profile->screen[0],
                    &profile->screen[1], "scale", &scale) == 0;
    if (!update->has_profile)
        return;
    snprintf(profile->name, sizeof profile->name, "%s", name);
    profile->scale = (float)scale;
}

static const char *diff_revision(struct registry *registry, json_t *json, struct diff diff)
{
    struct update *update = diff.update;
    json_t *errors = json_object_get(json, "errors");
    const char *wrong = NULL;
    if (errors || diff.whole)
        wrong = read_problems(errors ? json_incref(errors) : json_array(), &update->problems);
    read_profile_info(json_object_get(json, "profile"), update);
    bool all_pictures = atlasd_pictures_note_profile(registry, json, update);
    json_t *files = json_object_get(json, "files");
    if (!wrong)
        wrong = atlasd_diff_files(registry, files, update);
    if (!wrong)
        wrong = diff_pictures(&diff, registry, all_pictures ? registry->net.files : files,
                              all_pictures);
    return wrong ? wrong : diff_atlases(&diff, registry, json_object_get(json, "atlases"));
}

const char *atlasd_diff_manifest(struct registry *registry, json_t *skeleton, const char *text,
                                 size_t size, struct update *update)
{
    update->change.caught_up = true;
    struct diff diff = { update, &update->pages, .whole = true, .text = text, .text_size = size };
    return diff_revision(registry, skeleton, diff);
}

const char *atlasd_diff_draft(struct registry *registry, json_t *draft, struct update *update)
{
    struct diff diff = { update, &update->pages, .whole = true };
    read_profile_info(json_object_get(draft, "profile"), update);
    const char *wrong = diff_atlases(&diff, registry, json_object_get(draft, "atlases"));
    for (const struct atlas_step *step = update->atlases; step; step = step->next)
        step->atlas->net.is_drafted = true;
    return wrong;
}

const char *atlasd_diff_event(struct registry *registry, json_t *event, struct update *update)
{
    update->change.saved = json_integer_value(json_object_get(event, "saved"));
    update->change.published = json_integer_value(json_object_get(event, "published"));
    return diff_revision(registry, event,
                         (struct diff){ .update = update, .pages_end = &update->pages });
}

const char *atlasd_diff_load(struct page *page, struct update *update)
{
    struct diff diff = { .update = update, .pages_end = &update->pages };
    struct page_step *step = add_page_step(&diff, page, page->net.description);
    if (!step)
        return OUT_OF_MEMORY;
    make_creation(step);
    update->is_load = page->net.held = true;
    return NULL;
}

void atlasd_diff_delivered(struct registry *registry, struct update *update)
{
    for (struct page_step *step = update->pages; step; step = step->next) {
        struct page *page = step->page;
        if (step->action != PAGE_PATCH && step->epoch == page->net.epoch) {
            /* There is nothing to keep if the load before it failed or was cancelled. */
            bool has_pixels =
                step->action == PAGE_CREATE || (step->action == PAGE_KEEP && page->net.delivered);
            registry->net.has_delivered_pixels |= has_pixels;
            json_decref(page->net.delivered);
            page->net.delivered = has_pixels ? json_incref(step->source) : NULL;
        }
        json_decref(step->source);
        step->source = NULL;
    }
    for (const struct sprite_step *step = update->sprites; step; step = step->next)
        step->sprite->net.delivered_page = step->placement.page;
    atlasd_diff_files_delivered(registry, update);
}
