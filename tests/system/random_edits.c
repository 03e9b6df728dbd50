/* The real daemon and the real client, under seeded random edits. After each, the client's patched
 * textures must equal freshly fetched pages, and its sprites those of a clean `atlasd build`. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/harness.h"
#include "tests/system/client_game.h"

enum { FILES = 24, FILES_AT_START = 12, EDITS = 50, MAX_SIDE = 300 };
enum edit { REPAINT, GROW, SHRINK, ADD, DELETE, RENAME, DUPLICATE, EDIT_KINDS };

static const char *const profiles[] = {
    "full",
    "half,rotate=yes,max=256",
    "full,rotate=yes,max=128,padding=4",
    "quarter,pot=yes,square=yes,premultiply=yes,trim=no,padding=0",
};

/* Every name that the edits use. The third atlas has so few that it comes and goes. */
static struct file {
    const char *atlas;
    char name[32], path[40];
    struct atlasd_sprite *sprite;
    bool exists;
    int seed, width, height, margin;
} files[FILES];

static struct daemon *atlasd;
static struct game *game;
static const char *profile;
static uint64_t seed;
static char story[128]; /* What was just done, for messages. */

static void save(struct file *file)
{
    write_file(file->path,
               png_of(picture_draw(file->seed, file->width, file->height, file->margin)));
    file->exists = true;
}

/* Now and then it is blank, or large enough to have a page of its own. */
static void add(struct file *file)
{
    int largest = random_below(&seed, 6) ? 60 : MAX_SIDE;
    file->seed = random_below(&seed, 1 << 30);
    file->width = 1 + random_below(&seed, largest);
    file->height = 1 + random_below(&seed, largest);
    file->margin = random_below(&seed, 4);
    save(file);
}

static struct file *pick(bool exists)
{
    int start = random_below(&seed, FILES);
    for (int i = 0; i < FILES; i++)
        if (files[(start + i) % FILES].exists == exists)
            return &files[(start + i) % FILES];
    return NULL;
}

static int resized(int side, enum edit edit)
{
    if (edit == SHRINK)
        return 1 + random_below(&seed, side);
    side += random_below(&seed, 60);
    return side < MAX_SIDE ? side : MAX_SIDE;
}

static void apply(enum edit edit, struct file *file, struct file *vacant)
{
    if (edit == REPAINT) {
        file->seed++;
        save(file);
    } else if (edit == GROW || edit == SHRINK) {
        file->width = resized(file->width, edit);
        file->height = resized(file->height, edit);
        save(file);
    } else if (edit == ADD) {
        add(vacant);
    } else if (edit == DELETE) {
        ck_assert_int_eq(unlink(file->path), 0);
        file->exists = false;
    } else {
        vacant->seed = file->seed;
        vacant->width = file->width;
        vacant->height = file->height;
        vacant->margin = file->margin;
        vacant->exists = true;
        file->exists = edit == DUPLICATE;
        must_run(text_of("%s %s %s", file->exists ? "cp" : "mv", file->path, vacant->path));
    }
}

static void assert_textures_equal_fresh_pages(json_t *manifest)
{
    int count = 0;
    const char *name;
    json_t *atlas, *page;
    size_t index;
    json_object_foreach (json_at(manifest, "atlases"), name, atlas) {
        json_array_foreach (json_at(atlas, "pages"), index, page) {
            const struct texture *texture = game_texture(game, name, (int)index);
            if (!texture && json_is_true(json_at(page, "on_demand")))
                continue; /* If a sprite is on it, that sprite's check fails. */
            ck_assert_msg(texture && picture_equal(texture->picture, served_page(atlasd, page)) &&
                              picture_equal(texture->picture, served_raw_page(atlasd, page)),
                          "%s: page %zu of %s differs from a fresh one", story, index, name);
            count++;
        }
    }
    ck_assert_msg(count == game->texture_count, "%s: a texture outlived its page", story);
}

static void assert_sprites_equal_a_clean_build(void)
{
    must_run(text_of("rm -rf out clean && atlasd build art --profile %s --out out --store clean",
                     profile));
    const char *folder = text_of("out/%s/native", profile);
    json_t *manifest = built_manifest(folder);
    for (const struct file *file = files; file < files + FILES; file++) {
        json_t *frame = json_at(manifest, "atlases", file->atlas, "frames", file->name);
        ck_assert_msg(sprite_exists(file->sprite) == file->exists && !frame == !file->exists,
                      "%s: %s is wrongly there or not there", story, file->name);
        if (!frame)
            continue;
        struct picture built = number_in(frame, "rect", 2) == 0
                                   ? frame_cut((struct picture){ 0 }, frame)
                                   : built_frame(folder, manifest, file->atlas, file->name);
        ck_assert_msg(picture_equal(sprite_picture(file->sprite), built),
                      "%s: %s differs from the built one", story, file->name);
    }
}

static void assert_no_other_moved(const struct atlasd_frame *before, const struct file *repainted)
{
    for (int i = 0; i < FILES; i++) {
        struct atlasd_frame now;
        atlasd_sprite_frame(files[i].sprite, &now);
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
    assert_textures_equal_fresh_pages(daemon_manifest(atlasd, profile));
    assert_sprites_equal_a_clean_build();
    free_kept();
}

static void start(void)
{
    must_run("mkdir -p art/hero art/tiles art/rare");
    for (int i = 0; i < FILES; i++) {
        struct file *file = &files[i];
        file->atlas = i >= FILES - 2 ? "rare" : i % 3 ? "hero" : "tiles";
        snprintf(file->name, sizeof file->name, "%s/frame_%d.png", file->atlas, i);
        snprintf(file->path, sizeof file->path, "art/%s/frame_%d.png", file->atlas, i);
        if (i < FILES_AT_START)
            add(file);
    }
    atlasd = daemon_start("art");
    game = game_open(atlasd->url, profile);
    for (struct file *file = files; file < files + FILES; file++)
        file->sprite = atlasd_lookup(atlasd_load(game->client, file->atlas), file->name);
    snprintf(story, sizeof story, "%s, at the start", profile);
}

START_TEST(a_patched_client_equals_fresh_pages_and_a_clean_build)
{
    static const char *const verbs[] = { "repaint", "grow",   "shrink",   "add",
                                         "delete",  "rename", "duplicate" };
    profile = profiles[_i];
    seed = _i + 1;
    start();
    check_everything();
    for (int step = 0; step < EDITS; step++) {
        enum edit edit = random_below(&seed, EDIT_KINDS);
        struct file *file = pick(true), *vacant = pick(false);
        if (!file)
            edit = ADD;
        else if (!vacant)
            edit = DELETE;
        snprintf(story, sizeof story, "%s, edit %d, %s %s", profile, step, verbs[edit],
                 edit == ADD ? vacant->name : file->name);
        struct atlasd_frame before[FILES];
        for (int i = 0; i < FILES; i++)
            atlasd_sprite_frame(files[i].sprite, &before[i]);

        apply(edit, file, vacant);
        check_everything();
        if (edit == REPAINT)
            assert_no_other_moved(before, file);
    }
    ck_assert_int_gt(game->patched, EDITS / 4);
    game_close(game);
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_patched_client_equals_fresh_pages_and_a_clean_build, 0,
                        sizeof profiles / sizeof *profiles);
}
