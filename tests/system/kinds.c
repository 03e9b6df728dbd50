/* Nine-patches, roads and property lists. */
#include <glob.h>

#include "tests/system/measures.h"

static const uint8_t black[] = { 0, 0, 0, 255 }, red[] = { 255, 0, 0, 255 };

static void paint(struct picture picture, int x, int y, int width, int height, const uint8_t *rgba)
{
    for (int i = 0; i < width * height; i++)
        memcpy(pixel_at(picture, x + i % width, y + i / width), rgba, 4);
}

/* A picture of 40x20 gets the insets 8, 4, 12 and 6. */
static struct picture with_markers(struct picture picture, bool on_white)
{
    struct picture framed = on_white ? picture_grey(255, 42, 22) : picture_blank(42, 22);
    picture_paste(framed, picture, 1, 1);
    paint(framed, 9, 0, 4, 1, black);
    paint(framed, 25, 0, 4, 1, black);
    paint(framed, 0, 5, 1, 10, black);
    paint(framed, 3, 21, 30, 1, black);
    paint(framed, 41, 1, 1, 2, red);
    return framed;
}

START_TEST(a_nine_patch_is_its_picture_with_the_outer_span_as_slice)
{
    struct picture picture = picture_draw(1, 40, 20, 2);
    write_file("art/ui/box.9.png", png_of(with_markers(picture, _i)));
    struct daemon *atlasd = daemon_start("art");
    json_t *frame = frame_of(daemon_manifest(atlasd, "full"), "ui/box.9.png");
    assert_measures(frame, "slice", "8 4 12 6");
    assert_measures(frame, "content", "2 4 8 6");
    assert_measures(frame, "offset", "0 0");
    assert_served(atlasd, "ui/box.9.png", picture);
    ck_assert(picture_looks_equal(
        picture_decode(http_body(atlasd, "/v1/p/full/files/ui/box.9.png")), picture));
    daemon_stop(atlasd);
}
END_TEST

START_TEST(markers_are_gone_before_scaling_and_moving_one_is_a_change)
{
    struct picture framed = with_markers(picture_grey(200, 40, 20), false);
    write_file("art/ui/box.9.png", png_of(framed));
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "half");
    assert_measures(frame_of(manifest, "ui/box.9.png"), "slice", "4 2 6 3");
    ck_assert(picture_equal(served_frame(atlasd, manifest, "ui", "ui/box.9.png"),
                            picture_grey(200, 20, 10)));
    paint(framed, 3, 0, 1, 1, black);
    write_file("art/ui/box.9.png", png_of(framed));
    assert_measures(frame_of(daemon_manifest(atlasd, "half"), "ui/box.9.png"), "slice", "1 2 6 3");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_bad_border_is_an_error_that_says_where)
{
    struct picture framed = with_markers(picture_grey(200, 40, 20), false);
    paint(framed, 41, 7, 1, 1, (const uint8_t[]){ 0, 0, 0, 128 });
    write_file("art/ui/soft.9.png", png_of(framed));
    paint(framed, 41, 7, 1, 1, black);
    paint(framed, 0, 5, 1, 10, (const uint8_t[]){ 1, 1, 1, 255 });
    write_file("art/ui/grey.9.png", png_of(framed));
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_contains(json_text(error_for(manifest, "ui/soft.9.png")),
                    "x=41, y=7 is #000000 with alpha 128");
    assert_contains(json_text(error_for(manifest, "ui/grey.9.png")), "x=0, y=5 is #010101");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(content_padding_is_scaled_remembered_and_absent_unless_marked)
{
    struct picture framed = with_markers(picture_grey(200, 40, 20), false);
    paint(framed, 41, 3, 1, 14, black);
    write_file("art/ui/box.9.png", png_of(framed));
    for (int i = 0; i < 2; i++) {
        must_run("atlasd build art --profile half --store store --out out");
        assert_measures(frame_of(built_manifest("out/half/native"), "ui/box.9.png"), "content",
                        "1 1 4 2");
    }
    struct daemon *atlasd = daemon_start("art");
    assert_measures(frame_of(daemon_manifest(atlasd, "full"), "ui/box.9.png"), "content",
                    "2 2 8 4");
    const uint8_t blank[4] = { 0 };
    paint(framed, 41, 0, 1, 22, blank);
    paint(framed, 0, 21, 42, 1, blank);
    write_file("art/ui/box.9.png", png_of(framed));
    assert_measures(frame_of(daemon_manifest(atlasd, "full"), "ui/box.9.png"), "content", "");
}
END_TEST

START_TEST(the_ninth_of_a_sequence_has_no_markers_and_is_one_of_its_frames)
{
    const struct picture ninths[] = { picture_draw(9, 16, 16, 2), picture_draw(9, 16, 16, 0),
                                      picture_grey(0, 16, 16), picture_grey(255, 16, 16),
                                      picture_grey(90, 2, 9) };
    save_sprite("art/fx/puff.8.png", 8, 16, 16);
    save_sprite("art/fx/puff.10.png", 10, 16, 16);
    struct daemon *atlasd = daemon_start("art");
    for (int i = 0; i < COUNT_OF(ninths); i++) {
        write_file("art/fx/puff.9.png", png_of(ninths[i]));
        assert_served(atlasd, "fx/puff.9.png", ninths[i]);
        json_t *manifest = daemon_manifest(atlasd, "full");
        assert_measures(frame_of(manifest, "fx/puff.9.png"), "slice", "");
        assert_json(json_at(manifest, "atlases", "fx", "animations", "fx/puff", "frames"),
                    "[\"fx/puff.8.png\",\"fx/puff.9.png\",\"fx/puff.10.png\"]");
    }
}
END_TEST

START_TEST(markers_and_not_the_name_say_what_a_9_means)
{
    struct blob marked = png_of(with_markers(picture_grey(200, 40, 20), false));
    save_sprite("art/fx/puff2.8.png", 8, 16, 16);
    save_sprite("art/fx/puff2.9.png", 9, 16, 16);
    save_sprite("art/fx/box1.png", 1, 16, 16);
    write_file("art/fx/box.9.png", marked);
    write_file("art/fx/puff3.9.png", marked);
    struct daemon *atlasd = daemon_start("art");
    for (int i = 0; i < 2; i++) {
        json_t *animations =
            json_at(daemon_manifest(atlasd, "full"), "atlases", "fx", "animations");
        ck_assert_uint_eq(json_object_size(animations), 1);
        assert_json(json_at(animations, i ? "fx/puff" : "fx/puff2", "frames"),
                    i ? "[\"fx/puff2.9.png\",\"fx/puff3.9.png\"]"
                      : "[\"fx/puff2.8.png\",\"fx/puff2.9.png\"]");
        write_file("art/fx/puff2.9.png", marked);
    }
}
END_TEST

START_TEST(real_nine_patches_all_load)
{
    const char *folder = text_of("%s", corpus_path("sprites/ui-ninepatch"));
    struct daemon *atlasd = daemon_start(text_of("'%s'", folder));
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    glob_t found;
    ck_assert_int_eq(glob(text_of("%s/*/*.9.png", folder), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = found.gl_pathv[i] + strlen(folder) + 1;
        struct picture framed = picture_decode(read_file(found.gl_pathv[i]));
        ck_assert_uint_eq(json_array_size(json_at(frame_of(manifest, name), "slice")), 4);
        ck_assert(
            picture_looks_equal(served_frame(atlasd, manifest, atlas_of(name), name),
                                picture_crop(framed, 1, 1, framed.width - 2, framed.height - 2)));
    }
    globfree(&found);
    daemon_stop(atlasd);
}
END_TEST

static struct daemon *start_with_road(const char *image, const char *text)
{
    save_grey(text_of("art/%s", image), 50, 200, 400);
    write_text("art/resize.data", "glob=track*:atl=game:resize=100x100\n");
    write_text("art/track.road", text);
    return daemon_start("art");
}

static const char *served_road(struct daemon *atlasd)
{
    daemon_sync(atlasd);
    return http_body(atlasd, "/v1/p/android/files/track.road").data;
}

static const char scaled_road[] = "4.8 8\n0 5 96\n100 -2 51\n";

static const struct {
    const char *image, *text;
} roads[] = {
    { "track.png", "1 1\n0 10 191\n399 -4 101.5\n" },
    { "track.PNG", "\xef\xbb\xbf\r\n1.0 .5\r\n\r\n  0\t10  191 \r\n399 -4 101.5" },
    { "track.jpg", "# bends\r1 1\r0 10 191 # wide\r399 -4 101.5\r" },
};

START_TEST(a_road_is_scaled_with_its_image_however_it_is_typed)
{
    struct daemon *atlasd = start_with_road(roads[_i].image, roads[_i].text);
    ck_assert_str_eq(served_road(atlasd), scaled_road);
    json_t *manifest = daemon_manifest(atlasd, "android");
    assert_no_errors(manifest);
    assert_measures(manifest_frame(manifest, "game", roads[_i].image), "draw", "4.8 8");
    daemon_stop(atlasd);
}
END_TEST

static const struct {
    const char *text, *line, *cause;
} bad_roads[] = {
    { "\n0 10 20\n", "2", "two scale factors" },
    { "1 1\r\n\r\n0 10\r\n", "3", "three numbers" },
    { "1 1\n0 ten 20\n", "2", "three numbers" },
    { "1 1\n0 1 2\n0 1 99999999\n", "3", "limit" },
};

START_TEST(a_broken_road_reports_its_line_and_the_last_good_one_stays)
{
    struct daemon *atlasd = start_with_road("track.png", roads[0].text);
    served_road(atlasd);
    write_text("art/track.road", bad_roads[_i].text);
    json_t *error = error_for(daemon_manifest(atlasd, "android"), "track.road");
    assert_contains(json_text(error), bad_roads[_i].cause);
    assert_json(json_at(error, "line"), bad_roads[_i].line);
    ck_assert_str_eq(served_road(atlasd), scaled_road);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_road_with_no_image_passes_through)
{
    struct daemon *atlasd = start_with_road("other.png", "any text\r\n");
    ck_assert_str_eq(served_road(atlasd), "any text\r\n");
    write_text("art/track.road", roads[0].text);
    ck_assert_str_eq(served_road(atlasd), roads[0].text);
    save_grey("art/track.png", 50, 200, 400);
    ck_assert_str_eq(served_road(atlasd), scaled_road);
    daemon_stop(atlasd);
}
END_TEST

#define PARTICLES(texture)                                                                         \
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>"                    \
    "<key>maxParticles</key><real>9</real>"                                                        \
    "<key>textureFileName</key><string>" texture "</string></dict></plist>\n"
#define BLOB(text)                                                                                 \
    {                                                                                              \
        (char *)(text), sizeof(text) - 1                                                           \
    }

static const struct blob particles[] = {
    BLOB(PARTICLES("spark.png")),
    BLOB("\xef\xbb\xbf" PARTICLES("spark.png")),
    BLOB(PARTICLES("/Users/artist/spark.png")),
    BLOB("bplist00\xd1\1\2\x5f\x10\x0ftextureFileName\x59spark.png\x08\x0b\x1d"
         "\0\0\0\0\0\0\1\1\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x27"),
};

static void assert_untouched(struct daemon *atlasd, const char *name)
{
    struct blob saved = read_file(text_of("art/%s", name));
    struct blob served = http_body(atlasd, text_of("/v1/p/half/files/%s", name));
    ck_assert(served.size == saved.size && memcmp(served.data, saved.data, saved.size) == 0);
}

START_TEST(a_particle_texture_stays_a_file_for_as_long_as_it_is_named)
{
    save_sprite("art/fx/spark.png", 1, 16, 16);
    write_file("art/fx/fire.plist", particles[_i]);
    struct daemon *atlasd = daemon_start("art");
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "half")), "");
    assert_untouched(atlasd, "fx/spark.png");
    assert_untouched(atlasd, "fx/fire.plist");
    write_text("art/fx/fire.plist", PARTICLES("embedded.png"));
    json_t *manifest = daemon_manifest(atlasd, "half");
    ck_assert_str_eq(frame_names(manifest), "fx/spark.png");
    assert_no_errors(manifest);
    daemon_stop(atlasd);
}
END_TEST

static char *put_big_endian(char *at, uint64_t number, int size)
{
    while (size--)
        *at++ = (char)(number >> 8 * size);
    return at;
}

/* A binary list of arrays, each of which holds the next `width` times. */
static struct blob nested_arrays(int depth, int width)
{
    int object_size = 1 + 4 * width;
    char *start = text_of("%-*s", 40 + depth * (object_size + 4), "bplist00"), *at = start + 8;
    for (int i = 1; i <= depth; i++) {
        at = put_big_endian(at, i < depth ? 0xa0 + width : 0xa0, 1);
        for (int k = 0; k < width; k++)
            at = put_big_endian(at, i, 4);
    }
    for (int i = 0; i < depth; i++)
        at = put_big_endian(at, 8 + i * object_size, 4);
    const uint64_t trailer[] = { 0x0404, depth, 0, 8 + depth * object_size };
    for (int i = 0; i < COUNT_OF(trailer); i++)
        at = put_big_endian(at, trailer[i], 8);
    return (struct blob){ start, at - start };
}

START_TEST(any_other_plist_is_a_plain_file)
{
    static const char *const names[] = { "sheet", "cut", "empty", "array", "deep", "wide", "xml" };
    save_sprite("art/spark.png", 1, 16, 16);
    write_text("art/sheet.plist", "<plist><dict><key>metadata</key><dict><key>textureFileName</key>"
                                  "<string>spark.png</string></dict></dict></plist>");
    write_file("art/cut.plist", (struct blob){ particles[3].data, particles[3].size - 9 });
    write_text("art/empty.plist", "");
    write_file("art/array.plist", nested_arrays(3, 2));
    write_file("art/deep.plist", nested_arrays(200000, 1));
    write_file("art/wide.plist", nested_arrays(60, 2));
    must_run("(echo '<plist>'; yes '<array>' | head -n 500000) > art/xml.plist");
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "half");
    assert_no_errors(manifest);
    ck_assert_str_eq(frame_names(manifest), "spark.png");
    for (int i = 0; i < COUNT_OF(names); i++)
        assert_untouched(atlasd, text_of("%s.plist", names[i]));
    daemon_stop(atlasd);
}
END_TEST

START_TEST(real_particle_systems_are_recognised)
{
    must_run(text_of("cp -r '%s' art && chmod -R u+w art", corpus_path("cocos/objc/particles")));
    save_sprite("art/Galaxy.png", 1, 16, 16);
    struct daemon *atlasd = daemon_start("art");
    assert_no_errors(daemon_manifest(atlasd, "half"));
    assert_untouched(atlasd, "Galaxy.png");
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_nine_patch_is_its_picture_with_the_outer_span_as_slice, 0, 2);
    tcase_add_test(tests, markers_are_gone_before_scaling_and_moving_one_is_a_change);
    tcase_add_test(tests, content_padding_is_scaled_remembered_and_absent_unless_marked);
    tcase_add_test(tests, the_ninth_of_a_sequence_has_no_markers_and_is_one_of_its_frames);
    tcase_add_test(tests, markers_and_not_the_name_say_what_a_9_means);
    tcase_add_test(tests, a_bad_border_is_an_error_that_says_where);
    tcase_add_loop_test(tests, a_road_is_scaled_with_its_image_however_it_is_typed, 0,
                        COUNT_OF(roads));
    tcase_add_loop_test(tests, a_broken_road_reports_its_line_and_the_last_good_one_stays, 0,
                        COUNT_OF(bad_roads));
    tcase_add_test(tests, a_road_with_no_image_passes_through);
    tcase_add_loop_test(tests, a_particle_texture_stays_a_file_for_as_long_as_it_is_named, 0,
                        COUNT_OF(particles));
    tcase_add_test(tests, any_other_plist_is_a_plain_file);
    if (corpus_path("sprites/ui-ninepatch"))
        tcase_add_test(tests, real_nine_patches_all_load);
    if (corpus_path("cocos/objc/particles"))
        tcase_add_test(tests, real_particle_systems_are_recognised);
}
