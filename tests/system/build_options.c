/* atlasd build's options: --optimize, --check, --watch, --suffix and several formats at once. */
#include "tests/support/expect.h"

#define BUILD "atlasd build art --profile full --profile half --format native,pixi,phaser "

static void save_art(void)
{
    for (int i = 0; i < 6; i++) {
        /* Repeats, since noise alone leaves --optimize nothing to gain. */
        struct picture sprite = picture_blank(64 + i, 64);
        for (int n = 0; n < 16; n++)
            picture_paste(sprite, picture_draw(i, 16, 16, 2), n % 4 * 16, n / 4 * 16);
        write_file(text_of("art/%s/item_%d.png", i % 2 ? "hero" : "foe", i), png_of(sprite));
    }
    write_text("art/sounds/jump.ogg", "boing");
}

/* Differs after any write, rename, link or removal below the folder. */
static const char *stamps_of(const char *folder)
{
    return must_run(text_of("find %s -printf '%%p %%i %%T@ %%C@\\n' | sort", folder));
}

static void assert_out_is_as_fresh(const char *build)
{
    run(text_of("rm -rf fresh fresh-store && %s --out fresh --store fresh-store", build));
    struct outcome diff = run("diff -r out fresh");
    ck_assert_msg(diff.status == 0, "%.1500s%.500s", diff.out, diff.err);
}

START_TEST(optimize_gives_the_same_texels_in_fewer_bytes)
{
    save_art();
    must_run(BUILD "--out plain && " BUILD "--out small --optimize");
    must_run("diff -r -x '*.png' -x .atlasd-files plain small");
    char *rest = text_of("%s", must_run("cd plain && find . -name '*.png'"));
    ck_assert_str_ne(rest, "");
    for (const char *path; *(path = strsep(&rest, "\n"));) {
        struct blob plain = read_file(text_of("plain/%s", path));
        struct blob small = read_file(text_of("small/%s", path));
        ck_assert_uint_lt(small.size, plain.size);
        ck_assert(picture_equal(picture_decode(plain), picture_decode(small)));
    }
}
END_TEST

START_TEST(switching_optimize_is_noticed_and_rewrites_the_pages)
{
    save_art();
    const char *builds[] = { BUILD, BUILD "--optimize" };
    must_run(text_of("%s --out out", builds[_i]));
    ck_assert_int_eq(run(text_of("%s --out out --check", builds[!_i])).status, 1);
    must_run(text_of("%s --out out && %s --out out --check", builds[!_i], builds[!_i]));
    assert_out_is_as_fresh(builds[!_i]);
}
END_TEST

START_TEST(formats_that_share_a_page_link_to_one_file)
{
    save_art();
    must_run(BUILD "--out out");
    ck_assert_str_eq(must_run("find out -name '*.png' -printf '%n'"), "333333333333");
}
END_TEST

START_TEST(only_changed_files_are_replaced_and_never_in_place)
{
    save_art();
    must_run(BUILD "--out out && cp -r out copy && cp -rl out linked");
    const char *untouched = "find out -type f '(' -name 'foe*' -o -name '*.ogg' ')' "
                            "-printf '%p %i %T@\\n' | sort";
    const char *before = must_run(untouched);
    assert_contains(before, "pixi/foe.json");
    save_sprite("art/hero/item_1.png", 9, 30, 30);
    must_run(BUILD "--out out");
    ck_assert_str_eq(must_run(untouched), before);
    must_run("diff -r copy linked");
    assert_out_is_as_fresh(BUILD);
}
END_TEST

START_TEST(a_dropped_format_goes_but_for_what_others_put_there)
{
    save_art();
    must_run(BUILD "--out out && echo mine > out/half/pixi/mine.png");
    must_run("atlasd build art --profile full --format phaser --out out");
    must_run("rm out/half/pixi/mine.png && rmdir out/half/pixi out/half");
    assert_out_is_as_fresh("atlasd build art --profile full --format phaser");
}
END_TEST

START_TEST(stale_files_are_not_removed_through_a_link)
{
    save_art();
    must_run(BUILD "--out out && mv out/half mine && ln -s ../mine out/half");
    must_run("rm mine/native/manifest.json");
    const char *before = stamps_of("mine -type d");
    must_run("atlasd build art --profile full --format phaser --out out");
    ck_assert_str_eq(stamps_of("mine -type d"), before);
}
END_TEST

static const struct {
    const char *change;
    int status;
} changes[] = {
    { "true", 0 },
    { "touch art/hero/* && echo mine > out/notes.txt", 0 },
    { "cp art/foe/item_0.png art/hero/item_1.png", 1 },
    { "rm -r art/foe", 1 },
    { "echo thud > art/sounds/jump.ogg", 1 },
    { "echo '{\"rules\": [{\"glob\": \"*\", \"trim\": \"no\"}]}' > art/atlasd.json", 1 },
    { "rm out/half/pixi/hero.json", 1 },
    { "echo >> out/full/phaser/hero0.png", 1 },
    { "rm -r out", 1 },
};

START_TEST(check_is_right_with_any_store_and_writes_nothing)
{
    save_art();
    must_run("mkdir here && mv art here && cd here && " BUILD "--out out --store ../store");
    must_run(text_of("cp -r here checkout && for place in here checkout; do "
                     "(cd $place && %s) || exit; done",
                     changes[_i].change));
    const char *before = stamps_of("here checkout");
    ck_assert_int_eq(run("cd here && " BUILD "--out out --check --store ../store").status,
                     changes[_i].status);
    ck_assert_int_eq(run("cd checkout && " BUILD "--out out --check --store ../other").status,
                     changes[_i].status);
    ck_assert_str_eq(stamps_of("here checkout"), before);
}
END_TEST

START_TEST(suffix_lays_twins_into_one_folder)
{
    save_art();
    must_run("atlasd build art --profile half --profile full --format pixi --suffix --out out");
    must_run("cd out/pixi && test -f hero.json -a -f hero@2x.json -a -f sounds/jump.ogg");
    ck_assert_str_eq(must_run("ls out/pixi/sounds"), "jump.ogg\n");
    must_run("atlasd build art --profile standard --profile hd --format phaser --suffix --out out");
    must_run("cd out/phaser && ls hero.json hero-hd.json hero0.png hero0-hd.png && test ! -e "
             "../pixi");

    struct outcome clash = run(
        "atlasd build art --profile full --profile full,pot=yes --format pixi --suffix --out out");
    ck_assert_int_eq(clash.status, 2);
    assert_contains(clash.err, "the same file names");
}
END_TEST

#define WATCHED "atlasd build art --profile half --profile tv --format native,phaser "
#define CONFIG(text) "echo '" text "' > new && mv new art/atlasd.json"

/* Each ends in one event, and so one pass. Descriptor 3 gives the lines that are printed. */
static const char *const edits[] = {
    "cp art/foe/item_0.png new && mv new art/hero/item_1.png",
    "mv art/hero/item_3.png gone.png",
    "mv art/foe gone",
    "echo thud > new && mv new art/sounds/jump.ogg",
    CONFIG("{\"profiles\": {\"tv\": {\"screen\": [800, 600], \"scale\": 0.75, \"rotate\": true}}}"),
    CONFIG("{\"profiles\": {\"tv\": {\"screen\": [900, 600], \"scale\": 0.75, \"rotate\": true}}}"),
    "echo junk > new && mv new art/hero/item_5.png && "
    "timeout 30 grep -q '1 error' <&3 && grep -q item_5 out/half/phaser/hero.json && "
    "mv gone.png art/hero/item_5.png",
};

START_TEST(watch_keeps_the_folder_as_a_fresh_build_would_write_it)
{
    save_art();
    must_run(CONFIG("{\"profiles\": {\"tv\": {\"screen\": [800, 600], \"scale\": 1}}}"));
    const char *script =
        "set -e; mkfifo lines\n" WATCHED "--out out --watch > lines &\n"
        "trap \"kill $!\" EXIT; exec 3< lines\n"
        "pass() {\n"
        "  timeout 30 grep -q 'out: changed' <&3 || { echo no pass after edit $1; exit 1; }\n"
        "  " WATCHED "--out fresh$1 --store store$1 > /dev/null\n"
        "  diff -r out fresh$1\n"
        "}\n"
        "pass 0\n";
    for (int i = 0; i < COUNT_OF(edits); i++)
        script = text_of("%s%s || exit; pass %d\n", script, edits[i], i + 1);
    must_run(text_of("%strap - EXIT; kill $!; wait $!", script));
    must_run(WATCHED "--out out --check");
}
END_TEST

START_TEST(watch_ends_if_it_cannot_make_the_folder)
{
    save_art();
    ck_assert_int_eq(run("touch out && " BUILD "--out out/below --watch").status, 1);
}
END_TEST

START_TEST(a_build_of_no_art_says_so)
{
    assert_contains(run("mkdir art && " BUILD "--out out").err, "error: found no art in");
    save_art();
    ck_assert_str_eq(run(BUILD "--out out").err, "");
}
END_TEST

START_TEST(dots_after_a_missing_folder_lead_where_they_say)
{
    must_run("mkdir art && echo thud > art/jump.ogg && ln -s art link");
    struct outcome refused = run("atlasd build art --profile full --out new/../link");
    ck_assert_int_eq(refused.status, 2);
    assert_contains(refused.err, "cannot be the art folder");
    ck_assert_str_eq(must_run("ls -A art"), "jump.ogg\n");
    must_run("atlasd build art --profile full --out new/../out/./game/.");
    must_run("test -f out/game/index.json && test ! -e new");
}
END_TEST

START_TEST(the_number_of_jobs_does_not_change_what_is_written)
{
    save_art();
    must_run(BUILD "--out one --jobs 1 && " BUILD "--out five --jobs 5 && diff -r one five");
}
END_TEST

static const char *const bad_jobs[] = { "0", "-1", "2x", "1.5", "1025", "99999999999999999999" };

START_TEST(a_bad_number_of_jobs_is_refused)
{
    struct outcome build = run(text_of("mkdir art && " BUILD "--out out --jobs %s", bad_jobs[_i]));
    ck_assert_int_eq(build.status, 2);
    ck_assert_ptr_nonnull(strstr(build.err, "--jobs takes a whole number from 1 to 1024"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_number_of_jobs_does_not_change_what_is_written);
    tcase_add_loop_test(tests, a_bad_number_of_jobs_is_refused, 0, COUNT_OF(bad_jobs));
    tcase_add_test(tests, a_build_of_no_art_says_so);
    tcase_add_test(tests, optimize_gives_the_same_texels_in_fewer_bytes);
    tcase_add_loop_test(tests, switching_optimize_is_noticed_and_rewrites_the_pages, 0, 2);
    tcase_add_test(tests, formats_that_share_a_page_link_to_one_file);
    tcase_add_test(tests, only_changed_files_are_replaced_and_never_in_place);
    tcase_add_test(tests, a_dropped_format_goes_but_for_what_others_put_there);
    tcase_add_test(tests, stale_files_are_not_removed_through_a_link);
    tcase_add_loop_test(tests, check_is_right_with_any_store_and_writes_nothing, 0,
                        COUNT_OF(changes));
    tcase_add_test(tests, suffix_lays_twins_into_one_folder);
    tcase_add_test(tests, watch_keeps_the_folder_as_a_fresh_build_would_write_it);
    tcase_add_test(tests, watch_ends_if_it_cannot_make_the_folder);
    tcase_add_test(tests, dots_after_a_missing_folder_lead_where_they_say);
}
