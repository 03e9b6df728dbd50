/* One program for all targets: fuzzer --target=NAME [--seeds=FOLDER] [libFuzzer's arguments]
 * --seeds first writes the target's made seeds there. With no target, it lists them. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct target {
    const char *name;
    fuzz_target *run;
    void (*seed)(void);
} targets[] = {
    { "replies", fuzz_replies, seed_replies },
    { "http", fuzz_http, NULL },
    { "urls", fuzz_urls, NULL },
    { "aseprite", fuzz_aseprite, seed_aseprite },
    { "psd", fuzz_psd, seed_psd },
    { "krita", fuzz_krita, seed_krita },
    { "openraster", fuzz_openraster, seed_openraster },
    { "fonts", fuzz_fonts, seed_fonts },
    { "sheets", fuzz_sheets, seed_sheets },
    { "tiled", fuzz_tiled, NULL },
    { "spine", fuzz_spine, NULL },
    { "ldtk", fuzz_ldtk, NULL },
    { "png", fuzz_png, seed_png },
    { "pictures", fuzz_pictures, seed_pictures },
    { "config", fuzz_config, NULL },
    { "edits", fuzz_edits, NULL },
    { "tps", fuzz_tps, NULL },
    { "rules", fuzz_rules, NULL },
    { "small", fuzz_small, seed_small },
    { "pvr", fuzz_pvr, seed_pvr },
    { "containers", fuzz_containers, seed_containers },
    { "content", fuzz_content, NULL },
    { "profile", fuzz_profile, NULL },
};

static const struct target *chosen;
static const char *seed_folder;

void fuzz_fail(const char *promise, const char *file, int line)
{
    fprintf(stderr, "%s:%d: broken promise: %s\n", file, line, promise);
    abort();
}

void seed_save(struct buffer *seed)
{
    static int count;
    struct error err;
    char *path = xformat("%s/made-%d", seed_folder, ++count);
    REQUIRE(file_write(path, buffer_bytes(seed), &err));
    free(path);
    buffer_free(seed);
}

static const char *option(char **arguments, const char *prefix)
{
    for (; *arguments; arguments++)
        if (strncmp(*arguments, prefix, strlen(prefix)) == 0)
            return *arguments + strlen(prefix);
    return NULL;
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    const char *name = option(*arguments, "--target=");
    for (size_t i = 0; i < ARRAY_LEN(targets); i++) {
        if (!name)
            puts(targets[i].name);
        else if (strcmp(name, targets[i].name) == 0)
            chosen = &targets[i];
    }
    if (!chosen) {
        if (name)
            fprintf(stderr, "There is no target \"%s\"\n", name);
        exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    json_object_seed(1);
    seed_folder = option(*arguments, "--seeds=");
    if (seed_folder && chosen->seed)
        chosen->seed();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer input = copy_of((struct bytes){ data, size });
    chosen->run(buffer_bytes(&input));
    buffer_free(&input);
    return 0;
}
