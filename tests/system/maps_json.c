/* Tiled's JSON forms. The rules that they share with its XML are tested in maps.c. */
#include <stdlib.h>

#include "tests/support/aseprite.h"
#include "tests/system/map_texts.h"

#define TILES "'tilewidth':<16|8>, 'tileheight':<16|8>"
#define IMAGE "'image':'tiles.png', 'imagewidth':<64|32>, 'imageheight':<32|16>, "
#define MAP(layers, tilesets)                                                                      \
    "{ 'layers':[" layers "],\r\n 'orientation':'orthogonal', 'tilesets':[" tilesets "], " TILES   \
    ", 'type':'map', 'width':3 }\n"
#define OBJECTS(objects) "{'objects':[" objects "], 'type':'objectgroup'}"

static const struct {
    const char *name, *text;
} files[] = {
    { "a.tmj", MAP("{'data':[1, 2,3,\n2147483649,5,6], 'width':3, 'offsetx':<3|1.5>, 'x':0, "
                   "'opacity':0.100000001490116, 'type':'tilelayer'}",
                   "{" IMAGE TILES "}") },
    { "a.json", MAP("{'type':'group', 'offsety':<-8|-4>, 'layers':[{'type':'imagelayer', "
                    "'image':'<.\\\\tiles.png|tiles.png>'<, 'transparentcolor':'#ff00ff'|>}]}",
                    "") },
    { "A.TMJ", "<\xef\xbb\xbf|>" MAP(OBJECTS("{'x':<1e1|5>, 'polygon':[{'x':<3|1.5>,'y':0}], "
                                             "'properties':[{'name':'x\\u00e9', 'value':1.10}]},"
                                             "{'text':{'text':'a'<|, 'pixelsize':8>}},"
                                             "{'ellipse':true, 'width':<4|2>}"),
                                     "") },
    { "a.tsj", "{'image':'tiles.png', 'imagewidth':<64|30>, 'spacing':<4|2>, " TILES
               ", 'tileoffset':{'x':<4|2>}, 'tiles':[{'id':1, 'objectgroup':" OBJECTS(
                   "{'y':<6|3>}") "}]<|, 'margin':1>}" },
    { "set.json", "{" TILES ", 'tiles':[{" IMAGE "'id':0}], 'type':'tileset'}" },
    { "a.tj", "{'object':{'width':<10|5>}}" },
    { "mould.json", "{'object':{'rotation':90, 'width':<10|5>}, 'type':'template'}" },
    { "other.json", "{'tilewidth':16, 'tileheight':16, 'layers':[]}" },
    { "cut.json", "{'tilewidth':16, 'tileheight':16" },
    { "other.tj", "project a {}" },
};

static struct daemon *start(void)
{
    save_sprite("art/tiles.png", 1, 64, 32);
    struct daemon *atlasd = daemon_start("art");
    assert_no_errors(daemon_manifest(atlasd, "half"));
    return atlasd;
}

START_TEST(only_lengths_and_paths_change)
{
    save_map_text(files[_i].name, files[_i].text);
    assert_at_half(start(), files[_i].name, AS_SERVED, files[_i].text);
}

START_TEST(the_two_forms_name_each_other)
{
    static const char map[] =
        MAP(OBJECTS("{'template':'b.tx'<|, 'width':5, 'text':{'pixelsize':6, 'bold':true, "
                    "'text':'a&b'}>}, {'template':'c.tj'<|, 'polyline':[{'x':1, 'y':-2}]>}"),
            "{'firstgid':1, 'source':'b.tsx'}");
    save_map_text("a.tmj", map);
    write_text("art/b.tx", "<template><object width='10'><text bold='1' pixelsize='12'>a&amp;b"
                           "</text></object></template>");
    write_text("art/b.tsx",
               "<tileset tilewidth='16' tileheight='16'><image source='tiles.png'/></tileset>");
    write_text("art/c.tmx", "<map tilewidth='16' tileheight='16'><tileset source='c.tsj'/>"
                            "<objectgroup><object template='c.tj'/></objectgroup></map>");
    save_map_text("c.tj", "{'object':{'polyline':[{'x':2, 'y':-4}]}}");
    save_map_text("c.tsj", "{" IMAGE TILES "}");
    struct daemon *atlasd = start();
    assert_at_half(atlasd, "a.tmj", AS_SERVED, map);
    assert_contains(at_half(atlasd, "c.tmx").data, "<polyline points=\"1,-2\"/>");
    ck_assert_int_eq(picture_decode(at_half(atlasd, "tiles.png")).width, 32);
}

START_TEST(a_large_map_is_known_by_its_end)
{
    enum { SPACES = 5 << 20 };
    write_text("art/a.json", text_of("{%*s%s", SPACES, "", text_as(AS_SAVED, MAP("", "")) + 1));
    ck_assert_str_eq(at_half(start(), "a.json").data + SPACES + 1,
                     text_as(AS_SERVED, MAP("", "")) + 1);
}

START_TEST(an_aseprite_tileset_ships_as_a_png_that_follows_saves)
{
    static const char set[] = "{'image':'t.aseprite<|.png>', " TILES "}";
    save_map_text("a.tsj", set);
    struct daemon *atlasd = daemon_start("art");
    for (int seed = 1; seed <= 2; seed++) {
        struct picture art = picture_draw(seed, 32, 16, 0);
        struct ase_file file = ase_of_frames(32, 16, (const uint8_t *[]){ art.pixels }, 1);
        write_file("art/t.aseprite", (struct blob){ (char *)file.data, file.size });
        free(file.data);
        ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "half")), "");
        assert_at_half(atlasd, "a.tsj", AS_SERVED, set);
        ck_assert_int_eq(picture_decode(at_half(atlasd, "t.aseprite.png")).width, 16);
        struct blob full = http_body(atlasd, "/v1/p/full/files/t.aseprite.png");
        ck_assert(picture_looks_equal(picture_decode(full), art));
    }
}

#define TIMES_12(text) text text text text text text text text text text text text
static const struct {
    const char *name, *text, *error;
} broken[] = {
    { "a.tmj", "{'tilewidth':16,\n'layers':[1,", "a.tmj:2: not valid JSON: it ends early" },
    { "a.json", "{'compressionlevel':-1,\n'infinite':false", "a.json:2: not valid JSON" },
    { "a.tmj", MAP("", "{'source':'gone.tsj'}"), "a.tmj:2: needs \"gone.tsj\"" },
    { "a.tmj", MAP(OBJECTS("{'x':'left'}"), ""), "not a number" },
    { "a.tj", "{'object':" TIMES_12(TIMES_12("[")), "limit of 128" },
};

START_TEST(a_broken_file_is_reported_with_line_and_cause)
{
    save_map_text(broken[_i].name, broken[_i].text);
    struct outcome outcome = run("atlasd build art --profile half --out out");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, broken[_i].error);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_lengths_and_paths_change, 0, COUNT_OF(files));
    tcase_add_test(tests, the_two_forms_name_each_other);
    tcase_add_test(tests, a_large_map_is_known_by_its_end);
    tcase_add_test(tests, an_aseprite_tileset_ships_as_a_png_that_follows_saves);
    tcase_add_loop_test(tests, a_broken_file_is_reported_with_line_and_cause, 0, COUNT_OF(broken));
}
