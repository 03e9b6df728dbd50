/* Tiled's worlds, whose maps must still meet when they are rescaled. */
#include "tests/support/expect.h"

/* Ten tiles each way. */
static void save_map(const char *name, int side)
{
    write_text(text_of("art/%s", name),
               text_of("<map orientation='orthogonal' width='10' height='10' tilewidth='%d' "
                       "tileheight='%d'/>",
                       side, side));
}

#define PLACE(name, x, y, side)                                                                    \
    "{\"fileName\":\"" name "\",\"height\":" #side ",\"width\":" #side ",\"x\":" #x ",\"y\":" #y "}"
#define WORLD(maps) "{\"maps\":[" maps "],\"type\":\"world\"}"
#define TWO_MAPS WORLD(PLACE("a.tmx", -160, 0, 160) "," PLACE("b.tmx", 0, 160, 160))

static void save_two_maps(void)
{
    save_map("a.tmx", 16);
    save_map("b.tmx", 16);
    write_text("art/all.world", TWO_MAPS);
}

static const char *served(struct daemon *atlasd, const char *name)
{
    assert_no_errors(daemon_manifest(atlasd, "full,scale=0.3"));
    return http_body(atlasd, text_of("/v1/p/full,scale=0.3/files/%s", name)).data;
}

START_TEST(places_follow_the_tiles_as_they_round)
{
    save_two_maps();
    struct daemon *atlasd = daemon_start("art");
    assert_json(parse_json(served(atlasd, "all.world")),
                WORLD(PLACE("a.tmx", -50, 0, 50) "," PLACE("b.tmx", 0, 50, 50)));
    ck_assert_str_eq(http_body(atlasd, "/v1/p/full/files/all.world").data, TWO_MAPS);
}
END_TEST

START_TEST(maps_whose_tiles_round_differently_still_meet)
{
    save_map("a.tmx", 16);
    save_map("b.tmx", 24);
    write_text("art/all.world", WORLD(PLACE("a.tmx", 400, 0, 160) "," PLACE(
                                    "b.tmx", 160, 0, 240) "," PLACE("a.tmx", 0, 0, 160)));
    assert_json(parse_json(served(daemon_start("art"), "all.world")),
                WORLD(PLACE("a.tmx", 120, 0, 50) "," PLACE("b.tmx", 50, 0, 70) "," PLACE("a.tmx", 0,
                                                                                         0, 50)));
}
END_TEST

START_TEST(a_rule_that_keeps_one_maps_pixels_keeps_the_whole_worlds)
{
    save_two_maps();
    write_text("art/resize.data", "glob=a.tmx:resize=no\n");
    struct daemon *atlasd = daemon_start("art");
    ck_assert_str_eq(served(atlasd, "all.world"), TWO_MAPS);
    ck_assert_str_eq(served(atlasd, "b.tmx"), read_file("art/b.tmx").data);
}
END_TEST

START_TEST(a_json_map_is_placed_as_an_xml_one_is)
{
    save_map("a.tmx", 16);
    write_text("art/b.tmj", "{\"tilewidth\":16,\"tileheight\":16}");
    write_text("art/all.world", WORLD(PLACE("a.tmx", 0, 0, 160) "," PLACE("b.tmj", 160, 0, 160)));
    ck_assert_str_eq(served(daemon_start("art"), "all.world"),
                     WORLD(PLACE("a.tmx", 0, 0, 50) "," PLACE("b.tmj", 50, 0, 50)));
}
END_TEST

#define PATTERN(step, extension)                                                                   \
    "{\"patterns\":[{\"multiplierX\":" #step ",\"multiplierY\":" #step ",\"offsetX\":-" #step      \
    ",\"regexp\":\"m(\\\\d+)_(\\\\d+)\\\\." extension "\"}]}"

START_TEST(a_pattern_follows_the_maps_that_it_matches)
{
    save_map("a.tmx", 24);
    write_text("art/all.world", PATTERN(160, "tmx"));
    struct daemon *atlasd = daemon_start("art");
    served(atlasd, "all.world");
    save_map("m0_0.tmx", 16);
    assert_json(parse_json(served(atlasd, "all.world")), PATTERN(50, "tmx"));
    save_map("m0_0.tmx", 8);
    assert_json(parse_json(served(atlasd, "all.world")), PATTERN(40, "tmx"));
    write_text("art/resize.data", "glob=m0_0.tmx:resize=no\n");
    ck_assert_str_eq(served(atlasd, "all.world"), PATTERN(160, "tmx"));
    must_run("rm art/m0_0.tmx");
    assert_json(parse_json(served(atlasd, "all.world")), PATTERN(48, "tmx"));
}
END_TEST

START_TEST(a_pattern_follows_json_maps_too)
{
    write_text("art/m0_0.tmj", "{\"tilewidth\":16,\"tileheight\":16}");
    write_text("art/all.world", PATTERN(160, "tmj"));
    ck_assert_str_eq(served(daemon_start("art"), "all.world"), PATTERN(50, "tmj"));
}
END_TEST

START_TEST(a_missing_map_or_a_cut_off_world_is_an_error)
{
    save_two_maps();
    must_run(_i ? "truncate -s 40 art/all.world" : "rm art/b.tmx");
    struct outcome outcome = run("atlasd build art --profile half --out out");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, _i ? "all.world:1" : "needs \"b.tmx\"");
}
END_TEST

START_TEST(another_programs_world_is_passed_on)
{
    write_text("art/a.world", "<sdf><world name='a'/></sdf>");
    ck_assert_str_eq(served(daemon_start("art"), "a.world"), "<sdf><world name='a'/></sdf>");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, places_follow_the_tiles_as_they_round);
    tcase_add_test(tests, maps_whose_tiles_round_differently_still_meet);
    tcase_add_test(tests, a_rule_that_keeps_one_maps_pixels_keeps_the_whole_worlds);
    tcase_add_test(tests, a_json_map_is_placed_as_an_xml_one_is);
    tcase_add_test(tests, a_pattern_follows_the_maps_that_it_matches);
    tcase_add_test(tests, a_pattern_follows_json_maps_too);
    tcase_add_loop_test(tests, a_missing_map_or_a_cut_off_world_is_an_error, 0, 2);
    tcase_add_test(tests, another_programs_world_is_passed_on);
}
