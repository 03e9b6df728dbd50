#include "client/game/game.h"

#include <string.h>

#include "client/io/sized.h"

const char *atlasd_trouble(const struct atlasd_client *client)
{
    return !client->connected && client->trouble.message[0] ? client->trouble.message : NULL;
}

bool atlasd_current_profile_sized(const struct atlasd_client *client,
                                  struct atlasd_profile *profile, size_t profile_size)
{
    const struct profile_info *info = &client->profile;
    struct atlasd_profile ours = { info->name[0] ? info->name : NULL,
                                   { info->screen[0], info->screen[1] },
                                   info->scale };
    atlasd_copy_sized(profile, profile_size, &ours, sizeof ours);
    return ours.name != NULL;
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

struct atlasd_atlas *atlasd_atlas_at(struct atlasd_client *client, size_t index)
{
    return atlasd_registry_at(&client->registry, index);
}
