/* Working files: those beside their own export, and those that atlasd does not read. */
#include "tests/support/expect.h"

static const char *const unread[] = {
    "a.psd", "a.PSD", "a.kra", "a.xcf", "a.fla", "a.ai", "a.blend"
};

START_TEST(an_unread_working_file_is_listed_as_skipped_and_never_ships)
{
    const char *path = text_of("hero/%s", unread[_i]);
    save_sprite("art/hero/a.png", 1, 24, 20);
    write_text(text_of("art/%s", path), "%PDF-1.5 secret layers");
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    assert_json(json_at(manifest, "files"), "{}");
    json_t *skipped = json_at(http_json(atlasd, "/v1/status"), "skipped");
    ck_assert_uint_eq(json_array_size(skipped), 1);
    assert_contains(json_text(skipped), path);
    ck_assert_int_eq(http_get(atlasd, text_of("/v1/p/full/files/%s", path)).status, 404);

    must_run("atlasd build art --profile full --format native,pixi --out out");
    ck_assert_int_eq(run("grep -r 'secret layers' out store").status, 1);

    must_run(text_of("rm art/%s", path));
    daemon_sync(atlasd);
    assert_json(json_at(http_json(atlasd, "/v1/status"), "skipped"), "[]");
    daemon_stop(atlasd);
}
END_TEST

static const struct {
    const char *working, *export, *regions;
} pairs[] = {
    { "a.psd", "a.png", "a\na.psd\n" },
    { "a.psd", "a.tga", "a\na.psd\n" },
    { "a.gif", "a.bmp", "a\na.gif\n" },
};

START_TEST(a_file_beside_its_export_keeps_its_extension)
{
    write_text("art/resize.data", "glob=*.psd:as=frame\n");
    must_run(text_of("convert -size 4x4 xc:red -type truecolor art/%s", pairs[_i].working));
    must_run(text_of("convert -size 4x4 xc:blue art/%s", pairs[_i].export));
    must_run("atlasd build art --profile full --format libgdx,starling,mkatlas,c --out out");
    ck_assert_str_eq(must_run("grep '^a' out/full/libgdx/main.atlas | sort"), pairs[_i].regions);
}
END_TEST

START_TEST(a_script_named_ai_is_an_ordinary_file)
{
    write_text("art/orc.ai", "chase the player");
    struct daemon *atlasd = daemon_start("art");
    ck_assert_str_eq(http_body(atlasd, "/v1/p/full/files/orc.ai").data, "chase the player");
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_unread_working_file_is_listed_as_skipped_and_never_ships, 0,
                        COUNT_OF(unread));
    tcase_add_loop_test(tests, a_file_beside_its_export_keeps_its_extension, 0, COUNT_OF(pairs));
    tcase_add_test(tests, a_script_named_ai_is_an_ordinary_file);
}
