/* Settings are numbers for the planner to compute with, so each that is accepted is used. */
#include <math.h>
#include <string.h>

#include "plan/plan.h"
#include "project/catalog.h"
#include "tests/fuzz/fuzz.h"

static const struct {
    const char *path;
    struct size size;
    const struct source_kind *kind;
} files[] = {
    { "a.png", { 100, 60 }, &source_png },
    { "a@2x.png", { 201, 119 }, &source_png },
    { "hero/run_01.png", { 1, IMAGE_MAX_SIDE }, &source_png },
    { "ui/A_Title.svg", { IMAGE_MAX_SIDE, 3 }, &source_svg },
    { "ui/caf\xc3\xa9 [1].fnt", { 0, 0 }, &source_font },
};

static void add_files(struct catalog *catalog)
{
    for (size_t i = 0; i < ARRAY_LEN(files); i++) {
        struct art_file *file = shared_new(sizeof *file, NULL);
        file->row.facts = (struct facts){ .kind = files[i].kind, .size = files[i].size };
        catalog_put_file(catalog, (struct file_key){ .path = files[i].path }, file, files[i].size,
                         0, NULL);
        release(file);
    }
}

static void check_asset(const struct asset *asset)
{
    const struct order *order = &asset->recipe.order;
    for (int axis = 0; axis < 2; axis++) {
        REQUIRE(isfinite(order->factor[axis]) && order->factor[axis] > 0);
        REQUIRE(isfinite(asset->pixels[axis]) && asset->pixels[axis] > 0);
        REQUIRE(isfinite(asset->units[axis]) && asset->units[axis] > 0);
    }
    REQUIRE(order->grid.margin >= 0 && order->grid.spacing >= 0);
    REQUIRE(!order->grid.cell.width == !order->grid.cell.height);
    REQUIRE(asset->frame_milliseconds >= 0 && !strchr(asset->atlas, '/'));
}

void plan_project(struct config *config, const struct ruleset *rules, const struct profile *profile)
{
    struct catalog catalog;
    catalog_init(&catalog, config);
    add_files(&catalog);
    if (rules)
        catalog_put_rules(&catalog, (struct file_key){ .path = "resize.data" }, rules);
    catalog_commit(&catalog);
    for (size_t i = 0; i < ARRAY_LEN(files); i++) {
        const char *why_not;
        struct map *assets = plan_assets(&catalog.project, profile, files[i].path, &why_not);
        const struct asset *asset = map_get(assets, files[i].path);
        if (asset)
            check_asset(asset);
        release(assets);
    }
    catalog_clear(&catalog);
}
