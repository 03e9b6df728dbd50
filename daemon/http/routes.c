#include "http/routes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "http/access.h"
#include "http/costs.h"
#include "http/digests.h"
#include "http/drafts.h"
#include "http/edits.h"
#include "http/formats.h"
#include "http/manifests.h"
#include "http/metrics.h"
#include "http/qr.h"
#include "http/reply.h"
#include "http/shipped.h"
#include "http/status.h"
#include "http/streams.h"
#include "http/web.h"
#include "project/names.h"
#include "publish/explain.h"
#include "publish/text.h"
#include "publish/whole_file.h"

struct route {
    const char *path; /* One that ends in `/` takes all below it, which is passed on as `rest`. */
    enum outcome (*answer)(struct request *request, const char *rest);
};

static const struct route *find_route(const struct route *routes, const char *path,
                                      const char **rest)
{
    for (; routes->path; routes++) {
        size_t length = strlen(routes->path);
        if (strncmp(path, routes->path, length) == 0 &&
            (!path[length] || path[length - 1] == '/')) {
            *rest = path + length;
            return routes;
        }
    }
    return NULL;
}

static enum outcome reply_no_route(struct request *request)
{
    return reply_error(request, MHD_HTTP_NOT_FOUND, "not_found",
                       "there is nothing at this path; try /v1/status or /v1/p/full/manifest");
}

static enum outcome reply_revision(struct request *request, uint32_t run, uint64_t revision)
{
    return reply_json(request, json_pack("{ss}", "revision", revision_text(run, revision).text));
}

static enum outcome route_sync(struct request *request, const char *rest)
{
    (void)rest;
    if (!request_has_synced(request))
        return OUTCOME_WAITING;
    struct revision revision = engine_revision(request->server->engine);
    return reply_revision(request, revision.run, revision.number);
}

static enum outcome route_profile_sync(struct request *request, const char *rest)
{
    (void)rest;
    if (!request_has_synced(request))
        return OUTCOME_WAITING;
    /* The one that the request holds is from before the wait. */
    release(request->snapshot);
    request->snapshot = channel_snapshot(request->channel, &request->waiter);
    return request->snapshot
               ? reply_revision(request, request->snapshot->run, request->snapshot->revision)
               : OUTCOME_WAITING;
}

static enum outcome route_object(struct request *request, const char *name)
{
    struct digest id;
    if (!digest_parse(name, &id))
        return reply_no_object(request);
    return reply_named_object(request, (struct object_name){ id, name + DIGEST_HEX_LENGTH });
}

static enum outcome reply_no_such_name(struct request *request, const char *name)
{
    if (!request->is_aside)
        return OUTCOME_SLOW;
    const struct asset *asset = map_get(request->snapshot->assets, name);
    if (asset && asset->rendition->failure)
        return reply_error(request, MHD_HTTP_NOT_FOUND, "broken_file", "%s: %s", name,
                           asset->rendition->failure->message);
    MAP_EACH (entry, request->snapshot->project.problems) {
        const struct problem *problem = entry->value;
        if (problem->severity == SEVERITY_SKIPPED && strcmp(problem->path, name) == 0)
            return reply_error(request, MHD_HTTP_NOT_FOUND, "passed_over", "%s is passed over: %s",
                               name, problem->message);
    }
    return reply_error(request, MHD_HTTP_NOT_FOUND, "unknown_name", "nothing is named \"%s\"%s",
                       name, nearest_key(request->snapshot->assets, name).text);
}

static enum outcome route_file(struct request *request, const char *name)
{
    struct content content;
    if (!whole_file(request->snapshot, name, &content))
        return reply_no_such_name(request, name);
    struct representation body = { .tag = content_id(content),
                                   .type = content_type_of(content_extension(content).text) };
    struct error err;
    enum fetch_result result = objects_fetch_content(
        engine_objects(request->server->engine), content, &request->waiter, &body.payload, &err);
    content_release(content);
    return reply_fetched(request, result, body, &err);
}

static enum outcome route_explain(struct request *request, const char *name)
{
    if (!request->is_aside)
        return OUTCOME_SLOW;
    const struct engine_options *options = engine_options(request->server->engine);
    json_t *answer = explain(request->snapshot, options->roots, options->root_count, name);
    return answer ? reply_json(request, answer) : reply_no_such_name(request, name);
}

static enum outcome reply_frame(struct request *request, const char *atlas_name, const char *name)
{
    const struct snapshot *snapshot = request->snapshot;
    const struct atlas *atlas = map_get(snapshot->atlases, atlas_name);
    if (!atlas)
        return reply_no_such_atlas(request, atlas_name);
    const struct frame *frame = map_get(atlas->frames, name);
    if (!frame && !request->is_aside)
        return OUTCOME_SLOW;
    if (!frame)
        return reply_error(request, MHD_HTTP_NOT_FOUND, "unknown_frame",
                           "the atlas \"%s\" has no frame \"%s\"%s", atlas_name, name,
                           nearest_key(atlas->frames, name).text);
    struct buffer text = { 0 };
    TEXT_ADD(&text, "{\"revision\":\"", revision_text(snapshot->run, atlas->revision).text, "\"");
    text_add_member(&text, "atlas", json_string(atlas_name));
    text_add_member(&text, "name", json_string(name));
    text_add_key(&text, "frame");
    text_add_frame(&text, &frame->wire);
    text_add_member(&text, "page", describe_page(atlas->pages[frame->wire.page], live_urls));
    TEXT_ADD(&text, "}");
    return reply_json_text(request, &text);
}

/* The path's first part, for the caller to free. *rest is what follows its slash. */
static char *split_first(const char *path, const char **rest)
{
    size_t length = strcspn(path, "/");
    *rest = path + length + (path[length] == '/');
    return xformat("%.*s", (int)length, path);
}

static enum outcome route_frame(struct request *request, const char *rest)
{
    char *atlas_name = split_first(rest, &rest);
    enum outcome outcome = reply_frame(request, atlas_name, rest);
    free(atlas_name);
    return outcome;
}

/* Finds the request's channel, and its snapshot if there is one yet; else the request will be
 * woken. If it gives false, *outcome says why. */
static bool enter_profile(struct request *request, const char *asked, const struct format *format,
                          enum outcome *outcome)
{
    struct engine *engine = request->server->engine;
    struct error err = { 0 };
    if (!request->channel) {
        struct engine_state *state = engine_state(engine);
        struct profile profile;
        if (format_profile(format, state->config, asked, &profile, &err))
            request->channel = engine_channel(engine, &profile, &err);
        release(state);
    }
    if (request->channel && !request->snapshot)
        request->snapshot = channel_snapshot(request->channel, &request->waiter);

    if (request->channel)
        return true;
    if (err.code == EBUSY)
        *outcome = reply_error(request, MHD_HTTP_TOO_MANY_REQUESTS, "too_many_profiles", "%s",
                               err.message);
    else
        *outcome = reply_error(request, MHD_HTTP_BAD_REQUEST, "bad_profile", "%s", err.message);
    return false;
}

static enum outcome follow_route(struct request *request, const struct route *route,
                                 const char *rest)
{
    bool can_answer = request->snapshot || route->answer == route_draft;
    return can_answer ? route->answer(request, rest) : OUTCOME_WAITING;
}

static enum outcome route_in_profile(struct request *request, const char *path)
{
    static const struct route routes[] = {
        { "manifest", route_manifest },
        { "draft", route_draft },
        { "events", route_events },
        { "sync", route_profile_sync },
        { "costs", route_costs },
        { "digests", route_digests },
        { "edits", route_edits },
        { "frames/", route_frame },
        { "files/", route_file },
        { "explain/", route_explain },
        { NATIVE_FORMAT "/manifest.json", route_manifest },
        { NULL, NULL },
    };
    char *profile = split_first(path, &path);
    const char *rest;
    const struct route *found = find_route(routes, path, &rest);
    char *first = found ? NULL : split_first(path, &rest);
    const char *format_name = found ? request->headers.format_argument : first;

    struct error err;
    const struct format *format = NULL;
    enum outcome outcome;
    if (format_name && !format_find(format_name, &format, &err))
        outcome = reply_error(request, found ? MHD_HTTP_BAD_REQUEST : MHD_HTTP_NOT_FOUND,
                              "unknown_format", "%s", err.message);
    else if (!found && !format)
        outcome = reply_error(request, MHD_HTTP_NOT_FOUND, "unknown_format",
                              "the format " NATIVE_FORMAT " has only manifest.json");
    else if (enter_profile(request, profile, format, &outcome))
        outcome = found ? follow_route(request, found, rest) : route_format(request, format, rest);
    free(first);
    free(profile);
    return outcome;
}

static enum outcome route_web(struct request *request, const char *name)
{
    const struct web_file *file = web_file_named(name);
    return file ? reply_web_file(request, file) : reply_no_route(request);
}

enum outcome route(struct request *request, const char *path)
{
    static const struct route routes[] = {
        { "/v1/objects/", route_object },
        { "/v1/p/", route_in_profile },
        { "/v1/sync", route_sync },
        { "/v1/status", route_status },
        { REPORT_PATH, route_report },
        { "/v1/access", route_access },
        { "/v1/token", route_token },
        { "/v1/qr", route_qr },
        { STOP_PATH, route_stop },
        { "/v1/profiles", route_profiles },
        { "/v1/match", route_match },
        { "/metrics", route_metrics },
        { "/", route_web },
        { NULL, NULL },
    };
    const char *rest;
    const struct route *found = find_route(routes, path, &rest);
    return found ? found->answer(request, rest) : reply_no_route(request);
}
