/* The client on a built folder, on a static web host and with a disk cache; and `atlasctl pull`. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/expect.h"
#include "tests/support/harness.h"
#include "tests/system/client_game.h"
#include "tests/system/client_host.h"

static struct picture hero, grass, sky;

/* The two-file client has another JPEG decoder, which rounds otherwise. */
static void assert_shows_sky(const struct atlasd_sprite *image)
{
    int allowed = getenv("ATLASD_TWO_FILES") ? 4 : 0, most = 0;
    struct picture shown = sprite_picture(image);
    ck_assert(shown.width == sky.width && shown.height == sky.height);
    for (int i = 0; i < sky.width * sky.height * 4; i++)
        if (abs(shown.pixels[i] - sky.pixels[i]) > most)
            most = abs(shown.pixels[i] - sky.pixels[i]);
    ck_assert_int_le(most, allowed);
}

static void save_art(void)
{
    hero = save_sprite("art/hero/idle.png", 1, 40, 30);
    grass = save_sprite("art/tiles/grass.png", 2, 16, 16);
    write_file("art/sky.jpg", jpeg_of(picture_draw(3, 64, 48, 0)));
    sky = picture_decode(read_file("art/sky.jpg"));
    write_text("art/level.txt", "one");
}

static void build(const char *folder)
{
    save_art();
    must_run(text_of("atlasd build art --profile full --profile half --profile quarter,padding=4 "
                     "--out '%s'",
                     folder));
}

static struct atlasd_sprite *load_now(struct game *game, const char *atlas, const char *name)
{
    struct atlasd_error error;
    struct atlasd_atlas *loaded = atlasd_load_now(game->client, atlas, GAME_PATIENCE_MS, &error);
    ck_assert_msg(loaded, "%s", error.message);
    return atlasd_lookup(loaded, name);
}

static void assert_gives_the_art(struct atlasd_options options)
{
    struct game *game = game_open_with(options);
    struct atlasd_sprite *image = atlasd_image(game->client, "sky.jpg");
    assert_shows(load_now(game, "hero", "hero/idle.png"), hero);
    assert_shows(load_now(game, "tiles", "tiles/grass.png"), grass);
    struct atlasd_file *level = atlasd_read_now(game->client, "level.txt", GAME_PATIENCE_MS, NULL);
    ck_assert_ptr_nonnull(level);
    ck_assert_str_eq(atlasd_file_bytes(level, NULL), "one");
    for (struct atlasd_frame frame; !atlasd_sprite_frame(image, &frame) || !frame.texture;)
        game_step(game);
    assert_shows_sky(image);
    game_close(game);
}

static void assert_fails_with(struct atlasd_options options, const char *words)
{
    struct game *game = game_open_with(options);
    atlasd_load(game->client, "hero");
    atlasd_image(game->client, "sky.jpg");
    while (!game->trouble[0])
        game_step(game);
    ck_assert_msg(strstr(game->trouble, words), "%s", game->trouble);
    game_close(game);
}

START_TEST(a_folder_opens_however_it_is_named)
{
    build("my assets");
    const char *here = keep(getcwd(NULL, 0));
    const char *urls[] = { "my assets", "./my assets/", "my assets/index.json",
                           text_of("%s/my assets", here), text_of("file://%s/my%%20assets", here) };
    for (int i = 0; i < COUNT_OF(urls); i++)
        assert_gives_the_art((struct atlasd_options){ .url = urls[i] });
}
END_TEST

START_TEST(a_jpeg_of_any_kind_ships_with_the_daemons_texels)
{
    static const char *const kinds[] = { "-colorspace CMYK", "-colorspace Gray",
                                         "-interlace JPEG" };
    save_art();
    must_run(text_of("mogrify %s art/sky.jpg && atlasd build art --profile full --out assets",
                     kinds[_i]));
    struct daemon *atlasd = daemon_start("art");
    sky = served_raw_page(atlasd,
                          manifest_page_of(daemon_manifest(atlasd, "full"), "main", "sky.jpg"));
    daemon_stop(atlasd);
    assert_gives_the_art((struct atlasd_options){ .url = "assets" });
}
END_TEST

static int files_out;

static void *read_from_pak(void *user, const char *path, size_t *size)
{
    (void)user;
    char real[256];
    snprintf(real, sizeof real, "hidden-%s", path);
    FILE *file = fopen(real, "rb");
    if (!file)
        return NULL;
    char *bytes = malloc(1 << 20);
    *size = fread(bytes, 1, 1 << 20, file);
    fclose(file);
    files_out++;
    return bytes;
}

static void free_from_pak(void *user, void *bytes)
{
    (void)user;
    files_out--;
    free(bytes);
}

START_TEST(a_game_can_supply_the_files)
{
    build("hidden-pak");
    struct atlasd_options options = { .url = "pak",
                                      .read_file = read_from_pak,
                                      .free_file = free_from_pak };
    assert_gives_the_art(options);
    ck_assert_int_eq(files_out, 0);
    options.url = "other";
    assert_fails_with(options, "cannot read other/index.json");
}
END_TEST

START_TEST(the_device_gets_the_best_built_profile)
{
    static const struct {
        struct atlasd_device device;
        const char *profile;
    } cases[] = {
        { { .width = 3840, .height = 2160 }, "full" },
        { { .width = 480, .height = 800 }, "half" },
        { { .width = 320, .height = 240 }, "quarter,padding=4" },
        { { .width = 3840, .height = 2160, .max_texture = 32 }, "half" },
    };
    build("assets");
    const char *urls[2] = { "assets" };
    pid_t host = host_start(&urls[1]);
    for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
        struct game *game = game_open_with(
            (struct atlasd_options){ .url = urls[i % 2], .device = cases[i / 2].device });
        load_now(game, "hero", "hero/idle.png");
        struct atlasd_profile profile;
        ck_assert(atlasd_current_profile(game->client, &profile));
        ck_assert_str_eq(profile.name, cases[i / 2].profile);
        game_close(game);
    }
    host_stop(host);
}
END_TEST

START_TEST(a_profile_that_was_not_built_lists_those_that_were)
{
    build("assets");
    assert_fails_with((struct atlasd_options){ .url = "assets", .profile = "hd" },
                      "no profile \"hd\"; it has \"full\", \"half\", \"quarter,padding=4\"");
    assert_fails_with((struct atlasd_options){ .url = "assets", .device = { 800, 600, 8, NULL } },
                      "this device can load, for their size or format; it has \"full\"");
}
END_TEST

START_TEST(a_sync_picks_up_a_new_build)
{
    build("assets");
    struct game *game = game_open("assets", NULL);
    struct atlasd_sprite *sprite = load_now(game, "hero", "hero/idle.png");
    game_sync(game);
    ck_assert_int_eq(game->changes, 1);
    struct picture repainted = save_sprite("art/hero/idle.png", 9, 40, 30);
    must_run("atlasd build art --profile full --out assets");
    game_sync(game);
    assert_shows(sprite, repainted);
    game_close(game);
}
END_TEST

static const struct {
    const char *command, *words;
} damages[] = {
    { "truncate -s -8 objects/*.png", "its PNG is cut off" },
    { "truncate -s 100 objects/*.png", "its PNG is cut off" },
    { "truncate -s -200 objects/*.jpg", "its JPEG is cut off" },
    { "truncate -s 0 objects/*.jpg", "its JPEG is cut off" },
    { "for f in objects/*.png; do cp ../art/tiles/grass.png $f; done", "not of the page's size" },
    { "mogrify -resize 200% objects/*.jpg", "not of the page's size" },
    { "rm objects/*.png", "No such file" },
    { "sed -i 's,/objects/,/objects/../../,g' full/native/manifest.json", "not a path inside" },
    { "sed -i 's,full/native,../native,g' index.json", "not a path inside" },
    { "echo '<html>' >index.json", "index.json is damaged" },
    { "sed -i 's/\"version\":1/\"version\":2/' index.json", "needs a newer libatlasd" },
};

START_TEST(a_damaged_folder_is_an_error_and_nothing_is_printed)
{
    build("assets");
    must_run(text_of("cd assets && %s", damages[_i].command));
    ck_assert_ptr_nonnull(freopen("printed", "w", stderr));
    assert_fails_with((struct atlasd_options){ .url = "assets" }, damages[_i].words);
    fflush(stderr);
    ck_assert_str_eq(read_file("printed").data, "");
}
END_TEST

START_TEST(a_static_host_serves_a_folder_and_the_cache_outlasts_it)
{
    build("assets");
    struct atlasd_options options = { 0 };
    pid_t host = host_start(&options.url);
    assert_gives_the_art(options);
    options.cache_folder = "deep/cache";
    options.device = (struct atlasd_device){ .width = 1920, .height = 1080 };
    assert_gives_the_art(options);
    must_run("rm -r assets/objects");
    assert_gives_the_art(options);
    host_stop(host);
    assert_gives_the_art(options);
}
END_TEST

START_TEST(a_cached_game_starts_offline_and_catches_up)
{
    save_art();
    struct daemon *atlasd = daemon_start("art");
    const char *again = text_of("art --listen 127.0.0.1:%d", atlasd->port);
    struct atlasd_options options = { .url = text_of("%s", atlasd->url), .cache_folder = "cache" };
    assert_gives_the_art(options);
    daemon_stop(atlasd);

    struct game *game = game_open_with(options);
    struct atlasd_sprite *sprite = load_now(game, "hero", "hero/idle.png");
    assert_shows(sprite, hero);
    ck_assert_msg(strstr(game->trouble, "cannot connect"), "%s", game->trouble);
    ck_assert(!game->connected);

    struct picture repainted = save_sprite("art/hero/idle.png", 9, 40, 30);
    atlasd = daemon_start(again);
    while (!game->connected)
        game_step(game);
    game_sync(game);
    assert_shows(sprite, repainted);
    game_close(game);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_cached_game_does_not_wait_for_a_silent_daemon)
{
    save_art();
    struct daemon *atlasd = daemon_start("art");
    struct atlasd_options options = { .url = atlasd->url, .cache_folder = "cache" };
    assert_gives_the_art(options);
    kill(atlasd->pid, SIGSTOP);
    assert_gives_the_art(options);
    kill(atlasd->pid, SIGCONT);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_damaged_cache_is_fetched_again)
{
    save_art();
    struct daemon *atlasd = daemon_start("art");
    struct atlasd_options options = { .url = text_of("%s", atlasd->url), .cache_folder = "cache" };
    assert_gives_the_art(options);
    must_run("for f in cache/*; do truncate -s -1 $f && printf '?' >>$f; done");
    assert_gives_the_art(options);
    daemon_stop(atlasd);
    assert_gives_the_art(options);
}
END_TEST

START_TEST(the_cache_stays_within_its_limit)
{
    save_art();
    write_text("cache/notes.txt", "mine");
    struct daemon *atlasd = daemon_start("art");
    struct atlasd_options options = { .url = atlasd->url,
                                      .cache_folder = "cache",
                                      .cache_limit = 40000 };
    for (int i = 0; i < 12; i++) {
        hero = save_sprite("art/hero/idle.png", 10 + i, 50, 50);
        daemon_sync(atlasd);
        assert_gives_the_art(options);
        long used = strtol(must_run("cat cache/*.atlasd | wc -c"), NULL, 10);
        ck_assert(used > 0 && used <= 40000);
    }
    ck_assert_str_eq(read_file("cache/notes.txt").data, "mine");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(pull_fetches_what_it_lacks_and_removes_only_its_own)
{
    save_art();
    write_text("art/empty.txt", "");
    write_text("out/objects/mine.png", "mine");
    write_text("precious", "mine");
    write_text("out/.atlasd-files", "{\"../precious\": 1, \"link/precious\": 1}");
    must_run("ln -s .. out/link");
    struct daemon *atlasd = daemon_start("art");
    const char *pull = text_of("atlasctl --url %s pull out", atlasd->url);
    ck_assert_str_eq(must_run(pull), "fetched 5 of 5 objects\n");
    assert_gives_the_art((struct atlasd_options){ .url = "out" });
    ck_assert_str_eq(must_run(pull), "fetched 0 of 5 objects\n");

    must_run("printf x | dd of=$(ls -S out/objects/* | head -1) bs=1 conv=notrunc status=none");
    ck_assert_str_eq(must_run(pull), "fetched 1 of 5 objects\n");

    hero = save_sprite("art/hero/idle.png", 9, 40, 30);
    ck_assert_str_eq(must_run(pull), "fetched 1 of 5 objects\n");
    assert_gives_the_art((struct atlasd_options){ .url = "out", .device = { 640, 480, 0, NULL } });
    ck_assert_str_eq(must_run("ls out/objects | wc -l"), "6\n");

    must_run(text_of("%s --profile half", pull));
    ck_assert_str_eq(must_run("LC_ALL=C ls -A out"),
                     ".atlasd-files\nhalf\nindex.json\nlink\nobjects\n");
    ck_assert_str_eq(must_run("cat precious out/objects/mine.png"), "minemine");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(pull_and_build_take_over_from_each_other_and_from_nobody_else)
{
    build("out");
    write_text("site/index.json", "mine");
    struct daemon *atlasd = daemon_start("art");
    must_run(text_of("atlasctl --url %s pull out", atlasd->url));
    ck_assert_str_eq(must_run("ls out"), "full\nindex.json\nobjects\n");
    must_run("atlasd build art --profile half --out out");
    ck_assert_str_eq(must_run("ls out"), "half\nindex.json\nobjects\n");

    struct outcome outcome = run(text_of("atlasctl --url %s pull site", atlasd->url));
    ck_assert_int_eq(outcome.status, 1);
    ck_assert_msg(strstr(outcome.err, "site/index.json: is in the way"), "%s", outcome.err);
    ck_assert_str_eq(must_run("ls -A site; cat site/index.json"), "index.json\nmine");
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_folder_opens_however_it_is_named);
    tcase_add_loop_test(tests, a_jpeg_of_any_kind_ships_with_the_daemons_texels, 0, 3);
    tcase_add_test(tests, a_game_can_supply_the_files);
    tcase_add_test(tests, the_device_gets_the_best_built_profile);
    tcase_add_test(tests, a_profile_that_was_not_built_lists_those_that_were);
    tcase_add_test(tests, a_sync_picks_up_a_new_build);
    tcase_add_loop_test(tests, a_damaged_folder_is_an_error_and_nothing_is_printed, 0,
                        COUNT_OF(damages));
    tcase_add_test(tests, a_static_host_serves_a_folder_and_the_cache_outlasts_it);
    tcase_add_test(tests, a_cached_game_starts_offline_and_catches_up);
    tcase_add_test(tests, a_cached_game_does_not_wait_for_a_silent_daemon);
    tcase_add_test(tests, a_damaged_cache_is_fetched_again);
    tcase_add_test(tests, the_cache_stays_within_its_limit);
    tcase_add_test(tests, pull_fetches_what_it_lacks_and_removes_only_its_own);
    tcase_add_test(tests, pull_and_build_take_over_from_each_other_and_from_nobody_else);
}
