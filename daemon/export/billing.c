#include "export/billing.h"

#include <stdlib.h>

#include "cost/costs.h"

enum { REPORT_VERSION = 1 };

static void add_in_folder(struct bill *bill, const struct parcel *parcel, const char *file,
                          struct bill_item item)
{
    char *path = parcel_place(parcel, file);
    item.path = path;
    bill_add(bill, item);
    free(path);
}

static void bill_pages(struct bill *bill, const struct parcel *parcel, const struct export *export)
{
    MAP_EACH (entry, export->format->is_text_only ? NULL : export->atlases) {
        const struct atlas *atlas = entry->value;
        for (size_t i = 0; i < atlas->page_count; i++) {
            struct bill_item item = { .name = entry->key, .content.page = atlas->pages[i] };
            for (int plane = 0; plane < WIRE_MAX_PLANES; plane++) {
                if (!page_has_plane(atlas->pages[i], plane))
                    continue;
                char *file = export_plane_name(export, entry->key, atlas, i, plane);
                item.content.plane = plane;
                add_in_folder(bill, parcel, file, item);
                free(file);
            }
        }
    }
}

static void bill_export(struct bill *bill, const struct parcel *parcel)
{
    bill_pages(bill, parcel, parcel->export);
    MAP_EACH (entry, parcel->export->files) {
        const struct export_file *file = entry->value;
        if (file->loose)
            add_in_folder(
                bill, parcel, entry->key,
                (struct bill_item){ .name = file->own_path, .content.file = file->loose });
        else if (file->text)
            add_in_folder(bill, parcel, entry->key, (struct bill_item){ .name = file->atlas });
    }
    if (parcel->is_hashed) {
        char *names = xformat("%s/" BUILT_NAMES, parcel->folder);
        bill_add(bill, (struct bill_item){ .path = names });
        free(names);
    }
}

static void bill_native(struct bill *bill, const struct snapshot *snapshot)
{
    bill_add_objects(bill, snapshot, BUILT_OBJECTS);
    char *manifest = xformat("%s" BUILT_MANIFEST, snapshot->profile.name);
    bill_add(bill, (struct bill_item){ .path = manifest });
    free(manifest);
}

static bool measure(const struct folder *folder, struct bill_item *item, struct error *err)
{
    struct page *page = item->content.page;
    /* One that is not there has been reported, as a clash of names is. */
    item->bytes = MAX(folder_size_of(folder, item->path), 0);
    return !page || !page->live || item->content.plane != PLANE_COLOUR ||
           objects_obtain_shipped(engine_objects(folder_engine(folder)), page->live, NULL,
                                  &item->verdict, err) ||
           error_set(err, 0, "%s: %s", item->path, err->message);
}

static json_t *describe_parcel(const struct shipment *shipment, const struct parcel *parcel,
                               struct error *err)
{
    const struct snapshot *snapshot = map_get(shipment->snapshots, parcel->profile.name);
    struct bill bill = { 0 };
    if (parcel->format)
        bill_export(&bill, parcel);
    else
        bill_native(&bill, snapshot);
    bool ok = true;
    for (size_t i = 0; ok && i < bill.count; i++)
        ok = measure(shipment->folder, &bill.items[i], err);
    const char *format = parcel->format ? parcel->format->name : NATIVE_FORMAT;
    json_t *costs = ok ? costs_describe(parcel->asked, format, snapshot, &bill) : NULL;
    bill_free(&bill);
    return costs;
}

json_t *billing_report(const struct shipment *shipment, struct error *err)
{
    json_t *profiles = json_array();
    PARCELS_EACH (parcel, &shipment->parcels) {
        json_t *costs = describe_parcel(shipment, parcel, err);
        if (!costs) {
            json_decref(profiles);
            return NULL;
        }
        json_array_append_new(profiles, costs);
    }
    return json_pack("{si ss sI so}", "version", REPORT_VERSION, "layout", "built", "folder_bytes",
                     (json_int_t)folder_size(shipment->folder), "profiles", profiles);
}
