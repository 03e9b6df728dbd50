/* The rows about repainting one corner of a large background. */
#include <err.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "tests/bench/generated.h"
#include "tests/bench/saves.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"
#include "tests/bench/viewer.h"

#define NAME "backgrounds/sky.png"
#define PAINTING "large-images/cocos2d-x-samples/changjing.jpg"

enum { SIDE = 4096, CORNER = 128, SAVES = 5 };

/* Gives the size of the new corner as a PNG. */
static double paint_corner(struct picture background, uint64_t *seed)
{
    struct picture corner = sprite_draw(seed, (struct size){ CORNER, CORNER });
    for (size_t y = 0; y < CORNER; y++)
        for (size_t x = 0; x < (size_t)4 * CORNER; x++)
            background.pixels[y * SIDE * 4 + x] = corner.pixels[y * CORNER * 4 + x];
    struct buffer png = picture_encode(corner);
    double bytes = (double)png.size;
    buffer_free(&png);
    free(corner.pixels);
    return bytes;
}

/* Gives the median seconds until the last client has a save, and the most bytes that one took. */
static double repaint(const struct bench *bench, int profile_count, const struct version *versions,
                      double *most_bytes)
{
    remove_tree(tool_names[ATLASD]);
    write_whole(ART "/" NAME, buffer_bytes(&versions[0].file));
    struct daemon daemon = daemon_start(bench);
    struct viewer *viewers[PROFILE_COUNT] = { 0 };
    for (int i = 0; i < profile_count; i++)
        viewers[i] = viewer_open(daemon.url, profiles[i], "backgrounds", NAME);
    sleep(START_UP_SECONDS);

    double seconds[SAVES];
    for (int i = 0; i < SAVES; i++) {
        double before = bytes_received();
        int64_t closed = save(ART "/" NAME, &versions[1 + i].file);
        for (int k = 0; k < profile_count; k++)
            seconds[i] = (double)(viewer_await_update(viewers[k]) - closed) / SECOND;
        *most_bytes = MAX(*most_bytes, bytes_received() - before);
        if (viewer_checksum(viewers[0]) != versions[1 + i].checksum)
            errx(EXIT_FAILURE, "after a save of " NAME ", the texture has other pixels");
        usleep(20 * PAUSE_MICROSECONDS); /* For it to be stored. */
    }
    for (int i = 0; i < profile_count; i++)
        viewer_close(viewers[i]);
    daemon_stop(&daemon);
    return percentile(seconds, SAVES, 50);
}

/* A real one, since the time to inflate depends much on the art. */
static struct picture enlarged_painting(const struct bench *bench)
{
    char *path = xformat("%s/" PAINTING, bench->corpus), *size = xformat("%dx%d!", SIDE, SIDE);
    struct process convert =
        process_start((const char *[]){ "convert", path, "-filter", "Catrom", "-resize", size,
                                        "-quality", "10", "PNG32:painting.png", NULL });
    process_finish(&convert);
    free(path);
    free(size);
    return picture_read("painting.png");
}

static void run_corner(const struct bench *bench)
{
    if (!bench->corpus) {
        warnx("leaving out the row corner, which needs the corpus");
        return;
    }
    warnx("repainting a corner of %dx%d", SIDE, SIDE);
    project_enter();
    uint64_t seed = 1;
    struct picture background = enlarged_painting(bench);
    struct version versions[1 + SAVES];
    double corner_bytes = 0;
    for (int i = 0; i <= SAVES; i++) {
        corner_bytes = paint_corner(background, &seed);
        versions[i] =
            (struct version){ picture_encode(background),
                              visible_checksum(background, (struct rect){ 0, 0, SIDE, SIDE }) };
    }
    free(background.pixels);

    double bytes = 0;
    double alone = repaint(bench, 1, versions, &bytes);
    double together = repaint(bench, PROFILE_COUNT, versions, &(double){ 0 });
    struct art_file file = { ART "/" NAME, { SIDE, SIDE } };
    double limit =
        art_yardstick(&(struct bench){ .runs = SAVES, .files = &file, .file_count = 1 }) / 5;
    project_leave();

    table_add(bench, (struct row){ UNIT_BRIEF, { alone }, limit, "its own Y/5" },
              "Repaint a corner of a %zu MB PNG, %dx%d", versions[0].file.size / 1000000, SIDE,
              SIDE);
    table_add(bench, (struct row){ UNIT_BRIEF, { together }, limit, "its own Y/5" },
              "The same, until clients at %d scales have it", PROFILE_COUNT);
    table_add(bench,
              (struct row){
                  UNIT_BYTES, { bytes }, 2 * corner_bytes + 4000, "2x the corner's PNG + 4 KB" },
              "Bytes fetched for it at scale 1, at most");
    for (int i = 0; i <= SAVES; i++)
        buffer_free(&versions[i].file);
}

const struct group corner_group = { (const char *const[]){ "corner", NULL }, run_corner };
