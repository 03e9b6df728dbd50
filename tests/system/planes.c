/* The rule key `maps`: normal and emissive maps as further planes, from the art to the game. */
#include <math.h>
#include <stdlib.h>

#include "tests/support/aseprite.h"
#include "tests/support/expect.h"
#include "tests/system/client_game.h"

static const uint8_t flat[4] = { 128, 128, 255, 255 }, nothing[4] = { 0 };

static void save(const char *path, struct picture picture)
{
    write_file(path, png_of(picture));
}

static struct picture filled(int width, int height, const uint8_t *texel)
{
    struct picture picture = picture_blank(width, height);
    for (int i = 0; i < width * height; i++)
        memcpy(picture.pixels + 4 * i, texel, 4);
    return picture;
}

static struct picture normals(uint64_t seed, int width, int height)
{
    struct picture picture = filled(width, height, flat);
    for (int i = 0; i < width * height; i++) {
        double x = (random_below(&seed, 121) - 60) / 100.0,
               y = (random_below(&seed, 121) - 60) / 100.0;
        const double vector[] = { x, y, sqrt(1 - x * x - y * y) };
        for (int c = 0; c < 3; c++)
            picture.pixels[4 * i + c] = (uint8_t)(vector[c] * 127.5 + 128);
    }
    return picture;
}

static struct picture save_normals(const char *path, uint64_t seed, int width, int height)
{
    struct picture picture = normals(seed, width, height);
    save(path, picture);
    return picture;
}

static double component(const uint8_t *normal, int c)
{
    return normal[c] / 127.5 - 1;
}

static void assert_unit_length(const uint8_t *normal)
{
    ck_assert_double_eq_tol(
        hypot(hypot(component(normal, 0), component(normal, 1)), component(normal, 2)), 1, 0.01);
}

static struct daemon *start_with(const char *rules)
{
    write_text("art/resize.data", rules);
    return daemon_start("art");
}

static struct daemon *start(void)
{
    return start_with("maps=_n,_e\n");
}

static struct picture served_map(struct daemon *atlasd, json_t *manifest, const char *name,
                                 const char *suffix)
{
    json_t *plane = json_at(page_of(manifest, name), "maps", suffix);
    ck_assert_msg(plane, "%s has no %s", name, suffix);
    return frame_cut(picture_decode(http_body(atlasd, json_string_value(json_at(plane, "url")))),
                     frame_of(manifest, name));
}

static void assert_equal_where_shown(struct picture sprite, struct picture map,
                                     struct picture expected)
{
    ck_assert(map.width == expected.width && map.height == expected.height);
    int shown = 0;
    for (int i = 0; i < 4 * sprite.width * sprite.height; i += 4) {
        shown += sprite.pixels[i + 3] != 0;
        if (sprite.pixels[i + 3] && memcmp(map.pixels + i, expected.pixels + i, 4) != 0)
            ck_abort_msg("the map differs at %d,%d", i / 4 % sprite.width, i / 4 / sprite.width);
    }
    ck_assert_int_gt(shown, 0);
}

static void assert_map(struct daemon *atlasd, json_t *manifest, const char *name,
                       const char *suffix, struct picture expected)
{
    assert_equal_where_shown(served_frame(atlasd, manifest, atlas_of(name), name),
                             served_map(atlasd, manifest, name, suffix), expected);
}

START_TEST(maps_are_planes_and_decide_what_is_a_duplicate)
{
    for (int name = 'a'; name <= 'd'; name++)
        save_sprite(text_of("art/hero/%c.png", name), 1, 20, 14);
    struct picture first = save_normals("art/hero/a_n.png", 2, 20, 14);
    save("art/hero/b_n.png", first);
    struct picture other = save_normals("art/hero/c_n.png", 3, 20, 14);
    struct picture glow = filled(20, 14, (const uint8_t[]){ 200, 40, 0, 90 });
    save("art/hero/c_e.png", glow);
    save_sprite("art/ui/button.png", 4, 10, 10);
    struct daemon *atlasd = start();

    json_t *manifest = daemon_manifest(atlasd, "full,premultiply=yes");
    assert_no_errors(manifest);
    ck_assert_str_eq(frame_names(manifest),
                     "hero/a.png hero/b.png hero/c.png hero/d.png ui/button.png");
    assert_same_json(frame_of(manifest, "hero/a.png"), frame_of(manifest, "hero/b.png"));
    assert_json(json_at(frame_of(manifest, "hero/c.png"), "offset"), "[2,2]");
    assert_map(atlasd, manifest, "hero/b.png", "_n", first);
    assert_map(atlasd, manifest, "hero/c.png", "_n", other);
    assert_map(atlasd, manifest, "hero/c.png", "_e", glow);
    assert_map(atlasd, manifest, "hero/d.png", "_n", filled(20, 14, flat));
    assert_map(atlasd, manifest, "hero/d.png", "_e", filled(20, 14, nothing));
    ck_assert_ptr_null(json_at(page_of(manifest, "ui/button.png"), "maps"));
}
END_TEST

START_TEST(scaling_keeps_edges_and_lengths_and_has_no_gamma)
{
    const uint8_t tilted[] = { 218, 128, 218, 255 }, white[] = { 255, 255, 255, 255 };
    struct picture sprite = picture_blank(32, 32),
                   map = filled(32, 32, (const uint8_t[]){ 0, 128, 128, 255 });
    picture_paste(sprite, filled(13, 13, white), 9, 9);
    picture_paste(map, filled(13, 13, tilted), 9, 9);
    save("art/edge.png", sprite);
    save("art/edge_n.png", map);
    struct picture stripes = filled(32, 32, (const uint8_t[]){ 0, 0, 0, 255 });
    for (int x = 0; x < 32; x += 2)
        picture_paste(stripes, filled(1, 32, white), x, 0);
    save("art/rough.png", filled(32, 32, white));
    save("art/rough_e.png", stripes);
    save_normals("art/rough_n.png", 1, 32, 32);
    struct daemon *atlasd = start();

    json_t *manifest = daemon_manifest(atlasd, "half");
    assert_map(atlasd, manifest, "edge.png", "_n", filled(16, 16, tilted));
    struct picture rough = served_map(atlasd, manifest, "rough.png", "_n");
    for (int i = 0; i < 16 * 16; i++)
        assert_unit_length(rough.pixels + 4 * i);
    ck_assert_int_le(abs(*pixel_at(served_map(atlasd, manifest, "rough.png", "_e"), 8, 8) - 128),
                     1);
}
END_TEST

START_TEST(every_kind_of_sprite_takes_its_map)
{
    struct picture sheet = picture_blank(36, 12); /* Its last cell is blank. */
    picture_paste(sheet, picture_draw(1, 24, 12, 2), 0, 0);
    save("art/cells.png", sheet);
    struct picture cells = save_normals("art/cells_n.png", 2, 36, 12);
    save_sprite("art/alone.png", 3, 20, 20);
    struct picture alone = save_normals("art/alone_n.png", 4, 20, 20);
    write_file("art/sky.jpg", jpeg_of(normals(5, 16, 16)));
    struct picture sky = save_normals("art/sky_n.png", 6, 16, 16);

    struct picture framed = picture_blank(12, 12);
    picture_paste(framed, normals(7, 10, 10), 1, 1);
    pixel_at(framed, 5, 0)[3] = pixel_at(framed, 0, 5)[3] = 255;
    save("art/box.9.png", framed);
    struct picture box = save_normals("art/box_n.9.png", 8, 12, 12);
    save("art/panel.9.png", framed);
    struct picture panel = save_normals("art/panel_n.png", 9, 10, 10);

    struct picture cels[4] = { picture_draw(10, 9, 9, 1), picture_draw(11, 9, 9, 2),
                               normals(12, 9, 9), normals(13, 9, 9) };
    for (int i = 0; i < 4; i += 2) {
        struct ase_file file =
            ase_of_frames(9, 9, (const uint8_t *[]){ cels[i].pixels, cels[i + 1].pixels }, 2);
        write_file(i ? "art/walk_n.aseprite" : "art/walk.aseprite",
                   (struct blob){ (char *)file.data, file.size });
        free(file.data);
    }
    struct daemon *atlasd =
        start_with("maps=_n\nglob=cells.png:grid=12x12\nglob=alone.png:atlas=none\n");

    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    assert_lacks(frame_names(manifest), "_n");
    assert_map(atlasd, manifest, "cells.png#1", "_n", picture_crop(cells, 12, 0, 12, 12));
    assert_map(atlasd, manifest, "alone.png", "_n", alone);
    assert_map(atlasd, manifest, "sky.jpg", "_n", sky);
    assert_contains(json_text(json_at(page_of(manifest, "sky.jpg"), "url")), ".jpg");
    assert_map(atlasd, manifest, "box.9.png", "_n", picture_crop(box, 1, 1, 10, 10));
    assert_map(atlasd, manifest, "panel.9.png", "_n", panel);
    assert_map(atlasd, manifest, "walk.aseprite#1", "_n", cels[3]);
    assert_no_errors(daemon_manifest(atlasd, "half"));

    must_run("mv art/walk_n.aseprite .");
    save_normals("art/walk_n.png", 14, 9, 9);
    assert_contains(json_text(error_for(daemon_manifest(atlasd, "full"), "walk.aseprite")),
                    "its map walk_n.png: its frames number 1, and the sprite's 2");
}
END_TEST

START_TEST(a_variant_takes_its_own_map_or_else_scales_another)
{
    const uint8_t tilted[] = { 218, 128, 218, 255 };
    for (int name = 'a'; name <= 'b'; name++) {
        save_sprite(text_of("art/%c.png", name), 1, 10, 10);
        save_sprite(text_of("art/%c@2x.png", name), name, 20, 20);
        save(text_of("art/%c_n.png", name), filled(10, 10, tilted));
    }
    struct picture dense = save_normals("art/a_n@2x.png", 2, 20, 20);
    struct daemon *atlasd = start();
    json_t *manifest = daemon_manifest(atlasd, "full,scale=2");
    assert_no_errors(manifest);
    assert_map(atlasd, manifest, "a.png", "_n", dense);
    assert_map(atlasd, manifest, "b.png", "_n", filled(20, 20, tilted));
    assert_map(atlasd, daemon_manifest(atlasd, "full"), "a.png", "_n", filled(10, 10, tilted));
}
END_TEST

START_TEST(a_map_that_fits_no_sprite_is_reported)
{
    struct picture sprite = save_sprite("art/a.png", 1, 20, 14);
    save_normals("art/a_n.png", 2, 10, 7);
    save_sprite("art/lost_n.png", 3, 8, 8);
    save_sprite("art/arrow.png", 4, 8, 8);
    save_sprite("art/arrow_n.png", 5, 8, 8);
    struct daemon *atlasd = start_with("maps=_n\nglob=arrow_n.png:maps=no\n");
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_contains(json_text(error_for(manifest, "a_n.png")),
                    "is 10x7, but it is a map of a.png, which is 20x14");
    ck_assert_str_eq(frame_names(manifest), "a.png arrow.png arrow_n.png lost_n.png");
    assert_served(atlasd, "a.png", sprite);
    assert_contains(daemon_log(atlasd), "lost_n.png: is named as a map");
    assert_lacks(daemon_log(atlasd), "arrow_n.png");

    save_normals("art/a_n.png", 2, 20, 14);
    save_sprite("art/lost.png", 6, 8, 8);
    manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    ck_assert_str_eq(frame_names(manifest), "a.png arrow.png arrow_n.png lost.png");
    must_run("rm art/lost.png");
    assert_contains(frame_names(daemon_manifest(atlasd, "full")), "lost_n.png");
}
END_TEST

START_TEST(bad_suffixes_are_refused)
{
    static const char *const bad[] = { "_n,_n", "_n,", "a,b,c,d,e", "_n/x", "_a_very_long_suffix" };
    save_sprite("art/a.png", 1, 8, 8);
    write_text("art/resize.data", text_of("maps=%s\n", bad[_i]));
    struct outcome outcome = run("atlasd build art --out out --profile full");
    ck_assert_int_ne(outcome.status, 0);
    assert_contains(outcome.err, "maps must be");
    struct atlasd_error error;
    ck_assert_ptr_null(atlasd_open(&(struct atlasd_options){ .maps = bad[_i] }, &error));
    assert_contains(error.message, "options.maps");
}
END_TEST

/* A GPU that keeps the mip levels of each rgba8 texture. A map hangs on its page's colour. */
struct levels {
    struct picture at[3];
    struct levels *normals;
};

static int maps_created, maps_patched, textures_alive;

static void update(void *user, void *texture, const struct atlasd_texels *texels)
{
    (void)user;
    struct levels *levels = texture;
    for (int i = 0; i < texels->level_count && levels->at[i].pixels; i++) {
        const struct atlasd_level *level = &texels->levels[i];
        picture_paste(
            levels->at[i],
            (struct picture){ level->rect.width, level->rect.height, (uint8_t *)level->data },
            level->rect.x, level->rect.y);
    }
    maps_patched += levels->at[0].pixels && !levels->normals;
}

static void *create(void *user, const struct atlasd_page *page, const struct atlasd_texels *texels)
{
    struct levels *levels = calloc(1, sizeof *levels);
    ck_assert_ptr_nonnull(levels);
    bool is_rgba8 = strcmp(texels->format, "rgba8") == 0;
    for (int i = 0; is_rgba8 && i < texels->level_count && i < COUNT_OF(levels->at); i++)
        levels->at[i] = picture_blank(texels->levels[i].rect.width, texels->levels[i].rect.height);
    int patched = maps_patched;
    update(user, levels, texels);
    maps_patched = patched;
    if (page->map) {
        ck_assert(is_rgba8 && !page->premultiplied && strcmp(page->map, "_n") == 0);
        ((struct levels *)page->colour)->normals = levels;
        maps_created++;
    }
    textures_alive++;
    return levels;
}

static void destroy(void *user, void *texture)
{
    (void)user;
    textures_alive--;
    free(texture);
}

static void catch_up(struct atlasd_client *client)
{
    struct atlasd_error error;
    ck_assert_msg(atlasd_sync(client, GAME_PATIENCE_MS, &error), "%s", error.message);
}

static struct atlasd_client *open_client(const char *url, const char *profile)
{
    struct atlasd_options options = { .url = url,
                                      .profile = profile,
                                      .maps = "_height,_n",
                                      .create_gpu_texture = create,
                                      .update_gpu_texture = update,
                                      .destroy_texture = destroy };
    struct atlasd_client *client = atlasd_open(&options, NULL);
    atlasd_load(client, "main");
    catch_up(client);
    return client;
}

static struct levels *normals_of(struct atlasd_client *client, const char *name)
{
    const struct atlasd_sprite *sprite = atlasd_image(client, name);
    ck_assert_ptr_null(atlasd_sprite_map(sprite, 0));
    ck_assert_ptr_nonnull(atlasd_sprite_map(sprite, 1));
    return atlasd_sprite_map(sprite, 1);
}

static void assert_same_normals(struct atlasd_client *client, const char *url, const char *profile)
{
    int created = maps_created;
    struct atlasd_client *fresh = open_client(url, profile);
    const struct levels *held = normals_of(client, "a.png"), *expected = normals_of(fresh, "a.png");
    for (int i = 0; i < COUNT_OF(held->at) && held->at[i].pixels; i++) {
        ck_assert_msg(picture_equal(held->at[i], expected->at[i]), "level %d differs", i);
        for (int k = 0; k < held->at[i].width * held->at[i].height; k++)
            if (k % 7 == 0)
                assert_unit_length(held->at[i].pixels + 4 * k);
    }
    atlasd_close(fresh);
    maps_created = created;
}

static const char *const profiles[] = { "full",
                                        "half,premultiply=yes",
                                        "full,mipmaps=2",
                                        "full,texture=bc3,mipmaps=2",
                                        "full,texture=etc1",
                                        "full,texture=pvrtc4" };

START_TEST(saving_adding_and_deleting_patch_a_running_game)
{
    const char *profile = profiles[_i];
    save_sprite("art/a.png", 1, 30, 22);
    save_normals("art/a_n.png", 2, 30, 22);
    save_sprite("art/b.png", 3, 26, 26);
    struct daemon *atlasd = start();
    struct atlasd_client *client = open_client(atlasd->url, profile);
    struct game *old_game = game_open(atlasd->url, "full");
    atlasd_load(old_game->client, "main");
    game_sync(old_game);

    enum { STEPS = 5 };
    for (int step = 0; step < STEPS; step++) {
        if (step == 0)
            save_normals("art/a_n.png", 4, 30, 22);
        else if (step == 1)
            save_sprite("art/a.png", 5, 30, 22);
        else if (step == 2)
            save_normals("art/b_n.png", 6, 26, 26);
        else
            must_run(step == 3 ? "rm art/a_n.png" : "rm art/b.png art/b_n.png");
        if (step == STEPS - 1)
            save_normals("art/a_n.png", 7, 30, 22);
        catch_up(client);
        assert_same_normals(client, atlasd->url, profile);
        /* Some GPUs take only whole textures. */
        if (step == STEPS - 2 && !strstr(profile, "etc1") && !strstr(profile, "pvrtc4"))
            ck_assert(maps_created == 1 && maps_patched >= STEPS - 1);
    }
    game_sync(old_game);
    ck_assert_int_eq(old_game->texture_count, 1);
    assert_textures_equal_fresh_pages(old_game, atlasd, "full", "with no maps asked for");
    game_close(old_game);
    atlasd_close(client);
    ck_assert_int_eq(textures_alive, 0);
}
END_TEST

/* Lights the sprite's quad from the upper right, as a shader would that samples both planes. */
static struct picture lit(const struct atlasd_sprite *sprite)
{
    struct atlasd_quad quad;
    ck_assert(atlasd_sprite_quad(sprite, NULL, &quad));
    const struct levels *colour = quad.texture;
    const struct atlasd_vertex *at = quad.corners;
    struct picture seen = picture_blank((int)(at[1].x - at[0].x), (int)(at[3].y - at[0].y));
    for (int y = 0; y < seen.height; y++) {
        for (int x = 0; x < seen.width; x++) {
            double s = (x + 0.5) / seen.width, t = (y + 0.5) / seen.height;
            int u = (int)((at[0].u + s * (at[1].u - at[0].u) + t * (at[3].u - at[0].u)) *
                          colour->at[0].width);
            int v = (int)((at[0].v + s * (at[1].v - at[0].v) + t * (at[3].v - at[0].v)) *
                          colour->at[0].height);
            const uint8_t *normal = pixel_at(colour->normals->at[0], u, v);
            double light = 0.8 * component(normal, 0) + 0.36 * component(normal, 1) +
                           0.48 * component(normal, 2);
            for (int c = 0; c < 4; c++)
                pixel_at(seen, x, y)[c] =
                    (uint8_t)(pixel_at(colour->at[0], u, v)[c] * fmax(light, 0));
        }
    }
    return seen;
}

START_TEST(a_rotated_frame_is_lit_as_an_upright_one)
{
    static const char *const names[] = { "a", "b" };
    for (int i = 0; i < 2; i++) {
        save_sprite(text_of("art/%s.png", names[i]), i, i ? 60 : 20, i ? 20 : 60);
        save_normals(text_of("art/%s_n.png", names[i]), i + 2, i ? 60 : 20, i ? 20 : 60);
    }
    write_text("art/resize.data", "maps=_n\n");
    must_run("atlasd build art --out out --profile full,rotate=yes --profile full,rotate=no");
    struct atlasd_client *turned = open_client("out", "full,rotate=yes"),
                         *upright = open_client("out", "full,rotate=no");
    int rotated = 0;
    for (int i = 0; i < 2; i++) {
        const char *name = text_of("%s.png", names[i]);
        struct atlasd_frame frame;
        ck_assert(atlasd_sprite_frame(atlasd_image(turned, name), &frame));
        rotated += frame.rotated;
        ck_assert(picture_equal(lit(atlasd_image(turned, name)), lit(atlasd_image(upright, name))));
    }
    ck_assert_int_gt(rotated, 0);
    atlasd_close(turned);
    atlasd_close(upright);
}
END_TEST

START_TEST(maps_are_pulled_and_outlast_a_restart)
{
    const char *profile = profiles[_i];
    save_sprite("art/a.png", 1, 30, 22);
    save_normals("art/a_n.png", 2, 30, 22);
    struct daemon *atlasd = start();
    must_run(text_of("atlasctl --url %s --profile %s pull pulled", atlasd->url, profile));
    daemon_stop(atlasd);
    atlasd = daemon_start("art");
    struct atlasd_client *client = open_client("pulled", profile);
    assert_same_normals(client, atlasd->url, profile);
    atlasd_close(client);
}
END_TEST

START_TEST(engine_formats_get_twin_pages)
{
    save_sprite("art/hero/a.png", 1, 30, 22);
    save_normals("art/hero/a_n.png", 2, 30, 22);
    write_text("art/resize.data", "maps=_n\n");
    must_run(
        "atlasd build art --out out --profile full --profile half --suffix --format phaser,libgdx");
    assert_contains(read_file("out/phaser/hero@2x.json").data, "\"normalMap\":\"hero0_n");
    struct picture page = picture_decode(read_file("out/phaser/hero0@2x.png"));
    struct picture twin = picture_decode(read_file("out/phaser/hero0_n@2x.png"));
    ck_assert(page.width == twin.width && page.height == twin.height);
    must_run("ls out/phaser/hero0_n.png out/libgdx/hero*_n.png");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, maps_are_planes_and_decide_what_is_a_duplicate);
    tcase_add_test(tests, scaling_keeps_edges_and_lengths_and_has_no_gamma);
    tcase_add_test(tests, every_kind_of_sprite_takes_its_map);
    tcase_add_test(tests, a_variant_takes_its_own_map_or_else_scales_another);
    tcase_add_test(tests, a_map_that_fits_no_sprite_is_reported);
    tcase_add_loop_test(tests, bad_suffixes_are_refused, 0, 5);
    tcase_add_loop_test(tests, saving_adding_and_deleting_patch_a_running_game, 0,
                        COUNT_OF(profiles));
    tcase_add_test(tests, a_rotated_frame_is_lit_as_an_upright_one);
    tcase_add_loop_test(tests, maps_are_pulled_and_outlast_a_restart, 2, 5);
    tcase_add_test(tests, engine_formats_get_twin_pages);
}
