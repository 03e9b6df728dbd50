/* The rows about very long texts: a rule for every sprite, and a huge map. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "tests/bench/generated.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"

enum { FEW_RULES = 800, MANY_RULES = 8000, MAP_SIDE = 5016 };

static FILE *create(const char *path)
{
    FILE *file = fopen(path, "we");
    if (!file)
        err(EXIT_FAILURE, "%s", path);
    return file;
}

static void finish(FILE *file)
{
    if (fclose(file) != 0)
        err(EXIT_FAILURE, "cannot write a text");
}

/* They take turns to pick by path, by name, by a wildcard and by realrect. */
static double build_with_rules(const struct bench *bench, int count)
{
    project_enter();
    uint64_t seed = 1;
    write_text(ART "/resize.data", "");
    FILE *rules = create(ART "/resize.data");
    for (int i = 0; i < count; i++) {
        char *path = xformat(ART "/set%d/thing%dx.png", i / SPRITES_A_FOLDER, i);
        sprite_write(path, &seed, (struct size){ 16, 16 });
        if (i % 4 == 0)
            fprintf(rules, "glob=%s:trim=no\n", path + strlen(ART "/"));
        else if (i % 4 == 3)
            fprintf(rules, "realrect=thing%dx,1,9,9,1\n", i);
        else
            fprintf(rules, "glob=thing%dx.%s:trim=no\n", i, i % 4 == 1 ? "png" : "*");
        free(path);
    }
    finish(rules);
    double seconds[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++)
        seconds[run] = build_cold(bench, "full").seconds;
    project_leave();
    return percentile(seconds, bench->runs, 50);
}

static void measure_rules(const struct bench *bench)
{
    warnx("rules");
    double few = build_with_rules(bench, FEW_RULES);
    table_add(bench,
              (struct row){ UNIT_BRIEF,
                            { build_with_rules(bench, MANY_RULES) },
                            1.25 * few * MANY_RULES / FEW_RULES,
                            "linear, and a quarter" },
              "Cold build with %d rules over as many files, against %d", MANY_RULES, FEW_RULES);
}

/* Gives its size. */
static double write_map(bool is_json)
{
    FILE *map = create(is_json ? ART "/world.tmj" : ART "/world.tmx");
    if (is_json)
        fputs("{\"type\":\"map\",\"orientation\":\"orthogonal\",\"tilewidth\":16,\"tileheight\":16,"
              "\"tilesets\":[{\"firstgid\":1,\"tilewidth\":16,\"tileheight\":16,"
              "\"image\":\"tiles.png\"}],\"layers\":[{\"type\":\"tilelayer\",\"data\":[",
              map);
    else
        fputs("<map orientation='orthogonal' tilewidth='16' tileheight='16'>"
              "<tileset firstgid='1' tilewidth='16' tileheight='16'><image source='tiles.png'/>"
              "</tileset><layer><data encoding='csv'>",
              map);
    uint64_t seed = 1;
    for (int i = 1; i < MAP_SIDE * MAP_SIDE; i++)
        fprintf(map, "%d,%s", random_between(&seed, 10, 64), i % MAP_SIDE ? "" : "\n");
    fputs(is_json ? "1]}]}\n" : "1</data></layer></map>\n", map);
    double size = (double)ftell(map);
    finish(map);
    return size;
}

static void measure_map(const struct bench *bench, bool is_json)
{
    warnx("map");
    project_enter();
    sprite_write(ART "/tiles.png", &(uint64_t){ 1 }, (struct size){ 128, 128 });
    double size = write_map(is_json);
    struct cost cost = build_cold(bench, "half");
    project_leave();
    table_add(bench, (struct row){ UNIT_MEMORY, { cost.peak_bytes }, 5 * size, "5x the file" },
              "Peak memory to rescale a %.0f MiB map in %s", size / MEBIBYTE,
              is_json ? "JSON" : "XML");
}

static void run_texts(const struct bench *bench)
{
    if (row_is_wanted(bench, "rules"))
        measure_rules(bench);
    for (int is_json = 0; is_json < 2 && row_is_wanted(bench, "map"); is_json++)
        measure_map(bench, is_json);
}

const struct group texts_group = { (const char *const[]){ "rules", "map", NULL }, run_texts };
