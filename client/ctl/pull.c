/* One profile of a daemon, as a folder like those that `atlasd build` writes. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "client/ctl/mirror.h"
#include "protocol/built.h"
#include "protocol/wire.h"

#define OBJECT_ROUTE "/v1/" BUILT_OBJECTS

struct pull {
    struct mirror mirror;
    json_t *wanted; /* By path in the folder: an object's route and size, or true. */
    json_t *textures;
    int largest_page;
    const char **routes; /* Of the objects that the folder lacks. */
    bool sink_failed;
};

static const char *path_of_route(const char *route)
{
    return route + strlen(OBJECT_ROUTE) - strlen(BUILT_OBJECTS);
}

/* Notes the object that a page or file names, and makes its URL relative. */
static const char *want_object(struct pull *pull, json_t *record, json_int_t size)
{
    const char *route = text_at(record, "url");
    if (strncmp(route, OBJECT_ROUTE, strlen(OBJECT_ROUTE)) != 0 ||
        !atlasd_built_path_is_inside(path_of_route(route)))
        return "it names an object outside " OBJECT_ROUTE;
    const char *path = path_of_route(route);
    json_t *object = json_pack("{ss sI}", "route", route, "size", size);
    bool ok = json_object_set_new(pull->wanted, path, object) == 0 &&
              json_object_set_new(record, "url", json_sprintf(BUILT_TO_ROOT "%s", path)) == 0;
    return ok ? NULL : OUT_OF_MEMORY;
}

static const char *want_page(struct pull *pull, json_t *json)
{
    struct wire_page page;
    const char *wrong = atlasd_wire_page_read(json, &page);
    if (wrong)
        return wrong;
    int side = page.width > page.height ? page.width : page.height;
    if (side > pull->largest_page)
        pull->largest_page = side;
    size_t i = 0;
    while (i < json_array_size(pull->textures) &&
           strcmp(json_string_value(json_array_get(pull->textures, i)), page.texture) != 0)
        i++;
    if (i == json_array_size(pull->textures) &&
        json_array_append_new(pull->textures, json_string(page.texture)) < 0)
        return OUT_OF_MEMORY;
    json_object_del(json, "raw");
    json_t *alpha = json_object_get(json, "alpha");
    json_object_del(alpha, "raw");
    wrong = want_object(pull, json, -1);
    return wrong || !alpha ? wrong : want_object(pull, alpha, -1);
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
            wrong = want_object(pull, json, file.bytes);
    }
    return wrong;
}

static bool object_received(void *context, size_t index, const void *data, size_t size)
{
    struct pull *pull = context;
    pull->sink_failed = data ? !mirror_write(&pull->mirror, data, size)
                             : !mirror_finish(&pull->mirror, path_of_route(pull->routes[index]));
    return !pull->sink_failed;
}

static bool fetch_lacking(struct pull *pull, const char *url, size_t *count)
{
    pull->routes = calloc(json_object_size(pull->wanted), sizeof *pull->routes);
    const char *path;
    json_t *object;
    json_object_foreach (pull->wanted, path, object) {
        long long size = mirror_size_of(&pull->mirror, path);
        long long promised = number_at(object, "size");
        if (pull->routes && json_is_object(object) && (promised < 0 ? size <= 0 : size != promised))
            pull->routes[(*count)++] = text_at(object, "route");
    }
    struct atlasd_error error = { OUT_OF_MEMORY };
    bool ok =
        pull->routes && atlasd_download(url, pull->routes, *count, object_received, pull, &error);
    if (!ok && !pull->sink_failed)
        complain(error.message, NULL);
    return ok;
}

static bool put_json(struct pull *pull, const char *path, const json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT);
    if (!text)
        complain(OUT_OF_MEMORY, NULL);
    bool ok = text && mirror_put_text(&pull->mirror, path, text);
    free(text);
    return ok;
}

/* From the content, so that pulling the same art from another run of the daemon changes nothing. */
static bool set_revision(json_t *manifest)
{
    json_object_del(manifest, "revision");
    char *rest = json_dumps(manifest, JSON_COMPACT);
    if (!rest)
        return false;
    json_t *revision = json_sprintf("%08lx%08lx", crc32_z(0, (Bytef *)rest, strlen(rest)),
                                    adler32_z(1, (Bytef *)rest, strlen(rest)));
    free(rest);
    return json_object_set_new(manifest, "revision", revision) == 0;
}

static json_t *make_index(const struct pull *pull, json_t *profile, const char *manifest_path)
{
    json_t *entry = json_pack("{ss si sO}", "manifest", manifest_path, "largest_page",
                              pull->largest_page, "textures", pull->textures);
    json_object_update_missing(entry, profile);
    return json_pack("{si s[o]}", "version", BUILT_VERSION, "profiles", entry);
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
    json_t *index = make_index(pull, json_object_get(manifest, "profile"), path);
    bool ok = index && set_revision(manifest) &&
              json_object_set_new(pull->wanted, path, json_true()) == 0 &&
              json_object_set_new(pull->wanted, BUILT_INDEX, json_true()) == 0;
    if (!ok)
        complain(OUT_OF_MEMORY, NULL);
    ok = ok && mirror_open(&pull->mirror, invocation->operands[0]) &&
         mirror_claim(&pull->mirror, pull->wanted) &&
         fetch_lacking(pull, invocation->url, &fetched) && put_json(pull, path, manifest) &&
         put_json(pull, BUILT_INDEX, index) && mirror_keep_only(&pull->mirror, pull->wanted);
    if (ok)
        printf("fetched %zu of %zu object%s\n", fetched, objects, plural((long long)objects));
    json_decref(index);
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

int command_pull(const struct invocation *invocation)
{
    if (!invocation->operands[0][0])
        return complain("the name of the folder is empty", NULL);
    json_t *manifest =
        catch_up(invocation) ? ask_profile(invocation, PARTS("manifest"), "atlases") : NULL;
    if (!manifest)
        return EXIT_FAILURE;
    const char *name = text_at(json_object_get(manifest, "profile"), "name");
    struct pull pull = { .wanted = json_object(), .textures = json_array() };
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
    json_decref(pull.wanted);
    json_decref(pull.textures);
    json_decref(manifest);
    return status;
}
