/* The files that a game downloads for one profile in one format, and what each is for. */
#ifndef COST_BILL_H
#define COST_BILL_H
#include "publish/content.h"

enum { BYTES_UNKNOWN = -1 };

/* With no content it is a text: an atlas's sheet, or with no name either, the whole profile's. */
struct bill_item {
    const char *path; /* Items with the same path are one download. */
    const char *name; /* Of its atlas, or of the loose file. */
    struct content content;

    /* For whoever has the files to fill in: */
    int64_t bytes;
    struct page_verdict
        verdict; /* For the colour of a page whose search has been run; else all zero. */
};

/* The planes of a page follow one another, and the pages of an atlas are in order. */
struct bill {
    struct bill_item *items;
    size_t count;
};

/* Copies the texts and retains the content. */
void bill_add(struct bill *bill, struct bill_item item);
/* Its pages and loose files as the native format has them: each under its id, after the prefix. */
void bill_add_objects(struct bill *bill, const struct snapshot *snapshot, const char *prefix);
void bill_free(struct bill *bill);

#endif
