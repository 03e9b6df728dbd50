#include "arrange/sequences.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "project/names.h"
#include "project/speeds.h"

/* How to read a frame's name. The 9 of `puff.9.png` is its number, unless it is a nine-patch. */
enum reading { AS_FILE_NAME, AS_NINE_PATCH, AS_BARE_NAME, READING_COUNT };

static bool is_numbered(const char *frame, enum reading reading, struct numbered *numbered)
{
    if (reading == AS_BARE_NAME)
        return bare_name_is_numbered(frame, numbered);
    if (reading == AS_NINE_PATCH || !path_has_extension(frame, ".9.png"))
        return name_is_numbered(frame, numbered);
    int length = (int)(path_extension(frame) - frame);
    char *bare = xformat("%.*s_9", length - 2, frame);
    bool ok = name_is_numbered(bare, numbered);
    numbered->digits = frame + length - 1;
    free(bare);
    return ok;
}

static enum reading reading_of(const struct asset *asset, const struct part *part)
{
    if (asset->is_bare)
        return AS_BARE_NAME;
    return json_object_get(part->notes, "slice") ? AS_NINE_PATCH : AS_FILE_NAME;
}

static char *name_for(const char *atlas, const char *frame, struct numbered numbered)
{
    return numbered.stem_length ? xformat("%.*s", numbered.stem_length, frame) : xstrdup(atlas);
}

char *sequence_name(const char *atlas, const char *frame, const struct asset *asset,
                    const struct part *part)
{
    struct numbered numbered;
    return is_numbered(frame, reading_of(asset, part), &numbered) ? name_for(atlas, frame, numbered)
                                                                  : NULL;
}

static void put_step(struct sequences *sequences, const char *atlas, const char *frame,
                     struct numbered numbered, int milliseconds)
{
    char *animation = name_for(atlas, frame, numbered);
    /* With its length in front, a number of any size sorts as text. */
    char *key = xformat("%s" KEY_JOIN "%04d%.*s" KEY_JOIN "%s", animation, numbered.digit_count,
                        numbered.digit_count, numbered.digits, frame);
    const int *old = map_get(sequences->steps, key);
    if ((old ? *old : 0) != milliseconds) {
        map_set(&sequences->changed, animation, NULL);
        if (milliseconds)
            map_give(&sequences->steps, key, shared_copy(&milliseconds, sizeof milliseconds));
        else
            map_remove(&sequences->steps, key);
    }
    free(key);
    free(animation);
}

static void put_ruled(struct ruled *ruled, const char *atlas, const char *frame,
                      const struct named_part *named)
{
    ruled_remove(ruled, frame);
    const struct asset *asset = named ? named->asset : NULL;
    if (!asset || !asset->animations)
        return;
    struct numbered numbered;
    if (!is_numbered(frame, reading_of(asset, named->part), &numbered)) {
        /* A source of many frames may have some without a number. */
        if (asset->rendition->product.count == 1)
            ruled_add(ruled, frame, "", frame, asset);
        return;
    }
    char *sequence = name_for(atlas, frame, numbered);
    char *number = xformat("%.*s", numbered.digit_count, numbered.digits);
    ruled_add(ruled, sequence, number, frame, asset);
    free(number);
    free(sequence);
}

void sequences_put(struct sequences *sequences, const char *atlas, const char *frame,
                   const struct named_part *named)
{
    put_ruled(&sequences->ruled, atlas, frame, named);
    if (named && (named->asset->recipe.order.layers ||
                  product_has_animations(&named->asset->rendition->product)))
        named = NULL;
    struct numbered now = { 0 }, before;
    if (named && is_numbered(frame, reading_of(named->asset, named->part), &now))
        put_step(sequences, atlas, frame, now, named->asset->frame_milliseconds);
    /* It may have been read in another way. */
    for (enum reading reading = AS_FILE_NAME; reading < READING_COUNT; reading++)
        if (is_numbered(frame, reading, &before) &&
            (before.digits != now.digits || before.stem_length != now.stem_length))
            put_step(sequences, atlas, frame, before, 0);
}

void sequences_put_named(struct sequences *sequences, const char *name,
                         const struct named_part *named)
{
    map_set(&sequences->changed, name, NULL);
    if (named && named_part_gives_way(named))
        map_set(&sequences->giving_way, name, NULL);
    else
        map_remove(&sequences->giving_way, name);
    if (!named || !named->asset->frame_milliseconds) {
        map_remove(&sequences->named, name);
        return;
    }
    const json_t *frames = json_object_get(named->part->notes, "frames");
    const json_t *durations = json_object_get(named->part->notes, "durations");
    json_t *wire = atlasd_wire_animation_new();
    for (size_t i = 0; i < json_array_size(frames); i++) {
        char *frame = name_table_name(named->asset, json_string_value(json_array_get(frames, i)));
        int stated = (int)json_integer_value(json_array_get(durations, i));
        atlasd_wire_animation_append(wire, frame,
                                     stated ? stated : named->asset->frame_milliseconds);
        free(frame);
    }
    const struct animation *old = map_get(sequences->named, name);
    if (old && json_equal(old->wire, wire))
        json_decref(wire);
    else
        map_give(&sequences->named, name, animation_new(wire));
}

void sequences_put_speeds(struct sequences *sequences, const char *atlas, struct map *speeds)
{
    struct map *changed = speeds_changed(sequences->speeds, speeds);
    MAP_EACH (entry, changed) {
        const struct speed *speed = entry->value;
        if (strcmp(speed->atlas, atlas) == 0)
            map_set(&sequences->changed, speed->animation, NULL);
    }
    release(changed);
    map_assign(&sequences->speeds, speeds);
}

static void name_by_frame(struct map **names, const struct map *animations)
{
    MAP_EACH (entry, animations) {
        const json_t *frames = json_object_get(((struct animation *)entry->value)->wire, "frames");
        for (size_t i = 0; i < json_array_size(frames); i++)
            map_give(names, json_string_value(json_array_get(frames, i)), shared_text(entry->key));
    }
}

struct map *sequences_named_by_frame(const struct sequences *sequences)
{
    struct map *names = NULL;
    name_by_frame(&names, sequences->named);
    name_by_frame(&names, sequences->ruled.animations);
    return names;
}

/* For the caller to release. NULL if there are too few frames. */
static const struct animation *numbered_animation(const struct sequences *sequences,
                                                  const char *name)
{
    char *prefix = xformat("%s" KEY_JOIN, name);
    json_t *wire = atlasd_wire_animation_new();
    size_t count = 0;
    MAP_EACH_WITH_PREFIX (step, sequences->steps, prefix)
        count += atlasd_wire_animation_append(wire, strrchr(step->key, KEY_JOIN[0]) + 1,
                                              *(int *)step->value);
    free(prefix);
    if (count >= 2)
        return animation_new(wire);
    json_decref(wire);
    return NULL;
}

/* For the caller to release. Steps of unequal length keep their rhythm. */
static const struct animation *at_speed(const struct animation *animation,
                                        const struct speed *speed)
{
    if (!speed)
        return retain(animation);
    const json_t *frames = json_object_get(animation->wire, "frames");
    const json_t *durations = json_object_get(animation->wire, "durations");
    size_t count = json_array_size(frames);
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += json_number_value(json_array_get(durations, i));
    json_t *wire = atlasd_wire_animation_new();
    for (size_t i = 0; i < count; i++) {
        double share = json_number_value(json_array_get(durations, i)) * (double)count / total;
        atlasd_wire_animation_append(wire, json_string_value(json_array_get(frames, i)),
                                     (int)MIN(MAX(share * 1000 / speed->fps + 0.5, 1), INT32_MAX));
    }
    return animation_new(wire);
}

void sequences_apply(struct sequences *sequences, const char *atlas, struct map **animations,
                     struct map **problems)
{
    ruled_apply(&sequences->ruled, &sequences->changed, problems);
    MAP_EACH (entry, sequences->changed) {
        const char *name = entry->key;
        const struct animation *ruled = map_get(sequences->ruled.animations, name);
        const struct animation *named = ruled ? ruled : map_get(sequences->named, name);
        bool is_decided = ruled || (named && !map_find(sequences->giving_way, name));
        const struct animation *numbered = is_decided ? NULL : numbered_animation(sequences, name);
        if (numbered || named)
            map_give(
                animations, name,
                at_speed(numbered ? numbered : named, speeds_find(sequences->speeds, atlas, name)));
        else
            map_remove(animations, name);
        release(numbered);
    }
    map_clear(&sequences->changed);
}

void sequences_clear(struct sequences *sequences)
{
    ruled_clear(&sequences->ruled);
    map_clear(&sequences->speeds);
    map_clear(&sequences->steps);
    map_clear(&sequences->named);
    map_clear(&sequences->giving_way);
    map_clear(&sequences->changed);
}
