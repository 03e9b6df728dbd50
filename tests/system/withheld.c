/* Ignored files stay in, whatever the root and however broken the rules; and a picture that fails
 * late is left out alone. */
#include "tests/support/expect.h"

#define PRIVATE "\"rules\": [{\"glob\": \"private/*\", \"ignore\": true}]"
#define BUILD(root) "atlasd build " root " --profile full --out o"

static const struct {
    const char *config, *text, *command;
    int status;
    const char *message;
} builds[] = {
    { "atlasd.json", "{\"roots\": \"art\", " PRIVATE "}", BUILD("."), 2, "pass that folder" },
    { "atlasd.json", "{\"roots\": \"art\", " PRIVATE "}", BUILD("art/private"), 2, "pass that" },
    { "atlasd.json", "{\"roots\": \"art\", " PRIVATE "}", BUILD("art"), 0, "" },
    { "atlasd.json", "{" PRIVATE "}", BUILD("art"), 0, "" },
    { "atlasd.json", "{" PRIVATE "}", BUILD("art/private"), 2, "starts above the root" },
    { "art/atlasd.json", "{" PRIVATE "}", BUILD("art/private"), 2, "starts above the root" },
    { "art/atlasd.json", "{" PRIVATE "}", BUILD("."), 1, "art/atlasd.json: ignores files" },
    { "art/atlasd.json", "{" PRIVATE "}", "echo glob=art/:ignore=yes > resize.data && " BUILD("."),
      0, "" },
};

START_TEST(no_root_ships_what_a_config_ignores)
{
    save_sprite("art/a.png", 1, 8, 8);
    write_text("art/private/n.txt", "unreleased");
    write_text(builds[_i].config, builds[_i].text);
    struct outcome outcome = run(builds[_i].command);
    ck_assert_msg(outcome.status == builds[_i].status, "%d: %s", outcome.status, outcome.err);
    assert_contains(outcome.err, builds[_i].message);
    ck_assert_str_eq(run("grep -rl unreleased o").out, "");
}
END_TEST

START_TEST(a_config_that_appears_in_the_root_is_not_taken_for_an_unused_one)
{
    save_sprite("art/a.png", 1, 8, 8);
    write_text("art/private/n.txt", "unreleased");
    struct daemon *atlasd = daemon_start(_i ? "art --poll" : "art");
    json_t *file = json_at(daemon_manifest(atlasd, "full"), "files", "private/n.txt");
    const char *url = json_string_value(json_at(file, "url"));
    http_body(atlasd, url);
    write_text("art/atlasd.json", "{" PRIVATE "}");
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    ck_assert_str_eq(frame_names(manifest), "a.png");
    ck_assert_int_eq(http_get(atlasd, url).status, 410);
}
END_TEST

static const struct {
    const char *path, *good, *broken, *frames;
} slips[] = {
    { "art/resize.data", "fps=12\n", "fps=12\nglob=private/:ignore=yes\nglob=a.png:pivot=0,5\n",
      "a.png" },
    { "art/resize.data", "fps=12\n", "fps=12\nglob=private/:ignore=ys\n", "" },
    { "art/resize.data", "fps=12\n", "fps=12\nglob=private/:ignre=yes\n", "" },
    { "atlasd.json", "{}", "{" PRIVATE ",}", "a.png" },
    { "atlasd.json", "{}", "{\"pol\": 1, " PRIVATE "}", "a.png" },
    { "atlasd.json", "{}", "{\"rules\": [{\"glob\": \"private/*\" \"ignore\": true}]}", "" },
};

static void assert_withheld(struct daemon *atlasd, int slip)
{
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_json(json_at(manifest, "files"), "{}");
    ck_assert_str_eq(frame_names(manifest), slips[slip].frames);
}

START_TEST(broken_rules_with_a_last_good_version_still_ignore)
{
    save_sprite("art/a.png", 1, 8, 8);
    write_text(slips[_i].path, slips[_i].good);
    struct daemon *atlasd = daemon_start("art");
    daemon_manifest(atlasd, "full");
    write_text(slips[_i].path, slips[_i].broken);
    write_text("art/private/n.txt", "unreleased");
    assert_withheld(atlasd, _i);
    if (strstr(slips[_i].path, "resize.data")) {
        daemon_stop(atlasd);
        atlasd = daemon_start("art");
        assert_withheld(atlasd, _i);
    }
    write_text(slips[_i].path, slips[_i].good);
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    ck_assert_ptr_nonnull(json_at(manifest, "files", "private/n.txt"));
}
END_TEST

static void save_art_with_a_cut_photo(void)
{
    save_sprite("art/ui/a.png", 1, 8, 8);
    struct blob photo = jpeg_of(picture_draw(2, 128, 128, 0));
    write_file("art/ui/whole.jpg", photo);
    photo.size /= 2;
    memcpy(photo.data + photo.size - 2, "\xff\xd9", 2);
    write_file("art/ui/cut.jpg", photo);
}

START_TEST(a_build_leaves_out_only_the_page_that_cannot_be_made)
{
    save_art_with_a_cut_photo();
    const char *profile = _i ? "full" : "half";
    const char *build =
        text_of("atlasd build art --profile %s --format native,pixi --out", profile);
    for (int i = 0; i < 2; i++) {
        struct outcome outcome = run(text_of("%s o", build));
        ck_assert_int_eq(outcome.status, 1);
        assert_contains(outcome.err, "ui/cut.jpg");
        json_t *manifest = built_manifest(text_of("o/%s/native", profile));
        ck_assert_str_eq(frame_names(manifest), "ui/a.png ui/whole.jpg");
    }
    must_run(text_of("rm art/ui/cut.jpg && %s clean && diff -r o/%s/pixi clean/%s/pixi", build,
                     profile, profile));
}
END_TEST

START_TEST(a_page_that_fails_when_it_is_fetched_becomes_an_error_of_its_file)
{
    save_art_with_a_cut_photo();
    const char *profile = _i ? "full" : "half";
    struct daemon *atlasd = daemon_start("art");
    json_t *page = page_of(daemon_manifest(atlasd, profile), "ui/cut.jpg");
    ck_assert_int_eq(http_get(atlasd, json_string_value(json_at(page, "raw"))).status, 500);
    json_t *manifest = daemon_manifest(atlasd, profile);
    ck_assert_ptr_nonnull(error_for(manifest, "ui/cut.jpg"));
    ck_assert_str_eq(frame_names(manifest), "ui/a.png ui/whole.jpg");
    assert_contains(json_text(http_json(atlasd, "/v1/status")), "ui/cut.jpg");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_root_ships_what_a_config_ignores, 0, COUNT_OF(builds));
    tcase_add_loop_test(tests, a_config_that_appears_in_the_root_is_not_taken_for_an_unused_one, 0,
                        2);
    tcase_add_loop_test(tests, broken_rules_with_a_last_good_version_still_ignore, 0,
                        COUNT_OF(slips));
    tcase_add_loop_test(tests, a_build_leaves_out_only_the_page_that_cannot_be_made, 0, 2);
    tcase_add_loop_test(tests, a_page_that_fails_when_it_is_fetched_becomes_an_error_of_its_file, 0,
                        2);
}
