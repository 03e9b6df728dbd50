/* Answers the daemon's routes from the files of a built folder, wherever those are. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "client/layer.h"
#include "client/routes.h"
#include "protocol/built.h"
#include "protocol/match.h"

enum { MAX_INDEX_BYTES = 1 << 20 };

struct built {
    struct layer layer;
    bool is_on_web; /* So paths need escaping. */
    struct device device;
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
        atlasd_errand_start(&built->layer, request, path.data, request->limit,
                            atlasd_errand_finish);
    } else {
        atlasd_request_fail(request, OUT_OF_MEMORY);
    }
    atlasd_text_free(&path);
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static bool read_profile(json_t *json, struct built_profile *profile)
{
    json_t *textures;
    if (!text_at(json, "name") || !text_at(json, "manifest") ||
        json_unpack(json, "{s[ii] sF si so}", "screen", &profile->screen[0], &profile->screen[1],
                    "scale", &profile->scale, "largest_page", &profile->largest_page, "textures",
                    &textures) < 0)
        return false;
    profile->textures = 0;
    for (size_t i = 0; i < json_array_size(textures); i++) {
        const char *name = json_string_value(json_array_get(textures, i));
        unsigned bit = name ? atlasd_match_textures(name) : 0;
        profile->textures |= bit ? bit : 1U << TEXTURE_COUNT; /* Which no device takes. */
    }
    return true;
}

static void fail_with_profiles(struct request *request, struct atlasd_error *error,
                               const json_t *profiles)
{
    for (size_t i = 0; i < json_array_size(profiles); i++) {
        struct atlasd_error so_far = *error;
        atlasd_error_set(error, "%s%s\"%s\"", so_far.message, i ? ", " : "; it has ",
                         text_at(json_array_get(profiles, i), "name"));
    }
    atlasd_request_fail(request, error->message);
}

static void answer_match(struct request *request, const struct device *device,
                         const json_t *profiles, const struct built_profile *measures)
{
    int best = atlasd_match_built(device, measures, json_array_size(profiles));
    if (best < 0) {
        struct atlasd_error error;
        atlasd_error_set(&error, "the built folder has no profile whose pages this device can "
                                 "load, for their size or format");
        fail_with_profiles(request, &error, profiles);
        return;
    }
    json_t *json = json_pack("{ss}", "profile", text_at(json_array_get(profiles, best), "name"));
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
    const char *manifest = NULL;
    for (size_t i = 0; !manifest && i < json_array_size(profiles); i++)
        if (strcmp(text_at(json_array_get(profiles, i), "name"), name.data) == 0)
            manifest = text_at(json_array_get(profiles, i), "manifest");
    if (manifest) {
        fetch_file(built, request, manifest);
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
        valid = read_profile(json_array_get(profiles, i), &measures[i]);

    if (!measures)
        atlasd_request_fail(request, OUT_OF_MEMORY);
    else if (version > BUILT_VERSION)
        atlasd_request_fail(request, "the built folder needs a newer libatlasd");
    else if (!valid)
        atlasd_request_fail(request, BUILT_INDEX " is damaged, or not from `atlasd build`");
    else if (atlasd_route_kind(request->path) == ROUTE_MATCH)
        answer_match(request, &built->device, profiles, measures);
    else
        answer_manifest(built, request, profiles);
    free(measures);
}

static void index_arrived(void *context, const struct reply *reply)
{
    struct errand *errand = context;
    if (reply->trouble) {
        atlasd_errand_finish(errand, reply);
        return;
    }
    json_t *index = json_loadb(reply->body, reply->size, 0, NULL);
    answer_from_index((struct built *)errand->layer, errand->above, index);
    json_decref(index);
    atlasd_errand_drop(errand);
}

static void serve(struct layer *layer, struct request *request)
{
    const char *path = request->path;
    switch (atlasd_route_kind(path)) {
    case ROUTE_MATCH:
    case ROUTE_MANIFEST:
        atlasd_errand_start(layer, request, "/" BUILT_INDEX, MAX_INDEX_BYTES, index_arrived);
        break;
    case ROUTE_SYNC:
        request->finished(request->context, &(struct reply){ .body = "{}", .size = 2 });
        break;
    case ROUTE_EVENTS:
    case ROUTE_REPORT:
        break;
    case ROUTE_OBJECT:
        if (strncmp(path, BUILT_TO_ROOT, strlen(BUILT_TO_ROOT)) == 0)
            path += strlen(BUILT_TO_ROOT);
        fetch_file((struct built *)layer, request, path);
    }
}

static void release(struct layer *layer)
{
    free(layer);
}

struct transport *atlasd_built_open(struct transport *files, bool is_on_web,
                                    const struct atlasd_device *device)
{
    struct built *built = malloc(sizeof *built);
    if (!built) {
        files->close(files);
        return NULL;
    }
    *built = (struct built){
        .layer = { .below = files, .serve = serve, .release = release },
        .is_on_web = is_on_web,
        .device = { { device->width, device->height },
                    device->max_texture,
                    device->textures ? atlasd_match_textures(device->textures) : 0 },
    };
    atlasd_layer_init(&built->layer);
    return &built->layer.transport;
}
