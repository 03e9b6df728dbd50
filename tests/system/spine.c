/* Spine's and libGDX's .atlas files, rescaled with their pages. tests/engines draws a rig. */
#include <stdlib.h>

#include "tests/support/expect.h"

#define RED 0xff0000ffU
#define GREEN 0x00ff00ffU
#define BLUE 0x0000ffffU
#define TWO_REGIONS "a.png\nsize:32,16\nleft\nbounds:0,0,16,16\nright\nbounds:16,0,16,16\n"

struct box {
    int x, y, width, height;
};

static void fill(struct picture picture, struct box box, uint32_t colour)
{
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            for (int channel = 0; channel < 4; channel++)
                pixel_at(picture, x, y)[channel] = (uint8_t)(colour >> (24 - 8 * channel));
}

static uint32_t colour_at(struct picture picture, int x, int y)
{
    const uint8_t *pixel = pixel_at(picture, x, y);
    return (uint32_t)pixel[0] << 24 | pixel[1] << 16 | pixel[2] << 8 | pixel[3];
}

static void save_halves(const char *path, uint32_t left, uint32_t right)
{
    struct picture page = picture_blank(32, 16);
    fill(page, (struct box){ 0, 0, 16, 16 }, left);
    fill(page, (struct box){ 16, 0, 16, 16 }, right);
    write_file(path, png_of(page));
}

static struct blob served(struct daemon *atlasd, const char *profile, const char *name)
{
    json_t *manifest = daemon_manifest(atlasd, profile);
    assert_no_errors(manifest);
    const char *url = json_string_value(json_at(manifest, "files", name, "url"));
    ck_assert_msg(url, "no file %s", name);
    return http_body(atlasd, url);
}

/* The numbers after the first such key of a region. */
static struct box numbers_of(const char *text, const char *region, const char *key)
{
    const char *start = strstr(text, text_of("\n%s", region));
    ck_assert(start && strstr(start, key));
    char *rest = strstr(start, key) + strlen(key);
    int numbers[4] = { 0 };
    for (int i = 0; i < 4 && (*rest == ':' || *rest == ','); i++)
        numbers[i] = (int)strtol(rest + 1, &rest, 10);
    return (struct box){ numbers[0], numbers[1], numbers[2], numbers[3] };
}

/* With the texels round it, which a GPU's filter reads. */
static void assert_region(struct daemon *atlasd, const char *page_name, const char *region,
                          uint32_t colour)
{
    struct box box = numbers_of(served(atlasd, "half", "a.atlas").data, region, "bounds");
    struct picture page = picture_decode(served(atlasd, "half", page_name));
    ck_assert(box.width == 8 && box.height == 8);
    for (int y = box.y - (box.y > 0); y <= box.y + box.height && y < page.height; y++)
        for (int x = box.x - (box.x > 0); x <= box.x + box.width && x < page.width; x++)
            ck_assert_uint_eq(colour_at(page, x, y), colour);
}

static void assert_draw(struct daemon *atlasd, const char *name, const char *draw)
{
    json_t *manifest = daemon_manifest(atlasd, "half");
    assert_no_errors(manifest);
    ck_assert(json_at(manifest, "files", name));
    ck_assert_str_eq(json_text(json_at(manifest, "files", name, "draw")), draw);
}

START_TEST(regions_do_not_bleed_and_a_saved_page_is_served)
{
    const char *text = TWO_REGIONS "alias\nbounds:0,0,16,16\n\nb two.png\nfar\nbounds:16,0,16,16\n";
    write_text("art/a.atlas", text);
    save_halves("art/a.png", RED, BLUE);
    save_halves("art/b two.png", RED, GREEN);
    struct daemon *atlasd = daemon_start("art");
    ck_assert_str_eq(served(atlasd, "full", "a.atlas").data, text);
    ck_assert_mem_eq(served(atlasd, "full", "a.png").data, read_file("art/a.png").data,
                     read_file("art/a.png").size);
    assert_region(atlasd, "a.png", "left", RED);
    assert_region(atlasd, "a.png", "right", BLUE);
    assert_region(atlasd, "b two.png", "far", GREEN);
    assert_draw(atlasd, "a.atlas", "absent");
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "half")), "");

    const char *before = served(atlasd, "half", "a.atlas").data;
    struct box left = numbers_of(before, "left", "bounds");
    struct box alias = numbers_of(before, "alias", "bounds");
    ck_assert_mem_eq(&left, &alias, sizeof left);
    save_halves("art/a.png", GREEN, BLUE);
    assert_region(atlasd, "a.png", "left", GREEN);
    ck_assert_str_eq(served(atlasd, "half", "a.atlas").data, before);
}
END_TEST

static const struct {
    const char *text, *half;
} rewritings[] = {
    { "\r\na.png\r\nsize: 32,16\r\nformat: RGBA8888\r\nfilter: Linear,Linear\r\nrepeat: none\r\n"
      "box\r\n  rotate: false\r\n  xy: 2, 2\r\n  size: 13, 12\r\n  split: 6, 6, 1, 0\r\n"
      "  pad: -1, -1, 4, 2\r\n  orig: 13, 12\r\n  offset: 0, 0\r\n  index: 7\r\n",
      "\r\na.png\r\nsize: 7,6\r\nformat: RGBA8888\r\nfilter: Linear,Linear\r\nrepeat: none\r\n"
      "box\r\n  rotate: false\r\n  xy: 0, 0\r\n  size: 7, 6\r\n  split: 3, 3, 1, 0\r\n"
      "  pad: -1, -1, 2, 1\r\n  orig: 7, 6\r\n  offset: 0, 0\r\n  index: 7\r\n" },
    { "\xef\xbb\xbfmade: today\nA.PNG\n\tsize:32,16\n\tscale:0.5\narm\n\tbounds:1,1,10,20\n"
      "\toffsets:3,4,20,30\n\trotate:270\n\tmass:12,3",
      "made: today\na.png\n\tsize:10,6\n\tscale:0.25\narm\n\tbounds:0,0,6,10\n"
      "\toffsets:1,2,10,15\n\trotate:270\n\tmass:12,3" },
};

START_TEST(only_lengths_change_in_the_text)
{
    write_text("art/a.atlas", rewritings[_i].text);
    save_halves("art/a.png", RED, BLUE);
    ck_assert_str_eq(served(daemon_start("art"), "half", "a.atlas").data, rewritings[_i].half);
}
END_TEST

START_TEST(a_premultiplied_page_stays_so_even_where_the_syntax_cannot_say)
{
    write_text("art/a.atlas", _i ? "a.png\npma:true\nall\nbounds:0,0,32,16\n"
                                 : "a.png\nall\nxy:0,0\nsize:32,16\n");
    save_halves("art/a.png", 0x80000080, 0);
    struct picture page = picture_decode(served(daemon_start("art"), "half", "a.png"));
    ck_assert_uint_eq(colour_at(page, 0, 0), 0x80000080);
    for (int x = 0; x < page.width; x++)
        ck_assert_int_eq(pixel_at(page, x, 4)[0], pixel_at(page, x, 4)[3]);
}
END_TEST

START_TEST(a_mesh_loses_its_neighbours_and_a_part_of_a_picture_loses_nothing)
{
    struct picture page = picture_blank(64, 32);
    fill(page, (struct box){ 0, 0, 16, 7 }, RED);
    fill(page, (struct box){ 0, 0, 7, 16 }, RED);
    fill(page, (struct box){ 8, 8, 16, 16 }, BLUE);
    fill(page, (struct box){ 32, 0, 32, 32 }, GREEN);
    write_file("art/a.png", png_of(page));
    write_text("art/a.atlas", "a.png\nhook\nbounds:0,0,16,16\nblock\nbounds:8,8,16,16\n"
                              "field\nbounds:32,0,32,32\npatch\nbounds:40,8,16,16\n");
    struct daemon *atlasd = daemon_start("art");
    assert_region(atlasd, "a.png", "block", BLUE);
    assert_region(atlasd, "a.png", "patch", GREEN);
    struct box hook = numbers_of(served(atlasd, "half", "a.atlas").data, "hook", "bounds");
    page = picture_decode(served(atlasd, "half", "a.png"));
    ck_assert_uint_eq(colour_at(page, hook.x, hook.y), RED);
    for (int i = 0; i < 64; i++)
        ck_assert_int_eq(pixel_at(page, hook.x + i % 8, hook.y + i / 8)[2], 0);
}
END_TEST

START_TEST(a_page_is_shrunk_to_the_devices_limit)
{
    write_text("art/a.atlas", "a.png\nfilter:MipMap,Linear\nall\nbounds:0,0,100,128\n");
    save_sprite("art/a.png", 1, 128, 128);
    struct daemon *atlasd = daemon_start("art");
    struct picture page = picture_decode(served(atlasd, "full,limit=64", "a.png"));
    ck_assert(page.width == 64 && page.height == 64);
    ck_assert(json_at(daemon_manifest(atlasd, "full,limit=64"), "files", "a.atlas", "draw"));
}
END_TEST

#define FONT(page)                                                                                 \
    "info face=f size=8\ncommon lineHeight=8 base=8 scaleW=16 scaleH=16 pages=1\n"                 \
    "page id=0 file=\"" page                                                                       \
    "\"\nchar id=65 x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8\n"

static const struct {
    const char *path, *text;
} obstacles[] = {
    { "art/a.atlas", "a.png\nrepeat:x\nleft\nbounds:0,0,32,8\n" },
    { "art/a.atlas", "a.png\nsize:64,32\nleft\nbounds:0,0,64,32\n" },
    { "art/a.atlas", "a.png\nleft\nbounds:0,0,8,8\nrotate:45\n" },
    { "art/b.atlas", "a.png\nmiddle\nbounds:8,0,16,16\n" },
    { "art/game.lua", "load('a.png')\n" },
    { "art/fonts/left.fnt", FONT("left.png") },
};

START_TEST(what_cannot_be_rescaled_keeps_its_size_for_as_long_as_that_lasts)
{
    write_text("art/a.atlas", TWO_REGIONS);
    save_halves("art/a.png", RED, BLUE);
    struct daemon *atlasd = daemon_start("art");
    assert_draw(atlasd, "a.atlas", "absent");
    write_text(obstacles[_i].path, obstacles[_i].text);
    assert_draw(atlasd, "a.atlas", "[0.5,0.5]");
    ck_assert_str_eq(served(atlasd, "half", "a.atlas").data, read_file("art/a.atlas").data);
    ck_assert_int_eq(picture_decode(served(atlasd, "half", "a.png")).width, 32);
    must_run(text_of("rm %s", obstacles[_i].path));
    write_text("art/a.atlas", TWO_REGIONS);
    assert_draw(atlasd, "a.atlas", "absent");
}
END_TEST

START_TEST(every_font_of_a_kept_skin_keeps_its_size)
{
    write_text("art/ui/a.atlas", TWO_REGIONS);
    save_halves("art/ui/a.png", RED, BLUE);
    write_text("art/ui/own.fnt", FONT("own.png"));
    save_sprite("art/ui/own.png", 1, 16, 16);
    struct daemon *atlasd = daemon_start("art");
    assert_draw(atlasd, "ui/own.fnt", "absent");
    write_text("art/ui/left.fnt", FONT("left.png"));
    assert_draw(atlasd, "ui/own.fnt", "[0.5,0.5]");
    assert_draw(atlasd, "ui/left.fnt", "[0.5,0.5]");
}
END_TEST

START_TEST(a_damaged_file_is_an_error_with_its_line)
{
    static const struct {
        const char *text, *cause;
        int line;
    } faults[] = {
        { "", "empty", 0 },
        { "a.png\nr\nbounds:0,0,8\n", "4 whole numbers", 3 },
        { "a.png\nr\nbounds:0,0,-8,8\n", "negative", 2 },
        { "gone.png\nr\nbounds:0,0,8,8\n", "gone.png", 1 },
        { "a.png\nr\nbounds:30,0,8,8\n", "lies outside a.png", 2 },
        { "a.png\nr\nbounds:0,0,8,8\noffsets:0,0,99999,99999\n", "limit", 0 },
    };
    save_halves("art/a.png", RED, BLUE);
    write_text("art/defold.atlas", "images {\n  image: \"/b.png\"\n}\nsize: big\n");
    struct daemon *atlasd = daemon_start("art");
    assert_no_errors(daemon_manifest(atlasd, "half"));
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        write_text("art/a.atlas", faults[i].text);
        json_t *error = error_for(daemon_manifest(atlasd, "half"), "a.atlas");
        assert_contains(json_text(error), faults[i].cause);
        ck_assert_int_eq(json_integer_value(json_at(error, "line")), faults[i].line);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, regions_do_not_bleed_and_a_saved_page_is_served);
    tcase_add_loop_test(tests, only_lengths_change_in_the_text, 0, COUNT_OF(rewritings));
    tcase_add_loop_test(tests, a_premultiplied_page_stays_so_even_where_the_syntax_cannot_say, 0,
                        2);
    tcase_add_test(tests, a_mesh_loses_its_neighbours_and_a_part_of_a_picture_loses_nothing);
    tcase_add_test(tests, a_page_is_shrunk_to_the_devices_limit);
    tcase_add_loop_test(tests, what_cannot_be_rescaled_keeps_its_size_for_as_long_as_that_lasts, 0,
                        COUNT_OF(obstacles));
    tcase_add_test(tests, every_font_of_a_kept_skin_keeps_its_size);
    tcase_add_test(tests, a_damaged_file_is_an_error_with_its_line);
}
