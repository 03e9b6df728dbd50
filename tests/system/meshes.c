/* The override `mesh`: in the manifest and its events, in engines' files and from other packers. */
#include <math.h>
#include <stdlib.h>

#include "tests/support/expect.h"
#include "tests/system/meshes_art.h"

/* Twice the area of the triangle from a mesh's edge to a point. */
static double turn(json_t *mesh, size_t triangle, int edge, double x, double y)
{
    size_t a = 2 * (size_t)number_in(mesh, "triangles", 3 * triangle + edge);
    size_t b = 2 * (size_t)number_in(mesh, "triangles", 3 * triangle + (edge + 1) % 3);
    double from_x = number_in(mesh, "vertices", a), from_y = number_in(mesh, "vertices", a + 1);
    return (number_in(mesh, "vertices", b) - from_x) * (y - from_y) -
           (number_in(mesh, "vertices", b + 1) - from_y) * (x - from_x);
}

static size_t count_in(json_t *mesh, const char *key)
{
    return json_array_size(json_at(mesh, key));
}

/* Only by a triangle that runs clockwise. */
static bool is_covered(json_t *mesh, double x, double y)
{
    for (size_t i = 0; i < count_in(mesh, "triangles") / 3; i++)
        if (turn(mesh, i, 0, x, y) >= 0 && turn(mesh, i, 1, x, y) >= 0 &&
            turn(mesh, i, 2, x, y) >= 0)
            return true;
    return false;
}

static double within_rect(json_t *frame, int axis, double place)
{
    int start = number_in(frame, "offset", axis);
    return fmin(fmax(place, start), start + number_in(frame, "rect", 2 + axis));
}

/* With the half pixel that filtering reaches. */
static void assert_covers(json_t *frame, struct picture shown)
{
    json_t *mesh = json_at(frame, "mesh");
    ck_assert_msg(mesh, "no mesh in %s", json_text(frame));
    for (size_t i = 0; i < count_in(mesh, "vertices"); i++) {
        int place = number_in(mesh, "vertices", i);
        ck_assert(within_rect(frame, (int)(i % 2), place) == place);
    }
    int clipped = 0;
    for (int y = 0; y < shown.height; y++)
        for (int x = 0; x < shown.width; x++)
            for (int corner = 0; pixel_at(shown, x, y)[3] && corner < 4; corner++)
                clipped += !is_covered(mesh, within_rect(frame, 0, x + (corner & 1 ? 1.49 : -0.49)),
                                       within_rect(frame, 1, y + (corner & 2 ? 1.49 : -0.49)));
    ck_assert_msg(!clipped, "%d corners are clipped by %s", clipped, json_text(frame));
}

static json_t *covering_mesh(struct daemon *atlasd, const char *profile, const char *atlas,
                             const char *name)
{
    json_t *manifest = daemon_manifest(atlasd, profile);
    assert_no_errors(manifest);
    json_t *frame = manifest_frame(manifest, atlas, name);
    assert_covers(frame, served_frame(atlasd, manifest, atlas, name));
    return json_at(frame, "mesh");
}

static const char *const profiles[] = { "full,mesh=12", "half,mesh=12", "full,mesh=12,trim=no",
                                        "full,mesh=12,max=32" };

START_TEST(a_mesh_covers_its_frame_and_outlasts_a_restart)
{
    save_arrow("art/a.png", 80, 60, 60);
    struct daemon *atlasd = daemon_start("art");
    json_t *mesh = covering_mesh(atlasd, profiles[_i], "main", "a.png");
    ck_assert_uint_le(count_in(mesh, "vertices") / 2, 12);
    assert_lacks(json_text(daemon_manifest(atlasd, "full")), "mesh");
    daemon_stop(atlasd);

    atlasd = daemon_start("art");
    assert_same_json(json_at(frame_of(daemon_manifest(atlasd, profiles[_i]), "a.png"), "mesh"),
                     mesh);
    ck_assert_int_eq(work_done(atlasd, "decoded"), 0);
}
END_TEST

START_TEST(what_is_drawn_in_parts_or_would_gain_nothing_stays_a_quad)
{
    const char *const quads[] = { "slice.png", "wrap.png", "data.png", "ui/a.png" };
    for (int i = 0; i < COUNT_OF(quads); i++)
        save_arrow(text_of("art/%s", quads[i]), 80, 60, 60);
    save_arrow("art/a.png", 80, 60, 60);
    save_sprite("art/box.png", 1, 40, 40);
    write_file("art/blank.png", png_of(picture_blank(40, 40)));
    write_text("art/resize.data", "glob=slice.png:slice=4,4,4,4\nglob=wrap.png:wrap=repeat\n"
                                  "glob=data.png:data=yes\n");
    write_text("atlasd.json", "{\"atlases\": {\"main\": {\"mesh\": 8}}}");
    struct daemon *atlasd = daemon_start("art");
    ck_assert_uint_le(count_in(covering_mesh(atlasd, "full", "main", "a.png"), "vertices") / 2, 8);
    const char *text = json_text(daemon_manifest(atlasd, "full"));
    assert_lacks(strstr(text, "\"mesh\"") + 1, "\"mesh\"");
}
END_TEST

START_TEST(a_repaint_brings_the_new_mesh)
{
    save_arrow("art/a.png", 80, 60, 70);
    write_text("atlasd.json", "{\"atlases\": {\"*\": {\"mesh\": 12}}}");
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest;
    struct events *events = follow_full(atlasd, &manifest);
    write_file("new.png", png_of(picture_arrow(80, 60, 20)));
    must_run("mv new.png art/a.png");
    struct event event;
    do
        event = events_next(events);
    while (!json_at(event.data, "atlases"));
    json_t *before = frame_of(manifest, "a.png"), *after = frame_of(event.data, "a.png");
    ck_assert(!json_equal(json_at(after, "mesh"), json_at(before, "mesh")));
    assert_same_json(json_at(after, "mesh"), covering_mesh(atlasd, "full", "main", "a.png"));
    events_close(events);
}
END_TEST

START_TEST(a_mesh_covers_what_a_map_shows_beyond_the_colour)
{
    save_arrow("art/a.png", 80, 60, 60);
    write_file("art/a_e.png", png_of(picture_draw(1, 80, 60, 0)));
    write_text("art/resize.data", "glob=*:maps=_e\n");
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "full,mesh=16");
    json_t *frame = frame_of(manifest, "a.png");
    const char *url = json_string_value(json_at(page_of(manifest, "a.png"), "maps", "_e", "url"));
    assert_covers(frame, frame_cut(picture_decode(http_body(atlasd, url)), frame));
}
END_TEST

/* A frame that shares its rectangle with a green neighbour. The polygon is given anticlockwise,
 * and has room round the red that it holds. */
static void save_polygon_sheet(bool is_plist)
{
    struct picture texture = picture_blank(64, 48);
    for (int y = 0; y < 48; y++) {
        for (int x = 0; x < 64; x++) {
            bool is_own = x >= 3 && y >= 2 && 5 * x + 7 * y < 350;
            if (is_own || 5 * x + 7 * y > 376)
                memcpy(pixel_at(texture, x, y),
                       (uint8_t[]){ is_own ? 255 : 0, is_own ? 0 : 255, 0, 255 }, 4);
        }
    }
    write_file("art/s.png", png_of(texture));
    if (is_plist)
        write_text(
            "art/s.plist",
            "<plist><dict><key>frames</key><dict><key>t</key><dict>"
            "<key>textureRect</key><string>{{0,0},{64,48}}</string>"
            "<key>spriteOffset</key><string>{2,4}</string>"
            "<key>spriteSourceSize</key><string>{80,64}</string>"
            "<key>vertices</key><string>10 4 74 4 74 12 18 52 10 52</string>"
            "<key>triangles</key><string>0 2 1 0 3 2 0 4 3</string></dict></dict></dict></plist>");
    else
        write_text("art/s.json",
                   "{\"frames\":{\"t\":{\"frame\":{\"x\":0,\"y\":0,\"w\":64,\"h\":48},"
                   "\"spriteSourceSize\":{\"x\":10,\"y\":4},\"sourceSize\":{\"w\":80,\"h\":64},"
                   "\"vertices\":[[10,4],[74,4],[74,12],[18,52],[10,52]],"
                   "\"triangles\":[[0,2,1],[0,3,2],[0,4,3]]}},"
                   "\"meta\":{\"image\":\"s.png\"}}");
}

START_TEST(a_polygon_sheet_keeps_its_outline_and_none_of_the_neighbours)
{
    save_polygon_sheet(_i);
    struct daemon *atlasd = daemon_start("art");
    assert_json(covering_mesh(atlasd, "full,mesh=12", "s", "t"),
                "{\"triangles\":[0,1,2,0,2,3,0,3,4],\"vertices\":[10,4,74,4,74,12,18,52,10,52]}");
    const char *const scaled[] = { "half,mesh=12", "full,scale=0.3,mesh=12",
                                   "full,scale=1.7,enlarge=yes,mesh=12" };
    for (int i = 0; i < COUNT_OF(scaled); i++) {
        assert_json(json_at(covering_mesh(atlasd, scaled[i], "s", "t"), "triangles"),
                    "[0,1,2,0,2,3,0,3,4]");
        struct picture cut = served_frame(atlasd, daemon_manifest(atlasd, scaled[i]), "s", "t");
        int green = 0;
        for (int at = 0; at < cut.width * cut.height; at++)
            green += cut.pixels[4 * (size_t)at + 1];
        ck_assert_int_eq(green, 0);
    }
    assert_lacks(json_text(daemon_manifest(atlasd, "full")), "mesh");
}
END_TEST

/* The text after a key, as whole numbers, whatever stands between them. */
static json_t *numbers_after(const char *text, const char *key, const char *end)
{
    const char *at = strstr(text, key);
    ck_assert_msg(at, "no %s in %s", key, text);
    json_t *numbers = parse_json("[]");
    for (const char *stop = strstr(at, end); (at += strcspn(at, "0123456789")) < stop;) {
        char *next;
        json_array_append_new(numbers, json_integer(strtol(at, &next, 10)));
        at = next;
    }
    return numbers;
}

static const struct {
    const char *format, *file;
    const char *end; /* Of a list. */
} polygon_formats[] = {
    { "cocos", "main0.plist", "</string>" },
    { "json", "main.json", "]]" },
};

static json_t *list_in(const char *text, int format, const char *name)
{
    const char *key = format ? text_of("\"%s\":[[", name) : text_of("<key>%s</key><string>", name);
    return numbers_after(text, key, polygon_formats[format].end);
}

/* As an engine draws it, the middle of each triangle must show the same on the page as in the art.
 */
static void assert_maps_art(const char *text, int format, struct picture page, struct picture art)
{
    json_t *triangles = list_in(text, format, "triangles");
    json_t *lists[] = { list_in(text, format, "vertices"), list_in(text, format, "verticesUV") };
    int visible = 0;
    for (size_t first = 0; first < json_array_size(triangles); first += 3) {
        double middle[4] = { 0 };
        /* These weights keep it off the sides of pixels. */
        const double weights[] = { 0.3331, 0.3127, 0.3542 };
        for (size_t i = 0; i < 12; i++) {
            size_t vertex = json_integer_value(json_array_get(triangles, first + i / 4));
            middle[i % 4] += weights[i / 4] * json_number_value(json_array_get(lists[i % 4 / 2],
                                                                               2 * vertex + i % 2));
        }
        const uint8_t *drawn = pixel_at(art, (int)middle[0], (int)middle[1]);
        const uint8_t *stored = pixel_at(page, (int)middle[2], (int)middle[3]);
        ck_assert(drawn[3] == stored[3] && (!drawn[3] || memcmp(drawn, stored, 3) == 0));
        visible += drawn[3] > 0;
    }
    ck_assert_int_gt(visible, 0);
}

START_TEST(engines_get_polygons_that_fit_the_page_and_can_be_read_back)
{
    const char *const names[] = { "a.png", "b.png", "c.png" };
    struct picture art[] = { picture_arrow(120, 50, 50), picture_arrow(50, 120, 30),
                             picture_draw(1, 12, 9, 2) };
    for (int i = 0; i < COUNT_OF(art); i++)
        write_file(text_of("art/%s", names[i]), png_of(art[i]));
    must_run(text_of("atlasd build art --out out --profile full,mesh=10,rotate=yes,max=128 "
                     "--format native,%s && mkdir again && cp out/*/%s/main* again",
                     polygon_formats[_i].format, polygon_formats[_i].format));
    json_t *built = built_manifest("out/full,mesh=10,rotate=yes,max=128/native");
    assert_contains(json_text(built), "\"rotated\":true");
    const char *text = read_file(text_of("again/%s", polygon_formats[_i].file)).data;
    struct picture page = picture_decode(read_file(must_run("printf again/*.png")));
    json_t *again = daemon_manifest(daemon_start("again"), "full,mesh=10");
    for (int i = 0; i < COUNT_OF(art); i++) {
        assert_maps_art(strstr(text, names[i]), _i, page, art[i]);
        assert_json(json_at(manifest_frame(again, _i ? "main" : "main0", names[i]), "mesh"),
                    json_text(json_at(frame_of(built, names[i]), "mesh")));
    }
}
END_TEST

START_TEST(real_polygon_sheets_are_not_clipped_when_they_shrink)
{
    must_run(text_of("mkdir art && cp '%s'/issue_17116.* art", corpus_path("cocos/x/polygon")));
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "half,mesh=16"), *frame;
    assert_contains(json_text(manifest), "\"triangles\":[3,4,5,2,3,5,0,1,2,0,2,5]");
    const char *name;
    json_object_foreach (json_at(manifest, "atlases", "issue_17116", "frames"), name, frame)
        if (json_at(frame, "mesh"))
            assert_covers(frame, served_frame(atlasd, manifest, "issue_17116", name));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mesh_covers_its_frame_and_outlasts_a_restart, 0,
                        COUNT_OF(profiles));
    tcase_add_test(tests, what_is_drawn_in_parts_or_would_gain_nothing_stays_a_quad);
    tcase_add_test(tests, a_repaint_brings_the_new_mesh);
    tcase_add_test(tests, a_mesh_covers_what_a_map_shows_beyond_the_colour);
    tcase_add_loop_test(tests, a_polygon_sheet_keeps_its_outline_and_none_of_the_neighbours, 0, 2);
    tcase_add_loop_test(tests, engines_get_polygons_that_fit_the_page_and_can_be_read_back, 0,
                        COUNT_OF(polygon_formats));
    if (corpus_path("cocos/x/polygon"))
        tcase_add_test(tests, real_polygon_sheets_are_not_clipped_when_they_shrink);
}
