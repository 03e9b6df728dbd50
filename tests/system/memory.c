/* memory_budget: it bounds the process, and changes nothing that is built or served. */
#include <sys/resource.h>

#include "tests/support/aseprite.h"
#include "tests/support/expect.h"

enum { SIDE = 256 };

/* Quick to compress, and unlike the frame of any other seed. */
static void draw_frame(struct picture canvas, int seed)
{
    picture_paste(canvas, picture_draw(seed, 8, 8, 0), 0, 0);
    picture_paste(canvas, picture_draw(0, 8, 8, 0), canvas.width - 8, canvas.height - 8);
}

/* The last frame has a seed of its own. */
static void save_animation(const char *path, int side, int count, int first_seed, int last_seed)
{
    struct picture canvas = picture_blank(side, side);
    struct ase_file file = ase_begin(side, side, 32, 0);
    for (int i = 0; i < count; i++) {
        ase_frame(&file, 100);
        if (i == 0)
            ase_layer(&file, (struct ase_layer){ .name = "paint" });
        draw_frame(canvas, i + 1 < count ? first_seed + i : last_seed);
        ase_cel(&file, (struct ase_cel){ .width = side, .height = side, .pixels = canvas.pixels });
    }
    write_file(path, (struct blob){ keep(file.data), file.size });
}

static void set_budget(int mebibytes)
{
    write_text("art/atlasd.json", text_of("{\"memory_budget\": %d}", mebibytes));
}

static const char *const builds[] = {
    "--profile full,max=512,mesh=6 --profile half --profile full,mesh=6,max=512",
    "--profile full --profile half --profile quarter --format cocos,pixi --suffix",
    "--profile quarter,container=auto --profile half --format native,pixi --hash-names",
};

START_TEST(a_build_is_the_same_under_any_budget)
{
    save_animation("art/hero/run.aseprite", SIDE, 10, 0, 99);
    save_sprite("art/hero/cells.png", 1, 96, 96);
    write_text("art/resize.data", "glob=hero/cells.png:grid=32x32\n");
    save_sprite("art/ui/logo.png", 2, 40, 40);
    write_text("art/menu.json", "{\"picture\": \"ui/logo.png\"}");
    for (int budget = 1; budget <= 512; budget *= 512) {
        set_budget(budget);
        must_run(text_of("atlasd build art --store store%d --out out%d %s > said%d", budget, budget,
                         builds[_i], budget));
        must_run(text_of("atlasd build art --store other%d --out out%d %s --check", budget, budget,
                         builds[_i]));
    }
    must_run("diff -r out1 out512");
    assert_contains(read_file("said1").data, "2 atlases, 20 frames");
    ck_assert_str_eq(must_run("grep -v ^out said1"), must_run("grep -v ^out said512"));
}
END_TEST

START_TEST(a_source_of_which_only_some_frames_fit_is_served_and_saved)
{
    enum { COUNT = 24 };
    set_budget(4);
    save_animation("art/hero/run.aseprite", SIDE, COUNT, 0, 100);
    struct daemon *atlasd = daemon_start("art");
    struct picture canvas = picture_blank(SIDE, SIDE);
    for (int seed = 101; seed < 104; seed++) {
        daemon_manifest(atlasd, "full,max=512");
        save_animation("art/hero/run.aseprite", SIDE, COUNT, 0, seed);
        json_t *manifest = daemon_manifest(atlasd, "full,max=512");
        for (int i = COUNT - 1; i >= 0; i -= seed - 94) {
            draw_frame(canvas, i + 1 < COUNT ? i : seed);
            const char *name = text_of("hero/run.aseprite#%d", i);
            ck_assert(picture_looks_equal(served_frame(atlasd, manifest, "hero", name), canvas));
        }
    }
}
END_TEST

#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__
/* 120 MiB of pixels: in one file, and in many. */
START_TEST(a_build_holds_no_whole_atlas)
{
    int files = _i ? 30 : 1;
    set_budget(32);
    for (int i = 0; i < files; i++)
        save_animation(text_of("art/hero/run%d.aseprite", i), 512, 120 / files, 10 * i, 1000 + i);
    must_run("atlasd build art --store store --out out --jobs 2 --profile full,max=1024");
    struct rusage usage;
    ck_assert_int_eq(getrusage(RUSAGE_CHILDREN, &usage), 0);
    ck_assert_int_lt(usage.ru_maxrss, 72 << 10); /* Not every back end can measure its overhead. */
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_build_is_the_same_under_any_budget, 0, COUNT_OF(builds));
    tcase_add_test(tests, a_source_of_which_only_some_frames_fit_is_served_and_saved);
#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__
    tcase_add_loop_test(tests, a_build_holds_no_whole_atlas, 0, 2);
#endif
}
