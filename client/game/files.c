#include "client/game/files.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "client/game/cache.h"
#include "client/game/game.h"

/* One hold. It stays in its list until no callback can be walking that. */
struct reader {
    struct reader *next;
    atlasd_file_callback *callback;
    void *user;
    bool informed, released;
};

static void announce(struct atlasd_file *file)
{
    struct atlasd_client *client = file->registry->client;
    client->has_chores = true;
    if (file->game.has_news)
        return;
    file->game.has_news = true;
    file->game.next_with_news = client->files_with_news;
    client->files_with_news = file;
}

static void forget_bytes(struct atlasd_file *file)
{
    for (size_t i = 0; i < file->game.pages.count; i++)
        atlasd_cache_release_sprite(file->game.pages.at[i]);
    free(file->game.pages.at);
    file->game.pages = (struct font_pages){ 0 };
    atlasd_text_free(&file->game.bytes);
    free(file->game.failure);
    file->game.bytes = (struct text){ 0 };
    file->game.failure = NULL;
    file->game.known = false;
}

/* Forgets what there is and what is on its way, and has it fetched anew if it is held. */
static void start_over(struct atlasd_file *file)
{
    forget_bytes(file);
    atomic_fetch_add(&file->epoch, 1);
    atomic_store(&file->wish.wanted, file->game.holds > 0);
    atlasd_mailbox_wish(&file->registry->client->mailbox, &file->wish);
}

struct atlasd_file *atlasd_read(struct atlasd_client *client, const char *name,
                                atlasd_file_callback *callback, void *user)
{
    return atlasd_files_hold(atlasd_registry_file(&client->registry, name), callback, user);
}

struct atlasd_file *atlasd_files_hold(struct atlasd_file *file, atlasd_file_callback *callback,
                                      void *user)
{
    struct reader *reader = file ? malloc(sizeof *reader) : NULL;
    if (!reader)
        return NULL;
    *reader = (struct reader){ .next = file->game.readers, .callback = callback, .user = user };
    file->game.readers = reader;
    if (file->game.holds++ == 0 || file->game.failure)
        start_over(file);
    else if (file->game.known)
        announce(file);
    return file;
}

void atlasd_release_file(struct atlasd_file *file, void *user)
{
    struct reader *reader = file ? file->game.readers : NULL;
    while (reader && (reader->released || reader->user != user))
        reader = reader->next;
    if (!reader)
        return;
    reader->released = true;
    announce(file);
    if (--file->game.holds == 0)
        start_over(file);
}

bool atlasd_file_has_bytes(const struct atlasd_file *file, struct atlasd_error *error)
{
    if (file->game.failure)
        atlasd_error_set(error, "cannot read \"%s\": %s", file->name, file->game.failure);
    else if (!file->game.bytes.data)
        atlasd_error_set(error, "there is no file named \"%s\"", file->name);
    return file->game.bytes.data != NULL;
}

const void *atlasd_file_bytes(const struct atlasd_file *file, size_t *size)
{
    if (size)
        *size = file ? file->game.bytes.size : 0;
    return file ? file->game.bytes.data : NULL;
}

void atlasd_file_draw(const struct atlasd_file *file, float draw[2])
{
    for (int axis = 0; axis < 2; axis++)
        draw[axis] = file && file->game.bytes.data ? file->game.draw[axis] : 1;
}

const char *atlasd_file_name(const struct atlasd_file *file)
{
    return file->name;
}

void atlasd_files_apply(struct file_step *step)
{
    struct atlasd_file *file = step->file;
    if (step->epoch != atomic_load(&file->epoch) || file->game.holds == 0)
        return;
    /* Before the old holds go, so that a page that stays is never let go. */
    for (size_t i = 0; i < step->pages.count; i++) {
        file->registry->game.late_wishes += !is_held(step->pages.at[i]);
        atlasd_cache_hold_sprite(step->pages.at[i]);
    }
    forget_bytes(file);
    file->game.known = true;
    file->game.pages = step->pages;
    file->game.lacks_metrics = step->lacks_metrics;
    step->pages = (struct font_pages){ 0 };
    file->game.bytes = step->bytes;
    file->game.failure = step->failure.message;
    memcpy(file->game.draw, step->draw, sizeof step->draw);
    step->bytes = (struct text){ 0 };
    step->failure.message = NULL;
    for (struct reader *reader = file->game.readers; reader; reader = reader->next)
        reader->informed = false;
    announce(file);
}

static void free_readers(struct atlasd_file *file, bool all)
{
    for (struct reader **cursor = &file->game.readers, *reader; (reader = *cursor);) {
        if (all || reader->released) {
            *cursor = reader->next;
            free(reader);
        } else {
            cursor = &reader->next;
        }
    }
}

static void inform_readers(struct atlasd_file *file)
{
    struct atlasd_error error;
    for (struct reader *reader = file->game.readers; reader && file->game.known;
         reader = reader->next) {
        if (reader->informed || reader->released || !reader->callback)
            continue;
        reader->informed = true;
        reader->callback(reader->user, file,
                         atlasd_file_has_bytes(file, &error) ? NULL : error.message);
    }
    free_readers(file, false);
}

void atlasd_files_report(struct atlasd_client *client)
{
    assert(client->in_callbacks);
    struct atlasd_file *file = client->files_with_news;
    client->files_with_news = NULL;
    for (struct atlasd_file *next; file; file = next) {
        next = file->game.next_with_news;
        file->game.has_news = false;
        inform_readers(file);
    }
}

void atlasd_files_empty(struct atlasd_client *client)
{
    struct atlasd_file *file;
    for (size_t i = 0; (file = atlasd_registry_file_at(&client->registry, i)); i++) {
        file->game.pages.count = 0; /* Nobody is left to hear that they are released. */
        forget_bytes(file);
        free_readers(file, true);
    }
}
