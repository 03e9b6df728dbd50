/* The compositor and the frames made of layers, on trees whose layers are each of one colour. */
#include <stdlib.h>

#include "source/layers/layers.h"
#include "tests/support/expect.h"

enum { SIDE = 8, TOP = LAYER_NO_GROUP };
#define RED 0xff0000ff
#define GREEN 0x00ff00ff
#define BLUE 0x0000ffff
#define GREY 0x808080ff
#define CANVAS ((struct rect){ 0, 0, SIDE, SIDE })
#define LEFT ((struct rect){ 0, 0, SIDE / 2, SIDE })
#define RIGHT ((struct rect){ SIDE / 2, 0, SIDE / 2, SIDE })

static bool fill_pixels(void *decodings, const struct raster *raster, struct rect part,
                        const struct image *into, struct error *err)
{
    (void)err;
    ck_assert(rect_contains(CANVAS, part) && rect_contains(raster->bounds, part));
    ++*(int *)decodings;
    for (int y = 0; y < part.height; y++)
        for (int i = 0; i < 4 * part.width; i++)
            image_at(into, 0, y)[i] = (uint8_t)(raster->index >> (24 - i % 4 * 8));
    return true;
}

static bool fill_mask(void *decodings, const struct raster *raster, struct rect part, uint8_t *into,
                      struct error *err)
{
    (void)decodings, (void)err;
    memset(into, (int)raster->index, (size_t)part.width * part.height);
    return true;
}

static struct layer_tree tree_new(void)
{
    return (struct layer_tree){ .size = { SIDE, SIDE },
                                .decode_pixels = fill_pixels,
                                .decode_mask = fill_mask,
                                .context = keep(calloc(1, sizeof(int))) };
}

static struct raster raster_of(struct rect bounds, uint32_t value)
{
    return (struct raster){ bounds, { 0, value }, value };
}

static struct layer *add(struct layer_tree *tree, int group, const char *name, struct rect bounds,
                         uint32_t colour)
{
    struct error err;
    struct layer *layer = layer_tree_add(tree, group, name, &err);
    layer->pixels = raster_of(bounds, colour);
    return layer;
}

static int add_group(struct layer_tree *tree, int group, const char *name, bool passes_through)
{
    struct layer *layer = add(tree, group, name, (struct rect){ 0 }, 0);
    layer->is_group = true;
    layer->passes_through = passes_through;
    return (int)tree->count - 1;
}

static uint32_t colour_at(const struct image *image, int x, int y)
{
    const uint8_t *p = image_at(image, x, y);
    return p[3] ? (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3] : 0;
}

/* It frees the tree. */
static void assert_halves(struct layer_tree *tree, uint32_t left, uint32_t right)
{
    struct image picture;
    struct error err;
    ck_assert_msg(layer_tree_flatten(tree, &picture, &err), "%s", err.message);
    uint32_t drawn[] = { colour_at(&picture, 0, 0), colour_at(&picture, SIDE - 1, SIDE - 1) };
    ck_assert_msg(drawn[0] == left && drawn[1] == right, "%08x and %08x", drawn[0], drawn[1]);
    image_free(&picture);
    layer_tree_free(tree);
}

/* "" if it succeeds. Frames are untrimmed. */
static const char *make(const struct layer_tree *tree, enum layering layering,
                        struct product *product)
{
    struct order order = { .factor = { 1, 1 }, .layers = layering };
    struct error err;
    return products_add_layers(product, &order, 1, tree, &err) ? "" : text_of("%s", err.message);
}

static const char *error_of(const struct layer_tree *tree, enum layering layering)
{
    struct product product = { 0 };
    const char *message = make(tree, layering, &product);
    product_free(&product);
    return message;
}

/* 32a0dc over c86428, worked out from each formula. */
static const struct {
    enum blend_mode mode;
    uint32_t expected;
} modes[] = {
    { MODE_MULTIPLY, 0x273f23ff },
    { MODE_LINEAR_BURN, 0x000505ff },
    { MODE_LINEAR_LIGHT, 0x2da5e1ff },
    { MODE_PIN_LIGHT, 0x6464b9ff },
    { MODE_DARKER_COLOUR, 0xc86428ff },
    { MODE_LIGHTER_COLOUR, 0x32a0dcff },
    { MODE_HARD_MIX_PHOTOSHOP, 0x00ffffff },
    { MODE_BEHIND, 0xc86428ff },
    { MODE_ERASE, 0 },
    { MODE_PLUS, 0xfaffffff },
};

START_TEST(a_mode_mixes_only_where_something_is_below)
{
    struct layer_tree tree = tree_new();
    add(&tree, TOP, "", LEFT, 0xc86428ff);
    add(&tree, TOP, "", CANVAS, 0x32a0dcff)->mode = modes[_i].mode;
    assert_halves(&tree, modes[_i].expected, modes[_i].mode == MODE_ERASE ? 0 : 0x32a0dcff);
}
END_TEST

START_TEST(fill_weakens_the_colour_of_a_dodge_and_opacity_its_result)
{
    struct layer_tree tree = tree_new();
    add(&tree, TOP, "", CANVAS, GREY);
    add(&tree, TOP, "", LEFT, 0xffffffff)->mode = MODE_ADD;
    add(&tree, TOP, "", RIGHT, 0xffffffff)->mode = MODE_ADD;
    tree.layers[1].fill = tree.layers[2].opacity = 128;
    assert_halves(&tree, 0xffffffff, 0xc0c0c0ff);
}
END_TEST

START_TEST(only_a_pass_through_group_blends_with_what_is_below_it)
{
    struct layer_tree tree = tree_new();
    add(&tree, TOP, "", CANVAS, RED);
    add(&tree, add_group(&tree, TOP, "", true), "", LEFT, GREY)->mode = MODE_MULTIPLY;
    add(&tree, add_group(&tree, TOP, "", false), "", RIGHT, GREY)->mode = MODE_MULTIPLY;
    tree.layers[1].opacity = _i ? 128 : 255;
    assert_halves(&tree, _i ? 0xbf0000ff : 0x800000ff, GREY);
}
END_TEST

START_TEST(a_mask_has_a_value_outside_its_bounds_and_a_density)
{
    struct layer_tree tree = tree_new();
    struct layer *layer = add(&tree, TOP, "", (struct rect){ -99, -99, 999, 999 }, RED);
    layer_add_mask(layer, (struct layer_mask){ raster_of(LEFT, 255), 0, _i ? 55 : 255 });
    layer_add_mask(layer, (struct layer_mask){ raster_of(LEFT, 64), 255, 255 });
    assert_halves(&tree, 0xff000040, _i ? 0xff0000c8 : 0);
}
END_TEST

START_TEST(a_clipped_layer_takes_the_shape_and_the_visibility_of_its_base)
{
    struct layer_tree tree = tree_new();
    add(&tree, TOP, "", RIGHT, BLUE);
    add(&tree, TOP, "", LEFT, 0xff000080)->is_visible = _i != 1;
    add(&tree, TOP, "", CANVAS, GREEN)->clipping = _i == 2 ? CLIP_TO_BELOW : CLIP_TO_BASE;
    assert_halves(&tree, _i == 1 ? 0 : 0x00ff0080, _i == 2 ? GREEN : BLUE);
}
END_TEST

START_TEST(what_cannot_be_drawn_is_an_error_only_if_it_shows)
{
    struct layer_tree tree = tree_new();
    add(&tree, TOP, "Body", LEFT, RED);
    layer_refuse(add(&tree, add_group(&tree, TOP, "Head", false), "Glow", LEFT, RED),
                 "has effects");
    ck_assert_str_eq(error_of(&tree, LAYERS_TOP), "layer \"Head/Glow\" has effects");
    tree.layers[1].is_visible = false;
    ck_assert_str_eq(error_of(&tree, LAYERS_TOP), "");
    tree.layers[0].is_visible = false;
    assert_contains(error_of(&tree, LAYERS_TOP), "no visible layer");
    layer_tree_free(&tree);
}
END_TEST

START_TEST(a_mode_is_refused_only_where_it_needs_another_frame)
{
    struct layer_tree tree = tree_new();
    add(&tree, TOP, "Sky", CANVAS, BLUE);
    int head = add_group(&tree, TOP, "Head", true);
    add(&tree, head, "Skin", LEFT, RED);
    add(&tree, head, "Shade", LEFT, GREY)->mode = MODE_MULTIPLY;
    ck_assert_str_eq(error_of(&tree, LAYERS_TOP), "");
    assert_contains(error_of(&tree, LAYERS_ALL), "\"Head/Shade\" blends with layers below");
    tree.layers[3].pixels.bounds = CANVAS;
    assert_contains(error_of(&tree, LAYERS_TOP), "\"Head/Shade\" blends with layers below");
    tree.layers[0].pixels.bounds = LEFT;
    ck_assert_str_eq(error_of(&tree, LAYERS_TOP), "");
    layer_tree_free(&tree);
}
END_TEST

START_TEST(a_save_decodes_only_the_layers_that_changed)
{
    struct layer_tree before = tree_new(), after = tree_new();
    add(&after, TOP, "New", LEFT, GREY);
    for (int i = 0; i < 9; i++) {
        add(&before, TOP, text_of("%d", i), CANVAS, RED);
        add(&after, TOP, text_of("%d", i), CANVAS, i == 4 ? GREEN : RED);
    }
    struct product earlier = { 0 }, product = { .earlier = &earlier };
    ck_assert_str_eq(make(&before, LAYERS_TOP, &earlier), "");
    ck_assert_str_eq(make(&after, LAYERS_TOP, &product), "");
    ck_assert_int_eq(*(int *)after.context, 2);
    ck_assert_str_eq(product.parts[9].name, "#8");
    ck_assert_uint_eq(colour_at(&product.parts[5].image, 0, 0), GREEN);
    product_free(&product);
    product_free(&earlier);
    layer_tree_free(&before);
    layer_tree_free(&after);
}
END_TEST

static int below(uint64_t *state, int count)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 33) % count);
}

static struct rect random_rect(uint64_t *state)
{
    struct rect rect;
    rect.x = below(state, SIDE) - 2;
    rect.y = below(state, SIDE) - 2;
    rect.width = below(state, SIDE);
    rect.height = below(state, SIDE);
    return rect;
}

/* Every edge is hard and every pixel opaque, so that frames stack exactly. */
static void randomize(struct layer *layer, enum clipping clipping, uint64_t *state)
{
    struct rect bounds = random_rect(state);
    layer->pixels = raster_of(bounds, (uint32_t)below(state, 1 << 24) << 8 | 0xff);
    layer->is_visible = below(state, 8);
    layer->passes_through = layer->is_group && below(state, 2);
    layer->clipping = below(state, 4) ? CLIP_NONE : clipping;
    layer->mode = below(state, 5) || layer->passes_through ? MODE_NORMAL : MODE_MULTIPLY;
    if (below(state, 6) == 0)
        layer_add_mask(layer, (struct layer_mask){ raster_of(random_rect(state), 0), 255, 255 });
}

static struct layer_tree random_tree(enum clipping clipping, uint64_t *state)
{
    struct layer_tree tree = tree_new();
    for (int i = 0, group = TOP; i < 8; i++) {
        struct layer *layer = add(&tree, group, "", CANVAS, 0);
        layer->is_group = below(state, 4) == 0;
        randomize(layer, clipping, state);
        if (layer->is_group)
            group = i;
        else if (group != TOP && below(state, 3) == 0)
            group = tree.layers[group].group;
    }
    return tree;
}

static void assert_stacks(const struct layer_tree *tree, const struct product *product, int seed)
{
    struct image flat;
    struct error err;
    ck_assert(layer_tree_flatten(tree, &flat, &err));
    int wrong = 0;
    for (int at = 0; at < SIDE * SIDE; at++) {
        uint32_t shown = 0;
        for (size_t i = product->count; !shown && i-- > 0;)
            shown = colour_at(&product->parts[i].image, at % SIDE, at / SIDE);
        wrong += shown != colour_at(&flat, at % SIDE, at / SIDE);
    }
    ck_assert_msg(wrong == 0, "seed %d", seed);
    image_free(&flat);
}

START_TEST(frames_stack_up_to_the_whole_picture_after_any_save_or_are_refused)
{
    int stacked = 0;
    for (int seed = 0; seed < 1500; seed++) {
        uint64_t state = seed;
        enum clipping clipping = seed % 2 ? CLIP_TO_BASE : CLIP_TO_BELOW;
        struct layer_tree tree = random_tree(clipping, &state);
        struct product earlier = { 0 }, product = { .earlier = &earlier };
        if (*make(&tree, _i, &earlier))
            product_free(&earlier);
        struct layer *changed = &tree.layers[below(&state, 8)];
        randomize(changed, clipping, &state);
        const char *message = make(&tree, _i, &product);
        ck_assert_str_eq(message, error_of(&tree, _i));
        if (!*message)
            assert_stacks(&tree, &product, seed);
        stacked += !*message;
        product_free(&product);
        product_free(&earlier);
        layer_tree_free(&tree);
    }
    ck_assert_int_gt(stacked, 750);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mode_mixes_only_where_something_is_below, 0, COUNT_OF(modes));
    tcase_add_test(tests, fill_weakens_the_colour_of_a_dodge_and_opacity_its_result);
    tcase_add_loop_test(tests, only_a_pass_through_group_blends_with_what_is_below_it, 0, 2);
    tcase_add_loop_test(tests, a_mask_has_a_value_outside_its_bounds_and_a_density, 0, 2);
    tcase_add_loop_test(tests, a_clipped_layer_takes_the_shape_and_the_visibility_of_its_base, 0,
                        3);
    tcase_add_test(tests, what_cannot_be_drawn_is_an_error_only_if_it_shows);
    tcase_add_test(tests, a_mode_is_refused_only_where_it_needs_another_frame);
    tcase_add_test(tests, a_save_decodes_only_the_layers_that_changed);
    tcase_add_loop_test(tests, frames_stack_up_to_the_whole_picture_after_any_save_or_are_refused,
                        LAYERS_TOP, LAYERS_ALL + 1);
}
