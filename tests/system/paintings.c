/* Krita's and OpenRaster's files, written here part by part. tests/editors has the real editors'.
 */
#include <stdlib.h>

#include "tests/support/expect.h"

enum { WIDTH = 12, HEIGHT = 8 };

#define PAINT(name, file, more)                                                                    \
    "<layer nodetype='paintlayer' colorspacename='RGBA' name='" name "' filename='" file "' " more
#define GROUP(more, members)                                                                       \
    "<layer nodetype='grouplayer' name='G' " more "><layers>" members "</layers></layer>"
#define RED PAINT("Red", "layer1", "/>")

static void pack(const char *name, const char *options)
{
    must_run(
        text_of("mkdir -p art && cd parts && zip -qr %s ../new.zip . && mv ../new.zip ../art/%s",
                options, name));
}

static struct daemon *serve(const char *layering)
{
    write_text("art/resize.data", text_of("glob=a.*:as=frame:layers=%s\n", layering));
    return daemon_start("art");
}

/* One tile of one colour. Each plane is a literal byte and 21 copies of 195, in LZF. */
static void write_tile(const char *name, const void *pixel, int size)
{
    must_run("mkdir -p parts/art/layers");
    FILE *file = fopen(text_of("parts/art/layers/%s", name), "wb");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "VERSION 2\nTILEWIDTH 64\nTILEHEIGHT 64\nPIXELSIZE %d\nDATA 1\n0,0,LZF,%d\n\1",
            size, 1 + size * (2 + 21 * 3));
    for (int plane = 0; plane < size; plane++) {
        fwrite((uint8_t[]){ 0, ((const uint8_t *)pixel)[plane] }, 2, 1, file);
        for (int i = 0; i < 21; i++)
            fwrite((uint8_t[]){ 0xe0, 195 - 9, 0 }, 3, 1, file);
    }
    fclose(file);
}

/* layer1 is red, and layer2 a grey of 128. */
static void write_krita(const char *layers)
{
    write_tile("layer1", (uint8_t[]){ 0, 0, 255, 255 }, 4);
    write_tile("layer2", (uint8_t[]){ 128, 128, 128, 255 }, 4);
    write_text("parts/maindoc.xml",
               text_of("<DOC><IMAGE name='art' width='%d' height='%d' colorspacename='RGBA'>"
                       "<layers>%s</layers></IMAGE></DOC>",
                       WIDTH, HEIGHT, layers));
}

static void write_openraster(const char *layers)
{
    write_text("parts/stack.xml",
               text_of("<image w='%d' h='%d'><stack>%s</stack></image>", WIDTH, HEIGHT, layers));
}

static struct picture frame_named(struct daemon *atlasd, const char *name)
{
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    return served_frame(atlasd, manifest, "main", name);
}

static void assert_pixel(struct picture picture, int x, int y, const uint8_t wanted[4])
{
    const uint8_t *got = pixel_at(picture, x, y);
    for (int i = wanted[3] ? 0 : 3; i < 4; i++)
        ck_assert_msg(abs(got[i] - wanted[i]) <= 1, "at %d, %d: %d %d %d %d", x, y, got[0], got[1],
                      got[2], got[3]);
}

static void assert_refused(const char *layering, const char *name, const char *words)
{
    save_sprite("art/other.png", 1, 8, 8);
    json_t *manifest = daemon_manifest(serve(layering), "full");
    assert_contains(json_text(error_for(manifest, name)), words);
    ck_assert_str_eq(frame_names(manifest), "other.png");
}

static const struct {
    const char *name, *options;
} zips[] = { { "a.kra", "" }, { "a.KRA", "-fz" }, { "a.ora", "-0" }, { "a.ora", "-fd" } };

START_TEST(the_flattened_picture_is_the_frame)
{
    write_krita(RED);
    write_openraster("");
    struct picture flattened = save_sprite("parts/mergedimage.png", 1, WIDTH, HEIGHT);
    pack(zips[_i].name, zips[_i].options);
    assert_served(serve("flat"), zips[_i].name, flattened);
}
END_TEST

START_TEST(a_file_without_one_says_so_and_still_has_layers)
{
    write_krita(RED);
    pack("a.krz", "");
    struct daemon *atlasd = serve("flat");
    assert_contains(json_text(error_for(daemon_manifest(atlasd, "full"), "a.krz")),
                    "save it as .kra");
    write_text("art/resize.data", "glob=a.*:as=frame:layers=all\n");
    assert_pixel(frame_named(atlasd, "a.krz#Red"), 0, 0, (uint8_t[]){ 255, 0, 0, 255 });
}
END_TEST

static const struct {
    const char *name, *text, *shipped;
} owners[] = {
    { "set.tsx",
      "<tileset tilewidth='4' tileheight='4' tilecount='6' columns='3'>"
      "<image source='a.kra' width='12' height='8'/></tileset>",
      "a.kra.png" },
    { "font.fnt",
      "info size=8\ncommon lineHeight=8 base=6 scaleW=12 scaleH=8 pages=1\n"
      "page id=0 file=\"a.kra\"\n"
      "char id=65 x=2 y=2 width=4 height=4 xoffset=0 yoffset=0 xadvance=4 page=0\n",
      "a.kra" },
};

static struct picture shipped_picture(struct daemon *atlasd, const char *profile, const char *name)
{
    json_t *manifest = daemon_manifest(atlasd, profile);
    assert_no_errors(manifest);
    json_t *url = json_at(manifest, "files", name, "url");
    ck_assert_msg(url != NULL, "%s", json_text(manifest));
    assert_contains(json_string_value(url), ".png");
    return picture_decode(http_body(atlasd, json_string_value(url)));
}

START_TEST(a_tileset_or_a_fonts_page_ships_as_a_png)
{
    write_krita(RED);
    struct picture flattened = save_sprite("parts/mergedimage.png", 1, WIDTH, HEIGHT);
    pack("a.kra", "");
    write_text(text_of("art/%s", owners[_i].name), owners[_i].text);
    struct daemon *atlasd = serve("flat");
    ck_assert(picture_looks_equal(shipped_picture(atlasd, "full", owners[_i].shipped), flattened));
    ck_assert_int_lt(shipped_picture(atlasd, "half", owners[_i].shipped).width, WIDTH);
}
END_TEST

/* Each has the colour of the left half of the canvas, and of the right. */
static const struct {
    const char *layers;
    uint8_t left[4], right[4];
} stacks[] = {
    { GROUP("opacity='128'", PAINT("Grey", "layer2", "x='6'/>") RED),
      { 255, 0, 0, 128 },
      { 128, 128, 128, 128 } },
    { GROUP("passthrough='1' opacity='128'", PAINT("Grey", "layer2", "x='6'/>") RED),
      { 255, 0, 0, 128 },
      { 170, 85, 85, 192 } },
    { GROUP("", PAINT("Grey", "layer2", "compositeop='multiply' x='-58'/>") RED),
      { 128, 0, 0, 255 },
      { 255, 0, 0, 255 } },
    { GROUP("", PAINT("Grey", "layer2", "channelflags='1110'/>") PAINT("Red", "layer1", "x='6'/>")),
      { 0 },
      { 128, 128, 128, 255 } },
    { GROUP("", PAINT("Red", "layer1",
                      "><masks><mask nodetype='transparencymask' filename='mask1' x='6'/>"
                      "<mask nodetype='filtermask' visible='0'/></masks></layer>")),
      { 255, 0, 0, 255 },
      { 255, 0, 0, 64 } },
    { GROUP("", "<mask nodetype='transparencymask' filename='mask1' x='6'/>" RED),
      { 255, 0, 0, 255 },
      { 255, 0, 0, 64 } },
    { GROUP("", "<layer nodetype='shapelayer' visible='0'/>" PAINT("Blue", "layer3", "x='6'/>")),
      { 0, 0, 255, 255 },
      { 0, 255, 0, 255 } },
};

START_TEST(kritas_layers_are_drawn_as_it_draws_them)
{
    write_krita(stacks[_i].layers);
    write_tile("mask1.pixelselection", "\x40", 1);
    write_text("parts/art/layers/mask1.pixelselection.defaultpixel", "\xff");
    write_tile("layer3", (uint8_t[]){ 0, 255, 0, 255 }, 4);
    write_file("parts/art/layers/layer3.defaultpixel",
               (struct blob){ (char[]){ -1, 0, 0, -1 }, 4 });
    pack("a.kra", "");
    struct picture group = frame_named(serve("top"), "a.kra#G");
    assert_pixel(group, 5, 7, stacks[_i].left);
    assert_pixel(group, 6, 0, stacks[_i].right);
}
END_TEST

START_TEST(each_depth_gives_its_colours)
{
    write_krita("<layer nodetype='paintlayer' name='a' filename='a' colorspacename='RGBA16'/>"
                "<layer nodetype='paintlayer' name='b' filename='b' colorspacename='RGBAF16'/>"
                "<layer nodetype='paintlayer' name='c' filename='c' colorspacename='RGBAF32'/>"
                "<layer nodetype='paintlayer' name='d' filename='d' colorspacename='GRAYA'/>");
    write_tile("a", (uint16_t[]){ 0, 0x4040, 0xffff, 0x8080 }, 8);
    write_tile("b", (uint16_t[]){ 0x4000, 0x3400, 0xbc00, 0x3800 }, 8);
    write_tile("c", (float[]){ 1, 0.25F, 0, 0.5F }, 16);
    write_tile("d", (uint8_t[]){ 9, 128 }, 2);
    pack("a.kra", "");
    struct daemon *atlasd = serve("all");
    for (int name = 'a'; name < 'd'; name++)
        assert_pixel(frame_named(atlasd, text_of("a.kra#%c", name)), 1, 1,
                     (uint8_t[]){ 255, 64, 0, 128 });
    assert_pixel(frame_named(atlasd, "a.kra#d"), 1, 1, (uint8_t[]){ 9, 9, 9, 128 });
}
END_TEST

static const struct {
    const char *layer, *words;
} obstacles[] = {
    { "<layer nodetype='adjustmentlayer' name='X'/>", "is a filter layer" },
    { PAINT("X", "layer2", "layerstyle='{1}'/>"), "has a layer style" },
    { PAINT("X", "layer2", "compositeop='dissolve'/>"), "has the blending mode" },
    { PAINT("X", "layer2", "channelflags='0111'/>"), "has a colour channel turned off" },
    { PAINT("X", "layer2", "><masks><mask nodetype='transformmask'/></masks></layer>"),
      "has a transform mask" },
    { PAINT("X", "layer9", "/>"), "cannot be read: its pixels are missing" },
    { PAINT("X", "grey", "/>"), "cannot be read: its pixels are damaged" },
};

START_TEST(what_cannot_be_drawn_is_refused_by_the_layers_name)
{
    write_krita(text_of(GROUP("", "%s" RED), obstacles[_i].layer));
    write_tile("grey", "ab", 2);
    pack("a.kra", "");
    assert_refused("top", "a.kra", text_of("layer \\\"G/X\\\" %s", obstacles[_i].words));
}
END_TEST

START_TEST(layers_of_inks_are_not_blended)
{
    write_krita(GROUP("", PAINT("Grey", "layer2", "/>") RED));
    must_run("sed -i s/RGBA/CMYK/ parts/maindoc.xml");
    pack("a.kra", "");
    assert_refused("top", "a.kra", "G/Grey\\\" is blended in a colour space");
}
END_TEST

START_TEST(an_openraster_stack_is_isolated_unless_it_says_auto)
{
    struct picture dot = picture_blank(1, 1);
    memcpy(dot.pixels, (uint8_t[]){ 128, 255, 0, 255 }, 4);
    write_file("parts/data/dot.png", png_of(dot));
    struct picture back = save_sprite("parts/data/back.png", 1, 20, 20);
    write_openraster(text_of("<stack name='G'><stack %s>"
                             "<layer src='data/dot.png' x='3' y='4' composite-op='svg:multiply'/>"
                             "</stack><layer src='data\\dot.png' x='3' y='4'/></stack>"
                             "<layer name='Off' src='none.png' visibility='hidden'/>"
                             "<layer name='Back' src='data/back.png' x='-5' y='-1'/>",
                             _i ? "isolation='auto'" : ""));
    pack("a.ora", "");
    struct daemon *atlasd = serve("top");
    assert_served(atlasd, "a.ora#Back", picture_crop(back, 5, 1, WIDTH, HEIGHT));
    assert_pixel(frame_named(atlasd, "a.ora#G"), 3, 4, (uint8_t[]){ _i ? 64 : 128, 255, 0, 255 });
}
END_TEST

START_TEST(a_save_patches_only_the_layer_that_changed)
{
    write_krita(PAINT("Grey", "layer2", "x='6'/>") RED);
    pack("a.kra", "");
    struct daemon *atlasd = serve("all");
    json_t *manifest;
    struct events *events = follow_full(atlasd, &manifest);
    write_tile("layer2", (uint8_t[]){ 1, 2, 3, 255 }, 4);
    pack("a.kra", "");
    json_t *patches = json_at(events_next(events).data, "atlases", "main", "patches");
    ck_assert_uint_eq(json_array_size(patches), 1);
    assert_pixel(frame_named(atlasd, "a.kra#Grey"), 6, 0, (uint8_t[]){ 3, 2, 1, 255 });
    events_close(events);
}
END_TEST

static const struct {
    const char *before, *after, *words;
} faults[] = {
    { "true", "truncate -s -30 art/a.kra", "is not a whole zip file" },
    { "true", "sed -i s/nodetype/nodetypo/ art/a.kra", "its part maindoc.xml is damaged" },
    { "rm parts/maindoc.xml", "true", "has no maindoc.xml" },
    { "sed -i s/12/13/ parts/maindoc.xml", "true", "but the canvas is 13x8" },
    { "sed -i s/12/999999/ parts/maindoc.xml", "true", "limit" },
    { "truncate -s 70M bomb", "zip -q art/a.kra bomb", "inflates to more than the limit" },
};

START_TEST(a_damaged_file_is_refused_with_the_cause)
{
    write_krita(RED);
    save_sprite("parts/mergedimage.png", 1, WIDTH, HEIGHT);
    must_run(faults[_i].before);
    pack("a.kra", "-0");
    must_run(faults[_i].after);
    assert_refused("flat", "a.kra", faults[_i].words);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_flattened_picture_is_the_frame, 0, COUNT_OF(zips));
    tcase_add_test(tests, a_file_without_one_says_so_and_still_has_layers);
    tcase_add_loop_test(tests, a_tileset_or_a_fonts_page_ships_as_a_png, 0, COUNT_OF(owners));
    tcase_add_loop_test(tests, kritas_layers_are_drawn_as_it_draws_them, 0, COUNT_OF(stacks));
    tcase_add_test(tests, each_depth_gives_its_colours);
    tcase_add_loop_test(tests, what_cannot_be_drawn_is_refused_by_the_layers_name, 0,
                        COUNT_OF(obstacles));
    tcase_add_test(tests, layers_of_inks_are_not_blended);
    tcase_add_loop_test(tests, an_openraster_stack_is_isolated_unless_it_says_auto, 0, 2);
    tcase_add_test(tests, a_save_patches_only_the_layer_that_changed);
    tcase_add_loop_test(tests, a_damaged_file_is_refused_with_the_cause, 0, COUNT_OF(faults));
}
