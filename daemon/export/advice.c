#include "export/advice.h"

#include "export/native.h"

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
           page->exact_count && page->exact_count < page->slot_count;
}

static void add_hint(const struct snapshot *snapshot, json_t *lines)
{
    const char *first = NULL;
    int count = 0;
    MAP_EACH (entry, snapshot->atlases) {
        const struct atlas *atlas = entry->value;
        for (size_t i = 0; i < atlas->page_count; i++)
            if (is_held_lossless(atlas->pages[i]) && count++ == 0)
                first = entry->key;
    }
    if (count)
        json_array_append_new(
            lines,
            json_sprintf("%s: pixel art, data or compression=no keeps %d page%s of other art "
                         "lossless, as in \"%s\"; give it an atlas of its own",
                         snapshot->profile.name, count, count == 1 ? "" : "s", first));
}

static void add_kept_names(const struct hashed *hashed, json_t *lines)
{
    const struct map *first = map_next(hashed->kept, "", NULL);
    if (first)
        json_array_append_new(lines, json_sprintf("not hashed, %d (not to be cached for ever): %s "
                                                  "(named by %s)",
                                                  (int)map_count(hashed->kept), first->key,
                                                  (const char *)first->value));
}

void advice_add(const struct shipment *shipment, json_t *lines)
{
    PARCELS_EACH (parcel, &shipment->parcels)
        if (!parcel->format)
            add_needs(parcel, map_get(shipment->snapshots, parcel->profile.name), lines);
    MAP_EACH (entry, shipment->snapshots)
        add_hint(entry->value, lines);
    add_kept_names(&shipment->hashed, lines);
}
