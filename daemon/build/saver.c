#include "build/saver.h"

#include <stdlib.h>

#include "base/log.h"
#include "build/page.h"

struct pass {
    struct saver *saver;
    struct index *index;
    struct atlas_key key;
    struct digest *left_contents; /* Which some file had, and has no more. */
    size_t left_count;
};

static void save_row(struct pass *pass, const char *path, const struct file_row *old,
                     const struct file_row *new)
{
    bool has_same_content = old && new &&digest_equal(old->content, new->content);
    if (old && !has_same_content)
        ARRAY_PUSH(pass->left_contents, pass->left_count, old->content);
    if (!new)
        index_remove_file(pass->index, path);
    else if (!has_same_content || !stamp_equal(old->stamp, new->stamp) ||
             old->settled != new->settled)
        index_put_file(pass->index, path, new);
}

static void save_file(void *context, const char *path, void *old_file, void *new_file)
{
    struct pass *pass = context;
    const struct art_file *old = old_file;
    struct art_file *new = new_file;
    if (new &&new->shop->is_live && !new->shop->is_closing)
        art_file_settle(new);
    save_row(pass, path, old ? &old->row : map_get(pass->saver->remembered, path),
             new ? &new->row : NULL);
}

static void save_product(void *context, const char *name, void *old_asset, void *new_asset)
{
    (void)name, (void)old_asset;
    const struct pass *pass = context;
    struct rendition *rendition = new_asset ? ((struct asset *)new_asset)->rendition : NULL;
    if (!rendition || rendition->recipe.making != MAKE_AT_ONCE || rendition->is_in_index)
        return;
    index_put_product(pass->index, rendition->recipe.file->row.content, rendition->key,
                      &rendition->product);
    rendition->is_in_index = true;
}

static void save_frame(void *context, const char *name, void *old_frame, void *new_frame)
{
    (void)old_frame;
    const struct pass *pass = context;
    struct frame_row row = new_frame ? frame_row_of(new_frame) : (struct frame_row){ 0 };
    index_put_frame(pass->index, pass->key, name, new_frame ? &row : NULL);
}

static void save_atlas(void *context, const char *name, void *old_atlas, void *new_atlas)
{
    struct pass *pass = context;
    const struct atlas *old = old_atlas;
    const struct atlas *new = new_atlas;
    pass->key.atlas = name;
    if (!new) {
        index_remove_atlas(pass->index, pass->key);
        return;
    }
    index_put_atlas(pass->index, pass->key, new->settings, new->page_count);
    for (size_t i = 0; i < new->page_count; i++) {
        const struct page *page = new->pages[i];
        if (!old || i >= old->page_count || old->pages[i] != page)
            index_put_page(pass->index, pass->key, (int)i,
                           &(struct page_row){ page_size(page), page->style.alone, page->id });
    }
    map_diff(old ? old->frames : NULL, new->frames, save_frame, pass);
}

static void save_snapshot(void *context, const char *profile, void *old_snapshot,
                          void *new_snapshot)
{
    struct pass *pass = context;
    const struct snapshot *old = old_snapshot;
    const struct snapshot *new = new_snapshot;
    if (!new)
        return;
    pass->key = (struct atlas_key){ profile, NULL };
    if (!old)
        index_remove_atlas(pass->index, pass->key);
    map_diff(old ? old->atlases : NULL, new->atlases, save_atlas, pass);
    map_diff(old ? old->assets : NULL, new->assets, save_product, pass);
}

static void save(struct saver *saver)
{
    struct store *store = saver->shop->store;
    struct pass pass = { .saver = saver, .index = store_index(store) };
    index_begin(pass.index);
    map_diff(saver->done.files, saver->doing.files, save_file, &pass);
    MAP_EACH (entry, saver->remembered)
        if (!map_find(saver->doing.files, entry->key))
            save_row(&pass, entry->key, entry->value, NULL);
    map_diff(saver->done.snapshots, saver->doing.snapshots, save_snapshot, &pass);
    for (size_t i = 0; i < pass.left_count; i++)
        index_forget_products(pass.index, pass.left_contents[i]);
    free(pass.left_contents);
    if (!saver->has_saved && saver->shop->is_live)
        store_sweep(store);
    store_flush(store);

    struct error err;
    bool ok = index_commit(pass.index, &err);
    if (!ok && !saver->has_failed)
        log_warning("cannot update the store's index: %s", err.message);
    saver->has_failed = !ok;
    if (ok) {
        map_assign(&saver->done.files, saver->doing.files);
        map_assign(&saver->done.snapshots, saver->doing.snapshots);
        map_clear(&saver->remembered);
        saver->has_saved = true;
    }
}

static void save_and_report(struct job *job)
{
    struct saver *saver = (struct saver *)job;
    save(saver);
    workshop_report(saver->shop, &saver->report);
}

static void saver_reported(void *saver)
{
    ((struct saver *)saver)->is_running = false;
}

void saver_init(struct saver *saver, struct workshop *shop, const struct map *remembered)
{
    *saver = (struct saver){ .job.finish = save_and_report,
                             .report = { .deliver = saver_reported, .subject = saver },
                             .shop = shop,
                             .remembered = retain(remembered) };
}

static void set_goal(struct saver *saver, struct saved_state state)
{
    map_assign(&saver->doing.files, state.files);
    map_assign(&saver->doing.snapshots, state.snapshots);
}

void saver_clear(struct saver *saver)
{
    set_goal(saver, (struct saved_state){ 0 });
    map_clear(&saver->done.files);
    map_clear(&saver->done.snapshots);
    map_clear(&saver->remembered);
}

void saver_start(struct saver *saver, struct saved_state state)
{
    set_goal(saver, state);
    saver->is_running = true;
    pool_cut_in(saver->shop->bulk, &saver->job);
}

void saver_run(struct saver *saver, struct saved_state state)
{
    set_goal(saver, state);
    save(saver);
}
