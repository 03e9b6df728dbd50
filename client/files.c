#include "client/files.h"

#include <stdlib.h>
#include <string.h>

#include "client/client.h"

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
    if (file->shown.has_news)
        return;
    file->shown.has_news = true;
    file->shown.next_with_news = client->files_with_news;
    client->files_with_news = file;
}

static void clear(struct atlasd_file *file)
{
    atlasd_text_free(&file->shown.bytes);
    free(file->shown.failure);
    file->shown.bytes = (struct text){ 0 };
    file->shown.failure = NULL;
    file->shown.known = false;
}

/* Forgets what there is and what is on its way, and has it fetched anew if it is held. */
static void start_over(struct atlasd_file *file)
{
    clear(file);
    atomic_fetch_add(&file->epoch, 1);
    atomic_store(&file->wish.wanted, file->shown.holds > 0);
    atlasd_mailbox_wish(&file->registry->client->mailbox, &file->wish);
}

struct atlasd_file *atlasd_read(struct atlasd_client *client, const char *name,
                                atlasd_file_callback *callback, void *user)
{
    struct atlasd_file *file = atlasd_registry_file(&client->registry, name);
    struct reader *reader = file ? malloc(sizeof *reader) : NULL;
    if (!reader)
        return NULL;
    *reader = (struct reader){ .next = file->shown.readers, .callback = callback, .user = user };
    file->shown.readers = reader;
    if (file->shown.holds++ == 0 || file->shown.failure)
        start_over(file);
    else if (file->shown.known)
        announce(file);
    return file;
}

void atlasd_release_file(struct atlasd_file *file, void *user)
{
    struct reader *reader = file ? file->shown.readers : NULL;
    while (reader && (reader->released || reader->user != user))
        reader = reader->next;
    if (!reader)
        return;
    reader->released = true;
    announce(file);
    if (--file->shown.holds == 0)
        start_over(file);
}

static bool is_known(const void *subject)
{
    const struct atlasd_file *file = subject;
    return file->shown.known;
}

/* For a file that is known. */
static bool has_bytes(const struct atlasd_file *file, struct atlasd_error *error)
{
    if (file->shown.failure)
        atlasd_error_set(error, "cannot read \"%s\": %s", file->name, file->shown.failure);
    else if (!file->shown.bytes.data)
        atlasd_error_set(error, "there is no file named \"%s\"", file->name);
    return file->shown.bytes.data != NULL;
}

struct atlasd_file *atlasd_read_now(struct atlasd_client *client, const char *name, int timeout_ms,
                                    struct atlasd_error *error)
{
    struct atlasd_file *file = atlasd_read(client, name, NULL, NULL);
    if (!file)
        atlasd_error_set(error, OUT_OF_MEMORY);
    else if (atlasd_poll_until(client, is_known, file, timeout_ms, error) && has_bytes(file, error))
        return file;
    atlasd_release_file(file, NULL);
    return NULL;
}

const void *atlasd_file_bytes(const struct atlasd_file *file, size_t *size)
{
    if (size)
        *size = file ? file->shown.bytes.size : 0;
    return file ? file->shown.bytes.data : NULL;
}

void atlasd_file_draw(const struct atlasd_file *file, float draw[2])
{
    for (int axis = 0; axis < 2; axis++)
        draw[axis] = file && file->shown.bytes.data ? file->shown.draw[axis] : 1;
}

const char *atlasd_file_name(const struct atlasd_file *file)
{
    return file->name;
}

void atlasd_files_apply(struct file_step *step)
{
    struct atlasd_file *file = step->file;
    if (step->epoch != atomic_load(&file->epoch) || file->shown.holds == 0)
        return;
    clear(file);
    file->shown.known = true;
    file->shown.bytes = step->bytes;
    file->shown.failure = step->failure.message;
    memcpy(file->shown.draw, step->draw, sizeof step->draw);
    step->bytes = (struct text){ 0 };
    step->failure.message = NULL;
    for (struct reader *reader = file->shown.readers; reader; reader = reader->next)
        reader->informed = false;
    announce(file);
}

static void free_readers(struct atlasd_file *file, bool all)
{
    for (struct reader **link = &file->shown.readers, *reader; (reader = *link);) {
        if (all || reader->released) {
            *link = reader->next;
            free(reader);
        } else {
            link = &reader->next;
        }
    }
}

static void inform_readers(struct atlasd_file *file)
{
    struct atlasd_error error;
    for (struct reader *reader = file->shown.readers; reader && file->shown.known;
         reader = reader->next) {
        if (reader->informed || reader->released || !reader->callback)
            continue;
        reader->informed = true;
        reader->callback(reader->user, file, has_bytes(file, &error) ? NULL : error.message);
    }
    free_readers(file, false);
}

void atlasd_files_report(struct atlasd_client *client)
{
    struct atlasd_file *file = client->files_with_news;
    client->files_with_news = NULL;
    for (struct atlasd_file *next; file; file = next) {
        next = file->shown.next_with_news;
        file->shown.has_news = false;
        inform_readers(file);
    }
}

void atlasd_files_empty(struct atlasd_client *client)
{
    struct atlasd_file *file;
    for (size_t i = 0; (file = atlasd_registry_file_at(&client->registry, i)); i++) {
        clear(file);
        free_readers(file, true);
    }
}
