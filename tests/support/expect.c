#include "tests/support/expect.h"

const char *atlas_of(const char *name)
{
    const char *slash = strchr(name, '/');
    return slash ? text_of("%.*s", (int)(slash - name), name) : "main";
}

json_t *frame_of(json_t *manifest, const char *name)
{
    return manifest_frame(manifest, atlas_of(name), name);
}

json_t *page_of(json_t *manifest, const char *name)
{
    return manifest_page_of(manifest, atlas_of(name), name);
}

const char *frame_names(json_t *manifest)
{
    json_t *all = keep_json(json_object());
    const char *name;
    json_t *member;
    json_object_foreach (json_at(manifest, "atlases"), name, member)
        json_object_update(all, json_at(member, "frames"));

    const char *names = "";
    json_t *sorted = parse_json(json_text(all));
    json_object_foreach (sorted, name, member)
        names = text_of("%s%s%s", names, *names ? " " : "", name);
    return names;
}

json_t *error_for(json_t *manifest, const char *path)
{
    size_t index;
    json_t *error;
    json_array_foreach (json_at(manifest, "errors"), index, error) {
        const char *named = json_string_value(json_at(error, "path"));
        if (named && strcmp(named, path) == 0)
            return error;
    }
    return NULL;
}

void assert_no_errors(json_t *manifest)
{
    json_t *errors = json_at(manifest, "errors");
    ck_assert_msg(json_array_size(errors) == 0, "errors: %.2000s", json_text(errors));
}

void assert_served(struct daemon *atlasd, const char *name, struct picture picture)
{
    json_t *manifest = daemon_manifest(atlasd, "full");
    ck_assert_msg(
        picture_looks_equal(served_frame(atlasd, manifest, atlas_of(name), name), picture),
        "%s has other pixels", name);
}

json_int_t work_done(struct daemon *atlasd, const char *counter)
{
    json_t *count = json_at(http_json(atlasd, "/v1/status"), "work", counter);
    ck_assert_msg(json_is_integer(count), "/v1/status has no work.%s", counter);
    return json_integer_value(count);
}

const char *revision_of(json_t *manifest_or_event)
{
    const char *revision = json_string_value(json_at(manifest_or_event, "revision"));
    ck_assert_ptr_nonnull(revision);
    return revision;
}

struct events *follow_full(struct daemon *atlasd, json_t **manifest)
{
    *manifest = daemon_manifest(atlasd, "full");
    return events_open(atlasd, text_of("/v1/p/full/events?since=%s", revision_of(*manifest)), NULL);
}
