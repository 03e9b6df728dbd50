/* atlasd.exe with drives, shares, long and short names, and a disk that ignores case. */
#include "tests/support/expect.h"

#define BUILD "atlasd build --profile full --format native,cocos "
#define DEVICES "\"$WINEPREFIX/dosdevices\""

/* The folders p, q and share become P:, Q: and \\server\share. */
static void map_drives(void)
{
    must_run("mkdir -p p q share " DEVICES "/unc/server && ln -sfn \"$PWD/p\" " DEVICES "/p: && "
             "ln -sfn \"$PWD/q\" " DEVICES "/q: && ln -sfn \"$PWD/share\" " DEVICES
             "/unc/server/share");
}

static const char *built_frames(const char *out)
{
    return frame_names(built_manifest(text_of("%s/full/native", out)));
}

static const char *short_name_of_only_folder(void)
{
    const char *line = must_run("wine cmd /c dir /x p | grep -o '[^ ]*~[^ ]*'");
    return text_of("%.*s", (int)strcspn(line, "\n"), line);
}

START_TEST(every_spelling_of_a_root_has_one_store)
{
    map_drives();
    save_sprite("p/All the art/a.png", 1, 8, 8);
    const char *const roots[] = { "All the art", "p:ALL THE ART\\", "\\all the art.",
                                  "\\\\?\\P:\\All the art", short_name_of_only_folder() };
    for (int i = 0; i < COUNT_OF(roots); i++)
        must_run(text_of("cd p && " BUILD "'%s' --out 'q:\\%s'", roots[i], i % 2 ? "OUT" : "out"));
    ck_assert_str_eq(built_frames("q/out"), "a.png");
    ck_assert_str_eq(must_run("find . -name index.db | wc -l"), "1\n");
}
END_TEST

START_TEST(a_whole_drive_and_a_whole_share_are_served)
{
    map_drives();
    save_sprite("q/ui/a.png", 1, 8, 8);
    save_sprite("q/$RECYCLE.BIN/b.png", 2, 8, 8);
    save_sprite("share/fx/c.png", 3, 8, 8);
    write_text("q/atlasd.json", "{\"rules\": [{\"glob\": \"FX\\\\draft*\", \"ignore\": true}]}");
    save_sprite("share/fx/draft.png", 4, 8, 8);
    struct daemon *atlasd = daemon_start("'q:\\' '\\\\server\\share\\' --store 'Q:\\Cache'");
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    ck_assert_str_eq(frame_names(manifest), "fx/c.png ui/a.png");
    assert_json(json_at(manifest, "files"), "{}");
    assert_served(atlasd, "ui/a.png", save_sprite("q/ui/a.png", 5, 8, 8));
    assert_served(atlasd, "d.png", save_sprite("share/d.png", 6, 8, 8));

    write_text("q/ui/resize.data", "glob=A.PNG:ignore=yes");
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "full")), "d.png fx/c.png");
}
END_TEST

START_TEST(a_config_names_roots_on_other_drives)
{
    map_drives();
    save_sprite("p/art/a.png", 1, 8, 8);
    save_sprite("p/game/more/b.png", 2, 8, 8);
    save_sprite("q/c.png", 3, 8, 8);
    save_sprite("share/d.png", 4, 8, 8);
    write_text("p/game/atlasd.json",
               "{\"roots\": [\"\\\\Art\", \"MORE\\\\\", \"q:/\", \"//server/share\"]}");
    must_run(BUILD "--config 'p:\\game\\atlasd.json' --out out");
    ck_assert_str_eq(built_frames("out"), "a.png b.png c.png d.png");
}
END_TEST

static const struct {
    const char *options, *refusal;
} misplaced[] = {
    { "--out 'p:\\ART\\'", "cannot be the art folder P:\\art itself" },
    { "--out out --store '\\\\?\\p:\\Art'", "cannot be the art folder P:\\art itself" },
    { "--out 'P:\\ART\\UI'", "P:\\art\\ui holds art" },
    { "--out 'Q:\\con\\built'", "for a device" },
    { "--out out --store 'Q:\\a?b'", "allows no ?" },
};

START_TEST(no_spelling_lets_a_build_write_where_it_must_not)
{
    map_drives();
    save_sprite("p/art/a.png", 1, 8, 8);
    save_sprite("p/art/ui/b.png", 2, 8, 8);
    struct outcome outcome = run(text_of(BUILD "'P:\\art' %s", misplaced[_i].options));
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, misplaced[_i].refusal);
    ck_assert_str_eq(must_run("find p q -type f | wc -l"), "2\n");
}
END_TEST

static void assert_builds_as_on_linux(void)
{
    must_run(BUILD "art --out out && rm -rf clean && " LINUX_ATLASD
                   " build art --profile full --format native,cocos --out clean");
    must_run("diff -r clean out");
}

START_TEST(a_rename_of_case_alone_reaches_the_output)
{
    const char *part =
        "дом дом дом дом дом дом дом дом дом дом дом дом дом дом дом дом дом дом дом";
    write_text(text_of("art/%s/%s/%s/%s/long.txt", part, part, part, part), "long");
    save_sprite("art/UI/a.png", 1, 8, 8);
    write_text("art/Sounds/Boom.ogg", "same");
    write_text("art/Levels/one.txt", "gone");
    write_text("art/É.txt", "old");
    assert_builds_as_on_linux();
    must_run("cd art && mv UI ui && mv Sounds sounds && mv sounds/Boom.ogg sounds/boom.OGG && "
             "rm -r Levels É.txt");
    write_text("art/levels/two.txt", "come");
    write_text("art/é.txt", "new");
    assert_builds_as_on_linux();
}
END_TEST

START_TEST(a_rename_of_case_alone_reaches_the_served_name)
{
    struct picture picture = save_sprite("art/ui/Hero.png", 1, 8, 8);
    struct daemon *atlasd = daemon_start(_i ? "art --poll" : "art");
    assert_served(atlasd, "ui/Hero.png", picture);
    must_run("mv art/ui/Hero.png art/ui/hero.png");
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "full")), "ui/hero.png");
    must_run("mv art/ui art/UI");
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "full")), "UI/hero.png");
    assert_served(atlasd, "UI/hero.png", save_sprite("art/UI/hero.png", 2, 8, 8));
}
END_TEST

START_TEST(an_output_that_windows_cannot_hold_is_an_error)
{
    save_sprite("art/a.png", 1, 8, 8);
    write_text("art/resize.data", "atlas=what?");
    struct outcome outcome = run(BUILD "art --out out");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "what?0.png: cannot be written, since Windows allows no ?");
    ck_assert_str_eq(built_frames("out"), "a.png");
}
END_TEST

START_TEST(art_that_windows_cannot_open_is_an_error)
{
    static const char *const names[] = { "x:y.png", "a\\b.png", "q?.png" };
    save_sprite("art/a.png", 1, 8, 8);
    write_text("art/a.png:Zone.Identifier", "");
    for (int i = 0; i < COUNT_OF(names); i++)
        save_sprite(text_of("art/%s", names[i]), 2, 8, 8);
    struct outcome outcome = run(BUILD "art --out out");
    ck_assert_int_eq(outcome.status, 1);
    for (int i = 0; i < COUNT_OF(names); i++)
        assert_contains(outcome.err,
                        text_of("%s: cannot be read, since Windows allows no", names[i]));
    assert_lacks(outcome.err, "Zone");
}
END_TEST

START_TEST(no_address_or_list_leads_out_by_a_backslash)
{
    static const char *const names[] = { "..%5Csecret.txt", "a.txt::$DATA", "A.TXT",
                                         "a.txt.",          "con",          "Z:secret.txt" };
    write_text("secret.txt", "secret");
    write_text("art/a.txt", "art");
    struct daemon *atlasd = daemon_start("art");
    daemon_sync(atlasd);
    ck_assert_str_eq(http_body(atlasd, "/v1/p/full/files/a.txt").data, "art");
    for (int i = 0; i < COUNT_OF(names); i++)
        ck_assert_int_eq(http_get(atlasd, text_of("/v1/p/full/files/%s", names[i])).status, 404);

    write_text("out/.atlasd-files", "{\"..\\\\secret.txt\": true}");
    must_run(BUILD "art --out out && test -f secret.txt");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_spelling_of_a_root_has_one_store);
    tcase_add_test(tests, a_whole_drive_and_a_whole_share_are_served);
    tcase_add_test(tests, a_config_names_roots_on_other_drives);
    tcase_add_loop_test(tests, no_spelling_lets_a_build_write_where_it_must_not, 0,
                        COUNT_OF(misplaced));
    tcase_add_test(tests, a_rename_of_case_alone_reaches_the_output);
    tcase_add_loop_test(tests, a_rename_of_case_alone_reaches_the_served_name, 0, 2);
    tcase_add_test(tests, an_output_that_windows_cannot_hold_is_an_error);
    tcase_add_test(tests, art_that_windows_cannot_open_is_an_error);
    tcase_add_test(tests, no_address_or_list_leads_out_by_a_backslash);
}
