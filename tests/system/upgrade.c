/* The config, rules, built folder and store of version 0.1.0 still work. */
#include "tests/support/expect.h"
#include "tests/system/clean_build.h"
#include "tests/system/client_game.h"

enum { FRAMES = 17, FILES = 1 };
static const char *const profiles[] = { "full", "half" };

#define BUILD "atlasd build --profile full --profile half "

static void copy_project(void)
{
    must_run("cp -R \"$ATLASD_SOURCE_DIR/tests/releases/0.1.0/.\" . && chmod -R u+w .");
}

/* With the folder that 0.1.0 built in the place of a clean build. */
static void assert_serves_as_before(struct daemon *atlasd)
{
    must_run("ln -sfn assets clean");
    for (int i = 0; i < COUNT_OF(profiles); i++)
        ck_assert_int_eq(assert_serves_the_clean_build(atlasd, profiles[i], "after the upgrade"),
                         FRAMES + FILES);
}

START_TEST(its_config_and_rules_give_the_same_frames_without_a_warning)
{
    copy_project();
    struct daemon *atlasd = daemon_start("");
    assert_serves_as_before(atlasd);
    assert_lacks(daemon_log(atlasd), "warning");
}
END_TEST

START_TEST(its_store_is_taken_over)
{
    copy_project();
    must_run("tar -xzf store.tar.gz && atlasd verify --store store");
    struct picture saved = picture_draw(1, 20, 20, 2);
    for (int start = 0; start < 2; start++) {
        struct daemon *atlasd = daemon_start("");
        assert_serves_as_before(atlasd);
        write_file("art/hero/new.png", png_of(saved));
        assert_served(atlasd, "hero/new.png", saved);
        must_run("rm art/hero/new.png");
        daemon_sync(atlasd);
        assert_lacks(daemon_log(atlasd), "error");
        daemon_stop(atlasd);
    }
    must_run("atlasd verify --store store");
}
END_TEST

static int assert_shows_atlas(struct game *game, const char *folder, json_t *manifest,
                              const char *name)
{
    struct atlasd_error error;
    struct atlasd_atlas *atlas = atlasd_load_now(game->client, name, GAME_PATIENCE_MS, &error);
    ck_assert_msg(atlas, "%s", error.message);
    json_t *frames = json_at(manifest, "atlases", name, "frames"), *json;
    const char *key;
    json_object_foreach (frames, key, json) {
        struct atlasd_sprite *sprite = atlasd_lookup(atlas, key);
        game_sync(game);
        assert_shows(sprite, built_frame(folder, manifest, name, key));
    }
    json_object_foreach (json_at(manifest, "atlases", name, "animations"), key, json)
        ck_assert_double_eq_tol(
            atlasd_animation_length(atlasd_lookup_animation(atlas, key)),
            (number_in(json, "durations", 0) + number_in(json, "durations", 1)) / 1000.0, 1e-6);
    return (int)json_object_size(frames);
}

START_TEST(a_game_opens_its_built_folder_whole)
{
    copy_project();
    const char *folder = text_of("assets/%s/native", profiles[_i]), *name;
    json_t *manifest = built_manifest(folder), *atlas;
    struct game *game = game_open("assets", profiles[_i]);
    int count = 0;
    json_object_foreach (json_at(manifest, "atlases"), name, atlas)
        count += assert_shows_atlas(game, folder, manifest, name);
    ck_assert_int_eq(count, FRAMES);

    struct atlasd_error error;
    struct atlasd_file *file =
        atlasd_read_now(game->client, "sounds/jump.txt", GAME_PATIENCE_MS, &error);
    ck_assert_msg(file, "%s", error.message);
    size_t size;
    const void *bytes = atlasd_file_bytes(file, &size);
    ck_assert_uint_eq(size, 4);
    ck_assert_mem_eq(bytes, "hop\n", size);
    game_close(game);
}
END_TEST

START_TEST(a_build_over_its_built_folder_leaves_nothing_stale)
{
    copy_project();
    ck_assert_int_eq(run(BUILD "--out assets --check").status, 1);
    assert_lacks(run(BUILD "--out assets").err, "warning");
    must_run(BUILD "--out fresh && diff -r assets fresh && " BUILD "--out assets --check");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, its_config_and_rules_give_the_same_frames_without_a_warning);
    tcase_add_test(tests, its_store_is_taken_over);
    tcase_add_loop_test(tests, a_game_opens_its_built_folder_whole, 0, COUNT_OF(profiles));
    tcase_add_test(tests, a_build_over_its_built_folder_leaves_nothing_stale);
}
