#include "source/animation.h"

#include "codec/decode.h"

struct delivery {
    const struct order *orders;
    struct product *products;
    size_t count;
    json_t *names, *durations;
};

/* A frame that a save left as it was is not scaled again. */
static bool add_frame(const struct delivery *to, const struct image *picture, struct digest digest,
                      const char *name, struct error *err)
{
    digest_mix_text(&digest, name ? name : "");
    if (products_repeat_frame(to->products, to->orders, to->count, digest))
        return true;
    if (!products_add_frame(to->products, to->orders, to->count, picture, name, NULL, err))
        return false;
    products_mark_part(to->products, to->orders, to->count, digest);
    return true;
}

static bool show(void *context, const struct image *picture, int milliseconds, struct error *err)
{
    const struct delivery *to = context;
    int index = (int)json_array_size(to->names);
    json_t *name = json_sprintf("#%d", index);
    json_array_append_new(to->names, name);
    json_array_append_new(to->durations, json_integer(milliseconds));

    struct digest digest = digest_of(picture->pixels, picture->stride * picture->height);
    digest_mix(&digest, digest_of(&picture->width, sizeof picture->width));
    return (index || add_frame(to, picture, digest, NULL, err)) &&
           add_frame(to, picture, digest, json_string_value(name), err);
}

static bool check_cost(const struct delivery *to, struct bytes file, struct error *err)
{
    struct image_info info;
    bool ok = image_probe(file, &info, err) && animation_check_length(info.frame_count, err) &&
              product_spend(to->products, size_area(info.size) * info.frame_count, err);
    for (size_t i = 0; ok && i < to->count; i++)
        ok = frames_check_total(size_area(order_size(&to->orders[i], info.size)) * info.frame_count,
                                err);
    return ok;
}

bool animation_render(const struct source_input *input, const struct order *orders, size_t count,
                      struct product *products, struct error *err)
{
    struct delivery to = { orders, products, count, json_array(), json_array() };
    json_t *steps = json_pack("{so so}", "frames", to.names, "durations", to.durations);
    bool ok = check_cost(&to, input->bytes, err) &&
              image_play(input->bytes, input->keeps_colours, &(struct viewer){ show, &to }, err);
    if (ok && json_array_size(to.names) > 1)
        products_add_animation(products, count, NULL, steps);
    json_decref(steps);
    return ok;
}
