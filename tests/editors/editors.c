/* Files that the real Krita and GIMP save. In each, the one visible top-level group is All. */
#include <glob.h>
#include <stdlib.h>

#include "tests/support/expect.h"
#include "tests/system/client_game.h"

#define IN_ART "export HOME=\"$PWD/home\" && mkdir -p home art && cd art && "
#define SCRIPTS "$ATLASD_SOURCE_DIR/tests/editors"
#define KRITA                                                                                      \
    IN_ART "PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=\"" SCRIPTS "\" "                                 \
           "xvfb-run -a kritarunner -s krita_files -f "

/* Of 255, once premultiplied. Editors round at each step, and Krita converts the shadows of linear
 * grey by a coarse table. */
enum { ROUNDING = 4, COARSE_ROUNDING = 8 };

static void assert_alike(const char *name, struct picture ours, struct picture theirs)
{
    ck_assert(ours.width == theirs.width && ours.height == theirs.height);
    for (int i = 0; i < ours.width * ours.height; i++) {
        const uint8_t *a = ours.pixels + 4 * i, *b = theirs.pixels + 4 * i;
        int most = abs(a[3] - b[3]);
        for (int c = 0; c < 3; c++) {
            int difference = abs(a[c] * a[3] - b[c] * b[3]) / 255;
            most = difference > most ? difference : most;
        }
        if (most > (strstr(name, "grey16") ? COARSE_ROUNDING : ROUNDING))
            ck_abort_msg("%s is off by %d at %d, %d", name, most, i % ours.width, i / ours.width);
    }
}

/* Converting a wide gamut would magnify the rounding of a blend. */
static void take_in(const char *layering)
{
    write_text(
        "art/resize.data",
        text_of("glob=many-wide.kra:as=frame:icc=ignore:layers=%s\nglob=*.???:as=frame:layers=%s\n",
                layering, layering));
}

/* Several layers in linear light or in inks, or any in Lab. */
static bool is_refused(const char *name)
{
    return strstr("many-cmyk8.kra many-cmyk16.kra many-float.kra many-half.kra many-grey16.kra "
                  "many-rgb16-linear.kra many-lab.kra one-lab.kra",
                  name) != NULL;
}

START_TEST(our_composite_of_kritas_layers_is_its_flattened_picture)
{
    must_run(KRITA "save_all 2>/dev/null && rm archive.krz");
    take_in("flat");
    must_run("atlasd build art --profile full --out flat");
    json_t *flat = built_manifest("flat/full/native");
    take_in("top");
    struct daemon *atlasd = daemon_start("art");
    json_t *layered = daemon_manifest(atlasd, "full");
    glob_t files;
    ck_assert(glob("art/*.???", 0, NULL, &files) == 0 && files.gl_pathc > 90);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *name = files.gl_pathv[i] + strlen("art/");
        json_t *error = error_for(layered, name);
        ck_assert_msg(!error == !is_refused(name), "%s: %s", name, json_text(error));
        if (error)
            assert_contains(json_text(error), "colour space");
        else
            assert_alike(name, served_frame(atlasd, layered, "main", text_of("%s#All", name)),
                         built_frame("flat/full/native", flat, "main", name));
    }
    globfree(&files);
}
END_TEST

static struct game *start_game(void)
{
    take_in("flat");
    struct game *game = game_open(daemon_start("art")->url, "full");
    game_sync(game);
    return game;
}

START_TEST(kritas_saves_reload_in_a_running_game)
{
    struct game *game = start_game();
    const char *names[] = { "krita.kra", "krita.ora", "krita.psd" };
    struct atlasd_sprite *sprites[COUNT_OF(names)];
    for (int i = 0; i < COUNT_OF(names); i++)
        sprites[i] = atlasd_image(game->client, names[i]);
    pid_t krita = run_in_background(KRITA "save_edits 2>/dev/null");
    struct picture shown[2];
    for (int save = 0; save < 2; save++) {
        write_text(text_of("start-%d", save), "");
        must_run(text_of(AWAIT("test -e saved-%d"), save));
        must_run("unzip -oq art/krita.kra mergedimage.png");
        shown[save] = picture_decode(read_file("mergedimage.png"));
        game_sync(game);
        for (int i = 0; i < COUNT_OF(names); i++)
            assert_alike(names[i], sprite_picture(sprites[i]), shown[save]);
    }
    ck_assert(!picture_looks_equal(shown[0], shown[1]));
    ck_assert_int_eq(exit_status_of(krita), 0);
    game_close(game);
}
END_TEST

START_TEST(gimps_saves_reload_in_a_running_game)
{
    struct game *game = start_game();
    struct atlasd_sprite *whole = atlasd_image(game->client, "gimp.psd");
    struct atlasd_sprite *group = atlasd_image(game->client, "gimp.psd#All");
    struct picture shown[2];
    for (int save = 0; save < 2; save++) {
        must_run(text_of(IN_ART "gimp -i -d -f -b \"$(cat \"" SCRIPTS "/gimp_files.scm\") "
                                "(save-scene %d)\" -b '(gimp-quit 0)'",
                         save ? 250 : 40));
        shown[save] = picture_decode(read_file("gimp.png"));
        game_sync(game);
        assert_alike("gimp.psd", sprite_picture(whole), shown[save]);
    }
    ck_assert(!picture_looks_equal(shown[0], shown[1]));
    take_in("top");
    game_sync(game);
    assert_alike("gimp.psd#All", sprite_picture(group), shown[1]);
    game_close(game);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_set_timeout(tests, 600);
    tcase_add_test(tests, our_composite_of_kritas_layers_is_its_flattened_picture);
    tcase_add_test(tests, kritas_saves_reload_in_a_running_game);
    tcase_add_test(tests, gimps_saves_reload_in_a_running_game);
}
