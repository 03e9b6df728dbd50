/* The game's thread's side of a client. */
#include "client/client.h"

#include "client/sprites.h"

#include <stdlib.h>
#include <string.h>

#include "protocol/match.h"

static const char *overridden(const char *variable, const char *option)
{
    const char *value = getenv(variable);
    return value && value[0] ? value : option;
}

struct atlasd_client *atlasd_open(const struct atlasd_options *options, struct atlasd_error *error)
{
    struct atlasd_options given = options ? *options : (struct atlasd_options){ 0 };
    given.url = overridden("ATLASD_URL", given.url);
    given.profile = overridden("ATLASD_PROFILE", given.profile);
    if (!given.profile && !given.device.width && !given.device.height)
        given.profile = ATLASD_DEFAULT_PROFILE;
    if (!given.memory_budget)
        given.memory_budget = ATLASD_DEFAULT_MEMORY_BUDGET;
    if (!given.upload_budget)
        given.upload_budget = SIZE_MAX;
    struct transport *transport = atlasd_transport_open(&given, error);
    if (!transport)
        return NULL;
    struct atlasd_client *client = calloc(1, sizeof *client);
    if (!client || !atlasd_registry_init(&client->registry, client))
        goto no_registry;
    if (!atlasd_mailbox_init(&client->mailbox, transport))
        goto no_mailbox;
    client->transport = transport;
    client->options = given;
    client->has_etc2 =
        given.device.textures && atlasd_match_textures(given.device.textures) & 1U << TEXTURE_ETC2;
    client->options.url = client->options.profile = client->options.device.textures = NULL;
    client->options.name = NULL;
    client->session = atlasd_session_start(&client->registry, &client->mailbox, &given);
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
    client->in_callbacks = client->closing = true;
    atlasd_loads_report(client);
    atlasd_cache_empty(client);
    atlasd_files_empty(client);
    atlasd_queue_clear(&client->held_back);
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

const char *atlasd_trouble(const struct atlasd_client *client)
{
    return !client->connected && client->trouble.message[0] ? client->trouble.message : NULL;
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

/* True if the game should hear of a change. */
static bool note_revision(struct atlasd_client *client, const struct update *update)
{
    if (!update->revision[0])
        return false;
    bool is_new =
        strcmp(update->revision, client->latest) != 0 || (client->is_behind && !update->is_partial);
    client->is_behind = update->is_partial;
    memcpy(client->latest, update->revision, REVISION_SIZE);
    if (!update->is_partial)
        memcpy(client->revision, update->revision, REVISION_SIZE);
    return is_new;
}

static void apply(struct atlasd_client *client, struct update *update)
{
    update->serial = ++client->updates_applied;
    atlasd_update_apply(update);
    if (update->problems.json)
        swap_problems(client, update);
    if (update->answers) {
        client->sync_answered = update->answers;
        client->sync_succeeded = !update->trouble;
    }
    bool is_new = note_revision(client, update);
    if (update->has_profile) {
        is_new |= strcmp(update->profile.name, client->profile.name) != 0;
        client->profile = update->profile;
    }
    if (update->trouble || update->ends_trouble || update->change.caught_up)
        set_connection(client, update->trouble);
    update->change.revision = client->revision;
    if (update->files)
        atlasd_files_report(client);
    if (is_new && client->options.changed)
        client->options.changed(client->options.user, &update->change);
    if (is_new && !update->is_partial)
        atlasd_mailbox_applied(&client->mailbox, update);
}

static bool has_work(const struct atlasd_client *client)
{
    return client->held_back.first || client->has_chores;
}

/* Loads stop at the first that would pass the budget. */
static void apply_within_budget(struct atlasd_client *client)
{
    size_t uploaded = 0;
    struct update *update;
    while ((update = atlasd_queue_take_ready(&client->held_back,
                                             uploaded < client->options.upload_budget))) {
        size_t bytes =
            update->is_load && update->pages ? atlasd_layout_size(&update->pages->layout) : 0;
        if (uploaded > 0 && bytes > client->options.upload_budget - uploaded) {
            atlasd_queue_put_back(&client->held_back, update);
            uploaded = client->options.upload_budget;
            continue;
        }
        uploaded += bytes;
        apply(client, update);
        atlasd_update_free(update);
    }
}

bool atlasd_poll(struct atlasd_client *client)
{
    if (client->in_callbacks)
        return false;
    atlasd_mailbox_collect(&client->mailbox, &client->held_back);
    if (!has_work(client))
        return false;
    client->in_callbacks = true;
    apply_within_budget(client);
    client->has_chores = false;
    atlasd_placeholder_create(client);
    atlasd_files_report(client);
    atlasd_loads_report(client);
    atlasd_cache_trim(client);
    client->in_callbacks = false;
    return true;
}

bool atlasd_wait(struct atlasd_client *client, int timeout_ms)
{
    return has_work(client) || atlasd_mailbox_wait(&client->mailbox, timeout_ms);
}

bool atlasd_poll_until(struct atlasd_client *client, bool (*finished)(const void *subject),
                       const void *subject, int timeout_ms, struct atlasd_error *error)
{
    if (client->in_callbacks) {
        atlasd_error_set(error, "a blocking call cannot be made from a callback");
        return false;
    }
    int64_t deadline = atlasd_deadline(timeout_ms);
    for (bool in_time = true; in_time && !finished(subject);
         in_time = atlasd_time_left(deadline) != 0) {
        atlasd_wait(client, atlasd_time_left(deadline));
        atlasd_poll(client);
    }
    if (finished(subject))
        return true;
    if (atlasd_trouble(client))
        atlasd_error_set(error, "%s", atlasd_trouble(client));
    else
        atlasd_error_set(error, "the daemon did not answer within %d ms", timeout_ms);
    return false;
}

static bool is_synced(const void *subject)
{
    const struct atlasd_client *client = subject;
    return client->sync_answered >= client->sync_asked;
}

bool atlasd_sync(struct atlasd_client *client, int timeout_ms, struct atlasd_error *error)
{
    int64_t deadline = atlasd_deadline(timeout_ms);
    uint64_t wishes;
    /* Only the manifest tells which pages an image or an animation needs. */
    do {
        wishes = client->registry.shown.late_wishes;
        if (!client->in_callbacks)
            client->sync_asked = atlasd_mailbox_sync(&client->mailbox);
        if (!atlasd_poll_until(client, is_synced, client, timeout_ms, error))
            return false;
        timeout_ms = atlasd_time_left(deadline);
    } while (client->sync_succeeded && wishes != client->registry.shown.late_wishes);
    const char *trouble = client->sync_succeeded ? NULL : client->trouble.message;
    for (const struct atlasd_atlas *atlas = client->cache.oldest; atlas && !trouble;
         atlas = atlas->shown.newer)
        if (atlasd_atlas_state(atlas) == ATLASD_FAILED)
            trouble = atlasd_cache_failure(atlas);
    if (trouble)
        atlasd_error_set(error, "%s", trouble);
    return !trouble;
}

bool atlasd_current_profile(const struct atlasd_client *client, struct atlasd_profile *profile)
{
    const struct profile_info *info = &client->profile;
    bool known = info->name[0] != '\0';
    *profile = (struct atlasd_profile){ known ? info->name : NULL,
                                        { info->screen[0], info->screen[1] },
                                        info->scale };
    return known;
}

bool atlasd_set_profile(struct atlasd_client *client, const char *profile)
{
    char *copy = strdup(profile ? profile : ATLASD_DEFAULT_PROFILE);
    if (copy)
        atlasd_mailbox_profile(&client->mailbox, copy);
    return copy != NULL;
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

struct atlasd_sprite *atlasd_lookup(struct atlasd_atlas *atlas, const char *name)
{
    struct atlasd_sprite *sprite = atlas ? atlasd_registry_sprite(atlas, name) : NULL;
    if (sprite)
        atlasd_cache_borrow_sprite(sprite);
    return sprite;
}

struct atlasd_atlas *atlasd_atlas_at(struct atlasd_client *client, size_t index)
{
    return atlasd_registry_at(&client->registry, index);
}
