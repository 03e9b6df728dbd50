#include "source/source.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "project/names.h"

const struct source_kind source_plain = { .name = "file", .extensions = "" };
const struct source_kind source_unread = { .name = "unread", .extensions = "" };

/* The first whose extension fits is tried. */
static const struct source_kind *const kinds[] = {
    &source_ninepatch,
    &source_road,
    &source_particles,
    &source_png,
    &source_jpeg,
    &source_webp,
    &source_svg,
    &source_font,
    &source_font_sizes,
    &source_regions,
    &source_tiled,
    &source_tiled_world,
    &source_plist_sheet,
    &source_json_sheet,
    &source_pvr,
    &source_aseprite,
    &source_settings,
    &source_plain,
    NULL,
};

const struct source_kind *source_kind_for(const char *path)
{
    if (name_is_settings(path))
        return &source_settings;
    for (size_t i = 0; kinds[i]; i++)
        if (path_has_extension(path, kinds[i]->extensions))
            return kinds[i];
    return &source_plain;
}

const struct source_kind *source_kind_by_start(struct bytes start)
{
    for (size_t i = 0; kinds[i]; i++)
        if (kinds[i]->recognises && kinds[i]->recognises(start))
            return kinds[i];
    return &source_plain;
}

const struct source_kind *source_kind_named(const char *name)
{
    for (size_t i = 0; kinds[i]; i++)
        if (strcmp(name, kinds[i]->name) == 0)
            return kinds[i];
    return NULL;
}

void facts_add_link(struct facts *facts, const char *written, enum link_role role)
{
    if (!facts->details)
        facts->details = json_object();
    if (!facts_links(facts))
        json_object_set_new(facts->details, "links", json_array());
    json_array_append_new(json_object_get(facts->details, "links"),
                          json_pack("[si]", written, role));
}

const json_t *facts_links(const struct facts *facts)
{
    return json_object_get(facts->details, "links");
}

int source_link_compare(const void *a, const void *b)
{
    return strcmp(((const struct source_link *)a)->written,
                  ((const struct source_link *)b)->written);
}

const struct source_input *source_follow(const struct source_input *from, const char *written,
                                         const char **reference, struct error *err)
{
    const struct source_link wanted = { .written = written };
    const struct source_link *link =
        from->link_count
            ? bsearch(&wanted, from->links, from->link_count, sizeof wanted, source_link_compare)
            : NULL;
    if (link && link->is_found) {
        if (reference)
            *reference = link->reference;
        return from + link->step;
    }
    error_set(err, 0, "needs \"%s\", which is missing, broken or outside the art folders", written);
    return NULL;
}

bool source_is_texture(const struct facts *facts)
{
    return facts->kind == &source_png || facts->kind == &source_jpeg || facts->kind == &source_pvr;
}
