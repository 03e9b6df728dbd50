/* Settings by atlas, and the rule keys for names, shared art and trimming. */
#include "tests/support/expect.h"

static void save_atlases(const char *settings)
{
    for (int i = 0; i < 6; i++) {
        save_sprite(text_of("art/ui/%d.png", i), i, 20, 60);
        save_sprite(text_of("art/hero/%d.png", i), 10 + i, 20, 60);
    }
    write_text("atlasd.json", text_of("{\"roots\": \"art\", %s}", settings));
}

static size_t count_pages(json_t *manifest, const char *atlas)
{
    return json_array_size(json_at(manifest, "atlases", atlas, "pages"));
}

static json_t *build_with_rules(const char *rules, const char *profile)
{
    write_text("art/resize.data", rules);
    must_run(text_of("atlasd build art --profile %s --format native,libgdx --out out", profile));
    return built_manifest(text_of("out/%s/native", profile));
}

START_TEST(an_edit_to_one_atlas_leaves_the_others)
{
    save_atlases("\"atlases\": {}");
    struct daemon *atlasd = daemon_start("");
    json_t *before = daemon_manifest(atlasd, "full");
    write_text("atlasd.json", "{\"roots\": \"art\", \"atlases\": {\"ui\": {\"max\": 64}, \"U*\": "
                              "{\"max\": 999, \"trim\": false, \"premultiply\": true}}}");
    json_t *after = daemon_manifest(atlasd, "full");
    ck_assert_uint_eq(count_pages(before, "ui"), 1);
    ck_assert_uint_gt(count_pages(after, "ui"), 1);
    ck_assert_int_eq(number_in(frame_of(after, "ui/0.png"), "rect", 2), 20);
    assert_json(json_at(page_of(after, "ui/0.png"), "premultiplied"), "true");
    assert_same_json(page_of(before, "hero/0.png"), page_of(after, "hero/0.png"));
}
END_TEST

START_TEST(a_limit_beats_an_atlas_and_a_profile_may_have_its_own)
{
    save_atlases("\"atlases\": {\"ui\": {\"max\": 4096, \"limit\": 4096}}, "
                 "\"profiles\": {\"small\": {\"atlases\": {\"*\": {\"max\": 64}}}}");
    struct daemon *atlasd = daemon_start("");
    ck_assert_uint_eq(count_pages(daemon_manifest(atlasd, "full"), "ui"), 1);
    ck_assert_uint_gt(count_pages(daemon_manifest(atlasd, "full,max=64"), "ui"), 1);
    ck_assert_uint_gt(count_pages(daemon_manifest(atlasd, "small"), "ui"), 1);
}
END_TEST

START_TEST(what_a_format_cannot_draw_beats_an_atlas)
{
    save_atlases("\"atlases\": {\"ui\": {\"rotate\": true, \"premultiply\": true}, "
                 "\"hero\": {\"texture\": \"etc2\"}}");
    save_sprite("art/ui/wide.png", 7, 200, 12);
    must_run("atlasd build --profile full --format native,phaser,starling --out out");
    json_t *native = built_manifest("out/full/native");
    assert_contains(json_text(native), "\"rotated\":true");
    assert_json(json_at(page_of(native, "hero/0.png"), "texture"), "\"etc2\"");
    assert_lacks(json_text(parse_json(read_file("out/full/phaser/ui.json").data)),
                 "\"rotated\":true");
    must_run("test -f out/full/phaser/hero0.ktx && test -f out/full/starling/hero0.png");
}
END_TEST

START_TEST(a_name_that_no_atlas_has_is_a_warning_until_one_does)
{
    save_atlases("\"atlases\": {\"heros\": {\"max\": 64}}");
    struct daemon *atlasd = daemon_start("");
    daemon_manifest(atlasd, "full");
    daemon_sync(atlasd);
    assert_contains(http_body(atlasd, "/v1/status").data, "matches no atlas");
    save_sprite("art/heros/a.png", 1, 8, 8);
    daemon_sync(atlasd);
    assert_lacks(http_body(atlasd, "/v1/status").data, "matches no atlas");
}
END_TEST

START_TEST(among_many_rules_the_last_still_wins)
{
    const char *names[] = { "a/b/Été.png", "a/b/c.png", "a/d.png", "a/e.png" };
    for (int i = 0; i < COUNT_OF(names); i++)
        save_sprite(text_of("art/%s", names[i]), i, 8, 8);
    const char *rules = "glob=/a/e.png:pivot=1,1\n";
    for (int i = 0; i < 100; i++)
        rules = text_of("%sglob=a/b/c.png:pivot=0,0.%d\n", rules, i);
    json_t *manifest =
        build_with_rules(text_of("%sglob=*:pivot=0,0\nglob=A/B:pivot=0,1\n"
                                 "glob=/a/b/éTÉ.png:pivot=1,0\nglob=a/d.png:pivot=1,1",
                                 rules),
                         "full");
    const char *pivots[] = { "[1,0]", "[0,1]", "[1,1]", "[0,0]" };
    for (int i = 0; i < COUNT_OF(names); i++)
        assert_json(json_at(frame_of(manifest, names[i]), "pivot"), pivots[i]);
}
END_TEST

static const char *const mistakes[][2] = {
    { "{\"ui\": {\"scale\": 2}}", "scale cannot differ by atlas" },
    { "{\"ui\": {\"mux\": 64}}", "the nearest is \"max\"" },
    { "{\"ui\": {\"max\": 3}}", "max must be" },
    { "{\"ui\": {\"container\": \"pkm\", \"texture\": \"bc1\"}}", "cannot hold bc1" },
    { "{\"ui\": 64}", "an object" },
};

START_TEST(a_mistake_names_its_cause)
{
    save_atlases(text_of("\n\"atlases\": %s", mistakes[_i][0]));
    struct outcome outcome = run("atlasd build --profile full --out out");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "atlasd.json:2:");
    assert_contains(outcome.err, mistakes[_i][1]);
}
END_TEST

START_TEST(names_without_extensions_keep_their_dots_and_animations)
{
    const char *names[] = { "a/run.left_1", "a/run.left_2", "a/v1.big", "a/v2.big" };
    for (int i = 0; i < COUNT_OF(names); i++)
        save_sprite(text_of("art/%s.png", names[i]), i, 8, 8);
    json_t *manifest = build_with_rules("extension=no:strip=1:prefix=b/", "full");
    ck_assert_str_eq(frame_names(manifest), "b/run.left_1 b/run.left_2 b/v1.big b/v2.big");
    json_t *animations = json_at(manifest, "atlases", "a", "animations");
    ck_assert_uint_eq(json_object_size(animations), 1);
    assert_json(json_at(animations, "b/run.left", "frames"), "[\"b/run.left_1\",\"b/run.left_2\"]");
    assert_contains(read_file("out/full/libgdx/a.atlas").data, "\nb/v1.big\n");

    write_file("art/a/v1.big.jpg", jpeg_of(picture_draw(1, 8, 8, 0)));
    struct outcome clash = run("atlasd build art --profile full --out out");
    ck_assert_int_eq(clash.status, 1);
    assert_contains(clash.err, "a/v1.big.jpg");
    assert_contains(clash.err, "a/v1.big.png");
}
END_TEST

START_TEST(a_save_reaches_every_atlas_that_a_file_is_packed_into)
{
    save_sprite("art/shared/ok.png", 1, 12, 12);
    write_text("art/resize.data", "into=menu:name=file\ninto=hud:pivot=0,1");
    struct daemon *atlasd = daemon_start("art");
    ck_assert_uint_eq(json_object_size(json_at(daemon_manifest(atlasd, "full"), "atlases")), 2);
    struct picture saved = save_sprite("art/shared/ok.png", 2, 14, 12);
    json_t *manifest = daemon_manifest(atlasd, "full");
    ck_assert(picture_looks_equal(served_frame(atlasd, manifest, "menu", "ok.png"), saved));
    ck_assert(picture_looks_equal(served_frame(atlasd, manifest, "hud", "shared/ok.png"), saved));
    assert_json(json_at(manifest_frame(manifest, "menu", "ok.png"), "pivot"), "absent");

    write_text("art/resize.data", "into=menu:name=file");
    manifest = daemon_manifest(atlasd, "full");
    ck_assert_str_eq(frame_names(manifest), "ok.png");
    assert_no_errors(manifest);
}
END_TEST

START_TEST(a_threshold_trims_haze_but_no_thin_line)
{
    struct picture picture = picture_blank(128, 128);
    for (int y = 0; y < 128; y++)
        for (int x = 0; x < 128; x++)
            pixel_at(picture, x, y)[3] = y == 65 && x >= 32 && x < 96 ? 200 : 199;
    write_file("art/line.png", png_of(picture));
    json_t *frame = frame_of(build_with_rules("trim_threshold=200", "full"), "line.png");
    ck_assert_int_eq(number_in(frame, "rect", 2), 64);
    ck_assert_int_eq(number_in(frame, "rect", 3), 1);
    frame = frame_of(build_with_rules("trim_threshold=200", "quarter"), "line.png");
    ck_assert(number_in(frame, "rect", 2) >= 16 && number_in(frame, "rect", 2) <= 20);
    ck_assert(number_in(frame, "rect", 3) >= 1 && number_in(frame, "rect", 3) <= 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_edit_to_one_atlas_leaves_the_others);
    tcase_add_test(tests, a_limit_beats_an_atlas_and_a_profile_may_have_its_own);
    tcase_add_test(tests, what_a_format_cannot_draw_beats_an_atlas);
    tcase_add_test(tests, a_name_that_no_atlas_has_is_a_warning_until_one_does);
    tcase_add_test(tests, among_many_rules_the_last_still_wins);
    tcase_add_loop_test(tests, a_mistake_names_its_cause, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, names_without_extensions_keep_their_dots_and_animations);
    tcase_add_test(tests, a_save_reaches_every_atlas_that_a_file_is_packed_into);
    tcase_add_test(tests, a_threshold_trims_haze_but_no_thin_line);
}
