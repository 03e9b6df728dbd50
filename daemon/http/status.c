#include "http/status.h"

#include <stdlib.h>

#include "http/reply.h"
#include "http/streams.h"
#include "protocol/match.h"

static json_t *describe_live_profiles(const struct summary *summary)
{
    json_t *profiles = json_array();
    MAP_EACH (entry, summary->snapshots) {
        const struct snapshot *snapshot = entry->value;
        json_int_t frames = 0;
        json_int_t pages = 0;
        MAP_EACH (atlas, snapshot->atlases) {
            frames += (json_int_t)map_count(((struct atlas *)atlas->value)->frames);
            pages += (json_int_t)((struct atlas *)atlas->value)->page_count;
        }
        json_array_append_new(profiles,
                              json_pack("{ss ss sI sI sI}", "name", entry->key, "revision",
                                        revision_text(snapshot->run, snapshot->revision).text,
                                        "atlases", (json_int_t)map_count(snapshot->atlases),
                                        "frames", frames, "pages", pages));
    }
    return profiles;
}

static json_t *describe_work(const struct work_counts *counts)
{
    return json_pack("{sI sI sI sI}", "read", (json_int_t)counts->read, "decoded",
                     (json_int_t)counts->decoded, "packed", (json_int_t)counts->packed, "encoded",
                     (json_int_t)counts->encoded);
}

enum outcome route_status(struct request *request, const char *rest)
{
    (void)rest;
    struct builder *builder = request->server->builder;
    const struct builder_options *options = builder_options(builder);
    json_t *roots = json_array();
    for (size_t i = 0; i < options->root_count; i++)
        json_array_append_new(roots, describe_text(options->roots[i]));

    struct summary *summary = builder_summary(builder);
    struct revision revision = builder_revision(builder);
    const char *reason = summary->polling_reason;
    json_t *status = json_pack(
        "{ss ss ss so so s{ss so*} sI so so so so so}", "version", PACKAGE_VERSION, "revision",
        revision_text(revision.run, revision.number).text, "state",
        summary->is_idle ? "idle" : "building", "roots", roots, "store",
        describe_text(options->store), "watching", "mode", reason ? "polling" : "inotify", "reason",
        reason ? describe_text(reason) : NULL, "files", (json_int_t)summary->file_count, "profiles",
        describe_live_profiles(summary), "clients", streams_describe(request->server->streams),
        "errors", describe_problems(summary->problems, SEVERITY_ERROR), "warnings",
        describe_problems(summary->problems, SEVERITY_WARNING), "work",
        describe_work(&builder_workshop(builder)->counts));
    json_object_set_new(status, "skipped", describe_problems(summary->problems, SEVERITY_SKIPPED));
    release(summary);
    return reply_json(request, status);
}

static json_t *describe_base(const struct profile_base *base, const struct profile *profile)
{
    json_t *variants = json_array();
    for (int i = 0; profile->variants.names[i][0]; i++)
        json_array_append_new(variants, json_string(profile->variants.names[i]));
    json_t *json = describe_profile(profile);
    json_object_update_new(
        json, json_pack("{so ss}", "variants", variants, "overrides", base->overrides));
    return json;
}

enum outcome route_profiles(struct request *request, const char *rest)
{
    (void)rest;
    struct summary *summary = builder_summary(request->server->builder);
    json_t *profiles = json_array();
    const struct profile_base *base;
    for (size_t i = 0; (base = atlasd_profile_base_at(&summary->config->profiles, i)); i++) {
        struct profile profile;
        struct error err;
        if (config_profile(summary->config, base->name, &profile, &err))
            json_array_append_new(profiles, describe_base(base, &profile));
    }
    release(summary);
    return reply_json(request, json_pack("{so}", "profiles", profiles));
}

/* -1 for what is not a whole number in that range. */
static int whole_argument(const struct request *request, const char *name, int low, int high,
                          int absent)
{
    const char *text = request_argument(request, name);
    double number = text && *text ? atlasd_parse_number(text) : absent;
    return number == absent || (number >= low && number <= high && number == (int)number)
               ? (int)number
               : -1;
}

enum outcome route_match(struct request *request, const char *rest)
{
    (void)rest;
    const char *textures = request_argument(request, "textures");
    struct device device = {
        .screen = { whole_argument(request, "width", 1, PROFILE_MAX_SCREEN, -1),
                    whole_argument(request, "height", 1, PROFILE_MAX_SCREEN, -1) },
        .max_texture = whole_argument(request, "max_texture", PROFILE_MIN_PAGE, 1 << 20, 0),
        .textures = textures ? atlasd_match_textures(textures) : 0,
    };
    if (device.screen[0] < 0 || device.screen[1] < 0)
        return reply_error(request, MHD_HTTP_BAD_REQUEST, "bad_device",
                           "width and height must be whole numbers from 1 to %d",
                           PROFILE_MAX_SCREEN);
    if (device.max_texture < 0)
        return reply_error(request, MHD_HTTP_BAD_REQUEST, "bad_device",
                           "max_texture must be a whole number of at least %d", PROFILE_MIN_PAGE);
    char profile[PROFILE_TEXT_SIZE];
    atlasd_match_profile(&device, profile);
    return reply_json(request, json_pack("{ss}", "profile", profile));
}
