/* The client against the real daemon. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/harness.h"
#include "tests/system/client_game.h"

static struct daemon *atlasd;
static struct game *game;
static struct atlasd_atlas *hero;
static struct atlasd_sprite *idle;
static struct picture idle_art;

static void save_art(void)
{
    idle_art = save_sprite("art/hero/idle.png", 1, 40, 30);
    save_sprite("art/hero/jump.png", 2, 30, 40);
    save_sprite("art/tiles/grass.png", 3, 16, 16);
}

static void open_game(const char *url)
{
    game = game_open(url, NULL);
    hero = atlasd_load(game->client, "hero");
    idle = atlasd_lookup(hero, "hero/idle.png");
}

static void start(void)
{
    save_art();
    atlasd = daemon_start("art");
    open_game(atlasd->url);
    game_sync(game);
    game->followed = idle;
}

static void stop(void)
{
    game_close(game);
    daemon_stop(atlasd);
}

/* With no sync, so that only events and reconnection can bring it. */
static void await_art(const struct atlasd_sprite *sprite, struct picture picture)
{
    for (struct atlasd_frame frame;; game_step(game))
        if (atlasd_sprite_frame(sprite, &frame) && frame.texture &&
            picture_looks_equal(sprite_picture(sprite), picture))
            return;
}

START_TEST(only_atlases_that_were_asked_for_load_and_each_loads_once)
{
    start();
    assert_shows(idle, idle_art);
    ck_assert_ptr_eq(atlasd_load(game->client, "hero"), hero);
    ck_assert_ptr_eq(atlasd_lookup(hero, "hero/idle.png"), idle);
    save_sprite("art/tiles/grass.png", 4, 16, 16);
    game_sync(game);
    ck_assert_int_eq(atlasd_atlas_state(hero), ATLASD_READY);
    ck_assert_int_eq(atlasd_atlas_state(atlasd_atlas_at(game->client, 1)), ATLASD_UNLOADED);
    ck_assert_int_eq(game->created, 1);
    ck_assert_int_eq(game->patched, 0);
    ck_assert(!atlasd_poll(game->client));
    stop();
}
END_TEST

START_TEST(a_save_arrives_by_itself_as_one_patch_and_only_inside_a_poll)
{
    start();
    struct picture repainted = save_sprite("art/hero/idle.png", 4, 40, 30);
    ck_assert(atlasd_wait(game->client, GAME_PATIENCE_MS));
    assert_shows(idle, idle_art);
    ck_assert(atlasd_poll(game->client));
    assert_shows(idle, repainted);
    ck_assert_int_eq(game->created, 1);
    ck_assert_int_eq(game->patched, 1);
    ck_assert_int_eq(game->effects[ATLASD_REPAINTED], 1);
    ck_assert_int_gt(game->last_change.saved, 0);
    ck_assert_int_ge(game->last_change.published, game->last_change.saved);
    stop();
}
END_TEST

START_TEST(saves_that_outrun_the_game_end_on_the_newest)
{
    start();
    for (int i = 0; i < 30; i++)
        idle_art = save_sprite("art/hero/idle.png", 10 + i, 40 + i % 3 * 20, 30);
    game_sync(game);
    assert_shows(idle, idle_art);
    ck_assert_str_eq(game->trouble, "");
    stop();
}
END_TEST

START_TEST(a_handle_outlives_deletion_and_return)
{
    start();
    ck_assert_int_eq(unlink("art/hero/idle.png"), 0);
    game_sync(game);
    ck_assert(!sprite_exists(idle));
    await_art(idle, save_sprite("art/hero/idle.png", 4, 90, 70));
    ck_assert_int_eq(game->effects[ATLASD_REMOVED], 1);
    ck_assert_int_eq(game->effects[ATLASD_ADDED], 1);
    stop();
}
END_TEST

START_TEST(a_save_that_removes_the_file_first_does_not_flicker)
{
    start();
    ck_assert_int_eq(unlink("art/hero/idle.png"), 0);
    await_art(idle, save_sprite("art/hero/idle.png", 4, 40, 30));
    ck_assert_int_eq(game->effects[ATLASD_REMOVED], 0);
    stop();
}
END_TEST

START_TEST(an_atlas_loads_when_it_appears_and_is_freed_when_it_goes)
{
    start();
    struct atlasd_atlas *boss = atlasd_load(game->client, "boss");
    struct atlasd_sprite *roar = atlasd_lookup(boss, "boss/roar.png");
    ck_assert_int_eq(atlasd_atlas_state(boss), ATLASD_MISSING);
    await_art(roar, save_sprite("art/boss/roar.png", 4, 20, 20));
    ck_assert_int_eq(atlasd_atlas_state(boss), ATLASD_READY);

    must_run("rm -r art/boss");
    game_sync(game);
    ck_assert_int_eq(atlasd_atlas_state(boss), ATLASD_MISSING);
    ck_assert(!sprite_exists(roar));
    ck_assert_int_eq(game->texture_count, 1);
    stop();
}
END_TEST

START_TEST(an_image_with_its_own_page_loads_only_when_asked_for)
{
    start();
    write_file("art/hero/sky.jpg", jpeg_of(picture_draw(4, 64, 48, 0)));
    game_sync(game);
    ck_assert_int_eq(game->texture_count, 1);

    struct atlasd_sprite *sky = atlasd_lookup(hero, "hero/sky.jpg");
    for (int seed = 5; seed < 7; seed++) {
        struct blob jpeg = jpeg_of(picture_draw(seed, 64, 48, 0));
        write_file("art/hero/sky.jpg", jpeg);
        game_sync(game);
        assert_shows(sky, picture_decode(jpeg));
        ck_assert_int_eq(game->texture_count, 2);
    }
    stop();
}
END_TEST

START_TEST(a_broken_file_is_a_problem_until_it_is_mended_and_its_art_stays)
{
    start();
    size_t count;
    write_text("art/hero/idle.png", "not a picture");
    game_sync(game);
    const struct atlasd_problem *problems = atlasd_problems(game->client, &count);
    ck_assert_uint_eq(count, 1);
    ck_assert_str_eq(problems[0].path, "hero/idle.png");
    ck_assert(game->last_change.problems_changed);
    assert_shows(idle, idle_art);

    save_sprite("art/hero/idle.png", 4, 40, 30);
    game_sync(game);
    atlasd_problems(game->client, &count);
    ck_assert_uint_eq(count, 0);
    stop();
}
END_TEST

/* Stops the daemon, and gives the arguments that start it again in the same place. */
static const char *pause_daemon(void)
{
    const char *arguments = text_of("art --listen 127.0.0.1:%d", atlasd->port);
    daemon_stop(atlasd);
    return arguments;
}

START_TEST(a_game_may_start_before_the_daemon)
{
    save_art();
    atlasd = daemon_start("art");
    const char *url = text_of("%s", atlasd->url);
    const char *arguments = pause_daemon();
    open_game(url);
    struct atlasd_error error;
    ck_assert(!atlasd_sync(game->client, GAME_PATIENCE_MS, &error));
    ck_assert_str_eq(error.message, text_of("cannot connect to %s: is atlasd running?", url));
    ck_assert_int_eq(atlasd_atlas_state(hero), ATLASD_LOADING);

    atlasd = daemon_start(arguments);
    await_art(idle, idle_art);
    ck_assert(game->connected);
    stop();
}
END_TEST

START_TEST(after_a_restart_only_the_pages_that_differ_are_fetched)
{
    start();
    atlasd_load(game->client, "tiles");
    game_sync(game);
    const char *arguments = pause_daemon();
    while (game->connected)
        game_step(game);
    assert_shows(idle, idle_art);

    struct picture repainted = save_sprite("art/hero/idle.png", 4, 40, 30);
    atlasd = daemon_start(arguments);
    await_art(idle, repainted);
    ck_assert_int_eq(game->created, 3);
    await_art(idle, save_sprite("art/hero/idle.png", 5, 40, 30));
    stop();
}
END_TEST

START_TEST(a_wrong_profile_gets_the_daemons_reason)
{
    save_art();
    atlasd = daemon_start("art");
    game = game_open(atlasd->url, "full,colour=no way");
    struct atlasd_error error;
    ck_assert(!atlasd_sync(game->client, GAME_PATIENCE_MS, &error));
    const char *body = http_get(atlasd, "/v1/p/full,colour=no%20way/manifest").body.data;
    const char *reason = json_string_value(json_at(parse_json(body), "error", "message"));
    ck_assert_msg(strstr(error.message, reason), "%s", error.message);
    stop();
}
END_TEST

START_TEST(the_rgba8_callbacks_never_get_another_format)
{
    save_art();
    atlasd = daemon_start("art");
    game = game_open(atlasd->url, "full,texture=etc2");
    struct atlasd_error error;
    ck_assert_ptr_null(atlasd_load_now(game->client, "hero", GAME_PATIENCE_MS, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "etc2, which needs options.create_gpu_texture"));
    ck_assert_int_eq(game->created, 0);
    stop();
}
END_TEST

START_TEST(a_url_that_is_not_http_is_refused)
{
    const char *urls[] = { "http://", "ftp://127.0.0.1/art", "http://127.0.0.1:port",
                           "http://127.0.0.1/?a" };
    struct atlasd_error error;
    ck_assert_ptr_null(atlasd_open(&(struct atlasd_options){ .url = urls[_i] }, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "http://HOST:PORT"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, only_atlases_that_were_asked_for_load_and_each_loads_once);
    tcase_add_test(tests, a_save_arrives_by_itself_as_one_patch_and_only_inside_a_poll);
    tcase_add_test(tests, saves_that_outrun_the_game_end_on_the_newest);
    tcase_add_test(tests, a_handle_outlives_deletion_and_return);
    tcase_add_test(tests, a_save_that_removes_the_file_first_does_not_flicker);
    tcase_add_test(tests, an_atlas_loads_when_it_appears_and_is_freed_when_it_goes);
    tcase_add_test(tests, an_image_with_its_own_page_loads_only_when_asked_for);
    tcase_add_test(tests, a_broken_file_is_a_problem_until_it_is_mended_and_its_art_stays);
    tcase_add_test(tests, a_game_may_start_before_the_daemon);
    tcase_add_test(tests, after_a_restart_only_the_pages_that_differ_are_fetched);
    tcase_add_test(tests, a_wrong_profile_gets_the_daemons_reason);
    tcase_add_test(tests, the_rgba8_callbacks_never_get_another_format);
    tcase_add_loop_test(tests, a_url_that_is_not_http_is_refused, 0, 4);
}
