#include "publish/verdict.h"

#include <string.h>

#include "os/fs.h"

/* As it lies in the store, which only this machine reads. It has no padding. */
struct stored_verdict {
    int64_t container;
    double psnr, worst_sprite_psnr;
    struct digest id;
};

bool verdict_append(struct buffer *file, const struct page_verdict *verdict, struct error *err)
{
    struct stored_verdict stored = { verdict->container, verdict->psnr, verdict->worst_sprite_psnr,
                                     verdict->id };
    return buffer_append(file, &stored, sizeof stored, err);
}

bool verdict_read(const struct buffer *bytes, int fd, int64_t size, struct page_verdict *verdict,
                  struct error *err)
{
    struct stored_verdict stored;
    int64_t file_size = size - (int64_t)sizeof stored;
    bool ok = file_size > 0;
    if (ok && bytes)
        memcpy(&stored, bytes->data + file_size, sizeof stored);
    else if (ok)
        ok = fs_read_at(fd, &stored, sizeof stored, file_size) == (int64_t)sizeof stored;
    if (!ok || stored.container < 0 || stored.container >= CONTAINER_COUNT ||
        !atlasd_containers[stored.container].extension)
        return error_set(err, 0, "the stored file of a page cannot be read");
    *verdict = (struct page_verdict){ (enum container)stored.container, file_size, stored.psnr,
                                      stored.worst_sprite_psnr, stored.id };
    return true;
}
