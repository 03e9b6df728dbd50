/* The rectangles that turn one state of a page into the next. */
#ifndef MODEL_PATCH_H
#define MODEL_PATCH_H
#include "model/page.h"

struct patch {
    int page;
    struct rect rect;
    struct page *texels;
};

struct patches {
    struct patch *items; /* In the order to apply them. */
    size_t count;
};

/* Appends at least one patch. False, with none appended, if the page is better fetched whole. */
bool patches_add(struct patches *patches, int number, const struct page *old,
                 const struct page *new);
void patches_free(struct patches *patches);

/* A hint that a client may have this page, and the only mark that a request leaves on a build.
 * One image's own page is patched only after it, since comparing would decode an image that nobody
 * has asked for. Without it the page is reloaded, which is as right. Any thread. */
void patches_expect_client(const struct page *page);

#endif
