/* Real Photoshop files: the flattened picture against psd-tools, and the layers against that. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "source/psd/tree.h"
#include "source/source.h"
#include "tests/support/daemon.h"
#include "tests/unit/image_fixtures.h"

#define PYTHON "/usr/bin/python3" /* Debian's, which sees its packages. */

enum {
    FLATTENED_TOLERANCE = 2,
    LAYERS_TOLERANCE = 3,
    DEEP_LAB_TOLERANCE = 8, /* Pillow has only 8 bits for Lab, whose steps are large in sRGB. */
};

struct tally {
    int equal, unreadable, drawn, refused, wrong;
};

/* Colour counts for as much as it shows. */
static int seen_distance(const struct image *a, const struct image *b)
{
    ck_assert(a->width == b->width && a->height == b->height);
    int most = 0;
    for (size_t i = 0; i < a->stride * a->height; i++) {
        int first = a->pixels[i] * (i % 4 == 3 ? 255 : a->pixels[i | 3]);
        int second = b->pixels[i] * (i % 4 == 3 ? 255 : b->pixels[i | 3]);
        most = MAX(most, (abs(first - second) + 127) / 255);
    }
    return most;
}

static void judge(const char *path, const char *what, int distance, int tolerance, int *right,
                  struct tally *tally)
{
    ++*(distance <= tolerance ? right : &tally->wrong);
    if (distance > 1)
        printf("%s: %s off by %d\n", path, what, distance);
}

static void check_layers(const char *path, struct bytes bytes, const struct image *flattened,
                         struct tally *tally)
{
    struct psd file;
    struct layer_tree tree;
    struct image drawn;
    struct error err;
    ck_assert(psd_read(bytes, &file, &err));
    ck_assert_msg(psd_tree_read(&file, false, &tree, &err), "%s: %s", path, err.message);
    if (layer_tree_flatten(&tree, &drawn, &err)) {
        judge(path, "layers", seen_distance(&drawn, flattened), LAYERS_TOLERANCE, &tally->drawn,
              tally);
        image_free(&drawn);
    } else {
        printf("%s: %s\n", path, err.message);
        ck_assert(strstr(err.message, "layer \"") && !strstr(err.message, "cannot be read"));
        tally->refused++;
    }
    psd_tree_free(&tree);
}

static void check_file(const char *path, const char *reference, struct tally *tally)
{
    struct buffer bytes = contents_of(path);
    struct source_input input = { .name = path,
                                  .bytes = buffer_bytes(&bytes),
                                  .facts = &(struct facts){ .kind = &source_psd },
                                  .keeps_colours = true };
    struct image flattened;
    struct error err = { 0 };
    bool is_read = source_decode(&input, &flattened, &err);
    ck_assert_msg(is_read == (access(reference, F_OK) == 0), "%s: %s", path, err.message);
    if (is_read) {
        struct buffer png = contents_of(reference);
        struct image wanted = decoded(buffer_bytes(&png));
        judge(path, "flattened", seen_distance(&flattened, &wanted),
              strstr(path, "16bit_lab") ? DEEP_LAB_TOLERANCE : FLATTENED_TOLERANCE, &tally->equal,
              tally);
        check_layers(path, input.bytes, &flattened, tally);
        image_free(&wanted);
        image_free(&flattened);
        buffer_free(&png);
    } else {
        puts(err.message);
        tally->unreadable++;
    }
    buffer_free(&bytes);
}

START_TEST(each_file_is_as_photoshop_drew_it_or_is_refused)
{
    char *paths = text_of(
        "%s", must_run(text_of(PYTHON " \"$ATLASD_SOURCE_DIR/tests/system/psd_reference.py\" '%s'",
                               corpus_path("psd"))));
    struct tally tally = { 0 };
    int number = 0;
    for (const char *path = strtok(paths, "\n"); path; path = strtok(NULL, "\n"))
        check_file(path, text_of("%d.png", number++), &tally);
    printf("flattened: %d equal, %d unreadable; layers: %d drawn, %d refused\n", tally.equal,
           tally.unreadable, tally.drawn, tally.refused);
    fflush(stdout);
    ck_assert_int_eq(tally.wrong, 0);
    ck_assert_int_gt(tally.drawn, 2 * tally.refused);
}
END_TEST

void add_tests(TCase *tests)
{
    if (!corpus_path("psd"))
        return;
    if (access("/usr/lib/python3/dist-packages/psd_tools", F_OK) == 0)
        tcase_add_test(tests, each_file_is_as_photoshop_drew_it_or_is_refused);
    else
        puts("skipped: python3-psd-tools is not installed");
}
