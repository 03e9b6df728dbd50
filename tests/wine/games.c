/* Games made of the two files, in a process of their own, against the real daemon. `etc/run wine`
 * runs this on a build for Windows, and on one without threads. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/expect.h"
#include "tests/system/client_link.h"
#include "tests/system/edits.h"
#include "tests/wine/player.h"

#define PROFILE "full,max=512"
#define OBJECTS "/v1/objects/"
#define TOKEN "0123456789abcdefghijklmnopqrstuv"
#define FOREIGN "jeu été 遊戲 🎮" /* In no one code page. */

static struct daemon *atlasd;

/* "map" has pages that are large enough for the decoding threads. */
static void save_art(void)
{
    save_sprite("art/hero/idle.png", 1, 40, 30);
    for (int i = 0; i < 5; i++)
        save_sprite(text_of("art/map/%d.png", i), 10 + i, 300, 300);
}

static void open_client(const char *url, const char *profile, const char *cache)
{
    puppet_do(text_of("open\t%s\t%s\t%s", url, profile, cache));
    puppet_do("load\thero");
    puppet_do("load\tmap");
}

static void start(const char *arguments)
{
    save_art();
    atlasd = daemon_start(arguments);
    player_start("puppet", "");
}

static void close_client(void)
{
    puppet_do("close");
    ck_assert_int_eq(puppet_textures()->texture_count, 0);
}

static void finish(void)
{
    close_client();
    player_stop();
}

static const char *newest_revision(void)
{
    return revision_of(daemon_manifest(atlasd, PROFILE));
}

/* With no sync, so that only events and reconnection can bring the art. */
static const struct game *catch_up(const char *story)
{
    puppet_do(text_of("await\t%s", newest_revision()));
    const struct game *game = puppet_textures();
    assert_textures_equal_fresh_pages(game, atlasd, PROFILE, story);
    return game;
}

static const char *const hosts[] = { "127.0.0.1", "localhost" };

START_TEST(a_save_arrives_as_one_patch_that_equals_a_fresh_page)
{
    start("art");
    open_client(text_of("%s:%d", hosts[_i], atlasd->port), PROFILE, "");
    int created = catch_up("the load")->created;
    save_sprite("art/hero/idle.png", 2, 40, 30);
    const struct game *game = catch_up("a repaint");
    ck_assert_int_eq(game->patched, 1);
    ck_assert_int_eq(game->created, created);
    finish();
}
END_TEST

START_TEST(after_each_random_edit_the_textures_equal_fresh_pages)
{
    edits_start(1);
    atlasd = daemon_start("art");
    player_start("puppet", "");
    puppet_do(text_of("open\t%s\t" PROFILE, atlasd->url));
    for (int i = 0; i < FILES; i++)
        puppet_do(text_of("load\t%s", files[i].atlas));
    for (int i = 0; i < 20; i++) {
        struct edit edit = edit_choose();
        edit_apply(edit);
        puppet_do("sync");
        assert_textures_equal_fresh_pages(puppet_textures(), atlasd, PROFILE, edit_text(edit));
    }
    finish();
}
END_TEST

START_TEST(after_a_restart_only_the_page_that_differs_is_fetched)
{
    start("art");
    open_client(atlasd->url, PROFILE, "");
    int created = catch_up("the load")->created;
    const char *arguments = text_of("art --listen 127.0.0.1:%d", atlasd->port);
    daemon_stop(atlasd);
    puppet_do("await-trouble\tis atlasd running?");
    save_sprite("art/hero/idle.png", 2, 40, 30);
    atlasd = daemon_start(arguments);
    ck_assert_int_eq(catch_up("a restart")->created, created + 1);
    finish();
}
END_TEST

static const struct {
    enum harm harm;
    const char *trouble;
} outages[] = {
    { HARM_CUT, "cannot fetch" },
    { HARM_STALL, "has sent nothing" },
    { HARM_REFUSE, "answered 500" },
};

START_TEST(an_outage_is_reported_and_its_save_arrives_afterwards)
{
    setenv("ATLASD_STALL_MS", outages[_i].harm == HARM_STALL ? "500" : "", 1);
    start("art");
    newest_revision();
    open_client(link_open(atlasd, 1), PROFILE, "");
    catch_up("the load");
    link_harm(outages[_i].harm, OBJECTS);
    save_sprite("art/hero/idle.png", 2, 40, 30);
    puppet_do(text_of("await-trouble\t%s", outages[_i].trouble));
    link_harm(HARM_NONE, "");
    catch_up("an outage");
    finish();
    link_close();
}
END_TEST

START_TEST(a_daemon_that_needs_its_token_lets_in_only_the_game_that_has_it)
{
    write_text("art/atlasd.json", "{\"require_token\": true}");
    write_text(".state/atlasd/token", TOKEN "\n");
    must_run("chmod 600 .state/atlasd/token");
    start("art");
    open_client(text_of("%s/?token=not-" TOKEN, atlasd->url), PROFILE, "");
    const char *refusal = puppet_ask("sync");
    assert_contains(refusal, "answered 401");
    assert_lacks(refusal, TOKEN);
    close_client();
    open_client(text_of("%s/?token=" TOKEN, atlasd->url), PROFILE, "");
    puppet_do("sync");
    ck_assert_ptr_nonnull(game_texture(puppet_textures(), "hero", 0));
    finish();
}
END_TEST

START_TEST(a_built_folder_is_read_by_polls_alone_from_a_path_that_is_not_ascii)
{
    save_art();
    must_run("atlasd build art --profile full --out '" FOREIGN "'");
    json_t *manifest = built_manifest(FOREIGN "/full/native");
    setenv("ATLASD_URL", _i ? FOREIGN : "", 1);
    player_start("puppet", "");
    open_client(_i ? "nowhere" : FOREIGN, "full", "");
    puppet_do(text_of("poll-until\t%s", revision_of(manifest)));
    const struct game *game = puppet_textures();
    const char *name;
    json_t *atlas;
    json_object_foreach (json_at(manifest, "atlases"), name, atlas) {
        const struct texture *texture = game_texture(game, name, 0);
        json_t *page = json_array_get(json_at(atlas, "pages"), 0);
        ck_assert(texture &&
                  picture_equal(texture->picture, built_page(FOREIGN "/full/native", page)));
    }
    puppet_do("sync");
    finish();
}
END_TEST

START_TEST(the_disk_cache_stands_in_for_a_daemon_that_is_gone)
{
    start("art");
    const char *url = text_of("%s", atlasd->url), *revision = newest_revision();
    open_client(url, PROFILE, FOREIGN "/cache");
    const struct game *live = catch_up("the load");
    close_client();
    ck_assert_int_eq(access(FOREIGN "/cache", F_OK), 0);
    daemon_stop(atlasd);

    open_client(url, PROFILE, FOREIGN "/cache");
    puppet_do(text_of("await-art\t%s", revision));
    const struct game *offline = puppet_textures();
    ck_assert_int_eq(offline->texture_count, live->texture_count);
    for (const struct texture *each = live->textures; each; each = each->next)
        ck_assert(
            picture_equal(each->picture, game_texture(offline, each->atlas, each->index)->picture));
    finish();
}
END_TEST

START_TEST(a_client_can_be_closed_while_it_is_busy)
{
    start("art");
    newest_revision();
    const char *url = link_open(atlasd, 1);
    link_harm(HARM_STALL, OBJECTS);
    for (int i = 0; i < 20; i++) {
        open_client(i % 2 ? url : atlasd->url, PROFILE, "");
        for (int orders = 0; orders < i; orders++)
            puppet_do("poll");
        close_client();
    }
    open_client(atlasd->url, PROFILE, "");
    catch_up("many closes");
    finish();
    link_close();
}
END_TEST

START_TEST(https_is_refused_for_want_of_libcurl)
{
    player_start("puppet", "");
    const char *refusal = puppet_ask("open\thttps://127.0.0.1:1");
    assert_contains(refusal, "https needs libcurl");
    player_stop();
}
END_TEST

/* Only the system's lookup reads this short form of 127.0.0.1, and it asks no server. */
START_TEST(a_host_is_looked_up_on_a_thread)
{
    start("art");
    open_client(text_of("127.1:%d", atlasd->port), PROFILE, "");
    puppet_do("await-trouble\tanswered 403"); /* The daemon does not go by that name. */
    finish();
}
END_TEST

static void await_showing(void)
{
    const char *wanted = text_of("showing %s", revision_of(daemon_manifest(atlasd, "full")));
    while (strcmp(player_line(), wanted) != 0)
        continue;
}

static int count_on_screen(const uint8_t colour[3])
{
    must_run("import -silent -window root PNG32:screen.png");
    struct picture screen = picture_decode(read_file("screen.png"));
    int count = 0;
    for (int i = 0; i < screen.width * screen.height; i++)
        count += memcmp(screen.pixels + 4 * i, colour, 3) == 0;
    return count;
}

START_TEST(the_sdl2_example_shows_a_save_in_its_window)
{
    static const uint8_t colour[] = { 1, 2, 254 };
    must_run("\"$ATLASD_BUILD_DIR/etc/demo/draw-art\" art && mkfifo display");
    atlasd = daemon_start("art");
    pid_t screen = run_in_background(
        "Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1024x640x24 >display");
    setenv("DISPLAY", must_run("read -r number <display && printf :$number"), 1);
    player_start("sdl2", text_of("--still %s", atlasd->url));
    await_showing();
    ck_assert_int_eq(count_on_screen(colour), 0);
    must_run("convert art/world/sign.png -channel RGB -fill '#0102fe' -colorize 100 PNG32:sign.png "
             "&& mv sign.png art/world");
    await_showing();
    /* Wine passes a frame on to X a little later. */
    for (int looks = 0; count_on_screen(colour) < 1000; looks++)
        ck_assert_int_lt(looks, 20);
    must_run("cp screen.png \"$GAMES\"");
    player_kill();
    kill(screen, SIGTERM);
    exit_status_of(screen);
}
END_TEST

void add_tests(TCase *tests)
{
    unsetenv("ATLASD_URL");
    unsetenv("ATLASD_PROFILE");
    setenv("no_proxy", "*", 1);
    tcase_add_loop_test(tests, a_save_arrives_as_one_patch_that_equals_a_fresh_page, 0,
                        COUNT_OF(hosts));
    tcase_add_test(tests, after_each_random_edit_the_textures_equal_fresh_pages);
    tcase_add_test(tests, after_a_restart_only_the_page_that_differs_is_fetched);
    tcase_add_loop_test(tests, an_outage_is_reported_and_its_save_arrives_afterwards, 0,
                        COUNT_OF(outages));
    tcase_add_test(tests, a_daemon_that_needs_its_token_lets_in_only_the_game_that_has_it);
    tcase_add_loop_test(tests, a_built_folder_is_read_by_polls_alone_from_a_path_that_is_not_ascii,
                        0, 2);
    tcase_add_test(tests, the_disk_cache_stands_in_for_a_daemon_that_is_gone);
    tcase_add_test(tests, a_client_can_be_closed_while_it_is_busy);
    tcase_add_test(tests, https_is_refused_for_want_of_libcurl);
    const char *runner = getenv("RUNNER");
    if (runner && runner[0]) {
        tcase_add_test(tests, a_host_is_looked_up_on_a_thread);
        tcase_add_test(tests, the_sdl2_example_shows_a_save_in_its_window);
    }
}
