#include "http/formats.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "http/drafts.h"
#include "http/reply.h"
#include "http/shipped.h"
#include "http/web.h"
#include "project/names.h"

enum { LARGE_ATLAS = 1000 }; /* Frames. */

/* What is kept of an export, which itself holds a whole snapshot. Both are shared blocks. */
struct served_file {
    struct buffer *text; /* Or NULL, for an object. */
    struct digest id;    /* The object's, or the text's digest. */
    struct extension extension;
    bool is_of_one_atlas;
};

struct served_format {
    const char *name;
    uint64_t revision;
    struct digest config;
    struct map *files, *problems, *texts;
    struct map *put_off; /* The names of the atlases that it lacks. */
    size_t bytes;
};

static void served_file_clear(void *block)
{
    release(((struct served_file *)block)->text);
}

static void served_format_clear(void *block)
{
    struct served_format *served = block;
    release(served->files);
    release(served->problems);
    release(served->texts);
    release(served->put_off);
}

static struct served_file *served_file_new(const struct export_file *file)
{
    struct served_file *served = shared_new(sizeof *served, served_file_clear);
    struct content content = { file->loose, file->page, file->plane, PAGE_FILE };
    served->text = retain(file->text);
    served->is_of_one_atlas = file->atlas;
    served->id = file->text ? file->text_digest : content_id(content);
    if (!file->text)
        served->extension = content_extension(content);
    return served;
}

/* An atlas's files are named for it, with a page's number or an extension after that. */
static struct map *atlases_that_may_have(const char *path)
{
    struct map *atlases = NULL;
    for (const char *end = strchr(path, '/') ? "" : path; *end; end++) {
        if (end > path && (*end == '.' || isdigit((unsigned char)*end))) {
            char *name = xformat("%.*s", (int)(end - path), path);
            map_set(&atlases, name, NULL);
            free(name);
        }
    }
    return atlases;
}

/* For the caller to release. What does not come from one atlas or one loose file needs them all. */
static struct map *atlases_needed(const struct format *format, const struct snapshot *snapshot,
                                  const char *path)
{
    struct map *names = format->write_atlas ? atlases_that_may_have(path) : NULL, *needed = NULL;
    MAP_EACH (entry, names)
        if (map_find(snapshot->atlases, entry->key))
            map_set(&needed, entry->key, NULL);
    release(names);
    return needed || map_find(snapshot->files, path) ? needed : retain(snapshot->atlases);
}

/* A large atlas is not written again until it is needed. `old` may be NULL. */
static struct map *atlases_put_off(const struct snapshot *snapshot, const struct map *needed,
                                   const struct served_format *old)
{
    struct map *put_off = NULL;
    MAP_EACH (entry, snapshot->atlases) {
        const struct atlas *atlas = entry->value;
        bool is_written =
            old && map_find(old->texts, entry->key) && atlas->revision <= old->revision;
        if (map_count(atlas->frames) >= LARGE_ATLAS && !is_written && !map_find(needed, entry->key))
            map_set(&put_off, entry->key, NULL);
    }
    return put_off;
}

static void log_writing(const struct export *export, const struct map *earlier_texts)
{
    MAP_EACH (entry, log_wants(LOG_LEVEL_DEBUG) ? export->atlases : NULL) {
        const void *texts = map_get(export->texts, entry->key);
        if (!texts || texts != map_get(earlier_texts, entry->key))
            log_debug("%s: wrote %s as %s", export->snapshot->profile.name, entry->key,
                      export->format->name);
    }
}

static struct served_format *served_format_new(const struct format *format,
                                               const struct snapshot *snapshot,
                                               const struct map *needed,
                                               const struct served_format *old)
{
    struct map *put_off = atlases_put_off(snapshot, needed, old);
    struct snapshot *rest = snapshot_copy(snapshot);
    MAP_EACH (entry, put_off)
        map_remove(&rest->atlases, entry->key);
    const struct map *earlier_texts = old ? old->texts : NULL;
    struct export *export = export_make(format, rest, (struct naming){ .pages_by_id = true },
                                        web_filter_module(), earlier_texts);
    release(rest);
    log_writing(export, earlier_texts);
    struct served_format *served = shared_new(sizeof *served, served_format_clear);
    *served = (struct served_format){ .name = format->name,
                                      .revision = snapshot->revision,
                                      .config = snapshot->project.config->digest,
                                      .problems = retain(export->problems),
                                      .texts = retain(export->texts),
                                      .put_off = put_off };
    MAP_EACH (entry, export->files) {
        struct served_file *file = served_file_new(entry->value);
        served->bytes +=
            sizeof *entry + strlen(entry->key) + sizeof *file + (file->text ? file->text->size : 0);
        map_give(&served->files, entry->key, file);
    }
    release(export);
    return served;
}

static bool has_all(const struct served_format *served, const struct map *needed)
{
    MAP_EACH (entry, served->put_off)
        if (map_find(needed, entry->key))
            return false;
    return true;
}

/* NULL unless the request is aside or nothing has to be written. */
static struct served_format *served_with(struct request *request, const struct format *format,
                                         const struct snapshot *snapshot, const struct map *needed)
{
    struct cache *cache = request->server->cache;
    char *key = xformat("%s/%s", snapshot->profile.name, format->name);
    struct served_format *served = cache_get(cache, key);
    bool has_same_config = served && digest_equal(served->config, snapshot->project.config->digest);
    if (!has_same_config || served->revision != snapshot->revision || !has_all(served, needed)) {
        struct served_format *old = served;
        served = request->is_aside
                     ? served_format_new(format, snapshot, needed, has_same_config ? old : NULL)
                     : NULL;
        if (served)
            cache_put(cache, key, served, served->bytes);
        MAP_EACH (entry, served ? served->problems : NULL)
            if (!old || !map_find(old->problems, entry->key))
                problem_log(entry->value);
        release(old);
    }
    free(key);
    return served;
}

/* Likewise, one that has the file at this path, if there is such a file. */
static struct served_format *served_for(struct request *request, const struct format *format,
                                        const struct snapshot *snapshot, const char *path)
{
    struct map *needed = atlases_needed(format, snapshot, path);
    struct served_format *served = served_with(request, format, snapshot, needed);
    release(needed);
    const struct served_file *file =
        served && served->put_off ? map_get(served->files, path) : NULL;
    if (!file || !file->text || file->is_of_one_atlas)
        return served;
    /* A text for the whole profile may be named as an atlas's would be. */
    release(served);
    return served_with(request, format, snapshot, snapshot->atlases);
}

static enum outcome reply_listing(struct request *request, const struct served_format *served)
{
    if (!request->is_aside)
        return OUTCOME_SLOW;
    json_t *files = json_array();
    MAP_EACH (entry, served->files)
        json_array_append_new(files, json_string(entry->key));
    struct map *problems = NULL;
    problems_collect(&problems, served->problems);
    json_t *errors = describe_problems(problems, SEVERITY_ERROR);
    release(problems);
    const struct snapshot *snapshot = request->snapshot;
    return reply_json(request,
                      json_pack("{ss ss so so}", "revision",
                                revision_text(snapshot->run, snapshot->revision).text, "profile",
                                snapshot->profile.name, "files", files, "errors", errors));
}

static enum outcome reply_file(struct request *request, const struct served_format *served,
                               const char *path)
{
    const struct served_file *file = map_get(served->files, path);
    const struct problem *clash = map_get(served->problems, path);
    if (clash)
        return reply_error(request, MHD_HTTP_CONFLICT, "name_clash", "%s: %s", path,
                           clash->message);
    if (!file && !request->is_aside)
        return OUTCOME_SLOW;
    if (!file)
        return reply_error(request, MHD_HTTP_NOT_FOUND, "unknown_name",
                           "the format %s has no file \"%s\"%s", served->name, path,
                           nearest_key(served->files, path).text);
    if (!file->text)
        return reply_object(request, (struct object_name){ file->id, file->extension.text }, false);
    return reply(request, text_representation(retain(file->text), web_type_of(path), file->id));
}

/* What a draft lacks may still come, so the request goes on waiting. */
static enum outcome reply_from_draft(struct request *request, const struct format *format,
                                     const char *path)
{
    struct map *atlases = atlases_that_may_have(path);
    struct snapshot *draft = request_draft(request, atlases);
    struct served_format *served = draft ? served_for(request, format, draft, path) : NULL;
    const struct served_file *file = served ? map_get(served->files, path) : NULL;
    enum outcome outcome = draft && !served ? OUTCOME_SLOW : OUTCOME_WAITING;
    if (file && file->is_of_one_atlas)
        outcome = reply_file(request, served, path);
    release(served);
    release(draft);
    release(atlases);
    return outcome;
}

enum outcome route_format(struct request *request, const struct format *format, const char *path)
{
    struct digest id;
    if (digest_parse(path, &id) && object_id_is_genuine(id)) {
        struct object_name name = { id, path + DIGEST_HEX_LENGTH };
        /* One from an earlier run may come again with the first snapshot. */
        return request->snapshot || objects_have(engine_objects(request->server->engine), id)
                   ? reply_named_object(request, name)
                   : OUTCOME_WAITING;
    }
    if (!request->snapshot)
        return reply_from_draft(request, format, path);
    struct served_format *served = served_for(request, format, request->snapshot, path);
    if (!served)
        return OUTCOME_SLOW;
    enum outcome outcome =
        *path ? reply_file(request, served, path) : reply_listing(request, served);
    release(served);
    return outcome;
}
