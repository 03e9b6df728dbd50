/* Opens, polls and closes a client, and has the calls that poll until something is so. */
#include <stdlib.h>
#include <string.h>

#include "client/decode/texels.h"
#include "client/game/apply.h"
#include "client/game/cache.h"
#include "client/game/files.h"
#include "client/game/loads.h"
#include "client/game/placeholder.h"
#include "client/io/clock.h"
#include "client/io/sized.h"
#include "client/io/source.h"
#include "client/io/system.h"
#include "client/net/session.h"
#include "protocol/match.h"

static const char *overridden(const char *variable, const char *option)
{
    const char *value = getenv(variable);
    return value && value[0] ? value : option;
}

struct atlasd_client *atlasd_open_sized(const struct atlasd_options *options, size_t options_size,
                                        struct atlasd_error *error, size_t error_size)
{
    struct atlasd_options given;
    atlasd_copy_sized(&given, sizeof given, options, options_size);
    char *url = atlasd_variable("ATLASD_URL"); /* A path, which getenv may not give as UTF-8. */
    given.url = url ? url : given.url;
    given.profile = overridden("ATLASD_PROFILE", given.profile);
    if (!given.profile && !given.device.width && !given.device.height)
        given.profile = ATLASD_DEFAULT_PROFILE;
    if (!given.memory_budget)
        given.memory_budget = ATLASD_DEFAULT_MEMORY_BUDGET;
    if (!given.upload_budget)
        given.upload_budget = SIZE_MAX;
    struct atlasd_error why = { "out of memory or threads" };
    struct map_suffixes maps = { 0 };
    bool are_maps_valid =
        !given.maps || !*given.maps || atlasd_map_suffixes_parse(given.maps, &maps);
    if (!are_maps_valid)
        atlasd_error_set(&why, "options.maps must be " MAP_SUFFIXES_SYNTAX);
    struct atlasd_client *client = are_maps_valid ? calloc(1, sizeof *client) : NULL;
    struct transport *transport =
        client ? atlasd_source_open(&given, atlasd_texels_support, &why) : NULL;
    free(url);
    given.url = NULL;
    if (!transport)
        goto failed;
    atlasd_registry_init(&client->registry, client, &given);
    client->registry.maps = maps;
    atlasd_mailbox_init(&client->mailbox, transport);
    client->transport = transport;
    client->options = given;
    client->has_etc2 =
        given.device.textures && atlasd_match_textures(given.device.textures) & 1U << TEXTURE_ETC2;
    client->options.profile = client->options.device.textures = NULL;
    client->options.name = NULL;
    client->session = atlasd_session_start(&client->registry, &client->mailbox, &given);
    if (client->session)
        return client;

    atlasd_mailbox_free(&client->mailbox);
    atlasd_registry_free(&client->registry);
    transport->close(transport);
failed:
    free(client);
    atlasd_fail_sized(error, error_size, &why);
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

static bool has_work(const struct atlasd_client *client)
{
    return client->held_back.first || client->has_chores;
}

bool atlasd_poll(struct atlasd_client *client)
{
    if (client->in_callbacks)
        return false;
    atlasd_session_step(client->session);
    atlasd_mailbox_collect(&client->mailbox, &client->held_back);
    if (!has_work(client))
        return false;
    client->in_callbacks = true;
    atlasd_apply_updates(client);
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
    return has_work(client) || atlasd_session_wait(client->session, timeout_ms);
}

/* False on timeout and inside a callback. */
static bool poll_until(struct atlasd_client *client, bool (*finished)(const void *subject),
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

static bool sync_client(struct atlasd_client *client, int timeout_ms, struct atlasd_error *error)
{
    int64_t deadline = atlasd_deadline(timeout_ms);
    uint64_t wishes;
    /* Only the manifest tells which pages an image or an animation needs. */
    do {
        wishes = client->registry.game.late_wishes;
        if (!client->in_callbacks)
            client->sync_asked = atlasd_mailbox_sync(&client->mailbox);
        if (!poll_until(client, is_synced, client, timeout_ms, error))
            return false;
        timeout_ms = atlasd_time_left(deadline);
    } while (client->sync_succeeded && wishes != client->registry.game.late_wishes);
    const char *trouble = client->sync_succeeded ? NULL : client->trouble.message;
    for (const struct atlasd_atlas *atlas = client->cache.oldest; atlas && !trouble;
         atlas = atlas->game.newer)
        if (atlasd_atlas_state(atlas) == ATLASD_FAILED)
            trouble = atlasd_cache_failure(atlas);
    if (trouble)
        atlasd_error_set(error, "%s", trouble);
    return !trouble;
}

bool atlasd_sync_sized(struct atlasd_client *client, int timeout_ms, struct atlasd_error *error,
                       size_t error_size)
{
    struct atlasd_error why = { 0 };
    return sync_client(client, timeout_ms, &why) || atlasd_fail_sized(error, error_size, &why);
}

static bool has_ended(const void *atlas)
{
    return atlasd_atlas_state(atlas) != ATLASD_LOADING;
}

struct atlasd_atlas *atlasd_load_now_sized(struct atlasd_client *client, const char *name,
                                           int timeout_ms, struct atlasd_error *error,
                                           size_t error_size)
{
    struct atlasd_error why = { OUT_OF_MEMORY };
    struct atlasd_atlas *atlas = atlasd_load(client, name);
    if (atlas && poll_until(client, has_ended, atlas, timeout_ms, &why) &&
        atlasd_load_succeeded(atlas, &why))
        return atlas;
    atlasd_release(atlas);
    atlasd_fail_sized(error, error_size, &why);
    return NULL;
}

static bool is_known(const void *subject)
{
    const struct atlasd_file *file = subject;
    return file->game.known;
}

struct atlasd_file *atlasd_read_now_sized(struct atlasd_client *client, const char *name,
                                          int timeout_ms, struct atlasd_error *error,
                                          size_t error_size)
{
    struct atlasd_error why = { OUT_OF_MEMORY };
    struct atlasd_file *file = atlasd_read(client, name, NULL, NULL);
    if (file && poll_until(client, is_known, file, timeout_ms, &why) &&
        atlasd_file_has_bytes(file, &why))
        return file;
    atlasd_release_file(file, NULL);
    atlasd_fail_sized(error, error_size, &why);
    return NULL;
}
