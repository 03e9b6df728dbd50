/* An APNG's frames. Each is given a header of its own, and decoded as any PNG is. */
#include "codec/canvas.h"
#include "codec/png_chunks.h"

enum { CONTROL_SIZE = 26, SEQUENCE_SIZE = 4, USUAL_DENOMINATOR = 100 };

struct player {
    const struct png_file *png;
    struct canvas *canvas;
    uint32_t next_in_sequence, frames_begun;
    struct canvas_patch patch;
    int milliseconds;
    struct buffer data; /* Of the frame that has begun. */
};

static bool damaged(struct error *err, const char *cause)
{
    return error_set(err, 0, "the PNG's animation is damaged: %s", cause);
}

static bool put_if_any(struct buffer *out, const char *type, struct bytes body, struct error *err)
{
    return !body.size || png_put_chunk(out, type, body, err);
}

static bool put_frame(const struct player *player, struct buffer *out, struct error *err)
{
    const struct png_file *png = player->png;
    uint8_t header[PNG_HEADER_SIZE] = {
        [8] = png->depth, [9] = png->colour, [12] = png->interlaced
    };
    png_put_number(header, player->patch.place.width);
    png_put_number(header + 4, player->patch.place.height);
    return buffer_append(out, PNG_SIGNATURE, PNG_SIGNATURE_SIZE, err) &&
           png_put_chunk(out, "IHDR", (struct bytes){ header, sizeof header }, err) &&
           put_if_any(out, "PLTE", png->palette, err) &&
           put_if_any(out, "tRNS", png->transparency, err) &&
           put_if_any(out, "IDAT", buffer_bytes(&player->data), err) &&
           png_put_chunk(out, "IEND", (struct bytes){ header, 0 }, err);
}

static bool end_frame(struct player *player, struct error *err)
{
    if (!player->frames_begun)
        return true;
    struct buffer file = { 0 };
    struct png_file frame;
    struct image pixels = { 0 };
    bool ok = put_frame(player, &file, err) && png_file_parse(buffer_bytes(&file), &frame, err);
    frame.space = player->png->space;
    ok = ok && png_decode(&frame, player->canvas->converts, &pixels, err) &&
         canvas_draw(player->canvas, player->patch, &pixels, err) &&
         canvas_show(player->canvas, player->milliseconds, err);
    image_free(&pixels);
    buffer_free(&file);
    player->data.size = 0;
    return ok;
}

static bool begin_frame(struct player *player, struct bytes control, struct error *err)
{
    if (control.size != CONTROL_SIZE || control.data[24] > DISPOSAL_RESTORE || control.data[25] > 1)
        return damaged(err, "a frame's settings are invalid");
    if (++player->frames_begun > player->png->frame_count)
        return damaged(err, "it has more frames than it states");
    int64_t width = png_number(control.data + 4), height = png_number(control.data + 8);
    int64_t x = png_number(control.data + 12), y = png_number(control.data + 16);
    if (!width || !height || x + width > player->png->size.width ||
        y + height > player->png->size.height)
        return damaged(err, "a frame lies outside the picture");

    uint32_t delay = png_number(control.data + 20);
    int numerator = (int)(delay >> 16);
    int denominator = delay & 0xffff ? (int)(delay & 0xffff) : USUAL_DENOMINATOR;
    player->milliseconds = (numerator * 1000 + denominator / 2) / denominator;
    player->patch = (struct canvas_patch){ .place = { (int)x, (int)y, (int)width, (int)height },
                                           .disposal = control.data[24],
                                           .blends = control.data[25] };
    return true;
}

static bool check_place(struct player *player, const struct png_chunk *chunk, struct error *err)
{
    if (!png_chunk_check(chunk, err))
        return false;
    return (chunk->body.size >= SEQUENCE_SIZE &&
            png_number(chunk->body.data) == player->next_in_sequence++) ||
           damaged(err, "its chunks are out of order");
}

/* Data that comes before any frame is a picture for viewers that cannot animate. */
static bool add_data(struct player *player, struct bytes body, size_t start, struct error *err)
{
    return !player->frames_begun ||
           buffer_append(&player->data, body.data + start, body.size - start, err);
}

static bool take_chunk(struct player *player, const struct png_chunk *chunk, struct error *err)
{
    if (png_chunk_is(chunk, "fcTL"))
        return check_place(player, chunk, err) && end_frame(player, err) &&
               begin_frame(player, chunk->body, err);
    if (png_chunk_is(chunk, "fdAT"))
        return check_place(player, chunk, err) && add_data(player, chunk->body, SEQUENCE_SIZE, err);
    if (png_chunk_is(chunk, "IDAT"))
        return add_data(player, chunk->body, 0, err);
    if (png_chunk_is(chunk, "IEND"))
        return player->frames_begun == player->png->frame_count
                   ? end_frame(player, err)
                   : damaged(err, "it has fewer frames than it states");
    return true;
}

bool png_play(struct bytes file, struct canvas *canvas, struct error *err)
{
    struct png_file png;
    bool ok = png_file_parse(file, &png, err) && canvas_begin(canvas, png.size, err);
    struct player player = { .png = &png, .canvas = canvas };
    struct bytes rest = { file.data + PNG_SIGNATURE_SIZE, file.size - PNG_SIGNATURE_SIZE };
    struct png_chunk chunk = { 0 };
    while (ok && !canvas->is_finished && !png_chunk_is(&chunk, "IEND"))
        ok = png_next_chunk(&rest, &chunk, err) && take_chunk(&player, &chunk, err);
    buffer_free(&player.data);
    return ok;
}
