/* The game's thread's side of a client. */
#include <stdlib.h>
#include <string.h>

#include "client/session.h"
#include "client/support.h"

struct atlasd_client {
    struct atlasd_options options; /* Without its strings. */
    struct transport *transport;
    struct registry registry;
    struct mailbox mailbox;
    struct session *session;

    bool in_callbacks;
    uint64_t updates_applied;
    char revision[REVISION_SIZE];
    struct problems problems;
    bool connected;
    struct atlasd_error trouble; /* Why not, once there is a reason. */
    uint64_t sync_answered;
    bool sync_succeeded;
};

struct atlasd_client *atlasd_open(const struct atlasd_options *options, struct atlasd_error *error)
{
    struct atlasd_options given = options ? *options : (struct atlasd_options){ 0 };
    struct transport *transport = atlasd_http_open(given.url, error);
    if (!transport)
        return NULL;
    struct atlasd_client *client = calloc(1, sizeof *client);
    if (!client || !atlasd_registry_init(&client->registry, client))
        goto no_registry;
    if (!atlasd_mailbox_init(&client->mailbox, transport))
        goto no_mailbox;
    client->transport = transport;
    client->options = given;
    client->options.url = client->options.profile = NULL;
    client->session = atlasd_session_start(&client->registry, &client->mailbox,
                                           given.profile ? given.profile : ATLASD_DEFAULT_PROFILE);
    if (client->session)
        return client;

    atlasd_mailbox_free(&client->mailbox);
no_mailbox:
    atlasd_registry_free(&client->registry);
no_registry:
    free(client);
    transport->close(transport);
    atlasd_error_set(error, "out of memory or threads");
    return NULL;
}

void atlasd_close(struct atlasd_client *client)
{
    if (!client)
        return;
    atlasd_session_stop(client->session);
    client->in_callbacks = true;
    struct atlasd_atlas *atlas;
    for (size_t i = 0; (atlas = atlasd_atlas_at(client, i)); i++)
        for (int index = 0; index < atlas->planned.pages_made; index++)
            atlasd_page_set_texture(atlas->planned.pages[index], NULL, &client->options);
    atlasd_problems_free(&client->problems);
    atlasd_mailbox_free(&client->mailbox);
    atlasd_registry_free(&client->registry);
    client->transport->close(client->transport);
    free(client);
}

static void set_connection(struct atlasd_client *client, const char *trouble)
{
    bool same = trouble ? !client->connected && strcmp(trouble, client->trouble.message) == 0
                        : client->connected;
    client->connected = !trouble;
    if (trouble)
        atlasd_error_set(&client->trouble, "%s", trouble);
    if (!same && client->options.connection_changed)
        client->options.connection_changed(client->options.user, trouble);
}

/* Leaves the old ones in the update, to be freed with it. */
static void swap_problems(struct atlasd_client *client, struct update *update)
{
    struct problems old = client->problems;
    client->problems = update->problems;
    update->problems = old;
    update->change.problems_changed =
        (old.count || client->problems.count) && !json_equal(old.json, client->problems.json);
}

static void apply(struct atlasd_client *client, struct update *update)
{
    update->serial = ++client->updates_applied;
    atlasd_update_apply(update, &client->options);
    if (update->problems.json)
        swap_problems(client, update);
    if (update->answers) {
        client->sync_answered = update->answers;
        client->sync_succeeded = !update->trouble;
    }
    bool is_new = update->revision[0] && strcmp(update->revision, client->revision) != 0;
    if (is_new)
        memcpy(client->revision, update->revision, REVISION_SIZE);
    if (update->trouble || update->change.caught_up)
        set_connection(client, update->trouble);
    update->change.revision = update->revision;
    if (is_new && client->options.changed)
        client->options.changed(client->options.user, &update->change);
}

bool atlasd_poll(struct atlasd_client *client)
{
    if (client->in_callbacks)
        return false;
    struct update_queue updates = atlasd_mailbox_collect(&client->mailbox);
    if (!updates.first)
        return false;
    client->in_callbacks = true;
    for (struct update *update; (update = atlasd_queue_pop(&updates));) {
        apply(client, update);
        atlasd_update_free(update);
    }
    client->in_callbacks = false;
    return true;
}

bool atlasd_wait(struct atlasd_client *client, int timeout_ms)
{
    return atlasd_mailbox_wait(&client->mailbox, timeout_ms);
}

bool atlasd_sync(struct atlasd_client *client, int timeout_ms, struct atlasd_error *error)
{
    if (client->in_callbacks) {
        atlasd_error_set(error, "atlasd_sync cannot be called from a callback");
        return false;
    }
    int64_t deadline = atlasd_deadline(timeout_ms);
    uint64_t number = atlasd_mailbox_sync(&client->mailbox);
    do {
        atlasd_wait(client, atlasd_time_left(deadline));
        atlasd_poll(client);
    } while (client->sync_answered < number && atlasd_time_left(deadline) != 0);

    if (client->sync_answered < number)
        atlasd_error_set(error, "the daemon did not answer within %d ms", timeout_ms);
    else if (!client->sync_succeeded)
        atlasd_error_set(error, "%s", client->trouble.message);
    return client->sync_answered == number && client->sync_succeeded;
}

const char *atlasd_revision(const struct atlasd_client *client)
{
    return client->revision[0] ? client->revision : NULL;
}

const struct atlasd_problem *atlasd_problems(const struct atlasd_client *client, size_t *count)
{
    *count = client->problems.count;
    return client->problems.items;
}

static void ask_once(struct atlasd_client *client, bool *asked, struct wish *wish)
{
    if (!*asked)
        atlasd_mailbox_wish(&client->mailbox, wish);
    *asked = true;
}

struct atlasd_atlas *atlasd_load(struct atlasd_client *client, const char *name)
{
    struct atlasd_atlas *atlas = atlasd_registry_atlas(&client->registry, name);
    if (atlas)
        ask_once(client, &atlas->shown.asked, &atlas->wish);
    return atlas;
}

struct atlasd_sprite *atlasd_lookup(struct atlasd_atlas *atlas, const char *name)
{
    struct atlasd_sprite *sprite = atlas ? atlasd_registry_sprite(atlas, name) : NULL;
    if (sprite)
        ask_once(atlas->registry->client, &sprite->shown.asked, &sprite->wish);
    return sprite;
}

struct atlasd_atlas *atlasd_atlas_at(struct atlasd_client *client, size_t index)
{
    return atlasd_registry_at(&client->registry, index);
}

enum atlasd_state atlasd_atlas_state(const struct atlasd_atlas *atlas)
{
    if (!atlas->shown.exists)
        return atlasd_revision(atlas->registry->client) ? ATLASD_MISSING : ATLASD_LOADING;
    if (atlas->shown.loaded)
        return ATLASD_READY;
    return atlas->shown.asked ? ATLASD_LOADING : ATLASD_UNLOADED;
}
