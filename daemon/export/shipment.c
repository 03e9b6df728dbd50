#include "export/shipment.h"

#include <stdlib.h>
#include <string.h>

#include "export/native.h"
#include "export/twin.h"
#include "publish/describe.h"

bool shipment_plan(struct shipment *shipment, const struct shipment_request *request,
                   const struct config *config, struct error *err)
{
    *shipment = (struct shipment){ .filter_module = request->filter_module };
    lock_init(&shipment->lock, RANK_SHIPMENT);
    choices_init(&shipment->choices);
    hashed_init(&shipment->hashed);
    return parcels_plan(&shipment->parcels, request, config, err);
}

void shipment_clear(struct shipment *shipment)
{
    choices_clear(&shipment->choices);
    hashed_clear(&shipment->hashed);
    parcels_clear(&shipment->parcels);
    release(shipment->snapshots);
    release(shipment->problems);
    for (size_t i = 0; i < shipment->held_count; i++)
        rendition_drop(shipment->held[i]);
    free(shipment->held);
    lock_destroy(&shipment->lock);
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

    PARCELS_EACH (parcel, &shipment->parcels) {
        struct error err;
        if (strcmp(parcel->profile.name, profile->name) != 0 || !parcel_has_pages(parcel) ||
            (parcel->format && !loader_takes_atlas(parcel->format->loader, profile, atlas, &err)))
            continue;
        for (size_t i = 0; i < atlas->page_count; i++) {
            struct page *page = choices_page(&shipment->choices, shipment->folder, atlas->pages[i]);
            if (page && parcel->is_hashed)
                hashed_pages_put(&shipment->hashed.pages, shipment->folder, name, i, page);
            else if (page && parcel->format)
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

static void add_problems(struct shipment *shipment, const struct map *problems)
{
    lock_take(&shipment->lock);
    problems_collect(&shipment->problems, problems);
    lock_drop(&shipment->lock);
}

static void put_export(struct shipment *shipment, const struct parcel *parcel)
{
    struct folder *folder = shipment->folder;
    MAP_EACH (entry, parcel->export->files) {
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
}

static void put_hashed_pages(struct shipment *shipment, const struct parcel *parcel)
{
    MAP_EACH (entry, parcel->export->files) {
        const struct export_file *file = entry->value;
        if (file->page)
            hashed_pages_put(&shipment->hashed.pages, shipment->folder, file->atlas, file->number,
                             file->page);
    }
}

static void put_parcel(void *context, size_t index)
{
    struct shipment *shipment = context;
    struct parcel *parcel = &shipment->parcels.items[index];
    const struct snapshot *snapshot = map_get(shipment->snapshots, parcel->profile.name);
    if (!snapshot || parcel->is_put)
        return;
    parcel->is_put = true;
    if (!parcel->format) {
        native_put_profile(shipment->folder, snapshot);
        return;
    }
    parcel->export =
        export_make(parcel->format, snapshot, parcel_naming(parcel), shipment->filter_module, NULL);
    if (parcel->format->is_text_only && *parcel->suffix)
        return;
    (parcel->is_hashed ? put_hashed_pages : put_export)(shipment, parcel);
    add_problems(shipment, parcel->export->problems);
}

static void put_twins(void *context, size_t index)
{
    struct shipment *shipment = context;
    struct parcel *parcel = &shipment->parcels.items[index];
    struct map *problems = NULL;
    if (*parcel->suffix && !parcel->format->is_text_only)
        twin_put_files(shipment->folder, &shipment->parcels, parcel, shipment->snapshots,
                       &problems);
    add_problems(shipment, problems);
    release(problems);
}

static void put_index(struct shipment *shipment, const struct map *snapshots)
{
    json_t *index = atlasd_built_index_new();
    PARCELS_EACH (parcel, &shipment->parcels) {
        const struct snapshot *snapshot = map_get(snapshots, parcel->profile.name);
        struct built_entry entry = { .name = parcel->asked,
                                     .profile = describe_profile(&snapshot->profile),
                                     .format =
                                         parcel->format ? parcel->format->name : NATIVE_FORMAT,
                                     .folder = parcel->folder,
                                     .suffix = parcel->suffix,
                                     .has_names = parcel->is_hashed,
                                     .needs = native_needs(snapshot) };
        if (!atlasd_built_index_add(index, &entry))
            out_of_memory();
        json_decref(entry.profile);
    }
    folder_put_entry(shipment->folder, BUILT_INDEX, index);
}

static void put_new_profiles(struct shipment *shipment, struct pool *pool,
                             const struct map *snapshots)
{
    struct map *with_pages = NULL;
    PARCELS_EACH (parcel, &shipment->parcels) {
        const struct snapshot *snapshot = map_get(snapshots, parcel->profile.name);
        if (!snapshot || parcel->is_put)
            continue;
        map_set(&shipment->snapshots, parcel->profile.name, snapshot);
        if (parcel_has_pages(parcel))
            map_set(&with_pages, parcel->profile.name, snapshot);
    }
    struct map *shipped = choices_snapshots(&shipment->choices, shipment->folder, with_pages);
    MAP_EACH (entry, shipped)
        map_set(&shipment->snapshots, entry->key, entry->value);
    release(shipped);
    release(with_pages);
    pool_share(pool, shipment->parcels.count, put_parcel, shipment);
}

bool shipment_put_early(struct shipment *shipment, struct pool *pool, const struct map *snapshots)
{
    put_new_profiles(shipment, pool, snapshots);
    hashed_pages_wait(&shipment->hashed.pages);
    return folder_wait(shipment->folder);
}

void shipment_drop_frames(struct shipment *shipment)
{
    hashed_pages_drop_frames(&shipment->hashed.pages);
    MAP_EACH (entry, shipment->snapshots)
        snapshot_drop_frames(entry->value);
}

void shipment_put(struct shipment *shipment, struct pool *pool, const struct map *snapshots,
                  struct map **problems)
{
    put_new_profiles(shipment, pool, snapshots);
    MAP_EACH (entry, snapshots)
        if (!map_find(shipment->snapshots, entry->key))
            map_set(&shipment->snapshots, entry->key, entry->value);
    pool_share(pool, shipment->parcels.count, put_twins, shipment);
    problems_collect(problems, shipment->problems);
    hashed_put(&shipment->hashed, shipment->folder, &shipment->parcels, problems);
    put_index(shipment, shipment->snapshots);
    folder_report_names(shipment->folder, problems);
}
