/* LDtk's projects: what they name, and making all of that at one size. A level's file does not say
 * whose it is, so the project stands in for it. */
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "source/ldtk/lengths.h"

enum use { TILESET, BACKGROUND, LEVEL };

/* A path in a project. */
struct naming {
    enum use use;
    const struct span *holder, *value;
    char *path;
    struct grid grid; /* Of a tileset. */
};

struct namings {
    struct naming *items;
    size_t count;
};

static int grid_length(const struct span *tileset, const char *key)
{
    double length = span_number(span_member(tileset, key));
    return length >= 0 && length <= IMAGE_MAX_SIDE ? (int)length : -1;
}

static void add_naming(struct namings *namings, enum use use, const struct span *holder,
                       const char *key)
{
    struct naming naming = { use, holder, .value = span_member(holder, key) };
    naming.path = span_string(naming.value);
    if (use == TILESET) {
        int side = grid_length(holder, "tileGridSize");
        naming.grid = (struct grid){ { side, side },
                                     grid_length(holder, "padding"),
                                     grid_length(holder, "spacing") };
    }
    if (naming.path && *naming.path)
        ARRAY_PUSH(namings->items, namings->count, naming);
    else
        free(naming.path);
}

static void add_level_namings(void *namings, const struct span *level)
{
    add_naming(namings, BACKGROUND, level, "bgRelPath");
    add_naming(namings, LEVEL, level, "externalRelPath");
}

static struct namings namings_of(const struct span *project)
{
    struct namings namings = { 0 };
    SPAN_EACH (tileset, span_member(span_member(project, "defs"), "tilesets"))
        add_naming(&namings, TILESET, tileset, "relPath");
    ldtk_visit_levels(project, add_level_namings, &namings);
    return namings;
}

static void namings_free(struct namings *namings)
{
    for (size_t i = 0; i < namings->count; i++)
        free(namings->items[i].path);
    free(namings->items);
}

static enum link_role role_of(const struct naming *naming)
{
    if (naming->use != LEVEL)
        return tile_image_role(naming->path);
    return path_has_extension(naming->path, source_ldtk_level.extensions) ? LINK_OWNS : LINK_AS_IS;
}

static bool has_valid_grid(const struct naming *naming)
{
    struct grid grid = naming->grid;
    return naming->use != TILESET || (grid.cell.width > 0 && grid.margin >= 0 && grid.spacing >= 0);
}

/* False if an image cannot be given one scaled form, as when it is cut by two grids. */
static bool add_links(const struct namings *namings, struct facts *facts)
{
    struct map *grids = NULL;
    bool can_scale = true;
    for (size_t i = 0; i < namings->count; i++) {
        const struct naming *naming = &namings->items[i];
        const struct grid *known = map_get(grids, naming->path);
        can_scale &=
            has_valid_grid(naming) && (!known || memcmp(known, &naming->grid, sizeof *known) == 0);
        if (known)
            continue;
        facts_add_link(facts, naming->path, role_of(naming));
        map_give(&grids, naming->path, shared_copy(&naming->grid, sizeof naming->grid));
    }
    release(grids);
    return can_scale;
}

static bool inspect_project(const char *path, struct bytes bytes, struct facts *facts,
                            struct error *err)
{
    (void)path;
    struct json_text text;
    bool ok = json_text_parse(bytes, &text, err) || !json_text_opens_object(&text);
    if (span_member(text.root, "jsonVersion") && span_is_object(span_member(text.root, "defs"))) {
        struct lengths lengths = { .factor = 1 };
        lengths_of_project(&lengths, text.root);
        struct namings namings = namings_of(text.root);
        facts_set_pixel_step(facts,
                             add_links(&namings, facts) ? lengths.pixel_step : PIXEL_STEP_FIXED);
        namings_free(&namings);
    } else {
        facts->kind = &source_plain;
    }
    json_text_free(&text);
    return ok;
}

static bool inspect_level(const char *path, struct bytes bytes, struct facts *facts,
                          struct error *err)
{
    (void)path;
    struct json_text text;
    bool ok = json_text_parse(bytes, &text, err) || !json_text_opens_object(&text);
    if (span_is_object(text.root)) {
        struct lengths lengths = { .factor = 1 };
        lengths_of_level_file(&lengths, text.root);
        facts_set_pixel_step(facts, lengths.pixel_step);
    } else {
        facts->kind = &source_plain;
    }
    json_text_free(&text);
    return ok;
}

/* One project, for all the orders. */
struct making {
    const struct source_input *project;
    const struct order *orders;
    struct product *products;
    size_t count;
    /* For each order: tile_images by their name, and as struct lengths has them. */
    struct map **layouts, **tilesets, **backgrounds;
    struct error *err;
};

/* Unlike Tiled, LDtk counts a tile that the image's edge cuts short. */
static int tiles_along(int side, struct grid grid)
{
    int step = grid.cell.width + grid.spacing;
    return (side - 2 * grid.margin + step - 1) / step;
}

static bool lay_out(struct tile_image *tiles, const struct naming *naming,
                    const struct order *order, struct error *err)
{
    struct size size = tiles->input->facts->size;
    if (naming->use == BACKGROUND) {
        tile_image_lay_whole(tiles, order_size(order, size));
        return true;
    }
    if (!has_valid_grid(naming))
        return error_set(err, 0, "the tileset of \"%s\" has no valid grid", naming->path);
    struct size count = { tiles_along(size.width, naming->grid),
                          tiles_along(size.height, naming->grid) };
    return tile_image_lay_grid(tiles, naming->grid, count, order, err);
}

static bool plan_image(const struct making *making, size_t order, const struct naming *naming,
                       size_t *tile_count)
{
    struct error *err = making->err;
    const struct source_input *image = source_follow(making->project, naming->path, NULL, err);
    if (!image)
        return false;
    if (!image->facts->kind->decode)
        return error_set(err, 0, "needs \"%s\", which is not a plain picture", naming->path);
    struct tile_image *tiles = map_get(making->layouts[order], image->name);
    if (!tiles) {
        tiles = tile_image_new(image, NO_COLOUR_KEY);
        map_give(&making->layouts[order], image->name, tiles);
        if (!lay_out(tiles, naming, &making->orders[order], err) ||
            !tile_image_tally(tiles, tile_count, err))
            return false;
    }
    if (memcmp(&tiles->grid, &naming->grid, sizeof tiles->grid) != 0)
        return error_set(err, 0,
                         "%s is used in two ways that scale differently: give one use a copy",
                         image->name);
    if (naming->use == BACKGROUND)
        map_set(&making->backgrounds[order], naming->path, tiles);
    else
        map_set(&making->tilesets[order], ldtk_uid_key(span_member(naming->holder, "uid")).text,
                tiles);
    return true;
}

static bool plan_images(const struct making *making, size_t order, const struct namings *namings)
{
    size_t tile_count = 0;
    for (size_t i = 0; order_is_scaled(&making->orders[order]) && i < namings->count; i++) {
        const struct naming *naming = &namings->items[i];
        if (naming->use != LEVEL && !plan_image(making, order, naming, &tile_count)) {
            making->err->line = naming->value->line;
            return false;
        }
    }
    return true;
}

struct renaming {
    const struct source_input *project;
    struct edits *edits;
};

/* Every path starts from the project, in a level's own file too. */
static void rename_path(const struct renaming *renaming, const struct span *holder, const char *key)
{
    const struct span *value = span_member(holder, key);
    char *written = span_string(value);
    const char *reference;
    if (written && source_follow(renaming->project, written, &reference, &(struct error){ 0 })) {
        char *path = tile_image_name(reference);
        edits_set_string(renaming->edits, value, path);
        free(path);
    }
    free(written);
}

static void rename_in_level(void *renaming, const struct span *level)
{
    rename_path(renaming, level, "bgRelPath");
    rename_path(renaming, level, "externalRelPath");
    SPAN_EACH (layer, span_member(level, "layerInstances"))
        rename_path(renaming, layer, "__tilesetRelPath");
}

/* The project, or one of its levels. */
static bool add_text(const struct making *making, const struct source_input *input,
                     const struct json_text *text)
{
    bool is_project = input == making->project, ok = true;
    for (size_t i = 0; ok && i < making->count; i++) {
        struct lengths lengths = { making->orders[i].factor[0], making->tilesets[i],
                                   .backgrounds = making->backgrounds[i] };
        struct renaming renaming = { making->project, &lengths.edits };
        if (lengths.factor != 1)
            (is_project ? lengths_of_project : lengths_of_level_file)(&lengths, text->root);
        if (is_project) {
            SPAN_EACH (tileset, span_member(span_member(text->root, "defs"), "tilesets"))
                rename_path(&renaming, tileset, "relPath");
            ldtk_visit_levels(text->root, rename_in_level, &renaming);
        } else {
            rename_in_level(&renaming, text->root);
        }
        ok = product_add_edited(&making->products[i], is_project ? NULL : input->name, input->bytes,
                                text, &lengths.edits, making->err);
        edits_free(&lengths.edits);
    }
    return ok;
}

/* Of all in the project that decides how a level's own file is rewritten. */
static struct digest setting_of(const struct source_input *project, const struct namings *namings)
{
    struct digest digest = { 0 };
    for (size_t i = 0; i < namings->count; i++) {
        const struct naming *naming = &namings->items[i];
        const char *reference = NULL;
        const struct source_input *input =
            source_follow(project, naming->path, &reference, &(struct error){ 0 });
        digest_mix_number(&digest, naming->use);
        digest_mix_text(&digest, naming->path);
        digest_mix_text(&digest, reference);
        digest_mix_text(&digest, ldtk_uid_key(span_member(naming->holder, "uid")).text);
        digest_mix(&digest, digest_of(&naming->grid, sizeof naming->grid));
        if (input)
            digest_mix(&digest, digest_of(&input->facts->size, sizeof input->facts->size));
    }
    return digest;
}

static bool add_level(const struct making *making, const struct source_input *level,
                      struct digest setting)
{
    if (level->facts->kind != &source_ldtk_level)
        return error_set(making->err, 0, "needs %s, which is not one of LDtk's levels",
                         level->name);
    struct digest source = source_input_digest(level);
    digest_mix(&source, setting);
    if (products_repeat_file(making->products, making->orders, making->count, source))
        return true;
    struct json_text text;
    bool ok = json_text_parse(level->bytes, &text, making->err) && add_text(making, level, &text);
    if (ok)
        products_mark_part(making->products, making->orders, making->count, source);
    json_text_free(&text);
    return ok;
}

static bool add_owned(const struct making *making, const struct namings *namings)
{
    struct digest setting = setting_of(making->project, namings);
    struct map *added = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < namings->count; i++) {
        const struct naming *naming = &namings->items[i];
        const struct source_input *input =
            source_follow(making->project, naming->path, NULL, making->err);
        ok = input;
        if (ok && role_of(naming) == LINK_OWNS && !map_find(added, input->name)) {
            map_set(&added, input->name, NULL);
            ok = naming->use == LEVEL
                     ? add_level(making, input, setting)
                     : tile_image_add(input, making->layouts, making->orders, making->count,
                                      making->products, making->err);
        }
        if (!ok)
            making->err->line = naming->value->line;
    }
    release(added);
    return ok;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct map **maps = xcalloc(3 * count, sizeof(struct map *));
    const struct making making = { input, orders,       products,         count,
                                   maps,  maps + count, maps + 2 * count, err };
    struct json_text text;
    bool ok = json_text_parse(input->bytes, &text, err);
    struct namings namings = namings_of(text.root);
    for (size_t i = 0; ok && i < count; i++)
        ok = plan_images(&making, i, &namings);
    ok = ok && add_text(&making, input, &text) && add_owned(&making, &namings);

    namings_free(&namings);
    json_text_free(&text);
    for (size_t i = 0; i < 3 * count; i++)
        release(maps[i]);
    free(maps);
    return ok;
}

const struct source_kind source_ldtk = { .name = "ldtk",
                                         .extensions = ".ldtk",
                                         .yield = YIELDS_FILES,
                                         .max_mebibytes = 256,
                                         .inspect = inspect_project,
                                         .render = render };

const struct source_kind source_ldtk_level = {
    .name = "ldtk level", .extensions = ".ldtkl", .max_mebibytes = 256, .inspect = inspect_level
};
