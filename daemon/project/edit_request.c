#include "project/edit_request.h"

#include <math.h>
#include <stdlib.h>

#include "project/ranges.h"

enum { FARTHEST_PIVOT = 1000 }; /* In sizes of the frame. */

static bool read_numbers(const json_t *list, size_t count, double low, double high, double *numbers)
{
    bool ok = json_array_size(list) == count;
    for (size_t i = 0; ok && i < count; i++) {
        numbers[i] = json_number_value(json_array_get(list, i));
        ok = json_is_number(json_array_get(list, i)) && numbers[i] >= low && numbers[i] <= high;
    }
    return ok;
}

static bool read_value(struct edit_wish *wish, const json_t *value, struct error *err)
{
    double *numbers = wish->numbers;
    if (wish->key == EDIT_FPS && !wish->animation)
        return error_set(err, 0, "fps is for an animation, not a frame");
    wish->takes_away = json_is_null(value);
    if (wish->takes_away)
        return true;
    if (wish->key == EDIT_FPS) {
        numbers[0] = json_number_value(value);
        return fps_is_valid(numbers[0]) || error_set(err, 0, "fps must be from 0.01 to 1000");
    }
    if (wish->key == EDIT_PIVOT)
        return read_numbers(value, 2, -FARTHEST_PIVOT, FARTHEST_PIVOT, numbers) ||
               error_set(err, 0, "pivot must be [x, y], as shares of the size");
    bool ok = read_numbers(value, 4, 0, IMAGE_MAX_SIDE, numbers);
    for (int i = 0; ok && i < 4; i++)
        ok = numbers[i] == floor(numbers[i]);
    return ok || error_set(err, 0, "slice must be [left, top, right, bottom], in whole pixels");
}

static bool read_change(struct edit_request *request, json_t *change, struct error *err)
{
    struct edit_wish wish = { 0 };
    struct edit_target target = { 0 };
    json_t *values[EDIT_KEY_COUNT] = { 0 }, *rule = NULL, *was = NULL;
    json_error_t why;
    if (json_unpack_ex(change, &why, JSON_STRICT, "{s?s s?s s?s s?o s?o s?o s?o s?o}", "atlas",
                       &wish.atlas, "frame", &wish.frame, "animation", &wish.animation, "rule",
                       &rule, "was", &was, "pivot", &values[EDIT_PIVOT], "slice",
                       &values[EDIT_SLICE], "fps", &values[EDIT_FPS]) < 0 ||
        (rule &&
         json_unpack_ex(rule, &why, JSON_STRICT, "{s?s s?s s?s s?s}", "file", &target.file, "frame",
                        &target.frame, "in", &target.in, "speed_of", &target.speed_of) < 0))
        return error_set(err, 0, "not a change: %s", why.text);
    if (rule ? wish.atlas || wish.frame || wish.animation
             : was || !wish.atlas || !wish.frame == !wish.animation)
        return error_set(err, 0,
                         "a change has an atlas and a frame or an animation, or else a rule");
    if (!values[EDIT_PIVOT] && !values[EDIT_SLICE] && !values[EDIT_FPS])
        return error_set(err, 0, "a change has a pivot, a slice or fps");

    for (wish.key = 0; wish.key < EDIT_KEY_COUNT; wish.key++) {
        json_t *value = values[wish.key];
        if (value && !(rule ? edits_add_change(&request->changes, target, wish.key, value, was, err)
                            : read_value(&wish, value, err)))
            return false;
        if (value && !rule)
            ARRAY_PUSH(request->wishes, request->wish_count, wish);
    }
    return edit_request_check_count(request->wish_count + map_count(request->changes), err);
}

bool edit_request_read(struct edit_request *request, struct bytes body, struct error *err)
{
    json_error_t why;
    *request = (struct edit_request){ .body = json_loadb(body.size ? (const char *)body.data : "",
                                                         body.size, JSON_REJECT_DUPLICATES, &why) };
    json_t *changes = NULL;
    int saves = true;
    if (!request->body || json_unpack_ex(request->body, &why, JSON_STRICT, "{so s?b}", "changes",
                                         &changes, "save", &saves) < 0)
        return error_set(err, 0, "the body must be {\"changes\": [...]}: %s", why.text);
    request->saves = saves;
    bool ok = json_is_array(changes) || error_set(err, 0, "changes must be a list");
    for (size_t i = 0; ok && i < json_array_size(changes); i++)
        ok = read_change(request, json_array_get(changes, i), err);
    return ok;
}

void edit_request_free(struct edit_request *request)
{
    json_decref(request->body);
    free(request->wishes);
    release(request->changes);
}

bool edit_request_check_count(size_t count, struct error *err)
{
    return count <= MOST_EDIT_CHANGES ||
           error_set(err, 0, "one request sets at most %d values", MOST_EDIT_CHANGES);
}

json_t *edit_request_undoing(const struct map *changes, struct error *err)
{
    json_t *list = json_array();
    MAP_EACH (entry, changes) {
        const struct edit_change *change = entry->value;
        if (!json_equal(change->found, change->value))
            json_array_append_new(list, json_pack("{sO sO sO}", "rule", change->target,
                                                  edit_key_names[change->key], change->found, "was",
                                                  change->value));
    }
    json_t *undo = json_pack("{so}", "changes", list);
    if (json_dumpb(undo, NULL, 0, 0) <= LARGEST_EDIT_REQUEST)
        return undo;
    json_decref(undo);
    error_set(err, 0, "that is too much to be undone in one request; change fewer at a time");
    return NULL;
}
