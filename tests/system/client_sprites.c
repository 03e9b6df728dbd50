/* Sprites, quads and batches against the real daemon, drawn in software and compared with the art.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/expect.h"
#include "tests/support/harness.h"
#include "tests/system/client_canvas.h"

/* The art is made of flat blocks, whose middles keep their colour at any scale. */
enum { BLOCK = 16, RESAMPLING_ERROR = 24 };

static const struct {
    const char *name;
    bool exact, rotates;
} profiles[] = {
    { "full", true, false },     { "full,rotate=yes,max=256", true, true },
    { "half", false, false },    { "half,rotate=yes,max=128", false, true },
    { "quarter", false, false }, { "hd", false, false },
};

static struct daemon *atlasd;
static struct game *game;
static bool exact = true;

/* Sizes are in blocks. An uneven margin leaves one clear on the left and two on top. */
static struct picture save_blocks(const char *path, uint64_t seed, int across, int down,
                                  bool margin)
{
    struct picture art = picture_blank(across * BLOCK, down * BLOCK);
    for (int row = margin ? 2 : 0; row < down; row++) {
        for (int column = margin; column < across; column++) {
            uint8_t colour[4] = { 0, 0, 0, 255 };
            for (int channel = 0; channel < 3; channel++)
                colour[channel] = (uint8_t)(64 + random_below(&seed, 128));
            for (int i = 0; i < BLOCK * BLOCK; i++)
                memcpy(pixel_at(art, column * BLOCK + i % BLOCK, row * BLOCK + i / BLOCK), colour,
                       4);
        }
    }
    write_file(path, png_of(art));
    return art;
}

static void assert_matches(struct picture drawn, struct picture art)
{
    if (exact)
        ck_assert(picture_looks_equal(drawn, art));
    for (int y = BLOCK / 2; y < art.height; y += BLOCK) {
        for (int x = BLOCK / 2; x < art.width; x += BLOCK) {
            const uint8_t *got = pixel_at(drawn, x, y), *wanted = pixel_at(art, x, y);
            for (int channel = wanted[3] ? 0 : 3; channel < 4; channel++)
                if (abs(got[channel] - wanted[channel]) > RESAMPLING_ERROR)
                    ck_abort_msg("at %d, %d: %d for %d", x, y, got[channel], wanted[channel]);
        }
    }
}

static void assert_draws(const struct atlasd_sprite *sprite, struct picture art)
{
    /* With room to spare, so that a quad that is too large shows. */
    struct picture roomy = picture_blank(art.width + BLOCK, art.height + BLOCK);
    picture_paste(roomy, art, 0, 0);
    assert_matches(render_sprite(sprite, NULL, roomy.width, roomy.height), roomy);
}

static void assert_missing(const struct atlasd_sprite *sprite, const char *message)
{
    struct atlasd_error error;
    ck_assert(!atlasd_sprite_check(sprite, &error));
    ck_assert_str_eq(error.message, message);
}

static void start_with(struct atlasd_options options)
{
    atlasd = daemon_start("art");
    options.url = atlasd->url;
    game = game_open_with(options);
}

static void start_on(int profile)
{
    exact = profiles[profile].exact;
    start_with((struct atlasd_options){ .profile = profiles[profile].name });
}

static void stop(void)
{
    game_close(game);
    daemon_stop(atlasd);
}

static struct atlasd_sprite *lookup(const char *name)
{
    return atlasd_lookup(atlasd_load(game->client, "a"), name);
}

START_TEST(trimmed_and_rotated_frames_and_their_crops_draw_as_the_art)
{
    static const int sizes[][2] = { { 7, 4 }, { 3, 8 }, { 6, 5 }, { 2, 7 }, { 7, 3 }, { 4, 8 } };
    struct picture art[COUNT_OF(sizes)];
    for (int i = 0; i < COUNT_OF(sizes); i++)
        art[i] =
            save_blocks(text_of("art/a/%c.png", 'a' + i), i + 1, sizes[i][0], sizes[i][1], true);
    start_on(_i);
    atlasd_load(game->client, "a");
    game_sync(game);
    int rotated = 0;
    uint64_t seed = 7;
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        struct atlasd_sprite *sprite = lookup(text_of("a/%c.png", 'a' + i));
        game_sync(game);
        struct atlasd_frame frame;
        ck_assert(atlasd_sprite_frame(sprite, &frame) && frame.offset[1] > 0);
        rotated += frame.rotated;
        assert_draws(sprite, art[i]);

        int step = exact ? 1 : BLOCK, across = art[i].width / step, down = art[i].height / step;
        for (int round = 0; round < 12; round++) {
            int x = random_below(&seed, across),
                width = step * (1 + random_below(&seed, across - x));
            int y = random_below(&seed, down), height = step * (1 + random_below(&seed, down - y));
            struct atlasd_sprite *crop = atlasd_crop(sprite, (float)(x * step), (float)(y * step),
                                                     (float)width, (float)height);
            assert_draws(crop, picture_crop(art[i], x * step, y * step, width, height));
        }
    }
    ck_assert_int_eq(rotated > 0, profiles[_i].rotates);
    stop();
}
END_TEST

START_TEST(a_crop_shows_nothing_beyond_its_sprite)
{
    struct picture art = save_blocks("art/a/x.png", 1, 4, 4, false);
    save_blocks("art/a/y.png", 2, 4, 4, false);
    start_on(0);
    struct atlasd_sprite *sprite = lookup("a/x.png"), *inner = atlasd_crop(sprite, 16, 16, 32, 32);
    game_sync(game);
    struct picture wanted = picture_blank(96, 96);
    picture_paste(wanted, art, 16, 16);
    assert_draws(atlasd_crop(sprite, -16, -16, 96, 96), wanted);
    wanted = picture_blank(48, 48);
    picture_paste(wanted, picture_crop(art, 32, 16, 16, 32), 0, 0);
    assert_draws(atlasd_crop(inner, 16, 0, 48, 48), wanted);
    assert_draws(atlasd_crop(sprite, 1e30F, -1e30F, 1e30F, 8), picture_blank(16, 16));
    ck_assert_ptr_eq(atlasd_crop(sprite, 16, 16, 32, 32), inner);
    ck_assert(!atlasd_crop(sprite, 0, 0, 0, 8) && !atlasd_crop(sprite, NAN, 0, 8, 8));
    stop();
}
END_TEST

START_TEST(a_pose_turns_and_mirrors_about_the_pivot)
{
    struct picture art = save_blocks("art/a/x.png", 1, 4, 6, true);
    write_text("art/a/resize.data", "pivot=0.25,1\nrealrect=x,16,64,48,16\n");
    start_on(_i);
    struct atlasd_sprite *sprite = lookup("a/x.png");
    game_sync(game);
    assert_matches(render_sprite(sprite, &(struct atlasd_pose){ .x = 16, .y = 96 }, 64, 96), art);

    struct picture turned = picture_blank(96, 64), mirrored = picture_blank(64, 96);
    for (int y = 0; y < 96; y++) {
        for (int x = 0; x < 64; x++) {
            memcpy(pixel_at(turned, 95 - y, x), pixel_at(art, x, y), 4);
            memcpy(pixel_at(mirrored, 63 - x, y), pixel_at(art, x, y), 4);
        }
    }
    struct atlasd_pose pose = { .y = 16, .angle = acosf(0) };
    assert_matches(render_sprite(sprite, &pose, 96, 64), turned);
    pose = (struct atlasd_pose){ .x = 48, .y = 96, .scale_x = -1, .colour = 0x10203040 };
    assert_matches(render_sprite(sprite, &pose, 64, 96), mirrored);
    struct atlasd_quad quad;
    ck_assert(atlasd_sprite_quad(sprite, &pose, &quad));
    struct atlasd_vertex last = quad.corners[3];
    ck_assert(last.r == 0x10 && last.g == 0x20 && last.b == 0x30 && last.a == 0x40);

    struct atlasd_frame frame;
    ck_assert(atlasd_sprite_frame(sprite, &frame));
    struct atlasd_box box = frame.realrect;
    ck_assert(box.x == 16 && box.y == 32 && box.width == 32 && box.height == 48);
    stop();
}
END_TEST

START_TEST(pixel_quads_are_measured_in_the_profiles_pixels)
{
    save_blocks("art/a/x.png", 1, 4, 6, false);
    start_with((struct atlasd_options){ .profile = _i ? "hd" : "half", .pixel_quads = true });
    struct atlasd_sprite *sprite = lookup("a/x.png");
    game_sync(game);
    float scale = _i ? 2 : 0.5F;
    struct atlasd_quad quad;
    ck_assert(atlasd_sprite_quad(sprite, NULL, &quad));
    ck_assert(quad.corners[2].x == 64 * scale && quad.corners[2].y == 96 * scale);
    ck_assert(atlasd_sprite_quad(atlasd_crop(sprite, 8, 8, 16, 32), NULL, &quad));
    ck_assert(quad.corners[2].x == 16 * scale && quad.corners[2].y == 32 * scale);
    stop();
}
END_TEST

START_TEST(a_nine_slice_keeps_its_corners_and_stretches_the_rest)
{
    struct picture art = save_blocks("art/a/x.png", 1, 4, 5, false);
    write_text("art/a/resize.data", "slice=16,48,32,16\n");
    start_on(_i);
    struct atlasd_sprite *sprite = lookup("a/x.png");
    game_sync(game);
    static const int columns[] = { 0, 1, 1, 1, 2, 3 }, rows[] = { 0, 1, 2, 3, 3, 3, 4 };
    struct picture wanted = picture_blank(128, 144);
    for (int y = 0; y < COUNT_OF(rows); y++)
        for (int x = 0; x < COUNT_OF(columns); x++)
            picture_paste(wanted,
                          picture_crop(art, columns[x] * BLOCK, rows[y] * BLOCK, BLOCK, BLOCK),
                          (x + 1) * BLOCK, (y + 1) * BLOCK);
    struct atlasd_quad quads[9];
    ck_assert_int_eq(atlasd_sprite_slices(sprite, 16, 16, 96, 112, quads), 9);
    assert_matches(render_quads(quads, 9, 128, 144), wanted);

    ck_assert_int_eq(atlasd_sprite_slices(sprite, 0, 0, 24, 32, quads), 4);
    ck_assert(quads[0].corners[2].x == 8 && quads[0].corners[2].y == 24);
    ck_assert(quads[3].corners[2].x == 24 && quads[3].corners[2].y == 32);
    stop();
}
END_TEST

static bool runs_clockwise(struct atlasd_quad quad)
{
    const struct atlasd_vertex *at = quad.corners;
    return (at[1].x - at[0].x) * (at[2].y - at[0].y) > (at[1].y - at[0].y) * (at[2].x - at[0].x);
}

START_TEST(every_quad_runs_clockwise_however_it_is_mirrored)
{
    struct picture art = save_blocks("art/a/x.png", 1, 4, 5, false);
    write_text("art/a/resize.data", "slice=16,16,16,16\n");
    start_on(_i);
    struct atlasd_sprite *sprite = lookup("a/x.png");
    game_sync(game);
    struct atlasd_quad quads[9];
    for (int i = 0; i < 8; i++) {
        struct atlasd_pose pose = { .scale_x = i & 1 ? -2 : 1,
                                    .scale_y = i & 2 ? -1 : 3,
                                    .angle = i & 4 ? 2 : 0 };
        ck_assert(atlasd_sprite_quad(sprite, &pose, quads) && runs_clockwise(quads[0]));
    }

    struct picture upside_down = picture_blank(64, 80);
    for (int y = 0; y < 80; y++)
        picture_paste(upside_down, picture_crop(art, 0, y, 64, 1), 0, 79 - y);
    ck_assert_int_eq(atlasd_sprite_slices(sprite, 0, 0, 64, 80, quads), 9);
    for (int i = 0; i < 9; i++) {
        ck_assert(runs_clockwise(quads[i]));
        for (int corner = 0; corner < 4; corner++)
            quads[i].corners[corner].y = 80 - quads[i].corners[corner].y;
    }
    assert_matches(render_quads(quads, 9, 64, 80), upside_down);
    stop();
}
END_TEST

static void mark(struct picture picture, int x, int y, int width, int height)
{
    for (int i = 0; i < width * height; i++)
        pixel_at(picture, x + i % width, y + i / width)[3] = 255;
}

START_TEST(a_nine_patch_gives_its_content_padding_in_art_units)
{
    struct picture framed = picture_blank(66, 66);
    picture_paste(framed, save_blocks("art/a/plain.png", 1, 4, 4, false), 1, 1);
    mark(framed, 17, 0, 32, 1);
    mark(framed, 0, 17, 1, 32);
    mark(framed, 1 + 4, 65, 64 - 4 - 12, 1);
    mark(framed, 65, 1 + 8, 1, 64 - 8 - 20);
    write_file("art/a/box.9.png", png_of(framed));
    write_text("art/a/resize.data", "glob=plain.png:slice=16,16,16,16\n");
    start_on(_i);
    struct atlasd_sprite *box = atlasd_image(game->client, "a/box.9.png");
    game_sync(game);
    float insets[4];
    ck_assert(atlasd_sprite_content(box, insets));
    ck_assert(insets[0] == 4 && insets[1] == 8 && insets[2] == 12 && insets[3] == 20);
    ck_assert(!atlasd_sprite_content(atlasd_crop(box, 0, 0, 8, 8), insets) && insets[0] == 0);
    ck_assert(!atlasd_sprite_content(lookup("a/plain.png"), insets) && insets[0] == 16);
    stop();
}
END_TEST

START_TEST(handles_and_crops_survive_growth_deletion_and_return)
{
    save_blocks("art/a/x.png", 1, 4, 4, true);
    start_on(0);
    struct atlasd_sprite *sprite = lookup("a/x.png"), *crop = atlasd_crop(sprite, 16, 32, 32, 32);
    game_sync(game);
    for (int i = 0; i < 8; i++)
        save_blocks(text_of("art/a/%c.png", 'a' + i), i, 9, 9, false);
    struct picture art = save_blocks("art/a/x.png", 2, 8, 7, false);
    game_sync(game);
    assert_draws(sprite, art);
    assert_draws(crop, picture_crop(art, 16, 32, 32, 32));

    ck_assert_int_eq(unlink("art/a/x.png"), 0);
    game_sync(game);
    assert_draws(crop, picture_blank(32, 32));
    art = save_blocks("art/a/x.png", 3, 5, 5, true);
    game_sync(game);
    assert_draws(crop, picture_crop(art, 16, 32, 32, 32));
    stop();
}
END_TEST

START_TEST(an_image_loads_only_its_page_and_follows_its_name_to_another_atlas)
{
    struct picture art = save_blocks("art/a/x.png", 1, 4, 4, true);
    save_blocks("art/a/y.png", 2, 4, 4, true);
    save_blocks("art/b/z.png", 3, 4, 4, true);
    write_text("art/a/resize.data", "atlas=none\n");
    start_with((struct atlasd_options){ .memory_budget = 1 });
    struct atlasd_sprite *image = atlasd_image(game->client, "a/x.png");
    game_sync(game);
    assert_draws(image, art);
    assert_draws(atlasd_crop(image, 16, 16, 32, 48), picture_crop(art, 16, 16, 32, 48));
    ck_assert_int_eq(game->created, 1);

    write_text("art/a/resize.data", "atlas=other\n");
    game_sync(game);
    assert_draws(image, art);
    ck_assert_ptr_nonnull(game_texture(game, "other", 0));

    ck_assert_ptr_eq(atlasd_image(game->client, "a/x.png"), image);
    for (int holds = 1; holds >= 0; holds--) {
        atlasd_release_sprite(image);
        game_sync(game);
        ck_assert_int_eq(game->texture_count, holds);
    }
    stop();
}
END_TEST

START_TEST(a_missing_frame_gives_the_cause_and_the_nearest_name)
{
    save_blocks("art/a/idle.png", 1, 2, 2, false);
    save_blocks("art/a/jump.png", 2, 2, 2, false);
    write_text("art/a/bad.png", "no picture");
    start_on(0);
    struct atlasd_sprite *sprite = lookup("a/jmup.png");
    assert_missing(sprite, "\"a/jmup.png\" is not known yet: no manifest has arrived");
    game_sync(game);
    assert_missing(atlasd_crop(sprite, 0, 0, 1, 1),
                   "atlas \"a\" has no frame named \"a/jmup.png\"; the nearest is \"a/jump.png\"");
    assert_missing(atlasd_image(game->client, "idle.png"),
                   "no atlas has a frame named \"idle.png\"; the nearest is \"a/idle.png\"");
    assert_missing(atlasd_lookup(atlasd_load(game->client, "aa"), "a/idle.png"),
                   "there is no atlas named \"aa\"; the nearest is \"a\"");
    size_t count;
    assert_missing(lookup("a/bad.png"),
                   text_of("a/bad.png: %s", atlasd_problems(game->client, &count)->message));
    ck_assert(atlasd_sprite_check(lookup("a/idle.png"), NULL));
    stop();
}
END_TEST

START_TEST(a_placeholder_shows_until_the_file_is_created)
{
    save_blocks("art/a/x.png", 1, 2, 2, false);
    start_with((struct atlasd_options){ .placeholder = true });
    struct atlasd_sprite *sprite = _i ? atlasd_image(game->client, "b/y.png") : lookup("a/y.png");
    assert_draws(sprite, picture_blank(32, 32));
    for (int context = 0; context < 2; context++) {
        atlasd_reload_textures(game->client);
        game_sync(game);
        struct picture drawn = render_sprite(sprite, NULL, 32, 32);
        ck_assert_mem_eq(pixel_at(drawn, 31, 31), "\xff\x00\xff\xff", 4);
        ck_assert_mem_eq(pixel_at(drawn, 8, 0), "\x00\x00\x00\xff", 4);
    }
    struct picture art = save_blocks(_i ? "art/b/y.png" : "art/a/y.png", 2, 3, 4, true);
    game_sync(game);
    assert_draws(sprite, art);
    stop();
}
END_TEST

START_TEST(an_animation_loops_by_its_durations_and_follows_its_files)
{
    struct picture art[3];
    for (int i = 0; i < 2; i++)
        art[i] = save_blocks(text_of("art/a/run_%d.png", i + 1), i, 3, 3, true);
    write_text("art/a/resize.data", _i ? "fps=5\natlas=a\nwrap=repeat\n" : "fps=5\n");
    start_on(0);
    struct atlasd_animation *run = atlasd_lookup_animation(atlasd_load(game->client, "a"), "a/run");
    game_sync(game);
    ck_assert_double_eq(atlasd_animation_length(run), 0.4);
    static const double times[] = { 0, 0.2, 0.199, 0.399, 0.7 + 0.1, -0.1, NAN };
    for (int i = 0; i < COUNT_OF(times); i++)
        assert_draws(atlasd_animation_frame(run, times[i]), art[i % 2]);

    art[2] = save_blocks("art/a/run_3.png", 3, 3, 3, true);
    game_sync(game);
    assert_draws(atlasd_animation_frame(run, 0.5), art[2]);
    double seconds;
    assert_draws(atlasd_animation_at(run, 2, &seconds), art[2]);
    ck_assert(seconds == 0.2 && !atlasd_animation_at(run, 3, NULL));

    must_run("rm art/a/run_2.png art/a/run_3.png");
    game_sync(game);
    ck_assert_double_eq(atlasd_animation_length(run), 0);
    assert_missing(atlasd_animation_frame(run, 1),
                   "atlas \"a\" has no frame named \"a/run\"; the nearest is \"a/run_1.png\"");
    stop();
}
END_TEST

START_TEST(a_batch_has_a_run_for_each_stretch_of_one_texture_in_drawing_order)
{
    struct picture art[] = { save_blocks("art/a/x.png", 1, 2, 2, false),
                             save_blocks("art/a/y.png", 2, 2, 2, false),
                             save_blocks("art/b/z.png", 3, 2, 2, false) };
    start_on(0);
    struct atlasd_sprite *sprites[] = { lookup("a/x.png"), lookup("a/y.png"),
                                        atlasd_image(game->client, "b/z.png") };
    game_sync(game);
    struct atlasd_batch *batch = atlasd_batch_new();
    struct picture wanted = picture_blank(96, 32);
    for (int i = 0; i < 5; i++) {
        ck_assert(atlasd_batch_add(batch, sprites[i % 3],
                                   &(struct atlasd_pose){ .x = 16.0F * (float)i }));
        ck_assert(atlasd_batch_add(batch, lookup("a/none.png"), NULL));
        picture_paste(wanted, art[i % 3], 16 * i, 0);
    }
    size_t count;
    const struct atlasd_run *runs = atlasd_batch_runs(batch, &count);
    ck_assert(count == 3 && runs[0].vertex_count == 8 && runs[1].index_count == 6);
    assert_matches(render_batch(batch, 96, 32), wanted);
    atlasd_batch_free(batch);
    stop();
}
END_TEST

START_TEST(a_long_run_is_split_where_its_indices_end_and_a_warm_batch_stays_in_place)
{
    struct atlasd_batch *batch = atlasd_batch_new();
    struct atlasd_quad quad = { .texture = batch };
    struct atlasd_run first = { 0 };
    for (int round = 0; round < 2; round++) {
        atlasd_batch_clear(batch);
        int added = 0;
        for (int i = 0; i < 20000; i++) {
            quad.corners[0].x = (float)i;
            added += atlasd_batch_add_quad(batch, &quad);
        }
        size_t count;
        const struct atlasd_run *runs = atlasd_batch_runs(batch, &count);
        ck_assert(added == 20000 && count == 2 && runs[1].vertices->x == 16384);
        ck_assert_int_eq(runs[0].indices[runs[0].index_count - 1], 65535);
        ck_assert(round == 0 ||
                  (runs->vertices == first.vertices && runs->indices == first.indices));
        first = runs[0];
    }
    atlasd_batch_free(batch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_quad_runs_clockwise_however_it_is_mirrored, 0, 4);
    tcase_add_loop_test(tests, a_nine_patch_gives_its_content_padding_in_art_units, 1, 5);
    tcase_add_loop_test(tests, trimmed_and_rotated_frames_and_their_crops_draw_as_the_art, 0,
                        COUNT_OF(profiles));
    tcase_add_test(tests, a_crop_shows_nothing_beyond_its_sprite);
    tcase_add_loop_test(tests, a_pose_turns_and_mirrors_about_the_pivot, 0, COUNT_OF(profiles));
    tcase_add_loop_test(tests, pixel_quads_are_measured_in_the_profiles_pixels, 0, 2);
    tcase_add_loop_test(tests, a_nine_slice_keeps_its_corners_and_stretches_the_rest, 0,
                        COUNT_OF(profiles));
    tcase_add_test(tests, handles_and_crops_survive_growth_deletion_and_return);
    tcase_add_test(tests, an_image_loads_only_its_page_and_follows_its_name_to_another_atlas);
    tcase_add_test(tests, a_missing_frame_gives_the_cause_and_the_nearest_name);
    tcase_add_loop_test(tests, a_placeholder_shows_until_the_file_is_created, 0, 2);
    tcase_add_loop_test(tests, an_animation_loops_by_its_durations_and_follows_its_files, 0, 2);
    tcase_add_test(tests, a_batch_has_a_run_for_each_stretch_of_one_texture_in_drawing_order);
    tcase_add_test(tests,
                   a_long_run_is_split_where_its_indices_end_and_a_warm_batch_stays_in_place);
}
