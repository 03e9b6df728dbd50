/* GPU formats under seeded random edits and a restart. After each edit, pages patched event by
 * event must equal fresh ones byte for byte, and no block may hold two sprites. */
#include <stdio.h>
#include <unistd.h>

#include "tests/system/textures_pages.h"

enum { FILES = 12, EDITS = 14, EDITS_BEFORE_RESTART = 9, MAX_PAGES = 32 };

static const char *const layouts[] = {
    "max=100,padding=0",
    "max=128,rotate=yes,pot=yes,premultiply=yes",
    "max=150,rotate=yes,mipmaps=yes",
    "max=128,pot=yes,square=yes,mipmaps=1",
};

/* The last two have pages of their own. */
static struct file {
    bool exists;
    int seed, width, height;
} files[FILES];

static struct daemon *atlasd;
static struct events *events;
static const char *profile, *revision;
static uint64_t seed;
static bool is_opaque;
static json_t *pages; /* As the events tell them, by number. */
static struct texels held[MAX_PAGES];
static int patch_count;

static const char *path_of(int file)
{
    return text_of("art/a/%s_%d.png", file < FILES - 2 ? "shared" : "own", file);
}

static void save(int number)
{
    struct file *file = &files[number];
    struct picture picture = picture_draw(number, file->width, file->height, 0);
    /* A repaint changes one patch of it, anywhere. */
    uint64_t spot = file->seed;
    int x = random_below(&spot, file->width), y = random_below(&spot, file->height);
    int width = 1 + random_below(&spot, file->width - x);
    picture_paste(picture, picture_draw(spot, width, 1 + random_below(&spot, file->height - y), 0),
                  x, y);
    for (int i = 0; is_opaque && i < file->width * file->height; i++)
        picture.pixels[4 * i + 3] = 255;
    write_file(path_of(number), png_of(picture));
    file->exists = true;
}

static void redraw(int number)
{
    files[number].seed = random_below(&seed, 1 << 30);
    files[number].width = 2 + random_below(&seed, 44);
    files[number].height = 2 + random_below(&seed, 44);
    save(number);
}

/* The first file stays, so that the atlas does. */
static void edit(int step)
{
    int number = step % 5 == 4 ? FILES - 1 : random_below(&seed, FILES);
    int kind = step % 5 == 4 ? 3 : random_below(&seed, 5);
    if (!files[number].exists || kind < 2) {
        redraw(number);
    } else if (kind == 2 && number > 0) {
        ck_assert_int_eq(unlink(path_of(number)), 0);
        files[number].exists = false;
    } else {
        files[number].seed++;
        save(number);
    }
}

static json_t *held_page(size_t number)
{
    ck_assert_uint_lt(number, MAX_PAGES);
    return json_at(pages, text_of("%zu", number));
}

static void join(void)
{
    atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, profile);
    revision = revision_of(manifest);
    events = events_open(atlasd, text_of("/v1/p/%s/events?since=%s", profile, revision), NULL);
    pages = keep_json(json_object());
    size_t number;
    json_t *page;
    json_array_foreach (json_at(manifest, "atlases", "a", "pages"), number, page) {
        json_object_set(pages, text_of("%zu", number), page);
        held[number] = texels_fetch(atlasd, held_page(number));
    }
}

static void leave(void)
{
    events_close(events);
    daemon_stop(atlasd);
}

static void apply(json_t *change)
{
    json_object_update(pages, json_at(change, "pages"));
    size_t i;
    json_t *item;
    json_array_foreach (json_at(change, "reload"), i, item) {
        json_t *page = held_page(json_integer_value(item));
        held[json_integer_value(item)] = texels_fetch(atlasd, page);
    }
    json_array_foreach (json_at(change, "patches"), i, item) {
        json_t *page = held_page(int_at(item, "page"));
        texels_patch(atlasd, &held[int_at(item, "page")], page, item);
        patch_count++;
    }
}

/* The blocks that a frame touches, and for PVRTC those that it blends with. */
struct span {
    int first[2], last[2];
};

static struct span blocks_of(json_t *frame, json_t *page)
{
    int align = alignment_of(page);
    bool is_rotated = json_is_true(json_at(frame, "rotated"));
    struct span span;
    for (int axis = 0; axis < 2; axis++) {
        int start = number_in(frame, "rect", axis);
        int length = number_in(frame, "rect", 2 + (axis != is_rotated));
        span.first[axis] = start / align;
        span.last[axis] =
            (start + length - 1) / align + (strcmp(format_of(page)->name, "pvrtc4") == 0);
    }
    return span;
}

static void assert_no_block_is_shared(json_t *atlas, int step)
{
    struct span spans[FILES];
    int page_numbers[FILES], count = 0;
    const char *name;
    json_t *frame;
    json_object_foreach (json_at(atlas, "frames"), name, frame) {
        page_numbers[count] = int_at(frame, "page");
        struct span a = spans[count] = blocks_of(frame, held_page(page_numbers[count]));
        for (int i = 0; i < count; i++) {
            struct span b = spans[i];
            if (page_numbers[i] == page_numbers[count] && a.first[0] <= b.last[0] &&
                b.first[0] <= a.last[0] && a.first[1] <= b.last[1] && b.first[1] <= a.last[1])
                ck_abort_msg("%s, edit %d: %s shares a block", profile, step, name);
        }
        count++;
    }
}

static void catch_up_and_check(int step)
{
    json_t *manifest = daemon_manifest(atlasd, profile);
    assert_no_errors(manifest);
    while (strcmp(revision, revision_of(manifest)) != 0) {
        struct event event = events_next(events);
        ck_assert_str_eq(event.name, "change");
        apply(json_at(event.data, "atlases", "a"));
        revision = event.id;
    }
    size_t number;
    json_t *page;
    json_array_foreach (json_at(manifest, "atlases", "a", "pages"), number, page) {
        ck_assert(json_equal(held_page(number), page));
        struct texels fresh = texels_fetch(atlasd, page);
        ck_assert_msg(texels_equal(&held[number], &fresh),
                      "%s, edit %d: page %zu differs from a fresh one", profile, step, number);
    }
    assert_no_block_is_shared(json_at(manifest, "atlases", "a"), step);
}

START_TEST(patched_pages_equal_fresh_ones_and_no_block_holds_two_sprites)
{
    int layout = _i / FORMAT_COUNT;
    const char *texture = formats[_i % FORMAT_COUNT].name;
    if (skips_texture(texture))
        return;
    profile = text_of("full,texture=%s,%s%s", texture, layouts[layout],
                      strcmp(texture, "pvrtc4") == 0 ? ",premultiply=no" : "");
    seed = _i + 1;
    is_opaque = layout % 2 == 0;
    write_text("art/a/resize.data", "glob=own*:atl=none\n");
    for (int number = 0; number < FILES; number += 1 + (number % 3 == 0))
        redraw(number);
    join();
    for (int step = 0; step < EDITS; step++) {
        if (step == EDITS_BEFORE_RESTART) {
            leave();
            edit(step);
            join();
            is_opaque = false;
        } else {
            edit(step);
        }
        catch_up_and_check(step);
    }
    ck_assert_int_gt(patch_count, 0);
    leave();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, patched_pages_equal_fresh_ones_and_no_block_holds_two_sprites, 0,
                        FORMAT_COUNT * COUNT_OF(layouts));
}
