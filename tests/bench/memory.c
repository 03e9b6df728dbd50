/* The rows about peak memory, on projects that are far larger than the budget. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/bench/generated.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"
#include "tests/support/aseprite.h"

enum { LOW_BUDGET = 128, USUAL_BUDGET = 512, MANY_PROFILES = 60 };

static void enter_with_budget(int mebibytes)
{
    project_enter();
    char *config = xformat("{\"memory_budget\": %d}", mebibytes);
    write_text(ART "/atlasd.json", config);
    free(config);
}

static struct row row_of(struct cost cost, int budget)
{
    return (struct row){ .unit = UNIT_MEMORY,
                         .figures[ATLASD] = cost.peak_bytes,
                         .limit = 1.25 * budget * MEBIBYTE,
                         .reason = "the budget and a quarter" };
}

static int sampled(const struct bench *bench, int count)
{
    return MAX(count / bench->sample_step, 1);
}

static void run_frames(const struct bench *bench)
{
    int count = sampled(bench, 400);
    enter_with_budget(LOW_BUDGET);
    struct picture picture = sprite_draw(&(uint64_t){ 1 }, (struct size){ 1000, 1000 });
    for (int i = 0; i < count; i++) {
        char *path = xformat(ART "/film/frame_%d.png", i);
        picture_make_unique(picture, i);
        picture_write(path, picture);
        free(path);
    }
    free(picture.pixels);
    table_add(bench, row_of(build_cold(bench, "full"), LOW_BUDGET),
              "Building %d frames of 1000x1000 in one atlas, with a budget of %d MiB", count,
              LOW_BUDGET);
    project_leave();
}

static void run_aseprite(const struct bench *bench)
{
    enum { SIDE = 1000 };
    int count = sampled(bench, 100);
    enter_with_budget(LOW_BUDGET);
    struct picture picture = sprite_draw(&(uint64_t){ 1 }, (struct size){ SIDE, SIDE });
    struct ase_file file = ase_begin(SIDE, SIDE, 32, 0);
    for (int i = 0; i < count; i++) {
        ase_frame(&file, 100);
        if (i == 0)
            ase_layer(&file, (struct ase_layer){ .name = "paint" });
        picture_make_unique(picture, i);
        ase_cel(&file, (struct ase_cel){ .width = SIDE, .height = SIDE, .pixels = picture.pixels });
    }
    write_whole(ART "/film/all.aseprite", (struct bytes){ file.data, file.size });
    free(file.data);
    free(picture.pixels);
    table_add(bench, row_of(build_cold(bench, "full"), LOW_BUDGET),
              "Building an Aseprite file of %d frames of 1000x1000, with a budget of %d MiB", count,
              LOW_BUDGET);
    project_leave();
}

static void run_profiles(const struct bench *bench)
{
    enum { FIXED = 6 };
    const char *arguments[FIXED + MANY_PROFILES + 1] = { "build",        ART,     "--store",
                                                         "atlasd/store", "--out", "atlasd/out" };
    for (int i = 0; i < MANY_PROFILES; i++)
        arguments[FIXED + i] = xformat("--profile=full,scale=0.%d", 40 + i);
    enter_with_budget(LOW_BUDGET);
    art_multiply(bench, 1);
    struct process process = atlasd_start(bench, arguments);
    table_add(bench, row_of(process_finish(&process), LOW_BUDGET),
              "Building %d profiles, with a budget of %d MiB", MANY_PROFILES, LOW_BUDGET);
    project_leave();
    for (int i = 0; i < MANY_PROFILES; i++)
        free((char *)arguments[FIXED + i]);
}

static void run_small_sprites(const struct bench *bench)
{
    int count = sampled(bench, 50000);
    enter_with_budget(USUAL_BUDGET);
    sprites_write(true, count);
    table_add(bench, row_of(tool_build(bench, ATLASD), USUAL_BUDGET),
              "Building %d sprites in one atlas, with a budget of %d MiB", count, USUAL_BUDGET);
    project_leave();
}

static void await_pages(const struct daemon *daemon, const char *profile)
{
    char *route = xformat("/v1/p/%s/manifest", profile);
    json_t *manifest = daemon_ask(daemon, route), *atlas, *page;
    const char *name;
    size_t i;
    json_object_foreach (json_object_get(manifest, "atlases"), name, atlas) {
        json_array_foreach (json_object_get(atlas, "pages"), i, page) {
            int fd = daemon_send(daemon, json_string_value(json_object_get(page, "url")));
            char status[sizeof "HTTP/1.1 200"] = "";
            if (read(fd, status, sizeof status - 1) < 0 || strcmp(status, "HTTP/1.1 200") != 0)
                errx(EXIT_FAILURE, "a page of %s was not served", name);
            close(fd);
        }
    }
    json_decref(manifest);
    free(route);
}

static void run_serving(const struct bench *bench)
{
    enter_with_budget(USUAL_BUDGET);
    art_multiply(bench, ART_COPIES);
    struct daemon daemon = daemon_start(bench);
    for (int i = 0; i < PROFILE_COUNT; i++)
        await_pages(&daemon, profiles[i]);
    table_add(bench, row_of(daemon_stop(&daemon), USUAL_BUDGET),
              "Serving every page of %zu sprites with no store, with a budget of %d MiB",
              bench->file_count * ART_COPIES, USUAL_BUDGET);
    project_leave();
}

static void run(const struct bench *bench)
{
    if (row_is_wanted(bench, "budget-build")) {
        run_frames(bench);
        run_aseprite(bench);
        run_profiles(bench);
        run_small_sprites(bench);
    }
    if (row_is_wanted(bench, "budget-serve"))
        run_serving(bench);
}

const struct group budget_group = { (const char *const[]){ "budget-build", "budget-serve", NULL },
                                    run };
