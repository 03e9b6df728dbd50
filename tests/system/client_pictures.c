/* Pictures that are files, as textures and as tiles. */
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "tests/support/expect.h"
#include "tests/system/client_game.h"

static struct daemon *atlasd;

static void serve_with_rule(const char *rule)
{
    write_text("atlasd.json",
               text_of("{\"rules\": [{\"glob\": \"raw/*\", %s}], \"profiles\": {\"glow\": "
                       "{\"scale\": 1, \"premultiply\": \"yes\"}, \"odd\": {\"scale\": 0.3}}}",
                       rule));
    atlasd = daemon_start("art --config atlasd.json");
}

static struct atlasd_frame frame_now(const struct atlasd_sprite *sprite)
{
    struct atlasd_frame frame;
    ck_assert(atlasd_sprite_frame(sprite, &frame));
    return frame;
}

START_TEST(a_picture_file_reloads_and_keeps_its_last_good_version)
{
    struct picture first = save_sprite("art/raw/map.png", 1, 40, 24);
    save_sprite("art/raw/unused.png", 2, 8, 8);
    serve_with_rule("\"as\": \"file\"");
    struct game *game = game_open(atlasd->url, "full");
    struct atlasd_sprite *map = atlasd_image(game->client, "raw/map.png");
    game->followed = map;
    game_sync(game);
    assert_shows(map, first);
    ck_assert_int_eq(game->texture_count, 1);
    ck_assert_ptr_null(atlasd_atlas_at(game->client, 0));

    struct picture second = save_sprite("art/raw/map.png", 3, 300, 280);
    game_sync(game);
    assert_shows(map, second);
    ck_assert(frame_now(map).units[0] == 300 && frame_now(map).extent[1] == 280);
    ck_assert_int_eq(game->effects[ATLASD_REPAINTED], 1);

    write_file("art/raw/map.png", (struct blob){ png_of(first).data, 100 });
    game_sync(game);
    assert_shows(map, second);
    atlasd_reload_textures(game->client);
    ck_assert(atlasd_is_loading(game->client));
    game_sync(game);
    assert_shows(map, second);

    must_run("rm art/raw/map.png");
    game_sync(game);
    ck_assert(!sprite_exists(map));
    ck_assert_int_eq(game->texture_count, 0);
    save_sprite("art/raw/map.png", 1, 40, 24);
    game_sync(game);
    assert_shows(map, first);
    game_close(game);
}
END_TEST

static const struct {
    const char *name, *conversion;
} encodings[] = {
    { "a.png", "PNG8:" },
    { "a.PNG", "-interlace PNG PNG32:" },
    { "a.png", "-colorspace gray PNG:" },
    { "a.png", "PNG64:" },
    { "a.jpeg", "-interlace plane -set comment hello JPG:" },
    { "a.jpg", "-colorspace gray JPG:" },
    { "a.jpg", "PNG32:" },
};

START_TEST(any_png_or_jpeg_loads_from_a_built_folder)
{
    save_sprite("source.png", 1, 33, 17);
    const char *name = text_of("raw/%s", encodings[_i].name);
    must_run(text_of("mkdir -p art/raw && convert source.png -strip %sart/%s",
                     encodings[_i].conversion, name));
    write_text("art/atlasd.json", "{\"rules\": [{\"glob\": \"raw/*\", \"as\": \"file\"}]}");
    must_run(text_of("atlasd build art --profile full --out assets && "
                     "convert art/%s -strip PNG32:expected.png",
                     name));
    struct game *game = game_open("assets", "full");
    struct atlasd_sprite *sprite = atlasd_image(game->client, name);
    game_sync(game);
    struct picture shown = sprite_picture(sprite);
    struct picture expected = picture_decode(read_file("expected.png"));
    ck_assert(shown.width == 33 && shown.height == 17);
    for (int i = 0; i < 4 * 33 * 17; i++)
        ck_assert(!expected.pixels[i | 3] || abs(shown.pixels[i] - expected.pixels[i]) <= 4);
    game_close(game);
}
END_TEST

START_TEST(a_copy_follows_the_profiles_scale_and_premultiplying)
{
    struct picture picture = save_sprite("art/raw/map.png", 1, 16, 16);
    serve_with_rule("\"as\": \"file\"");
    struct game *game = game_open(atlasd->url, "half");
    struct atlasd_sprite *map = atlasd_image(game->client, "raw/map.png");
    game_sync(game);
    ck_assert(frame_now(map).extent[0] == 16 && frame_now(map).draw[0] == 0.5);
    ck_assert(atlasd_set_profile(game->client, "glow"));
    game_sync(game);
    for (int i = 0; i < 4 * 16 * 16; i++)
        if (i % 4 != 3)
            picture.pixels[i] = lround(picture.pixels[i] * picture.pixels[i | 3] / 255.0);
    ck_assert(picture_equal(sprite_picture(map), picture));
    game_close(game);
}
END_TEST

START_TEST(a_frame_comes_before_a_file_and_what_is_not_held_goes)
{
    struct picture picture = save_sprite("art/raw/map.png", 1, 16, 16);
    serve_with_rule("\"as\": \"both\"");
    struct game *game =
        game_open_with((struct atlasd_options){ .url = atlasd->url, .memory_budget = 1 });
    struct atlasd_sprite *map = atlasd_image(game->client, "raw/map.png");
    game_sync(game);
    ck_assert_str_eq(game->textures->atlas, "raw");
    must_run("sed -i s/both/file/ atlasd.json");
    game_sync(game);
    assert_shows(map, picture);
    ck_assert_int_eq(game->texture_count, 1);
    ck_assert_str_eq(game->textures->atlas, "raw/map.png");
    atlasd_release_sprite(map);
    atlasd_poll(game->client);
    ck_assert_int_eq(game->texture_count, 0);
    game_close(game);
}
END_TEST

static const struct {
    const char *profile;
    int margin, spacing;
} tilesets[] = {
    { "full", 3, 1 }, { "half", 0, 0 }, { "half", 3, 1 },
    { "odd", 0, 0 },  { "odd", 2, 4 },  { "odd", 5, 0 },
};

START_TEST(each_tile_is_its_own_texels_at_its_size_in_art_units)
{
    enum { SIDE = 16, COLUMNS = 9, ROWS = 3 };
    int margin = tilesets[_i].margin, spacing = tilesets[_i].spacing, step = SIDE + spacing;
    struct picture source =
        picture_blank(2 * margin + COLUMNS * step - spacing, 2 * margin + ROWS * step - spacing);
    for (int i = 0; i < COLUMNS * ROWS * SIDE * SIDE; i++) {
        int tile = i / (SIDE * SIDE);
        memcpy(pixel_at(source, margin + tile % COLUMNS * step + i % SIDE,
                        margin + tile / COLUMNS * step + i / SIDE % SIDE),
               (uint8_t[]){ 9 * tile, 0, 255, 255 }, 4);
    }
    write_file("art/tiles.png", png_of(source));
    write_text("art/tiles.tsx",
               text_of("<tileset tilewidth=\"16\" tileheight=\"16\" margin=\"%d\" spacing=\"%d\">"
                       "<image source=\"tiles.png\"/></tileset>",
                       margin, spacing));
    serve_with_rule("\"as\": \"file\"");
    struct game *game = game_open(atlasd->url, tilesets[_i].profile);
    struct atlasd_sprite *tiles = atlasd_image(game->client, "tiles.png");
    game_sync(game);

    struct atlasd_grid grid = { SIDE, SIDE, margin, spacing };
    struct atlasd_quad quad;
    for (int tile = 0; tile < COLUMNS * ROWS; tile++) {
        ck_assert(atlasd_tile_quad(tiles, grid, tile, &(struct atlasd_pose){ .x = 5 }, &quad));
        const struct atlasd_vertex *low = &quad.corners[0], *high = &quad.corners[2];
        ck_assert(low->x == 5 && low->y == 0 && high->x == 5 + SIDE && high->y == SIDE);
        struct picture page = ((struct texture *)quad.texture)->picture;
        for (long y = lroundf(low->v * page.height); y < lroundf(high->v * page.height); y++)
            for (long x = lroundf(low->u * page.width); x < lroundf(high->u * page.width); x++)
                ck_assert_mem_eq(pixel_at(page, x, y), ((uint8_t[]){ 9 * tile, 0, 255, 255 }), 4);
        struct atlasd_profile profile;
        atlasd_current_profile(game->client, &profile);
        ck_assert_int_eq(lroundf((high->u - low->u) * page.width), lroundf(SIDE * profile.scale));
    }
    ck_assert(!atlasd_tile_quad(tiles, grid, COLUMNS * ROWS, NULL, &quad));
    ck_assert(!atlasd_tile_quad(tiles, grid, -1, NULL, &quad));
    game_close(game);
}
END_TEST

START_TEST(pixel_art_asks_for_nearest_filtering)
{
    save_sprite("art/raw/tiles.png", 1, 32, 32);
    write_text("art/raw/tiles.tsx", "<tileset tilewidth=\"16\" tileheight=\"16\">"
                                    "<image source=\"tiles.png\"/></tileset>");
    serve_with_rule(_i ? "\"filter\": \"pixel\", \"as\": \"file\"" : "\"filter\": \"pixel\"");
    struct game *game = game_open(atlasd->url, "half");
    struct atlasd_sprite *tiles = atlasd_image(game->client, "raw/tiles.png");
    game_sync(game);
    ck_assert(frame_now(tiles).nearest);
    ck_assert(frame_now(tiles).size[0] == 32 && frame_now(tiles).units[0] == 32);
    game_close(game);
}
END_TEST

static atomic_bool refuses;

static bool decode_as_grey(void *user, const void *bytes, size_t size, int width, int height,
                           void *pixels)
{
    memset(pixels, 77, (size_t)4 * width * height);
    return user && size > 4 && memcmp(bytes, "\x89PNG", 4) == 0 && !refuses;
}

START_TEST(the_game_may_decode_pages_and_pictures)
{
    save_sprite("art/raw/map.png", 1, 400, 400);
    save_sprite("art/hero.png", 2, 16, 16);
    write_text("art/atlasd.json", "{\"rules\": [{\"glob\": \"raw/*\", \"as\": \"file\"}]}");
    must_run("atlasd build art --profile full --out assets");
    struct game *game = game_open_with(
        (struct atlasd_options){ .url = "assets", .decode_picture = decode_as_grey });
    atlasd_image(game->client, "raw/map.png");
    atlasd_image(game->client, "hero.png");
    game_sync(game);
    ck_assert_int_eq(game->texture_count, 2);
    for (const struct texture *texture = game->textures; texture; texture = texture->next)
        ck_assert_mem_eq(pixel_at(texture->picture, 5, 5), "MMMM", 4);

    refuses = true;
    atlasd_reload_textures(game->client);
    struct atlasd_error error;
    ck_assert(!atlasd_sync(game->client, GAME_PATIENCE_MS, &error));
    assert_contains(error.message, "decode_picture");
    game_close(game);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_picture_file_reloads_and_keeps_its_last_good_version);
    tcase_add_loop_test(tests, any_png_or_jpeg_loads_from_a_built_folder, 0, COUNT_OF(encodings));
    tcase_add_test(tests, a_copy_follows_the_profiles_scale_and_premultiplying);
    tcase_add_test(tests, a_frame_comes_before_a_file_and_what_is_not_held_goes);
    tcase_add_loop_test(tests, each_tile_is_its_own_texels_at_its_size_in_art_units, 0,
                        COUNT_OF(tilesets));
    tcase_add_loop_test(tests, pixel_art_asks_for_nearest_filtering, 0, 2);
    tcase_add_test(tests, the_game_may_decode_pages_and_pictures);
}
