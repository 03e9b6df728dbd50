#include "plan/fit.h"

#include <math.h>

#include "project/groups.h"
#include "project/rulebook.h"

/* Pages in a format that cannot be decoded, such as DDS, are passed on as they are. */
static bool is_font_with_fixed_pages(const struct asset *asset)
{
    const struct linked *linked = asset->recipe.linked;
    for (size_t i = 1;
         version_facts(asset->version)->kind == &source_font && linked && i < linked->count; i++)
        if (!source_has_one_picture(version_facts(linked->versions[i])->kind))
            return true;
    return false;
}

/* An enlarged bitmap costs memory and shows no more, so it is only for a loader with no `draw`. */
static double largest_factor(const struct asset *asset, const struct profile *profile)
{
    bool may_enlarge = profile->enlarge && !is_font_with_fixed_pages(asset);
    return may_enlarge || version_facts(asset->version)->kind->is_vector ? INFINITY : 1;
}

/* A variant is stored as its density says, so that one made for this screen keeps every pixel.
 * `draw` then makes it the size of the reference, from which it may differ by rounding or shape. */
static void fit_to_scale(struct asset *asset, const struct project *project,
                         const struct profile *profile, const struct treatment *treatment)
{
    const struct version *version = asset->version;
    const struct version *reference = project_reference(project, version->name);
    double nominal = 1 / version_density(project, version);
    asset->lengths[0] = asset->lengths[1] = nominal;
    if (version_facts(version)->kind->yield == YIELDS_PICTURE && reference->size.width) {
        double density = version_density(project, reference);
        asset->lengths[0] = reference->size.width / density / version->size.width;
        asset->lengths[1] = reference->size.height / density / version->size.height;
    }

    double multiple = treatment->scale ? treatment->scale : 1;
    struct order *order = &asset->recipe.order;
    for (int axis = 0; axis < 2; axis++) {
        asset->units[axis] = asset->lengths[axis] * multiple;
        asset->pixels[axis] = asset->units[axis] * profile->scale;
        double factor = nominal * multiple * profile->scale;
        if (factor > 1 && profile->enlarge)
            factor = asset->pixels[axis];
        order->factor[axis] =
            keeps_source_pixels(treatment) ? 1 : MIN(factor, largest_factor(asset, profile));
    }
    order->filter =
        treatment->filter == FILTER_PIXEL ? FILTER_NEAREST : (enum filter)treatment->filter;
    order->data = treatment->data == CHOICE_YES;
    order->keeps_colours =
        order->data || treatment->filter == FILTER_PIXEL || treatment->icc == ICC_IGNORE;
    order->wrap = treatment->wrap == WRAP_REPEAT;
}

/* In whole numbers, so that a half rounds up whatever the floating point makes of it. */
static int64_t side_in_proportion(int side, int64_t other_side_now, int other_side)
{
    return MAX((2 * other_side_now * side + other_side) / (2 * (int64_t)other_side), 1);
}

static void fit_to_screen(struct asset *asset, const struct profile *profile,
                          const struct treatment *treatment, const int source[2],
                          double reference_density)
{
    const double slack = 1e-9; /* For a ratio that is a half but for its binary form. */
    int given = treatment->resize.mode == RESIZE_TO_HEIGHT;
    int64_t target[2];
    target[given] =
        MAX((int64_t)(profile->screen[given] * treatment->resize.ratio + 0.5 + slack), 1);
    /* The shape is the reference's, from which a variant's may differ. */
    int shape[2];
    for (int axis = 0; axis < 2; axis++)
        shape[axis] = scaled_side(source[axis], asset->lengths[axis] * reference_density);
    target[!given] = side_in_proportion(shape[!given], target[given], shape[given]);
    double largest = largest_factor(asset, profile);
    bool is_scaled = target[given] < source[given] * largest && !keeps_source_pixels(treatment);
    for (int axis = 0; axis < 2; axis++) {
        asset->pixels[axis] = (double)target[axis] / source[axis];
        asset->recipe.order.factor[axis] = is_scaled ? MIN(asset->pixels[axis], largest) : 1;
    }
}

static void fit_exactly(struct asset *asset, const struct profile *profile, struct size size,
                        const int source[2], bool fills_screen)
{
    const int target[] = { size.width, size.height };
    for (int axis = 0; axis < 2; axis++) {
        asset->recipe.order.factor[axis] = (double)target[axis] / source[axis];
        asset->pixels[axis] =
            (double)(fills_screen ? profile->screen[axis] : target[axis]) / source[axis];
    }
}

static int largest_pot_within(int side)
{
    return page_limit(&(struct page_rules){ .max = side, .pot = true });
}

/* A texture that repeats must fill its page, so it is the picture that takes the page's shape. */
static void fit_to_page_shape(struct order *order, const struct page_rules *rules,
                              const int source[2])
{
    int sides[2];
    for (int axis = 0; axis < 2; axis++) {
        sides[axis] = scaled_side(source[axis], order->factor[axis]);
        if (!rules->pot && sides[axis] > rules->align)
            sides[axis] -= sides[axis] % MAX(rules->align, 1);
        if (rules->pot)
            sides[axis] =
                largest_pot_within(MIN(2 * sides[axis] - 1, MAX(source[axis], sides[axis])));
        sides[axis] = page_side_holding(rules, sides[axis]);
    }
    for (int axis = 0; axis < 2; axis++)
        order->factor[axis] =
            (double)(rules->square ? MIN(sides[0], sides[1]) : sides[axis]) / source[axis];
}

static void fit_to_device(struct order *order, int limit, const struct page_rules *rules,
                          const int source[2])
{
    limit = rules->pot ? largest_pot_within(limit) : limit;
    double longest = MAX(source[0] * order->factor[0], source[1] * order->factor[1]);
    for (int axis = 0; longest >= limit + 0.5 && axis < 2; axis++)
        order->factor[axis] *= limit / longest;
}

/* A variant's cells are in proportion to its picture, and stand for the rule's size exactly. */
static void fit_grid(struct asset *asset, struct grid stated)
{
    const int wanted[] = { stated.cell.width, stated.cell.height };
    int cell[2];
    for (int axis = 0; axis < 2; axis++) {
        cell[axis] = scaled_side(wanted[axis], 1 / asset->lengths[axis]);
        double correction = wanted[axis] / (cell[axis] * asset->lengths[axis]);
        asset->lengths[axis] *= correction;
        asset->units[axis] *= correction;
        asset->pixels[axis] *= correction;
    }
    asset->recipe.order.grid = (struct grid){ { cell[0], cell[1] },
                                              (int)(stated.margin / asset->lengths[0] + 0.5),
                                              (int)(stated.spacing / asset->lengths[0] + 0.5) };
}

struct size fit_frames(struct asset *asset, const struct project *project,
                       const struct profile *profile, const struct treatment *treatment)
{
    const struct version *version = asset->version;
    struct order *order = &asset->recipe.order;
    fit_to_scale(asset, project, profile, treatment);
    struct size size = version->size;
    const struct source_kind *kind = version_facts(version)->kind;
    order->layers = kind->has_layers ? treatment->layers : LAYERS_FLAT;
    if (treatment->grid.cell.width && order_yields_picture(order, kind)) {
        fit_grid(asset, treatment->grid);
        size = order->grid.cell;
    }

    const int source[] = { size.width, size.height };
    if (treatment->resize.mode == RESIZE_TO_WIDTH || treatment->resize.mode == RESIZE_TO_HEIGHT)
        fit_to_screen(asset, profile, treatment, source,
                      version_density(project, project_reference(project, version->name)));
    else if (treatment->resize.mode == RESIZE_EXACTLY)
        fit_exactly(asset, profile, treatment->resize.size, source,
                    project_is_linked(project, version->name, LINK_ROAD));
    if (profile->limit)
        fit_to_device(order, profile->limit, &asset->own_rules, source);
    if (order->wrap)
        fit_to_page_shape(order, &asset->own_rules, source);

    /* So that profiles which need no scaling share one rendition, whatever their filter. */
    if (order->factor[0] == 1 && order->factor[1] == 1)
        order->filter = FILTER_MITCHELL;
    return order_size(order, size);
}

static bool is_road(const struct version *version)
{
    return link_at(version->links, 0).role == LINK_ROAD;
}

/* Its rows follow the pixels of its image. */
static void fit_road(struct asset *asset, const struct project *project,
                     const struct profile *profile, const struct version *image)
{
    struct asset picture = { .version = image,
                             .own_rules = texturing_rules(profile, CHOICE_UNSAID) };
    struct treatment treatment = rulebook_decide(project, image->name);
    fit_frames(&picture, project, profile, &treatment);
    for (int axis = 0; axis < 2; axis++) {
        asset->recipe.order.factor[axis] = asset->pixels[axis] = picture.recipe.order.factor[axis];
        asset->recipe.order.draw[axis] = picture.pixels[axis] / picture.recipe.order.factor[axis];
    }
}

const struct version *fit_inherit(const struct asset *asset, const struct project *project,
                                  struct treatment *treatment)
{
    group_apply(project, asset->version->name, treatment);
    const struct linked *linked = asset->recipe.linked;
    const struct version *image = NULL;
    for (size_t i = 1; linked && i < linked->count; i++) {
        const struct source_kind *kind = version_facts(linked->versions[i])->kind;
        if (!source_has_one_picture(kind) && kind != &source_aseprite)
            continue;
        image = linked->versions[i];
        struct treatment other = rulebook_decide(project, image->name);
        treatment->filter = treatment->filter ? treatment->filter : other.filter;
        treatment->data = treatment->data ? treatment->data : other.data;
        treatment->icc = treatment->icc ? treatment->icc : other.icc;
    }
    return image;
}

void fit_files(struct asset *asset, const struct project *project, const struct profile *profile,
               const struct treatment *own)
{
    struct treatment treatment = *own;
    const struct version *image = fit_inherit(asset, project, &treatment);
    struct order *order = &asset->recipe.order;
    if (version_facts(asset->version)->kind->needs_screen) {
        *order = (struct order){ .factor = { 1, 1 },
                                 .screen = { profile->screen[0], profile->screen[1] } };
        asset->pixels[0] = asset->pixels[1] = 1;
    } else if (image && is_road(asset->version)) {
        fit_road(asset, project, profile, image);
    } else {
        fit_to_scale(asset, project, profile, &treatment);
        if (!group_scales_exactly(project, asset->version, order->factor[0]))
            order->factor[0] = order->factor[1] = 1;
        order->wrap = false;
        asset->is_pixel_art = treatment.filter == FILTER_PIXEL;
    }
    if (version_facts(asset->version)->kind->needs_limit)
        order->limit = profile->limit;
}
