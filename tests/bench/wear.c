/* The row about the live layout after many edits. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/bench/generated.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"

enum { EDITS = 10000, LOOKS = 10, LARGEST_SIDE = 1000 };

static int vary(uint64_t *seed, int side)
{
    int varied = side * random_between(seed, 70, 130) / 100;
    return MIN(MAX(varied, 4), LARGEST_SIDE);
}

/* A repaint at another size, a deletion or an addition. Sizes stay near those of the art. */
static void edit(const struct bench *bench, uint64_t *seed)
{
    const struct art_file *file =
        &bench->files[random_between(seed, 0, (int)bench->file_count - 1)];
    char *path =
        random_between(seed, 0, 3) ? xstrdup(file->path) : xformat("%s-copy.png", file->path);
    struct size size = { .width = vary(seed, file->size.width) };
    size.height = vary(seed, file->size.height);
    bool is_deleted = random_between(seed, 0, 2) == 0 && unlink(path) == 0;
    if (!is_deleted)
        sprite_write(path, seed, size);
    free(path);
}

static void copy_art(const struct bench *bench)
{
    for (size_t i = 0; i < bench->file_count; i++) {
        char *original = xformat("../%s", bench->files[i].path);
        const char *path = bench->files[i].path;
        char *folder = xformat("%.*s", (int)(strrchr(path, '/') - path), path);
        struct error error;
        if (!folder_create(folder, &error) || !file_link_at(original, FS_CWD, path, &error))
            errx(EXIT_FAILURE, "%s %s", path, error.message);
        free(folder);
        free(original);
    }
}

static void run_wear(const struct bench *bench)
{
    warnx("making %d edits", EDITS);
    project_enter();
    copy_art(bench);
    struct daemon daemon = daemon_start(bench);
    json_decref(daemon_ask(&daemon, "/v1/p/full/manifest"));
    uint64_t seed = 1;
    struct row last = { .unit = UNIT_PIXELS, .reason = "1.3x a build's" };
    struct row worst = last;
    for (int done = 1; done <= EDITS; done++) {
        edit(bench, &seed);
        json_decref(daemon_ask(&daemon, "/v1/sync"));
        if (done % (EDITS / LOOKS))
            continue;
        build_cold(bench, "full");
        last.figures[ATLASD] = area_of_pages(daemon_ask(&daemon, "/v1/p/full/manifest"));
        last.limit = 1.3 * area_of_pages(built_manifest("full"));
        if (last.figures[ATLASD] * worst.limit >= worst.figures[ATLASD] * last.limit)
            worst = last;
    }
    json_t *status = daemon_ask(&daemon, "/v1/status");
    int packings =
        (int)json_integer_value(json_object_get(json_object_get(status, "work"), "packed"));
    json_decref(status);
    daemon_stop(&daemon);
    project_leave();
    table_add(bench, last, "Live page area after %d edits and %d packings", EDITS, packings);
    table_add(bench, worst, "The same, at the worst of %d looks", LOOKS);
}

const struct group wear_group = { (const char *const[]){ "wear", NULL }, run_wear };
