/* The row about the first atlas that a game gets from a daemon with no store. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "client/atlasd.h"
#include "tests/bench/generated.h"
#include "tests/bench/saves.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"

/* With no atlas, until the game has the whole manifest. */
static double time_start(const struct bench *bench, const char *atlas)
{
    remove_tree(tool_names[ATLASD]);
    int64_t started = clock_steady();
    struct daemon daemon = daemon_start(bench);
    struct atlasd_error error;
    struct atlasd_client *client =
        atlasd_open(&(struct atlasd_options){ .url = daemon.url }, &error);
    if (!client || (atlas && !atlasd_load_now(client, atlas, ATLASD_FOREVER, &error)))
        errx(EXIT_FAILURE, "%s", error.message);
    while (!atlas && atlasd_is_loading(client) && atlasd_wait(client, ATLASD_FOREVER))
        atlasd_poll(client);
    double seconds = seconds_since(started);
    atlasd_close(client);
    daemon_stop(&daemon);
    return seconds;
}

/* That of the smallest picture, in the last copy. For the caller to free. */
static char *small_atlas(const struct bench *bench)
{
    const struct art_file *least = bench->files;
    for (const struct art_file *file = least; file < bench->files + bench->file_count; file++)
        if (file->size.width * file->size.height < least->size.width * least->size.height)
            least = file;
    char *name = xformat("%d-%s", ART_COPIES - 1, least->path + sizeof ART);
    char *atlas = atlas_of(name);
    free(name);
    return atlas;
}

static void run(const struct bench *bench)
{
    double first[MOST_RUNS], whole[MOST_RUNS];
    char *atlas = small_atlas(bench);
    project_enter();
    art_multiply(bench, ART_COPIES);
    for (int i = 0; i < bench->runs; i++) {
        whole[i] = time_start(bench, NULL);
        first[i] = time_start(bench, atlas);
    }
    project_leave();
    free(atlas);
    size_t count = bench->file_count * ART_COPIES;
    double all = percentile(whole, bench->runs, 50);
    table_add(bench, (struct row){ UNIT_SECONDS, { all }, 0, NULL },
              "From starting a daemon with no store on %zu sprites to the manifest", count);
    table_add(
        bench,
        (struct row){
            UNIT_SECONDS, { percentile(first, bench->runs, 50) }, all / 10, "a tenth of that" },
        "The same, until a game has one small atlas");
}

const struct group first_group = { (const char *const[]){ "first-atlas", NULL }, run };
