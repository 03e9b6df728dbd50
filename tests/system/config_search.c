/* Which config a root gets, and what is said of one that cannot be read. */
#include "tests/support/expect.h"

#define RULED(atlas) "{\"rules\": [{\"atlas\": \"" atlas "\"}]}"

/* Builds from that folder, and gives the atlas that the sprite went to. */
static const char *atlas_from(const char *folder, const char *root)
{
    must_run(text_of("top=$PWD && mkdir -p %s && cd %s && atlasd build %s --profile full "
                     "--out \"$top/out\"",
                     folder, folder, root));
    json_t *atlases = json_at(built_manifest("out/full/native"), "atlases");
    return json_object_iter_key(json_object_iter(atlases));
}

START_TEST(a_root_finds_one_config_wherever_the_command_runs)
{
    save_sprite("game/data/art/a.png", 1, 8, 8);
    write_text("game/atlasd.json", RULED("game"));
    write_text("other/atlasd.json", RULED("other"));
    must_run("ln -s game/data/art way");
    ck_assert_str_eq(atlas_from("game", "data/art"), "game");
    ck_assert_str_eq(atlas_from(".", "game/data/art/"), "game");
    ck_assert_str_eq(atlas_from(".", "way"), "game");
    ck_assert_str_eq(atlas_from("game/data/art", "."), "game");
    ck_assert_str_eq(atlas_from("other", "../game/data/art"), "game");
    write_text("game/data/atlasd.json", RULED("nearer"));
    ck_assert_str_eq(atlas_from("game", "data/art"), "nearer");
}
END_TEST

START_TEST(a_root_without_one_takes_that_of_the_project_that_uses_it)
{
    save_sprite("share/art/a.png", 1, 8, 8);
    write_text("game/atlasd.json", RULED("game"));
    write_text("other/atlasd.json", "{\"roots\": \"art\", \"rules\": [{\"atlas\": \"other\"}]}");
    must_run("ln -s ../share/art game/art");
    ck_assert_str_eq(atlas_from("game", "../share/art"), "game");
    ck_assert_str_eq(atlas_from("other", "../game/art"), "game");
    ck_assert_str_eq(atlas_from("other", "../share/art"), "main");
}
END_TEST

START_TEST(a_later_root_brings_its_config_if_the_first_has_none)
{
    save_sprite("mod/a.png", 1, 8, 8);
    save_sprite("game/art/a.png", 2, 8, 8);
    write_text("game/atlasd.json", RULED("game"));
    ck_assert_str_eq(atlas_from(".", "mod game/art"), "game");
}
END_TEST

START_TEST(a_config_that_is_a_link_to_nothing_is_an_error)
{
    save_sprite("art/a.png", 1, 8, 8);
    struct outcome outcome =
        run("ln -s gone atlasd.json && atlasd build art --profile full --out o");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "atlasd.json: cannot be opened");
}
END_TEST

START_TEST(a_name_is_the_same_however_its_accents_are_written)
{
    save_sprite("art/a.png", 1, 8, 8);
    write_text("atlasd.json", RULED("he\xcc\x81ros"));
    ck_assert_str_eq(atlas_from(".", "art"), "h\xc3\xa9ros");
}
END_TEST

START_TEST(a_config_in_a_folder_that_all_users_share_is_nobodys)
{
    save_sprite("tmp/art/a.png", 1, 8, 8);
    write_text("tmp/atlasd.json", RULED("planted"));
    must_run("chmod 1777 tmp");
    ck_assert_str_eq(atlas_from(".", "tmp/art"), "main");
}
END_TEST

START_TEST(a_running_daemon_follows_the_nearest_config_as_they_come_and_go)
{
    static const char *const steps[][2] = {
        { "echo '" RULED("game") "' > game/atlasd.json", "game" },
        { "echo '" RULED("edited") "' > game/atlasd.json", "edited" },
        { "echo '" RULED("own") "' > game/art/atlasd.json", "own" },
        { "rm game/art/atlasd.json", "edited" },
        { "rm game/atlasd.json", "main" },
    };
    save_sprite("game/art/a.png", 1, 8, 8);
    struct daemon *atlasd = daemon_start(_i ? "game/art --poll" : "game/art");
    manifest_frame(daemon_manifest(atlasd, "full"), "main", "a.png");
    for (int i = 0; i < COUNT_OF(steps); i++) {
        must_run(steps[i][0]);
        json_t *manifest = daemon_manifest(atlasd, "full");
        manifest_frame(manifest, steps[i][1], "a.png");
        assert_json(json_at(manifest, "files"), "{}");
    }
}
END_TEST

static const struct {
    const char *text, *encoding, *message;
} mistakes[] = {
    { "{\n  // fast\n  \"poll\": true\n}", "UTF-8", ":2: not valid JSON: it cannot have comments" },
    { "/* ours */ {}", "UTF-8", ":1: not valid JSON: it cannot have comments" },
    { "{\"poll\": true # why\n}", "UTF-8", "cannot have comments" },
    { "{}\n// end", "UTF-8", ":2: not valid JSON: it cannot have comments" },
    { "{\r\n  \"poll\": true,\r\n}", "UTF-8", ":2: not valid JSON: remove the trailing comma" },
    { "{\"warm\": [\"full\", ]}", "UTF-8", "trailing comma before the ]" },
    { "", "UTF-8", "is empty" },
    { "{\"rules\": [{\"fps\": null}]}", "UTF-8", "\"fps\" must be given a value" },
    { "{'poll': true}", "UTF-8", "double quotes" },
    { "{\"roots\": \"game\\art\"}", "UTF-8", "write / or" },
    { "{\"poll\": true}", "UTF-16", "UTF-16" },
    { "{\"poll\": true}", "UTF-16BE", "UTF-16" },
    { "{\"roots\": \"d\xc3\xa9sert\"}", "LATIN1", "save it as UTF-8" },
    { "{\"rules\": [{\"foo\": 1}]}", "UTF-8", "unknown key \"foo\"; the keys are" },
    { "{\"rules\": [{\"compres\": 1}]}", "UTF-8", "the nearest is \"compression\"" },
};

START_TEST(a_mistake_in_the_config_is_named)
{
    write_text("typed", mistakes[_i].text);
    struct outcome outcome = run(text_of("mkdir art && iconv -f UTF-8 -t %s typed > atlasd.json && "
                                         "atlasd build art --profile full --out out",
                                         mistakes[_i].encoding));
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, mistakes[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_root_finds_one_config_wherever_the_command_runs);
    tcase_add_test(tests, a_root_without_one_takes_that_of_the_project_that_uses_it);
    tcase_add_test(tests, a_later_root_brings_its_config_if_the_first_has_none);
    tcase_add_test(tests, a_config_that_is_a_link_to_nothing_is_an_error);
    tcase_add_test(tests, a_name_is_the_same_however_its_accents_are_written);
    tcase_add_test(tests, a_config_in_a_folder_that_all_users_share_is_nobodys);
    tcase_add_loop_test(tests, a_running_daemon_follows_the_nearest_config_as_they_come_and_go, 0,
                        2);
    tcase_add_loop_test(tests, a_mistake_in_the_config_is_named, 0, COUNT_OF(mistakes));
}
