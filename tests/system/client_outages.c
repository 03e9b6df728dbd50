/* The client against the real daemon, over a link that cuts, stalls and slows. No test syncs once
 * harm has begun, since a game does not: the client must recover unasked. */
#include "tests/support/expect.h"
#include "tests/system/client_clock.h"
#include "tests/system/client_game.h"
#include "tests/system/client_link.h"
#include "tests/system/edits.h"

#define PROFILE "full,max=256,limit=1024"
#define OBJECTS "/v1/objects/"

enum { SEEDS = 4, EDITS = 25, TURN_MS = 5, QUIET_STEP_MS = 25, STALLED_STEP_MS = 3000 };

static const enum harm harms[] = { HARM_CUT, HARM_STALL, HARM_REFUSE };

static struct daemon *atlasd;
static struct game *game;

static void connect_game(uint64_t seed)
{
    client_clock_stop();
    atlasd = daemon_start("art");
    game = game_open(link_open(atlasd, seed), PROFILE);
}

static void finish(void)
{
    game_close(game);
    link_close();
}

/* The client's time passes only while nothing happens, and fast only if nothing can. So a slow
 * machine is not taken for a stall, and no test waits one out. */
static void turn(void)
{
    if (!atlasd_wait(game->client, TURN_MS))
        client_clock_advance(game->client, link_is_stalled() ? STALLED_STEP_MS : QUIET_STEP_MS);
    atlasd_poll(game->client);
}

static const char *newest_revision(void)
{
    return revision_of(daemon_manifest(atlasd, PROFILE));
}

static bool is_whole_at(const char *revision)
{
    return !atlasd_is_loading(game->client) && !atlasd_trouble(game->client) &&
           strcmp(atlasd_revision(game->client), revision) == 0;
}

static void catch_up(void)
{
    for (const char *revision = newest_revision(); !is_whole_at(revision);)
        turn();
}

/* Past the reconnections and the retries, to where the client has to give a download up. */
static void outlast_retries(enum harm harm)
{
    int count = harm == HARM_CUT ? 10 : harm == HARM_REFUSE ? 3 : 2;
    while (link_harm_count() < count || !atlasd_trouble(game->client))
        turn();
}

static const struct {
    const char *path;
    int side, new_side;
} saves[] = {
    { "hero/idle.png", 40, 40 },  /* A patch. */
    { "hero/idle.png", 40, 200 }, /* A move to a new page. */
    { "hero/sky.png", 300, 300 }, /* A page of its own. */
};

START_TEST(a_save_during_an_outage_leaves_the_old_art_until_the_new_comes)
{
    enum harm harm = harms[_i % COUNT_OF(harms)];
    int save = _i / COUNT_OF(harms), side = saves[save].side;
    const char *path = text_of("art/%s", saves[save].path);
    struct picture old = save_sprite(path, 1, side, side);
    connect_game(0);
    struct atlasd_atlas *atlas = atlasd_load(game->client, "hero");
    struct atlasd_sprite *sprite = atlasd_lookup(atlas, saves[save].path);
    catch_up();
    const char *before = newest_revision();

    link_harm(harm, OBJECTS);
    struct picture new = save_sprite(path, 2, saves[save].new_side, saves[save].new_side);
    outlast_retries(harm);
    assert_shows(sprite, old);
    ck_assert_int_eq(atlasd_atlas_state(atlas), ATLASD_READY);
    ck_assert_str_eq(atlasd_revision(game->client), before);

    link_harm(HARM_NONE, "");
    int changes = game->changes;
    catch_up();
    assert_shows(sprite, new);
    ck_assert_int_gt(game->changes, changes);
    finish();
}
END_TEST

START_TEST(an_image_that_moves_to_another_atlas_is_never_without_a_texture)
{
    struct picture art = save_sprite("art/hero/idle.png", 1, 40, 30);
    connect_game(0);
    struct atlasd_sprite *image = atlasd_image(game->client, "hero/idle.png");
    catch_up();
    link_harm(HARM_REFUSE, OBJECTS);
    write_text("art/resize.data", "atlas=people\n");
    for (const char *revision = newest_revision(); !is_whole_at(revision);) {
        if (game->changes > 1)
            link_harm(HARM_NONE, "");
        turn();
        assert_shows(image, art);
    }
    ck_assert(game_texture(game, "people", 0) && !game_texture(game, "hero", 0));
    finish();
}
END_TEST

START_TEST(a_first_load_is_tried_again_while_it_is_held)
{
    struct picture art = save_sprite("art/hero/idle.png", 1, 40, 30);
    connect_game(0);
    link_harm(harms[_i], OBJECTS);
    struct atlasd_atlas *atlas = atlasd_load(game->client, "hero");
    outlast_retries(harms[_i]);
    while (harms[_i] == HARM_REFUSE && atlasd_atlas_state(atlas) != ATLASD_FAILED)
        turn();
    ck_assert(harms[_i] == HARM_REFUSE || atlasd_atlas_state(atlas) == ATLASD_LOADING);
    link_harm(HARM_NONE, "");
    catch_up();
    assert_shows(atlasd_lookup(atlas, "hero/idle.png"), art);
    finish();
}
END_TEST

START_TEST(a_file_that_cannot_be_had_keeps_its_bytes_and_holds_up_no_sprite)
{
    save_sprite("art/hero/idle.png", 1, 40, 30);
    write_text("art/level.txt", "one");
    connect_game(0);
    struct atlasd_sprite *sprite = atlasd_image(game->client, "hero/idle.png");
    struct atlasd_file *file = atlasd_read(game->client, "level.txt", NULL, NULL);
    catch_up();
    link_harm(_i ? HARM_REFUSE : HARM_CUT, ".txt ");
    write_text("art/level.txt", "two");
    newest_revision();
    struct picture new = save_sprite("art/hero/idle.png", 2, 40, 30);
    while (!picture_looks_equal(sprite_picture(sprite), new))
        turn();
    ck_assert_str_eq(atlasd_file_bytes(file, NULL), "one");
    ck_assert_ptr_nonnull(atlasd_trouble(game->client));
    link_harm(HARM_NONE, "");
    catch_up();
    ck_assert_str_eq(atlasd_file_bytes(file, NULL), "two");
    finish();
}
END_TEST

START_TEST(a_link_that_goes_silent_is_reported_and_replaced)
{
    save_sprite("art/hero/idle.png", 1, 40, 30);
    connect_game(0);
    struct atlasd_sprite *sprite = atlasd_image(game->client, "hero/idle.png");
    catch_up();
    game->trouble[0] = '\0';
    link_go_silent();
    struct picture new = save_sprite("art/hero/idle.png", 2, 40, 30);
    catch_up();
    assert_contains(game->trouble, "has sent nothing");
    assert_shows(sprite, new);
    finish();
}
END_TEST

static struct atlasd_sprite *sprites[FILES];
static bool has_texture[FILES];

/* A sprite may go, or turn blank, but must not be left in place without its pixels. */
static void turn_and_assert_nothing_is_lost(void)
{
    turn();
    for (int i = 0; i < FILES; i++) {
        struct atlasd_frame frame;
        atlasd_sprite_frame(sprites[i], &frame);
        if (has_texture[i] && frame.rect.width > 0 && !frame.texture)
            ck_abort_msg("%s lost its texture", files[i].name);
        has_texture[i] = frame.texture != NULL;
    }
}

START_TEST(over_a_random_link_no_texture_is_lost_and_the_newest_art_arrives)
{
    edits_start(_i);
    write_text("art/level.txt", "0");
    connect_game(_i);
    link_harm(HARM_RANDOM, "");
    for (int i = 0; i < FILES; i++)
        sprites[i] = atlasd_lookup(atlasd_load(game->client, files[i].atlas), files[i].name);
    struct atlasd_file *level = atlasd_read(game->client, "level.txt", NULL, NULL);
    bool had_level = false;
    for (int edit = 1; edit <= EDITS; edit++) {
        edit_apply(edit_choose());
        write_text("art/level.txt", text_of("%d", edit));
        newest_revision();
        for (int turns = 0; turns < 8; turns++)
            turn_and_assert_nothing_is_lost();
        ck_assert(!had_level || atlasd_file_bytes(level, NULL));
        had_level = atlasd_file_bytes(level, NULL) != NULL;
    }
    link_harm(HARM_NONE, "");
    for (const char *revision = newest_revision(); !is_whole_at(revision);)
        turn_and_assert_nothing_is_lost();

    ck_assert_int_gt(link_harm_count(), 0);
    ck_assert_str_eq(atlasd_file_bytes(level, NULL), text_of("%d", EDITS));
    for (int i = 0; i < FILES; i++) {
        ck_assert_int_eq(sprite_exists(sprites[i]), files[i].exists);
        if (files[i].exists)
            assert_shows(sprites[i], picture_decode(read_file(files[i].path)));
    }
    assert_textures_equal_fresh_pages(game, atlasd, PROFILE, "at the end");
    finish();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_save_during_an_outage_leaves_the_old_art_until_the_new_comes, 0,
                        COUNT_OF(harms) * COUNT_OF(saves));
    tcase_add_test(tests, an_image_that_moves_to_another_atlas_is_never_without_a_texture);
    tcase_add_loop_test(tests, a_first_load_is_tried_again_while_it_is_held, 0, COUNT_OF(harms));
    tcase_add_loop_test(tests, a_file_that_cannot_be_had_keeps_its_bytes_and_holds_up_no_sprite, 0,
                        2);
    tcase_add_test(tests, a_link_that_goes_silent_is_reported_and_replaced);
    tcase_add_loop_test(tests, over_a_random_link_no_texture_is_lost_and_the_newest_art_arrives, 1,
                        1 + SEEDS);
}
