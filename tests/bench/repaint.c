/* The rows about saving one sprite. */
#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "tests/bench/compress.h"
#include "tests/bench/documents.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"
#include "tests/bench/viewer.h"

enum {
    FETCH_SAVES = 5,
    START_UP_SECONDS = 3, /* For the daemon to store what its first build made. */
    /* Each save should find the machine idle, as an artist's does. */
    PAUSE_MICROSECONDS = 25 * 1000,
};

/* In other art than the bench set, the sprite nearest in size stands in. */
static const struct subject {
    const char *time_row, *fetch_row;
    const char *file_name;
    struct size size;
    int yardstick_share;
} subjects[] = {
    { "repaint-small", "fetch-small", "coinBronze.png", { 128, 128 }, 290 },
    { "repaint-large", "fetch-large", "Slide (9).png", { 542, 474 }, 160 },
};

struct trial {
    const struct bench *bench;
    const char *path;
    const char *frame;        /* Its name, or NULL if that is the file's. */
    struct version *versions; /* No tool is given one twice. */
    int version_count;
    struct row median, slowest, fetched;
};

static const struct art_file *find_sprite(const struct bench *bench, const struct subject *subject)
{
    const struct art_file *nearest = bench->files;
    int least = INT32_MAX;
    for (size_t i = 0; i < bench->file_count; i++) {
        const struct art_file *file = &bench->files[i];
        int distance = abs(file->size.width - subject->size.width) +
                       abs(file->size.height - subject->size.height);
        if (strcmp(strrchr(file->path, '/') + 1, subject->file_name) == 0)
            return file;
        if (distance < least) {
            least = distance;
            nearest = file;
        }
    }
    return nearest;
}

static void make_versions(struct trial *trial)
{
    struct picture picture = picture_read(trial->path);
    struct rect whole = { 0, 0, picture.size.width, picture.size.height };
    if (visible_checksum(picture, whole) == 0)
        errx(EXIT_FAILURE, "%s is blank, so it cannot be repainted", trial->path);

    trial->versions = xcalloc(trial->version_count, sizeof *trial->versions);
    for (int i = 0; i < trial->version_count; i++) {
        picture_recolour(picture, i);
        trial->versions[i] =
            (struct version){ picture_encode(picture), visible_checksum(picture, whole) };
    }
    free(picture.pixels);
}

/* In place. Gives the time just before close(), which is what tells a watcher. */
static int64_t save(const char *path, const struct buffer *content)
{
    usleep(PAUSE_MICROSECONDS);
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    if (fd < 0 || write(fd, content->data, content->size) != (ssize_t)content->size)
        err(EXIT_FAILURE, "%s", path);
    int64_t closed = clock_steady();
    if (close(fd) < 0)
        err(EXIT_FAILURE, "%s", path);
    return closed;
}

/* The kernel's count for all our connections, so events and HTTP headers are in it. */
static double bytes_received(void)
{
    double total = 0;
    DIR *descriptors = opendir("/proc/self/fd");
    if (!descriptors)
        err(EXIT_FAILURE, "/proc/self/fd");
    for (struct dirent *entry; (entry = readdir(descriptors));) {
        struct tcp_info info;
        socklen_t size = sizeof info;
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd > STDERR_FILENO && getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &size) == 0)
            total += (double)info.tcpi_bytes_received;
    }
    closedir(descriptors);
    return total;
}

/* Seconds until the first viewer has the version. The others then catch up, untimed. */
static double repaint(const struct trial *trial, const struct version *version,
                      struct viewer **viewers, int viewer_count)
{
    int64_t closed = save(trial->path, &version->file);
    int64_t updated = viewer_await_update(viewers[0]);
    for (int i = 1; i < viewer_count; i++)
        viewer_await_update(viewers[i]);
    if (viewer_checksum(viewers[0]) != version->checksum)
        errx(EXIT_FAILURE, "after a save of %s, the texture has other pixels", trial->path);
    return (double)(updated - closed) / SECOND;
}

static char *atlas_of(const char *name)
{
    return xformat("%.*s", (int)strcspn(name, "/"), name);
}

static void measure_atlasd(struct trial *trial)
{
    const char *name = trial->frame ? trial->frame : trial->path + strlen(ART "/");
    char *atlas = atlas_of(name);
    struct process daemon = tool_watch(trial->bench, ATLASD);
    char *url = process_await(&daemon, "listening on ");
    const struct version *version = trial->versions;

    /* Bytes are counted while the client at scale 1 is the only one. */
    double fetched[FETCH_SAVES];
    struct viewer *viewers[PROFILE_COUNT] = { viewer_open(url, profiles[0], atlas, name) };
    for (int i = 0; i < FETCH_SAVES; i++) {
        double before = bytes_received();
        repaint(trial, version++, viewers, 1);
        fetched[i] = bytes_received() - before;
    }
    trial->fetched.figures[ATLASD] = percentile(fetched, FETCH_SAVES, 50);

    /* The peers rebuild all three scales, so atlasd has to as well. */
    double seconds[MOST_SAVES];
    int saves = trial->bench->saves;
    for (int i = 1; i < PROFILE_COUNT; i++)
        viewers[i] = viewer_open(url, profiles[i], atlas, name);
    sleep(START_UP_SECONDS);
    for (int i = 0; i < saves; i++)
        seconds[i] = repaint(trial, version++, viewers, PROFILE_COUNT);
    trial->median.figures[ATLASD] = percentile(seconds, saves, 50);
    trial->slowest.figures[ATLASD] = percentile(seconds, saves, 99);

    for (int i = 0; i < PROFILE_COUNT; i++)
        viewer_close(viewers[i]);
    kill(daemon.id, SIGTERM);
    process_finish(&daemon);
    free(url);
    free(atlas);
}

static void measure_peer(struct trial *trial, enum tool tool)
{
    double seconds[MOST_RUNS], fetched[MOST_RUNS];
    int runs = trial->bench->runs;
    struct process peer = tool_watch(trial->bench, tool);
    free(process_await(&peer, "ready"));
    for (int i = 0; i < runs; i++) {
        int64_t closed = save(trial->path, &trial->versions[i].file);
        fprintf(peer.input, "%s\n", trial->path);
        fflush(peer.input);
        free(process_await(&peer, "done"));
        seconds[i] = seconds_since(closed);
        char *bytes = process_await(&peer, "fetch ");
        fetched[i] = strtod(bytes, NULL);
        free(bytes);
    }
    process_finish(&peer);
    trial->median.figures[tool] = percentile(seconds, runs, 50);
    trial->fetched.figures[tool] = percentile(fetched, runs, 50);
}

static void free_versions(struct trial *trial)
{
    for (int i = 0; i < trial->version_count; i++)
        buffer_free(&trial->versions[i].file);
    free(trial->versions);
}

static void measure_subject(const struct bench *bench, const struct subject *subject)
{
    const struct art_file *sprite = find_sprite(bench, subject);
    const char *file_name = strrchr(sprite->path, '/') + 1;
    struct buffer original = read_whole(sprite->path);
    char *reason = xformat("Y/%d", subject->yardstick_share);
    struct trial trial = {
        .bench = bench,
        .path = sprite->path,
        .version_count = MAX(FETCH_SAVES + bench->saves, bench->runs),
        .median = { .unit = UNIT_SECONDS,
                    .reason = reason,
                    .limit =
                        bench->is_bench_set ? bench->yardstick / subject->yardstick_share : 0 },
        .slowest = { .unit = UNIT_SECONDS, .reason = "4x median" },
        .fetched = { .unit = UNIT_BYTES,
                     .reason = "2x PNG + 4 KB",
                     .limit = 2.0 * (double)original.size + 4000 },
    };
    make_versions(&trial);
    for (int tool = 0; tool < bench->tool_count; tool++) {
        warnx("%s: repainting %s", tool_names[tool], file_name);
        art_settle(bench);
        if (tool == ATLASD)
            measure_atlasd(&trial);
        else
            measure_peer(&trial, tool);
        save(sprite->path, &original);
    }

    trial.slowest.limit = 4 * trial.median.figures[ATLASD];
    if (row_is_wanted(bench, subject->time_row)) {
        table_add(bench, trial.median, "Repaint `%s`, %dx%d", file_name, sprite->size.width,
                  sprite->size.height);
        table_add(bench, trial.slowest, "The same, 99th percentile");
    }
    if (row_is_wanted(bench, subject->fetch_row))
        table_add(bench, trial.fetched, "Bytes fetched for `%s`", file_name);

    free_versions(&trial);
    free(reason);
    buffer_free(&original);
}

/* Gives the median, and leaves the sprite's page in `png` for the peer. */
static double repaint_compressed(const struct trial *trial, enum texture texture, const char *png,
                                 struct size *page_size)
{
    const char *name = trial->path + strlen(ART "/");
    char *atlas = atlas_of(name);
    char *profile = xformat("full,texture=%s", atlasd_texture_names[texture]);
    struct process daemon = tool_watch(trial->bench, ATLASD);
    char *url = process_await(&daemon, "listening on ");
    struct viewer *viewer = viewer_open_blind(url, profile, atlas, name);
    sleep(START_UP_SECONDS);
    double seconds[MOST_SAVES];
    for (int i = 0; i < trial->version_count; i++) {
        int64_t closed = save(trial->path, &trial->versions[i].file);
        seconds[i] = (double)(viewer_await_update(viewer) - closed) / SECOND;
    }
    viewer_close(viewer);

    viewer = viewer_open(url, "full", atlas, name);
    *page_size = viewer_page(viewer).size;
    compress_save_input(texture, viewer_page(viewer), png);
    viewer_close(viewer);
    kill(daemon.id, SIGTERM);
    process_finish(&daemon);
    free(url);
    free(profile);
    free(atlas);
    return percentile(seconds, trial->version_count, 50);
}

static void measure_compressed(const struct bench *bench, enum texture texture)
{
    const struct art_file *sprite = find_sprite(bench, &subjects[0]);
    warnx("repainting %s in %s", sprite->path, atlasd_texture_names[texture]);
    struct buffer original = read_whole(sprite->path);
    struct trial trial = { .bench = bench, .path = sprite->path, .version_count = bench->saves };
    make_versions(&trial);
    remove_tree("atlasd/live"); /* The store has met these versions in other rows. */
    art_settle(bench);
    struct size page;
    const char *png = "repainted.png";
    double ours = repaint_compressed(&trial, texture, png, &page);
    save(sprite->path, &original);

    double seconds[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++)
        seconds[run] = bench->tool_count > 1 ? compress_peer(texture, png) : 0;
    double peer = percentile(seconds, bench->runs, 50);
    char *reason = xformat("%s's %.3g s / 100", compress_peer_name(texture), peer);
    struct row row = {
        .unit = UNIT_SECONDS, .figures[ATLASD] = ours, .limit = peer / 100, .reason = reason
    };
    table_add(bench, row, "Repaint %dx%d in `%s`, on a page of %dx%d", sprite->size.width,
              sprite->size.height, atlasd_texture_names[texture], page.width, page.height);
    free(reason);
    free_versions(&trial);
    buffer_free(&original);
}

/* The document is in the art for this row alone, beside the small sprite. */
static void measure_document(const struct bench *bench, bool is_svg)
{
    const struct art_file *sprite = find_sprite(bench, &subjects[0]);
    char *path = xformat("%s.%s", sprite->path, is_svg ? "svg" : "aseprite");
    char *frame = xformat("%s%s", path + strlen(ART "/"), is_svg ? "" : "#0");
    warnx("repainting %s", frame);
    int count = FETCH_SAVES + bench->saves + 1;
    struct trial trial = { .bench = bench,
                           .path = path,
                           .frame = frame,
                           .versions = xcalloc(count, sizeof(struct version)),
                           .version_count = count,
                           .median = { .unit = UNIT_SECONDS },
                           .slowest = { .unit = UNIT_SECONDS, .reason = "4x median" } };
    if (is_svg)
        svg_versions(trial.versions, count);
    else
        aseprite_versions(sprite->path, trial.versions, count);
    save(path, &trial.versions[count - 1].file);
    art_settle(bench);
    measure_atlasd(&trial);
    remove_tree(path);

    if (is_svg)
        table_add(bench, trial.median, "Repaint an SVG, 128x128");
    else
        table_add(bench, trial.median, "Repaint one of 30 Aseprite frames, %dx%d",
                  sprite->size.width, sprite->size.height);
    trial.slowest.limit = 4 * trial.median.figures[ATLASD];
    table_add(bench, trial.slowest, "The same, 99th percentile");
    free_versions(&trial);
    free(frame);
    free(path);
}

static void run_repaints(const struct bench *bench)
{
    for (size_t i = 0; i < ARRAY_LEN(subjects); i++)
        if (row_is_wanted(bench, subjects[i].time_row) ||
            row_is_wanted(bench, subjects[i].fetch_row))
            measure_subject(bench, &subjects[i]);
    if (row_is_wanted(bench, "repaint-etc1"))
        measure_compressed(bench, TEXTURE_ETC1);
    if (row_is_wanted(bench, "repaint-astc"))
        measure_compressed(bench, TEXTURE_ASTC4X4);
    if (row_is_wanted(bench, "repaint-aseprite"))
        measure_document(bench, false);
    if (row_is_wanted(bench, "repaint-svg"))
        measure_document(bench, true);
}

const struct group repaint_group = { (const char *const[]){
                                         "repaint-small", "repaint-large", "fetch-small",
                                         "fetch-large", "repaint-etc1", "repaint-astc",
                                         "repaint-aseprite", "repaint-svg", NULL },
                                     run_repaints };
