/* Which files are taken at once where nobody can say whether their writer has finished. */
#include "intake/inspection.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/path.h"
#include "tests/support/art.h"
#include "tests/support/aseprite.h"
#include "tests/support/harness.h"

static struct art_files art_files;
static atomic_size_t reads;

static void start(void)
{
    struct error err;
    struct store *store = store_open(keep(path_absolute("store")), &err);
    ck_assert_ptr_nonnull(store);
    art_files_init(&art_files, store, false);
    clock_set_wall(clock_wall());
}

static void end(void)
{
    struct store *store = art_files.store;
    art_files_clear(&art_files);
    store_close(store);
}

static bool is_taken(const char *path, struct blob content)
{
    write_file(path, content);
    struct inquiry inquiry = { .kind = source_kind_for(path),
                               .path = path,
                               .location = keep(path_absolute(path)),
                               .admission.access = ACCESS_SCREENED,
                               .clues.is_remote = true,
                               .read_count = &reads };
    struct fs_info info;
    ck_assert(fs_info_at(FS_CWD, path, 0, &info));
    clock_set_wall(info.stamp.ctime + MILLISECOND);
    enum skip skip;
    struct error err;
    struct art_file *file = inspect_file(&art_files, &inquiry, &skip, &err);
    bool was_taken = file;
    release(file);
    ck_assert_int_eq(skip, was_taken ? SKIP_NONE : SKIP_BEING_WRITTEN);
    return was_taken;
}

static const struct {
    const char *path, *text;
} files[] = {
    { "a.png", NULL },
    { "a.jpg", NULL },
    { "a.aseprite", NULL },
    { "level.json", "{\"walls\": [[1, 2], [3, 4]], \"name\": \"the first of many\"}" },
    { "a.tsx", "<tileset name=\"a\" tilewidth=\"8\" tileheight=\"8\"><grid/></tileset>" },
};

static struct blob content_of(int row)
{
    struct picture picture = picture_draw(1, 6, 6, 0);
    if (files[row].text)
        return (struct blob){ keep(xstrdup(files[row].text)), strlen(files[row].text) };
    if (!path_has_extension(files[row].path, ".aseprite"))
        return path_has_extension(files[row].path, ".png") ? png_of(picture) : jpeg_of(picture);
    struct ase_file file = ase_of_frames(6, 6, (const uint8_t *[]){ picture.pixels }, 1);
    return (struct blob){ keep(file.data), file.size };
}

START_TEST(a_file_that_shows_its_end_is_taken_whole_and_never_in_part)
{
    struct blob whole = content_of(_i);
    struct blob sized_first = { keep(xcalloc(whole.size, 1)), whole.size };
    for (size_t size = 0; size < whole.size; size++) {
        ck_assert_msg(!is_taken(files[_i].path, (struct blob){ whole.data, size }), "%zu", size);
        memcpy(sized_first.data, whole.data, size);
        if (size + 16 <= whole.size)
            ck_assert_msg(!is_taken(files[_i].path, sized_first), "%zu, and zeros", size);
    }
    ck_assert(is_taken(files[_i].path, whole));
}
END_TEST

START_TEST(a_file_that_could_end_anywhere_waits)
{
    char text[] = "{}\n";
    ck_assert(!is_taken(_i ? "a.lua" : "a.fnt", (struct blob){ text, strlen(text) }));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, end);
    tcase_add_loop_test(tests, a_file_that_shows_its_end_is_taken_whole_and_never_in_part, 0,
                        ARRAY_LEN(files));
    tcase_add_loop_test(tests, a_file_that_could_end_anywhere_waits, 0, 2);
}
