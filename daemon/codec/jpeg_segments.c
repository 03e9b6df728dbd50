#include "codec/jpeg_segments.h"

#include <string.h>
#include <sys/param.h>

#include "protocol/jpeg.h"

enum {
    MARKER = 0xff,
    MARKER_TEM = 0x01,
    MARKER_SOI = 0xd8,
    MARKER_SOS = 0xda,
    MARKER_JFIF = JPEG_APP0,
    MARKER_EXIF = JPEG_APP0 + 1,
    MARKER_ICC = JPEG_APP0 + 2,
    MARKER_ADOBE = JPEG_APP0 + 14,
    MARKER_LAST_APP = JPEG_APP0 + 15,
};
enum { SEGMENT_HEADER_SIZE = 4, JFIF_SIZE = 14, ADOBE_SIZE = 12, ICC_HEADER_SIZE = 14 };

struct segment {
    int code;
    size_t start, end; /* In the file, from its marker on. */
    struct bytes body;
};

/* Steps to the next that has a length, or to the end marker. Coded pixels lie between segments. */
static bool next_segment(struct bytes file, struct segment *segment, struct error *err)
{
    for (size_t at = segment->end; at + 1 < file.size;) {
        const uint8_t *marker = memchr(file.data + at, MARKER, file.size - at - 1);
        if (!marker)
            break;
        size_t start = marker - file.data;
        int code = marker[1];
        if (code == JPEG_EOI) {
            *segment = (struct segment){ .code = code, .start = start, .end = start + 2 };
            return true;
        }
        at = start + 1;
        if (code <= MARKER_TEM || code == MARKER || (code >= JPEG_RST0 && code <= MARKER_SOI))
            continue;
        if (file.size - start < SEGMENT_HEADER_SIZE)
            break;
        size_t size = MAX(marker[2] << 8 | marker[3], 2) - 2;
        if (size > file.size - start - SEGMENT_HEADER_SIZE)
            break;
        *segment = (struct segment){ code, start, start + SEGMENT_HEADER_SIZE + size,
                                     (struct bytes){ marker + SEGMENT_HEADER_SIZE, size } };
        return true;
    }
    return error_set(err, 0, "the JPEG ends early");
}

static bool is_labelled(const struct segment *segment, int code, const char *label, size_t least)
{
    return segment->code == code && segment->body.size >= least &&
           memcmp(segment->body.data, label, strlen(label)) == 0;
}

/* JFIF's and Adobe's segments say how to read the components, so their fixed parts are needed. */
static size_t needed_size(const struct segment *segment)
{
    if (is_labelled(segment, MARKER_JFIF, "JFIF", JFIF_SIZE))
        return JFIF_SIZE;
    return is_labelled(segment, MARKER_ADOBE, "Adobe", ADOBE_SIZE) ? ADOBE_SIZE : 0;
}

static bool has_metadata(const struct segment *segment)
{
    bool is_optional = segment->code == JPEG_COM ||
                       (segment->code >= JPEG_APP0 && segment->code <= MARKER_LAST_APP);
    return is_optional && segment->body.size > needed_size(segment);
}

bool jpeg_survey(struct bytes file, struct jpeg_metadata *metadata, struct error *err)
{
    *metadata = (struct jpeg_metadata){ 0 };
    struct bytes pieces[256] = { 0 }; /* Of the profile, by their numbers. */
    int scans = 0;
    struct segment segment = { 0 };
    while (segment.code != JPEG_EOI) {
        if (!next_segment(file, &segment, err))
            return false;
        if (segment.code == MARKER_SOS && ++scans > MAX_JPEG_SCANS)
            return error_too_large(err, "the JPEG is past the limit of %d scans", MAX_JPEG_SCANS);
        struct bytes body = segment.body;
        metadata->is_present |= has_metadata(&segment);
        if (!metadata->exif.size && is_labelled(&segment, MARKER_EXIF, "Exif", sizeof "Exif"))
            metadata->exif = body;
        if (is_labelled(&segment, MARKER_ICC, "ICC_PROFILE", ICC_HEADER_SIZE))
            pieces[body.data[sizeof "ICC_PROFILE"]] =
                (struct bytes){ body.data + ICC_HEADER_SIZE, body.size - ICC_HEADER_SIZE };
    }
    metadata->is_present |= segment.end < file.size;
    for (int i = 0; i < 256; i++)
        if (pieces[i].size &&
            !buffer_append(&metadata->profile, pieces[i].data, pieces[i].size, err))
            return false;
    return true;
}

static bool append_needed_part(const struct segment *segment, struct buffer *out, struct error *err)
{
    size_t size = needed_size(segment);
    if (!size)
        return true;
    uint8_t bytes[SEGMENT_HEADER_SIZE + JFIF_SIZE] = { MARKER, segment->code, 0, size + 2 };
    /* JFIF's last two are the size of its thumbnail, and so stay 0. */
    memcpy(bytes + SEGMENT_HEADER_SIZE, segment->body.data, MIN(size, JFIF_SIZE - 2));
    return buffer_append(out, bytes, SEGMENT_HEADER_SIZE + size, err);
}

bool jpeg_strip(struct bytes file, struct buffer *out, struct error *err)
{
    size_t done = 0;
    struct segment segment = { 0 };
    while (segment.code != JPEG_EOI) {
        if (!next_segment(file, &segment, err))
            return false;
        if (!has_metadata(&segment))
            continue;
        if (!buffer_append(out, file.data + done, segment.start - done, err) ||
            !append_needed_part(&segment, out, err))
            return false;
        done = segment.end;
    }
    return buffer_append(out, file.data + done, segment.end - done, err);
}
