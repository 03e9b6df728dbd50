/* Behaves as a game does, so the latency that it prints includes fetching and decoding pixels. */
#include <stdlib.h>

#include "client/ctl/atlasctl.h"

enum { MAX_LINES_PER_CHANGE = 20 };

static const char *const verbs[] = {
    [ATLASD_REPAINTED] = "repainted",
    [ATLASD_RESHAPED] = "reshaped",
    [ATLASD_ADDED] = "added",
    [ATLASD_REMOVED] = "removed",
};

struct watch {
    const struct invocation *invocation;
    struct atlasd_client *client;
    bool started; /* Changes before that are not news. */
};

static bool is_watched(const struct watch *watch, const struct atlasd_atlas *atlas)
{
    return watch->invocation->operand_count == 0 || atlasd_atlas_state(atlas) != ATLASD_UNLOADED;
}

static void load_watched(const struct watch *watch)
{
    const struct invocation *invocation = watch->invocation;
    for (int i = 0; i < invocation->operand_count; i++)
        atlasd_load(watch->client, invocation->operands[i]);
    const struct atlasd_atlas *atlas;
    for (size_t i = 0; (atlas = atlasd_atlas_at(watch->client, i)); i++)
        if (is_watched(watch, atlas))
            atlasd_load(watch->client, atlasd_atlas_name(atlas));
}

static void print_problems(const struct watch *watch)
{
    size_t count;
    const struct atlasd_problem *problems = atlasd_problems(watch->client, &count);
    for (size_t i = 0; i < count; i++)
        print_problem("error", &problems[i]);
    if (count == 0 && watch->started)
        puts("no errors remain");
}

/* The lines of one change. */
struct listing {
    char latency[32];
    int count;
};

static void print_line(struct listing *listing, const char *verb, const char *name)
{
    if (++listing->count > MAX_LINES_PER_CHANGE)
        return;
    printf("%-10s%10s  ", verb, listing->latency);
    print_text(stdout, name);
    putchar('\n');
}

static void print_sprites(const struct watch *watch, const struct atlasd_change *change,
                          struct listing *listing)
{
    struct atlasd_atlas *atlas;
    const struct atlasd_sprite *sprite;
    for (size_t i = 0; (atlas = atlasd_atlas_at(watch->client, i)); i++) {
        for (size_t j = 0; is_watched(watch, atlas) && (sprite = atlasd_sprite_at(atlas, j)); j++) {
            enum atlasd_effect effect = atlasd_change_effect(change, sprite);
            if (effect != ATLASD_UNTOUCHED)
                print_line(listing, verbs[effect], atlasd_sprite_name(sprite));
        }
    }
}

static void print_files(const struct atlasd_change *change, struct listing *listing)
{
    const char *name;
    enum atlasd_effect effect;
    for (size_t i = 0; (name = atlasd_change_file_at(change, i, &effect)); i++)
        print_line(listing, effect == ATLASD_REPAINTED ? "changed" : verbs[effect], name);
}

static void changed(void *user, const struct atlasd_change *change)
{
    int64_t microseconds = wall_microseconds();
    const struct watch *watch = user;
    if (!watch->started)
        return;
    struct listing listing = { .latency = "-" };
    if (change->saved > 0)
        snprintf(listing.latency, sizeof listing.latency, "%.1f ms",
                 (double)(microseconds - change->saved) / 1000);
    print_sprites(watch, change, &listing);
    if (watch->invocation->operand_count == 0)
        print_files(change, &listing);
    if (listing.count > MAX_LINES_PER_CHANGE)
        printf("and %d more\n", listing.count - MAX_LINES_PER_CHANGE);
    if (change->problems_changed)
        print_problems(watch);
    load_watched(watch);
}

static void connection_changed(void *user, const char *trouble)
{
    const struct watch *watch = user;
    if (!watch->started)
        return;
    fputs(trouble ? "offline   " : "connected", stdout);
    print_text(stdout, trouble);
    putchar('\n');
}

static void print_greeting(const struct watch *watch)
{
    int count = 0;
    const struct atlasd_atlas *atlas;
    for (size_t i = 0; (atlas = atlasd_atlas_at(watch->client, i)); i++) {
        count += atlasd_atlas_state(atlas) == ATLASD_READY;
        if (atlasd_atlas_state(atlas) == ATLASD_MISSING)
            complain("so far there is no atlas named ", atlasd_atlas_name(atlas));
    }
    printf("watching  %d atlas%s at revision %s\n", count, count == 1 ? "" : "es",
           atlasd_revision(watch->client));
    print_problems(watch);
}

int command_watch(const struct invocation *invocation)
{
    struct atlasd_error error;
    struct watch watch = { .invocation = invocation };
    struct atlasd_options options = { .url = invocation->url,
                                      .profile = invocation->profile,
                                      .user = &watch,
                                      .changed = changed,
                                      .connection_changed = connection_changed };
    watch.client = atlasd_open(&options, &error);
    bool ok = watch.client && atlasd_sync(watch.client, ATLASD_FOREVER, &error);
    if (ok) {
        load_watched(&watch);
        ok = atlasd_sync(watch.client, ATLASD_FOREVER, &error);
    }
    if (ok) {
        print_greeting(&watch);
        watch.started = true;
        while (fflush(stdout) == 0 && atlasd_wait(watch.client, ATLASD_FOREVER))
            atlasd_poll(watch.client);
    }
    atlasd_close(watch.client);
    return ok ? EXIT_SUCCESS : complain(error.message, NULL);
}
