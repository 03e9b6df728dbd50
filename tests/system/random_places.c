/* For seeded trees of mixed files, with the output and the store placed above, inside or beside the
 * roots: no byte under a root changes, and each reference in the output resolves. */
#include <unistd.h>

#include "tests/support/expect.h"

#define PICK(seed, array) (array)[random_below(seed, sizeof(array) / sizeof(const char *))]
enum { SEEDS = 24, BUILDS = 4, FILES = 10 };

/* Names that the output and the store use too. */
static const char *const root_names[] = { "art", "pixi", "objects", "full", "phaser/src" };
static const char *const folder_names[] = { "ui", "sounds", "objects", "full/native", "levels" };
static const char *const formats[] = { "native", "native,pixi", "pixi --suffix", "phaser,libgdx",
                                       "native,phaser --suffix" };

/* Each names the picture that goes between its two parts. */
static const struct {
    const char *extension, *before, *after;
} namers[] = {
    { "atlas", "\n", "\nsize: 12,12\nformat: RGBA8888\nbone\n  xy: 0, 0\n  size: 4, 4\n" },
    { "tmj", "{\"type\": \"map\", \"tilesets\": [{\"image\": \"", "\"}]}" },
    { "ldtk", "{\"defs\": {\"tilesets\": [{\"relPath\": \"", "\"}]}}" },
    { "lua", "local sky = love.graphics.newImage(\"", "\")\n" },
};

struct tree {
    const char *roots[2];
    int root_count;
    json_t *named; /* By the path of each text, that of its picture. */
};

static void plant(struct tree *tree, const char *root, uint64_t *seed)
{
    for (int i = 0; i < FILES; i++) {
        const char *folder = PICK(seed, folder_names);
        const char *stem = text_of("item%d%c", tree->root_count, 'a' + i);
        const char *path = text_of("%s/%s", folder, stem);
        int kind = i ? random_below(seed, 4) : 0;
        if (kind < 2)
            save_sprite(text_of("%s/%s.png", root, path), *seed, 12, 12);
        else
            write_text(text_of("%s/%s.%s", root, path, kind == 2 ? "ogg" : "bin"), "same bytes");
        if (kind != 1)
            continue;
        int namer = random_below(seed, COUNT_OF(namers));
        const char *text = text_of("%s_user.%s", path, namers[namer].extension);
        write_text(text_of("%s/%s", root, text),
                   text_of("%s%s.png%s", namers[namer].before, stem, namers[namer].after));
        json_object_set_new(tree->named, text, json_string(text_of("%s.png", path)));
    }
    tree->roots[tree->root_count++] = root;
}

/* Only a folder named `fresh...` is rightly allowed inside a root. */
static const char *choose_place(const struct tree *tree, const char *use, uint64_t *seed)
{
    const char *root = tree->roots[random_below(seed, tree->root_count)];
    const char *const places[] = {
        ".",
        "top",
        "top",
        text_of("%s/..", root),
        root,
        text_of("%s/%s", root, PICK(seed, folder_names)),
        text_of("%s/fresh-%s", root, use),
        text_of("%s/ui/fresh-%s", root, use),
        text_of("top/%s", use),
        text_of("beside/%s", use),
        text_of("beside/%s", use),
        text_of("way/%s", use),
    };
    const char *place = PICK(seed, places);
    bool is_new = strncmp(place, root, strlen(root)) == 0 && !strstr(place, "fresh") &&
                  access(place, F_OK) < 0;
    return is_new ? text_of("%s/fresh-%s", root, use) : place;
}

static const char *state_of(const char *roots)
{
    return must_run(
        text_of("find %s -name 'fresh-*' -prune -o ! -type d -exec cksum {} + | sort", roots));
}

static void assert_resolves(const char *folder, const char *reference)
{
    ck_assert_ptr_nonnull(reference);
    ck_assert_msg(access(text_of("%s/%s", folder, reference), R_OK) == 0, "%s lacks %s", folder,
                  reference);
}

/* Follows each member, at any depth, that names a file. Gives how many there were. */
static int follow_references(const char *folder, json_t *json)
{
    int count = 0;
    const char *key;
    json_t *member;
    for (size_t i = 0; i < json_array_size(json); i++)
        count += follow_references(folder, json_array_get(json, i));
    json_object_foreach (json, key, member) {
        bool is_reference = strcmp(key, "url") == 0 || strcmp(key, "image") == 0;
        if (is_reference)
            assert_resolves(folder, json_string_value(member));
        count += is_reference + follow_references(folder, member);
    }
    return count;
}

static void check_native(const struct tree *tree, const char *folder)
{
    json_t *manifest = built_manifest(folder);
    ck_assert_int_gt(follow_references(folder, manifest), 0);
    const char *text;
    json_t *picture;
    json_object_foreach (tree->named, text, picture) {
        assert_resolves(folder, json_string_value(json_at(manifest, "files", text, "url")));
        assert_resolves(folder, json_string_value(
                                    json_at(manifest, "files", json_string_value(picture), "url")));
    }
}

/* The art has no file at its top, so those there are the sheets. */
static void check_engine_format(const struct tree *tree, const char *folder)
{
    int pages = 0;
    char *sheets = text_of("%s", must_run(text_of("find %s -maxdepth 1 -name '*.json' ! -name "
                                                  "index.json -o -name '*.atlas' ! -name 'item*'",
                                                  folder)));
    for (const char *sheet; *(sheet = strsep(&sheets, "\n"));) {
        char *text = read_file(sheet).data;
        if (*text == '{') {
            pages += follow_references(folder, parse_json(text));
        } else {
            assert_resolves(folder, strtok(text, "\n"));
            pages++;
        }
    }
    ck_assert_int_gt(pages, 0);
    const char *text;
    json_t *picture;
    json_object_foreach (tree->named, text, picture) {
        assert_resolves(folder, text);
        assert_resolves(folder, json_string_value(picture));
    }
}

static void check_output(const struct tree *tree, const char *out)
{
    json_t *profiles =
        json_at(parse_json(read_file(text_of("%s/index.json", out)).data), "profiles");
    ck_assert_uint_eq(json_array_size(profiles), 1);
    const char *format;
    json_t *folder;
    json_object_foreach (json_at(json_array_get(profiles, 0), "formats"), format, folder) {
        const char *path = text_of("%s/%s", out, json_string_value(folder));
        if (strcmp(format, "native") == 0)
            check_native(tree, path);
        else
            check_engine_format(tree, path);
    }
}

START_TEST(no_place_harms_the_art_and_what_is_built_is_whole)
{
    uint64_t seed = 1000 + _i;
    struct tree tree = { .named = parse_json("{}") };
    plant(&tree, text_of("top/%s", PICK(&seed, root_names)), &seed);
    if (random_below(&seed, 2))
        plant(&tree, "top/shared", &seed);
    const char *roots = text_of("%s %s", tree.roots[0], tree.root_count > 1 ? tree.roots[1] : "");
    must_run("ln -s top way");
    const char *before = state_of(roots);

    const char *out = NULL;
    for (int i = 0; i <= BUILDS; i++) {
        /* Every other build has what the last one left to clear away. The final one must work. */
        bool is_safe = i == BUILDS;
        out = is_safe ? "safe" : i % 2 ? out : choose_place(&tree, "out", &seed);
        const char *command =
            text_of("atlasd build %s --profile %s --format %s --out %s --store %s", roots,
                    random_below(&seed, 2) ? "full" : "half", PICK(&seed, formats), out,
                    is_safe ? "safe-store" : choose_place(&tree, "store", &seed));
        struct outcome outcome = run(command);
        ck_assert_msg(strcmp(state_of(roots), before) == 0, "%s changed the art", command);
        ck_assert_msg(outcome.status == 0 || (!is_safe && outcome.status == 2), "%s: %d: %s",
                      command, outcome.status, outcome.err);
        if (outcome.status == 0)
            check_output(&tree, out);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_place_harms_the_art_and_what_is_built_is_whole, 0, SEEDS);
}
