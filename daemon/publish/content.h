/* What an object's bytes are made from, and the making of them. No state; any thread. */
#ifndef PUBLISH_CONTENT_H
#define PUBLISH_CONTENT_H
#include "model/page.h"
#include "publish/verdict.h"

enum page_form {
    PAGE_FILE, /* In its container. */
    PAGE_RAW,
    PAGE_PREVIEW, /* One PNG of all planes, for a page that a browser cannot show as it is. */
    PAGE_SHIPPED, /* Of a page that is searched for: see verdict.h. */
    PAGE_FORMS
};

/* A loose file, or else one plane of a page in one form. It borrows them, unless retained. */
struct content {
    struct loose_file *file;
    struct page *page;
    int plane;
    enum page_form form;
};

struct content content_retain(struct content content);
void content_release(struct content content);

struct extension {
    char text[2 * EXTENSION_SIZE];
};
/* For a file whose name tells a map from the colour before that. */
struct extension page_file_extension(const struct page *page, int plane);
/* What follows the id in an object's name. Empty for a form that the page does not have. */
struct extension page_extension(const struct page *page, int plane, enum page_form form);

/* An object's name is these two. */
struct digest content_id(struct content content);
struct extension content_extension(struct content content);

/* Turns to the plane and form that have this extension. False if none has. */
bool content_select(struct content *content, const char *extension);

/* The source file whose bytes these are, if they are not made but passed on; or NULL. */
struct art_file *content_original(struct content content);
/* The store has an original under the source's name. The result may borrow *room. */
struct object_name content_stored_name(struct content content, struct extension *room);

/* Each appends to *out. The first is not for a loose file that has an original. */
bool content_make(struct workers *workers, struct content content, struct buffer *out,
                  struct error *err);
bool page_file_to_raw(struct bytes file, struct buffer *out, struct error *err);

#endif
