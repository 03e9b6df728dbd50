#include "http/edits.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "http/access.h"
#include "http/reply.h"
#include "project/names.h"
#include "publish/describe.h"
#include "publish/edits.h"

bool is_edits_path(const char *path)
{
    const char *slash = has_prefix(path, "/v1/p/") ? strchr(path + strlen("/v1/p/"), '/') : NULL;
    return slash && strcmp(slash, "/edits") == 0;
}

static bool allows_saving(const struct engine_state *state)
{
    return state->config->edit && state->config_path;
}

static enum outcome reply_list(struct request *request, const struct engine_state *state)
{
    json_t *answer = json_pack("{sb sb ss so}", "edit", allows_saving(state), "has_token",
                               request->credential == CREDENTIAL_TOKEN, "file", EDITS_NAME, "edits",
                               edits_describe(request->snapshot));
    json_t *errors = describe_problems(state->problems, SEVERITY_ERROR);
    for (size_t i = 0; i < json_array_size(errors); i++) {
        json_t *error = json_array_get(errors, i);
        if (strcmp(json_string_value(json_object_get(error, "path")), EDITS_NAME) == 0)
            json_object_set(answer, "error", error);
    }
    json_decref(errors);
    return reply_json(request, answer);
}

/* Takes over `undo`, which is NULL if nothing was saved. */
static json_t *answer_for(const struct map *changes, json_t *undo)
{
    json_t *rules = json_array();
    MAP_EACH (entry, changes) {
        const struct edit_change *change = entry->value;
        char *rule = json_is_null(change->value) ? NULL : edit_change_rule(change);
        if (rule)
            json_array_append_new(rules, json_string(rule));
        free(rule);
    }
    return json_pack("{sb so so*}", "saved", undo != NULL, "rules", rules, "undo", undo);
}

static size_t largest_file(void)
{
    return (size_t)(source_settings.max_mebibytes * MEBIBYTE);
}

/* One that is not there is empty. A symlink is refused. */
static bool read_edits(const char *config_path, struct buffer *text, struct error *err)
{
    char *path = edits_path_for(config_path);
    struct stamp stamp;
    int fd = file_open_location(path, FS_READ, &stamp, err);
    free(path);
    if (fd < 0)
        return err->code == ENOENT ||
               (err->code == ELOOP && error_set(err, 0, "is a symlink, which is never written"));
    bool ok = (size_t)stamp.size <= largest_file()
                  ? file_read_stream(fd, stamp.size, text, err)
                  : error_set(err, 0, "is larger than the limit of %d MiB",
                              source_settings.max_mebibytes);
    fs_close(fd);
    return ok;
}

/* With the last edit, the file goes too, so that undoing all leaves nothing to commit. */
static bool write_edits(const char *config_path, struct bytes text, struct error *err)
{
    char *path = path_folder(config_path);
    int folder = fs_open(FS_CWD, path, FS_FOLDER | FS_NO_SYMLINKS);
    bool ok = folder < 0 ? error_set(err, errno, "cannot be written")
              : text.size
                  ? file_write_at(folder, EDITS_NAME, text, err)
                  : fs_remove(folder, EDITS_NAME) || error_set(err, errno, "cannot be removed");
    fs_close(folder);
    free(path);
    return ok;
}

static enum outcome refuse_file(struct request *request, const struct error *err)
{
    char *place = err->line ? xformat(EDITS_NAME ":%d", err->line) : xstrdup(EDITS_NAME);
    enum outcome outcome = reply_error(request, MHD_HTTP_CONFLICT, "broken_edits",
                                       "%s: %s. It is left as it is", place, err->message);
    free(place);
    return outcome;
}

static enum outcome refuse_edit(struct request *request, const struct error *err)
{
    return err->code == ENOENT
               ? reply_error(request, MHD_HTTP_NOT_FOUND, "unknown_frame", "%s", err->message)
               : reply_error(request, MHD_HTTP_BAD_REQUEST, "bad_edit", "%s", err->message);
}

/* Gives the way back, or NULL once it has answered with a refusal. The file is read afresh, since a
 * hand may have changed it a moment ago. */
static json_t *rewrite(struct request *request, const char *config_path, const struct map *changes,
                       enum outcome *refusal)
{
    struct buffer old = { 0 }, new = { 0 };
    struct error err;
    json_t *undo = NULL;
    lock_take(&request->server->edits_lock);
    enum edits_outcome outcome = read_edits(config_path, &old, &err)
                                     ? edits_rewrite(buffer_bytes(&old), changes, &new, &err)
                                     : EDITS_BROKEN;
    if (outcome == EDITS_APPLIED && (new.size <= largest_file() ||
                                     error_set(&err, 0, "the edits would pass the limit of %d MiB",
                                               source_settings.max_mebibytes)))
        undo = edit_request_undoing(changes, &err);
    bool has_failed = json_array_size(json_object_get(undo, "changes")) &&
                      !write_edits(config_path, buffer_bytes(&new), &err);
    lock_drop(&request->server->edits_lock);
    buffer_free(&old);
    buffer_free(&new);
    if (undo && !has_failed)
        return undo;

    json_decref(undo);
    if (has_failed)
        *refusal = reply_error(request, MHD_HTTP_INTERNAL_SERVER_ERROR, "not_saved",
                               EDITS_NAME " %s", err.message);
    else if (outcome == EDITS_BROKEN)
        *refusal = refuse_file(request, &err);
    else if (outcome == EDITS_CONFLICT)
        *refusal = reply_error(request, MHD_HTTP_CONFLICT, "edit_conflict", "%s", err.message);
    else
        *refusal = refuse_edit(request, &err);
    return NULL;
}

static enum outcome reply_when_published(struct request *request)
{
    return request_has_synced(request) ? reply_json(request, json_incref(request->held))
                                       : OUTCOME_WAITING;
}

static enum outcome carry_out(struct request *request, const struct engine_state *state,
                              struct edit_request *edit)
{
    bool saves = edit->saves && allows_saving(state);
    if (saves && request->credential != CREDENTIAL_TOKEN)
        return access_ask_for_token(request,
                                    "the token is missing or wrong; saving always needs it");
    if (saves && !access_is_own_origin(request))
        return reply_error(request, MHD_HTTP_FORBIDDEN, "bad_origin",
                           "only the daemon's own pages may save; Origin must name its Host");
    struct error err;
    for (size_t i = 0; i < edit->wish_count; i++)
        if (!edits_for_wish(&edit->changes, request->snapshot, &edit->wishes[i], &err))
            return refuse_edit(request, &err);
    if (!saves)
        return reply_json(request, answer_for(edit->changes, NULL));

    enum outcome refusal = OUTCOME_BROKEN;
    json_t *undo = rewrite(request, state->config_path, edit->changes, &refusal);
    if (!undo)
        return refusal;
    request->held = answer_for(edit->changes, undo);
    return reply_when_published(request);
}

static enum outcome take_edit(struct request *request, const struct engine_state *state)
{
    struct edit_request edit;
    struct error err;
    enum outcome outcome = edit_request_read(&edit, buffer_bytes(&request->body), &err)
                               ? carry_out(request, state, &edit)
                               : refuse_edit(request, &err);
    edit_request_free(&edit);
    return outcome;
}

enum outcome route_edits(struct request *request, const char *rest)
{
    (void)rest;
    if (request->held)
        return reply_when_published(request);
    if (!request->is_aside)
        return OUTCOME_SLOW;
    struct engine_state *state = engine_state(request->server->engine);
    enum outcome outcome =
        request->is_post ? take_edit(request, state) : reply_list(request, state);
    release(state);
    return outcome;
}
