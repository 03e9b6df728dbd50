/* Aseprite's slices as named boxes: in the manifest, in engines' files and in a running game. */
#include <stdlib.h>

#include "tests/support/aseprite.h"
#include "tests/support/expect.h"
#include "tests/system/client_game.h"

#define BODY "{\"name\":\"body\",\"rect\":[-2,0,9,8]}"
#define HIT                                                                                        \
    "{\"color\":\"#102030ff\",\"data\":\"damage=3\",\"name\":\"hit\",\"pivot\":[5,4],"             \
    "\"rect\":[4,2,6,3]}"

static void save(struct ase_file file)
{
    write_file("art/hero.aseprite", (struct blob){ (char *)file.data, file.size });
    free(file.data);
}

/* Of its three frames, only the second has the box `hit`. */
static void save_hero(int hit_x)
{
    const uint8_t *pixels = picture_draw(1, 16, 8, 2).pixels;
    struct ase_file file = ase_of_frames(16, 8, (const uint8_t *[]){ pixels, pixels, pixels }, 3);
    ase_slice(&file, (struct ase_slice){ 0, { -2, 0, 9, 8 }, .name = "body" });
    ase_slice(&file, (struct ase_slice){ 1,
                                         { hit_x, 2, 6, 3 },
                                         .pivot = (int[]){ 1, 2 },
                                         .name = "hit",
                                         .data = "damage=3",
                                         .hidden_from = 2 });
    save(file);
}

static json_t *boxes_of(json_t *manifest, const char *name)
{
    return json_at(frame_of(manifest, name), "boxes");
}

START_TEST(boxes_follow_their_keys_and_are_scaled_without_rounding)
{
    save_hero(4);
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_json(boxes_of(manifest, "hero.aseprite#0"), "[" BODY "]");
    assert_json(boxes_of(manifest, "hero.aseprite#1"), "[" BODY "," HIT "]");
    assert_json(boxes_of(manifest, "hero.aseprite#2"), "[" BODY "]");
    json_t *hit = json_array_get(boxes_of(daemon_manifest(atlasd, "half"), "hero.aseprite#1"), 1);
    assert_json(json_at(hit, "rect"), "[2,1,3,1.5]");
    assert_json(json_at(hit, "pivot"), "[2.5,2]");
}
END_TEST

START_TEST(an_exported_sheet_gives_the_same_boxes)
{
    save_sprite("art/cat.png", 1, 16, 8);
    write_text("art/cat.json",
               "{\"frames\":{\"cat\":{\"frame\":{\"x\":0,\"y\":0,\"w\":16,\"h\":8}}},"
               "\"meta\":{\"image\":\"cat.png\",\"slices\":[{\"name\":\"hit\","
               "\"color\":\"#102030ff\",\"data\":\"damage=3\",\"keys\":[{\"frame\":0,"
               "\"bounds\":{\"x\":4,\"y\":2,\"w\":6,\"h\":3},\"pivot\":{\"x\":1,\"y\":2}}]}]}}");
    assert_contains(json_text(daemon_manifest(daemon_start("art"), "full")), "\"boxes\":[" HIT "]");
}
END_TEST

START_TEST(json_formats_have_the_boxes)
{
    save_hero(4);
    must_run(
        text_of("atlasd build art --out out --profile full --format %s", _i ? "pixi" : "phaser"));
    assert_contains(must_run("find out -name '*.json' -exec cat {} +"), "\"boxes\":[" BODY "]");
}
END_TEST

START_TEST(a_game_has_the_same_box_in_every_profile_and_sees_it_move)
{
    save_hero(4);
    struct game *game = game_open(daemon_start("art")->url, _i ? "half" : "full");
    struct atlasd_sprite *sprite = atlasd_image(game->client, "hero.aseprite#1");
    game_sync(game);
    struct atlasd_named_box hit, body;
    ck_assert(atlasd_sprite_box(sprite, "hit", &hit));
    ck_assert(hit.box.x == 4 && hit.box.y == 2 && hit.box.width == 6 && hit.box.height == 3);
    ck_assert(hit.has_pivot && hit.pivot[0] == 5 && hit.pivot[1] == 4 && hit.color == 0x102030ff);
    ck_assert_str_eq(hit.data, "damage=3");
    ck_assert(atlasd_sprite_box_at(sprite, 0, &body) && !body.has_pivot && !*body.data);
    ck_assert_str_eq(body.name, "body");
    ck_assert(!atlasd_sprite_box_at(sprite, 2, &body) && !body.name);
    ck_assert(!atlasd_sprite_box(sprite, "hurt", &body) && !atlasd_sprite_box(NULL, "hit", &body));
    ck_assert(!atlasd_sprite_box(atlasd_crop(sprite, 0, 0, 8, 8), "hit", &body));

    game->followed = sprite;
    save_hero(7);
    game_sync(game);
    ck_assert(atlasd_sprite_box(sprite, "hit", &hit) && hit.box.x == 7);
    ck_assert_int_eq(game->effects[ATLASD_RESHAPED], 1);
    game_close(game);
}
END_TEST

START_TEST(too_many_boxes_are_refused)
{
    struct ase_file file = ase_begin(1, 1, 32, 0);
    for (int i = 0; i < 600; i++) {
        ase_frame(&file, 10);
        ase_slice(&file, (struct ase_slice){ .bounds = { 0, 0, 1, 1 } });
    }
    save(file);
    json_t *manifest = daemon_manifest(daemon_start("art"), "full");
    assert_contains(json_text(error_for(manifest, "hero.aseprite")), "its slices");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, boxes_follow_their_keys_and_are_scaled_without_rounding);
    tcase_add_test(tests, an_exported_sheet_gives_the_same_boxes);
    tcase_add_loop_test(tests, json_formats_have_the_boxes, 0, 2);
    tcase_add_loop_test(tests, a_game_has_the_same_box_in_every_profile_and_sees_it_move, 0, 2);
    tcase_add_test(tests, too_many_boxes_are_refused);
}
