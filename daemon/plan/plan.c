#include "plan/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "plan/copies.h"
#include "plan/fit.h"
#include "plan/maps.h"
#include "plan/marks.h"
#include "plan/skins.h"
#include "project/alternates.h"
#include "project/groups.h"
#include "project/names.h"
#include "project/paths.h"
#include "source/bitmap.h"
#include "source/spine/spine.h"

static void asset_clear(void *block)
{
    struct asset *asset = block;
    release(asset->version);
    free(asset->atlas);
    free(asset->known_as);
    free(asset->animations);
    release(asset->recipe.linked);
    release(asset->recipe.maps);
    release(asset->recipe.order.sliced);
    release(asset->marks);
    release(asset->problem);
    release(asset->rendition);
}

static struct asset *asset_new(const struct version *version)
{
    struct asset *asset = shared_new(sizeof *asset, asset_clear);
    asset->version = retain(version);
    asset->recipe.file = (struct art_file *)version->file;
    return asset;
}

static char *atlas_name_for(const char *name, const char *stated, bool is_sheet)
{
    int folder_length = (int)(path_name(name) - name) - 1;
    const char *mark = strstr(stated, "{dir}");
    char *atlas;
    if (mark)
        atlas = xformat("%.*s%.*s%s", (int)(mark - stated), stated,
                        folder_length > 0 ? folder_length : 4, folder_length > 0 ? name : "main",
                        mark + strlen("{dir}"));
    else if (*stated && strcasecmp(stated, "none") != 0)
        atlas = xstrdup(stated);
    else if (is_sheet)
        atlas = xformat("%.*s", (int)(path_extension(name) - name), name);
    else
        atlas =
            folder_length > 0 ? xformat("%.*s", (int)strcspn(name, "/"), name) : xstrdup("main");
    for (char *slash = atlas; (slash = strchr(slash, '/'));)
        *slash = '-';
    return atlas;
}

static const char *after_one_character(const char *text)
{
    for (text++; (*text & 0xc0) == 0x80;)
        text++;
    return text;
}

static char *frame_name_for(const struct version *version, const struct treatment *treatment)
{
    const char *name = version->name;
    bool is_sized =
        treatment->resize.mode != RESIZE_BY_SCALE && treatment->resize.mode != RESIZE_NO;
    bool is_by_file =
        treatment->naming == NAME_FILE || (treatment->naming == NAME_UNSAID && is_sized);
    const char *file = path_name(name);
    const char *folder = is_by_file ? file : name;
    for (int i = 0; i < treatment->strip && folder < file; i++)
        folder = strchr(folder, '/') + 1;
    int folder_length = (int)(file - folder);
    /* Alternates are told apart by two characters in front, as in A_Title.png and B_Title.png. */
    for (int i = 0; treatment->alternates[0] && i < 2; i++)
        if (after_one_character(file) < path_extension(name))
            file = after_one_character(file);
    const char *end = treatment->extension != CHOICE_NO                   ? file + strlen(file)
                      : version_facts(version)->kind == &source_ninepatch ? name_end_of_stem(name)
                                                                          : path_extension(name);
    return xformat("%s%.*s%.*s", treatment->prefix, folder_length, folder,
                   end > file ? (int)(end - file) : (int)strlen(file), file);
}

/* Says whether it is data that would otherwise keep the rest of its atlas from being compressed. */
static bool plan_texturing(struct asset *asset, const struct profile *profile,
                           const struct treatment *treatment)
{
    asset->compression = treatment->data == CHOICE_YES ? CHOICE_NO : treatment->compression;
    asset->own_rules = texturing_rules(profile, asset->compression);
    for (int is_opaque = 0; is_opaque < 2; is_opaque++)
        asset->own_texturing[is_opaque] = texturing_for(profile, asset->compression, is_opaque);
    asset->is_exact = asset->own_texturing[false].search.containers &&
                      (asset->compression == CHOICE_NO || treatment->filter == FILTER_PIXEL ||
                       (enum filter)treatment->filter == FILTER_NEAREST);

    /* The other frames of its atlas have a say in the format, so it must fit whichever that is. */
    asset->largest_packed = profile->max;
    for (enum choice choice = CHOICE_UNSAID; choice <= CHOICE_NO; choice++) {
        struct page_rules rules = texturing_rules(profile, choice);
        asset->largest_packed = MIN(asset->largest_packed, largest_sprite(&rules));
    }
    return treatment->data == CHOICE_YES &&
           texturing_for(profile, treatment->compression, true).texture != TEXTURE_RGBA8;
}

static bool needs_opacity(const struct asset *asset)
{
    const struct texturing *by_opacity = asset->own_texturing;
    return by_opacity[true].texture != by_opacity[false].texture ||
           atlasd_textures[by_opacity[true].texture].planes > 1;
}

/* A nine-slice or a repeating picture is drawn in parts, a photo is opaque, and the alpha of data
 * does not say what shows. */
static void plan_mesh(struct asset *asset, const struct profile *profile,
                      const struct treatment *treatment)
{
    struct order *order = &asset->recipe.order;
    if (!profile->mesh || treatment->slice.count || order->wrap || order->data ||
        bitmap_is_photo(&asset->recipe.file->row.facts))
        return;
    order->mesh = profile->mesh;
    order->mesh_margin = texturing_spread(profile, asset->compression);
    /* The other frames of its atlas have a say in the format. */
    for (enum choice choice = CHOICE_UNSAID; !asset->is_alone && choice <= CHOICE_NO; choice++)
        order->mesh_margin = MAX(order->mesh_margin, texturing_spread(profile, choice));
}

static void plan_frames(struct asset *asset, const struct project *project,
                        const struct profile *profile, const struct treatment *treatment)
{
    const struct facts *facts = &asset->recipe.file->row.facts;
    struct order *order = &asset->recipe.order;
    bool leaves_lossy_atlas = plan_texturing(asset, profile, treatment);
    struct size size = fit_frames(asset, project, profile, treatment);
    maps_plan(asset, project, profile, treatment);

    bool is_one_picture = order_yields_picture(order, facts->kind) && !order->grid.cell.width;
    bool is_large = MAX(size.width, size.height) > asset->largest_packed ||
                    MIN(size.width, size.height) > page_limit(&asset->own_rules) / 2;
    asset->is_alone = order->wrap || leaves_lossy_atlas ||
                      strcasecmp(treatment->atlas, "none") == 0 ||
                      (is_one_picture && (is_large || bitmap_is_photo(facts)));
    plan_mesh(asset, profile, treatment);
    /* One that is past the limits, or needs other files, may fail, which must show at once. */
    struct error err;
    bool can_wait = is_one_picture && !facts->kind->is_banded && !asset->recipe.linked &&
                    (!asset->recipe.maps || bitmap_is_photo(facts)) && /* To stay a JPEG. */
                    !needs_opacity(asset) && !order->mesh &&
                    image_check_size(size.width, size.height, &err);
    asset->recipe.making = asset->is_alone && can_wait ? MAKE_ON_DEMAND : MAKE_AT_ONCE;
    order->trim = (treatment->trim ? treatment->trim == CHOICE_YES : profile->trim) &&
                  !asset->is_alone && !treatment->slice.count;
    if (order->trim && !order->data && treatment->trim_threshold > 1)
        order->trim_threshold = treatment->trim_threshold;
    order->premultiply = profile->premultiply && !order->data;

    asset->known_as = frame_name_for(asset->version, treatment);
    asset->is_bare = treatment->extension == CHOICE_NO;
    asset->is_pixel_art = treatment->filter == FILTER_PIXEL;
    if (treatment->animation != CHOICE_NO)
        asset->frame_milliseconds = milliseconds_at(treatment->fps);
    if (treatment->animations[0]) {
        asset->animations = xstrdup(treatment->animations);
        asset->fps = treatment->fps;
    }
}

static struct digest signature_of(const struct asset *asset, const struct profile *profile)
{
    const double settings[] = { asset->pixels[0],          asset->pixels[1],     asset->units[0],
                                asset->units[1],           asset->lengths[0],    asset->lengths[1],
                                asset->is_alone,           asset->is_pixel_art,  asset->compression,
                                asset->frame_milliseconds, asset->version->root, asset->is_copy };
    struct digest signature = digest_of(settings, sizeof settings);
    for (enum choice choice = CHOICE_UNSAID; *asset->atlas && choice <= CHOICE_NO; choice++) {
        struct page_rules rules = texturing_rules(profile, choice);
        struct texturing texturing = texturing_for(profile, choice, true);
        digest_mix(&signature, page_rules_digest(&rules));
        digest_mix(&signature, digest_of(&texturing, sizeof texturing));
    }
    digest_mix(&signature, recipe_key(&asset->recipe));
    digest_mix_text(&signature, asset->version->path);
    digest_mix_text(&signature, asset->atlas);
    digest_mix_text(&signature, asset->known_as);
    digest_mix_number(&signature, asset->is_bare);
    digest_mix_number(&signature, asset->is_exact);
    if (asset->animations) {
        digest_mix_text(&signature, asset->animations);
        digest_mix(&signature, digest_of(&asset->fps, sizeof asset->fps));
    }
    if (asset->problem) {
        digest_mix_text(&signature, asset->problem->path);
        digest_mix_text(&signature, asset->problem->message);
    }
    marks_mix(&signature, asset);
    return signature;
}

static const char *reason_to_leave_out(const struct project *project, const struct profile *profile,
                                       const char *name, const struct treatment *treatment)
{
    bool is_owned = project_is_linked(project, name, LINK_OWNS) ||
                    project_is_linked(project, name, LINK_OWNS_OR_REGION);
    if (is_owned && treatment->as != AS_FRAME && treatment->as != AS_BOTH)
        return "it belongs to another file, and is made together with that";
    if (maps_take(project, profile, name))
        return "it is a map, and so a further plane of its sprite";
    if (alternate_is_passed_over(project, name, treatment, profile))
        return "another of its alternates is closer to the screen's shape";
    return NULL;
}

static bool is_uncut_sheet(const struct asset *asset, const struct treatment *treatment)
{
    if (!asset->recipe.file->row.facts.kind->is_sheet)
        return false;
    const struct linked *linked = asset->recipe.linked;
    for (size_t i = 1; linked && i < linked->count; i++)
        if (!linked->inputs[i].facts->kind->decode)
            return true;
    return strcasecmp(treatment->atlas, "none") == 0;
}

static void plan_files(struct asset *asset, const struct project *project,
                       const struct profile *profile, struct treatment *treatment)
{
    bool is_regions = version_facts(asset->version)->kind == &source_regions;
    bool is_pinned = group_is_pinned(project, asset->version->name) ||
                     skin_keeps_size(project, asset->version) ||
                     (is_regions && regions_keep_size(asset->recipe.linked->inputs));
    if (is_pinned)
        treatment->resize.mode = RESIZE_NO;
    fit_files(asset, project, profile, treatment);
    if (is_pinned)
        asset->recipe.order.limit = 0;
}

static enum yield yield_of(const struct project *project, const struct version *version,
                           const struct treatment *treatment)
{
    const struct source_kind *kind = version_facts(version)->kind;
    bool is_kept = source_has_one_picture(kind) && !treatment->as &&
                   project_is_linked(project, version->name, LINK_KEEPS);
    return is_kept ? YIELDS_ITSELF : kind->yield;
}

/* `into` is the atlas for its frames, or NULL to leave that to the treatment. */
static struct asset *plan_made(const struct project *project, const struct profile *profile,
                               const struct version *version, struct treatment treatment,
                               const char *into)
{
    const char *name = version->name;
    struct asset *asset = asset_new(version);
    enum yield yield = yield_of(project, version, &treatment);
    if (yield == YIELDS_ITSELF) {
        asset->recipe.making = MAKE_NOTHING;
        asset->units[0] = asset->units[1] = 1 / version_density(project, version);
        asset->is_pixel_art = treatment.filter == FILTER_PIXEL;
    } else {
        asset->recipe.linked = linked_gather(project, profile, version);
    }

    if (is_uncut_sheet(asset, &treatment)) {
        asset->recipe.order = (struct order){ .factor = { 1, 1 }, .as_it_is = true };
        asset->pixels[0] = asset->pixels[1] = 1;
        yield = YIELDS_FILES;
    } else if (yield == YIELDS_FILES) {
        plan_files(asset, project, profile, &treatment);
    } else if (yield == YIELDS_FRAMES) {
        fit_inherit(asset, project, &treatment);
    }
    if (yield == YIELDS_ITSELF || yield == YIELDS_FILES) {
        asset->atlas = xstrdup(LOOSE_FILES);
        asset->known_as = xstrdup(name);
        asset->signature = signature_of(asset, profile);
    } else {
        bool is_sheet = version_facts(version)->kind->is_sheet;
        asset->atlas = into ? xstrdup(into) : atlas_name_for(name, treatment.atlas, is_sheet);
        struct profile own = atlas_profile(&project->config->atlases, profile, asset->atlas);
        plan_frames(asset, project, &own, &treatment);
        marks_plan(asset, project, &treatment, into);
        asset->signature = signature_of(asset, &own);
    }
    return asset;
}

/* Atlases that rules pack it `into` take the place of its usual one, but not of one that is stated.
 */
static bool keeps_usual_atlas(const struct version *version, const struct treatment *treatment,
                              const struct map *atlases)
{
    if (!atlases || !*treatment->atlas)
        return !atlases;
    char *stated =
        atlas_name_for(version->name, treatment->atlas, version_facts(version)->kind->is_sheet);
    bool is_kept = !map_find(atlases, stated);
    free(stated);
    return is_kept;
}

static void add_made(struct map **assets, const struct project *project,
                     const struct profile *profile, const struct version *version,
                     const struct treatment *treatment)
{
    const char *name = version->name;
    struct map *atlases = rulebook_atlases(project, name);
    enum yield yield = yield_of(project, version, treatment);
    /* Only its plan tells whether a sheet is cut up. */
    bool may_be_loose =
        yield == YIELDS_ITSELF || yield == YIELDS_FILES || version_facts(version)->kind->is_sheet;
    bool keeps_usual = keeps_usual_atlas(version, treatment, atlases);
    if (keeps_usual || may_be_loose) {
        struct asset *usual = plan_made(project, profile, version, *treatment, NULL);
        if (!*usual->atlas)
            map_clear(&atlases);
        if (keeps_usual || !*usual->atlas)
            map_set(assets, name, usual);
        release(usual);
    }
    MAP_EACH (atlas, atlases) {
        struct treatment own = rulebook_decide_in(project, name, atlas->key);
        if (own.ignore == CHOICE_YES)
            continue;
        char *key =
            *assets ? xformat("%s" KEY_JOIN KEY_JOIN "%s", name, atlas->key) : xstrdup(name);
        map_give(assets, key, plan_made(project, profile, version, own, atlas->key));
        free(key);
    }
    release(atlases);
}

/* The first to be planned at a path keeps it. */
static void add_copy(struct map **assets, const struct project *project,
                     const struct profile *profile, const struct version *version, const char *path)
{
    const struct asset *own = map_get(*assets, version->name);
    bool is_there = own && !*own->atlas && strcmp(own->known_as, path) == 0;
    char *key = own ? xformat("%s" KEY_JOIN "%s", version->name, path) : xstrdup(version->name);
    if (!is_there && !map_find(*assets, key)) {
        struct asset *copy = asset_new(version);
        copy->recipe.making = MAKE_NOTHING;
        copy->is_copy = true;
        copy->units[0] = copy->units[1] = 1 / version_density(project, version);
        copy->is_pixel_art = rulebook_decide(project, version->name).filter == FILTER_PIXEL;
        copy->atlas = xstrdup(LOOSE_FILES);
        copy->known_as = xstrdup(path);
        if (copy->recipe.file->row.facts.kind->yield == YIELDS_FILES)
            copy->pixels[0] = copy->pixels[1] = profile->scale / version_density(project, version);
        copy->signature = signature_of(copy, profile);
        map_give(assets, key, copy);
    }
    free(key);
}

static void add_every_version(struct map **assets, const struct project *project,
                              const struct profile *profile, const char *name)
{
    char *prefix = xformat("%s" KEY_JOIN, name);
    MAP_EACH_WITH_PREFIX (entry, project->versions, prefix) {
        const struct version *version = entry->value;
        add_copy(assets, project, profile, version, version->path);
    }
    free(prefix);
}

struct map *plan_assets(const struct project *project, const struct profile *profile,
                        const char *name, const char **why_not)
{
    const struct version *version = project_choose(project, name, profile);
    *why_not = "no file stands for that name";
    if (!version)
        return NULL;
    struct treatment treatment = rulebook_decide(project, name);
    *why_not = "a rule says to ignore it";
    if (treatment.ignore == CHOICE_YES)
        return NULL;

    struct map *assets = NULL;
    bool is_replaced = copy_replaces_asset(project, version, &treatment);
    *why_not = is_replaced ? NULL : reason_to_leave_out(project, profile, name, &treatment);
    if (!is_replaced && !*why_not) {
        add_made(&assets, project, profile, version, &treatment);
        *why_not = assets ? NULL : "a rule says to ignore it in each of its atlases";
    }
    if (treatment.as == AS_FILE || treatment.as == AS_BOTH)
        add_every_version(&assets, project, profile, name);
    else if (is_replaced)
        add_copy(&assets, project, profile, version, name);

    struct map *asked = copies_asked_for(project, profile, name, &treatment);
    MAP_EACH (entry, asked) {
        const struct linker *linker = entry->value;
        const struct version *from = map_get(project->versions, linker->from_key);
        add_copy(&assets, project, profile, paths_version_for(project, from, name, linker->path),
                 linker->path);
    }
    release(asked);
    return assets;
}

struct map *plan_likely_atlases(const struct project *project, const char *name)
{
    struct map *atlases = rulebook_atlases(project, name);
    struct treatment treatment = rulebook_decide(project, name);
    char *usual = atlas_name_for(name, treatment.atlas, source_kind_for(name)->is_sheet);
    map_set(&atlases, usual, NULL);
    free(usual);
    return atlases;
}

bool plan_may_go_into(const struct project *project, const char *name, const struct map *atlases)
{
    struct map *likely = plan_likely_atlases(project, name);
    bool may_go = false;
    MAP_EACH (entry, likely)
        may_go |= map_find(atlases, entry->key) != NULL;
    release(likely);
    return may_go;
}

struct asset *plan_whole_file(const struct asset *asset)
{
    struct asset *whole = asset_new(asset->version);
    const struct facts *facts = &whole->recipe.file->row.facts;
    struct order order = asset->recipe.order;
    order.trim = order.premultiply = false;
    order.mesh = order.mesh_margin = 0;
    order.grid = (struct grid){ 0 };
    order.sliced = NULL;
    order.layers = LAYERS_FLAT;
    bool is_unchanged = bitmap_suits_any_loader(facts) && bitmap_is_bare(facts) &&
                        size_equal(order_size(&order, facts->size), facts->size);

    whole->recipe.making = MAKE_NOTHING;
    if (facts->kind->yield == YIELDS_PICTURE && !is_unchanged) {
        whole->recipe.making = MAKE_ON_DEMAND;
        whole->recipe.order = order;
        whole->recipe.linked = retain(asset->recipe.linked);
        whole->is_alone = true;
        whole->own_texturing[false].container = CONTAINER_PNG;
    }
    return whole;
}
