#include "watch/hot.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "watch/probe.h"

/* Long enough to tell a writer at work, and for the clock that stamps files to tick. */
#define STILL_TIME (5 * MILLISECOND)
#define OLDEST_SEED (SECOND * 60 * 60 * 24 * 7)
/* A file that the notifier missed is no reason to go on waking for ever. */
#define UNPOLLED_LIFE (SECOND * 60 * 10)

/* Each glance takes this many of the latest, and of the others, in turn, what its time allows. */
enum { ALWAYS_GLANCED = 2 };
#define GLANCE_TIME (MILLISECOND / 4)

/* It has names and no node, since a save may remove the file, or its folder, for a moment. */
struct hot_file {
    char *folder_key, *name;
    int64_t changed_at; /* clock_wall */
    int saves;
    bool is_suspect;
    struct stamp suspected;
    int64_t still_at; /* When a suspect that has kept that stamp is queued. */
};

struct hot_files {
    struct hot_file files[MOST_HOT_FILES]; /* The latest first. */
    size_t count, turn;
    int64_t confirm_at;
};

struct hot_files *hot_new(void)
{
    struct hot_files *hot = xcalloc(1, sizeof *hot);
    hot->confirm_at = NEVER;
    return hot;
}

static struct hot_file take_out(struct hot_files *hot, size_t index)
{
    struct hot_file file = hot->files[index];
    memmove(hot->files + index, hot->files + index + 1, (--hot->count - index) * sizeof file);
    return file;
}

static void put_in(struct hot_files *hot, size_t index, struct hot_file file)
{
    memmove(hot->files + index + 1, hot->files + index, (hot->count++ - index) * sizeof file);
    hot->files[index] = file;
}

static void drop(struct hot_files *hot, size_t index)
{
    struct hot_file file = take_out(hot, index);
    free(file.folder_key);
    free(file.name);
}

void hot_free(struct hot_files *hot)
{
    while (hot->count)
        drop(hot, hot->count - 1);
    free(hot);
}

size_t hot_count(const struct hot_files *hot)
{
    return hot->count;
}

struct map *hot_folders(const struct hot_files *hot)
{
    struct map *keys = NULL;
    for (size_t i = 0; i < hot->count; i++)
        map_set(&keys, hot->files[i].folder_key, NULL);
    return keys;
}

int64_t hot_confirm_time(const struct hot_files *hot)
{
    return hot->confirm_at;
}

static bool may_be_hot(const struct watch *watch, const char *name)
{
    return !watch->options.is_fleeting || !watch->options.is_fleeting(name);
}

static struct hot_file hot_file_of(const struct node *folder, const char *name, int64_t changed_at)
{
    return (struct hot_file){ .folder_key = xstrdup(folder->key),
                              .name = xstrdup(name),
                              .changed_at = changed_at };
}

void hot_seed(struct watch *watch, const struct node *file, struct stamp stamp)
{
    struct hot_files *hot = watch->hot;
    int64_t changed_at = MIN(stamp.mtime, stamp.ctime); /* An mtime may lie in the future. */
    size_t place = hot->count;
    while (place > 0 && hot->files[place - 1].changed_at < changed_at)
        place--;
    if (place == MOST_HOT_FILES || changed_at < watch->now - OLDEST_SEED ||
        !may_be_hot(watch, file->name))
        return;
    if (hot->count == MOST_HOT_FILES)
        drop(hot, hot->count - 1);
    put_in(hot, place, hot_file_of(file->parent, file->name, changed_at));
}

static void enqueue_suspect(struct watch *watch, struct hot_file *file)
{
    struct node *folder = map_get(watch->folders, file->folder_key);
    if (folder)
        probe_enqueue_saved(watch, node_child(watch, folder, file->name), file->suspected);
    file->is_suspect = false;
}

/* Files that were saved again keep up to half the places, whatever a branch switch brings. */
static void make_room(struct watch *watch)
{
    struct hot_files *hot = watch->hot;
    size_t last = 0, kept = 0;
    for (size_t i = 0; i < hot->count; i++)
        if (hot->files[i].saves < 2 || ++kept > MOST_HOT_FILES / 2)
            last = i;
    if (hot->files[last].is_suspect)
        enqueue_suspect(watch, &hot->files[last]);
    drop(hot, last);
}

/* hot->count if it is not hot. */
static size_t place_of(const struct hot_files *hot, const struct node *folder, const char *name)
{
    size_t at = 0;
    while (at < hot->count && (strcmp(hot->files[at].name, name) != 0 ||
                               strcmp(hot->files[at].folder_key, folder->key) != 0))
        at++;
    return at;
}

static struct hot_file *move_to_front(struct watch *watch, const struct node *folder,
                                      const char *name)
{
    struct hot_files *hot = watch->hot;
    size_t at = place_of(hot, folder, name);
    struct hot_file file = at < hot->count ? take_out(hot, at) : hot_file_of(folder, name, 0);
    if (hot->count == MOST_HOT_FILES)
        make_room(watch);
    file.changed_at = watch->now;
    put_in(hot, 0, file);
    return hot->files;
}

void hot_note_save(struct watch *watch, const struct node *file)
{
    if (!may_be_hot(watch, file->name))
        return;
    struct hot_file *hot = move_to_front(watch, file->parent, file->name);
    hot->saves = MIN(hot->saves + 1, 2);
    hot->is_suspect = false;
}

void hot_note_unlisted(struct watch *watch, const struct node *file)
{
    size_t at = place_of(watch->hot, file->parent, file->name);
    if (at < watch->hot->count)
        watch->hot->files[at].is_suspect = false;
}

static void suspect(struct hot_files *hot, struct hot_file *file, struct stamp stamp)
{
    bool is_still = file->is_suspect && stamp_equal(file->suspected, stamp);
    if (!is_still)
        file->still_at = clock_steady() + STILL_TIME;
    /* One that keeps changing, as a log does, earns no more glances than the rest. */
    if (!file->is_suspect || (is_still && file->still_at > clock_steady()))
        hot->confirm_at = MIN(hot->confirm_at, file->still_at);
    file->is_suspect = true;
    file->suspected = stamp;
}

void hot_suspect(struct watch *watch, struct node *folder, const char *name, struct stamp stamp)
{
    if (may_be_hot(watch, name))
        suspect(watch->hot, move_to_front(watch, folder, name), stamp);
    else
        probe_enqueue(watch, node_child(watch, folder, name));
}

static void glance_at(struct watch *watch, struct node *folder, struct hot_file *file)
{
    /* Only a listing brings a name back: a disk may answer to it in another case too. */
    if (!file->is_suspect && !map_find(folder->children, file->name))
        return;
    struct stamp stamp;
    enum finding finding = probe_name(watch, folder, FS_CWD, file->name, &stamp);
    if (finding == FOUND_SAVED) {
        suspect(watch->hot, file, stamp);
        if (file->still_at <= clock_steady())
            enqueue_suspect(watch, file);
        return;
    }
    file->is_suspect = false;
    if (finding == FOUND_OTHER ||
        (finding == FOUND_UNSETTLED && stamp_is_settled(stamp, watch->now)))
        probe_enqueue(watch, node_child(watch, folder, file->name));
}

/* *probed is the last folder that this glance has probed. */
static void glance_with_folder(struct watch *watch, struct hot_file *file,
                               const struct node **probed)
{
    struct node *folder = map_get(watch->folders, file->folder_key);
    if (!folder) {
        file->is_suspect = false;
        return;
    }
    if (folder != *probed)
        probe_folder(watch, folder);
    *probed = folder;
    glance_at(watch, folder, file);
}

static void drop_expired(struct watch *watch)
{
    struct hot_files *hot = watch->hot;
    for (size_t i = hot->count; i-- > 0;)
        if (hot->files[i].changed_at < watch->now - UNPOLLED_LIFE && !hot->files[i].is_suspect &&
            !map_find(watch->polled, hot->files[i].folder_key))
            drop(hot, i);
}

void hot_glance(struct watch *watch)
{
    struct hot_files *hot = watch->hot;
    int64_t end = clock_steady() + GLANCE_TIME;
    const struct node *probed = NULL;
    bool was_probed[MOST_HOT_FILES] = { 0 };
    drop_expired(watch);
    hot->confirm_at = NEVER;
    for (size_t i = 0; i < hot->count; i++) {
        was_probed[i] = i < ALWAYS_GLANCED || hot->files[i].is_suspect;
        if (was_probed[i])
            glance_with_folder(watch, &hot->files[i], &probed);
    }
    for (size_t i = 0; i < hot->count; i++) {
        hot->turn = (hot->turn + 1) % hot->count;
        if (was_probed[hot->turn])
            continue;
        glance_with_folder(watch, &hot->files[hot->turn], &probed);
        if (clock_steady() >= end)
            break;
    }
}
