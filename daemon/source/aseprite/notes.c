#include "source/aseprite/notes.h"

#include <stdlib.h>

#include "base/path.h"
#include "project/names.h"

enum { MAX_TAGGED_FRAMES = 1 << 18 };

void aseprite_note_marks(json_t *notes, struct ase_mark pivot, struct ase_mark centre,
                         json_t *boxes, struct size size)
{
    if (json_is_array(boxes))
        json_object_set(notes, "boxes", boxes);
    if (pivot.is_shown)
        json_object_set_new(
            notes, "pivot",
            json_pack("[ff]", (double)pivot.x / size.width, (double)pivot.y / size.height));
    int64_t left = MAX(centre.x, 0), right = MIN(centre.x + centre.width, size.width);
    int64_t top = MAX(centre.y, 0), bottom = MIN(centre.y + centre.height, size.height);
    if (centre.is_shown && left < right && top < bottom)
        json_object_set_new(notes, "slice",
                            json_pack("[iiii]", (int)left, (int)top, (int)(size.width - right),
                                      (int)(size.height - bottom)));
}

bool aseprite_count_tagged(size_t *total, struct ase_tag tag, struct error *err)
{
    *total += tag.to - tag.from + 1;
    return *total <= MAX_TAGGED_FRAMES ||
           error_set(err, 0, "its tags span more than the limit of %d frames", MAX_TAGGED_FRAMES);
}

/* The members of a list, one for each frame, in the order in which the tag plays them. */
static json_t *as_played(struct ase_tag tag, const json_t *list)
{
    json_t *played = json_array();
    int span = tag.to - tag.from;
    /* The way back leaves out both ends, so that a loop shows neither twice. */
    int steps = tag.is_ping_pong && span ? 2 * span : span + 1;
    for (int step = 0; step < steps; step++) {
        int offset = step <= span ? step : 2 * span - step;
        size_t index = tag.is_reversed ? tag.to - offset : tag.from + offset;
        json_array_append(played, json_array_get(list, index));
    }
    return played;
}

/* The editor lets tags share a name; later ones get `-2`, `-3` and so on. */
static char *tag_name(struct ase_tag tag, struct map **taken)
{
    char *written = xformat("%.*s", (int)tag.name.size, (const char *)tag.name.data);
    char *name = name_take_unique(*written ? written : "Tag", taken);
    free(written);
    return name;
}

json_t *aseprite_tag_steps(const struct ase_tag *tags, size_t count, const json_t *timeline)
{
    json_t *steps_by_tag = json_object();
    struct map *taken = NULL;
    for (size_t i = 0; i < count; i++) {
        char *name = tag_name(tags[i], &taken);
        json_t *frames = as_played(tags[i], json_object_get(timeline, "frames"));
        json_t *durations = as_played(tags[i], json_object_get(timeline, "durations"));
        json_object_set_new(steps_by_tag, name,
                            json_pack("{so so}", "frames", frames, "durations", durations));
        free(name);
    }
    map_clear(&taken);
    return steps_by_tag;
}

void aseprite_add_tags(struct product *products, size_t count, const char *source_name,
                       json_t *steps_by_tag)
{
    int stem_length = (int)(path_extension(source_name) - source_name);
    const char *tag;
    json_t *steps;
    json_object_foreach (steps_by_tag, tag, steps) {
        char *name = xformat("/%.*s/%s", stem_length, source_name, tag);
        products_add_animation(products, count, name, steps);
        free(name);
    }
}
