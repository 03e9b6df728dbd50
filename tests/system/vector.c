/* SVG and WebP sources, through the daemon. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/expect.h"

static void assert_error(struct daemon *atlasd, const char *path, const char *cause, int line)
{
    json_t *error = error_for(daemon_manifest(atlasd, "full"), path);
    assert_contains(json_text(error), cause);
    ck_assert_int_eq(json_integer_value(json_at(error, "line")), line);
}

#ifdef HAVE_RSVG
#define SVG(attributes, body)                                                                      \
    "<svg xmlns='http://www.w3.org/2000/svg' "                                                     \
    "xmlns:xlink='http://www.w3.org/1999/xlink' " attributes ">\n" body "</svg>\n"
#define BADGE                                                                                      \
    SVG("width='20' height='12'", "<circle cx='9' cy='6' r='4.3' fill='#e82' opacity='.6'/>"       \
                                  "<rect x='2.5' y='2' width='.5' height='8' fill='#14c'/>")
#define FRAMED(address)                                                                            \
    SVG("width='8' height='8'", "<image width='8' height='8' xlink:href='" address "'/>")

static struct picture frame_in(struct daemon *atlasd, const char *profile, const char *name)
{
    json_t *manifest = daemon_manifest(atlasd, profile);
    assert_no_errors(manifest);
    return served_frame(atlasd, manifest, atlas_of(name), name);
}

static struct picture converted(const char *path, int width, int height)
{
    char command[1024];
    snprintf(command, sizeof command, "rsvg-convert -w %d -h %d -o peer.png '%s'", width, height,
             path);
    must_run(command);
    return picture_decode(read_file("peer.png"));
}

static struct picture filled(int width, int height, const char *rgba)
{
    struct picture picture = picture_blank(width, height);
    for (int i = 0; i < width * height; i++)
        memcpy(pixel_at(picture, i, 0), rgba, 4);
    return picture;
}

START_TEST(svg_is_drawn_at_each_profiles_own_scale)
{
    write_text("art/badge.svg", BADGE);
    struct daemon *atlasd = daemon_start("art");
    assert_served(atlasd, "badge.svg", converted("art/badge.svg", 20, 12));
    ck_assert(picture_looks_equal(frame_in(atlasd, "half", "badge.svg"),
                                  converted("art/badge.svg", 10, 6)));
    struct picture twice = frame_in(atlasd, "full,scale=2", "badge.svg");
    ck_assert(picture_looks_equal(twice, converted("art/badge.svg", 40, 24)));
    /* A line of half a unit is one whole pixel, with nothing beside it. */
    ck_assert_mem_eq(pixel_at(twice, 5, 5), "\x11\x44\xcc\xff", 4);
    ck_assert_int_eq(pixel_at(twice, 4, 5)[3] + pixel_at(twice, 6, 5)[3], 0);
}
END_TEST

static const struct {
    const char *text;
    int width, height;
} sized[] = {
    { SVG("viewBox='5 5 30 10'", "<rect width='99' height='99'/>"), 30, 10 },
    { SVG("width='60' viewBox='0 0 30 10'", "<rect width='30' height='10'/>"), 60, 20 },
    { SVG("width='10mm' height='1in'", "<rect width='100%' height='100%'/>"), 38, 96 },
    { SVG("", "<rect x='-3' y='-1' width='9' height='7'/>"), 9, 7 },
    { "\xef\xbb\xbf<!DOCTYPE svg [<!ENTITY ns 'http://www.w3.org/2000/svg'>]>\r\n"
      "<svg xmlns='&ns;' width='4' height='5'><rect width='4' height='5'/></svg>",
      4, 5 },
};

START_TEST(svg_has_the_size_that_it_states_or_draws)
{
    write_text("art/a.svg", sized[_i].text);
    assert_served(daemon_start("art"), "a.svg",
                  filled(sized[_i].width, sized[_i].height, "\0\0\0\xff"));
}
END_TEST

START_TEST(svg_grid_keeps_its_cells_apart_at_any_scale)
{
    write_text("art/a.svg", SVG("width='11' height='6'",
                                "<rect x='1' y='1' width='4' height='4' fill='red'/>"
                                "<rect x='6' y='1' width='4' height='4' fill='blue'/>"));
    write_text("art/resize.data", "glob=*.svg:grid=4x4,1,1\n");
    struct daemon *atlasd = daemon_start("art");
    const char *profiles[] = { "half", "full", "full,scale=1.5", "full,scale=2" };
    for (int i = 0; i < COUNT_OF(profiles); i++)
        ck_assert(picture_equal(frame_in(atlasd, profiles[i], "a.svg#1"),
                                filled(2 * i + 2, 2 * i + 2, "\0\0\xff\xff")));
}
END_TEST

START_TEST(image_in_an_svg_reloads)
{
    write_text("art/ui/a.svg", FRAMED("../my%20photo.png"));
    struct daemon *atlasd = daemon_start("art");
    const char *colours[] = { "\x10\x20\x30\xff", "\x90\x80\x70\xff" };
    for (int i = 0; i < COUNT_OF(colours); i++) {
        write_file("art/my photo.png", png_of(filled(8, 8, colours[i])));
        assert_served(atlasd, "ui/a.svg", filled(8, 8, colours[i]));
    }
}
END_TEST

START_TEST(svg_reads_nothing_outside_the_roots)
{
    save_sprite("private.png", 1, 8, 8);
    write_text("private.css", "rect { fill: red }");
    write_text("private.xml", "<rect xmlns='http://www.w3.org/2000/svg' width='8' height='8'/>");
    write_text("art/up.svg", FRAMED("../private.png"));
    write_text("art/url.svg", FRAMED("file://HERE/private.png"));
    write_text("art/entity.svg", "<!DOCTYPE svg [<!ENTITY e SYSTEM 'HERE/private.xml'>]>\n" SVG(
                                     "width='8' height='8'", "&e;"));
    write_text("art/style.svg",
               SVG("width='8' height='8'", "<style>@import url(file://HERE/private.css);</style>"
                                           "<rect width='8' height='8'/>"));
    must_run("sed -i \"s|HERE|$PWD|\" art/*.svg");
    struct daemon *atlasd = daemon_start("art");
    assert_error(atlasd, "up.svg", "outside the art folders", 2);
    assert_error(atlasd, "url.svg", "outside the art folders", 2);
    assert_error(atlasd, "entity.svg", "not defined", 3);
    assert_served(atlasd, "style.svg", filled(8, 8, "\0\0\0\xff"));
}
END_TEST

static const struct {
    const char *text, *cause;
    int line;
} broken[] = {
    { "<svg width='4' height='4'>\n<g>\n<rect wid", "not a valid SVG", 3 },
    { SVG("", "<g>\n</a>\n\n"), "mismatch", 3 },
    { "<html/>", "not an SVG", 1 },
    { SVG("", ""), "no area", 0 },
    { SVG("width='1e9' height='4'", ""), "32768", 0 },
    { SVG("", "<use href='b.svg#c'/>"), "other files", 2 },
};

START_TEST(broken_svg_is_an_error_until_it_is_mended)
{
    write_text("art/a.svg", broken[_i].text);
    struct daemon *atlasd = daemon_start("art");
    assert_error(atlasd, "a.svg", broken[_i].cause, broken[_i].line);
    write_text("art/a.svg", BADGE);
    ck_assert_int_eq(frame_in(atlasd, "full", "a.svg").width, 20);
}
END_TEST

START_TEST(a_large_svg_with_a_bad_picture_is_an_error_as_a_small_one_is)
{
    write_text("art/a.svg", SVG("width='3000' height='3000'", "<image xlink:href='b.gif'/>"));
    if (_i)
        must_run("convert xc:red art/b.gif");
    save_sprite("art/c.png", 1, 8, 8);
    assert_error(daemon_start("art"), "a.svg", "b.gif", 2);
    ck_assert_int_eq(run("atlasd build art --profile full --out out").status, 1);
    frame_of(built_manifest("out/full/native"), "c.png");
}
END_TEST

/* The first of the processes that draw for it, or 0. */
static pid_t child_of(const struct daemon *atlasd)
{
    const char *list = run(text_of("cat /proc/%d/task/*/children", atlasd->pid)).out;
    return (pid_t)strtol(list, NULL, 10);
}

static bool is_running(pid_t pid)
{
    return run(text_of("grep -q '^State:.[^Z]' /proc/%d/status", pid)).status == 0;
}

#define USE(id) "<use xlink:href='#" id "'/>"
#define FOUR(id) USE(id) USE(id) USE(id) USE(id)
#define GROUP(id, of) "<g id='" id "'>" FOUR(of) FOUR(of) "</g>"
#define NOISE                                                                                      \
    "<filter id='f'><feTurbulence baseFrequency='.1' numOctaves='9'/></filter><rect id='a' "       \
    "width='200' height='200' filter='url(#f)'/>"
/* It would take minutes, and is small enough to be packed, so it is drawn before it is asked for.
 */
#define HEAVY                                                                                      \
    SVG("width='200' height='200'",                                                                \
        NOISE GROUP("b", "a") GROUP("c", "b") GROUP("d", "c") GROUP("e", "d"))

START_TEST(one_child_process_is_started_for_svgs_and_replaced_if_it_dies)
{
    save_sprite("art/a.png", 1, 8, 8);
    struct daemon *atlasd = daemon_start("art");
    daemon_manifest(atlasd, "full");
    ck_assert_int_eq(child_of(atlasd), 0);
    write_text("art/a.svg", BADGE);
    assert_served(atlasd, "a.svg", converted("art/a.svg", 20, 12));
    ck_assert_int_eq(run(text_of("grep -q librsvg /proc/%d/maps", atlasd->pid)).status, 1);

    pid_t child = child_of(atlasd);
    ck_assert_int_gt(child, 0);
    kill(child, SIGKILL);
    while (is_running(child))
        usleep(1000);
    write_text("art/b.svg", BADGE " ");
    assert_served(atlasd, "b.svg", converted("art/b.svg", 20, 12));
}
END_TEST

START_TEST(a_heavy_svg_is_an_error_and_leaves_no_process)
{
    ck_assert_int_eq(setenv("ATLASD_SVG_SECONDS", "0.3", 1), 0);
    write_text("art/heavy.svg", HEAVY);
    struct daemon *atlasd = daemon_start("art");
    assert_error(atlasd, "heavy.svg", "takes longer to draw than the limit of 0.3 seconds", 0);
    ck_assert_int_eq(child_of(atlasd), 0);
    write_text("art/heavy.svg", BADGE);
    assert_served(atlasd, "heavy.svg", converted("art/heavy.svg", 20, 12));
}
END_TEST

/* Saves a heavy SVG, and gives the process once that is drawing it. */
static pid_t start_endless_drawing(struct daemon **atlasd)
{
    ck_assert_int_eq(setenv("ATLASD_SVG_SECONDS", "3600", 1), 0);
    save_sprite("art/a.png", 1, 8, 8);
    *atlasd = daemon_start("art");
    daemon_manifest(*atlasd, "full");
    write_text("art/heavy.svg", HEAVY);
    pid_t child;
    /* The 14th field counts ticks of CPU time. */
    while (!(child = child_of(*atlasd)) ||
           run(text_of("awk '{ exit $14 < 15 }' /proc/%d/stat", child)).status)
        usleep(10000);
    return child;
}

START_TEST(a_crash_of_librsvg_is_an_error_of_that_file)
{
    struct daemon *atlasd;
    kill(start_endless_drawing(&atlasd), SIGKILL);
    assert_error(atlasd, "heavy.svg", "librsvg crashed or was killed", 0);
    ck_assert_ptr_nonnull(frame_of(daemon_manifest(atlasd, "full"), "a.png"));
}
END_TEST

START_TEST(a_drawing_ends_with_its_file_or_its_daemon)
{
    struct daemon *atlasd;
    pid_t child = start_endless_drawing(&atlasd);
    if (_i == 0)
        daemon_kill(atlasd);
    else if (_i == 1)
        daemon_stop(atlasd);
    else
        ck_assert_int_eq(unlink("art/heavy.svg"), 0);
    while (is_running(child))
        usleep(10000);
    if (_i == 2)
        assert_no_errors(daemon_manifest(atlasd, "full"));
}
END_TEST

START_TEST(svg_as_a_whole_file_is_a_png_at_the_profiles_scale)
{
    write_text("art/a.svg", BADGE);
    struct daemon *atlasd = daemon_start("art");
    char command[256];
    snprintf(command, sizeof command, "curl -fsL -o a.png %s/v1/p/full,scale=2/files/a.svg",
             atlasd->url);
    must_run(command);
    ck_assert(
        picture_looks_equal(picture_decode(read_file("a.png")), converted("art/a.svg", 40, 24)));
}
END_TEST

START_TEST(real_svgs_build_and_equal_rsvg_convert)
{
    ck_assert_int_eq(setenv("SVGS", corpus_path("svg"), 1), 0);
    must_run("mkdir art && cp \"$SVGS\"/godot/*.svg \"$SVGS\"/game-icons/*/*.svg art &&"
             "atlasd build \"$SVGS\" --profile quarter --out all");
    struct daemon *atlasd = daemon_start("art");
    glob_t files;
    ck_assert_int_eq(glob("art/*.svg", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *path = files.gl_pathv[i];
        struct picture ours = frame_in(atlasd, "full,scale=2", path + strlen("art/"));
        ck_assert_msg(picture_looks_equal(ours, converted(path, ours.width, ours.height)),
                      "%s differs", path);
    }
    globfree(&files);
}
END_TEST
#else
START_TEST(svg_without_librsvg_is_an_error)
{
    write_text("art/a.svg", "<svg/>");
    assert_error(daemon_start("art"), "a.svg", "without librsvg", 0);
}
END_TEST
#endif

#ifdef HAVE_WEBP
START_TEST(webp_gives_the_pixels_that_dwebp_does)
{
    struct picture picture = save_sprite("a.png", 1, 33, 21);
    must_run("mkdir art && cwebp -lossless a.png -o art/exact.webp && cp a.png art/renamed.webp &&"
             "cwebp -q 60 a.png -o art/lossy.webp && dwebp art/lossy.webp -o lossy.png &&"
             "cp art/exact.webp art/disguised.png");
    struct daemon *atlasd = daemon_start("art");
    assert_served(atlasd, "exact.webp", picture);
    assert_served(atlasd, "renamed.webp", picture);
    assert_served(atlasd, "disguised.png", picture);
    assert_served(atlasd, "lossy.webp", picture_decode(read_file("lossy.png")));
}
END_TEST

static const char *const font_of_webp =
    "info face=a size=8\ncommon lineHeight=8 base=8 scaleW=32 scaleH=16 pages=1\n"
    "page id=0 file=\"a.webp\"\nchars count=1\n"
    "char id=65 x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8 page=0 chnl=15\n";
static const char *const tileset_of_webp =
    "<tileset tilewidth='8' tileheight='8'><image source='a.webp'/></tileset>";

/* dwebp refuses any other format. */
static struct picture served_webp(struct daemon *atlasd, const char *profile)
{
    assert_no_errors(daemon_manifest(atlasd, profile));
    write_file("got.webp", http_body(atlasd, text_of("/v1/p/%s/files/w/a.webp", profile)));
    must_run("dwebp -quiet got.webp -o got.png");
    return picture_decode(read_file("got.png"));
}

START_TEST(webp_as_a_tileset_or_a_fonts_page_is_rescaled_as_a_png_is)
{
    const char *extension = _i ? "fnt" : "tsx";
    struct picture picture = save_sprite("art/p/a.png", 1, 32, 16);
    write_text(text_of("art/w/a.%s", extension), _i ? font_of_webp : tileset_of_webp);
    write_text("note", "52.5163N");
    must_run(text_of("sed s/webp/png/ art/w/a.%s >art/p/a.%s &&"
                     "cwebp -quiet -lossless -exact art/p/a.png -o a.webp &&"
                     "webpmux -set xmp note a.webp -o art/w/a.webp",
                     extension, extension));
    struct daemon *atlasd = daemon_start("art");
    ck_assert(picture_equal(served_webp(atlasd, "full"), picture));
    must_run("! grep -q 52.5163N got.webp && webpinfo -quiet got.webp");

    struct picture half = served_webp(atlasd, "half");
    ck_assert_int_lt(half.width, picture.width);
    ck_assert(picture_equal(half, picture_decode(http_body(atlasd, "/v1/p/half/files/p/a.png"))));
}
END_TEST

START_TEST(a_sheet_is_cut_from_a_webp_and_an_animated_one_can_ship_as_a_file)
{
    struct picture picture = save_sprite("a.png", 1, 32, 16);
    save_sprite("b.png", 2, 32, 16);
    write_text("art/a.json",
               "{\"frames\": {\"cut\": {\"frame\": {\"x\": 4, \"y\": 2, \"w\": 9, \"h\": 7}}},"
               "\"meta\": {\"image\": \"a.webp\"}}");
    write_text("art/resize.data", "glob=film.webp:as=file\n");
    must_run("cwebp -quiet -lossless a.png -o art/a.webp && img2webp a.png b.png -o art/film.webp");
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    ck_assert_ptr_nonnull(json_at(manifest, "files", "film.webp"));
    ck_assert(picture_looks_equal(served_frame(atlasd, manifest, "a", "cut"),
                                  picture_crop(picture, 4, 2, 9, 7)));
}
END_TEST

START_TEST(a_cut_off_webp_is_an_error)
{
    save_sprite("a.png", 1, 33, 21);
    save_sprite("b.png", 2, 33, 21);
    must_run("mkdir art && img2webp a.png b.png -o art/film.webp &&"
             "head -c 100 art/film.webp >art/cut.webp");
    struct daemon *atlasd = daemon_start("art");
    assert_error(atlasd, "cut.webp", "ends early", 0);
}
END_TEST
#else
START_TEST(webp_without_libwebp_is_an_error)
{
    write_text("art/a.webp", "RIFF");
    assert_error(daemon_start("art"), "a.webp", "without libwebp", 0);
}
END_TEST
#endif

void add_tests(TCase *tests)
{
#ifdef HAVE_RSVG
    tcase_add_test(tests, svg_is_drawn_at_each_profiles_own_scale);
    tcase_add_loop_test(tests, svg_has_the_size_that_it_states_or_draws, 0, COUNT_OF(sized));
    tcase_add_test(tests, svg_grid_keeps_its_cells_apart_at_any_scale);
    tcase_add_test(tests, image_in_an_svg_reloads);
    tcase_add_test(tests, svg_reads_nothing_outside_the_roots);
    tcase_add_loop_test(tests, broken_svg_is_an_error_until_it_is_mended, 0, COUNT_OF(broken));
    tcase_add_loop_test(tests, a_large_svg_with_a_bad_picture_is_an_error_as_a_small_one_is, 0, 2);
    tcase_add_test(tests, one_child_process_is_started_for_svgs_and_replaced_if_it_dies);
    tcase_add_test(tests, a_heavy_svg_is_an_error_and_leaves_no_process);
    /* Polling would report the new file again, and so have it drawn again. */
    if (!skips_without_linux("inotify"))
        tcase_add_test(tests, a_crash_of_librsvg_is_an_error_of_that_file);
    tcase_add_loop_test(tests, a_drawing_ends_with_its_file_or_its_daemon, 0, 3);
    tcase_add_test(tests, svg_as_a_whole_file_is_a_png_at_the_profiles_scale);
    if (corpus_path("svg"))
        tcase_add_test(tests, real_svgs_build_and_equal_rsvg_convert);
#else
    tcase_add_test(tests, svg_without_librsvg_is_an_error);
#endif
#ifdef HAVE_WEBP
    tcase_add_test(tests, webp_gives_the_pixels_that_dwebp_does);
    tcase_add_loop_test(tests, webp_as_a_tileset_or_a_fonts_page_is_rescaled_as_a_png_is, 0, 2);
    tcase_add_test(tests, a_sheet_is_cut_from_a_webp_and_an_animated_one_can_ship_as_a_file);
    tcase_add_test(tests, a_cut_off_webp_is_an_error);
#else
    tcase_add_test(tests, webp_without_libwebp_is_an_error);
#endif
}
