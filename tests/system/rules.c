/* resize.data: every key, the order of rules, and edits to it while the daemon runs. */
#include "tests/system/measures.h"

static struct daemon *start_with_rules(const char *rules)
{
    write_text("art/resize.data", rules);
    return daemon_start("art");
}

/* Of ui/hud/a.png, which is 200 by 100 with a clear margin of 2, on a 480 by 800 screen at scale
 * 0.5. */
static const struct effect {
    const char *rules, *atlas, *name, *key, *expected;
} effects[] = {
    { "glob=*.png:atl=game", "game", "ui/hud/a.png", "size", "100 50" },
    { "glob=a.png:atlas={dir}", "ui-hud", "ui/hud/a.png", "units", "200 100" },
    { "glob=**/ui/**/hud/**/a.png:atl=x", "x", "ui/hud/a.png", "size", "100 50" },
    { "glob=**/hud/**/a.png:atl=x", "x", "ui/hud/a.png", "size", "100 50" },
    { "glob=ui/:atl=x", "x", "ui/hud/a.png", "size", "100 50" },
    { "glob=/ui/*:atl=x", "x", "ui/hud/a.png", "size", "100 50" },
    { "glob=ui\\hud\\*:atl=x", "x", "ui/hud/a.png", "size", "100 50" },
    { "glob=.\\ui\\:atl=x", "x", "ui/hud/a.png", "size", "100 50" },
    { "glob=hud:atl=x", "x", "ui/hud/a.png", "size", "100 50" },
    { "glob=ui/hud:atl=x", "x", "ui/hud/a.png", "size", "100 50" },
    { "glob=/a.png:atl=x\nglob=/hud/:atl=y", "ui", "ui/hud/a.png", "size", "100 50" },
    { "glob='*.png':atlas=\"menus\"", "menus", "ui/hud/a.png", "size", "100 50" },
    { "glob=*.png:pivot=0.0,2.0", "ui", "ui/hud/a.png", "pivot", "0 2" },
    { "glob=*.png:atlas=none", "ui", "ui/hud/a.png", "rect", "0 0 100 50" },
    { "glob=*.png:resize=.25", "ui", "a.png", "size", "120 60" },
    { "glob=*.png:resize=.354166666666", "ui", "a.png", "size", "170 85" },
    { "glob=*.png:resize=.21875", "ui", "a.png", "size", "105 53" },
    { "glob=*.png:resize=.1h", "ui", "a.png", "size", "160 80" },
    { "glob=*.png:resize=1", "ui", "a.png", "draw", "2.4 2.4" },
    { "glob=*.png:resize=300x20", "ui", "a.png", "size", "300 20" },
    { "glob=*.png:resize=no", "ui", "ui/hud/a.png", "size", "200 100" },
    { "glob=*.png:resize=no", "ui", "ui/hud/a.png", "draw", "0.5 0.5" },
    { "glob=*.png:resize=.25:name=path", "ui", "ui/hud/a.png", "size", "120 60" },
    { "glob=*.png:name=file", "ui", "a.png", "size", "100 50" },
    { "glob=*.png:resize=.25:atl=x\nglob=a*:resize=.125", "x", "a.png", "size", "60 30" },
    { "glob=*.png:compression=yes:atl=x", "x", "ui/hud/a.png", "size", "100 50" },
    { "glob=*.png:compression=yes,-q 4:atl=x", "x", "ui/hud/a.png", "size", "100 50" },
    { "glob=*.png:scale=.5", "ui", "ui/hud/a.png", "size", "50 25" },
    { "glob=*.png:scale=.5", "ui", "ui/hud/a.png", "units", "100 50" },
    { "glob=*.png:resize=no", "ui", "ui/hud/a.png", "offset", "2 2" },
    { "glob=*.png:resize=no:trim=no", "ui", "ui/hud/a.png", "offset", "0 0" },
    { "glob=*.png:pivot=.5,1", "ui", "ui/hud/a.png", "pivot", "0.5 1" },
    { "glob=*.png:slice=10,20,30,40", "ui", "ui/hud/a.png", "slice", "5 10 15 20" },
    { "glob=*.png:filter=pixel", "ui", "ui/hud/a.png", "size", "200 100" },
    { "glob=*.png:wrap=repeat", "ui", "ui/hud/a.png", "rect", "0 0 100 50" },
    { "glob=*.png:grid=50x50", "ui", "ui/hud/a.png#7", "size", "25 25" },
    { "glob=*.png:resize=.25:realrect=a,10,90,150,20,1,1", "ui", "a.png", "realrect",
      "6 54 90 12" },
    { "glob=*.png:resize=.25:realrect=a,10,90,150,20,.5,2", "ui", "a.png", "realrect",
      "3 108 45 24" },
    { "glob=*.png:resize=.25:realrect=b,10,90,150,20,1,1", "ui", "a.png", "realrect", "" },
    { "\xef\xbb\xbf# art\r\n\r\n GLOB = *.PNG : Atl = x : resize = 0.25 # why", "x", "a.png",
      "size", "120 60" },
};

START_TEST(each_key_has_its_effect)
{
    const struct effect *effect = &effects[_i];
    save_sprite("art/ui/hud/a.png", 1, 200, 100);
    struct daemon *atlasd = start_with_rules(effect->rules);
    json_t *manifest = daemon_manifest(atlasd, "480x800,scale=.5");
    assert_no_errors(manifest);
    assert_json(json_at(manifest, "files"), "{}");
    assert_measures(manifest_frame(manifest, effect->atlas, effect->name), effect->key,
                    effect->expected);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(deeper_rules_win_and_stay_in_their_folder)
{
    save_grey("art/ui/a.png", 0, 40, 40);
    save_grey("art/ui2/b.png", 0, 40, 40);
    write_text("art/atlasd.json",
               "{\"rules\": [{\"glob\": \" * \", \"scale\": 0.1, \"pivot\": [0, 1]}]}");
    write_text("art/ui/resize.data", "glob=*.png:scale=.25");
    struct daemon *atlasd = start_with_rules("glob=*.png:scale=.5");
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_measures(frame_of(manifest, "ui/a.png"), "size", "10 10");
    assert_measures(frame_of(manifest, "ui2/b.png"), "size", "20 20");
    assert_measures(frame_of(manifest, "ui/a.png"), "pivot", "0 1");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(the_alternate_closest_to_the_screens_shape_wins)
{
    save_grey("art/A_Title.png", 10, 133, 237);
    save_grey("art/B_Title.png", 20, 107, 142);
    struct daemon *atlasd = start_with_rules(
        "glob=A_Title.png:resize=1:alternates=T\nglob=B_Title.png:resize=1:alternates=T");
    json_t *manifest = daemon_manifest(atlasd, "iphone");
    ck_assert_str_eq(frame_names(manifest), "Title.png");
    assert_measures(frame_of(manifest, "Title.png"), "size", "107 142");
    assert_measures(frame_of(daemon_manifest(atlasd, "android"), "Title.png"), "size", "133 237");

    save_grey("art/B_Title-hd.png", 30, 240, 400);
    assert_measures(frame_of(daemon_manifest(atlasd, "android"), "Title.png"), "size", "133 237");
    must_run("rm art/B_Title*");
    assert_measures(frame_of(daemon_manifest(atlasd, "iphone"), "Title.png"), "size", "133 237");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(two_sources_for_one_name_are_an_error_that_names_both)
{
    save_grey("art/x/a.png", 0, 8, 8);
    save_grey("art/y/a.png", 9, 8, 8);
    struct daemon *atlasd = start_with_rules("glob=*:atl=game:resize=.1");
    const char *errors = json_text(json_at(daemon_manifest(atlasd, "full"), "errors"));
    assert_contains(errors, "x/a.png");
    assert_contains(errors, "y/a.png");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(rules_time_animations_and_leave_files_out)
{
    must_run("mkdir -p art/drafts; echo bad >art/drafts/x.png; echo note >art/drafts/x.txt");
    for (int i = 0; i < 4; i++)
        save_sprite(text_of("art/%s%d.png", i < 2 ? "run" : "tile", i), i, 8, 8);
    struct daemon *atlasd =
        start_with_rules("glob=run*:fps=25\nglob=tile*:animation=no\nglob=drafts/*:ignore=yes");
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_json(json_at(manifest, "atlases", "main", "animations"),
                "{\"run\":{\"durations\":[40,40],\"frames\":[\"run0.png\",\"run1.png\"]}}");
    assert_json(json_at(manifest, "files"), "{}");
    assert_no_errors(manifest);
    daemon_stop(atlasd);
}
END_TEST

/* Of a picture whose left half is black and whose right half is white. */
static const struct filtering {
    const char *rules, *profile;
    int least, most; /* For the first pixel. */
} filterings[] = {
    { "resize=1x1:filter=box", "full", 187, 188 },
    { "resize=1x1:filter=box:data=yes", "full", 127, 128 },
    { "filter=lanczos", "half", 0, 0 },
    { "filter=nearest:wrap=repeat", "half", 0, 0 },
    { "filter=mitchell", "half", 0, 0 },
    { "wrap=repeat", "half", 40, 128 },
};

START_TEST(rules_choose_how_pixels_are_mixed)
{
    struct picture picture = picture_grey(0, 32, 32);
    picture_paste(picture, picture_grey(255, 16, 32), 16, 0);
    write_file("art/a.png", png_of(picture));
    struct daemon *atlasd = start_with_rules(filterings[_i].rules);
    json_t *manifest = daemon_manifest(atlasd, filterings[_i].profile);
    int first = served_frame(atlasd, manifest, "main", "a.png").pixels[0];
    ck_assert_int_ge(first, filterings[_i].least);
    ck_assert_int_le(first, filterings[_i].most);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(data_keeps_every_channel_and_pixel_art_gets_a_hint)
{
    struct picture mask = picture_draw(1, 16, 16, 2);
    pixel_at(mask, 0, 0)[0] = 77;
    write_file("art/m/mask.png", png_of(mask));
    save_sprite("art/p/a.png", 2, 8, 8);
    struct daemon *atlasd = start_with_rules("glob=m/*:data=yes\nglob=p/*:filter=pixel");
    json_t *manifest = daemon_manifest(atlasd, "full,premultiply=yes");
    ck_assert(picture_equal(served_frame(atlasd, manifest, "m", "m/mask.png"), mask));
    assert_contains(json_text(page_of(manifest, "p/a.png")), "nearest");
    daemon_stop(atlasd);
}
END_TEST

static const char *const tile_scales[] = { "1", ".75", ".5", ".375", ".3", ".11", ".01", "1.5" };

/* A tile must be all its own colour, and so must the texels that a GPU blends in at its edge. */
START_TEST(tiles_show_no_seam)
{
    struct picture sheet = picture_blank(2 + 3 * 17 + 2 * 2, 2 + 2 * 17 + 2);
    for (int i = 0; i < 6; i++)
        picture_paste(sheet, picture_grey(50 * i, 17, 17), 1 + i % 3 * 19, 1 + i / 3 * 19);
    write_file("art/t.png", png_of(sheet));
    struct daemon *atlasd = start_with_rules("glob=t.png:grid=17x17,1,2");
    json_t *manifest = daemon_manifest(atlasd, text_of("full,scale=%s", tile_scales[_i]));
    for (int i = 0; i < 6; i++) {
        const char *name = text_of("t.png#%d", i);
        json_t *frame = frame_of(manifest, name);
        assert_measures(frame, "units", "17 17");
        int side = number_in(frame_of(manifest, "t.png#0"), "size", 0);
        ck_assert(number_in(frame, "rect", 2) == side && number_in(frame, "rect", 3) == side);
        struct picture page = served_page(atlasd, page_of(manifest, name));
        struct picture wanted = picture_grey(50 * i, 1, 1);
        int left = number_in(frame, "rect", 0), top = number_in(frame, "rect", 1), wrong = 0;
        for (int y = top ? top - 1 : 0; y <= top + side && y < page.height; y++)
            for (int x = left ? left - 1 : 0; x <= left + side && x < page.width; x++)
                wrong += memcmp(pixel_at(page, x, y), wanted.pixels, 4) != 0;
        ck_assert_int_eq(wrong, 0);
    }
    daemon_stop(atlasd);
}
END_TEST

START_TEST(an_edit_rebuilds_only_what_it_affects)
{
    save_sprite("art/a.png", 1, 40, 40);
    save_sprite("art/b.png", 2, 40, 40);
    struct daemon *atlasd = start_with_rules("glob=*.png:scale=.5");
    json_t *manifest;
    struct events *events = follow_full(atlasd, &manifest);
    json_int_t decoded = work_done(atlasd, "decoded");
    write_text("art/resize.data", "# Smaller.\nglob=*.png:scale=0.5\n");
    assert_same_json(daemon_manifest(atlasd, "full"), manifest);

    write_text("art/resize.data", "glob=*.png:scale=.5\nglob=a.png:pivot=0,0");
    json_t *change = events_next(events).data;
    ck_assert_str_eq(frame_names(change), "a.png");
    assert_json(json_at(change, "atlases", "main", "patches"), "[]");
    ck_assert_int_eq(work_done(atlasd, "decoded"), decoded);

    write_text("art/resize.data",
               "glob=*.png:scale=.5\nglob=a.png:pivot=0,0\nglob=b.png:scale=.25");
    ck_assert_str_eq(frame_names(events_next(events).data), "b.png");
    ck_assert_int_eq(work_done(atlasd, "decoded"), decoded + 1);
    events_close(events);
    daemon_stop(atlasd);
}
END_TEST

static const char *const broken_lines[][2] = {
    { "glob=*:resise=.5", "nearest is \\\"resize" },
    { "glob=*:resize=0,5", "resize must be" },
    { "glob=*:resize=0x5", "resize must be" },
    { "*.png", "key=value" },
    { "glob=:trim=no", "glob must be" },
    { "grid=16", "WxH" },
    { "filter=soft", "lanczos" },
    { "realrect=a,1,2", "left,top" },
    { "glob=**/a/**/b/**/c/**/d/**/e", "at most 4" },
    { "glob=*.png;resize=.5", "colon" },
};

START_TEST(a_broken_edit_keeps_the_last_good_rules_and_says_where)
{
    save_sprite("art/a.png", 1, 40, 40);
    struct daemon *atlasd = start_with_rules("glob=*.png:scale=.5");
    json_t *before = daemon_manifest(atlasd, "full");
    write_text("art/resize.data", text_of("glob=*.png:scale=.25\r\n\r\n%s", broken_lines[_i][0]));
    json_t *after = daemon_manifest(atlasd, "full");
    assert_same_json(json_at(after, "atlases"), json_at(before, "atlases"));
    assert_json(json_at(error_for(after, "resize.data"), "line"), "3");
    assert_contains(json_text(error_for(after, "resize.data")), broken_lines[_i][1]);
    struct outcome build = run("atlasd build art --profile full --out out");
    ck_assert_int_ne(build.status, 0);
    assert_contains(build.err, "resize.data:3");

    must_run("rm art/resize.data");
    after = daemon_manifest(atlasd, "full");
    assert_no_errors(after);
    assert_measures(frame_of(after, "a.png"), "size", "40 40");
    daemon_stop(atlasd);
}
END_TEST

static const char *warnings_of(struct daemon *atlasd)
{
    assert_no_errors(daemon_manifest(atlasd, "full"));
    return json_text(json_at(http_json(atlasd, "/v1/status"), "warnings"));
}

START_TEST(a_pivot_with_a_decimal_comma_or_in_pixels_is_refused)
{
    save_sprite("art/a.png", 1, 8, 8);
    write_text("art/resize.data", _i ? "pivot=16,32" : "pivot=0,5");
    struct outcome outcome = run("atlasd build art --profile full --out out");
    ck_assert_int_ne(outcome.status, 0);
    assert_contains(outcome.err, "with a point before decimals");
}
END_TEST

START_TEST(a_glob_that_matches_nothing_is_a_warning_while_that_lasts)
{
    struct daemon *atlasd = start_with_rules("glob=boss*.png:trim=no");
    assert_contains(warnings_of(atlasd), "boss*.png");
    struct outcome build = run("atlasd build art --profile full --out out");
    ck_assert_int_eq(build.status, 0);
    assert_contains(build.err, "resize.data:1");
    save_sprite("art/deep/boss1.png", 1, 8, 8);
    ck_assert_str_eq(warnings_of(atlasd), "[]");
    must_run("rm -r art/deep");
    assert_contains(warnings_of(atlasd), "boss*.png");
    write_text("art/resize.data", "");
    ck_assert_str_eq(warnings_of(atlasd), "[]");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(each_set_of_alternates_has_one_winner_as_its_members_come_and_go)
{
    save_grey("art/t/A_Title.png", 10, 10, 20);
    save_grey("art/t/B_Title.png", 20, 30, 20);
    save_grey("art/t/C_Title.png", 30, 60, 40);
    save_grey("art/t/D_Title.png", 40, 20, 20);
    save_grey("art/t/A_Menu.png", 50, 80, 20);
    write_text("art/t/resize.data", "glob=*Title*:alternates=title\nglob=*Menu*:alternates=menu\n"
                                    "glob=D_*:ignore=yes");
    struct daemon *atlasd = daemon_start("art");
    /* Halfway between two shapes, and between two of one shape, the first by name wins. */
    json_t *manifest = daemon_manifest(atlasd, "100x100");
    assert_no_errors(manifest);
    assert_measures(frame_of(manifest, "t/Title.png"), "size", "10 20");
    assert_measures(frame_of(manifest, "t/Menu.png"), "size", "80 20");
    assert_measures(frame_of(daemon_manifest(atlasd, "100x900"), "t/Title.png"), "size", "10 20");
    assert_measures(frame_of(daemon_manifest(atlasd, "150x100"), "t/Title.png"), "size", "30 20");
    assert_measures(frame_of(daemon_manifest(atlasd, "900x100"), "t/Title.png"), "size", "30 20");

    save_grey("art/t/B_Title.png", 20, 22, 20);
    assert_measures(frame_of(daemon_manifest(atlasd, "100x100"), "t/Title.png"), "size", "22 20");
    assert_measures(frame_of(daemon_manifest(atlasd, "900x100"), "t/Title.png"), "size", "60 40");
    must_run("rm art/t/B_Title.png");
    manifest = daemon_manifest(atlasd, "100x100");
    assert_no_errors(manifest);
    assert_measures(frame_of(manifest, "t/Title.png"), "size", "10 20");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_realrect_that_names_no_file_is_a_warning_while_that_lasts)
{
    /* The rule has the accent as a mark of its own, as text copied from a macOS file name does. */
    struct daemon *atlasd = start_with_rules("realrect=Coupe\xcc\x81,1,7,7,1");
    assert_contains(warnings_of(atlasd), "Coup\xc3\xa9");
    save_sprite("art/cars/Coup\xc3\xa9.png", 1, 8, 8);
    ck_assert_str_eq(warnings_of(atlasd), "[]");
    assert_measures(frame_of(daemon_manifest(atlasd, "full"), "cars/Coup\xc3\xa9.png"), "realrect",
                    "1 7 7 1");
    must_run("rm -r art/cars");
    assert_contains(warnings_of(atlasd), "matches no file");
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_key_has_its_effect, 0, COUNT_OF(effects));
    tcase_add_test(tests, deeper_rules_win_and_stay_in_their_folder);
    tcase_add_test(tests, the_alternate_closest_to_the_screens_shape_wins);
    tcase_add_test(tests, two_sources_for_one_name_are_an_error_that_names_both);
    tcase_add_test(tests, rules_time_animations_and_leave_files_out);
    tcase_add_loop_test(tests, rules_choose_how_pixels_are_mixed, 0, COUNT_OF(filterings));
    tcase_add_test(tests, data_keeps_every_channel_and_pixel_art_gets_a_hint);
    tcase_add_loop_test(tests, tiles_show_no_seam, 0, COUNT_OF(tile_scales));
    tcase_add_test(tests, an_edit_rebuilds_only_what_it_affects);
    tcase_add_loop_test(tests, a_broken_edit_keeps_the_last_good_rules_and_says_where, 0,
                        COUNT_OF(broken_lines));
    tcase_add_loop_test(tests, a_pivot_with_a_decimal_comma_or_in_pixels_is_refused, 0, 2);
    tcase_add_test(tests, a_glob_that_matches_nothing_is_a_warning_while_that_lasts);
    tcase_add_test(tests, each_set_of_alternates_has_one_winner_as_its_members_come_and_go);
    tcase_add_test(tests, a_realrect_that_names_no_file_is_a_warning_while_that_lasts);
}
