/* Real art, served with no config. */
#include "tests/support/expect.h"

static size_t count_frames(json_t *manifest)
{
    size_t count = 0;
    const char *name;
    json_t *atlas;
    json_object_foreach (json_at(manifest, "atlases"), name, atlas)
        count += json_object_size(json_at(atlas, "frames"));
    return count;
}

static void fetch_every_page(struct daemon *atlasd, const char *profile)
{
    json_t *manifest = json_incref(daemon_manifest(atlasd, profile));
    assert_no_errors(manifest);
    ck_assert_uint_eq(count_frames(manifest), 1913);
    const char *name;
    json_t *atlas;
    json_object_foreach (json_at(manifest, "atlases"), name, atlas) {
        size_t index;
        json_t *page;
        json_array_foreach (json_at(atlas, "pages"), index, page) {
            served_page(atlasd, page);
            free_kept();
        }
    }
    json_decref(manifest);
}

START_TEST(all_the_sprites_are_served_in_three_profiles)
{
    const char *sprites = corpus_path("sprites");
    struct daemon *atlasd = daemon_start(text_of("'%s'", sprites));
    fetch_every_page(atlasd, "full");
    fetch_every_page(atlasd, "half");
    fetch_every_page(atlasd, "quarter");
    const char *name = "hires-characters/cat/Run (1).png";
    assert_served(atlasd, name, picture_decode(read_file(text_of("%s/%s", sprites, name))));
    daemon_stop(atlasd);
}
END_TEST

START_TEST(pngsuites_invalid_files_and_no_others_are_refused_by_name)
{
    const char *suite = corpus_path("pngsuite");
    struct daemon *atlasd = daemon_start(text_of("'%s'", suite));
    json_t *manifest = daemon_manifest(atlasd, "full");
    ck_assert_uint_eq(count_frames(manifest), 161);
    ck_assert_uint_eq(json_array_size(json_at(manifest, "errors")), 14);
    char *names = text_of("%s", must_run(text_of("cd '%s' && ls x*.png", suite)));
    for (const char *name = strtok(names, "\n"); name; name = strtok(NULL, "\n"))
        ck_assert_msg(error_for(manifest, name), "%s is not refused", name);
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    if (corpus_path("sprites"))
        tcase_add_test(tests, all_the_sprites_are_served_in_three_profiles);
    if (corpus_path("pngsuite"))
        tcase_add_test(tests, pngsuites_invalid_files_and_no_others_are_refused_by_name);
}
