/* What the search for a page's smallest file found. A page's shipped object is that file and then
 * its verdict, so that the store never has one without the other. Any thread. */
#ifndef PUBLISH_VERDICT_H
#define PUBLISH_VERDICT_H
#include "base/buffer.h"
#include "base/digest.h"
#include "base/error.h"
#include "protocol/wire.h"

struct page_verdict {
    enum container container;
    int64_t bytes;
    double psnr, worst_sprite_psnr; /* INFINITY where nothing visible has changed. */
    struct digest id;               /* That the file has in a built folder. */
};

bool verdict_append(struct buffer *file, const struct page_verdict *verdict, struct error *err);

/* Of an object of that size, which is in memory or else open. */
bool verdict_read(const struct buffer *bytes, int fd, int64_t size, struct page_verdict *verdict,
                  struct error *err);

#endif
