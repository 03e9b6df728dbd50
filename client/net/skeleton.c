#include "client/net/skeleton.h"

#include <stdio.h>
#include <string.h>

#define FRAMES_KEY "\"frames\":"

/* In objects: the manifest, its atlases, an atlas, its frames and a frame. */
enum { FRAMES_DEPTH = 4, FRAME_DEPTH };

static size_t end_of_string(const char *text, size_t size, size_t at)
{
    for (at++; at < size && text[at] != '"'; at++)
        at += text[at] == '\\';
    return at;
}

bool atlasd_skeleton_write(struct text *skeleton, const char *manifest, size_t size)
{
    const size_t key_length = strlen(FRAMES_KEY);
    size_t copied = 0, start = 0, depth = 0;
    bool is_in_frames = false;
    for (size_t at = 0; at < size; at++) {
        if (manifest[at] == '"') {
            at = end_of_string(manifest, size, at);
        } else if (manifest[at] == '{') {
            if (++depth == FRAMES_DEPTH)
                is_in_frames = at >= key_length &&
                               memcmp(manifest + at - key_length, FRAMES_KEY, key_length) == 0;
            start = depth == FRAME_DEPTH ? at : start;
        } else if (manifest[at] == '}' && depth > 0 && depth-- == FRAME_DEPTH && is_in_frames) {
            char offset[24];
            snprintf(offset, sizeof offset, " %lu ", (unsigned long)start);
            if (!atlasd_text_append(skeleton, manifest + copied, start - copied) ||
                !atlasd_text_add(skeleton, offset))
                return false;
            copied = at + 1;
        }
    }
    return atlasd_text_append(skeleton, size ? manifest + copied : "", size - copied);
}

json_t *atlasd_skeleton_frame(const char *manifest, size_t size, const json_t *offset)
{
    json_int_t start = json_integer_value(offset);
    return start > 0 && (unsigned long long)start < size
               ? atlasd_json_parse_start(manifest + start, size - (size_t)start)
               : NULL;
}
