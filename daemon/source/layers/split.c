#include "source/layers/split.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "project/names.h"

enum { MAX_NAME_BYTES = 1024 };

struct splitting {
    const struct survey *survey;
    enum layering layering;
    struct split *split;
    struct error *err;
};

/* `/` and `#` join the parts of a frame's name, and libGDX's files are split at `:` and at line
 * ends. */
static char *plain_name(const char *written)
{
    written += strspn(written, " ");
    size_t length = strlen(written);
    while (length && written[length - 1] == ' ')
        length--;
    char *name = length ? xformat("%.*s", (int)length, written) : xstrdup("Layer");
    for (char *c = name; *c; c++)
        if (strchr("/\\#:", *c) || (unsigned char)*c < ' ')
            *c = '_';
    return name;
}

static void assign(const struct splitting *splitting, int index, int frame)
{
    const struct node *nodes = splitting->survey->nodes;
    splitting->split->frames[index] = frame;
    for (int i = nodes[index].first; i != NO_LAYER; i = nodes[i].next)
        assign(splitting, i, frame);
}

static bool split_group(const struct splitting *splitting, int group, const char *prefix)
{
    const struct node *nodes = splitting->survey->nodes;
    struct split *split = splitting->split;
    struct map *taken = NULL;
    bool ok = true;
    for (int i = nodes[group].first; ok && i != NO_LAYER; i = nodes[i].next) {
        const struct layer *layer = &splitting->survey->tree->layers[i];
        if (splitting->layering == LAYERS_TOP && nodes[i].base != NO_LAYER) {
            assign(splitting, i, split->frames[nodes[i].base]);
            continue;
        }
        char *plain = plain_name(layer->name), *name = name_take_unique(plain, &taken);
        bool is_opened = layer->is_group && splitting->layering == LAYERS_ALL;
        char *path = xformat("%s%s%s", prefix, name, is_opened ? "/" : "");
        if (strlen(path) > MAX_NAME_BYTES) {
            ok = error_set(splitting->err, 0,
                           "a layer's name, with its groups', is past the limit of %d bytes",
                           MAX_NAME_BYTES);
        } else if (is_opened) {
            ok = split_group(splitting, i, path);
        } else {
            assign(splitting, i, (int)split->count);
            ARRAY_PUSH(split->names, split->count, xstrdup(path));
        }
        free(path);
        free(name);
        free(plain);
    }
    map_clear(&taken);
    return ok;
}

bool split_layers(const struct survey *survey, enum layering layering, struct split *split,
                  struct error *err)
{
    assert(layering != LAYERS_FLAT);
    *split = (struct split){ .frames = xcalloc(survey->tree->count + 1, sizeof *split->frames) };
    for (size_t i = 0; i < survey->tree->count; i++)
        split->frames[i] = NO_FRAME;
    return split_group(&(struct splitting){ survey, layering, split, err }, LAYER_NO_GROUP, "") &&
           (split->count || error_set(err, 0, "has no visible layer to make a frame of"));
}

void split_free(struct split *split)
{
    for (size_t i = 0; i < split->count; i++)
        free(split->names[i]);
    free(split->names);
    free(split->frames);
}
