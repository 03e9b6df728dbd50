#include "export/shipment.h"

#include <stdlib.h>
#include <string.h>

#include "export/native.h"
#include "export/twin.h"
#include "publish/describe.h"
#include "publish/text.h"

static bool add_parcel(struct shipment *shipment, const struct shipment_request *request,
                       const struct config *config, const char *asked, const char *name,
                       struct error *err)
{
    struct parcel parcel = { .asked = asked };
    if (!format_find(name, &parcel.format, err))
        return false;
    for (size_t i = 0; i < shipment->count; i++)
        if (shipment->parcels[i].format == parcel.format &&
            strcmp(shipment->parcels[i].asked, asked) == 0)
            return true;
    if (!format_profile(parcel.format, config, asked, &parcel.profile, err))
        return false;
    parcel.folder =
        request->uses_suffixes && parcel.format ? xstrdup(name) : xformat("%s/%s", asked, name);
    ARRAY_PUSH(shipment->parcels, shipment->count, parcel);
    return true;
}

/* As cocos2d-iphone spells it for a device's base; else by scale, from the smallest. */
static void choose_suffix(const struct shipment *shipment, struct parcel *parcel)
{
    double smallest = parcel->profile.scale;
    for (size_t i = 0; i < shipment->count; i++)
        smallest = MIN(smallest, shipment->parcels[i].profile.scale);
    const char *variant = parcel->profile.variants.names[0];
    if (!*variant && parcel->profile.scale > smallest)
        snprintf(parcel->suffix, sizeof parcel->suffix, "@%.3gx", parcel->profile.scale / smallest);
    else if (*variant && strcmp(variant, "iphone") != 0)
        snprintf(parcel->suffix, sizeof parcel->suffix, "%s%s", *variant == '@' ? "" : "-",
                 strcmp(variant, "iphonehd") == 0 ? "hd" : variant);
}

static bool choose_suffixes(struct shipment *shipment, struct error *err)
{
    bool has_use = false;
    for (struct parcel *parcel = shipment->parcels; parcel < shipment->parcels + shipment->count;
         parcel++) {
        if (!parcel->format)
            continue;
        has_use = true;
        choose_suffix(shipment, parcel);
        for (const struct parcel *other = shipment->parcels; other < parcel; other++)
            if (other->format == parcel->format && strcmp(other->suffix, parcel->suffix) == 0)
                return error_set(
                    err, 0, "with --suffix, the profiles %s and %s would have the same file names",
                    other->asked, parcel->asked);
    }
    return has_use || error_set(err, 0, "--suffix is for engine formats; pass one with --format");
}

bool shipment_plan(struct shipment *shipment, const struct shipment_request *request,
                   const struct config *config, struct error *err)
{
    *shipment = (struct shipment){ .filter_module = request->filter_module };
    lock_init(&shipment->lock, RANK_SHIPMENT);
    choices_init(&shipment->choices);
    bool ok = true;
    for (size_t i = 0; ok && i < request->profile_count; i++) {
        char *list = xstrdup(request->formats ? request->formats : NATIVE_FORMAT);
        for (char *rest = list, *name; ok && (name = strsep(&rest, ","));)
            ok = add_parcel(shipment, request, config, request->profiles[i], name, err);
        free(list);
    }
    return ok && (!request->uses_suffixes || choose_suffixes(shipment, err));
}

void shipment_clear(struct shipment *shipment)
{
    choices_clear(&shipment->choices);
    release(shipment->snapshots);
    for (size_t i = 0; i < shipment->count; i++)
        free(shipment->parcels[i].folder);
    for (size_t i = 0; i < shipment->held_count; i++)
        rendition_drop(shipment->held[i]);
    free(shipment->held);
    free(shipment->parcels);
    lock_destroy(&shipment->lock);
}

struct naming parcel_naming(const struct parcel *parcel)
{
    return (struct naming){ .suffix = parcel->format->is_text_only ? NULL : parcel->suffix };
}

static bool has_pages(const struct parcel *parcel)
{
    return !parcel->format || !parcel->format->is_text_only;
}

static void put_page(struct shipment *shipment, const struct parcel *parcel, const char *atlas_name,
                     size_t number, struct page *page)
{
    for (int plane = 0; plane < WIRE_MAX_PLANES; plane++) {
        if (!page_has_plane(page, plane))
            continue;
        char *file = export_plane_path(parcel->format, parcel_naming(parcel), atlas_name, number,
                                       page, plane);
        char *path = xformat("%s/%s", parcel->folder, file);
        folder_put_plane(shipment->folder, path, page, plane);
        free(path);
        free(file);
    }
}

static void put_pages(void *context, const struct profile *profile, const char *name,
                      const struct atlas *atlas)
{
    struct shipment *shipment = context;
    /* Or the store would drop what is found for a page that is not published yet. */
    for (size_t i = 0; i < atlas->page_count; i++)
        if (page_is_searched(atlas->pages[i]))
            store_use(engine_store(folder_engine(shipment->folder)), atlas->pages[i]->id);

    for (const struct parcel *parcel = shipment->parcels;
         parcel < shipment->parcels + shipment->count; parcel++) {
        struct error err;
        if (strcmp(parcel->profile.name, profile->name) != 0 || !has_pages(parcel) ||
            (parcel->format && !loader_takes_atlas(parcel->format->loader, profile, atlas, &err)))
            continue;
        for (size_t i = 0; i < atlas->page_count; i++) {
            struct page *page = choices_page(&shipment->choices, shipment->folder, atlas->pages[i]);
            if (page && parcel->format)
                put_page(shipment, parcel, name, i, page);
            else if (page)
                native_put_page(shipment->folder, page);
            release(page);
        }
    }
}

/* A format may give files other paths, so they wait for it, without being made a second time. */
static void hold_files(void *context, const struct profile *profile, const struct map *files)
{
    (void)profile;
    struct shipment *shipment = context;
    lock_take(&shipment->lock);
    MAP_EACH (entry, files)
        ARRAY_PUSH(shipment->held, shipment->held_count,
                   rendition_hold(((struct loose_file *)entry->value)->asset->rendition));
    lock_drop(&shipment->lock);
}

struct early_delivery shipment_early_delivery(struct shipment *shipment)
{
    return (struct early_delivery){ put_pages, hold_files, shipment };
}

struct putting {
    struct shipment *shipment;
    const struct map *snapshots;
    struct map **problems;
};

static void add_problems(struct putting *putting, const struct map *problems)
{
    lock_take(&putting->shipment->lock);
    problems_collect(putting->problems, problems);
    lock_drop(&putting->shipment->lock);
}

/* Of the parcels that share a folder, the one whose loose files lie under their own paths. */
static const struct parcel *plain_parcel(const struct shipment *shipment,
                                         const struct parcel *parcel)
{
    const struct parcel *plain = NULL;
    for (const struct parcel *other = shipment->parcels;
         other < shipment->parcels + shipment->count; other++) {
        if (other->format != parcel->format)
            continue;
        if (!*other->suffix)
            return other;
        if (!plain || other->profile.scale < plain->profile.scale)
            plain = other;
    }
    return plain;
}

static void put_twin(struct putting *putting, const char *path, const struct export *export,
                     const struct export_file *file)
{
    struct map *targets = NULL;
    twin_list_targets(export, file, &targets);
    struct buffer text = { 0 };
    struct error err;
    if (targets && twin_write(export, file, targets, &text, &err)) {
        struct buffer *shared = buffer_share(&text);
        folder_put_text(putting->shipment->folder, path, shared,
                        digest_of(shared->data, shared->size));
        release(shared);
    } else if (targets) {
        struct map *failure = NULL;
        problems_put(&failure, path,
                     problem_new(SEVERITY_ERROR, file->own_path, 0, "%s", err.message));
        add_problems(putting, failure);
        release(failure);
    } else {
        folder_put_file(putting->shipment->folder, path, file->loose);
    }
    buffer_free(&text);
    release(targets);
}

/* Texts that atlasd cannot rewrite name files by their own paths, so one profile's lie there. A
 * sound needs no @2x twin: an engine that finds none takes the plain file. */
static void put_suffixed_files(struct putting *putting, const struct parcel *parcel,
                               const struct export *export)
{
    const struct parcel *plain = plain_parcel(putting->shipment, parcel);
    const struct snapshot *plain_snapshot = map_get(putting->snapshots, plain->profile.name);
    struct map *named_by_twins = NULL;
    MAP_EACH (entry, export->files)
        twin_list_targets(export, entry->value, &named_by_twins);
    MAP_EACH (entry, export->files) {
        const struct export_file *file = entry->value;
        if (!file->loose)
            continue;
        const struct loose_file *same = map_get(plain_snapshot->files, file->own_path);
        char *own_path = xformat("%s/%s", parcel->folder, file->own_path);
        char *path = xformat("%s/%s", parcel->folder, entry->key);
        if (parcel == plain)
            folder_put_file(putting->shipment->folder, own_path, file->loose);
        if (!same || !loose_file_original(file->loose) ||
            !digest_equal(same->id, file->loose->id) || map_find(named_by_twins, file->own_path))
            put_twin(putting, path, export, file);
        free(path);
        free(own_path);
    }
    release(named_by_twins);
}

static void put_export(struct putting *putting, const struct parcel *parcel,
                       const struct snapshot *snapshot)
{
    struct folder *folder = putting->shipment->folder;
    struct export *export = export_make(parcel->format, snapshot, parcel_naming(parcel),
                                        putting->shipment->filter_module, NULL);
    MAP_EACH (entry, export->files) {
        const struct export_file *file = entry->value;
        char *path = xformat("%s/%s", parcel->folder, entry->key);
        if (file->page)
            folder_put_plane(folder, path, file->page, file->plane);
        else if (file->text)
            folder_put_text(folder, path, file->text, file->text_digest);
        else if (!*parcel->suffix)
            folder_put_file(folder, path, file->loose);
        free(path);
    }
    if (*parcel->suffix)
        put_suffixed_files(putting, parcel, export);
    add_problems(putting, export->problems);
    release(export);
}

static void put_parcel(void *context, size_t index)
{
    struct putting *putting = context;
    const struct parcel *parcel = &putting->shipment->parcels[index];
    const struct snapshot *snapshot = map_get(putting->snapshots, parcel->profile.name);
    if (!parcel->format)
        native_put_profile(putting->shipment->folder, snapshot);
    else if (!parcel->format->is_text_only || !*parcel->suffix)
        put_export(putting, parcel, snapshot);
}

static void put_index(struct shipment *shipment, const struct map *snapshots)
{
    json_t *index = atlasd_built_index_new();
    for (const struct parcel *parcel = shipment->parcels;
         parcel < shipment->parcels + shipment->count; parcel++) {
        const struct snapshot *snapshot = map_get(snapshots, parcel->profile.name);
        struct built_entry entry = { .name = parcel->asked,
                                     .profile = describe_profile(&snapshot->profile),
                                     .format =
                                         parcel->format ? parcel->format->name : NATIVE_FORMAT,
                                     .folder = parcel->folder,
                                     .suffix = parcel->suffix,
                                     .needs = native_needs(snapshot) };
        if (!atlasd_built_index_add(index, &entry))
            out_of_memory();
        json_decref(entry.profile);
    }
    struct buffer text = { 0 };
    text_add_json(&text, index);
    struct buffer *shared = buffer_share(&text);
    folder_put_text(shipment->folder, BUILT_INDEX, shared, digest_of(shared->data, shared->size));
    release(shared);
}

void shipment_put(struct shipment *shipment, struct pool *pool, const struct map *snapshots,
                  struct map **problems)
{
    struct map *with_pages = NULL;
    for (const struct parcel *parcel = shipment->parcels;
         parcel < shipment->parcels + shipment->count; parcel++)
        if (has_pages(parcel))
            map_set(&with_pages, parcel->profile.name, map_get(snapshots, parcel->profile.name));
    shipment->snapshots = choices_snapshots(&shipment->choices, shipment->folder, with_pages);
    MAP_EACH (entry, snapshots)
        if (!map_find(with_pages, entry->key))
            map_set(&shipment->snapshots, entry->key, entry->value);
    release(with_pages);

    pool_share(pool, shipment->count, put_parcel,
               &(struct putting){ shipment, shipment->snapshots, problems });
    put_index(shipment, shipment->snapshots);
    folder_report_names(shipment->folder, problems);
}

static void add_needs(const struct parcel *parcel, const struct snapshot *snapshot, json_t *lines)
{
    struct built_needs needs = native_needs(snapshot);
    bool webp = needs.containers[CONTAINER_WEBP], avif = needs.containers[CONTAINER_AVIF];
    if (webp || avif)
        json_array_append_new(lines,
                              json_sprintf("%s: needs a libatlasd that was built with %s%s%s",
                                           parcel->asked, webp ? "WebP" : "",
                                           webp && avif ? " and " : "", avif ? "AVIF" : ""));
}

/* Would be lossy but for some of its sprites. */
static bool is_held_lossless(const struct page *page)
{
    return page->live && page->live->style.texturing.search.fidelity != HUNDREDTHS_LOSSLESS &&
           page->exact_count && (size_t)page->exact_count < map_count(page->slots);
}

static void add_hint(const struct snapshot *snapshot, json_t *lines)
{
    const char *first = NULL;
    size_t count = 0;
    MAP_EACH (entry, snapshot->atlases) {
        const struct atlas *atlas = entry->value;
        for (size_t i = 0; i < atlas->page_count; i++)
            if (is_held_lossless(atlas->pages[i]) && count++ == 0)
                first = entry->key;
    }
    if (count)
        json_array_append_new(
            lines,
            json_sprintf("%s: pixel art, data or compression=no keeps %zu page%s of other art "
                         "lossless, as in \"%s\"; give it an atlas of its own",
                         snapshot->profile.name, count, count == 1 ? "" : "s", first));
}

void shipment_add_summary(const struct shipment *shipment, json_t *lines)
{
    for (const struct parcel *parcel = shipment->parcels;
         parcel < shipment->parcels + shipment->count; parcel++)
        if (!parcel->format)
            add_needs(parcel, map_get(shipment->snapshots, parcel->profile.name), lines);
    MAP_EACH (entry, shipment->snapshots)
        add_hint(entry->value, lines);
}
