#include "tests/bench/pages.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "tests/bench/tools.h"

double pages_build(const struct bench *bench, struct pages_build build)
{
    char *asked[PROFILE_COUNT] = { 0 };
    const char *arguments[8 + PROFILE_COUNT] = { "build",   build.root, "--out",
                                                 build.out, "--store",  PAGES_STORE };
    const char **next = arguments + 6;
    for (int i = 0; build.profiles[i]; i++)
        *next++ = asked[i] = xformat("--profile=%s%s", build.profiles[i], build.overrides);
    *next = build.option;
    remove_tree(build.out);
    struct process process = atlasd_start(bench, arguments);
    double seconds = process_finish(&process).seconds;
    for (int i = 0; i < PROFILE_COUNT; i++)
        free(asked[i]);
    return seconds;
}

double pages_build_cold(const struct bench *bench, struct pages_build build, int runs)
{
    double seconds[MOST_RUNS];
    for (int run = 0; run < runs; run++) {
        remove_tree(PAGES_STORE);
        seconds[run] = pages_build(bench, build);
    }
    return percentile(seconds, runs, 50);
}

static void add_pages(struct pages *pages, const char *manifest_path, int profile)
{
    json_t *manifest = read_json(manifest_path), *atlas, *page;
    int folder_length = (int)(strrchr(manifest_path, '/') - manifest_path);
    const char *name;
    size_t i;
    json_object_foreach (json_object_get(manifest, "atlases"), name, atlas) {
        json_array_foreach (json_object_get(atlas, "pages"), i, page) {
            char *path = xformat("%.*s/%s", folder_length, manifest_path,
                                 json_string_value(json_object_get(page, "url")));
            ARRAY_PUSH(pages->at, pages->count,
                       (struct page_file){ path, xstrdup(name), profile, (int)i,
                                           json_incref(json_object_get(atlas, "frames")) });
        }
    }
    json_decref(manifest);
}

struct pages pages_list(const char *out)
{
    struct pages pages = { 0 };
    char *index_path = xformat("%s/index.json", out);
    json_t *index = read_json(index_path), *profile;
    size_t i;
    json_array_foreach (json_object_get(index, "profiles"), i, profile) {
        char *path = xformat("%s/%s", out, json_string_value(json_object_get(profile, "manifest")));
        add_pages(&pages, path, (int)i);
        free(path);
    }
    if (pages.count == 0)
        errx(EXIT_FAILURE, "%s has no page", out);
    json_decref(index);
    free(index_path);
    return pages;
}

void pages_free(struct pages pages)
{
    for (size_t i = 0; i < pages.count; i++) {
        free(pages.at[i].path);
        free(pages.at[i].atlas);
        json_decref(pages.at[i].frames);
    }
    free(pages.at);
}

double file_bytes(const char *path)
{
    struct stat status;
    if (stat(path, &status) < 0)
        err(EXIT_FAILURE, "%s", path);
    return (double)status.st_size;
}

static struct picture decode(const char *path)
{
    const char *extension = strrchr(path, '.'), *png = "decoded.png";
    if (strcmp(extension, ".png") == 0)
        return picture_read(path);
    const char *webp[] = { "dwebp", "-quiet", path, "-o", png, NULL };
    const char *avif[] = { "avifdec", "--depth", "8", "--png-compress", "0", path, png, NULL };
    struct process process = process_start(strcmp(extension, ".webp") == 0 ? webp : avif);
    process_finish(&process);
    return picture_read(png);
}

struct tally tally_of(const char *original, const char *copy)
{
    struct picture before = picture_read(original), after = decode(copy);
    if (!size_equal(before.size, after.size))
        errx(EXIT_FAILURE, "%s has another size than %s", copy, original);
    struct tally tally = { .bytes = file_bytes(copy) };
    for (size_t i = 0; i < (size_t)before.size.width * before.size.height; i++) {
        const uint8_t *a = before.pixels + 4 * i, *b = after.pixels + 4 * i;
        if (a[3] || b[3]) {
            tally.squares += squared_error(a, b, 4);
            tally.samples += 4;
        }
    }
    free(before.pixels);
    free(after.pixels);
    return tally;
}

void tally_add(struct tally *sum, struct tally more)
{
    sum->bytes += more.bytes;
    sum->squares += more.squares;
    sum->samples += more.samples;
}

double tally_psnr(struct tally tally)
{
    if (tally.squares == 0)
        return LOSSLESS_PSNR;
    return MIN(10 * log10(255.0 * 255.0 * tally.samples / tally.squares), LOSSLESS_PSNR);
}
