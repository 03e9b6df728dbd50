#include "source/source.h"

#include <stdlib.h>
#include <string.h>

const struct source_kind source_plain = { .name = "file", .extensions = "" };
const struct source_kind source_unread = { .name = "unread", .extensions = "" };

void facts_add_link(struct facts *facts, const char *written, enum link_role role)
{
    if (!facts->details)
        facts->details = json_object();
    if (!facts_links(facts))
        json_object_set_new(facts->details, "links", json_array());
    json_array_append_new(json_object_get(facts->details, "links"),
                          json_pack("[si]", written, role));
}

const json_t *facts_links(const struct facts *facts)
{
    return json_object_get(facts->details, "links");
}

bool facts_are_banded(const struct facts *facts)
{
    /* A smaller PNG is decoded whole within a few frames of a game. */
    enum { LEAST_BANDED_PNG = 2048 * 1024 };
    return facts->kind->is_banded ||
           (facts->kind == &source_png && size_area(facts->size) >= LEAST_BANDED_PNG);
}

void facts_set_pixel_step(struct facts *facts, int step)
{
    if (!facts->details)
        facts->details = json_object();
    json_object_set_new(facts->details, "pixel step", json_integer(step));
}

int facts_pixel_step(const struct facts *facts)
{
    return (int)json_integer_value(json_object_get(facts->details, "pixel step"));
}

int source_link_compare(const void *a, const void *b)
{
    return strcmp(((const struct source_link *)a)->written,
                  ((const struct source_link *)b)->written);
}

struct digest source_input_digest(const struct source_input *input)
{
    struct digest digest = digest_of(input->bytes.data, input->bytes.size);
    digest_mix_text(&digest, input->name);
    digest_mix_number(&digest, input->keeps_colours);
    return digest;
}

const struct source_input *source_follow(const struct source_input *from, const char *written,
                                         const char **reference, struct error *err)
{
    const struct source_link wanted = { .written = written };
    const struct source_link *link =
        from->link_count
            ? bsearch(&wanted, from->links, from->link_count, sizeof wanted, source_link_compare)
            : NULL;
    if (link && link->is_found) {
        if (reference)
            *reference = link->reference;
        return from + link->step;
    }
    error_set(err, 0, "needs \"%s\", which is missing, broken or outside the art folders%s",
              written,
              source_kind_for(written)->is_taken_on_request ? ", or lacks the rule as=frame" : "");
    return NULL;
}

bool source_reads_all_of(const struct source_kind *kind)
{
    return kind->decode && !kind->has_layers && (!kind->codec || kind->codec->media_type);
}

bool source_has_one_picture(const struct source_kind *kind)
{
    return kind->yield == YIELDS_PICTURE || kind->codec;
}
