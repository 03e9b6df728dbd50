/* The real daemon and the real client, under seeded random edits. After each, the client's patched
 * textures must equal freshly fetched pages, and its sprites those of a clean `atlasd build`. */
#include <stdio.h>

#include "tests/support/harness.h"
#include "tests/system/client_game.h"
#include "tests/system/edits.h"

static const char *const profiles[] = {
    "full",
    "half,rotate=yes,max=256",
    "full,rotate=yes,max=128,padding=4",
    "quarter,pot=yes,square=yes,premultiply=yes,trim=no,padding=0",
};

static struct daemon *atlasd;
static struct game *game;
static const char *profile;
static struct atlasd_sprite *sprites[FILES];
static char story[128]; /* What was just done, for messages. */

static void assert_sprites_equal_a_clean_build(void)
{
    must_run(text_of("rm -rf out clean && " LINUX_ATLASD
                     " build art --profile %s --out out --store clean",
                     profile));
    const char *folder = text_of("out/%s/native", profile);
    json_t *manifest = built_manifest(folder);
    for (const struct file *file = files; file < files + FILES; file++) {
        json_t *frame = json_at(manifest, "atlases", file->atlas, "frames", file->name);
        ck_assert_msg(sprite_exists(sprites[file - files]) == file->exists &&
                          !frame == !file->exists,
                      "%s: %s is wrongly there or not there", story, file->name);
        if (!frame)
            continue;
        struct picture built = number_in(frame, "rect", 2) == 0
                                   ? frame_cut((struct picture){ 0 }, frame)
                                   : built_frame(folder, manifest, file->atlas, file->name);
        ck_assert_msg(picture_equal(sprite_picture(sprites[file - files]), built),
                      "%s: %s differs from the built one", story, file->name);
    }
}

static void assert_no_other_moved(const struct atlasd_frame *before, const struct file *repainted)
{
    for (int i = 0; i < FILES; i++) {
        struct atlasd_frame now;
        atlasd_sprite_frame(sprites[i], &now);
        bool still = now.page == before[i].page && now.rotated == before[i].rotated &&
                     now.rect.x == before[i].rect.x && now.rect.y == before[i].rect.y;
        ck_assert_msg(still || &files[i] == repainted, "%s: %s moved", story, files[i].name);
    }
}

static void check_everything(void)
{
    game_sync(game);
    /* Catching up would repair a bad event, and so hide it. */
    ck_assert_msg(!game->trouble[0], "%s: %s", story, game->trouble);
    ck_assert_msg(game->changes == 1 || !game->last_change.caught_up, "%s: a reset", story);
    assert_textures_equal_fresh_pages(game, atlasd, profile, story);
    assert_sprites_equal_a_clean_build();
    free_kept();
}

static void start(void)
{
    atlasd = daemon_start("art");
    game = game_open(atlasd->url, profile);
    for (struct file *file = files; file < files + FILES; file++)
        sprites[file - files] = atlasd_lookup(atlasd_load(game->client, file->atlas), file->name);
    snprintf(story, sizeof story, "%s, at the start", profile);
}

START_TEST(a_patched_client_equals_fresh_pages_and_a_clean_build)
{
    profile = profiles[_i];
    edits_start(_i + 1);
    start();
    check_everything();
    const int edits = is_on_windows() ? 25 : 50;
    for (int step = 0; step < edits; step++) {
        struct edit edit = edit_choose();
        snprintf(story, sizeof story, "%s, edit %d, %s", profile, step, edit_text(edit));
        struct atlasd_frame before[FILES];
        for (int i = 0; i < FILES; i++)
            atlasd_sprite_frame(sprites[i], &before[i]);

        edit_apply(edit);
        check_everything();
        if (edit.kind == REPAINT)
            assert_no_other_moved(before, edit.file);
    }
    ck_assert_int_gt(game->patched, edits / 4);
    game_close(game);
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_patched_client_equals_fresh_pages_and_a_clean_build, 0,
                        sizeof profiles / sizeof *profiles);
}
