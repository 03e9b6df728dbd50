#include "tests/system/edits.h"

#include <stdio.h>
#include <unistd.h>

#include "tests/support/art.h"
#include "tests/support/harness.h"

enum { FILES_AT_START = 12, MAX_SIDE = 300 };

struct file files[FILES];
void (*edits_write)(const char *path, struct blob blob) = write_file;
static uint64_t seed;

static void save(struct file *file)
{
    edits_write(file->path,
                png_of(picture_draw(file->seed, file->width, file->height, file->margin)));
    file->exists = true;
}

/* Now and then it is blank, or large enough to have a page of its own. */
static void add(struct file *file)
{
    int largest = random_below(&seed, 6) ? 60 : MAX_SIDE;
    file->seed = random_below(&seed, 1 << 30);
    file->width = 1 + random_below(&seed, largest);
    file->height = 1 + random_below(&seed, largest);
    file->margin = random_below(&seed, 4);
    save(file);
}

static struct file *pick(bool exists)
{
    int start = random_below(&seed, FILES);
    for (int i = 0; i < FILES; i++)
        if (files[(start + i) % FILES].exists == exists)
            return &files[(start + i) % FILES];
    return NULL;
}

static int resized(int side, enum edit_kind kind)
{
    if (kind == SHRINK)
        return 1 + random_below(&seed, side);
    side += random_below(&seed, 60);
    return side < MAX_SIDE ? side : MAX_SIDE;
}

void edit_apply(struct edit edit)
{
    struct file *file = edit.file, *vacant = edit.vacant;
    if (edit.kind == REPAINT) {
        file->seed++;
        save(file);
    } else if (edit.kind == GROW || edit.kind == SHRINK) {
        file->width = resized(file->width, edit.kind);
        file->height = resized(file->height, edit.kind);
        save(file);
    } else if (edit.kind == ADD) {
        add(vacant);
    } else if (edit.kind == DELETE) {
        ck_assert_int_eq(unlink(file->path), 0);
        file->exists = false;
    } else {
        vacant->seed = file->seed;
        vacant->width = file->width;
        vacant->height = file->height;
        vacant->margin = file->margin;
        vacant->exists = true;
        file->exists = edit.kind == DUPLICATE;
        must_run(text_of("%s %s %s", file->exists ? "cp" : "mv", file->path, vacant->path));
    }
}

struct edit edit_choose(void)
{
    struct edit edit = { .kind = random_below(&seed, EDIT_KINDS) };
    edit.file = pick(true);
    edit.vacant = pick(false);
    if (!edit.file)
        edit.kind = ADD;
    else if (!edit.vacant)
        edit.kind = DELETE;
    return edit;
}

const char *edit_text(struct edit edit)
{
    static const char *const verbs[] = { "repaint", "grow",   "shrink",   "add",
                                         "delete",  "rename", "duplicate" };
    return text_of("%s %s", verbs[edit.kind], (edit.kind == ADD ? edit.vacant : edit.file)->name);
}

void edits_start(uint64_t first_seed)
{
    seed = first_seed;
    must_run("mkdir -p art/hero art/tiles art/rare");
    for (int i = 0; i < FILES; i++) {
        struct file *file = &files[i];
        file->atlas = i >= FILES - 2 ? "rare" : i % 3 ? "hero" : "tiles";
        snprintf(file->name, sizeof file->name, "%s/frame_%d.png", file->atlas, i);
        snprintf(file->path, sizeof file->path, "art/%s/frame_%d.png", file->atlas, i);
        if (i < FILES_AT_START)
            add(file);
    }
}
