#include "command/last_build.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "publish/describe.h"

void last_build_write(const char *store, const char *out, struct digest fingerprint, json_t *lines,
                      json_t *report, const struct map *problems)
{
    char *text =
        json_text(json_pack("{ss ss sO sO* so}", "fingerprint", digest_hex(fingerprint).text, "out",
                            digest_hex(digest_of(out, strlen(out))).text, "lines", lines, "report",
                            report, "warnings", describe_problems(problems, SEVERITY_WARNING)));
    char *path = xformat("%s/" LAST_BUILD_NAME, store);
    file_write(path, (struct bytes){ (const uint8_t *)text, strlen(text) }, &(struct error){ 0 });
    free(path);
    free(text);
}

bool last_build_read(const char *store, const char *out, struct digest fingerprint,
                     struct last_build *last)
{
    char *path = xformat("%s/" LAST_BUILD_NAME, store);
    json_t *json = json_load_file(path, 0, NULL);
    free(path);
    const char *stated = json_string_value(json_object_get(json, "fingerprint"));
    /* A report has the sizes of one folder's files. The rest is true of any. */
    const char *measured = json_string_value(json_object_get(json, "out"));
    if (!measured || strcmp(measured, digest_hex(digest_of(out, strlen(out))).text) != 0)
        json_object_del(json, "report");
    *last = (struct last_build){ .lines = json_incref(json_object_get(json, "lines")),
                                 .report = json_incref(json_object_get(json, "report")) };
    bool ok = stated && strcmp(stated, digest_hex(fingerprint).text) == 0;
    for (size_t i = 0; ok && i < json_array_size(last->lines); i++)
        ok = json_is_string(json_array_get(last->lines, i));

    const json_t *warnings = json_object_get(json, "warnings");
    for (size_t i = 0; ok && i < json_array_size(warnings); i++) {
        struct wire_problem warning;
        char *key = xformat("%zu", i);
        if ((ok = !atlasd_wire_problem_read(json_array_get(warnings, i), &warning)))
            map_give(
                &last->warnings, key,
                problem_new(SEVERITY_WARNING, warning.path, warning.line, "%s", warning.message));
        free(key);
    }
    json_decref(json);
    return ok;
}

void last_build_clear(struct last_build *last)
{
    json_decref(last->lines);
    json_decref(last->report);
    release(last->warnings);
}
