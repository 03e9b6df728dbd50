#include "engine/store_upkeep.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/path.h"
#include "engine/target.h"

/* Long enough for a reload to have reached its clients before the disk is touched. */
#define SAVE_DELAY (100 * MILLISECOND)
#define LONGEST_RETRY_DELAY (30 * SECOND)

void upkeep_init(struct store_upkeep *upkeep, struct workers *workers,
                 const struct art_files *art_files, const char *folder)
{
    *upkeep =
        (struct store_upkeep){ .folder = folder, .save_at = NEVER, .retry_delay = SAVE_DELAY };
    saver_init(&upkeep->saver, workers, art_files);
}

void upkeep_recall(struct store_upkeep *upkeep, const struct map *file_rows)
{
    map_assign(&upkeep->saver.remembered, file_rows);
}

void upkeep_close(struct store_upkeep *upkeep, bool saves_first, bool has_new_objects)
{
    struct store *store = upkeep->saver.store;
    if (saves_first &&
        (has_new_objects || upkeep->save_at != NEVER || store_health(store).needs_commit)) {
        saver_run(&upkeep->saver, upkeep->latest);
        struct store_health health = store_health(store);
        if (health.trouble.message[0] && !upkeep->problems)
            log_warning("%s: %s", path_shown(upkeep->folder).text, health.trouble.message);
    }
    saver_clear(&upkeep->saver);
    release(upkeep->latest.files);
    release(upkeep->latest.snapshots);
    release(upkeep->problems);
}

static void save_within(struct store_upkeep *upkeep, int64_t delay)
{
    upkeep->save_at = MIN(upkeep->save_at, clock_steady() + delay);
}

void upkeep_note(struct store_upkeep *upkeep, const struct map *files, const struct map *targets,
                 bool has_other_changes)
{
    struct saved_state *latest = &upkeep->latest;
    if (has_other_changes || latest->files != files)
        save_within(upkeep, SAVE_DELAY);
    map_assign(&latest->files, files);

    struct map *before = retain(latest->snapshots);
    MAP_EACH (entry, targets) {
        const struct target *target = entry->value;
        const struct snapshot *snapshot = target->is_draft ? NULL : target->snapshot;
        const struct snapshot *old = map_get(before, entry->key);
        if (snapshot && snapshot != old) {
            map_set(&latest->snapshots, entry->key, snapshot);
            save_within(upkeep, old ? SAVE_DELAY : 0);
        }
    }
    MAP_EACH (entry, before) {
        const struct target *target = map_get(targets, entry->key);
        if (!target || !target->snapshot) {
            map_remove(&latest->snapshots, entry->key);
            save_within(upkeep, SAVE_DELAY);
        }
    }
    release(before);
}

static void report(struct store_upkeep *upkeep, const struct store_health *health)
{
    int64_t budget = store_budget(upkeep->saver.store);
    bool is_troubled = health->trouble.message[0];
    /* The first cause stands, so that a full disk is told of once. */
    if (is_troubled && !map_find(upkeep->problems, "trouble"))
        map_give(&upkeep->problems, "trouble",
                 problem_new(SEVERITY_WARNING, path_shown(upkeep->folder).text, 0,
                             "%s; atlasd goes on from memory, and keeps trying",
                             health->trouble.message));
    if (!is_troubled && map_find(upkeep->problems, "trouble")) {
        log_info("the store can be written to again");
        map_remove(&upkeep->problems, "trouble");
    }
    problems_put(&upkeep->problems, "budget",
                 health->bytes <= budget
                     ? NULL
                     : problem_new(SEVERITY_WARNING, path_shown(upkeep->folder).text, 0,
                                   "the art and the live profiles alone take more than the store's "
                                   "budget of %.0f MiB; raise \"store_budget\"",
                                   (double)budget / MEBIBYTE));
}

static void look_after(struct store_upkeep *upkeep)
{
    struct store *store = upkeep->saver.store;
    struct store_health health = store_health(store);
    report(upkeep, &health);
    if (!health.needs_commit) {
        upkeep->retry_delay = SAVE_DELAY;
    } else if (upkeep->save_at == NEVER) {
        save_within(upkeep, upkeep->retry_delay);
        upkeep->retry_delay = MIN(2 * upkeep->retry_delay, LONGEST_RETRY_DELAY);
    }

    /* What damaged one file has often damaged more. */
    bool is_due = !upkeep->has_scrubbed || health.damaged > upkeep->damage_seen;
    if (is_due && upkeep->saver.is_live && upkeep->saver.has_saved &&
        !upkeep->scrubber.is_running) {
        scrubber_start(&upkeep->scrubber, upkeep->saver.workers, store);
        upkeep->has_scrubbed = true;
        upkeep->damage_seen = health.damaged;
    }
}

int64_t upkeep_step(struct store_upkeep *upkeep, uint64_t published_sync)
{
    if (upkeep->saver.is_running)
        return NEVER;
    look_after(upkeep);
    bool is_awaited = published_sync > upkeep->sync_being_saved;
    upkeep->sync_saved = upkeep->sync_being_saved;
    upkeep->sync_being_saved = MAX(published_sync, upkeep->sync_saved);
    if (upkeep->save_at == NEVER) {
        upkeep->sync_saved = upkeep->sync_being_saved;
    } else if (is_awaited || upkeep->save_at <= clock_steady()) {
        upkeep->save_at = NEVER;
        saver_start(&upkeep->saver, upkeep->latest);
    }
    return upkeep->save_at;
}
