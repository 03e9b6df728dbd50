/* Named animations over a grid's cells and over numbered frames. */
#include "tests/support/expect.h"

static json_t *animation(struct daemon *atlasd, const char *name)
{
    return json_at(daemon_manifest(atlasd, "full"), "atlases", "main", "animations", name);
}

static void assert_plays(struct daemon *atlasd, const char *name, const char *frames,
                         const char *durations)
{
    json_t *found = animation(atlasd, name);
    ck_assert_str_eq(json_text(json_at(found, "frames")), frames);
    ck_assert_str_eq(json_text(json_at(found, "durations")), durations);
}

START_TEST(cells_make_animations_that_follow_the_rule)
{
    save_sprite("art/a.png", 1, 32, 16);
    write_text("art/resize.data",
               "glob=a.png:grid=8x8:fps=20:animations=idle 0-1, hit 7-6 2,2 25fps, still 3\n");
    struct daemon *atlasd = daemon_start("art");
    assert_plays(atlasd, "a/idle", "[\"a.png#0\",\"a.png#1\"]", "[50,50]");
    assert_plays(atlasd, "a/hit", "[\"a.png#7\",\"a.png#6\",\"a.png#2\",\"a.png#2\"]",
                 "[40,40,40,40]");
    assert_plays(atlasd, "a/still", "[\"a.png#3\"]", "[50]");
    ck_assert(animation(atlasd, "a"));
    assert_contains(http_body(atlasd, "/v1/p/full/pixi/main.json").data, "\"a/hit\":[\"a.png#7\"");

    write_text("art/resize.data", "glob=a.png:grid=8x8:animation=no:animations=idle 4 5\n");
    assert_plays(atlasd, "a/idle", "[\"a.png#4\",\"a.png#5\"]", "[100,100]");
    ck_assert(!animation(atlasd, "a/hit") && !animation(atlasd, "a"));

    write_text("art/resize.data", "glob=a.png:grid=8x8:animations=idle 0-1, run 6-8\n");
    const char *error = json_text(error_for(daemon_manifest(atlasd, "full"), "a.png"));
    assert_contains(error, "needs cell 8");
    assert_contains(error, "from 0 to 7");
    ck_assert(animation(atlasd, "a/idle") && !animation(atlasd, "a/run"));
    ck_assert_int_eq(run("atlasd build art --profile full --out out").status, 1);

    write_text("art/resize.data", "glob=a.png:animations=idle 0-1\n");
    assert_contains(json_text(error_for(daemon_manifest(atlasd, "full"), "a.png")), "a grid");
    write_text("art/resize.data", "");
    assert_no_errors(daemon_manifest(atlasd, "full"));
}
END_TEST

START_TEST(numbered_frames_make_animations_as_they_come_and_go)
{
    write_text("art/atlasd.json",
               "{\"rules\": [{\"glob\": \"b_*\", \"animations\": [\"up 9-10 5fps\", \"on 9\"]}]}");
    save_sprite("art/b_09.png", 1, 8, 8);
    struct daemon *atlasd = daemon_start("art");
    assert_contains(json_text(error_for(daemon_manifest(atlasd, "full"), "b_09.png")), "frame 10");
    save_sprite("art/b_10.png", 2, 8, 8);
    assert_no_errors(daemon_manifest(atlasd, "full"));
    assert_plays(atlasd, "b/up", "[\"b_09.png\",\"b_10.png\"]", "[200,200]");
    must_run("atlasd build art --profile full --format pixi,phaser --out out && "
             "grep -rq b/up out/full/pixi && grep -rq b/up out/full/phaser");
    must_run("rm art/b_09.png");
    ck_assert(!animation(atlasd, "b/up") && !animation(atlasd, "b/on"));
}
END_TEST

START_TEST(a_value_that_cannot_be_read_is_an_error)
{
    static const char *const values[] = { "",         "0-3",        "idle",     "idle 0-",
                                          "a 1, a 2", "a 0-999999", "a 1 0fps", "a 1 @12" };
    save_sprite("art/a.png", 1, 8, 8);
    struct daemon *atlasd = daemon_start("art");
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        write_text("art/resize.data", text_of("animations=%s\n", values[i]));
        assert_contains(json_text(error_for(daemon_manifest(atlasd, "full"), "resize.data")),
                        "animations must be");
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, cells_make_animations_that_follow_the_rule);
    tcase_add_test(tests, numbered_frames_make_animations_as_they_come_and_go);
    tcase_add_test(tests, a_value_that_cannot_be_read_is_an_error);
}
