/* One config and one tree mean the same on every system, and names that some system cannot hold
 * are reported on all. */
#include "tests/support/expect.h"

#define BUILD "atlasd build --out out --profile full --format native,cocos"
#define COMPOSED "\xc3\xa9lan"
#define DECOMPOSED "e\xcc\x81lan"

static const char *built_frames(void)
{
    return frame_names(built_manifest("out/full/native"));
}

static int count_of(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

START_TEST(a_root_may_be_written_as_on_windows)
{
    static const char *const roots[] = { "art\\\\" DECOMPOSED, "Art/\xc3\x89LAN/",
                                         ".\\\\ART\\\\..\\\\art\\\\" COMPOSED "\\\\" };
    save_sprite("art/" DECOMPOSED "/a.png", 1, 8, 8);
    write_text("atlasd.json", text_of("{\"roots\": [\"%s\"]}", roots[_i]));
    must_run(BUILD);
    ck_assert_str_eq(built_frames(), "a.png");
}
END_TEST

START_TEST(a_root_that_exists_as_it_is_written_is_that_folder)
{
    save_sprite("art/ui/a.png", 1, 8, 8);
    save_sprite("Art/b.png", 2, 8, 8);
    save_sprite("art\\ui/c.png", 3, 8, 8);
    save_sprite("c:d/d.png", 4, 8, 8);
    write_text("atlasd.json", "{\"roots\": [\"Art\", \"art\\\\ui\", \"c:d\"]}");
    must_run(BUILD);
    ck_assert_str_eq(built_frames(), "b.png c.png d.png");
}
END_TEST

static const struct {
    const char *member, *cause;
} bad_members[] = {
    { "\"roots\": [\"art\\ui\"]", "backslash" },
    { "\"roots\": [\"art\\tiles\"]", "backslash" },
    { "\"roots\": [\"art\\\"]", "backslash" },
    { "\"roots\": [\"art\"], \"rules\": [{\"glob\": \"a\\new\", \"ignore\": true}]", "backslash" },
    { "\"roots\": [\"C:\\\\art\"]", "only Windows" },
    { "\"roots\": [\"art\", \"d:/art\"]", "only Windows" },
    { "\"roots\": [\"\\\\\\\\server\\\\share\"]", "only Windows" },
    { "\"roots\": [\"//server/share\"]", "only Windows" },
    { "\"roots\": [\"\\\\art\"]", "only Windows" },
};

START_TEST(a_path_that_cannot_be_meant_is_explained)
{
    save_sprite("art/a.png", 1, 8, 8);
    write_text("atlasd.json", text_of("{\n%s\n}", bad_members[_i].member));
    struct outcome outcome = run(BUILD);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "atlasd.json:2: ");
    assert_contains(outcome.err, bad_members[_i].cause);
}
END_TEST

START_TEST(a_store_on_a_drive_matters_only_where_it_is_used)
{
    save_sprite("art/a.png", 1, 8, 8);
    write_text("atlasd.json", "{\"roots\": [\"art\"], \"store\": \"D:\\\\cache\"}");
    must_run(BUILD);
    assert_contains(run("atlasd verify").err, "only Windows");
}
END_TEST

START_TEST(patterns_and_references_ignore_case_accents_and_backslashes)
{
    save_sprite("art/" DECOMPOSED "/drafts/a.png", 1, 8, 8);
    save_sprite("art/" DECOMPOSED "/tiles.png", 2, 8, 8);
    save_sprite("art/b.png", 3, 8, 8);
    write_text("art/resize.data", "glob=\xc3\x89LAN\\Drafts\\:ignore=yes\n");
    write_text("art/maps/a.tsx", "<tileset tilewidth='4' tileheight='4'><image source="
                                 "'..\\\xc3\x89lan\\Tiles.png' width='8' height='8'/></tileset>");
    ck_assert_str_eq(run(BUILD " art").err, "");
    ck_assert_str_eq(built_frames(), "b.png");
    assert_contains(read_file("out/full/cocos/maps/a.tsx").data, "../" COMPOSED "/tiles.png");
}
END_TEST

START_TEST(litter_changes_no_output)
{
    static const char *const litter[] = { "Thumbs.db",
                                          "ui/THUMBS.DB",
                                          "ui/Desktop.ini",
                                          "ui/.DS_Store",
                                          "ui/._a.png",
                                          "ui/Icon\r",
                                          "$Recycle.Bin/S-1-5/a.png",
                                          "System Volume Information/WPSettings.dat" };
    save_sprite("art/ui/a.png", 1, 8, 8);
    write_text("art/levels.db", "1");
    write_text("art/resize.data", "glob=*.db:as=file\n");
    must_run(BUILD " art && mv out clean");
    for (int i = 0; i < COUNT_OF(litter); i++)
        write_text(text_of("art/%s", litter[i]), "litter");
    ck_assert_str_eq(run(BUILD " art").err, "");
    must_run("diff -r clean out");
}
END_TEST

static const struct {
    const char *first, *second, *warning;
} awkward_art[] = {
    { "ui/aux.png", NULL, "ui/aux.png: Windows keeps the name aux for a device" },
    { "ui/con/a.png", "ui/con/b.png", "ui/con: Windows keeps the name con" },
    { "ui/a:b.png", NULL, "ui/a:b.png: Windows allows no colon" },
    { "ui/old./a.png", NULL, "ui/old.: Windows allows no name to end in a dot" },
    { "ui/a.png", "ui/A.png", "ui/a.png: differs only in case from ui/A.png" },
    { "ui/Icons/a.png", "ui/icons/a.png", "ui/icons: differs only in case from ui/Icons" },
    { "ui/" COMPOSED ".png", "ui/" DECOMPOSED ".png", "ui/" COMPOSED ".png: is there twice" },
};

START_TEST(an_awkward_name_of_a_frame_is_a_warning_while_it_lasts)
{
    save_sprite("art/ui/plain.png", 1, 8, 8);
    save_sprite(text_of("art/%s", awkward_art[_i].first), 2, 8, 8);
    if (awkward_art[_i].second)
        save_sprite(text_of("art/%s", awkward_art[_i].second), 3, 8, 8);
    struct outcome outcome = run(BUILD " art");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.err, awkward_art[_i].warning);
    ck_assert_int_eq(count_of(outcome.err, "\n"), 1);

    struct daemon *atlasd = daemon_start("art");
    assert_no_errors(daemon_manifest(atlasd, "full"));
    assert_contains(daemon_log(atlasd), awkward_art[_i].warning);
    assert_contains(http_body(atlasd, "/v1/status").data, "\"path\":\"ui/");
    must_run("find art -type f ! -name plain.png -delete");
    daemon_sync(atlasd);
    assert_lacks(http_body(atlasd, "/v1/status").data, "\"path\":\"ui/");
}
END_TEST

START_TEST(awkward_atlases_profiles_and_outputs_are_warnings)
{
    save_sprite("art/a.png", 1, 8, 8);
    write_text("art/COM1.tar.gz", "1");
    write_text("atlasd.json", "{\"roots\": [\"art\"],\n\"profiles\": {\"prn\": {}, \"Half\": {}},\n"
                              "\"rules\": [{\"glob\": \"a.png\", \"atlas\": \"nul\"}]}");
    struct daemon *atlasd = daemon_start("");
    daemon_manifest(atlasd, "full");
    daemon_sync(atlasd);
    for (int pass = 0; pass < 3; pass++) {
        struct outcome outcome =
            pass ? run(BUILD " --profile prn") : (struct outcome){ .err = daemon_log(atlasd) };
        ck_assert_int_eq(outcome.status, 0);
        assert_contains(outcome.err,
                        "atlasd.json:2: a build names files after the profile \"prn\"");
        assert_contains(outcome.err, "differs only in case from \"half\"");
        assert_contains(outcome.err, "nul: some engine formats name files after this atlas");
        assert_contains(outcome.err, "COM1.tar.gz: Windows keeps");
        if (pass)
            assert_contains(outcome.err, "full/cocos/COM1.tar.gz: cannot be shipped on Windows");
    }
}
END_TEST

START_TEST(outputs_that_would_be_one_file_are_an_error)
{
    static const char *const setups[] = {
        "echo 1 >art/a.txt; echo 2 >art/A.txt",
        "echo 1 >art/DATA; mkdir art/data; echo 2 >art/data/a.txt",
        "cp art/ui/a.png art/b.png; echo glob=b.png:atlas=UI >art/resize.data",
        "echo '{\"profiles\": {\"Full\": {\"scale\": 0.5}}}' >atlasd.json",
    };
    save_sprite("art/ui/a.png", 1, 8, 8);
    must_run(setups[_i]);
    struct outcome outcome = run(_i == 3 ? BUILD " art --profile Full" : BUILD " art");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "case");
}
END_TEST

START_TEST(rules_that_notepad_has_named_are_a_warning_until_they_are_renamed)
{
    save_sprite("art/ui/a.png", 1, 8, 8);
    write_text("art/ui/resize.data.txt", "atlas=menus\r\n");
    write_text("art/ui/notes.txt", "");
    struct daemon *atlasd = daemon_start("art");
    daemon_sync(atlasd);
    json_t *warnings = json_at(http_json(atlasd, "/v1/status"), "warnings");
    ck_assert_uint_eq(json_array_size(warnings), 1);
    assert_contains(json_text(warnings), "rename it to resize.data");

    must_run("mv art/ui/resize.data.txt art/ui/resize.data");
    manifest_frame(daemon_manifest(atlasd, "full"), "menus", "ui/a.png");
    assert_json(json_at(http_json(atlasd, "/v1/status"), "warnings"), "[]");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_root_may_be_written_as_on_windows, 0, 3);
    tcase_add_test(tests, a_root_that_exists_as_it_is_written_is_that_folder);
    tcase_add_loop_test(tests, a_path_that_cannot_be_meant_is_explained, 0, COUNT_OF(bad_members));
    tcase_add_test(tests, a_store_on_a_drive_matters_only_where_it_is_used);
    tcase_add_test(tests, patterns_and_references_ignore_case_accents_and_backslashes);
    tcase_add_test(tests, rules_that_notepad_has_named_are_a_warning_until_they_are_renamed);
    tcase_add_test(tests, litter_changes_no_output);
    tcase_add_loop_test(tests, an_awkward_name_of_a_frame_is_a_warning_while_it_lasts, 0,
                        COUNT_OF(awkward_art));
    tcase_add_test(tests, awkward_atlases_profiles_and_outputs_are_warnings);
    tcase_add_loop_test(tests, outputs_that_would_be_one_file_are_an_error, 0, 4);
}
