#include "tests/support/watcher.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"

struct watch *watch;
const char *roots[2];
struct map *known;
int sightings;

static bool ignores(const char *name, bool is_folder)
{
    return name[0] == '.' || (is_folder && strcmp(name, "node_modules") == 0);
}

static void note(void *context, const struct sighting *sighting)
{
    (void)context;
    sightings++;
    const char *key = text_of("%s%s", sighting->root ? "2:" : "", sighting->path);
    if (sighting->kind == SIGHTING_GONE) {
        ck_assert_msg(map_find(known, key), "%s is gone, but was never there", key);
        map_remove(&known, key);
    } else if (sighting->kind == SIGHTING_PROBLEM) {
        map_give(&known, key, shared_text(text_of("!%s", sighting->problem)));
    } else {
        ck_assert_str_eq(keep(realpath(sighting->location, NULL)), sighting->location);
        const char *text = read_file(sighting->location).data;
        map_give(&known, key, shared_text(text_of("%.*s", (int)strcspn(text, "\n"), text)));
    }
}

const char *beliefs(void)
{
    const char *all = "";
    MAP_EACH (entry, known) {
        const char *value = entry->value;
        all = text_of("%s%s%s%s%s", all, *all ? " " : "", entry->key, *value == '!' ? "!" : "=",
                      *value == '!' ? "" : value);
    }
    return all;
}

void assert_problem(const char *path, const char *words)
{
    const char *value = map_get(known, path);
    ck_assert_msg(value && *value == '!' && strstr(value, words), "%s: %s", path, value);
}

static const char *absolute(const char *path)
{
    return text_of("%s/%s", (char *)keep(realpath(".", NULL)), path);
}

void in_art(const char *script)
{
    must_run(text_of("set -e; mkdir -p art; cd art; %s", script));
}

void start(enum watch_mode mode, const char *second_root)
{
    static const char *excluded;
    clock_set_steady(SECOND);
    excluded = absolute("art/out");
    roots[0] = absolute("art");
    roots[1] = second_root ? absolute(second_root) : NULL;
    watch = watch_open(&(struct watch_options){ .mode = mode,
                                                .roots = roots,
                                                .root_count = second_root ? 2 : 1,
                                                .excluded = &excluded,
                                                .excluded_count = 1,
                                                .ignores = ignores,
                                                .report = note });
}

void stop(void)
{
    watch_close(watch);
    map_clear(&known);
}
