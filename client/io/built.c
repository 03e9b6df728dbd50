#include "client/io/built.h"

#include <stdlib.h>
#include <string.h>

#include "client/io/json.h"
#include "client/io/relay.h"
#include "client/io/routes.h"
#include "protocol/built.h"
#include "protocol/match.h"

enum { MAX_INDEX_BYTES = 1 << 20 };
enum { UNLOADABLE = 1 << TEXTURE_COUNT }; /* A texture that no device takes. */

struct built {
    struct relay relay;
    bool is_on_web; /* So paths need escaping. */
    struct device device;
    support_test test;
    bool has_hook;
};

static void fetch_file(struct built *built, struct request *request, const char *name)
{
    struct text path = { 0 };
    struct atlasd_error error;
    if (!atlasd_built_path_is_inside(name)) {
        atlasd_error_set(&error, "\"%s\" is not a path inside the built folder", name);
        atlasd_request_fail(request, error.message);
    } else if (atlasd_text_add(&path, "/") && (built->is_on_web ? atlasd_route_add_path(&path, name)
                                                                : atlasd_text_add(&path, name))) {
        atlasd_subrequest_start(&built->relay, request, path.data, request->limit,
                                atlasd_subrequest_finish);
    } else {
        atlasd_request_fail(request, OUT_OF_MEMORY);
    }
    atlasd_text_free(&path);
}

static bool read_built_profile(json_t *json, struct built_profile *profile)
{
    json_t *textures;
    if (!atlasd_json_text(json, "name") || !atlasd_json_text(json, "manifest") ||
        json_unpack(json, "{s[ii] sF si so}", "screen", &profile->screen[0], &profile->screen[1],
                    "scale", &profile->scale, "largest_page", &profile->largest_page, "textures",
                    &textures) < 0)
        return false;
    profile->textures = 0;
    for (size_t i = 0; i < json_array_size(textures); i++) {
        const char *name = json_string_value(json_array_get(textures, i));
        unsigned bit = name ? atlasd_match_textures(name) : 0;
        profile->textures |= bit ? bit : UNLOADABLE;
    }
    return true;
}

/* The worst among a profile's containers. */
static struct support support_of(const struct built *built, const json_t *profile)
{
    const json_t *names = json_object_get(profile, "containers");
    struct support all = { 0 };
    for (size_t i = 0; !all.lack && i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        struct support one = { .lack = "its pages are of a kind that needs a newer libatlasd" };
        for (enum container container = CONTAINER_PNG; name && container < CONTAINER_COUNT;
             container++)
            if (strcmp(name, atlasd_containers[container].name) == 0)
                one = built->test(container, built->has_hook);
        all = (struct support){ one.lack, all.is_doubtful || one.is_doubtful };
    }
    return all;
}

static void fail_for_lack(struct request *request, const json_t *profile, const char *lack)
{
    struct atlasd_error error;
    atlasd_error_set(&error, "the built folder's profile \"%s\" cannot be loaded: %s",
                     atlasd_json_text(profile, "name"), lack);
    atlasd_request_fail(request, error.message);
}

static void fail_with_profiles(struct request *request, struct atlasd_error *error,
                               const json_t *profiles)
{
    for (size_t i = 0; i < json_array_size(profiles); i++) {
        struct atlasd_error so_far = *error;
        atlasd_error_set(error, "%s%s\"%s\"", so_far.message, i ? ", " : "; it has ",
                         atlasd_json_text(json_array_get(profiles, i), "name"));
    }
    atlasd_request_fail(request, error->message);
}

/* Strikes out the profiles that cannot be decoded, and then those that only may be. The last best
 * that is left wins, so one that cannot be decoded does only if nothing else suits the device. */
static int match_decodable(const struct built *built, const json_t *profiles,
                           struct built_profile *measures)
{
    size_t count = json_array_size(profiles);
    int best = atlasd_match_built(&built->device, measures, count);
    for (int is_strict = 0; is_strict < 2; is_strict++) {
        for (size_t i = 0; i < count; i++) {
            struct support support = support_of(built, json_array_get(profiles, i));
            if (support.lack || (is_strict && support.is_doubtful))
                measures[i].textures |= UNLOADABLE;
        }
        int left = atlasd_match_built(&built->device, measures, count);
        best = left < 0 ? best : left;
    }
    return best;
}

static void answer_match(const struct built *built, struct request *request, const json_t *profiles,
                         struct built_profile *measures)
{
    int best = match_decodable(built, profiles, measures);
    if (best < 0) {
        struct atlasd_error error;
        atlasd_error_set(&error, "the built folder has no profile whose pages this device can "
                                 "load, for their size or format");
        fail_with_profiles(request, &error, profiles);
        return;
    }
    json_t *json =
        json_pack("{ss}", "profile", atlasd_json_text(json_array_get(profiles, best), "name"));
    char text[8 * PROFILE_TEXT_SIZE];
    size_t size = json_dumpb(json, text, sizeof text, JSON_COMPACT);
    json_decref(json);
    if (size > 0 && size <= sizeof text)
        request->finished(request->context, &(struct reply){ .body = text, .size = size });
    else
        atlasd_request_fail(request, "the name of the best profile is too long");
}

static void answer_manifest(struct built *built, struct request *request, const json_t *profiles)
{
    const char *escaped = request->path + strlen(ROUTE_PROFILE);
    struct text name = { 0 };
    if (!atlasd_route_unescape(&name, escaped, strcspn(escaped, "/"))) {
        atlasd_text_free(&name);
        atlasd_request_fail(request, OUT_OF_MEMORY);
        return;
    }
    const json_t *profile = NULL;
    for (size_t i = 0; !profile && i < json_array_size(profiles); i++)
        if (strcmp(atlasd_json_text(json_array_get(profiles, i), "name"), name.data) == 0)
            profile = json_array_get(profiles, i);
    const char *lack = support_of(built, profile).lack;
    if (lack) {
        fail_for_lack(request, profile, lack);
    } else if (profile) {
        fetch_file(built, request, atlasd_json_text(profile, "manifest"));
    } else {
        struct atlasd_error error;
        atlasd_error_set(&error, "the built folder has no profile \"%s\"", name.data);
        fail_with_profiles(request, &error, profiles);
    }
    atlasd_text_free(&name);
}

static void answer_from_index(struct built *built, struct request *request, const json_t *index)
{
    const json_t *profiles = json_object_get(index, "profiles");
    json_int_t version = json_integer_value(json_object_get(index, "version"));
    size_t count = json_array_size(profiles);
    struct built_profile *measures = calloc(count + 1, sizeof *measures);
    bool valid = measures && count > 0 && version == BUILT_VERSION;
    for (size_t i = 0; valid && i < count; i++)
        valid = read_built_profile(json_array_get(profiles, i), &measures[i]);

    if (!measures)
        atlasd_request_fail(request, OUT_OF_MEMORY);
    else if (version > BUILT_VERSION)
        atlasd_request_fail(request, "the built folder needs a newer libatlasd");
    else if (!valid)
        atlasd_request_fail(request, BUILT_INDEX " is damaged, or not from `atlasd build`");
    else if (atlasd_route_kind(request->path) == ROUTE_MATCH)
        answer_match(built, request, profiles, measures);
    else
        answer_manifest(built, request, profiles);
    free(measures);
}

static void index_arrived(void *context, const struct reply *reply)
{
    struct subrequest *subrequest = context;
    if (reply->trouble) {
        atlasd_subrequest_finish(subrequest, reply);
        return;
    }
    json_t *index = atlasd_json_parse(reply->body, reply->size, NULL);
    answer_from_index((struct built *)subrequest->relay, subrequest->above, index);
    json_decref(index);
    atlasd_subrequest_drop(subrequest);
}

static void built_serve(struct relay *relay, struct request *request)
{
    const char *path = request->path;
    switch (atlasd_route_kind(path)) {
    case ROUTE_MATCH:
    case ROUTE_MANIFEST:
        atlasd_subrequest_start(relay, request, "/" BUILT_INDEX, MAX_INDEX_BYTES, index_arrived);
        break;
    case ROUTE_SYNC:
        request->finished(request->context, &(struct reply){ .body = "{}", .size = 2 });
        break;
    case ROUTE_DRAFT:
    case ROUTE_EVENTS:
    case ROUTE_REPORT:
        break;
    case ROUTE_OBJECT:
        if (strncmp(path, BUILT_TO_ROOT, strlen(BUILT_TO_ROOT)) == 0)
            path += strlen(BUILT_TO_ROOT);
        fetch_file((struct built *)relay, request, path);
    }
}

static void built_release(struct relay *relay)
{
    free(relay);
}

struct transport *atlasd_built_open(struct transport *files, bool is_on_web,
                                    const struct atlasd_options *options, support_test test)
{
    const struct atlasd_device *device = &options->device;
    struct built *built = malloc(sizeof *built);
    if (!built) {
        files->close(files);
        return NULL;
    }
    *built = (struct built){
        .relay = { .below = files, .serve = built_serve, .release = built_release },
        .is_on_web = is_on_web,
        .test = test,
        .has_hook = options->decode_picture != NULL,
        .device = { { device->width, device->height },
                    device->max_texture,
                    device->textures ? atlasd_match_textures(device->textures) : 0 },
    };
    atlasd_relay_init(&built->relay);
    return &built->relay.transport;
}
