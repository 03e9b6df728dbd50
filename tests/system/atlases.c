/* What is in the served atlases: pixels, overrides, pages, animations and their layout over time.
 */
#include <stdlib.h>

#include "tests/support/expect.h"

static struct daemon *atlasd;

static void start(void)
{
    must_run("mkdir art");
    atlasd = daemon_start("art");
}

static void stop(void)
{
    daemon_stop(atlasd);
}

static const char *sprite_name(int index)
{
    return text_of("set/%c%c.png", 'a' + index / 26, 'a' + index % 26);
}

static void save_sprites(struct picture *pictures, int count)
{
    uint64_t seed = 7;
    for (int i = 0; i < count; i++) {
        int width = 6 + random_below(&seed, 50);
        int height = 6 + random_below(&seed, 50);
        pictures[i] = save_sprite(text_of("art/%s", sprite_name(i)), i, width, height);
    }
}

static struct picture frame_picture(json_t *manifest, const char *name)
{
    return served_frame(atlasd, manifest, atlas_of(name), name);
}

static json_t *pages_in(json_t *manifest, const char *atlas)
{
    return json_at(manifest, "atlases", atlas, "pages");
}

static const char *place_of(json_t *manifest, const char *name)
{
    json_t *frame = frame_of(manifest, name);
    return text_of("%s %s", json_text(json_at(frame, "page")), json_text(json_at(frame, "rect")));
}

static const char *const lossless_profiles[] = {
    "full",
    "full,trim=no",
    "full,padding=0",
    "full,padding=8",
    "full,rotate=yes",
    "full,pot=yes",
    "full,square=yes",
    "full,pot=yes,square=yes,max=200",
    "full,max=128",
    "half,scale=1",
};

START_TEST(every_layout_keeps_the_pixels_and_obeys_its_overrides)
{
    const char *profile = lossless_profiles[_i];
    struct picture pictures[40];
    save_sprites(pictures, COUNT_OF(pictures));
    json_t *manifest = daemon_manifest(atlasd, profile);
    int margin = strstr(profile, "trim=no") ? 0 : 2;
    for (int i = 0; i < COUNT_OF(pictures); i++) {
        ck_assert(picture_looks_equal(frame_picture(manifest, sprite_name(i)), pictures[i]));
        json_t *frame = frame_of(manifest, sprite_name(i));
        ck_assert_int_eq(number_in(frame, "rect", 2), pictures[i].width - 2 * margin);
        ck_assert(strstr(profile, "rotate") || !json_is_true(json_at(frame, "rotated")));
    }

    long max = strstr(profile, "max=") ? strtol(strrchr(profile, '=') + 1, NULL, 10) : 2048;
    ck_assert((json_array_size(pages_in(manifest, "set")) > 1) == (max < 2048));
    size_t index;
    json_t *page;
    json_array_foreach (pages_in(manifest, "set"), index, page) {
        json_int_t width = json_integer_value(json_at(page, "width"));
        json_int_t height = json_integer_value(json_at(page, "height"));
        ck_assert(width <= max && height <= max);
        ck_assert(!strstr(profile, "pot") || !((width & (width - 1)) || (height & (height - 1))));
        ck_assert(!strstr(profile, "square") || width == height);
    }
}
END_TEST

static int clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

START_TEST(each_sprite_repeats_its_trimmed_edge_into_half_the_padding)
{
    struct picture pictures[20];
    save_sprites(pictures, COUNT_OF(pictures));
    json_t *manifest = daemon_manifest(atlasd, "full,padding=6");
    for (int i = 0; i < COUNT_OF(pictures); i++) {
        struct picture page = served_page(atlasd, page_of(manifest, sprite_name(i)));
        json_t *frame = frame_of(manifest, sprite_name(i));
        int left = number_in(frame, "rect", 0);
        int top = number_in(frame, "rect", 1);
        int right = left + number_in(frame, "rect", 2) - 1;
        int bottom = top + number_in(frame, "rect", 3) - 1;
        int wrong = 0;
        for (int y = clamp(top - 3, 0, top); y <= bottom + 3 && y < page.height; y++)
            for (int x = clamp(left - 3, 0, left); x <= right + 3 && x < page.width; x++)
                wrong +=
                    memcmp(pixel_at(page, x, y),
                           pixel_at(page, clamp(x, left, right), clamp(y, top, bottom)), 4) != 0;
        ck_assert_int_eq(wrong, 0);
    }
}
END_TEST

START_TEST(premultiply_weights_colour_by_alpha)
{
    struct picture source = save_sprite("art/a.png", 1, 30, 30);
    json_t *manifest = daemon_manifest(atlasd, "full,premultiply=yes");
    assert_json(json_at(page_of(manifest, "a.png"), "premultiplied"), "true");
    for (uint8_t *pixel = source.pixels; pixel < pixel_at(source, 0, 30); pixel += 4)
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = (pixel[channel] * pixel[3] + 127) / 255;
    ck_assert(picture_equal(frame_picture(manifest, "a.png"), source));
}
END_TEST

static const struct {
    const char *profile;
    int width, height;
    const char *size, *draw;
} scalings[] = {
    { "half", 271, 237, "[136,119]", "absent" },     { "quarter", 271, 237, "[68,59]", "absent" },
    { "full,scale=0.75", 10, 6, "[8,5]", "absent" }, { "quarter", 3, 1, "[1,1]", "absent" },
    { "full,scale=2", 10, 6, "[10,6]", "[2,2]" },
};

START_TEST(a_scale_decides_the_size_but_not_the_units)
{
    int width = scalings[_i].width;
    int height = scalings[_i].height;
    write_file("art/a.png", png_of(picture_draw(1, width, height, 0)));
    json_t *frame = frame_of(daemon_manifest(atlasd, scalings[_i].profile), "a.png");
    assert_json(json_at(frame, "size"), scalings[_i].size);
    ck_assert_int_eq(number_in(frame, "units", 0), width);
    ck_assert_int_eq(number_in(frame, "units", 1), height);
    ck_assert_str_eq(json_at(frame, "draw") ? text_of("[%d,%d]", number_in(frame, "draw", 0),
                                                      number_in(frame, "draw", 1))
                                            : "absent",
                     scalings[_i].draw);
}
END_TEST

START_TEST(scaling_leaves_no_dark_fringe_and_colour_bleeds_past_the_edge)
{
    struct picture source = picture_blank(40, 40);
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 21; x++)
            memcpy(pixel_at(source, x, y), (uint8_t[]){ 255, 0, 0, 255 }, 4);
    write_file("art/a.png", png_of(source));
    struct picture half = frame_picture(daemon_manifest(atlasd, "half,trim=no"), "a.png");
    int x = 0;
    for (; x < half.width && pixel_at(half, x, 10)[3] > 0; x++)
        ck_assert_int_eq(pixel_at(half, x, 10)[0], 255);
    ck_assert(x > 10 && x < 14);
    ck_assert_int_eq(pixel_at(half, x, 10)[0], 255);
}
END_TEST

START_TEST(a_still_feature_does_not_jitter_between_frames)
{
    for (int i = 0; i < 4; i++) {
        struct picture frame = picture_blank(64, 64);
        picture_paste(frame, picture_draw(1, 16, 16, 0), 40, 40);
        picture_paste(frame, picture_draw(2, 3, 3, 0), 4 + i, 9 - i);
        write_file(text_of("art/idle_%d.png", i), png_of(frame));
    }
    json_t *manifest = daemon_manifest(atlasd, _i ? "half" : "full,scale=0.75");
    struct picture first = frame_picture(manifest, "idle_0.png");
    int side = first.width / 2;
    for (int i = 1; i < 4; i++) {
        struct picture other = frame_picture(manifest, text_of("idle_%d.png", i));
        ck_assert(picture_looks_equal(picture_crop(other, side, side, side, side),
                                      picture_crop(first, side, side, side, side)));
    }
}
END_TEST

START_TEST(art_is_packed_after_it_is_scaled)
{
    for (int i = 0; i < 8; i++)
        save_sprite(text_of("art/%s", sprite_name(i)), i, 60, 60);
    ck_assert_uint_gt(json_array_size(pages_in(daemon_manifest(atlasd, "full,max=128"), "set")), 1);
    ck_assert_uint_eq(json_array_size(pages_in(daemon_manifest(atlasd, "half,max=128"), "set")), 1);
}
END_TEST

START_TEST(jpegs_and_large_images_have_untrimmed_pages_of_their_own)
{
    struct blob jpeg = jpeg_of(picture_draw(1, 64, 48, 0));
    write_file("art/set/photo.JPG", jpeg);
    struct picture large = save_sprite("art/set/large.png", 2, 1100, 1040);
    struct picture strip = save_sprite("art/set/strip.png", 3, 3000, 8);
    save_sprite("art/set/small.png", 4, 10, 10);
    json_t *manifest = daemon_manifest(atlasd, "full");
    ck_assert_uint_eq(json_array_size(pages_in(manifest, "set")), 4);
    assert_json(json_at(frame_of(manifest, "set/large.png"), "rect"), "[0,0,1100,1040]");
    ck_assert(picture_looks_equal(frame_picture(manifest, "set/large.png"), large));
    ck_assert(picture_looks_equal(frame_picture(manifest, "set/strip.png"), strip));

    json_t *page = page_of(manifest, "set/photo.JPG");
    struct blob served = http_body(atlasd, json_string_value(json_at(page, "url")));
    ck_assert(served.size == jpeg.size && memcmp(served.data, jpeg.data, jpeg.size) == 0);
    ck_assert(picture_equal(served_raw_page(atlasd, page), picture_decode(jpeg)));

    page = page_of(daemon_manifest(atlasd, "half"), "set/photo.JPG");
    struct response half = http_get(atlasd, json_string_value(json_at(page, "url")));
    ck_assert_pstr_eq(response_header(&half, "Content-Type"), "image/jpeg");
    ck_assert_int_eq(picture_decode(half.body).width, 32);
}
END_TEST

static struct picture sky_in(const char *profile)
{
    return served_raw_page(atlasd, page_of(daemon_manifest(atlasd, profile), "sky.png"));
}

START_TEST(a_save_of_a_large_png_is_decoded_once_for_all_who_have_it)
{
    struct picture sky = picture_blank(4200, 500); /* Too wide to be packed at either scale. */
    picture_paste(sky, picture_draw(1, 40, 500, 0), 900, 0);
    write_file("art/sky.png", png_of(sky));
    sky_in("full");
    sky_in("half");
    json_int_t decoded = work_done(atlasd, "decoded");

    picture_paste(sky, picture_draw(2, 50, 50, 2), 880, 200);
    write_file("art/sky.png", png_of(sky));
    ck_assert(picture_looks_equal(sky_in("full"), sky));
    struct picture half = sky_in("half");
    ck_assert_int_eq(work_done(atlasd, "decoded"), decoded + 1);

    must_run("atlasd build art --profile half --store other --out out");
    json_t *page = page_of(built_manifest("out/half/native"), "sky.png");
    ck_assert(picture_equal(half, built_page("out/half/native", page)));
}
END_TEST

START_TEST(only_a_stated_limit_shrinks_an_image)
{
    save_sprite("art/strip.png", 1, 1024, 16);
    json_t *frame = frame_of(daemon_manifest(atlasd, "full,max=512"), "strip.png");
    assert_json(json_at(frame, "size"), "[512,8]");
    ck_assert_int_eq(number_in(frame, "draw", 0), 2);
    ck_assert_int_eq(number_in(frame, "units", 0), 1024);
}
END_TEST

START_TEST(numbered_files_are_an_animation_in_numeric_order)
{
    const char *names[] = { "walk_100", "walk_2", "walk_1",   "walk",    "Run (10)",
                            "Run (9)",  "only_1", "static/1", "moving/1" };
    for (int i = 0; i < COUNT_OF(names); i++)
        save_sprite(text_of("art/hero/%s.png", names[i]), i, 12, 12);
    write_file("art/hero/walk_10.png", png_of(picture_blank(14, 9)));
    json_t *manifest = daemon_manifest(atlasd, "full");
    ck_assert_uint_eq(json_object_size(json_at(manifest, "atlases", "hero", "frames")), 10);
    assert_json(json_at(manifest, "atlases", "hero", "animations"),
                "{\"hero/Run\":{\"durations\":[100,100],"
                "\"frames\":[\"hero/Run (9).png\",\"hero/Run (10).png\"]},"
                "\"hero/walk\":{\"durations\":[100,100,100,100],\"frames\":[\"hero/walk_1.png\","
                "\"hero/walk_2.png\",\"hero/walk_10.png\",\"hero/walk_100.png\"]}}");
    json_t *blank = frame_of(manifest, "hero/walk_10.png");
    assert_json(json_at(blank, "size"), "[14,9]");
    ck_assert_int_eq(number_in(blank, "rect", 2) * number_in(blank, "rect", 3), 0);

    must_run("rm 'art/hero/Run (9).png'");
    assert_json(
        json_at(daemon_manifest(atlasd, "full"), "atlases", "hero", "animations", "hero/Run"),
        "absent");
}
END_TEST

START_TEST(duplicates_share_pixels_until_one_is_repainted)
{
    struct picture frames[2];
    for (int i = 0; i < 2; i++) {
        frames[i] = picture_blank(40, 40);
        picture_paste(frames[i], picture_draw(1, 12, 10, 0), 3 + 20 * i, 5);
        write_file(text_of("art/%s", sprite_name(i)), png_of(frames[i]));
    }
    json_t *before = daemon_manifest(atlasd, "full");
    ck_assert_str_eq(place_of(before, sprite_name(0)), place_of(before, sprite_name(1)));
    assert_served(atlasd, sprite_name(0), frames[0]);

    assert_served(atlasd, sprite_name(0),
                  save_sprite(text_of("art/%s", sprite_name(0)), 2, 16, 14));
    assert_served(atlasd, sprite_name(1), frames[1]);
    ck_assert_str_eq(place_of(daemon_manifest(atlasd, "full"), sprite_name(1)),
                     place_of(before, sprite_name(1)));
}
END_TEST

START_TEST(changing_one_sprite_moves_no_other_and_decodes_only_that_one)
{
    struct picture pictures[30];
    save_sprites(pictures, COUNT_OF(pictures));
    json_t *before = daemon_manifest(atlasd, "full");
    daemon_manifest(atlasd, "half");
    const char *path = text_of("art/%s", sprite_name(0));
    const int growths[] = { 0, -1, 30, 300 };
    for (int step = 0; step <= COUNT_OF(growths); step++) {
        json_int_t decoded = work_done(atlasd, "decoded");
        if (step < COUNT_OF(growths))
            save_sprite(path, 100 + step, pictures[0].width + growths[step], pictures[0].height);
        else
            must_run(text_of("rm %s", path));
        json_t *after = daemon_manifest(atlasd, "full");
        ck_assert_int_le(work_done(atlasd, "decoded"), decoded + 1);
        for (int i = step > 0; i < COUNT_OF(pictures); i++)
            ck_assert_str_eq(place_of(after, sprite_name(i)), place_of(before, sprite_name(i)));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_loop_test(tests, every_layout_keeps_the_pixels_and_obeys_its_overrides, 0,
                        COUNT_OF(lossless_profiles));
    tcase_add_test(tests, each_sprite_repeats_its_trimmed_edge_into_half_the_padding);
    tcase_add_test(tests, premultiply_weights_colour_by_alpha);
    tcase_add_loop_test(tests, a_scale_decides_the_size_but_not_the_units, 0, COUNT_OF(scalings));
    tcase_add_test(tests, scaling_leaves_no_dark_fringe_and_colour_bleeds_past_the_edge);
    tcase_add_loop_test(tests, a_still_feature_does_not_jitter_between_frames, 0, 2);
    tcase_add_test(tests, art_is_packed_after_it_is_scaled);
    tcase_add_test(tests, jpegs_and_large_images_have_untrimmed_pages_of_their_own);
    tcase_add_test(tests, a_save_of_a_large_png_is_decoded_once_for_all_who_have_it);
    tcase_add_test(tests, only_a_stated_limit_shrinks_an_image);
    tcase_add_test(tests, numbered_files_are_an_animation_in_numeric_order);
    tcase_add_test(tests, duplicates_share_pixels_until_one_is_repainted);
    tcase_add_test(tests, changing_one_sprite_moves_no_other_and_decodes_only_that_one);
}
