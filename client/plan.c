#include "client/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/planning.h"
#include "client/support.h"

enum { MAX_PAGES = 1 << 16 };

static bool same_kind_of_texture(const struct wire_page *a, const struct wire_page *b)
{
    return a->texture && b->texture && strcmp(a->texture, b->texture) == 0 &&
           a->mip_levels == b->mip_levels && !a->planes[1].url == !b->planes[1].url &&
           a->width == b->width && a->height == b->height && a->premultiplied == b->premultiplied &&
           a->nearest == b->nearest && a->repeat == b->repeat;
}

/* A NULL description removes the page. */
static const char *describe_page(struct plan *plan, struct page *page, json_t *description)
{
    struct wire_page wire = { 0 };
    struct layout layout = { 0 };
    if (description) {
        const char *wrong = atlasd_wire_page_read(description, &wire);
        if (wrong || (wrong = atlasd_layout_of_page(&wire, &layout)))
            return wrong;
    }
    touch(plan, page);
    if (plan->whole)
        page->planned.held = page->planned.delivered != NULL;
    const json_t *known =
        plan->whole && page->planned.held ? page->planned.delivered : page->planned.description;
    page->planned.changed = !json_equal(known, description);
    page->planned.stale = !plan->whole && !same_kind_of_texture(&page->planned.wire, &wire);
    plan->shrunk |=
        wire.width < page->planned.wire.width || wire.height < page->planned.wire.height;
    json_incref(description);
    json_decref(page->planned.description);
    page->planned.description = description;
    page->planned.wire = wire;
    page->planned.layout = layout;
    return NULL;
}

static const char *set_page_count(struct plan *plan, struct atlasd_atlas *atlas, json_int_t count)
{
    if (count < 0 || count > MAX_PAGES)
        return "an atlas has a bad number of pages";
    if (!atlasd_registry_make_pages(atlas, (int)count))
        return OUT_OF_MEMORY;
    /* The game may hold pages whose removal was planned and then thrown away. */
    int end = plan->whole ? atlas->planned.pages_made : atlas->planned.page_count;
    for (int index = (int)count; index < end; index++)
        describe_page(plan, atlas->planned.pages[index], NULL);
    atlas->planned.page_count = (int)count;
    return NULL;
}

static const char *plan_page_list(struct plan *plan, struct atlasd_atlas *atlas, json_t *pages)
{
    if (pages && !json_is_array(pages))
        return "an atlas's pages are not a list";
    const char *wrong = set_page_count(plan, atlas, (json_int_t)json_array_size(pages));
    for (int i = 0; !wrong && i < atlas->planned.page_count; i++)
        wrong = describe_page(plan, atlas->planned.pages[i], json_array_get(pages, i));
    return wrong;
}

static const char *plan_page_changes(struct plan *plan, struct atlasd_atlas *atlas, json_t *json)
{
    const json_t *count = json_object_get(json, "page_count");
    if (count && !json_is_integer(count))
        return "an atlas has a bad number of pages";
    const char *wrong = count ? set_page_count(plan, atlas, json_integer_value(count)) : NULL;
    if (wrong)
        return wrong;
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(json, "pages"), key, value) {
        char *end;
        struct page *page = page_at(atlas, strtol(key, &end, 10));
        if (!page || end == key || *end)
            return "a page's number is out of range";
        wrong = describe_page(plan, page, value);
        if (wrong)
            return wrong;
    }
    size_t i;
    json_array_foreach (json_object_get(json, "reload"), i, value) {
        struct page *page = page_at(atlas, json_integer_value(value));
        if (!page || !json_is_integer(value))
            return "a page to reload does not exist";
        touch(plan, page);
        page->planned.stale = true;
    }
    return NULL;
}

static struct page_step *add_page_step(struct plan *plan, struct page *page, json_t *source)
{
    struct page_step *step = malloc(sizeof *step);
    if (!step)
        return NULL;
    const struct wire_page *wire = &page->planned.wire;
    *step = (struct page_step){
        .page = page,
        .info = { page->atlas->name, page->index, wire->width, wire->height, wire->premultiplied,
                  wire->nearest, wire->repeat },
        .layout = page->planned.layout,
        .shared = page->planned.description && !wire->on_demand,
        .may_be_patched = wire->planes[0].raw != NULL,
        .epoch = page->planned.epoch,
        .source = json_incref(source),
        .update = plan->update,
    };
    *plan->pages_end = step;
    plan->pages_end = &step->next;
    plan->update->weight += sizeof *step;
    return step;
}

static const char *plan_patches(struct plan *plan, struct atlasd_atlas *atlas, json_t *patches)
{
    size_t i;
    json_t *json;
    json_array_foreach (patches, i, json) {
        struct wire_patch patch;
        const char *wrong = atlasd_wire_patch_read(json, &patch);
        if (wrong)
            return wrong;
        struct page *page = page_at(atlas, patch.page);
        struct atlasd_rect rect = { patch.rect.x, patch.rect.y, patch.rect.width,
                                    patch.rect.height };
        if (!fits(rect, page))
            return "a patch lies outside its page";
        if (!page->planned.wire.planes[0].raw)
            return "a patch is for a page that has no raw texels";
        wrong = atlasd_layout_check_patch(&page->planned.layout, &patch);
        if (wrong)
            return wrong;
        touch(plan, page);
        struct page_step *step = add_page_step(plan, page, json);
        if (!step)
            return OUT_OF_MEMORY;
        step->action = PAGE_PATCH;
        step->layout.rect = rect;
        step->repaints = true;
        if (page->planned.held && !page->planned.stale && atlasd_plan_wants(page)) {
            step->request.path = patch.raws[0];
            step->alpha_request.path = patch.raws[1];
        }
        page->planned.patched = true;
    }
    return NULL;
}

static void plan_creation(struct page_step *step)
{
    const struct wire_page *wire = &step->page->planned.wire;
    step->action = PAGE_CREATE;
    step->request.path = wire->planes[0].raw ? wire->planes[0].raw : wire->planes[0].url;
    step->alpha_request.path = wire->planes[0].raw ? wire->planes[1].raw : wire->planes[1].url;
}

/* A page that is on its way will be on show before this update is. */
static bool is_on_show(const struct atlasd_atlas *atlas)
{
    for (int index = 0; index < atlas->planned.pages_made; index++)
        if (atlas->planned.pages[index]->planned.delivered ||
            atlas->planned.pages[index]->planned.held)
            return true;
    return false;
}

/* Decides what becomes of a page's texture, now that everything about the page is known. A page
 * that the game lacks comes with the revision if sprites on show may be moving to it. One that
 * nobody holds is kept only while that needs no download. */
static const char *settle_page(struct plan *plan, struct page *page, bool on_show)
{
    struct page_step *step = add_page_step(plan, page, page->planned.description);
    if (!step)
        return OUT_OF_MEMORY;
    step->repaints = page->planned.stale || (page->planned.changed && !page->planned.patched);
    bool wanted = atlasd_plan_wants(page) || page->planned.has_successor;
    bool intact = page->planned.description && page->planned.held && !step->repaints;
    if (intact && (wanted || !page->planned.patched)) {
        step->action = PAGE_KEEP;
    } else if (wanted && (on_show || page->planned.has_successor)) {
        plan_creation(step);
    } else {
        step->action = PAGE_DROP;
        step->is_awaited = wanted;
        atlasd_plan_load_later(page);
    }
    page->planned.held = step->action != PAGE_DROP;
    return NULL;
}

/* Also after a failure, since the pages' marks must be cleared. */
static const char *settle_atlas(struct plan *plan, struct atlasd_atlas *atlas, const char *wrong)
{
    bool on_show = is_on_show(atlas);
    for (struct page *page = plan->touched; page; page = page->planned.next_touched) {
        wrong = wrong ? wrong : settle_page(plan, page, on_show);
        page->planned.touched = page->planned.changed = page->planned.has_successor = false;
        page->planned.patched = page->planned.stale = false;
    }
    plan->touched = NULL;
    plan->shrunk = false;
    if (wrong)
        return wrong;
    struct atlas_step *step = malloc(sizeof *step);
    if (!step)
        return OUT_OF_MEMORY;
    *step = (struct atlas_step){ plan->update->atlases, atlas, atlas->planned.exists };
    plan->update->atlases = step;
    return NULL;
}

/* NULL or null removes the atlas. */
static const char *plan_atlas(struct plan *plan, struct atlasd_atlas *atlas, json_t *json)
{
    if (json && !json_is_null(json) && !json_is_object(json))
        return "an atlas is not an object";
    atlas->planned.exists = json_is_object(json);
    bool replaced = plan->whole || !atlas->planned.exists;
    const char *wrong = replaced ? plan_page_list(plan, atlas, json_object_get(json, "pages"))
                                 : plan_page_changes(plan, atlas, json);
    if (!wrong)
        wrong = atlasd_plan_frames(plan, atlas, json, replaced);
    if (!wrong && !replaced)
        wrong = plan_patches(plan, atlas, json_object_get(json, "patches"));
    return settle_atlas(plan, atlas, wrong);
}

static const char *plan_atlases(struct plan *plan, struct registry *registry, json_t *atlases)
{
    if ((atlases || plan->whole) && !json_is_object(atlases))
        return "the atlases are not an object";
    const char *name, *wrong = NULL;
    json_t *json;
    struct atlasd_atlas *atlas;
    json_object_foreach (atlases, name, json) {
        atlas = atlasd_registry_atlas(registry, name);
        wrong = atlas ? plan_atlas(plan, atlas, json) : OUT_OF_MEMORY;
        if (wrong)
            return wrong;
    }
    for (size_t i = 0; plan->whole && !wrong && (atlas = atlasd_registry_at(registry, i)); i++)
        if (!json_object_get(atlases, atlas->name))
            wrong = plan_atlas(plan, atlas, NULL);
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

static void read_profile(json_t *json, struct update *update)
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

static const char *plan_revision(struct registry *registry, const struct document *document,
                                 struct update *update)
{
    json_t *json = document->json;
    struct plan plan = { update, &update->pages, .document = document,
                         .whole = update->change.caught_up };
    json_t *errors = json_object_get(json, "errors");
    const char *wrong = NULL;
    if (errors || plan.whole)
        wrong = read_problems(errors ? json_incref(errors) : json_array(), &update->problems);
    read_profile(json_object_get(json, "profile"), update);
    if (!wrong)
        wrong = atlasd_plan_files(registry, json_object_get(json, "files"), update);
    return wrong ? wrong : plan_atlases(&plan, registry, json_object_get(json, "atlases"));
}

const char *atlasd_plan_manifest(struct registry *registry, const struct document *manifest,
                                 struct update *update)
{
    update->change.caught_up = true;
    return plan_revision(registry, manifest, update);
}

const char *atlasd_plan_event(struct registry *registry, const struct document *event,
                              struct update *update)
{
    update->change.saved = json_integer_value(json_object_get(event->json, "saved"));
    update->change.published = json_integer_value(json_object_get(event->json, "published"));
    return plan_revision(registry, event, update);
}

const char *atlasd_plan_load(struct page *page, struct update *update)
{
    struct plan plan = { .update = update, .pages_end = &update->pages };
    struct page_step *step = add_page_step(&plan, page, page->planned.description);
    if (!step)
        return OUT_OF_MEMORY;
    plan_creation(step);
    update->is_load = page->planned.held = true;
    return NULL;
}

void atlasd_plan_delivered(struct registry *registry, struct update *update)
{
    for (struct page_step *step = update->pages; step; step = step->next) {
        struct page *page = step->page;
        if (step->action != PAGE_PATCH && step->epoch == page->planned.epoch) {
            /* There is nothing to keep if the load before it failed or was cancelled. */
            bool has_pixels = step->action == PAGE_CREATE ||
                              (step->action == PAGE_KEEP && page->planned.delivered);
            registry->planned.has_delivered_pixels |= has_pixels;
            json_decref(page->planned.delivered);
            page->planned.delivered = has_pixels ? json_incref(step->source) : NULL;
        }
        json_decref(step->source);
        step->source = NULL;
    }
    for (const struct sprite_step *step = update->sprites; step; step = step->next)
        step->sprite->planned.delivered_page = step->placement.page;
    atlasd_plan_files_delivered(registry, update);
}
