/* What is asked for arrives while a profile's first build is held up by something else. */
#include <stdio.h>

#include "tests/support/expect.h"
#include "tests/system/client_game.h"
#include "tests/system/slow_art.h"

#define VIDEO "art/hero/intro.ogv"
#define SVG "art/castle/heavy.svg"

static void end_video(void)
{
    must_run("truncate -s 0 " VIDEO);
}

#ifdef HAVE_RSVG
static void end_svg(void)
{
    remove(SVG);
}
#endif

/* The first holds up the reading, and the second the building. */
static const struct {
    const char *path;
    void (*save)(const char *path);
    void (*end)(void);
} obstacles[] = {
    { VIDEO, save_huge_video, end_video },
#ifdef HAVE_RSVG
    { SVG, save_heavy_svg, end_svg },
#endif
};

static struct picture hero_art, coin_art, wall_art;

static struct daemon *start_held_up(int index)
{
    hero_art = save_sprite("art/hero/run_1.png", 1, 16, 16);
    save_sprite("art/hero/run_2.png", 2, 16, 16);
    coin_art = save_sprite("art/level1/coin.png", 3, 20, 12);
    wall_art = save_sprite("art/castle/wall.png", 4, 12, 20);
    obstacles[index].save(obstacles[index].path);
    return daemon_start("art");
}

static struct atlasd_atlas *load_now(const struct game *game, const char *name)
{
    struct atlasd_error error;
    struct atlasd_atlas *atlas = atlasd_load_now(game->client, name, GAME_PATIENCE_MS, &error);
    ck_assert_msg(atlas, "%s", error.message);
    return atlas;
}

START_TEST(a_game_gets_its_atlases_in_turn_and_nothing_is_missing_meanwhile)
{
    struct daemon *atlasd = start_held_up(_i);
    struct game *game = game_open(atlasd->url, "full");
    struct atlasd_atlas *castle = atlasd_load(game->client, "castle");
    struct atlasd_atlas *nothing = atlasd_load(game->client, "nothing");
    struct atlasd_atlas *hero = load_now(game, "hero");
    game->followed = atlasd_lookup(hero, "hero/run_1.png");
    assert_shows(game->followed, hero_art);
    ck_assert(sprite_exists(atlasd_animation_frame(atlasd_lookup_animation(hero, "hero/run"), 0)));
    assert_shows(atlasd_lookup(load_now(game, "level1"), "level1/coin.png"), coin_art);

    struct atlasd_error error;
    ck_assert_int_ne(atlasd_atlas_state(castle), ATLASD_MISSING);
    ck_assert_int_eq(atlasd_atlas_state(nothing), ATLASD_LOADING);
    ck_assert(!atlasd_sprite_check(atlasd_image(game->client, "sky.png"), &error));
    assert_contains(error.message, "is not known yet");
    ck_assert(!atlasd_revision(game->client) && game->changes == 0);

    obstacles[_i].end();
    game_sync(game);
    assert_shows(atlasd_lookup(castle, "castle/wall.png"), wall_art);
    ck_assert_int_eq(atlasd_atlas_state(nothing), ATLASD_MISSING);
    ck_assert_int_eq(game->effects[ATLASD_ADDED], 1);
    ck_assert_msg(game->created == 3, "a page was fetched again");

    hero_art = save_sprite("art/hero/run_1.png", 9, 16, 16);
    game_sync(game);
    assert_shows(game->followed, hero_art);
    assert_textures_equal_fresh_pages(game, atlasd, "full", "a save after a draft");
    game_close(game);
}
END_TEST

START_TEST(an_engine_gets_a_sheet_and_its_page_as_they_will_be)
{
    struct daemon *atlasd = start_held_up(_i);
    json_t *sheet = http_json(atlasd, "/v1/p/full/json/hero.json");
    const char *page = json_string_value(json_at(sheet, "meta", "image"));
    const char *paths[] = { "json/hero.json", text_of("json/%s", page), "json/level1.json",
                            "json/level10.png" };
    struct blob drafted[COUNT_OF(paths)];
    for (int i = 0; i < COUNT_OF(paths); i++)
        drafted[i] = http_body(atlasd, text_of("/v1/p/full/%s", paths[i]));
    assert_json(json_at(http_json(atlasd, "/v1/p/full/draft"), "coming"),
                "[\"castle\",\"hero\",\"level1\"]");

    /* These have no answer yet, which is not status 404. */
    must_run(text_of("for route in json/hero.1.json json/no.json 'manifest?atlases=hero'; do "
                     "curl -s --max-time 0.1 \"%s/v1/p/full/$route\"; [ $? = 28 ] || exit; done",
                     atlasd->url));

    obstacles[_i].end();
    daemon_manifest(atlasd, "full");
    for (int i = 0; i < COUNT_OF(paths); i++) {
        struct blob whole = http_body(atlasd, text_of("/v1/p/full/%s", paths[i]));
        ck_assert_uint_eq(whole.size, drafted[i].size);
        ck_assert_mem_eq(whole.data, drafted[i].data, whole.size);
    }
    ck_assert_int_eq(http_get(atlasd, "/v1/p/full/json/no.json").status, 404);
    ck_assert_int_eq(http_get(atlasd, "/v1/p/full/draft?atlases=hero").status, 204);
}
END_TEST

START_TEST(a_draft_heeds_rules_variants_and_links_before_all_files_are_read)
{
    save_sprite("art/sd/hero/run_1.png", 1, 8, 8);
    save_sprite("art/hd/hero/run_1.png", 1, 16, 16);
    save_sprite("art/sd/level1/coin.png", 2, 8, 8);
    save_sprite("art/props/hat.png", 3, 8, 8);
    save_sprite("art/props/secret.png", 4, 8, 8);
    save_sprite("art/hero/letters.png", 5, 8, 8);
    save_sprite("art/textures/tools.png", 6, 8, 8);
    write_text("art/props/resize.data", "glob=*.png:atlas=hero\nglob=secret.png:ignore=yes\n");
    write_text("art/fonts/a.fnt", "info face=\"a\" size=8\n"
                                  "common lineHeight=8 base=8 scaleW=8 scaleH=8 pages=1\n"
                                  "page id=0 file=\"../hero/letters.png\"\n"
                                  "char id=65 x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 "
                                  "xadvance=8 page=0\n");
    write_text("art/tools.json",
               "{\"frames\":{\"axe\":{\"frame\":{\"x\":0,\"y\":0,\"w\":8,\"h\":8}}},"
               "\"meta\":{\"image\":\"textures/tools.png\"}}");
    save_huge_video(VIDEO);
    struct daemon *atlasd = daemon_start("art");
    json_t *hero = http_json(atlasd, "/v1/p/full/draft?atlases=hero");
    json_t *tools = http_json(atlasd, "/v1/p/full/draft?atlases=tools,nothing");
    ck_assert_str_eq(frame_names(hero), "hero/run_1.png props/hat.png");
    ck_assert_str_eq(frame_names(tools), "axe");

    end_video();
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_same_json(json_at(hero, "atlases", "hero"), json_at(manifest, "atlases", "hero"));
    assert_same_json(json_at(tools, "atlases", "tools"), json_at(manifest, "atlases", "tools"));
}
END_TEST

START_TEST(a_signal_stops_the_daemon_while_it_has_a_draft)
{
    struct daemon *atlasd = start_held_up(_i);
    http_json(atlasd, "/v1/p/full/draft?atlases=castle,hero");
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_game_gets_its_atlases_in_turn_and_nothing_is_missing_meanwhile, 0,
                        COUNT_OF(obstacles));
    tcase_add_loop_test(tests, an_engine_gets_a_sheet_and_its_page_as_they_will_be, 0,
                        COUNT_OF(obstacles));
    tcase_add_test(tests, a_draft_heeds_rules_variants_and_links_before_all_files_are_read);
    tcase_add_loop_test(tests, a_signal_stops_the_daemon_while_it_has_a_draft, 0,
                        COUNT_OF(obstacles));
}
