#include "import/import.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "import/layout.h"
#include "import/rules.h"
#include "import/settings.h"
#include "import/sources.h"
#include "project/names.h"
#include "source/source.h"

static void add_text(struct buffer *out, const char *text)
{
    struct error err;
    if (!buffer_append(out, text, strlen(text), &err))
        out_of_memory();
}

/* Takes over the value. */
static void add_json(struct buffer *out, json_t *value)
{
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
    if (!text)
        out_of_memory();
    add_text(out, text);
    free(text);
    json_decref(value);
}

/* With a line for each member, which people can read and compare. */
static void add_lines(struct buffer *out, const char *key, json_t *members)
{
    bool is_array = json_is_array(members);
    add_text(out, ",\n  ");
    add_json(out, json_string(key));
    add_text(out, is_array ? ": [" : ": {");
    const char *before = "\n    ", *name;
    json_t *member;
    for (size_t i = 0; i < json_array_size(members); i++, before = ",\n    ") {
        add_text(out, before);
        add_json(out, json_incref(json_array_get(members, i)));
    }
    json_object_foreach (members, name, member) {
        add_text(out, before);
        add_json(out, json_string(name));
        add_text(out, ": ");
        add_json(out, json_incref(member));
        before = ",\n    ";
    }
    add_text(out, is_array ? "\n  ]" : "\n  }");
}

static char *write_config(json_t *roots, json_t *profiles, json_t *atlases, json_t *rules)
{
    struct buffer out = { 0 };
    add_text(&out, "{\n  \"roots\": ");
    add_json(&out, json_incref(roots));
    /* To TexturePacker, `ok@2x.png` is a sprite like any other. */
    add_text(&out, ",\n  \"variants\": false");
    add_lines(&out, "profiles", profiles);
    add_lines(&out, "atlases", atlases);
    add_lines(&out, "rules", rules);
    char *text = xformat("%.*s\n}\n", (int)out.size, (const char *)out.data);
    buffer_free(&out);
    return text;
}

static bool read_back(struct import *import, const char *here, struct error *err)
{
    struct bytes text = { (const uint8_t *)import->text, strlen(import->text) };
    if (text.size > (size_t)source_settings.max_mebibytes << 20)
        return error_too_large(err,
                               "the config would pass the limit of %d MiB; import fewer "
                               "projects into one",
                               source_settings.max_mebibytes);
    char *path = path_join(here, CONFIG_NAME);
    import->config = config_parse(path, text, err);
    free(path);
    return import->config || error_set(err, 0, "the config would be refused: %s", err->message);
}

static bool blame(const struct tps *tps, struct error *err)
{
    return error_set(err, 0, "%s: %s", tps->name, err->message);
}

bool import_projects(struct tps *projects, size_t count, const char *here, struct import *import,
                     struct error *err)
{
    *import = (struct import){ 0 };
    for (struct tps *tps = projects; tps < projects + count; tps++)
        if (!sources_find(tps, err))
            return blame(tps, err);
    json_t *roots = layout_choose(projects, count, here, err);
    json_t *profiles = json_object(), *atlases = json_object();
    /* Only what a project lists is art. */
    json_t *rules = json_pack("[{sb}]", "ignore", true);
    json_t *later_rules = json_array();
    bool ok = roots;
    for (struct tps *tps = projects; ok && tps < projects + count; tps++) {
        settings_add(tps, atlases, profiles);
        ok = rules_add(tps, rules, later_rules, err) || blame(tps, err);
    }
    if (ok) {
        json_array_extend(rules, later_rules);
        import->text = write_config(roots, profiles, atlases, rules);
        ok = read_back(import, here, err);
    }
    json_decref(later_rules);
    json_decref(rules);
    json_decref(atlases);
    json_decref(profiles);
    json_decref(roots);
    return ok;
}

void import_free(struct import *import)
{
    free(import->text);
    release(import->config);
}
