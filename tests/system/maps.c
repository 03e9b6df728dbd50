/* Tiled maps, tilesets and templates, with Tiled's own tmxrasterizer as the judge. */
#include <math.h>
#include <stdlib.h>

#include "tests/support/expect.h"

#define MAP(attributes, body) "<map width='4' height='3' " attributes ">\n" body "</map>\n"
#define SQUARES(side) "orientation='orthogonal' tilewidth='" #side "' tileheight='" #side "'"
#define LAYER_DATA "\n1,2,3,4,\n5,6,2147483649,2,\n3,4,5,6\n"
#define LAYER "<layer width='4' height='3'><data encoding='csv'>" LAYER_DATA "</data></layer>"
#define TILESET(attributes, body)                                                                  \
    "<tileset firstgid='1' " attributes "><image source='tiles.png'/>" body "</tileset>"
#define TILES_16 TILESET("tilewidth='16' tileheight='16'", "")
#define TILES_64 TILESET("tilewidth='64' tileheight='32'", "")
#define EXTERNAL "<tileset firstgid='1' source='set.tsx'/>"
#define TILE_OBJECT                                                                                \
    "<objectgroup><object gid='2' x='96' y='64' width='64' height='32'/></objectgroup>"

static void fill(struct picture picture, int x, int y, int width, int height, const uint8_t *colour)
{
    for (int i = 0; i < width * height; i++)
        memcpy(pixel_at(picture, x + i % width, y + i / width), colour, 4);
}

static const uint8_t colours[6][4] = { { 200, 0, 0, 255 },   { 0, 200, 0, 255 },
                                       { 0, 0, 200, 255 },   { 200, 200, 0, 255 },
                                       { 0, 200, 200, 255 }, { 90, 90, 90, 255 } };
static const uint8_t magenta[4] = { 255, 0, 255, 255 };

/* Three by two flat tiles, with magenta in the gaps. */
static void save_tiles(int width, int height, int margin, int spacing)
{
    struct picture sheet =
        picture_blank(3 * width + 2 * (margin + spacing), 2 * (height + margin) + spacing);
    fill(sheet, 0, 0, sheet.width, sheet.height, magenta);
    for (int i = 0; i < 6; i++)
        fill(sheet, margin + i % 3 * (width + spacing), margin + i / 3 * (height + spacing), width,
             height, colours[i]);
    write_file("art/m/tiles.png", png_of(sheet));
}

static struct blob served(struct daemon *atlasd, const char *scale, const char *name)
{
    daemon_sync(atlasd);
    return http_body(atlasd, text_of("/v1/p/full,scale=%s/files/m/%s", scale, name));
}

/* Lays out the files of a build under their names, as a game would see them. */
static void build_into(const char *folder, const char *root, const char *scale)
{
    must_run(text_of("atlasd build '%s' --profile full,scale=%s --out out", root, scale));
    const char *path = must_run("find out -name manifest.json -printf %h");
    json_t *manifest = built_manifest(path);
    const char *name;
    json_t *file;
    json_object_foreach (json_at(manifest, "files"), name, file)
        write_file(text_of("%s/%s", folder, name),
                   read_file(text_of("%s/%s", path, json_string_value(json_at(file, "url")))));
}

static struct picture drawing_of(const char *folder, const char *map)
{
    const char *qt = "QT_QPA_PLATFORM=offscreen XDG_CONFIG_HOME=$PWD XDG_DATA_HOME=$PWD";
    const char *path = text_of("%s/%s", folder, map);
    /* tmxrasterizer 1.8 does not read templates, so Tiled itself resolves them first. */
    if (strstr(read_file(path).data, " template=")) {
        must_run(
            text_of("%s tiled --detach-templates --export-map tmx '%s' $PWD/flat.tmx", qt, path));
        path = "flat.tmx";
    }
    must_run(text_of("%s tmxrasterizer '%s' drawn.png", qt, path));
    return picture_decode(read_file("drawn.png"));
}

/* The mean light of one cell, when the picture is cut into `cells` each way. */
static void light_in(struct picture picture, int cells, int cell, double light[4])
{
    double width = (double)picture.width / cells, height = (double)picture.height / cells;
    int column = cell % cells, row = cell / cells;
    double left = column * width, top = row * height;
    for (int y = (int)top; y < top + height && y < picture.height; y++) {
        double down = fmin(y + 1, top + height) - fmax(y, top);
        for (int x = (int)left; x < left + width && x < picture.width; x++) {
            const uint8_t *pixel = pixel_at(picture, x, y);
            double across = fmin(x + 1, left + width) - fmax(x, left);
            double weight = across * down / (width * height) * pixel[3] / 255;
            for (int c = 0; c < 3; c++)
                light[c] += weight * pixel[c] * pixel[c] / (255 * 255);
            light[3] += weight;
        }
    }
}

/* The mean difference, from 0 to 1, in cells of about three of the smaller picture's pixels. */
static double difference(struct picture original, struct picture scaled)
{
    int cells = (scaled.width < scaled.height ? scaled.width : scaled.height) / 3;
    double sum = 0;
    for (int cell = 0; cell < cells * cells; cell++) {
        double a[4] = { 0 }, b[4] = { 0 }, worst = 0;
        light_in(original, cells, cell, a);
        light_in(scaled, cells, cell, b);
        for (int c = 0; c < 4; c++)
            worst = fmax(worst, fabs(a[c] - b[c]));
        sum += worst;
    }
    return sum / (cells * cells);
}

static void assert_drawn_alike(const char *root, const char *map, double tolerance)
{
    struct picture original = drawing_of(root, map), scaled = drawing_of("game", map);
    ck_assert_double_eq_tol((double)scaled.width / original.width, 0.3, 0.025);
    double found = difference(original, scaled);
    ck_assert_msg(found <= tolerance, "%s differs by %f", map, found);
}

static const struct {
    int width, height;
    const char *map;
    double tolerance;
} drawn[] = {
    { 16, 16, MAP(SQUARES(16), TILES_16 LAYER), 0.0001 },
    { 16, 16,
      MAP(SQUARES(16), TILES_16 LAYER "<group offsetx='16'><imagelayer offsety='16'>"
                                      "<image source='back.png'/></imagelayer></group>"),
      0.0001 },
    { 16, 16,
      MAP(SQUARES(16),
          TILES_16 LAYER "<objectgroup><object template='big.tx' x='16' y='48'/></objectgroup>"),
      0.0001 },
    { 64, 32,
      MAP("orientation='isometric' tilewidth='64' tileheight='32'", TILES_64 LAYER TILE_OBJECT),
      0.02 },
    { 64, 32,
      MAP("orientation='staggered' tilewidth='64' tileheight='32'", TILES_64 LAYER TILE_OBJECT),
      0.02 },
    /* Sides that stay even, which Tiled draws alike before and since 1.10.1. */
    { 60, 32,
      MAP("orientation='hexagonal' tilewidth='60' tileheight='32' hexsidelength='32' "
          "staggeraxis='x'",
          TILESET("tilewidth='60' tileheight='32'", "") LAYER TILE_OBJECT),
      0.02 },
};

START_TEST(tiled_draws_the_rescaled_map_as_it_draws_the_original)
{
    save_tiles(drawn[_i].width, drawn[_i].height, 0, 0);
    struct picture back = picture_blank(48, 32);
    fill(back, 0, 0, 48, 32, magenta);
    write_file("art/m/back.png", png_of(back));
    if (strstr(drawn[_i].map, "big.tx")) {
        write_text("art/m/set.tsx", TILES_16);
        write_text("art/m/big.tx",
                   "<template>" EXTERNAL "<object gid='3' width='48' height='32'/></template>");
    }
    write_text("art/m/a.tmx", drawn[_i].map);
    build_into("game", "art", "0.3");
    assert_drawn_alike("art", "m/a.tmx", drawn[_i].tolerance);
    assert_contains(read_file("game/m/a.tmx").data, LAYER_DATA);
}

/* Tiled outlines shapes with a pen of one width at every scale, and libtmx has many. */
static const struct {
    const char *name;
    double tolerance;
} corpus_folders[] = { { "extruded", 0.002 },
                       { "kenney-1bit", 0.01 },
                       { "kenney-roguelike", 0.003 },
                       { "libtmx", 0.045 },
                       { "sticker-knight", 0.012 } };

START_TEST(real_maps_are_drawn_as_their_originals)
{
    const char *root = text_of("%s/%s", corpus_path("maps"), corpus_folders[_i].name);
    build_into("game", root, "0.3");
    char *maps = text_of("%s", must_run(text_of("find '%s' -name '*.tmx' -printf '%%P\\n'", root)));
    ck_assert_str_ne(maps, "");
    for (char *rest, *map = strtok_r(maps, "\n", &rest); map; map = strtok_r(NULL, "\n", &rest))
        assert_drawn_alike(root, map, corpus_folders[_i].tolerance);
}

START_TEST(each_tile_fills_its_place_and_its_half_of_the_spacing)
{
    save_tiles(16, 16, 3, 1);
    write_text("art/m/set.tsx",
               TILESET("tilewidth='16' tileheight='16' spacing='1' margin='3' columns='3'", ""));
    struct daemon *atlasd = daemon_start("art");
    assert_contains(served(atlasd, "0.3", "set.tsx").data,
                    "tilewidth=\"5\" tileheight=\"5\" spacing=\"2\" margin=\"1\" columns=\"3\">"
                    "<image source=\"tiles.png\" width=\"21\" height=\"14\"/>");
    struct picture expected = picture_blank(21, 14);
    for (int i = 0; i < 6; i++)
        fill(expected, i % 3 * 7, i / 3 * 7, 7, 7, colours[i]);
    ck_assert(picture_equal(picture_decode(served(atlasd, "0.3", "tiles.png")), expected));
    daemon_stop(atlasd);
}

/* At 0.25, where tiles of 70 become 18, 35 becomes 9, and 140 becomes 36. */
#define OBJECT(text) MAP(SQUARES(70), "<objectgroup>" text "</objectgroup>")
static const struct {
    const char *map, *expected;
} lengths[] = {
    { OBJECT(
          "<object x='7000' y='-35' width='140' height='17.5' rotation='70'><ellipse/></object>"),
      "x=\"1800\" y=\"-9\" width=\"36\" height=\"4.5\" rotation=\"70\"" },
    { OBJECT("<object><polyline points=' 0,0  -70,3.5e1 '/></object>"), "points=\"0,0 -18,9\"" },
    { OBJECT("<object><text>a &lt; b</text></object>"), "<text pixelsize=\"4\">a &lt; b</text>" },
    { OBJECT("<object template='box.tx' x='70'/>"),
      "x=\"18\" width=\"36\" height=\"18\"><polygon points=\"0,0 18,36\"/>" },
    { OBJECT("<object template='.\\box.tx' width='70' height='70'/>"),
      "template=\"box.tx\" width=\"18\" height=\"18\"" },
    { OBJECT("<object><properties><property name='x' value='70'/></properties></object>"),
      "value=\"70\"" },
    { MAP(SQUARES(70) " parallaxoriginx='140'", ""), "parallaxoriginx=\"36\"" },
    { MAP(SQUARES(70), "<imagelayer offsetx='35'><image source=''/></imagelayer>"),
      "offsetx=\"9\"" },
    { MAP(SQUARES(70), TILESET("tilewidth='70' tileheight='70'",
                               "<tileoffset x='-35' y='70'/><tile id='0'><objectgroup>"
                               "<object width='70'/></objectgroup></tile>")),
      "<tileoffset x=\"-9\" y=\"18\"/><tile id=\"0\"><objectgroup><object width=\"18\"/>" },
    { MAP("orientation='isometric' tilewidth='140' tileheight='70'",
          "<objectgroup><object x='140' width='140'/><object gid='1' width='140'/></objectgroup>"),
      "<object x=\"36\" width=\"36\"/><object gid=\"1\" width=\"35\"/>" },
    /* Columns are 70 apart and then 18, and rows 52 and then 13. */
    { MAP("orientation='hexagonal' tilewidth='70' tileheight='70' hexsidelength='35'",
          "<objectgroup><object x='700' y='520'/></objectgroup>"),
      "hexsidelength=\"8\">\n<objectgroup><object x=\"180\" y=\"130\"/>" },
    /* Odd sides: rows are 50 apart and then 12, and columns 66 and then 16. */
    { MAP("orientation='hexagonal' tilewidth='67' tileheight='67' hexsidelength='33'",
          "<objectgroup><object x='660' y='2000'/></objectgroup>"),
      "hexsidelength=\"7\">\n<objectgroup><object x=\"160\" y=\"480\"/>" },
    { MAP("orientation='hexagonal' tilewidth='67' tileheight='67' hexsidelength='33' "
          "staggeraxis='x'",
          "<objectgroup><object x='2000' y='660'/></objectgroup>"),
      "<object x=\"480\" y=\"160\"/>" },
    { MAP("orientation='staggered' tilewidth='67' tileheight='35'",
          "<objectgroup><object x='660' y='170'/></objectgroup>"),
      "<object x=\"160\" y=\"40\"/>" },
};

START_TEST(lengths_follow_the_tiles_as_they_round)
{
    save_tiles(70, 70, 0, 0);
    write_text("art/m/box.tx", "<template><object width='140' height='70'>"
                               "<polygon points='0,0 70,140'/></object></template>");
    write_text("art/m/a.tmx", lengths[_i].map);
    struct daemon *atlasd = daemon_start("art");
    assert_contains(served(atlasd, "0.25", "a.tmx").data, lengths[_i].expected);
    assert_contains(served(atlasd, "0.25", "box.tx").data, "width=\"35\" height=\"17.5\"");
    daemon_stop(atlasd);
}

START_TEST(parts_of_an_image_in_a_collection_are_scaled_alone)
{
    save_tiles(16, 16, 0, 0);
    write_text(
        "art/m/set.tsx",
        "<tileset tilewidth='16' tileheight='16'>"
        "<tile id='0' x='16' width='16' height='16'><image source='tiles.png'/></tile>"
        "<tile id='1' x='32' y='16' width='16' height='16'><image source='tiles.png'/></tile>"
        "</tileset>");
    struct daemon *atlasd = daemon_start("art");
    assert_contains(served(atlasd, "0.3", "set.tsx").data,
                    "id=\"1\" x=\"8\" y=\"1\" width=\"5\" height=\"5\"");
    struct picture expected = picture_blank(14, 7);
    fill(expected, 0, 0, 7, 7, colours[1]);
    fill(expected, 7, 0, 7, 7, colours[5]);
    ck_assert(picture_equal(picture_decode(served(atlasd, "0.3", "tiles.png")), expected));
    daemon_stop(atlasd);
}

START_TEST(a_colour_key_becomes_alpha_and_does_not_smear)
{
    struct picture tile = picture_blank(32, 32);
    fill(tile, 0, 0, 32, 32, magenta);
    fill(tile, 9, 9, 14, 14, colours[1]);
    write_file("art/m/tiles.png", png_of(tile));
    write_text("art/m/set.tsx", "<tileset tilewidth='32' tileheight='32'>"
                                "<image source='tiles.png' trans='FF00ff'/></tileset>");
    struct daemon *atlasd = daemon_start("art");
    assert_lacks(served(atlasd, "0.5", "set.tsx").data, "trans");
    struct picture scaled = picture_decode(served(atlasd, "0.5", "tiles.png"));
    int red = 0;
    for (int i = 0; i < 16 * 16; i++)
        red += pixel_at(scaled, i % 16, i / 16)[0];
    ck_assert_int_eq(red, 0);
    ck_assert_int_eq(pixel_at(scaled, 0, 0)[3], 0);
    ck_assert_mem_eq(pixel_at(scaled, 8, 8), colours[1], 4);

    must_run("sed -i s/FF00ff/00c800/ art/m/set.tsx");
    scaled = picture_decode(served(atlasd, "0.5", "tiles.png"));
    ck_assert_mem_eq(pixel_at(scaled, 0, 0), magenta, 4);
    daemon_stop(atlasd);
}

static void save_map_and_tileset(void)
{
    save_tiles(16, 16, 0, 0);
    write_text("art/m/set.tsx", TILES_16);
    write_text("art/m/a.tmx", MAP(SQUARES(16), EXTERNAL LAYER));
}

START_TEST(unscaled_files_keep_their_bytes)
{
    save_map_and_tileset();
    if (_i)
        write_text("art/atlasd.json",
                   "{\"rules\": [{\"glob\": \"*.png\", \"filter\": \"pixel\"}]}");
    build_into("game", "art", _i ? "0.5" : "1");
    must_run("diff -r art/m game/m");
}

#define WITH_IMAGE(image) "<tileset tilewidth='16' tileheight='16'>" image "</tileset>"
#define EMBEDDED "<image format='png'><data encoding='base64'>AAAA</data></image>"
static const struct {
    const char *in_map, *path, *text;
} unscalable[] = {
    { "<tileset source='b.lua'/>", "b.lua", "return { tilewidth = 16 }" },
    { WITH_IMAGE("<image source='b.dds'/>"), "b.dds", "DDS " },
    { WITH_IMAGE("<image source='b.svg'/>"), "b.svg",
      "<svg xmlns='http://www.w3.org/2000/svg' width='16' height='16'/>" },
    { WITH_IMAGE(EMBEDDED), "b.txt", "" },
    { "<tileset source='b.tsx'/>", "b.tsx", WITH_IMAGE(EMBEDDED) },
    { "<tileset source='b.tsx'/>", "b.tsx",
      WITH_IMAGE("<tile>" EMBEDDED "</tile><tile><image source='tiles.png'/></tile>") },
};

START_TEST(what_cannot_be_rescaled_ships_whole_at_its_own_size)
{
    save_map_and_tileset();
    write_text("art/m/a.tmx", text_of(MAP(SQUARES(16), EXTERNAL "%s"), unscalable[_i].in_map));
    write_text(text_of("art/m/%s", unscalable[_i].path), unscalable[_i].text);
    build_into("game", "art", "0.5");
    must_run("diff -r art/m game/m");
}

START_TEST(a_map_that_holds_its_only_image_ships_as_it_is)
{
    write_text("art/m/a.tmx", MAP(SQUARES(16), WITH_IMAGE(EMBEDDED)));
    build_into("game", "art", "0.5");
    must_run("diff -r art/m game/m");
}

START_TEST(maps_share_an_image_which_is_no_sprite)
{
    save_map_and_tileset();
    write_text("art/m/b.tmx", MAP(SQUARES(16), TILES_16 LAYER));
    write_text("art/m/c.tmx", MAP(SQUARES(32), TILES_16));
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "full,scale=0.3");
    assert_no_errors(manifest);
    ck_assert_str_eq(frame_names(manifest), "");
    ck_assert_int_eq(json_object_size(json_at(manifest, "files")), 5);
    daemon_stop(atlasd);
}

START_TEST(a_change_to_either_half_reloads_both_at_once)
{
    save_map_and_tileset();
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "half");
    struct events *events =
        events_open(atlasd, text_of("/v1/p/half/events?since=%s", revision_of(manifest)), NULL);
    if (_i)
        save_tiles(32, 16, 0, 0);
    else
        write_text("art/m/set.tsx", TILESET("tilewidth='16' tileheight='16' spacing='4'", ""));
    json_t *change = events_next(events).data;
    ck_assert_ptr_nonnull(json_at(change, "files", "m/set.tsx", "url"));
    ck_assert_ptr_nonnull(json_at(change, "files", "m/tiles.png", "url"));
    events_close(events);
    daemon_stop(atlasd);
}

START_TEST(files_that_are_not_tileds_pass_through)
{
    write_text("art/m/app.tsx", "export const App = () => <tileset x={1} />;\n");
    write_text("art/m/bare.tsx", "<Title size={2} />\n");
    write_text("art/m/words.tmx", "<?xml version='1.0'?><tmx><body x='8'/></tmx>");
    build_into("game", "art", "0.5");
    must_run("diff -r art/m game/m");
}

#define PICTURE(name) MAP(SQUARES(16), "<imagelayer><image source='" name "'/></imagelayer>")
static const struct {
    const char *map, *cause;
    int line;
} broken[] = {
    { "<?xml version='1.0'?>\n<map tilewidth='16'>\n<layer", "not valid XML", 3 },
    { "<?xml version='1.0'?>\n<ma", "not valid XML", 2 },
    { MAP("tilewidth='0' tileheight='16'", ""), "tilewidth", 1 },
    { OBJECT("<object x='1,5'/>"), "x=\"1,5\"", 2 },
    { OBJECT("<object><polygon points='1,2 3'/></object>"), "points", 2 },
    { OBJECT("<object template='gone.tx'/>"), "gone.tx", 2 },
    { PICTURE("gone.png"), "gone.png", 2 },
    { MAP(SQUARES(16), EXTERNAL), "\"set.tsx\", which is not in Tiled's XML", 2 },
    { MAP(SQUARES(64), TILES_64), "too small", 2 },
    { MAP(SQUARES(16), TILES_16 TILESET("tilewidth='8' tileheight='8'", "")), "two ways", 2 },
};

START_TEST(a_broken_map_is_reported_with_line_and_cause)
{
    save_tiles(16, 16, 0, 0);
    write_text("art/m/set.tsx", "{}");
    write_text("art/m/a.tmx", broken[_i].map);
    struct outcome outcome = run("atlasd build art --profile half --out out");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, text_of("m/a.tmx:%d", broken[_i].line));
    assert_contains(outcome.err, broken[_i].cause);
}

START_TEST(a_file_that_is_not_in_its_encoding_gets_one_line_that_says_so)
{
    write_text("art/a.tmx", "<?xml version='1.0' encoding='Shift_JIS'?><map class='\xff\x81'/>");
    struct outcome outcome = run("atlasd build art --profile half --out out");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "a.tmx: is not in the encoding that it declares");
    assert_lacks(outcome.err, "encoding error");
}

START_TEST(a_rule_on_one_image_holds_for_all_that_is_linked_to_it)
{
    save_sprite("art/tiles.png", 1, 32, 32);
    write_text("art/box.tx", "<template><object width=\"40\" height=\"40\"/></template>");
    write_text("art/level.tmx",
               "<map orientation=\"orthogonal\" width=\"1\" height=\"1\" tilewidth=\"16\" "
               "tileheight=\"16\">"
               "<tileset firstgid=\"1\" tilewidth=\"16\" tileheight=\"16\"><image "
               "source=\"tiles.png\"/></tileset>"
               "<objectgroup><object template=\"box.tx\" x=\"8\" y=\"8\"/></objectgroup></map>");
    write_text("art/resize.data", "glob=*.png:filter=pixel");
    struct daemon *atlasd = daemon_start("art");
    assert_contains(http_body(atlasd, "/v1/p/half/files/box.tx").data, "width=\"40\"");
    must_run("rm art/level.tmx");
    daemon_sync(atlasd);
    assert_contains(http_body(atlasd, "/v1/p/half/files/box.tx").data, "width=\"20\"");
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_file_that_is_not_in_its_encoding_gets_one_line_that_says_so);
    tcase_add_test(tests, a_rule_on_one_image_holds_for_all_that_is_linked_to_it);
    tcase_add_loop_test(tests, tiled_draws_the_rescaled_map_as_it_draws_the_original, 0,
                        COUNT_OF(drawn));
    tcase_add_test(tests, each_tile_fills_its_place_and_its_half_of_the_spacing);
    tcase_add_loop_test(tests, lengths_follow_the_tiles_as_they_round, 0, COUNT_OF(lengths));
    tcase_add_test(tests, parts_of_an_image_in_a_collection_are_scaled_alone);
    tcase_add_test(tests, a_colour_key_becomes_alpha_and_does_not_smear);
    tcase_add_loop_test(tests, unscaled_files_keep_their_bytes, 0, 2);
    tcase_add_loop_test(tests, what_cannot_be_rescaled_ships_whole_at_its_own_size, 0,
                        COUNT_OF(unscalable));
    tcase_add_test(tests, a_map_that_holds_its_only_image_ships_as_it_is);
    tcase_add_test(tests, maps_share_an_image_which_is_no_sprite);
    tcase_add_loop_test(tests, a_change_to_either_half_reloads_both_at_once, 0, 2);
    tcase_add_test(tests, files_that_are_not_tileds_pass_through);
    tcase_add_loop_test(tests, a_broken_map_is_reported_with_line_and_cause, 0, COUNT_OF(broken));
    if (corpus_path("maps"))
        tcase_add_loop_test(tests, real_maps_are_drawn_as_their_originals, 0,
                            COUNT_OF(corpus_folders));
}
