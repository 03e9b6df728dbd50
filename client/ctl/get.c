/* One file, written as it arrives, so that its size does not matter. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/ctl/atlasctl.h"
#include "client/io/text.h"

struct download {
    FILE *output;
    int write_error; /* An errno value. */
};

static int cannot_write(const char *path, int code)
{
    struct atlasd_error error;
    atlasd_error_set(&error, "cannot write %s: %s", path, strerror(code));
    return complain(error.message, NULL);
}

static bool received(void *context, size_t index, const void *data, size_t size)
{
    (void)index;
    struct download *download = context;
    if (data && fwrite(data, 1, size, download->output) != size)
        download->write_error = errno;
    return !download->write_error;
}

static int download_to(FILE *output, const char *shown, const char *url, const char *route)
{
    struct atlasd_error error;
    struct download download = { .output = output };
    bool ok = atlasd_download(url, &route, 1, received, &download, &error);
    clearerr(output); /* It is reported here, with its cause. */
    if (download.write_error)
        return cannot_write(shown, download.write_error);
    return ok ? EXIT_SUCCESS : complain(error.message, NULL);
}

/* A regular file is replaced only by a whole download. A device, pipe or link is written through.
 */
static int download_to_path(const char *path, const char *url, const char *route)
{
    enum file_kind old = file_kind(path);
    bool replaces = old == FILE_ABSENT || old == FILE_REGULAR;
    char suffix[32];
    snprintf(suffix, sizeof suffix, ".%ld.part", (long)getpid());
    struct text written = { 0 };
    FILE *output = NULL;
    if (atlasd_text_add(&written, path) && (!replaces || atlasd_text_add(&written, suffix)))
        output = replaces ? file_create_new(written.data) : fopen(written.data, "wb");

    int status = output ? download_to(output, path, url, route) : cannot_write(path, errno);
    if (output) {
        bool ok = old != FILE_REGULAR || file_copy_mode(path, written.data);
        ok &= fclose(output) == 0;
        if (status == EXIT_SUCCESS && (!ok || (replaces && !file_replace(written.data, path))))
            status = cannot_write(path, errno);
        if (status != EXIT_SUCCESS && replaces)
            unlink(written.data);
    }
    atlasd_text_free(&written);
    return status;
}

int command_get(const struct invocation *invocation)
{
    const char *path = invocation->operand_count > 1 ? invocation->operands[1] : "-";
    char *route = profile_route(invocation, PARTS("files", invocation->operands[0]));
    int status = EXIT_FAILURE;
    if (route && catch_up(invocation))
        status = strcmp(path, "-") == 0 ? download_to(stdout, "the output", invocation->url, route)
                                        : download_to_path(path, invocation->url, route);
    free(route);
    return status;
}
