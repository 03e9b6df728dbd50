/* One profile of a daemon, as a folder like those that `atlasd build` writes. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "client/ctl/mirror.h"
#include "protocol/built.h"
#include "protocol/wire.h"

#define OBJECT_ROUTE "/v1/" BUILT_OBJECTS

struct pull {
    const struct invocation *invocation;
    struct mirror mirror;
    json_t *wanted;  /* By path in the folder: an object's route, or true. */
    json_t *guarded; /* The daemon's roots and store. */
    struct built_needs needs;
    const char **routes, **paths; /* Of the objects that the folder lacks. */
    bool sink_failed;
};

/* NULL for a route that names no object. */
static const char *name_in_route(const char *route)
{
    return strncmp(route, OBJECT_ROUTE, strlen(OBJECT_ROUTE)) == 0 ? route + strlen(OBJECT_ROUTE)
                                                                   : NULL;
}

/* Notes that the folder is to have the route's answer under this name, which the record then gets.
 */
static const char *want_as(struct pull *pull, json_t *record, const char *route, const char *name)
{
    if (!name || !name_in_route(route) || !atlasd_built_path_is_inside(name))
        return "it names an object outside " OBJECT_ROUTE;
    json_t *url = json_sprintf(BUILT_TO_ROOT BUILT_OBJECTS "%s", name);
    bool ok = url &&
              json_object_set_new(pull->wanted, json_string_value(url) + strlen(BUILT_TO_ROOT),
                                  json_string(route)) == 0 &&
              json_object_set(record, "url", url) == 0;
    json_decref(url);
    return ok ? NULL : OUT_OF_MEMORY;
}

static const char *want_object(struct pull *pull, json_t *record)
{
    const char *route = atlasd_json_text(record, "url");
    return want_as(pull, record, route, name_in_route(route));
}

/* Only the search, which this waits for, can tell the file's name. */
static const char *want_shipped(struct pull *pull, json_t *page, const char *route)
{
    json_t *asking = json_sprintf("%.*s" VERDICT_EXTENSION, (int)strcspn(route, "."), route);
    if (!asking)
        return OUT_OF_MEMORY;
    json_t *verdict = name_in_route(route)
                          ? ask(pull->invocation, json_string_value(asking), ATLASD_FOREVER, "file")
                          : NULL;
    const char *wrong = verdict ? want_as(pull, page, route, atlasd_json_text(verdict, "file"))
                                : "a page cannot be had as it ships";
    json_decref(verdict);
    json_decref(asking);
    return wrong;
}

static const char *want_plane(struct pull *pull, json_t *plane)
{
    if (!json_is_string(json_object_get(plane, "url")))
        return "a page has a plane with no URL";
    const char *shipped = atlasd_json_text(plane, "shipped");
    const char *wrong = shipped ? want_shipped(pull, plane, shipped) : want_object(pull, plane);
    json_object_del(plane, "shipped");
    json_object_del(plane, "raw");
    atlasd_built_needs_add_file(&pull->needs, atlasd_json_text(plane, "url"));
    return wrong;
}

static const char *want_page(struct pull *pull, json_t *json)
{
    struct wire_page page;
    enum texture texture;
    const char *wrong = read_page(json, &page, &texture);
    if (wrong)
        return wrong;
    atlasd_built_needs_add(&pull->needs, page.width, page.height, texture);
    json_object_del(json, "preview");
    wrong = want_plane(pull, json);
    json_t *plane = json_object_get(json, "alpha");
    if (!wrong && plane)
        wrong = want_plane(pull, plane);
    const char *suffix;
    json_object_foreach (json_object_get(json, "maps"), suffix, plane)
        wrong = wrong ? wrong : want_plane(pull, plane);
    return wrong;
}

static const char *want_objects(struct pull *pull, json_t *manifest)
{
    const char *wrong = NULL;
    const char *name;
    json_t *json;
    json_object_foreach (json_object_get(manifest, "atlases"), name, json) {
        json_t *pages = json_object_get(json, "pages");
        for (size_t i = 0; !wrong && i < json_array_size(pages); i++)
            wrong = want_page(pull, json_array_get(pages, i));
    }
    json_object_foreach (json_object_get(manifest, "files"), name, json) {
        struct wire_file file;
        if (!wrong && !(wrong = atlasd_wire_file_read(json, &file)))
            wrong = want_object(pull, json);
        json_t *font = json_object_get(json, "font");
        if (!wrong && font)
            wrong = want_object(pull, font);
    }
    return wrong;
}

static bool object_received(void *context, size_t index, const void *data, size_t size)
{
    struct pull *pull = context;
    pull->sink_failed = data ? !mirror_write(&pull->mirror, data, size)
                             : !mirror_finish(&pull->mirror, pull->paths[index]);
    return !pull->sink_failed;
}

static bool fetch_lacking(struct pull *pull, const char *url, size_t *count)
{
    pull->routes = calloc(json_object_size(pull->wanted), sizeof *pull->routes);
    pull->paths = calloc(json_object_size(pull->wanted), sizeof *pull->paths);
    bool has_room = pull->routes && pull->paths;
    const char *path;
    json_t *route;
    json_object_foreach (pull->wanted, path, route) {
        if (!has_room || !json_is_string(route) || mirror_has_intact(&pull->mirror, path))
            continue;
        pull->paths[*count] = path;
        pull->routes[(*count)++] = json_string_value(route);
    }
    struct atlasd_error error = { OUT_OF_MEMORY };
    bool ok = has_room && atlasd_download(url, pull->routes, *count, object_received, pull, &error);
    if (!ok && !pull->sink_failed) {
        complain(error.message, NULL);
        mirror_write_list(&pull->mirror); /* So that the next pull goes on from here. */
    }
    return ok;
}

/* Its revision comes from the content, so that pulling the same art from another run of the daemon
 * changes nothing. That goes into the text, since a large manifest is slow to write out twice. */
static char *manifest_text(json_t *manifest)
{
    char revision[] = "0000000000000000";
    json_t *ordered = json_pack("{ss}", "revision", revision);
    char *text = json_object_update_missing(ordered, manifest) == 0
                     ? json_dumps(ordered, JSON_COMPACT)
                     : NULL;
    json_decref(ordered);
    if (!text)
        return NULL;
    size_t size = strlen(text);
    snprintf(revision, sizeof revision, "%08x%08x", (unsigned)crc32_z(0, (Bytef *)text, size),
             (unsigned)adler32_z(1, (Bytef *)text, size));
    atlasd_built_set_revision(text, revision);
    return text;
}

static char *index_text_of(const struct pull *pull, json_t *profile)
{
    const char *name = atlasd_json_text(profile, "name");
    json_t *folder = json_sprintf("%s/" NATIVE_FORMAT, name), *index = atlasd_built_index_new();
    struct built_entry entry = { .name = name,
                                 .profile = profile,
                                 .format = NATIVE_FORMAT,
                                 .folder = json_string_value(folder),
                                 .needs = pull->needs };
    char *text =
        folder && atlasd_built_index_add(index, &entry) ? json_dumps(index, WIRE_JSON_FLAGS) : NULL;
    json_decref(index);
    json_decref(folder);
    return text;
}

/* Objects come first and go last, so that a game can read the folder at any moment. */
static bool pull_manifest(struct pull *pull, const struct invocation *invocation, json_t *manifest,
                          const char *path)
{
    const char *wrong = want_objects(pull, manifest);
    if (wrong) {
        complain("bad manifest: ", wrong);
        return false;
    }
    size_t objects = json_object_size(pull->wanted);
    size_t fetched = 0;
    char *index_text = index_text_of(pull, json_object_get(manifest, "profile"));
    char *text = manifest_text(manifest);
    bool ok = index_text && text && json_object_set_new(pull->wanted, path, json_true()) == 0 &&
              json_object_set_new(pull->wanted, BUILT_INDEX, json_true()) == 0;
    if (!ok)
        complain(OUT_OF_MEMORY, NULL);
    ok = ok && mirror_open(&pull->mirror, invocation->operands[0], pull->guarded) &&
         mirror_claim(&pull->mirror, pull->wanted) &&
         fetch_lacking(pull, invocation->url, &fetched) &&
         mirror_put_text(&pull->mirror, path, text) &&
         mirror_put_text(&pull->mirror, BUILT_INDEX, index_text) &&
         mirror_keep_only(&pull->mirror, pull->wanted);
    if (ok)
        printf("fetched %zu of %zu object%s\n", fetched, objects, plural((long long)objects));
    free(text);
    free(index_text);
    return ok;
}

static int report_errors(const json_t *errors)
{
    for (size_t i = 0; i < json_array_size(errors); i++) {
        struct wire_problem problem;
        if (!atlasd_wire_problem_read(json_array_get(errors, i), &problem))
            print_problem("error",
                          &(struct atlasd_problem){ problem.path, problem.line, problem.message });
    }
    return json_array_size(errors) ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* NULL, with a complaint, also if it has no art: an unmounted share must not empty the folder. */
static json_t *ask_for_folders(const struct invocation *invocation, const json_t *manifest)
{
    if (!json_object_size(json_object_get(manifest, "atlases")) &&
        !json_object_size(json_object_get(manifest, "files"))) {
        report_errors(json_object_get(manifest, "errors"));
        complain("the daemon has no art, so nothing was pulled", NULL);
        return NULL;
    }
    json_t *status = ask(invocation, "/v1/status", ATLASD_FOREVER, "roots");
    json_t *folders = json_incref(json_object_get(status, "roots"));
    json_array_append(folders, json_object_get(status, "store"));
    json_decref(status);
    return folders;
}

int command_pull(const struct invocation *invocation)
{
    if (!invocation->operands[0][0])
        return complain("the name of the folder is empty", NULL);
    json_t *manifest =
        catch_up(invocation) ? ask_profile(invocation, PARTS("manifest"), "atlases") : NULL;
    json_t *guarded = manifest ? ask_for_folders(invocation, manifest) : NULL;
    if (!guarded) {
        json_decref(manifest);
        return EXIT_FAILURE;
    }
    const char *name = atlasd_json_text(json_object_get(manifest, "profile"), "name");
    struct pull pull = { .invocation = invocation, .wanted = json_object(), .guarded = guarded };
    struct text path = { 0 };
    int status = EXIT_FAILURE;
    if (!name || strchr(name, '/') || !atlasd_built_path_is_inside(name))
        complain("bad manifest: its profile's name cannot be a folder's", NULL);
    else if (!atlasd_text_add(&path, name) || !atlasd_text_add(&path, BUILT_MANIFEST))
        complain(OUT_OF_MEMORY, NULL);
    else if (pull_manifest(&pull, invocation, manifest, path.data))
        status = report_errors(json_object_get(manifest, "errors"));
    mirror_close(&pull.mirror);
    atlasd_text_free(&path);
    free(pull.routes);
    free(pull.paths);
    json_decref(pull.wanted);
    json_decref(guarded);
    json_decref(manifest);
    return status;
}
