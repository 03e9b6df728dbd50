#include "export/hashed/pages.h"

#include <assert.h>
#include <stdlib.h>

#include "export/hashed/names.h"
#include "protocol/built.h"

/* A shared block. */
struct hashed_page {
    struct job job;
    struct hashed_pages *all;
    struct folder *folder;
    struct page *page;
    char *stem; /* The same in every format, so that they share the file. */
    struct digest hash;
};

static void hashed_page_clear(void *block)
{
    struct hashed_page *page = block;
    release(page->page);
    free(page->stem);
}

void hashed_pages_init(struct hashed_pages *pages)
{
    *pages = (struct hashed_pages){ 0 };
    lock_init(&pages->lock, RANK_LEAF);
    condition_init(&pages->is_quiet);
}

void hashed_pages_wait(struct hashed_pages *pages)
{
    lock_take(&pages->lock);
    while (pages->running)
        condition_wait(&pages->is_quiet, &pages->lock, NEVER);
    lock_drop(&pages->lock);
}

void hashed_pages_clear(struct hashed_pages *pages)
{
    hashed_pages_wait(pages);
    release(pages->pages);
    condition_destroy(&pages->is_quiet);
    lock_destroy(&pages->lock);
}

void hashed_pages_drop_frames(struct hashed_pages *pages)
{
    assert(!pages->running);
    MAP_EACH (entry, pages->pages)
        map_clear(&((struct hashed_page *)entry->value)->page->slots);
}

static char *place_of(const struct hashed_page *hashed, int plane)
{
    char *ending = xformat("%s%s", page_map_suffix(hashed->page, plane),
                           page_file_extension(hashed->page, plane).text);
    char *name = hashed_name_of_parts(hashed->stem, hashed->hash, ending);
    char *place = xformat(BUILT_HASHED "%s", name);
    free(name);
    free(ending);
    return place;
}

static void encode_and_put(struct job *job)
{
    struct hashed_page *hashed = (struct hashed_page *)job;
    struct buffer *planes[WIRE_MAX_PLANES] = { 0 };
    char *name = xformat(BUILT_HASHED "%s", hashed->stem);
    bool ok = true;
    for (int plane = 0; ok && plane < WIRE_MAX_PLANES; plane++) {
        if (!page_has_plane(hashed->page, plane))
            continue;
        struct content content = { .page = hashed->page, .plane = plane };
        if ((ok = (planes[plane] = folder_obtain(hashed->folder, content, name))))
            digest_mix(&hashed->hash, digest_of(planes[plane]->data, planes[plane]->size));
    }
    free(name);
    page_drop(hashed->page);
    for (int plane = 0; plane < WIRE_MAX_PLANES; plane++) {
        char *place = ok && planes[plane] ? place_of(hashed, plane) : NULL;
        if (place)
            folder_put_obtained(hashed->folder, place,
                                (struct content){ .page = hashed->page, .plane = plane },
                                planes[plane]);
        free(place);
        release(planes[plane]);
    }

    struct hashed_pages *pages = hashed->all;
    lock_take(&pages->lock);
    if (--pages->running == 0)
        condition_broadcast(&pages->is_quiet);
    lock_drop(&pages->lock);
}

static char *key_of(const char *atlas, size_t number, const struct page *page)
{
    return xformat("%s%s%zu", digest_hex(page->id).text, atlas, number);
}

void hashed_pages_put(struct hashed_pages *pages, struct folder *folder, const char *atlas,
                      size_t number, struct page *page)
{
    char *key = key_of(atlas, number, page);
    struct hashed_page *hashed = NULL;
    lock_take(&pages->lock);
    if (!map_find(pages->pages, key)) {
        hashed = shared_new(sizeof *hashed, hashed_page_clear);
        *hashed = (struct hashed_page){ .job.finish = encode_and_put,
                                        .all = pages,
                                        .folder = folder,
                                        .page = retain(page),
                                        .stem = xformat("%s%zu", atlas, number) };
        map_give(&pages->pages, key, hashed);
        pages->running++;
    }
    lock_drop(&pages->lock);
    free(key);

    if (hashed) {
        page_hold(page);
        /* Ahead of further decoding, so that pixels leave memory as fast as they come. */
        pool_cut_in(engine_workers(folder_engine(folder))->bulk, &hashed->job);
    }
}

char *hashed_pages_place(const struct hashed_pages *pages, const struct export_file *file)
{
    char *key = key_of(file->atlas, file->number, file->page);
    const struct hashed_page *hashed = map_get(pages->pages, key);
    free(key);
    assert(hashed && !pages->running);
    return place_of(hashed, file->plane);
}
