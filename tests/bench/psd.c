/* The rows about repainting one corner of a large, layered PSD. */
#include "tests/support/psd.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/digest.h"
#include "tests/bench/generated.h"
#include "tests/bench/saves.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"
#include "tests/bench/viewer.h"

#define NAME "backgrounds/valley.psd"

enum { SIDE = 4096, FIGURE = 1024, CORNER = 128, SAVES = 5 };

struct painting {
    struct picture ground, figure, flattened;
};

/* Opaque, with a brush's grain, so that it packs as badly as a painting does. */
static void paint(struct picture picture, int side, uint64_t *seed)
{
    uint32_t grain = random_between(seed, 1, 1 << 30);
    for (size_t y = 0; y < (size_t)side; y++) {
        uint8_t *pixel = picture.pixels + y * picture.size.width * 4;
        for (size_t x = 0; x < (size_t)side; x++, pixel += 4) {
            grain = grain * 1664525 + 1013904223;
            memcpy(pixel,
                   (uint8_t[]){ x / 20 + (grain >> 29), y / 20 + (grain >> 26 & 7),
                                (x + y) / 40 + (grain >> 23 & 7), 255 },
                   4);
        }
    }
}

static struct picture painted(int side, uint64_t *seed)
{
    struct picture picture = { { side, side }, xcalloc((size_t)side * side, 4) };
    paint(picture, side, seed);
    return picture;
}

static struct buffer file_of(const struct painting *painting)
{
    memcpy(painting->flattened.pixels, painting->ground.pixels, (size_t)SIDE * SIDE * 4);
    for (size_t y = 0; y < FIGURE; y++)
        memcpy(painting->flattened.pixels + ((y + FIGURE) * SIDE + FIGURE) * 4,
               painting->figure.pixels + y * FIGURE * 4, (size_t)FIGURE * 4);
    const struct draft_layer layers[] = {
        { u"Ground", .pixels = { 0, 0, SIDE, SIDE, painting->ground.pixels } },
        { u"Figure", .pixels = { FIGURE, FIGURE, FIGURE, FIGURE, painting->figure.pixels } },
    };
    struct psd_bytes bytes = psd_write(
        &(struct psd_draft){ .mode = DRAFT_RGB,
                             .compression = DRAFT_RLE,
                             .depth = 8,
                             .channels = 4,
                             .flattened = { 0, 0, SIDE, SIDE, painting->flattened.pixels },
                             .says_transparent = true,
                             .names_channels = true,
                             .layers = layers,
                             .layer_count = ARRAY_LEN(layers) });
    return (struct buffer){ bytes.data, bytes.size, bytes.capacity };
}

static double time_reading(struct digest saved)
{
    int64_t start = clock_steady();
    struct buffer bytes = read_whole(ART "/" NAME);
    if (!digest_equal(digest_of(bytes.data, bytes.size), saved))
        errx(EXIT_FAILURE, NAME " is not as it was saved");
    double seconds = seconds_since(start);
    buffer_free(&bytes);
    return seconds;
}

static void time_saves(const struct bench *bench, const struct painting *painting, uint64_t *seed,
                       bool is_flat)
{
    const char *layers = is_flat ? "flat" : "top";
    warnx("repainting a corner of a PSD with layers=%s", layers);
    project_enter();
    sprite_write(ART "/backgrounds/sun.png", seed, (struct size){ CORNER, CORNER });
    char *rule = xformat("glob=*.psd:as=frame:layers=%s\n", layers);
    save(ART "/resize.data", &(struct buffer){ .data = (uint8_t *)rule, .size = strlen(rule) });
    struct buffer file = file_of(painting);
    save(ART "/" NAME, &file);
    struct daemon daemon = daemon_start(bench);
    struct viewer *viewer =
        viewer_open(daemon.url, "full", "backgrounds", is_flat ? NAME : NAME "#Ground");

    double seconds[SAVES], reading[SAVES];
    for (int i = 0; i < SAVES; i++) {
        paint(painting->ground, CORNER, seed);
        buffer_free(&file);
        file = file_of(painting);
        sleep(START_UP_SECONDS);
        int64_t closed = save(ART "/" NAME, &file);
        seconds[i] = (double)(viewer_await_update(viewer) - closed) / SECOND;
        if (viewer_checksum(viewer) !=
            visible_checksum(is_flat ? painting->flattened : painting->ground,
                             (struct rect){ 0, 0, SIDE, SIDE }))
            errx(EXIT_FAILURE, "after a save of " NAME ", the texture has other pixels");
    }
    viewer_close(viewer);
    daemon_stop(&daemon);
    for (int i = 0; i < SAVES; i++)
        reading[i] = time_reading(digest_of(file.data, file.size));
    project_leave();

    table_add(bench,
              (struct row){ UNIT_SECONDS,
                            { percentile(seconds, SAVES, 50) },
                            3 * percentile(reading, SAVES, 50),
                            "3x reading and hashing it" },
              "Repaint a corner of a %zu MB PSD, layers=%s", file.size / 1000000, layers);
    buffer_free(&file);
    free(rule);
}

static void run_psd(const struct bench *bench)
{
    uint64_t seed = 1;
    struct painting painting;
    painting.ground = painted(SIDE, &seed);
    painting.figure = painted(FIGURE, &seed);
    painting.flattened = painted(SIDE, &seed);
    time_saves(bench, &painting, &seed, true);
    time_saves(bench, &painting, &seed, false);
    free(painting.ground.pixels);
    free(painting.figure.pixels);
    free(painting.flattened.pixels);
}

const struct group psd_group = { (const char *const[]){ "psd", NULL }, run_psd };
