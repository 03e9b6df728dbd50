#include "source/aseprite/boxes.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum { MAX_SLICES = 1 << 16, MAX_BOXES = 1 << 18, MAX_TEXT_MIB = 16 };
/* Far outside any canvas, and within what a client takes once a frame has been enlarged. */
enum { FARTHEST = 1 << 17 };

bool aseprite_check_slices(size_t count, struct error *err)
{
    return count <= MAX_SLICES ||
           error_set(err, 0, "has more than the limit of %d slices and their keys", MAX_SLICES);
}

/* Each frame's record repeats its boxes. */
static bool check_total(const json_t *slices, size_t frame_count, struct error *err)
{
    uint64_t text_size = 0;
    size_t i, count = 0;
    const json_t *slice;
    json_array_foreach (slices, i, slice) {
        count += 1 + json_array_size(json_object_get(slice, "keys"));
        text_size += json_string_length(json_object_get(slice, "name")) +
                     json_string_length(json_object_get(slice, "data")) +
                     json_string_length(json_object_get(slice, "color"));
    }
    if ((uint64_t)json_array_size(slices) * frame_count > MAX_BOXES ||
        text_size * frame_count > MAX_TEXT_MIB << 20)
        return error_set(err, 0,
                         "its slices, counted for each frame, pass the limit of %d, or of %d MiB "
                         "of names and user data",
                         MAX_BOXES, MAX_TEXT_MIB);
    return aseprite_check_slices(count, err);
}

static int length_in(const json_t *object, const char *key)
{
    return (int)fmax(fmin(json_number_value(json_object_get(object, key)), FARTHEST), -FARTHEST);
}

static json_t *text_in(const json_t *object, const char *key)
{
    json_t *text = json_object_get(object, key);
    return json_string_length(text) ? text : NULL;
}

/* NULL for a key of no area, which hides the slice. */
static json_t *box_of(const json_t *slice, const json_t *key)
{
    const json_t *bounds = json_object_get(key, "bounds"), *pivot = json_object_get(key, "pivot");
    int x = length_in(bounds, "x"), y = length_in(bounds, "y");
    int width = length_in(bounds, "w"), height = length_in(bounds, "h");
    if (width <= 0 || height <= 0)
        return NULL;
    const char *name = json_string_value(json_object_get(slice, "name"));
    json_t *point =
        pivot ? json_pack("[ii]", x + length_in(pivot, "x"), y + length_in(pivot, "y")) : NULL;
    return json_pack("{ss s[iiii] so* sO* sO*}", "name", name ? name : "", "rect", x, y, width,
                     height, "pivot", point, "data", text_in(slice, "data"), "color",
                     text_in(slice, "color"));
}

/* A key holds until a later frame has one. */
static void add_slice(json_t *boxes_by_frame, const json_t *slice)
{
    size_t i, frame_count = json_array_size(boxes_by_frame);
    const json_t *key, **key_at = xcalloc(frame_count, sizeof(json_t *));
    json_array_foreach (json_object_get(slice, "keys"), i, key) {
        size_t frame = (size_t)length_in(key, "frame");
        if (frame < frame_count)
            key_at[frame] = key;
    }
    json_t *box = NULL;
    for (i = 0; i < frame_count; i++) {
        if (key_at[i]) {
            json_decref(box);
            box = box_of(slice, key_at[i]);
        }
        if (!box)
            continue;
        if (json_is_null(json_array_get(boxes_by_frame, i)))
            json_array_set_new(boxes_by_frame, i, json_array());
        json_array_append(json_array_get(boxes_by_frame, i), box);
    }
    json_decref(box);
    free(key_at);
}

json_t *aseprite_boxes(const json_t *slices, size_t frame_count, struct error *err)
{
    if (!check_total(slices, frame_count, err))
        return NULL;
    json_t *boxes_by_frame = json_array();
    for (size_t i = 0; i < frame_count; i++)
        json_array_append_new(boxes_by_frame, json_null());
    for (size_t i = 0; i < json_array_size(slices); i++)
        add_slice(boxes_by_frame, json_array_get(slices, i));
    return boxes_by_frame;
}
