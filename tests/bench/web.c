/* The rows about a PixiJS game under Vite. peers/web.js takes the samples. */
#include <err.h>
#include <stdlib.h>

#include "tests/bench/saves.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"

#define VERSIONS "versions"

enum { TOOLS = ASSETPACK + 1 };

static const struct {
    const char *key, *title;
    enum unit unit;
} figures[] = {
    { "cold-start", "Dev start, with no cache", UNIT_SECONDS },
    { "start", "Dev start, again", UNIT_SECONDS },
    { "save", "Save to screen", UNIT_BRIEF },
    { "build", "Production build, with no cache", UNIT_SECONDS },
    { "bytes", "Bytes downloaded", UNIT_BYTES },
    { "auto-build", "Production build with `auto`", UNIT_SECONDS },
    { "auto-bytes", "Bytes downloaded with `auto`", UNIT_BYTES },
};

static void write_versions(const char *sprite, int count)
{
    struct version *versions = versions_of_png(sprite, count);
    remove_tree(VERSIONS);
    for (int i = 0; i < count; i++) {
        char *path = xformat(VERSIONS "/%d.png", i);
        write_whole(path, buffer_bytes(&versions[i].file));
        free(path);
    }
    versions_free(versions, count);
}

/* Gives each figure's median, by its key. */
static json_t *measure(const struct bench *bench, enum tool tool, const char *sprite)
{
    warnx("%s: a game under Vite", tool_names[tool]);
    write_versions(sprite, tool == ATLASD ? bench->saves : bench->runs);
    char *program = xformat("%s/bench-peers/web.js", bench->build_dir);
    char *runs = xformat("%d", bench->runs);
    struct process process = process_start(
        (const char *[]){ "node", program, tool_names[tool], ART, sprite, VERSIONS, runs, NULL });
    char *text = process_await(&process, "medians ");
    process_finish(&process);
    json_t *medians = json_loads(text, 0, NULL);
    if (!medians)
        errx(EXIT_FAILURE, "%s gave no JSON", program);
    free(text);
    free(runs);
    free(program);
    return medians;
}

static void run_web(const struct bench *bench)
{
    if (!bench->rows[0]) {
        warnx("the rows for Vite are left out: `etc/run bench vite` packs the plugin for them");
        return;
    }
    json_t *medians[TOOLS] = { 0 };
    for (int tool = 0; tool < MIN(bench->tool_count, TOOLS); tool++)
        medians[tool] = measure(bench, tool, find_small_sprite(bench)->path);
    for (size_t i = 0; i < ARRAY_LEN(figures); i++) {
        struct row row = { .unit = figures[i].unit };
        for (int tool = 0; tool < TOOLS; tool++)
            row.figures[tool] = json_number_value(json_object_get(medians[tool], figures[i].key));
        table_add(bench, row, "%s", figures[i].title);
    }
    for (int tool = 0; tool < TOOLS; tool++)
        json_decref(medians[tool]);
}

const struct group web_group = { (const char *const[]){ "vite", NULL }, run_web };
