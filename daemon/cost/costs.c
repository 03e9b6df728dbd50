#include "cost/costs.h"

#include <math.h>

#include "cost/gpu.h"
#include "cost/sprites.h"

/* The sums of a page, an atlas or a profile. A shared block. */
struct tally {
    json_t *json; /* Borrowed. */
    int64_t gpu_bytes, download_bytes, area, filled_area, drawn_area;
    bool lacks_a_size;
    struct map *paths; /* That have been counted. */
};

struct costing {
    struct map *tallies; /* Of the atlases, by name. */
    struct tally *profile;
};

static void tally_clear(void *block)
{
    release(((struct tally *)block)->paths);
}

static json_t *describe_bytes(int64_t bytes)
{
    return bytes == BYTES_UNKNOWN ? json_null() : json_integer(bytes);
}

/* To so few places that a diff shows only what matters. */
static json_t *describe_rounded(double value, double steps)
{
    return json_real(round(value * steps) / steps);
}

static void tally_write(const struct tally *tally)
{
    json_object_update_new(
        tally->json,
        json_pack("{sI so so sI sI}", "gpu_bytes", (json_int_t)tally->gpu_bytes, "download_bytes",
                  describe_bytes(tally->lacks_a_size ? BYTES_UNKNOWN : tally->download_bytes),
                  "fill",
                  describe_rounded((double)tally->filled_area / (double)MAX(tally->area, 1), 1e4),
                  "filled_area", (json_int_t)tally->filled_area, "drawn_area",
                  (json_int_t)tally->drawn_area));
}

/* Writing it now puts the totals before the members that are added later. */
static struct tally *tally_open(json_t *json)
{
    struct tally *tally = shared_new(sizeof *tally, tally_clear);
    tally->json = json;
    tally_write(tally);
    return tally;
}

static void tally_download(struct tally *tally, const struct bill_item *item)
{
    if (map_find(tally->paths, item->path))
        return;
    map_set(&tally->paths, item->path, NULL);
    tally->download_bytes += item->bytes;
    tally->lacks_a_size |= item->bytes == BYTES_UNKNOWN;
}

static void tally_texels(struct tally *tally, const struct tally *page)
{
    tally->gpu_bytes += page->gpu_bytes;
    tally->area += page->area;
    tally->filled_area += page->filled_area;
    tally->drawn_area += page->drawn_area;
}

static void list_download(json_t *holder, const struct bill_item *item)
{
    json_object_set_new(json_object_get(holder, "downloads"), item->path,
                        describe_bytes(item->bytes));
}

static json_t *describe_psnr(const struct page_verdict *verdict, double psnr)
{
    return verdict->container && isfinite(psnr) ? describe_rounded(psnr, 100) : json_null();
}

static json_t *describe_page_form(const struct bill_item *item)
{
    const struct page *page = item->content.page;
    const struct page_verdict *verdict = &item->verdict;
    struct texturing texturing = page->style.texturing;
    bool awaits_search = page_is_searched(page) && !verdict->container;
    enum container container = verdict->container ? verdict->container : texturing.container;
    const char *name = page->style.jpeg ? "jpeg" : atlasd_containers[container].name;
    bool is_lossless = verdict->container ? isinf(verdict->psnr)
                                          : texturing.texture == TEXTURE_RGBA8 && !page->style.jpeg;
    return json_pack("{si si ss si ss? so so so}", "width", page->area.width, "height",
                     page->area.height, "texture", atlasd_textures[texturing.texture].name,
                     "mip_levels", texturing.mip_levels, "container", awaits_search ? NULL : name,
                     "lossless", awaits_search ? json_null() : json_boolean(is_lossless), "psnr",
                     describe_psnr(verdict, verdict->psnr), "worst_sprite_psnr",
                     describe_psnr(verdict, verdict->worst_sprite_psnr));
}

/* Gives how many items are its planes. */
static size_t add_page(struct costing *costing, const struct bill_item *first,
                       const struct bill_item *end)
{
    const struct page *page = first->content.page;
    struct tally *atlas = map_get(costing->tallies, first->name);
    struct tally *own = tally_open(describe_page_form(first));
    json_array_append_new(json_object_get(atlas->json, "pages"), own->json);
    json_object_set_new(own->json, "downloads", json_object());
    own->gpu_bytes = page_gpu_bytes(page);
    own->area = (int64_t)page->area.width * page->area.height;
    own->filled_area = page->filled_area;
    own->drawn_area = page_drawn_area(page);
    tally_texels(atlas, own);
    tally_texels(costing->profile, own);

    const struct bill_item *item = first;
    do {
        list_download(own->json, item);
        tally_download(own, item);
        tally_download(atlas, item);
    } while (++item < end && item->content.page && item->content.plane != PLANE_COLOUR);
    tally_write(own);
    release(own);
    return (size_t)(item - first);
}

/* A font's metrics come as a second item of the same name. */
static void add_loose_file(struct costing *costing, const struct bill_item *item)
{
    json_t *files = json_object_get(costing->profile->json, "files");
    json_t *file = json_object_get(files, item->name);
    if (!file) {
        int64_t gpu_bytes = loose_file_gpu_bytes(item->content.file);
        costing->profile->gpu_bytes += gpu_bytes;
        file = json_pack("{sI si s{}}", "gpu_bytes", (json_int_t)gpu_bytes, "download_bytes", 0,
                         "downloads");
        json_object_set_new(files, item->name, file);
    }
    json_t *sum = json_object_get(file, "download_bytes");
    json_integer_set(sum, json_integer_value(sum) + item->bytes);
    list_download(file, item);
}

static void add_text(struct costing *costing, const struct bill_item *item)
{
    struct tally *owner = item->name ? map_get(costing->tallies, item->name) : costing->profile;
    list_download(owner->json, item);
    tally_download(owner, item);
}

static json_t *open_atlases(struct costing *costing, const struct snapshot *snapshot)
{
    json_t *atlases = json_object();
    MAP_EACH (entry, snapshot->atlases) {
        const struct atlas *atlas = entry->value;
        json_t *json = json_pack("{sI}", "frames", (json_int_t)map_count(atlas->frames));
        map_give(&costing->tallies, entry->key, tally_open(json));
        json_object_update_new(json, json_pack("{s{} s[] so}", "downloads", "pages", "sprites",
                                               describe_costliest_sprites(atlas)));
        json_object_set_new(atlases, entry->key, json);
    }
    return atlases;
}

json_t *costs_describe(const char *name, const char *format, const struct snapshot *snapshot,
                       const struct bill *bill)
{
    json_t *costs = json_pack("{ss ss}", "name", name, "format", format);
    struct costing costing = { .profile = tally_open(costs) };
    json_object_update_new(costs, json_pack("{s[] s{} so s{}}", "budgets", "downloads", "atlases",
                                            open_atlases(&costing, snapshot), "files"));
    for (size_t i = 0; i < bill->count; i++)
        tally_download(costing.profile, &bill->items[i]);
    for (size_t i = 0, taken; i < bill->count; i += taken) {
        const struct bill_item *item = &bill->items[i];
        taken = 1;
        if (item->content.page)
            taken = add_page(&costing, item, bill->items + bill->count);
        else if (item->content.file)
            add_loose_file(&costing, item);
        else
            add_text(&costing, item);
    }
    MAP_EACH (entry, costing.tallies)
        tally_write(entry->value);
    tally_write(costing.profile);
    release(costing.tallies);
    release(costing.profile);
    return costs;
}
