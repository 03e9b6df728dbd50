/* The decoders behind previews, judged by Mesa. It lacks PVRTC: see image_pvrtc.c. */
#include <stdlib.h>

#include "tests/support/gpu.h"
#include "tests/unit/image_fixtures.h"
#include "texture/levels.h"
#include "texture/unpack.h"

/* The formats that interpolate leave the rounding to the GPU. */
static const struct {
    enum texture texture;
    int tolerance;
} cases[] = {
    { TEXTURE_RGBA8, 0 }, { TEXTURE_RGBA4444, 0 }, { TEXTURE_RGB565, 1 },  { TEXTURE_ETC1, 0 },
    { TEXTURE_ETC2, 0 },  { TEXTURE_ASTC4X4, 1 },  { TEXTURE_ASTC6X6, 1 }, { TEXTURE_ASTC8X8, 1 },
    { TEXTURE_BC1, 1 },   { TEXTURE_BC3, 2 },
};

static int distance_from_mesa(enum texture texture, struct size size, struct bytes texels)
{
    struct error err = { 0 };
    struct image ours = { 0 };
    ck_assert_msg(unpack_level(texture, texels.data, size, &ours, &err), "%s", err.message);
    struct image mesas = { size.width, size.height, (size_t)size.width * 4,
                           gpu_decode(texture, size.width, size.height, texels.data, texels.size) };
    int distance = distance_between(&ours, &mesas);
    free(mesas.pixels);
    image_free(&ours);
    return distance;
}

START_TEST(encoded_pictures_of_any_size_unpack_as_mesa_shows_them)
{
    static const struct size sizes[] = { { 1, 1 }, { 3, 9 }, { 48, 24 }, { 131, 77 } };
    if (skips_texture(atlasd_textures[cases[_i].texture].name))
        return;
    uint64_t seed = 7;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        struct image picture = random_image(&seed, sizes[i].width, sizes[i].height);
        struct texture_job job = { .rows = rows_of_image(&picture), .texture = cases[_i].texture };
        struct buffer texels = { 0 };
        struct error err = { 0 };
        ck_assert_msg(levels_encode(&job, 1, &texels, &err), "%s", err.message);
        ck_assert_int_le(distance_from_mesa(job.texture, sizes[i], buffer_bytes(&texels)),
                         cases[_i].tolerance);
        buffer_free(&texels);
        image_free(&picture);
    }
}
END_TEST

/* These reach the palettes that the encoder seldom picks. */
START_TEST(random_bc_blocks_unpack_as_mesa_shows_them)
{
    enum texture texture = _i ? TEXTURE_BC3 : TEXTURE_BC1;
    uint8_t texels[64 * 64];
    uint64_t seed = 11;
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = random_below(&seed, 256);
    struct bytes level = { texels, atlasd_texture_size(texture, 64, 64, 0) };
    ck_assert_int_le(distance_from_mesa(texture, (struct size){ 64, 64 }, level), 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, encoded_pictures_of_any_size_unpack_as_mesa_shows_them, 0,
                        sizeof cases / sizeof *cases);
    tcase_add_loop_test(tests, random_bc_blocks_unpack_as_mesa_shows_them, 0, 2);
}
