#include "tests/bench/saves.h"

#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "tests/bench/generated.h"
#include "tests/bench/viewer.h"

const struct art_file *find_sprite(const struct bench *bench, const char *file_name,
                                   struct size size)
{
    const struct art_file *nearest = bench->files;
    int least = INT32_MAX;
    for (size_t i = 0; i < bench->file_count; i++) {
        const struct art_file *file = &bench->files[i];
        int distance = abs(file->size.width - size.width) + abs(file->size.height - size.height);
        if (strcmp(strrchr(file->path, '/') + 1, file_name) == 0)
            return file;
        if (distance < least) {
            least = distance;
            nearest = file;
        }
    }
    return nearest;
}

const struct art_file *find_small_sprite(const struct bench *bench)
{
    return find_sprite(bench, SMALL_SPRITE, (struct size){ 128, 128 });
}

char *atlas_of(const char *name)
{
    return xformat("%.*s", (int)strcspn(name, "/"), name);
}

struct version *versions_of_png(const char *path, int count)
{
    struct picture picture = picture_read(path);
    struct rect whole = { 0, 0, picture.size.width, picture.size.height };
    if (visible_checksum(picture, whole) == 0)
        errx(EXIT_FAILURE, "%s is blank, so it cannot be repainted", path);

    struct version *versions = xcalloc(count, sizeof *versions);
    for (int i = 0; i < count; i++) {
        picture_recolour(picture, i);
        versions[i] = (struct version){ picture_encode(picture), visible_checksum(picture, whole) };
    }
    free(picture.pixels);
    return versions;
}

void versions_free(struct version *versions, int count)
{
    for (int i = 0; i < count; i++)
        buffer_free(&versions[i].file);
    free(versions);
}

int64_t save_at_once(const char *path, const struct buffer *content)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    if (fd < 0 || write(fd, content->data, content->size) != (ssize_t)content->size)
        err(EXIT_FAILURE, "%s", path);
    int64_t closed = clock_steady();
    if (close(fd) < 0)
        err(EXIT_FAILURE, "%s", path);
    return closed;
}

int64_t save(const char *path, const struct buffer *content)
{
    usleep(PAUSE_MICROSECONDS);
    return save_at_once(path, content);
}

int64_t save_by_rename(const char *path, const struct buffer *content)
{
    char *temporary = xformat("%s.tmp", path);
    save_at_once(temporary, content);
    int64_t renamed = clock_steady();
    if (rename(temporary, path) < 0)
        err(EXIT_FAILURE, "%s", path);
    free(temporary);
    return renamed;
}

void time_repaints(const struct bench *bench, const char *url, const char *profile,
                   const char *path,
                   int64_t (*saver)(const char *path, const struct buffer *content),
                   double *seconds)
{
    const char *name = path + strlen(ART "/");
    char *atlas = atlas_of(name);
    struct buffer original = read_whole(path);
    struct version *versions = versions_of_png(path, bench->saves);
    struct viewer *viewer = viewer_open(url, profile, atlas, name);
    sleep(START_UP_SECONDS);
    uint64_t seed = 1;
    for (int i = 0; i < bench->saves; i++) {
        /* Even pauses would keep step with polls. */
        usleep(random_between(&seed, PAUSE_MICROSECONDS, 3 * PAUSE_MICROSECONDS));
        int64_t saved = saver(path, &versions[i].file);
        seconds[i] = (double)(viewer_await_update(viewer) - saved) / SECOND;
        if (viewer_checksum(viewer) != versions[i].checksum)
            errx(EXIT_FAILURE, "after a save of %s, the texture has other pixels", path);
    }
    saver(path, &original);
    viewer_await_update(viewer);
    viewer_close(viewer);
    versions_free(versions, bench->saves);
    buffer_free(&original);
    free(atlas);
}

double bytes_received(void)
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
