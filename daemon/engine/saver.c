#include "engine/saver.h"

#include <stdlib.h>

#include "base/clock.h"
#include "model/page.h"

enum { MAX_IDLE_PROFILES = 64 };

struct pass {
    struct saver *saver;
    struct index *index;
    struct atlas_key key;
    struct digest *left_contents; /* Which some file had, and has no more. */
    size_t left_count;
    struct rendition **indexed; /* By this pass. */
    size_t indexed_count;
    bool is_first; /* Since the index was started afresh. */
    bool has_other_profiles;
};

static void save_row(struct pass *pass, const char *path, const struct file_row *old,
                     const struct file_row *now)
{
    bool has_same_content = old && now && digest_equal(old->content, now->content);
    if (old && !has_same_content)
        ARRAY_PUSH(pass->left_contents, pass->left_count, old->content);
    if (!now)
        index_remove_file(pass->index, path);
    else if (!has_same_content || !stamp_equal(old->stamp, now->stamp) ||
             old->settled != now->settled)
        index_put_file(pass->index, path, now);
}

static void save_file(void *context, const char *path, void *old_file, void *new_file)
{
    struct pass *pass = context;
    const struct art_file *old = old_file;
    struct art_file *now = new_file;
    if (now && !pass->saver->workers->are_stopping)
        art_file_store(now);
    save_row(pass, path, old ? &old->row : map_get(pass->saver->remembered, path),
             now ? &now->row : NULL);
}

static void save_product(void *context, const char *name, void *old_asset, void *new_asset)
{
    (void)name;
    struct pass *pass = context;
    const struct rendition *old = old_asset ? ((struct asset *)old_asset)->rendition : NULL;
    struct rendition *new = new_asset ? ((struct asset *)new_asset)->rendition : NULL;
    if (!new)
        return;
    struct digest content = new->recipe.file->row.content;
    if (old && digest_equal(old->recipe.file->row.content, content) &&
        !digest_equal(old->key, new->key))
        index_remove_product(pass->index, pass->key.profile, content, old->key);
    if (!new->decoding || new->has_failed || (new->is_in_index && !pass->is_first))
        return;
    index_put_product(pass->index, pass->key.profile, content, new->key, &new->product);
    new->is_in_index = true;
    ARRAY_PUSH(pass->indexed, pass->indexed_count, new);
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
    for (size_t i = 0; old && i < old->page_count; i++)
        if (!new || i >= new->page_count || old->pages[i] != new->pages[i])
            store_review(pass->saver->store, old->pages[i]->id);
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
    if (!old || !new) {
        index_put_profile(pass->index, profile, clock_wall());
        pass->has_other_profiles = true;
    }
    if (!new)
        return;
    pass->key = (struct atlas_key){ profile, NULL };
    if (!old)
        index_remove_atlas(pass->index, pass->key);
    map_diff(old ? old->atlases : NULL, new->atlases, save_atlas, pass);
    map_diff(old ? old->assets : NULL, new->assets, save_product, pass);
}

static void save_files(struct pass *pass)
{
    const struct saver *saver = pass->saver;
    map_diff(saver->done.files, saver->doing.files, save_file, pass);
    MAP_EACH (entry, saver->remembered)
        if (!map_find(saver->doing.files, entry->key))
            save_row(pass, entry->key, entry->value, NULL);
}

static void copy_lost_sources(const struct saver *saver)
{
    MAP_EACH (entry, saver->doing.files)
        if (saver->workers->are_stopping || !art_file_store(entry->value))
            break;
}

/* The profiles that are not live leave the store, the longest unused first. */
static void keep_to_budget(const struct pass *pass)
{
    struct store *store = pass->saver->store;
    for (bool may_be_many = pass->has_other_profiles;;) {
        bool is_over = store_weigh(store) > store_budget(store);
        size_t count = 0;
        char *oldest = is_over || may_be_many
                           ? index_oldest_profile(pass->index, pass->saver->doing.snapshots, &count)
                           : NULL;
        bool must_go = oldest && (is_over || count > MAX_IDLE_PROFILES);
        if (must_go) {
            index_remove_profile(pass->index, oldest);
            store_collect(store);
        }
        free(oldest);
        if (!must_go)
            return;
    }
}

static void forget_what_was_saved(struct saver *saver)
{
    map_clear(&saver->done.files);
    map_clear(&saver->done.snapshots);
    map_clear(&saver->remembered);
}

static void save(struct saver *saver)
{
    struct store *store = saver->store;
    struct store_start start;
    if (!store_begin(store, &start))
        return;
    if (start.is_afresh)
        forget_what_was_saved(saver);
    saver->is_afresh |= start.is_afresh;
    if (start.has_lost_some)
        copy_lost_sources(saver);

    struct pass pass = { .saver = saver,
                         .index = store_index(store),
                         .is_first = saver->is_afresh };
    save_files(&pass);
    map_diff(saver->done.snapshots, saver->doing.snapshots, save_snapshot, &pass);
    for (size_t i = 0; i < pass.left_count; i++)
        index_forget_products(pass.index, pass.left_contents[i]);
    if (saver->is_live && (!saver->has_saved || pass.has_other_profiles))
        store_collect(store);
    else if (pass.has_other_profiles) /* A build leaves alone what only a daemon uses. */
        store_review_all(store, SHIPPED_EXTENSION);
    keep_to_budget(&pass);

    if (store_commit(store)) {
        map_assign(&saver->done.files, saver->doing.files);
        map_assign(&saver->done.snapshots, saver->doing.snapshots);
        map_clear(&saver->remembered);
        saver->has_saved = true;
        saver->is_afresh = false;
    } else {
        for (size_t i = 0; i < pass.indexed_count; i++)
            pass.indexed[i]->is_in_index = false;
    }
    free(pass.indexed);
    free(pass.left_contents);
}

static void save_and_report(struct job *job)
{
    struct saver *saver = (struct saver *)job;
    save(saver);
    workers_report(saver->workers, &saver->report);
}

static void saver_reported(void *saver)
{
    ((struct saver *)saver)->is_running = false;
}

void saver_init(struct saver *saver, struct workers *workers, const struct art_files *art_files)
{
    *saver = (struct saver){ .job.finish = save_and_report,
                             .report = { .deliver = saver_reported, .subject = saver },
                             .workers = workers,
                             .store = art_files->store,
                             .is_live = art_files->are_copied };
}

static void set_goal(struct saver *saver, struct saved_state state)
{
    map_assign(&saver->doing.files, state.files);
    map_assign(&saver->doing.snapshots, state.snapshots);
}

void saver_clear(struct saver *saver)
{
    set_goal(saver, (struct saved_state){ 0 });
    forget_what_was_saved(saver);
}

void saver_start(struct saver *saver, struct saved_state state)
{
    set_goal(saver, state);
    saver->is_running = true;
    pool_cut_in(saver->workers->bulk, &saver->job);
}

void saver_run(struct saver *saver, struct saved_state state)
{
    set_goal(saver, state);
    save(saver);
}
