#include "export/choices.h"

#include <assert.h>
#include <string.h>

#include "base/clock.h"
#include "export/loader.h"

/* A shared block. */
struct decision {
    struct job job;
    struct choices *choices;
    struct objects *objects;
    struct page *page;
    enum container container; /* CONTAINER_USUAL while it is searched for. Under the lock. */
};

static void decision_clear(void *block)
{
    release(((struct decision *)block)->page);
}

void choices_init(struct choices *choices)
{
    *choices = (struct choices){ 0 };
    lock_init(&choices->lock, RANK_LEAF);
    condition_init(&choices->is_quiet);
}

static void wait_for_searches(struct choices *choices)
{
    lock_take(&choices->lock);
    while (choices->running)
        condition_wait(&choices->is_quiet, &choices->lock, NEVER);
    lock_drop(&choices->lock);
}

void choices_clear(struct choices *choices)
{
    wait_for_searches(choices);
    release(choices->by_id);
    condition_destroy(&choices->is_quiet);
    lock_destroy(&choices->lock);
}

/* The first that the page's search may choose, of those with the extension if one is given. */
static enum container first_candidate(const struct page *page, const char *extension)
{
    unsigned candidates = page_search_terms(page).containers;
    for (enum container container = CONTAINER_PNG; container < CONTAINER_COUNT; container++)
        if (candidates & 1U << container &&
            (!extension || strcmp(atlasd_containers[container].extension, extension) == 0))
            return container;
    return CONTAINER_USUAL;
}

/* CONTAINER_USUAL if it takes a search. A check goes by what the folder has, which another machine
 * with other encoders may have chosen. */
static enum container known_container(const struct folder *folder, const struct page *page)
{
    unsigned candidates = page_search_terms(page).containers;
    if (!(candidates & (candidates - 1)) || !(candidates & ~IN_PNG))
        return first_candidate(page, NULL);
    const char *listed = folder_listed_extension(folder, page_shipped_id(page));
    return listed ? first_candidate(page, listed) : CONTAINER_USUAL;
}

/* A failure comes again when the file is written, and is reported then, under its path. */
static void search(struct job *job)
{
    struct decision *decision = (struct decision *)job;
    struct choices *choices = decision->choices;
    struct page_verdict verdict;
    struct error err;
    if (!objects_obtain_shipped(decision->objects, decision->page, NULL, &verdict, &err))
        verdict.container = first_candidate(decision->page, NULL);
    page_drop(decision->page);

    lock_take(&choices->lock);
    decision->container = verdict.container;
    if (--choices->running == 0)
        condition_broadcast(&choices->is_quiet);
    lock_drop(&choices->lock);
}

static enum container searched_container(struct choices *choices, struct engine *engine,
                                         struct page *page)
{
    struct digest_hex id = digest_hex(page->id);
    lock_take(&choices->lock);
    struct decision *decision = map_get(choices->by_id, id.text);
    bool starts = !decision;
    if (starts) {
        decision = shared_new(sizeof *decision, decision_clear);
        *decision = (struct decision){ .job.finish = search,
                                       .choices = choices,
                                       .objects = engine_objects(engine),
                                       .page = retain(page) };
        map_give(&choices->by_id, id.text, decision);
        choices->running++;
    }
    enum container container = decision->container;
    lock_drop(&choices->lock);

    if (starts) {
        page_hold(page);
        /* Ahead of further decoding, so that pixels leave memory as fast as they come. */
        pool_cut_in(engine_workers(engine)->searches, &decision->job);
    }
    return container;
}

struct page *choices_page(struct choices *choices, const struct folder *folder, struct page *page)
{
    if (!page_is_searched(page))
        return retain(page);
    enum container container = known_container(folder, page);
    if (!container)
        container = searched_container(choices, folder_engine(folder), page);
    return container ? page_as_shipped(page, container) : NULL;
}

static struct atlas *atlas_as_shipped(struct choices *choices, const struct folder *folder,
                                      const struct atlas *live)
{
    struct atlas *atlas = atlas_new();
    *atlas = *live;
    retain(atlas->frames);
    retain(atlas->animations);
    atlas->pages = xcalloc(atlas->page_count, sizeof(struct page *));
    for (size_t i = 0; i < atlas->page_count; i++) {
        atlas->pages[i] = choices_page(choices, folder, live->pages[i]);
        assert(atlas->pages[i]);
    }
    return atlas;
}

struct map *choices_snapshots(struct choices *choices, const struct folder *folder,
                              const struct map *snapshots)
{
    MAP_EACH (profile, snapshots) {
        MAP_EACH (entry, ((const struct snapshot *)profile->value)->atlases) {
            const struct atlas *atlas = entry->value;
            for (size_t i = 0; i < atlas->page_count; i++)
                release(choices_page(choices, folder, atlas->pages[i]));
        }
    }
    wait_for_searches(choices);

    struct map *shipped = NULL;
    MAP_EACH (profile, snapshots) {
        const struct snapshot *live = profile->value;
        struct snapshot *snapshot = snapshot_copy(live);
        MAP_EACH (entry, live->atlases)
            map_give(&snapshot->atlases, entry->key,
                     atlas_as_shipped(choices, folder, entry->value));
        map_give(&shipped, profile->key, snapshot);
    }
    return shipped;
}
