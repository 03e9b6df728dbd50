/* The formats pixi, phaser, json, libgdx and starling, read as their loaders read them; and what
 * all formats share: file names, serving and CORS. */
#include <stdlib.h>
#include <unistd.h>

#include "tests/system/formats_readers.h"

#define ODD_ATLAS "a#b?c%41 &\"é"
#define ODD_STEM "<x>\\'\t日本"
#define ROTATING "full,rotate=yes,premultiply=no,max=64"

static const struct {
    const char *name;
    void (*read)(struct folder folder, const char *atlas, json_t *frames);
    const char *step, *extension; /* How it names `run_N.png`, and other files. */
    bool rotates;
} formats[] = {
    { "pixi", read_pixi, "%s/run_%d.png", ".png", true },
    { "phaser", read_phaser, "%s/run_%d.png", ".png", false },
    { "libgdx", read_libgdx, "%s/run[%d]", "", false },
    { "starling", read_starling, "%s/run_%02d", "", true },
    { "json", read_pixi, "%s/run_%d.png", ".png", true },
};

static void assert_frame(struct folder folder, json_t *frames, const char *name, struct picture art)
{
    json_t *frame = json_at(frames, name);
    ck_assert_msg(frame, "no %s in %s", name, json_text(frames));
    struct picture page = picture_decode(fetch(folder, json_string_value(json_at(frame, "image"))));
    ck_assert_msg(picture_looks_equal(frame_cut(page, frame), art), "%s differs", name);
}

START_TEST(every_frame_cut_as_its_loader_would_is_the_source_art)
{
    enum { STEPS = 14 };
    struct picture steps[STEPS];
    for (int i = 0; i < STEPS; i++) {
        steps[i] = picture_blank(41, 60);
        picture_paste(steps[i], picture_draw(i, i % 2 ? 28 : 9 + i, i % 2 ? 11 : 50, 0), 1, 3);
        write_file(text_of("art/%s/run_%d.png", ODD_ATLAS, i), png_of(steps[i]));
    }
    struct picture odd = picture_draw(99, 9, 7, 0);
    struct picture blank = picture_blank(5, 6);
    write_file("art/" ODD_ATLAS "/" ODD_STEM ".png", png_of(odd));
    write_file("art/" ODD_ATLAS "/blank.png", png_of(blank));
    write_file("art/void/blank.png", png_of(blank));

    int f = _i / 2;
    struct folder folder = (_i % 2 ? served : built)(ROTATING, formats[f].name);
    json_t *frames = keep_json(json_object());
    formats[f].read(folder, ODD_ATLAS, frames);
    formats[f].read(folder, "void", frames);
    ck_assert_int_eq(json_object_size(frames), STEPS + 3);
    if (!formats[f].rotates || !folder.atlasd)
        ck_assert_int_eq(strstr(json_text(frames), "\"rotated\":true") != NULL, formats[f].rotates);
    for (int i = 0; i < STEPS; i++)
        assert_frame(folder, frames, text_of(formats[f].step, ODD_ATLAS, i), steps[i]);
    const char *extension = formats[f].extension;
    assert_frame(folder, frames, text_of("%s/%s%s", ODD_ATLAS, ODD_STEM, extension), odd);
    assert_frame(folder, frames, text_of("%s/blank%s", ODD_ATLAS, extension), blank);
    assert_frame(folder, frames, text_of("void/blank%s", extension), blank);
    if (folder.atlasd)
        daemon_stop(folder.atlasd);
}
END_TEST

START_TEST(an_animation_over_several_pages_is_only_among_the_sequences)
{
    for (int i = 1; i <= 3; i++)
        save_sprite(text_of("art/hero/run_%d.png", i), i, 60, 30 + i * 10);
    save_sprite("art/foe/hop_1.png", 4, 8, 8);
    save_sprite("art/foe/hop_2.png", 5, 8, 8);
    write_text("art/hero/resize.data", "glob=*.png:fps=20\n");
    struct folder folder = built("full,max=64", "pixi");
    json_t *hero = parse_json(fetch(folder, "hero.json").data);
    assert_json(json_at(hero, "animations"), "{}");
    assert_json(json_at(hero, "sequences", "hero/run"),
                "{\"durations\":[50,50,50],"
                "\"frames\":[\"hero/run_1.png\",\"hero/run_2.png\",\"hero/run_3.png\"]}");
    assert_json(json_at(parse_json(fetch(folder, "foe.json").data), "animations"),
                "{\"foe/hop\":[\"foe/hop_1.png\",\"foe/hop_2.png\"]}");
}
END_TEST

START_TEST(each_generic_sheet_names_the_others)
{
    for (int i = 0; i < 3; i++)
        save_sprite(text_of("art/hero/%c.png", 'a' + i), i, 60, 60);
    json_t *second = parse_json(fetch(built("full,max=64", "json"), "hero.1.json").data);
    assert_json(json_at(second, "meta", "related_multi_packs"), "[\"hero.json\",\"hero.2.json\"]");
}
END_TEST

static void save_panel(void)
{
    save_sprite("art/ui/panel.png", 1, 40, 80);
    write_text("art/ui/resize.data", "glob=panel.png:slice=2,4,6,8:pivot=0.25,1\n");
}

START_TEST(pixi_sizes_and_borders_are_in_art_units_on_every_profile)
{
    static const char *const profiles[] = { "full", "half", "full,scale=2" };
    save_panel();
    json_t *sheet = parse_json(fetch(built(profiles[_i], "pixi"), "ui.json").data);
    json_t *frame = json_at(sheet, "frames", "ui/panel.png");
    ck_assert_double_eq(
        member(frame, "sourceSize", "w") / json_number_value(json_at(sheet, "meta", "scale")), 40);
    assert_json(json_at(frame, "borders"), "{\"bottom\":8,\"left\":2,\"right\":6,\"top\":4}");
    assert_json(json_at(frame, "anchor"), "{\"x\":0.25,\"y\":1}");
    assert_json(json_at(frame, "draw"), "absent");
}
END_TEST

START_TEST(a_frame_that_its_pages_scale_does_not_suit_says_by_how_much)
{
    save_sprite("art/ui/a.png", 1, 20, 20);
    save_sprite("art/ui/b.png", 2, 20, 20);
    save_sprite("art/ui/kept.png", 3, 20, 20);
    write_text("art/ui/resize.data", "glob=kept.png:resize=no\n");
    json_t *sheet = parse_json(fetch(built("half", "pixi"), "ui.json").data);
    assert_json(json_at(sheet, "meta", "scale"), "0.5");
    assert_json(json_at(sheet, "frames", "ui/kept.png", "draw"), "{\"x\":0.5,\"y\":0.5}");
}
END_TEST

static const struct {
    const char *format, *profile, *file, *text;
} details[] = {
    { "phaser", "full", "ui.json", "\"scale9Borders\":{\"x\":2,\"y\":4,\"w\":32,\"h\":68}" },
    { "phaser", "full", "ui.json", "\"pivot\":{\"x\":0.25,\"y\":1}" },
    { "json", "half", "ui.json", "\"scale9Borders\":{\"x\":1,\"y\":2,\"w\":16,\"h\":34}" },
    { "json", "half", "ui.json", "\"pivot\":{\"x\":0.25,\"y\":1}" },
    { "json", "half", "ui.json", "\"scale\":\"0.5\"" },
    { "libgdx", "full", "ui.atlas", "\nsplit:2,6,4,8\n" },
    { "libgdx", "full,premultiply=yes", "ui.atlas", "\npma:true\n" },
    { "starling", "half", "ui.xml", " pivotX=\"5\" pivotY=\"40\"" },
};

START_TEST(slices_and_pivots_are_in_each_loaders_terms)
{
    save_panel();
    struct folder folder = built(details[_i].profile, details[_i].format);
    assert_contains(fetch(folder, details[_i].file).data, details[_i].text);
}
END_TEST

START_TEST(loaders_that_multiply_by_alpha_get_straight_pages)
{
    static const int multiplying[] = { 0, 1, 3 };
    struct picture art = save_sprite("art/hero/run_10.png", 1, 20, 20);
    int f = multiplying[_i];
    struct folder folder = built("full,premultiply=yes", formats[f].name);
    json_t *frames = keep_json(json_object());
    formats[f].read(folder, "hero", frames);
    assert_frame(folder, frames, text_of(formats[f].step, "hero", 10), art);
}
END_TEST

static const char *pivot_of(const char *xml, const char *label)
{
    const char *start = strstr(xml, text_of("name=\"%s\"", label));
    ck_assert_msg(start, "no %s in %s", label, xml);
    const char *pivot = strstr(text_of("%.*s", (int)strcspn(start, ">"), start), "pivotX");
    return pivot ? pivot : "none";
}

START_TEST(a_starling_pivot_reaches_no_frame_that_only_starts_alike)
{
    static const char *const names[] = { "coin1", "coin2", "coin3", "coin_shadow", "gem" };
    for (int i = 0; i < COUNT_OF(names); i++)
        save_sprite(text_of("art/fx/%s.png", names[i]), i, 8, 8);
    write_text("art/fx/resize.data", "glob=coin1.png:pivot=0.5,1\nglob=coin2.png:pivot=0,0\n");
    const char *xml = fetch(built("full", "starling"), "fx.xml").data;
    ck_assert_str_eq(pivot_of(xml, "fx/coin1"), "pivotX=\"4\" pivotY=\"8\"/");
    for (int i = 1; i <= 3; i++)
        ck_assert_str_eq(pivot_of(xml, text_of("fx/%s", names[i])),
                         "pivotX=\"0.0001\" pivotY=\"0\"/");
    ck_assert_str_eq(pivot_of(xml, "fx/gem"), "none");
}
END_TEST

START_TEST(numbers_are_cut_or_padded_only_in_animations)
{
    save_sprite("art/ui/icon_8.png", 1, 8, 8);
    save_sprite("art/ui/icon_16.png", 2, 16, 16);
    write_text("art/ui/resize.data", "animation=no\n");
    json_t *frames = keep_json(json_object());
    formats[_i].read(built("full", formats[_i].name), "ui", frames);
    ck_assert(json_at(frames, text_of("ui/icon_8%s", formats[_i].extension)));
    ck_assert(json_at(frames, text_of("ui/icon_16%s", formats[_i].extension)));
}
END_TEST

START_TEST(a_ninth_step_is_no_nine_patch)
{
    for (int i = 8; i <= 10; i++)
        save_sprite(text_of("art/fx/puff.%d.png", i), i, 12, 12);
    assert_contains(fetch(built("full", "starling"), "fx.xml").data, "\"fx/puff.09\"");
    assert_contains(fetch(built("full", "libgdx"), "fx.atlas").data, "\nfx/puff.9\n");
    assert_contains(fetch(built("full", "cocos"), "fx0.plist").data, ">fx/puff.9.png<");
}
END_TEST

START_TEST(libgdx_gets_a_nine_patchs_content_padding)
{
    struct picture marked = picture_blank(22, 22);
    picture_paste(marked, picture_draw(1, 20, 20, 0), 1, 1);
    pixel_at(marked, 10, 0)[3] = pixel_at(marked, 0, 10)[3] = 255;
    for (int x = 1 + 2; x <= 20 - 3; x++)
        pixel_at(marked, x, 21)[3] = 255;
    for (int y = 1 + 4; y <= 20 - 5; y++)
        pixel_at(marked, 21, y)[3] = 255;
    write_file("art/ui/box.9.png", png_of(marked));
    assert_contains(fetch(built("full", "libgdx"), "ui.atlas").data,
                    "\nsplit:9,10,9,10\npad:2,3,4,5\n");
}
END_TEST

static const struct {
    const char *format, *name, *why;
} refusals[] = {
    { "libgdx", "a:b.png", "colon" },        { "libgdx", "a .png", "space" },
    { "libgdx", "run_01.png", "same name" }, { "starling", "run_01.png", "same name" },
    { "starling", "a\1.png", "XML" },
};

START_TEST(a_name_that_a_format_cannot_hold_is_an_error_and_the_rest_is_written)
{
    save_sprite("art/hero/run_1.png", 1, 8, 8);
    save_sprite("art/hero/fine.png", 2, 8, 8);
    save_sprite(text_of("art/hero/%s", refusals[_i].name), 3, 8, 8);
    struct outcome outcome =
        run(text_of("atlasd build art --profile full --format %s --out out", refusals[_i].format));
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, refusals[_i].why);
    assert_contains(must_run("cat out/full/*/hero.*"), "hero/fine");
}
END_TEST

START_TEST(two_outputs_with_one_file_name_are_an_error_that_names_both)
{
    for (int i = 0; i <= 10; i++)
        save_sprite(text_of("art/a/%d.png", i), i, 60, 60);
    save_sprite("art/a1/one.png", 20, 8, 8);
    save_sprite("art/hero/one.png", 21, 8, 8);
    write_text("art/hero.json", "{}");
    struct outcome outcome = run("atlasd build art --profile full,max=64 --format pixi --out out");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "page 10 of the atlas \"a\" and page 0 of the atlas \"a1\"");
    assert_contains(outcome.err, "the file hero.json and the atlas \"hero\"");

    struct daemon *atlasd = daemon_start("art");
    ck_assert_int_eq(http_get(atlasd, "/v1/p/full,max=64/pixi/hero.json").status, 409);
    ck_assert_int_eq(http_get(atlasd, "/v1/p/full,max=64/pixi/a10.png").status, 409);
    assert_contains(json_text(json_at(http_json(atlasd, "/v1/p/full,max=64/pixi/"), "errors")),
                    "hero.json");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_live_text_keeps_its_own_page_after_a_save)
{
    struct picture before = save_sprite("art/hero/one.png", 1, 20, 20);
    struct folder folder = served("full", "pixi");
    json_t *old_frames = keep_json(json_object());
    json_t *new_frames = keep_json(json_object());
    read_pixi(folder, "hero", old_frames);
    struct picture after = save_sprite("art/hero/one.png", 2, 30, 24);
    daemon_sync(folder.atlasd);
    read_pixi(folder, "hero", new_frames);
    assert_frame(folder, old_frames, "hero/one.png", before);
    assert_frame(folder, new_frames, "hero/one.png", after);
    daemon_stop(folder.atlasd);
}
END_TEST

START_TEST(a_save_in_one_atlas_leaves_the_texts_and_errors_of_another)
{
    save_sprite("art/hero/one.png", 1, 20, 20);
    save_sprite("art/ui/fine.png", 2, 8, 8);
    save_sprite("art/ui/a:b.png", 3, 8, 8);
    struct daemon *atlasd = daemon_start("art");
    const char *before = http_body(atlasd, "/v1/p/full/libgdx/ui.atlas").data;
    assert_lacks(http_body(atlasd, "/v1/p/full/libgdx/hero.atlas").data, "hero/two");

    save_sprite("art/hero/two.png", 4, 20, 20);
    daemon_sync(atlasd);
    assert_contains(http_body(atlasd, "/v1/p/full/libgdx/hero.atlas").data, "hero/two");
    ck_assert_str_eq(http_body(atlasd, "/v1/p/full/libgdx/ui.atlas").data, before);
    assert_contains(json_text(json_at(http_json(atlasd, "/v1/p/full/libgdx/"), "errors")), "colon");

    must_run("mv art/ui/a:b.png art/ui/ab.png");
    daemon_sync(atlasd);
    assert_contains(http_body(atlasd, "/v1/p/full/libgdx/ui.atlas").data, "ui/ab");
    assert_json(json_at(http_json(atlasd, "/v1/p/full/libgdx/"), "errors"), "[]");
}
END_TEST

START_TEST(equal_live_pages_have_urls_of_their_own_for_phaser)
{
    save_sprite("art/sky/a.png", 1, 20, 20);
    save_sprite("art/sky/b.png", 2, 20, 20);
    write_text("art/sky/resize.data", "glob=*.png:wrap=repeat\n");
    struct folder folder = served("full", "phaser");
    fetch(folder, "sky.json");
    save_sprite("art/sky/b.png", 1, 20, 20);
    daemon_sync(folder.atlasd);
    json_t *pages = json_at(parse_json(fetch(folder, "sky.json").data), "textures");
    ck_assert_int_eq(json_array_size(pages), 2);
    const char *second = json_string_value(json_at(json_array_get(pages, 1), "image"));
    ck_assert_str_ne(json_string_value(json_at(json_array_get(pages, 0), "image")), second);
    struct blob png = http_body(folder.atlasd, text_of("%s/%s", folder.path, second));
    ck_assert_int_eq(picture_decode(png).width, 20);
    daemon_stop(folder.atlasd);
}
END_TEST

START_TEST(manifest_and_events_follow_a_formats_own_layout)
{
    save_sprite("art/hero/one.png", 1, 20, 20);
    struct daemon *atlasd = daemon_start("art");
    const char *base = "/v1/p/full,premultiply=yes";
    json_t *plain = http_json(atlasd, text_of("%s/manifest", base));
    json_t *manifest = http_json(atlasd, text_of("%s/manifest?format=phaser", base));
    assert_json(json_at(page_of(plain, "hero/one.png"), "premultiplied"), "true");
    assert_json(json_at(page_of(manifest, "hero/one.png"), "premultiplied"), "false");
    ck_assert_int_eq(http_get(atlasd, text_of("%s/manifest?format=nope", base)).status, 400);

    struct events *events = events_open(
        atlasd, text_of("%s/events?format=phaser&since=%s", base, revision_of(manifest)), NULL);
    save_sprite("art/hero/one.png", 2, 20, 20);
    json_t *page = json_at(events_next(events).data, "atlases", "hero", "pages", "0");
    assert_contains(http_body(atlasd, text_of("%s/phaser/hero.json", base)).data,
                    strrchr(json_string_value(json_at(page, "url")), '/') + 1);
    events_close(events);
    daemon_stop(atlasd);
}
END_TEST

static const struct {
    const char *origin;
    bool is_let_in;
} origins[] = {
    { "http://localhost:5173", true },
    { "https://127.0.0.1", true },
    { "http://[::1]:8080", true },
    { "https://game.example", true },
    { "http://game.example", false },
    { "https://game.example.test", false },
    { "http://localhost.example", false },
    { "http://127.0.0.1.example", false },
    { "null", false },
};

START_TEST(only_local_and_listed_origins_are_let_in)
{
    save_sprite("art/hero/one.png", 1, 8, 8);
    write_text("art/atlasd.json", "{\"origins\": [\"https://game.example/\"]}");
    struct daemon *atlasd = daemon_start("art");
    for (int i = 0; i < COUNT_OF(origins); i++) {
        const char *header = text_of("Origin: %s", origins[i].origin);
        for (int is_preflight = 0; is_preflight < 2; is_preflight++) {
            struct response response = http_request(atlasd, is_preflight ? "OPTIONS" : "GET",
                                                    "/v1/p/full/pixi/hero.json", header);
            ck_assert_msg((response.status < 300) == origins[i].is_let_in, "%s", header);
            ck_assert_pstr_eq(response_header(&response, "Access-Control-Allow-Origin"),
                              origins[i].is_let_in ? origins[i].origin : NULL);
        }
    }
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_frame_cut_as_its_loader_would_is_the_source_art, 0,
                        2 * COUNT_OF(formats));
    tcase_add_test(tests, an_animation_over_several_pages_is_only_among_the_sequences);
    tcase_add_loop_test(tests, pixi_sizes_and_borders_are_in_art_units_on_every_profile, 0, 3);
    tcase_add_test(tests, a_frame_that_its_pages_scale_does_not_suit_says_by_how_much);
    tcase_add_loop_test(tests, slices_and_pivots_are_in_each_loaders_terms, 0, COUNT_OF(details));
    tcase_add_loop_test(tests, loaders_that_multiply_by_alpha_get_straight_pages, 0, 3);
    tcase_add_test(tests, each_generic_sheet_names_the_others);
    tcase_add_test(tests, a_starling_pivot_reaches_no_frame_that_only_starts_alike);
    tcase_add_loop_test(tests, numbers_are_cut_or_padded_only_in_animations, 0, COUNT_OF(formats));
    tcase_add_test(tests, a_ninth_step_is_no_nine_patch);
    tcase_add_test(tests, libgdx_gets_a_nine_patchs_content_padding);
    tcase_add_loop_test(tests, a_name_that_a_format_cannot_hold_is_an_error_and_the_rest_is_written,
                        0, COUNT_OF(refusals));
    tcase_add_test(tests, two_outputs_with_one_file_name_are_an_error_that_names_both);
    tcase_add_test(tests, a_live_text_keeps_its_own_page_after_a_save);
    tcase_add_test(tests, a_save_in_one_atlas_leaves_the_texts_and_errors_of_another);
    tcase_add_test(tests, equal_live_pages_have_urls_of_their_own_for_phaser);
    tcase_add_test(tests, manifest_and_events_follow_a_formats_own_layout);
    tcase_add_test(tests, only_local_and_listed_origins_are_let_in);
}
