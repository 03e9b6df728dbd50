#include "publish/event.h"

#include <stdio.h>

#include "base/clock.h"
#include "publish/text.h"

static void write_atlas_change(struct buffer *text, const struct atlas_change *change)
{
    if (change->is_gone) {
        TEXT_ADD(text, "null");
        return;
    }
    json_t *pages = json_object(), *patches = json_array(), *reload = json_array();
    for (size_t i = 0; i < change->changed_page_count; i++) {
        const struct page_change *changed = &change->changed_pages[i];
        char number[16];
        snprintf(number, sizeof number, "%d", changed->number);
        json_object_set_new(pages, number, describe_page(changed->page, live_urls));
        if (changed->must_reload)
            json_array_append_new(reload, json_integer(changed->number));
    }
    for (size_t i = 0; i < change->patches.count; i++)
        json_array_append_new(patches, describe_patch(&change->patches.items[i]));

    TEXT_ADD(text, "{");
    text_add_member(text, "page_count", json_integer((json_int_t)change->page_count));
    text_add_member(text, "pages", pages);
    describe_frames(text, change->frames);
    describe_animations(text, change->animations);
    text_add_member(text, "patches", patches);
    text_add_member(text, "reload", reload);
    TEXT_ADD(text, "}");
}

static void write_rest(struct buffer *text, const struct change *change, int64_t saved_at)
{
    const int64_t microsecond = 1000;
    describe_files(text, change->files, live_urls);
    if (change->has_other_errors)
        text_add_member(text, "errors", describe_problems(change->errors, SEVERITY_ERROR));
    if (change->has_other_profile)
        text_add_member(text, "profile", describe_profile(&change->profile));
    if (saved_at)
        text_add_member(text, "saved", json_integer(saved_at / microsecond));
    text_add_member(text, "published", json_integer(clock_wall() / microsecond));
    TEXT_ADD(text, "}");
}

static void event_clear(void *block)
{
    struct event *event = block;
    release(event->atlases);
    buffer_free(&event->rest);
}

struct event *event_new(const struct change *change, uint64_t revision, int64_t saved_at)
{
    struct event *event = shared_new(sizeof *event, event_clear);
    *event = (struct event){ .revision = revision,
                             .made_at = clock_steady(),
                             .concerns_all = change_concerns_all(change) };
    MAP_EACH (entry, change->atlases) {
        struct buffer text = { 0 };
        write_atlas_change(&text, entry->value);
        map_give(&event->atlases, entry->key, buffer_share(&text));
    }
    write_rest(&event->rest, change, saved_at);
    return event;
}

bool event_concerns(const struct event *event, const struct map *only)
{
    MAP_EACH (entry, event->atlases)
        if (!only || map_find(only, entry->key))
            return true;
    return event->concerns_all;
}

void event_write(struct buffer *text, const struct event *event, uint32_t run, uint64_t previous,
                 const struct map *only)
{
    TEXT_ADD(text, "{\"revision\":\"", revision_text(run, event->revision).text,
             "\",\"previous\":\"", revision_text(run, previous).text, "\",\"atlases\":{");
    MAP_EACH (entry, event->atlases) {
        const struct buffer *change = entry->value;
        if (only && !map_find(only, entry->key))
            continue;
        text_add_key(text, entry->key);
        text_add_bytes(text, change->data, change->size);
    }
    TEXT_ADD(text, "},");
    text_add_bytes(text, event->rest.data, event->rest.size);
}
