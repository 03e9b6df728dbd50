#include "http/digests.h"

#include "http/reply.h"
#include "publish/text.h"

enum { DIGITS = 16 };

static struct digest look_of(const struct part *part)
{
    struct digest look = part->digest;
    digest_mix_number(&look, part->trimmed.x);
    digest_mix_number(&look, part->trimmed.y);
    digest_mix_number(&look, part->size.width);
    digest_mix_number(&look, part->size.height);
    return look;
}

static void add_atlas(struct buffer *text, const char *name, const struct atlas *atlas)
{
    text_open_member(text, name);
    MAP_EACH (entry, atlas->frames) {
        const struct frame *frame = entry->value;
        text_add_key(text, entry->key);
        text_add_format(text, "\"%.*s\"", DIGITS, digest_hex(look_of(frame->part)).text);
    }
    TEXT_ADD(text, "}");
}

enum outcome route_digests(struct request *request, const char *rest)
{
    (void)rest;
    if (!request->is_aside)
        return OUTCOME_SLOW;
    const struct snapshot *snapshot = request->snapshot;
    struct map *only = request_atlases(request);
    struct buffer text = { 0 };
    TEXT_ADD(&text, "{\"revision\":\"", revision_text(snapshot->run, snapshot->revision).text,
             "\"");
    text_open_member(&text, "atlases");
    MAP_EACH (entry, snapshot->atlases)
        if (!only || map_find(only, entry->key))
            add_atlas(&text, entry->key, entry->value);
    TEXT_ADD(&text, "}}");
    release(only);
    return reply_json_text(request, &text);
}
