#include "tests/bench/compress.h"

#include <err.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "codec/decode.h"
#include "tests/bench/measure.h"
#include "texture/texture.h"

static _Noreturn void compress_and_exit(struct texture_job job, const char *png, const char *out)
{
    struct buffer input = read_whole(png), output = { 0 };
    struct image image;
    struct error error;
    if (!image_decode(buffer_bytes(&input), &image, &error))
        errx(EXIT_FAILURE, "%s: %s", png, error.message);
    job.rows = rows_of_image(&image);
    enum container container = atlasd_texture_container(job.texture, CONTAINER_USUAL, false);
    if (!encode_texture_file(&job, container, &output, &error) ||
        !file_write(out, buffer_bytes(&output), &error))
        errx(EXIT_FAILURE, "%s: %s", out, error.message);
    _exit(EXIT_SUCCESS);
}

/* In a child, so that no run finds the tables or threads of the one before. */
double compress_ours(enum texture texture, bool on_all_cores, const char *png, const char *out)
{
    int status = 0;
    int64_t started = clock_steady();
    pid_t child = fork();
    if (child == 0)
        compress_and_exit((struct texture_job){ .texture = texture,
                                                .pool = on_all_cores ? pool_new(0, 0) : NULL },
                          png, out);
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        errx(EXIT_FAILURE, "cannot encode %s as %s", png, atlasd_textures[texture].name);
    return seconds_since(started);
}

const char *compress_peer_name(enum texture texture)
{
    return texture == TEXTURE_ETC1 ? "etc1tool" : "astcenc";
}

double compress_peer(enum texture texture, const char *png)
{
    const char *name = compress_peer_name(texture);
    const char *etc1[] = { name, png, "--encode", "-o", PEER_PKM, NULL };
    /* The profile and the preset are those in daemon/texture/astc.cpp. */
    const char *astc[] = { name, "-cl", png, "peer.astc", "4x4", "-fast", "-silent", NULL };
    struct process process = process_start(texture == TEXTURE_ETC1 ? etc1 : astc);
    return process_finish(&process).seconds;
}

void compress_save_input(enum texture texture, struct picture page, const char *png)
{
    size_t count = (size_t)page.size.width * page.size.height;
    for (size_t i = 0; texture == TEXTURE_ETC1 && i < count; i++)
        page.pixels[4 * i + 3] = UINT8_MAX;
    picture_write(png, page);
}
