#include "http/status.h"

#include <stdlib.h>
#include <string.h>

#include "cost/gpu.h"
#include "engine/summary.h"
#include "export/format.h"
#include "http/access.h"
#include "http/listener.h"
#include "http/reply.h"
#include "http/streams.h"
#include "os/notifier.h"
#include "protocol/match.h"

struct totals {
    json_int_t frames, pages, area, filled_area, gpu_bytes, download_bytes;
    bool lacks_a_size;
};

static void count_page(struct totals *totals, struct store *store, struct page *page)
{
    struct size size = page_size(page);
    totals->pages++;
    totals->gpu_bytes += page_gpu_bytes(page);
    totals->area += (json_int_t)size.width * size.height;
    totals->filled_area += page->filled_area;
    for (int plane = 0; plane < WIRE_MAX_PLANES; plane++) {
        if (!page_has_plane(page, plane) || totals->lacks_a_size)
            continue;
        struct extension room;
        int64_t bytes = store_size(
            store, content_stored_name((struct content){ .page = page, .plane = plane }, &room));
        totals->download_bytes += bytes;
        totals->lacks_a_size = bytes < 0;
    }
}

/* It visits pages, but no frames or files: their sums are kept as they change. */
static json_t *describe_live_profile(struct store *store, const char *name,
                                     const struct snapshot *snapshot)
{
    struct totals totals = { .download_bytes = snapshot->file_bytes };
    MAP_EACH (entry, snapshot->atlases) {
        const struct atlas *atlas = entry->value;
        totals.frames += (json_int_t)map_count(atlas->frames);
        for (size_t i = 0; i < atlas->page_count; i++)
            count_page(&totals, store, atlas->pages[i]);
    }
    return json_pack("{ss ss sI sI sI sf sI so*}", "name", name, "revision",
                     revision_text(snapshot->run, snapshot->revision).text, "atlases",
                     (json_int_t)map_count(snapshot->atlases), "frames", totals.frames, "pages",
                     totals.pages, "fill", (double)totals.filled_area / (double)MAX(totals.area, 1),
                     "gpu_bytes", totals.gpu_bytes, "download_bytes",
                     totals.lacks_a_size ? NULL : json_integer(totals.download_bytes));
}

static json_t *describe_live_profiles(struct store *store, const struct engine_state *state)
{
    json_t *profiles = json_array();
    MAP_EACH (entry, state->snapshots)
        json_array_append_new(profiles, describe_live_profile(store, entry->key, entry->value));
    return profiles;
}

static json_t *describe_work(const struct work_counts *counts)
{
    return json_pack("{sI sI sI sI}", "read", (json_int_t)counts->read, "decoded",
                     (json_int_t)counts->decoded, "packed", (json_int_t)counts->packed, "encoded",
                     (json_int_t)counts->encoded);
}

static json_t *describe_urls(const struct server *server)
{
    json_t *urls = json_array();
    size_t count;
    struct sockaddr_storage *addresses = addresses_reaching(&server->address, &count);
    for (size_t i = 0; i < count; i++) {
        char *url = address_url(&addresses[i]);
        json_array_append_new(urls, describe_text(url));
        free(url);
    }
    free(addresses);
    return urls;
}

static json_t *describe_storage(struct store *store, const struct engine_state *state)
{
    struct store_health health = store_health(store);
    return json_pack("{sI sI sI sI sb sb}", "bytes", (json_int_t)health.bytes, "budget",
                     (json_int_t)state->config->store_budget, "objects", (json_int_t)health.objects,
                     "damaged", (json_int_t)health.damaged, "checking", state->is_checking_store,
                     "writable", !health.trouble.message[0]);
}

static json_t *describe_skipped(const struct map *problems)
{
    json_t *list = describe_problems(problems, SEVERITY_SKIPPED);
    size_t i = 0;
    MAP_EACH (entry, problems) {
        const struct problem *problem = entry->value;
        if (problem->rule)
            json_object_set_new(json_array_get(list, i), "rule", describe_text(problem->rule));
        i += problem->severity == SEVERITY_SKIPPED;
    }
    return list;
}

enum outcome route_status(struct request *request, const char *rest)
{
    (void)rest;
    if (!request->is_aside)
        return OUTCOME_SLOW;
    struct engine *engine = request->server->engine;
    const struct engine_options *options = engine_options(engine);
    json_t *roots = json_array();
    for (size_t i = 0; i < options->root_count; i++)
        json_array_append_new(roots, describe_text(options->roots[i]));

    struct engine_state *state = engine_await_state(engine);
    struct revision revision = engine_revision(engine);
    const char *reason = state->polling_reason;
    json_t *status = json_pack(
        "{ss ss ss so so s{ss so*} sI so so so so so}", "version", PACKAGE_VERSION, "revision",
        revision_text(revision.run, revision.number).text, "state",
        state->is_idle ? "idle" : "building", "roots", roots, "store",
        describe_text(options->store), "watching", "mode", reason ? "polling" : notifier_name,
        "reason", reason ? describe_text(reason) : NULL, "files", (json_int_t)state->file_count,
        "profiles", describe_live_profiles(engine_store(engine), state), "clients",
        streams_describe(request->server->streams), "errors",
        describe_problems(state->problems, SEVERITY_ERROR), "warnings",
        describe_problems(state->problems, SEVERITY_WARNING), "work",
        describe_work(&engine_workers(engine)->counts));
    const char *skipped = request_argument(request, "skipped");
    if (!skipped || strcmp(skipped, "no") != 0)
        json_object_set_new(status, "skipped", describe_skipped(state->problems));
    json_object_update_new(
        status,
        json_pack("{sI ss ss}", "skipped_count",
                  (json_int_t)problems_count(state->problems, SEVERITY_SKIPPED), "skipped_digest",
                  digest_hex(problems_digest(state->problems, SEVERITY_SKIPPED)).text,
                  "config_digest", digest_hex(state->config->digest).text));
    json_object_set_new(status, "summary",
                        summary_of_all(state, summary_of_profiles(state->snapshots)));
    json_object_set_new(status, "needs_token", json_boolean(access_needs_token(request)));
    json_object_set_new(status, "urls", describe_urls(request->server));
    json_object_set_new(status, "storage", describe_storage(engine_store(engine), state));
    release(state);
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

/* What this build of the daemon can make. */
static json_t *describe_choices(void)
{
    json_t *textures = json_array(), *containers = json_array(), *formats = json_array();
    for (int i = 0; i < TEXTURE_COUNT; i++)
        if (!atlasd_textures[i].missing)
            json_array_append_new(textures, json_string(atlasd_textures[i].name));
    for (int i = 0; i < CONTAINER_COUNT; i++)
        if (atlasd_containers[i].is_searched && !atlasd_containers[i].missing)
            json_array_append_new(containers, json_string(atlasd_containers[i].name));
    for (size_t i = 0; format_name_at(i); i++)
        json_array_append_new(formats, json_string(format_name_at(i)));
    return json_pack("{so so so}", "textures", textures, "small_containers", containers, "formats",
                     formats);
}

enum outcome route_profiles(struct request *request, const char *rest)
{
    (void)rest;
    struct engine_state *state = engine_state(request->server->engine);
    json_t *profiles = json_array();
    const struct profile_base *base;
    for (size_t i = 0; (base = atlasd_profile_base_at(&state->config->profiles, i)); i++) {
        struct profile profile;
        struct error err;
        if (config_profile(state->config, base->name, &profile, &err))
            json_array_append_new(profiles, describe_base(base, &profile));
    }
    release(state);
    return reply_json(request,
                      json_pack("{so so}", "profiles", profiles, "choices", describe_choices()));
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
