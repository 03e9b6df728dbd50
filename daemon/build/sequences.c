#include "build/sequences.h"

#include <stdlib.h>
#include <string.h>

#include "project/names.h"

char *sequence_name(const char *atlas, const char *frame)
{
    struct numbered numbered;
    if (!name_is_numbered(frame, &numbered))
        return NULL;
    return numbered.stem_length ? xformat("%.*s", numbered.stem_length, frame) : xstrdup(atlas);
}

void sequences_put(struct sequences *sequences, const char *atlas, const char *frame,
                   int milliseconds)
{
    struct numbered numbered;
    if (!name_is_numbered(frame, &numbered))
        return;
    char *animation = sequence_name(atlas, frame);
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

void sequences_apply(struct sequences *sequences, struct map **animations)
{
    MAP_EACH (animation, sequences->changed) {
        char *prefix = xformat("%s" KEY_JOIN, animation->key);
        json_t *wire = atlasd_wire_animation_new();
        size_t count = 0;
        MAP_EACH_WITH_PREFIX (step, sequences->steps, prefix)
            count += atlasd_wire_animation_append(wire, strrchr(step->key, KEY_JOIN[0]) + 1,
                                                  *(int *)step->value);
        if (count >= 2) {
            map_give(animations, animation->key, animation_new(wire));
        } else {
            map_remove(animations, animation->key);
            json_decref(wire);
        }
        free(prefix);
    }
    map_clear(&sequences->changed);
}

void sequences_clear(struct sequences *sequences)
{
    map_clear(&sequences->steps);
    map_clear(&sequences->changed);
}
