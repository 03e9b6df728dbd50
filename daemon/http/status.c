#include "http/status.h"

#include <stdlib.h>

#include "http/reply.h"
#include "http/streams.h"
#include "project/names.h"

static json_t *describe_text(const char *text)
{
    char *printable = name_printable(text);
    json_t *json = json_string(printable);
    free(printable);
    return json;
}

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
    release(summary);
    return reply_json(request, status);
}

enum outcome route_profiles(struct request *request, const char *rest)
{
    (void)rest;
    json_t *profiles = json_array();
    const struct profile_base *base;
    for (size_t i = 0; (base = atlasd_profile_base(i)); i++) {
        struct profile profile;
        char why[128];
        if (atlasd_profile_parse(base->name, &profile, why, sizeof why))
            json_array_append_new(profiles, describe_profile(&profile));
    }
    return reply_json(request, json_pack("{so}", "profiles", profiles));
}
