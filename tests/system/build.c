/* atlasd build: what it writes, and that nothing but the art and the settings decides it. */
#include "tests/support/expect.h"

#define PROFILES "--profile full --profile half --profile quarter,rotate=yes"

static void save_set(const char *root, bool backwards)
{
    for (int n = 0; n < 40; n++) {
        int i = backwards ? 39 - n : n;
        save_sprite(text_of("%s/%s/item_%d.png", root, i % 3 ? "hero" : "foe", i), i % 37,
                    i % 2 ? 24 : 10 + i, 24);
    }
}

START_TEST(a_build_holds_the_pixels_that_are_served)
{
    save_set("art", false);
    must_run("atlasd build art " PROFILES " --out out");
    const char *index = json_text(parse_json(read_file("out/index.json").data));
    struct daemon *atlasd = daemon_start("art");
    const char *profiles[] = { "full", "half", "quarter,rotate=yes" };
    for (int p = 0; p < COUNT_OF(profiles); p++) {
        assert_contains(index, profiles[p]);
        const char *folder = text_of("out/%s/native", profiles[p]);
        json_t *built = built_manifest(folder);
        json_t *live = daemon_manifest(atlasd, profiles[p]);
        ck_assert_str_eq(frame_names(built), frame_names(live));
        assert_same_json(json_at(built, "atlases", "hero", "animations"),
                         json_at(live, "atlases", "hero", "animations"));
        const char *name;
        json_t *frame;
        json_object_foreach (json_at(built, "atlases", "hero", "frames"), name, frame) {
            assert_json(json_at(page_of(built, name), "raw"), "absent");
            ck_assert(picture_equal(built_frame(folder, built, "hero", name),
                                    served_frame(atlasd, live, "hero", name)));
        }
    }
    daemon_stop(atlasd);
}
END_TEST

START_TEST(creation_order_place_and_thread_count_change_no_byte)
{
    save_set("art", false);
    save_set("elsewhere/sprites", true);
    must_run("atlasd build art " PROFILES " --out first");
    must_run("cpu=$(taskset -cp $$ | sed 's/.*[ ,-]//') && "
             "taskset -c $cpu atlasd build elsewhere/sprites " PROFILES " --out second");
    must_run("diff -r first second");
}
END_TEST

START_TEST(earlier_builds_and_a_live_layout_in_the_store_change_no_byte)
{
    save_set("art", false);
    must_run("atlasd build art " PROFILES " --out first --store store");
    struct daemon *atlasd = daemon_start("art");
    daemon_manifest(atlasd, "full");
    save_sprite("art/hero/item_1.png", 50, 80, 70);
    must_run("rm -r art/foe art/hero/item_2.png");
    daemon_sync(atlasd);
    daemon_stop(atlasd);

    must_run("atlasd build art " PROFILES " --out first --store store");
    must_run("atlasd build art " PROFILES " --out second --store fresh");
    must_run("diff -r first second");
}
END_TEST

static const char *const overrides[] = { "scale=0.5",  "trim=no", "padding=4",       "pot=yes",
                                         "square=yes", "max=64",  "premultiply=yes", "rotate=yes" };

START_TEST(every_setting_is_in_the_cache_key)
{
    save_set("art", false);
    must_run("atlasd build art --profile full --out plain --store store");
    const char *build = text_of("atlasd build art --profile full,%s", overrides[_i]);
    must_run(
        text_of("%s --out first --store store && %s --out second --store fresh", build, build));
    must_run("diff -r first second");
}
END_TEST

START_TEST(a_bad_file_is_left_out_with_status_1_though_it_once_was_good)
{
    struct picture good = save_sprite("art/hero/a.png", 1, 24, 20);
    save_sprite("art/hero/b.png", 2, 24, 20);
    must_run("atlasd build art --profile full --out out && truncate -s 100 art/hero/b.png");
    for (int again = 0; again < 2; again++) {
        struct outcome outcome = run("atlasd build art --profile full --out out");
        ck_assert_int_eq(outcome.status, 1);
        assert_contains(outcome.err, "hero/b.png");
        json_t *manifest = built_manifest("out/full/native");
        ck_assert_str_eq(frame_names(manifest), "hero/a.png");
        ck_assert(picture_looks_equal(
            built_frame("out/full/native", manifest, "hero", "hero/a.png"), good));
    }
}
END_TEST

START_TEST(a_build_removes_its_own_stale_files_and_no_others)
{
    save_sprite("art/hero/a.png", 1, 24, 20);
    const char *foreign = "out/notes.txt out/objects/mine.png out/half/native/mine.json";
    must_run(text_of("mkdir -p out/objects out/half/native && echo mine | tee %s", foreign));
    must_run("atlasd build art --profile full --profile half --out out");
    save_sprite("art/hero/a.png", 2, 24, 20);
    must_run("atlasd build art --profile full --out out");
    ck_assert_str_eq(must_run(text_of("cat %s && rm %s", foreign, foreign)), "mine\nmine\nmine\n");
    must_run("atlasd build art --profile full --out fresh");
    must_run("find out -type d -empty -delete && diff -r out fresh");
}
END_TEST

START_TEST(a_foreign_file_in_the_way_is_not_replaced)
{
    save_sprite("art/hero/a.png", 1, 24, 20);
    const char *path = _i ? "out/index.json" : "out/full/native/manifest.json";
    write_text(path, "{\"mine\": true}");
    struct outcome outcome = run("atlasd build art --profile full --out out");
    ck_assert_str_eq(read_file(path).data, "{\"mine\": true}");
    ck_assert_int_ne(outcome.status, 0);
    assert_contains(outcome.err, strrchr(path, '/') + 1);
}
END_TEST

START_TEST(output_that_was_deleted_is_written_again)
{
    save_set("art", false);
    must_run("atlasd build art --profile half --out out && cp -r out whole && rm out/objects/*");
    must_run("atlasd build art --profile half --out out && diff -r out whole");
}
END_TEST

START_TEST(output_and_store_inside_a_root_are_not_art)
{
    save_sprite("art/hero/a.png", 1, 24, 20);
    for (int again = 0; again < 2; again++)
        must_run("atlasd build art --profile full --out art/out --store art/cache");
    json_t *manifest = built_manifest("art/out/full/native");
    ck_assert_str_eq(frame_names(manifest), "hero/a.png");
    ck_assert_uint_eq(json_object_size(json_at(manifest, "files")), 0);
}
END_TEST

START_TEST(profiles_that_share_a_page_store_it_once)
{
    save_sprite("art/hero/a.png", 1, 24, 20);
    must_run("atlasd build art --profile half --profile full,scale=0.5 --out out");
    ck_assert_str_eq(must_run("find out -name '*.png' | wc -l"), "1\n");
}
END_TEST

START_TEST(animations_stay_whole_where_that_costs_no_page)
{
    /* A page holds four of these. By size alone, the animations would be mixed. */
    for (int i = 0; i < 8; i++)
        save_sprite(text_of("art/hero/%s_%d.png", i % 2 ? "run" : "walk", i), i, 64 - i, 64 - i);
    must_run("atlasd build art --profile full,max=128 --out out");
    json_t *manifest = built_manifest("out/full,max=128/native");
    ck_assert_uint_eq(json_array_size(json_at(manifest, "atlases", "hero", "pages")), 2);
    for (int i = 2; i < 8; i++)
        ck_assert_ptr_eq(page_of(manifest, text_of("hero/%s_%d.png", i % 2 ? "run" : "walk", i)),
                         page_of(manifest, i % 2 ? "hero/run_1.png" : "hero/walk_0.png"));
}
END_TEST

START_TEST(a_rotated_sprite_comes_out_upright_and_in_place)
{
    /* The two fit on one page only if they lie the same way. */
    struct picture pictures[] = { picture_blank(128, 60), picture_blank(60, 128) };
    picture_paste(pictures[0], picture_draw(1, 120, 50, 0), 7, 2);
    picture_paste(pictures[1], picture_draw(2, 50, 120, 0), 9, 1);
    write_file("art/a.png", png_of(pictures[0]));
    write_file("art/b.png", png_of(pictures[1]));
    must_run("atlasd build art --profile full,max=128,rotate=yes --out out");
    const char *folder = must_run("printf %s out/*/native");
    json_t *manifest = built_manifest(folder);
    ck_assert(json_is_true(json_at(frame_of(manifest, "a.png"), "rotated")) !=
              json_is_true(json_at(frame_of(manifest, "b.png"), "rotated")));
    ck_assert(picture_looks_equal(built_frame(folder, manifest, "main", "a.png"), pictures[0]));
    ck_assert(picture_looks_equal(built_frame(folder, manifest, "main", "b.png"), pictures[1]));
}
END_TEST

START_TEST(progress_is_drawn_only_on_a_terminal)
{
    save_set("art", false);
    struct outcome piped = run("atlasd build art --profile full --out out");
    ck_assert_int_eq(piped.status, 0);
    ck_assert_ptr_null(strpbrk(text_of("%s%s", piped.out, piped.err), "\r\033"));

    const char *shown =
        must_run("TERM=xterm script -qec 'atlasd build art --profile half --out out' /dev/null");
    const char *redraw = shown;
    while ((redraw = strchr(redraw, '\r')) && redraw[1] == '\n')
        redraw++;
    ck_assert_msg(redraw, "no line was redrawn in: %s", shown);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_build_holds_the_pixels_that_are_served);
    tcase_add_test(tests, creation_order_place_and_thread_count_change_no_byte);
    tcase_add_test(tests, earlier_builds_and_a_live_layout_in_the_store_change_no_byte);
    tcase_add_loop_test(tests, every_setting_is_in_the_cache_key, 0, COUNT_OF(overrides));
    tcase_add_test(tests, a_bad_file_is_left_out_with_status_1_though_it_once_was_good);
    tcase_add_test(tests, a_build_removes_its_own_stale_files_and_no_others);
    tcase_add_loop_test(tests, a_foreign_file_in_the_way_is_not_replaced, 0, 2);
    tcase_add_test(tests, output_that_was_deleted_is_written_again);
    tcase_add_test(tests, output_and_store_inside_a_root_are_not_art);
    tcase_add_test(tests, profiles_that_share_a_page_store_it_once);
    tcase_add_test(tests, animations_stay_whole_where_that_costs_no_page);
    tcase_add_test(tests, a_rotated_sprite_comes_out_upright_and_in_place);
    tcase_add_test(tests, progress_is_drawn_only_on_a_terminal);
}
