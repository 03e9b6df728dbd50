/* Photoshop files: flattened and by layer, and then again as after a save. */
#include "tests/support/psd.h"

#include <stdlib.h>

#include "source/source.h"
#include "tests/fuzz/fuzz.h"

static void render_twice(const struct source_input *input, enum layering layers)
{
    struct order order = { .factor = { 0.5, 0.5 }, .trim = true, .layers = layers };
    struct product first = { 0 }, second = { .earlier = &first };
    struct error err = { 0 };
    if (source_psd.render(input, &order, 1, &first, &err)) {
        REQUIRE(source_psd.render(input, &order, 1, &second, &err));
        REQUIRE(first.count == second.count);
        for (size_t i = 0; i < first.count; i++)
            REQUIRE(digest_equal(first.parts[i].digest, second.parts[i].digest));
    } else {
        REQUIRE(err.message[0]);
    }
    product_free(&first);
    product_free(&second);
}

void fuzz_psd(struct bytes bytes)
{
    inflates_anything = true;
    struct facts facts = { .kind = &source_psd };
    struct source_input input = { .name = "a.psd", .bytes = bytes, .facts = &facts };
    struct error err = { 0 };
    if (!source_psd.inspect(input.name, bytes, &facts, &err)) {
        REQUIRE(err.message[0]);
    } else if (size_area(facts.size) <= LARGEST_ALLOCATION / 4) {
        render_twice(&input, LAYERS_FLAT);
        render_twice(&input, bytes.size % 2 ? LAYERS_TOP : LAYERS_ALL);
    }
    json_decref(facts.details);
}

void seed_psd(void)
{
    static const int kinds[][3] = {
        { DRAFT_RGB, 8, 4 },    { DRAFT_RGB, 8, 3 },   { DRAFT_RGB, 16, 4 },
        { DRAFT_RGB, 32, 4 },   { DRAFT_LAB, 8, 4 },   { DRAFT_CMYK, 8, 5 },
        { DRAFT_BITMAP, 1, 1 }, { DRAFT_GREY, 16, 2 }, { DRAFT_INDEXED, 8, 1 },
    };
    struct buffer noise = { 0 };
    put_noise(&noise, 768);
    struct draft_pixels pixels = { -1, 1, 4, 3, noise.data };
    const struct draft_layer layers[] = {
        { .role = DRAFT_DIVIDER },
        { u"A", .pixels = pixels, .mask = pixels, .mask_fade = 9 },
        { u"B", .pixels = pixels, .mode = "mul ", .is_clipped = true },
        { u"C", DRAFT_GROUP, .mode = "pass", .block_key = "iOpa", .block = "A", .block_size = 2 },
    };
    for (size_t i = 0; i < ARRAY_LEN(kinds); i++) {
        struct psd_bytes file = psd_write(
            &(struct psd_draft){ .is_large = i % 2,
                                 .mode = kinds[i][0],
                                 .compression = (i + 1) % 4,
                                 .depth = kinds[i][1],
                                 .channels = kinds[i][2],
                                 .flattened = { 0, 0, 3, 40, noise.data },
                                 .says_transparent = true,
                                 .palette = kinds[i][0] == DRAFT_INDEXED ? noise.data : NULL,
                                 .layers = layers,
                                 .layer_count = kinds[i][2] > 1 ? ARRAY_LEN(layers) : 0 });
        seed_save(&(struct buffer){ file.data, file.size, file.capacity });
    }
    buffer_free(&noise);
}
