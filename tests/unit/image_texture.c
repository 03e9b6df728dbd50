#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "base/memory.h"
#include "source/sheet/pvr.h"
#include "tests/support/daemon.h"
#include "tests/support/gpu.h"
#include "tests/unit/image_fixtures.h"
#include "texture/texture.h"

static struct error err;

static struct buffer texels_of(const struct image *image, struct texture_job job)
{
    struct buffer packed = { 0 }, texels = { 0 };
    job.rows = rows_of_image(image);
    ck_assert_msg(encode_texture_raw(&job, &packed, &err), "%s", err.message);
    size_t size = 0;
    for (int level = 0; level <= job.mip_levels; level++)
        size += atlasd_texture_size(job.texture, image->width, image->height, level);
    ck_assert_uint_eq(ZSTD_getFrameContentSize(packed.data, packed.size), size);
    ck_assert(buffer_reserve(&texels, size, &err));
    texels.size = ZSTD_decompress(texels.data, size, packed.data, packed.size);
    ck_assert_uint_eq(texels.size, size);
    buffer_free(&packed);
    return texels;
}

static struct buffer file_of(const struct image *image, struct texture_job job,
                             enum container container)
{
    struct buffer file = { 0 };
    job.rows = rows_of_image(image);
    ck_assert_msg(encode_texture_file(&job, container, &file, &err), "%s", err.message);
    return file;
}

/* The smallest of the job's levels, as Mesa reads it. */
static struct image through_gpu(const struct image *image, struct texture_job job)
{
    struct buffer texels = texels_of(image, job);
    int width = MAX(1, image->width >> job.mip_levels);
    struct image seen = { width, MAX(1, image->height >> job.mip_levels), (size_t)width * 4,
                          gpu_decode_level(job.texture, image->width, image->height, texels.data,
                                           texels.size, job.mip_levels) };
    buffer_free(&texels);
    return seen;
}

static struct image gradient(int width, int height, bool is_opaque)
{
    struct image image = flat_image(width, height, (uint8_t[4]){ 0 });
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            memcpy(image_at(&image, x, y),
                   (uint8_t[]){ 20 + x, 220 - y, 60 + (x + y) / 2, is_opaque ? 255 : 30 + x + y },
                   4);
    return image;
}

static uint32_t word_at(const struct buffer *file, size_t offset)
{
    const uint8_t *at = file->data + offset;
    return at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
}

static void save(const char *path, const void *header, size_t size, const struct buffer *rest)
{
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(header, 1, size, file), size);
    ck_assert_uint_eq(fwrite(rest->data, 1, rest->size, file), rest->size);
    ck_assert_int_eq(fclose(file), 0);
}

static void assert_file_shows(const char *path, const struct image *wanted, int tolerance)
{
    struct buffer png = contents_of(path);
    struct image seen = decoded(buffer_bytes(&png));
    ck_assert_int_le(distance_between(&seen, wanted), tolerance);
    image_free(&seen);
    buffer_free(&png);
}

START_TEST(mesa_reads_every_level_of_every_format_that_it_has)
{
    for (enum texture texture = 0; texture < TEXTURE_COUNT; texture++) {
        if (texture == TEXTURE_PVRTC4 || skips_texture(atlasd_textures[texture].name))
            continue;
        bool is_opaque =
            texture == TEXTURE_RGB565 || texture == TEXTURE_ETC1 || texture == TEXTURE_BC1;
        struct image image = gradient(101, 75, is_opaque);
        for (int level = 0; level <= 2; level++) {
            struct texture_job job = { .mip_levels = level };
            struct image wanted = through_gpu(&image, job);
            ck_assert(level > 0 || distance_between(&wanted, &image) == 0);
            job.texture = texture;
            struct image seen = through_gpu(&image, job);
            int distance = distance_between(&seen, &wanted);
            ck_assert_msg(distance <= 18, "%s level %d is off by %d", atlasd_textures[texture].name,
                          level, distance);
            image_free(&seen);
            image_free(&wanted);
        }
        image_free(&image);
    }
}
END_TEST

START_TEST(astcenc_reads_our_blocks_as_mesa_does)
{
    if (skips_texture(atlasd_textures[_i].name))
        return;
    struct image image = gradient(50, 31, false);
    struct buffer texels = texels_of(&image, (struct texture_job){ .texture = _i });
    uint8_t side = atlasd_textures[_i].block.side;
    const uint8_t header[16] = { 0x13, 0xab, 0xa1, 0x5c, side, side, 1, 50, 0, 0, 31, 0, 0, 1 };
    save("a.astc", header, sizeof header, &texels);
    must_run("astcenc -dl a.astc a.png");
    struct image mesas = through_gpu(&image, (struct texture_job){ .texture = _i });
    assert_file_shows("a.png", &mesas, 1);
    image_free(&mesas);
    buffer_free(&texels);
    image_free(&image);
}
END_TEST

START_TEST(etc1tool_reads_the_colour_and_the_alpha_plane)
{
    struct image image = gradient(50, 31, false);
    struct texture_job job = { .texture = TEXTURE_ETC1, .plane = _i };
    struct buffer file = file_of(&image, job, CONTAINER_PKM);
    save("a.pkm", "", 0, &file);
    must_run("etc1tool a.pkm --decode -o a.png");
    for (uint8_t *at = image.pixels; at < image_at(&image, 0, image.height); at += 4) {
        if (job.plane)
            memset(at, at[3], 3);
        at[3] = 255;
    }
    assert_file_shows("a.png", &image, 10);
    buffer_free(&file);
    image_free(&image);
}
END_TEST

/* PVRTC is the same only away from the rectangle's edge, where it wraps. */
START_TEST(whole_blocks_encode_alone_as_within_their_page)
{
    if (skips_texture(atlasd_textures[_i].name))
        return;
    uint64_t seed = 7 + _i;
    struct texture_block block = atlasd_textures[_i].block;
    int margin = _i == TEXTURE_PVRTC4 ? 5 : 0;
    int unit = 2 * MAX(4, block.side);
    struct image page = random_image(&seed, 20 * unit, 18 * unit);
    struct rect rect = { unit, 2 * unit, 16 * unit, 15 * unit };
    struct image part = image_view(&page, rect);
    struct texture_job job = { .texture = _i, .mip_levels = 1, .is_patch = true };
    struct buffer alone = texels_of(&part, job);
    job.pool = pool_new(0, 0);
    struct buffer within = texels_of(&page, job);

    const uint8_t *ours = alone.data, *theirs = within.data;
    for (int level = 0; level <= 1; level++) {
        int step = block.side << level, columns = rect.width / step;
        for (int y = margin; y < rect.height / step - margin; y++) {
            size_t in_page = (rect.y / step + y) * (page.width / step) + rect.x / step + margin;
            ck_assert_mem_eq(ours + (y * columns + margin) * block.bytes,
                             theirs + in_page * block.bytes, (columns - 2 * margin) * block.bytes);
        }
        ours += atlasd_texture_size(_i, rect.width, rect.height, level);
        theirs += atlasd_texture_size(_i, page.width, page.height, level);
    }
    pool_free(job.pool);
    buffer_free(&alone);
    buffer_free(&within);
    image_free(&page);
}
END_TEST

START_TEST(a_pvrtc_page_is_its_patch_in_morton_order)
{
    uint64_t seed = 3;
    struct image image = random_image(&seed, 32, 32);
    struct texture_job job = { .texture = TEXTURE_PVRTC4 };
    struct buffer page = texels_of(&image, job);
    job.is_patch = true;
    struct buffer patch = texels_of(&image, job);
    for (int i = 0; i < 64; i++)
        ck_assert_mem_eq(page.data + 8 * atlasd_pvrtc_index(i % 8, i / 8), patch.data + 8 * i, 8);
    buffer_free(&page);
    buffer_free(&patch);
    image_free(&image);
}
END_TEST

static const struct {
    bool premultiplied, is_data;
    uint8_t left[4], right[4], half[4];
} halvings[] = {
    { false, false, { 0, 0, 0, 255 }, { 255, 255, 255, 255 }, { 188, 188, 188, 255 } },
    { false, true, { 0, 0, 0, 255 }, { 255, 255, 255, 1 }, { 128, 128, 128, 128 } },
    { false, false, { 200, 10, 0, 255 }, { 0, 255, 0, 0 }, { 200, 10, 0, 128 } },
    { false, false, { 200, 10, 90, 0 }, { 0 }, { 200, 10, 90, 0 } },
    { false, false, { 0 }, { 0 }, { 0 } },
    { true, false, { 200, 10, 0, 255 }, { 0 }, { 100, 5, 0, 128 } },
    { true, false, { 128, 0, 0, 128 }, { 0, 0, 0, 128 }, { 94, 0, 0, 128 } },
};

START_TEST(mip_levels_average_the_light_that_shows)
{
    struct image image = flat_image(2, 2, halvings[_i].left);
    paint(&image, (struct rect){ 1, 0, 1, 2 }, halvings[_i].right);
    struct buffer texels =
        texels_of(&image, (struct texture_job){ .mip_levels = 1,
                                                .premultiplied = halvings[_i].premultiplied,
                                                .is_data = halvings[_i].is_data });
    ck_assert_mem_eq(texels.data + 16, halvings[_i].half, 4);
    buffer_free(&texels);
    image_free(&image);
}
END_TEST

START_TEST(dither_keeps_the_mean_and_leaves_exact_values_alone)
{
    struct image image = flat_image(4, 4 * 256, (uint8_t[4]){ 0 });
    for (int value = 0; value < 256; value++)
        paint(&image, (struct rect){ 0, 4 * value, 4, 4 },
              (uint8_t[]){ value, value, value * 9 / 10, value });
    struct texture_job job = { .texture = _i };
    struct image once = through_gpu(&image, job);
    struct image twice = through_gpu(&once, job);
    ck_assert_int_eq(distance_between(&once, &twice), 0);
    for (int value = 0; value < 256; value++) {
        double red = 0;
        bool within_alpha = true;
        for (const uint8_t *at = image_at(&once, 0, 4 * value);
             at < image_at(&once, 0, 4 * value + 4); at += 4) {
            red += at[0] / 16.0;
            within_alpha &= at[0] <= at[3] && at[2] <= at[3];
        }
        ck_assert_msg(fabs(red - value) < 1.5 && within_alpha, "%d became %g", value, red);
    }
    image_free(&twice);
    image_free(&once);
    image_free(&image);
}
END_TEST

START_TEST(ktx_holds_every_level_under_the_name_that_gl_uses)
{
    if (skips_texture(atlasd_textures[_i].name))
        return;
    struct image image = _i == TEXTURE_PVRTC4 ? gradient(16, 8, false) : gradient(19, 6, false);
    struct buffer texels =
        texels_of(&image, (struct texture_job){ .texture = _i, .mip_levels = 4 });
    struct buffer file =
        file_of(&image, (struct texture_job){ .texture = _i, .mip_levels = 1 }, CONTAINER_KTX);
    ck_assert_mem_eq(file.data, "\xabKTX 11\xbb\r\n\x1a\n\1\2\3\4", 16);
    ck_assert_uint_eq(word_at(&file, 28), gpu_internal_format(_i));
    ck_assert_uint_eq(word_at(&file, 36), image.width);
    ck_assert_uint_eq(word_at(&file, 40), image.height);
    ck_assert_uint_eq(word_at(&file, 56), 5);
    size_t at = 64 + word_at(&file, 60);
    const uint8_t *wanted = texels.data;
    for (int level = 0; level < 5; level++) {
        int rows = word_at(&file, 16) ? MAX(1, image.height >> level) : 1;
        int row = (int)atlasd_texture_size(_i, image.width, image.height, level) / rows;
        ck_assert_uint_eq(word_at(&file, at), rows * round_up(row, 4));
        at += 4;
        for (int y = 0; y < rows; y++, at += round_up(row, 4), wanted += row)
            ck_assert_mem_eq(file.data + at, wanted, row);
    }
    ck_assert_uint_eq(at, file.size);
    buffer_free(&file);
    buffer_free(&texels);
    image_free(&image);
}
END_TEST

START_TEST(pvr_files_read_back_as_sources)
{
    struct image image = gradient(21, 10, true);
    struct texture_job job = { .texture = _i, .mip_levels = 1, .premultiplied = true };
    struct image wanted = through_gpu(&image, (struct texture_job){ .texture = _i });
    for (enum container kind = CONTAINER_PVR; kind <= CONTAINER_PVR_CCZ; kind++) {
        struct buffer file = file_of(&image, job, kind);
        struct image seen;
        bool premultiplied;
        ck_assert_msg(pvr_decode(buffer_bytes(&file), &seen, &premultiplied, &err), "%s",
                      err.message);
        ck_assert_int_le(distance_between(&seen, &wanted), 1);
        ck_assert(premultiplied == (kind != CONTAINER_PVR2));
        image_free(&seen);
        buffer_free(&file);
    }
    image_free(&wanted);
    image_free(&image);
}
END_TEST

START_TEST(what_a_format_cannot_hold_is_refused)
{
    struct image image = gradient(24, 16, true);
    struct texture_job job = { .rows = rows_of_image(&image), .texture = TEXTURE_PVRTC4 };
    struct buffer file = { 0 };
    ck_assert(!encode_texture_file(&job, CONTAINER_PKM, &file, &err));
    ck_assert_str_eq(err.message, "a pkm file cannot hold pvrtc4");
    ck_assert(!encode_texture_raw(&job, &file, &err));
    ck_assert_ptr_nonnull(strstr(err.message, "powers of two, not 24x16"));
    buffer_free(&file);
    image_free(&image);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, mesa_reads_every_level_of_every_format_that_it_has);
    tcase_add_loop_test(tests, astcenc_reads_our_blocks_as_mesa_does, TEXTURE_ASTC4X4,
                        TEXTURE_ASTC8X8 + 1);
    tcase_add_loop_test(tests, etc1tool_reads_the_colour_and_the_alpha_plane, 0, 2);
    tcase_add_loop_test(tests, whole_blocks_encode_alone_as_within_their_page, 0, TEXTURE_COUNT);
    tcase_add_test(tests, a_pvrtc_page_is_its_patch_in_morton_order);
    tcase_add_loop_test(tests, mip_levels_average_the_light_that_shows, 0, ARRAY_LEN(halvings));
    tcase_add_loop_test(tests, dither_keeps_the_mean_and_leaves_exact_values_alone,
                        TEXTURE_RGBA4444, TEXTURE_RGB565 + 1);
    tcase_add_loop_test(tests, ktx_holds_every_level_under_the_name_that_gl_uses, 0, TEXTURE_COUNT);
    tcase_add_loop_test(tests, pvr_files_read_back_as_sources, TEXTURE_RGBA8, TEXTURE_RGB565 + 1);
    tcase_add_test(tests, what_a_format_cannot_hold_is_refused);
}
