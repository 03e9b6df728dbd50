/* Wherever the output, the store and the log are put, the art and others' files stay as they are.
 */
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "tests/support/expect.h"

#define BUILD "atlasd build --profile full "
#define SERVE "timeout 20 atlasd serve --listen 127.0.0.1:0 "

static void save_art(const char *root)
{
    save_sprite(text_of("%s/ui/ok.png", root), 1, 12, 12);
    write_text(text_of("%s/sounds/jump.ogg", root), "boing");
    write_text(text_of("%s/score.txt", root), "100\n");
}

static const char *state_of(const char *folder)
{
    return must_run(text_of("find %s ! -type d -printf '%%p %%i %%s %%C@\\n' | sort", folder));
}

static void assert_refused(const char *command, int status, const char *cause, const char *folder)
{
    const char *before = state_of(folder);
    struct outcome outcome = run(command);
    ck_assert_msg(outcome.status == status, "%s: %d: %s", command, outcome.status, outcome.err);
    assert_contains(outcome.err, cause);
    ck_assert_str_eq(state_of(folder), before);
}

static const struct {
    const char *root, *command, *cause;
} refusals[] = {
    { "top/pixi", BUILD "top/pixi --format pixi --suffix --out top", "in the art folder" },
    { "top/objects", "cd top && " BUILD "objects --out .", "in the art folder" },
    { "top/full", BUILD "top/full --format phaser --out top", "in the art folder" },
    { "top/full", "ln -s top way && " BUILD "top/full --out way", "in the art folder" },
    { "top", BUILD "top --out top/ui", "holds art, such as ok.png" },
    { "top", BUILD "top --out top/sounds --watch", "holds art, such as jump.ogg" },
    { "top", "ln -s top/ui way && " BUILD "top --out way", "holds art" },
    { "top", BUILD "top --out out --store top/ui", "holds art" },
    { "top/objects", BUILD "top/objects --out out --store top", "in the art folder" },
    { "top", "mkdir s && ln -s ../top/ui s/objects && " SERVE "top --store s",
      "in the art folder" },
    { "top", BUILD "top --out same --store same", "store" },
    { "top", BUILD "top --out out --store out/objects", "in the store" },
    { "top", "mkdir s && echo mine > s/index.db && " SERVE "top --store s", "is no store" },
    { "top", SERVE "top --log-file top/sounds/jump.ogg", "is part of the art" },
    { "top", "echo '{\"roots\": \"top\"}' > atlasd.json && " BUILD "top/sounds --out top/ui",
      "holds art" },
};

START_TEST(a_place_that_would_harm_the_art_is_refused)
{
    save_art(refusals[_i].root);
    assert_refused(refusals[_i].command, 2, refusals[_i].cause, "top");
}
END_TEST

START_TEST(a_file_of_the_art_that_holds_a_number_is_no_pid_file)
{
    save_art("art");
    assert_refused(SERVE "art --pid-file art/score.txt", 1, "is part of the art", "art");
}
END_TEST

START_TEST(output_round_a_root_works_where_it_keeps_out_of_it)
{
    save_art("assets/pixi");
    const char *before = state_of("assets/pixi");
    must_run(BUILD "assets/pixi --format native,pixi --out assets");
    must_run("cmp assets/full/pixi/sounds/jump.ogg assets/pixi/sounds/jump.ogg");
    must_run(BUILD "assets/pixi --format phaser --suffix --out assets && test ! -e assets/full");
    ck_assert_str_eq(state_of("assets/pixi"), before);
}
END_TEST

START_TEST(art_that_a_list_names_is_neither_replaced_nor_removed)
{
    save_art("art");
    must_run(BUILD "art --format pixi --suffix --out assets");
    const char *before = state_of("assets/pixi/sounds");
    struct outcome outcome =
        run(BUILD "assets/pixi/sounds art --format pixi --suffix --out assets");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "would be written in an art folder");
    must_run(BUILD "assets/pixi/sounds --out assets");
    ck_assert_str_eq(state_of("assets/pixi/sounds"), before);
    assert_lacks(read_file("assets/.atlasd-files").data, "pixi/");
}
END_TEST

START_TEST(a_built_folder_in_a_root_may_hold_a_web_page_but_no_picture)
{
    save_art("art");
    must_run(BUILD "art --out art/out && echo hi > art/out/index.html && " BUILD
                   "art --out art/out");
    save_sprite("art/out/mine.png", 2, 8, 8);
    assert_refused(BUILD "art --out art/out", 2, "such as mine.png", "art");
}
END_TEST

START_TEST(a_file_that_equals_an_output_serves_and_stays_its_owners)
{
#define TWINS BUILD "art --format phaser,pixi --suffix --out out"
    save_art("art");
    write_text("out/phaser/sounds/jump.ogg", "boing");
    write_text("out/pixi/score.txt", "100\n");
    const char *mine = "out/phaser/sounds/jump.ogg out/pixi/score.txt";
    const char *before = state_of(mine);
    must_run(TWINS " && " TWINS " --check && " BUILD "art --out out");
    ck_assert_str_eq(state_of(mine), before);
    must_run(TWINS " && rm out/pixi/score.txt && " TWINS " && test -f out/pixi/score.txt");
}
END_TEST

START_TEST(a_stale_file_that_someone_has_replaced_stays)
{
    save_art("art");
    must_run(BUILD "art --format pixi --out out && echo mine > out/full/pixi/score.txt");
    assert_contains(run(BUILD "art --out out").err, "score.txt: is no longer built, but stays");
    ck_assert_str_eq(must_run("find out/full/pixi -type f -exec cat {} +"), "mine\n");
}
END_TEST

static const char *const emptyings[] = { "true", "mkdir art/ui", "echo {} > art/atlasd.json" };

START_TEST(an_empty_root_is_refused_and_the_folder_stays)
{
    save_art("art");
    must_run(text_of(BUILD "art --out out && rm -r art/* && %s", emptyings[_i]));
    assert_refused(BUILD "art --out out", 1, "found no art", "out");
}
END_TEST

START_TEST(one_empty_root_of_two_is_refused_unless_it_is_meant_to_be)
{
    save_art("art");
    write_text("share/theme.ogg", "la");
    must_run(BUILD "art share --out out && rm share/*");
    assert_refused(BUILD "art share --out out", 1, "share", "out");
    must_run("touch share/.keep && " BUILD "art share --out out");
}
END_TEST

START_TEST(a_watched_root_that_empties_leaves_the_folder)
{
    write_text("art/sounds/jump.ogg", "boing");
    must_run("set -e; mkfifo lines; " BUILD "art --out out --watch > lines 2>&1 &\n"
             "trap \"kill $!\" EXIT; exec 3< lines\n"
             "timeout 30 grep -q 'out: changed' <&3; cp -r out before; mv art/sounds gone\n"
             "timeout 30 grep -q 'found no art' <&3; diff -r out before");
}
END_TEST

START_TEST(a_second_build_into_one_folder_waits)
{
    save_art("art");
    must_run("mkdir out");
    int first = open("out", O_RDONLY | O_CLOEXEC);
    ck_assert_int_eq(flock(first, LOCK_EX), 0);
    pid_t builds[] = { run_in_background(BUILD "art --out out 2> a"),
                       run_in_background(BUILD "art --out out --profile half 2> b") };
    must_run(
        "timeout 30 sh -c 'until grep -qs waiting a && grep -qs waiting b; do sleep 0.01; done'");
    ck_assert_str_eq(must_run("ls -A out"), "");
    close(first);
    ck_assert_int_eq(exit_status_of(builds[0]), 0);
    ck_assert_int_eq(exit_status_of(builds[1]), 0);
    must_run(BUILD "art --out out --check || " BUILD "art --out out --profile half --check");
}
END_TEST

START_TEST(a_store_in_a_root_is_no_art_for_other_commands)
{
    save_art("art");
    struct daemon *atlasd = daemon_start("art --store art/kept");
    daemon_manifest(atlasd, "full");
    must_run(BUILD "art --out out");
    ck_assert_uint_eq(json_object_size(json_at(built_manifest("out/full/native"), "files")), 2);
}
END_TEST

START_TEST(pull_keeps_out_of_the_art)
{
    save_art("top/objects");
    struct daemon *atlasd = daemon_start("top/objects");
    const char *pull = text_of("atlasctl --url %s pull ", atlasd->url);
    must_run("mkdir linked && ln -s ../top/objects/ui linked/objects");
    const char *const folders[] = { "top", "top/objects", "top/objects/ui", "linked/objects" };
    for (int i = 0; i < COUNT_OF(folders); i++)
        assert_refused(text_of("%s%s", pull, folders[i]), 1, "the daemon's art", "top");
    assert_refused(text_of("%slinked", pull), 1, "through a link", "top");
    must_run(text_of("%stop/objects/new && %stop/objects/new && %sout", pull, pull, pull));
    must_run("rm -r top/objects/*");
    assert_refused(text_of("%sout", pull), 1, "has no art", "out");
}
END_TEST

static const char *store_of(const char *root)
{
    return must_run(text_of("printf %%s $(dirname $(grep -l /%s cache/atlasd/*/folders))", root));
}

START_TEST(default_stores_of_folders_that_are_gone_are_cleared)
{
    const char *const roots[] = { "kept", "gone", "busy", "mixed" };
    const char *stores[COUNT_OF(roots)];
    for (int i = 0; i < COUNT_OF(roots); i++) {
        save_art(roots[i]);
        must_run(text_of(BUILD "%s --out out%d", roots[i], i));
        stores[i] = store_of(roots[i]);
    }
    int user = open(text_of("%s/lock", stores[2]), O_RDWR | O_CLOEXEC);
    ck_assert_int_eq(flock(user, LOCK_EX), 0);
    write_text(text_of("%s/objects/mine.txt", stores[3]), "mine");
    must_run(text_of("cp -r %s cache/atlasd/saved && rm -r gone busy mixed", stores[1]));

    must_run(BUILD "kept --out other");
    must_run(text_of("test -f %s/index.db -a ! -e %s -a -f %s/index.db", stores[0], stores[1],
                     stores[2]));
    must_run("test -f cache/atlasd/saved/index.db");
    ck_assert_str_eq(must_run(text_of("find %s -type f -printf %%f", stores[3])), "mine.txt");
    close(user);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_place_that_would_harm_the_art_is_refused, 0, COUNT_OF(refusals));
    tcase_add_test(tests, a_file_of_the_art_that_holds_a_number_is_no_pid_file);
    tcase_add_test(tests, output_round_a_root_works_where_it_keeps_out_of_it);
    tcase_add_test(tests, art_that_a_list_names_is_neither_replaced_nor_removed);
    tcase_add_test(tests, a_built_folder_in_a_root_may_hold_a_web_page_but_no_picture);
    tcase_add_test(tests, a_file_that_equals_an_output_serves_and_stays_its_owners);
    tcase_add_test(tests, a_stale_file_that_someone_has_replaced_stays);
    tcase_add_loop_test(tests, an_empty_root_is_refused_and_the_folder_stays, 0,
                        sizeof emptyings / sizeof(const char *));
    tcase_add_test(tests, one_empty_root_of_two_is_refused_unless_it_is_meant_to_be);
    tcase_add_test(tests, a_watched_root_that_empties_leaves_the_folder);
    tcase_add_test(tests, a_second_build_into_one_folder_waits);
    tcase_add_test(tests, a_store_in_a_root_is_no_art_for_other_commands);
    tcase_add_test(tests, pull_keeps_out_of_the_art);
    tcase_add_test(tests, default_stores_of_folders_that_are_gone_are_cleared);
}
