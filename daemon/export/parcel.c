#include "export/parcel.h"

#include <stdlib.h>
#include <string.h>

static bool add_parcel(struct parcels *parcels, const struct shipment_request *request,
                       const struct config *config, const char *asked, const char *name,
                       struct error *err)
{
    struct parcel parcel = { .asked = asked };
    if (!format_find(name, &parcel.format, err))
        return false;
    for (size_t i = 0; i < parcels->count; i++)
        if (parcels->items[i].format == parcel.format &&
            strcmp(parcels->items[i].asked, asked) == 0)
            return true;
    if (!format_profile(parcel.format, config, asked, &parcel.profile, err))
        return false;
    parcel.is_hashed = request->hashes_names && parcel.format && !parcel.format->is_text_only;
    bool shares_folder = request->uses_suffixes && parcel.format && !parcel.is_hashed;
    parcel.folder = shares_folder ? xstrdup(name) : xformat("%s/%s", asked, name);
    ARRAY_PUSH(parcels->items, parcels->count, parcel);
    return true;
}

/* As cocos2d-iphone spells it for a device's base; else by scale, from the smallest. */
static void choose_suffix(const struct parcels *parcels, struct parcel *parcel)
{
    double smallest = parcel->profile.scale;
    for (size_t i = 0; i < parcels->count; i++)
        smallest = MIN(smallest, parcels->items[i].profile.scale);
    const char *variant = parcel->profile.variants.names[0];
    if (!*variant && parcel->profile.scale > smallest)
        snprintf(parcel->suffix, sizeof parcel->suffix, "@%.3gx", parcel->profile.scale / smallest);
    else if (*variant && strcmp(variant, "iphone") != 0)
        snprintf(parcel->suffix, sizeof parcel->suffix, "%s%s", *variant == '@' ? "" : "-",
                 strcmp(variant, "iphonehd") == 0 ? "hd" : variant);
}

static bool choose_suffixes(struct parcels *parcels, struct error *err)
{
    bool has_use = false;
    PARCELS_EACH (parcel, parcels) {
        if (!parcel->format)
            continue;
        has_use = true;
        if (parcel->is_hashed) /* Its hashes tell twins apart. */
            continue;
        choose_suffix(parcels, parcel);
        for (const struct parcel *other = parcels->items; other < parcel; other++)
            if (other->format == parcel->format && strcmp(other->suffix, parcel->suffix) == 0)
                return error_set(
                    err, 0, "with --suffix, the profiles %s and %s would have the same file names",
                    other->asked, parcel->asked);
    }
    return has_use || error_set(err, 0, "--suffix is for engine formats; pass one with --format");
}

bool parcels_plan(struct parcels *parcels, const struct shipment_request *request,
                  const struct config *config, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < request->profile_count; i++) {
        char *list = xstrdup(request->formats ? request->formats : NATIVE_FORMAT);
        for (char *rest = list, *name; ok && (name = strsep(&rest, ","));)
            ok = add_parcel(parcels, request, config, request->profiles[i], name, err);
        free(list);
    }
    return ok && (!request->uses_suffixes || choose_suffixes(parcels, err));
}

void parcels_clear(struct parcels *parcels)
{
    PARCELS_EACH (parcel, parcels) {
        free(parcel->folder);
        release(parcel->export);
        release(parcel->places);
    }
    free(parcels->items);
    *parcels = (struct parcels){ 0 };
}

bool parcel_has_pages(const struct parcel *parcel)
{
    return !parcel->format || !parcel->format->is_text_only;
}

struct naming parcel_naming(const struct parcel *parcel)
{
    return (struct naming){ .suffix = parcel->format->is_text_only ? NULL : parcel->suffix };
}

char *parcel_place(const struct parcel *parcel, const char *path)
{
    const char *place = map_get(parcel->places, path);
    return place ? xstrdup(place) : xformat("%s/%s", parcel->folder, path);
}
