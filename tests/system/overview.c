/* The lines that `build` ends with, and that `serve` and /v1/status have too. */
#include <sched.h>
#include <unistd.h>

#include "tests/support/expect.h"

#define BUILD "atlasd build art --profile full,max=64 --out out"

static void make_art(void)
{
    write_text("art/rig/owl.atlas", "owl.png\n");
    save_sprite("art/rig/owl.png", 1, 8, 8);
    for (int i = 0; i < 24; i++)
        save_sprite(text_of("art/tiles/%c.png", 'a' + i), i, 60, 60);
    must_run("cd art; echo 8BPS | tee a.psd b.psd c.psd d.psd; echo 'int x;' > main.c");
    write_text("atlasd.json", "{\"rules\": [{\"glob\": \"*.gif\", \"trim\": false}]}");
}

static void assert_overview(const char *text)
{
    assert_contains(text, "/atlasd.json");
    assert_contains(text, "full,max=64: 2 atlases, 25 frames, 25 pages, 2 files");
    assert_contains(text, "passed over, 4 (an editor's own file): a.psd, b.psd, c.psd and 1 more");
    assert_contains(text, "passed over, 1 (compiled code, or a file of its build): main.c");
    assert_contains(text, "rig/owl.png (named by rig/owl.atlas)");
    assert_contains(text, "glob=rig/owl.png:as=file");
    assert_contains(text, "atlas={dir} would split tiles (24 pages)");
}

START_TEST(a_build_sums_up_even_when_it_has_nothing_to_do)
{
    make_art();
    assert_overview(must_run(BUILD));
    struct outcome again = run(BUILD);
    assert_overview(again.out);
    assert_contains(again.out, "out: up to date");
    assert_contains(again.err, "matches no file");

    write_text("art/resize.data", "glob=rig/owl.png:as=file");
    must_run("rm atlasd.json");
    const char *chosen = must_run(BUILD);
    assert_contains(chosen, "config: none");
    assert_lacks(chosen, "twice");
}
END_TEST

START_TEST(a_daemon_says_the_same)
{
    make_art();
    struct daemon *atlasd = daemon_start("art");
    daemon_manifest(atlasd, "full,max=64");
    assert_overview(json_text(json_at(http_json(atlasd, "/v1/status"), "summary")));
    daemon_sync(atlasd);
    assert_overview(daemon_log(atlasd));
}
END_TEST

/* On one CPU, the thread that answers often runs before the one that published has gone on. */
START_TEST(the_status_is_never_behind_a_manifest)
{
    must_run(text_of("taskset -cp %d %d", sched_getcpu(), getpid()));
    save_sprite("art/a.png", 1, 8, 8);
    struct daemon *atlasd = daemon_start("art");
    for (int i = 1; i <= 12; i++) {
        http_body(atlasd, text_of("/v1/p/full,padding=%d/manifest", 2 * i));
        ck_assert_int_eq(json_array_size(json_at(http_json(atlasd, "/v1/status"), "profiles")), i);
    }
}
END_TEST

START_TEST(a_built_folder_in_a_root_is_listed)
{
    save_sprite("project/art/a.png", 1, 8, 8);
    must_run("atlasd build project/art --profile full --out project/dist");
    assert_contains(must_run("atlasd build project --profile full --out out"),
                    "all of which is left out): dist/.atlasd-files");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_build_sums_up_even_when_it_has_nothing_to_do);
    tcase_add_test(tests, a_daemon_says_the_same);
    tcase_add_test(tests, the_status_is_never_behind_a_manifest);
    tcase_add_test(tests, a_built_folder_in_a_root_is_listed);
}
