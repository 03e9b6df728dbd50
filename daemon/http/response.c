#include "http/response.h"

#include <stdlib.h>

#include "os/fs.h"
#include "project/names.h"
#include "publish/text.h"

struct MHD_Response *response_empty(void)
{
    return MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
}

void response_add(struct MHD_Response *response, const char *header, const char *value)
{
    if (response)
        MHD_add_response_header(response, header, value);
}

static void release_bytes(void *bytes)
{
    release(bytes);
}

void payload_free(struct payload payload)
{
    release(payload.bytes);
    if (!payload.bytes)
        fs_close(payload.fd);
}

/* A file that we read ourselves. The user's may be written to at any time, and sendfile would pass
 * on the new bytes. */
struct transfer {
    struct payload payload;
    int64_t start;
};

static ssize_t read_piece(void *context, uint64_t position, char *data, size_t size)
{
    const struct transfer *transfer = context;
    int64_t got = fs_read_at(transfer->payload.fd, data, size, transfer->start + (int64_t)position);
    struct fs_info info;
    bool is_intact = got > 0 && (!transfer->payload.is_in_place ||
                                 (fs_info(transfer->payload.fd, &info) &&
                                  stamp_equal(info.stamp, transfer->payload.stamp)));
    fs_let_go(transfer->payload.fd); /* A slow client must not be in the way of a save. */
    return is_intact ? got : MHD_CONTENT_READER_END_WITH_ERROR;
}

static void end_transfer(void *transfer)
{
    payload_free(((struct transfer *)transfer)->payload);
    free(transfer);
}

static struct MHD_Response *response_by_pieces(struct payload payload, struct span span)
{
    enum { PIECE_SIZE = 128 << 10 };
    struct transfer *transfer = xcalloc(1, sizeof *transfer);
    *transfer = (struct transfer){ payload, span.start };
    struct MHD_Response *response = MHD_create_response_from_callback(
        span.size, PIECE_SIZE, read_piece, transfer, end_transfer);
    if (!response)
        end_transfer(transfer);
    return response;
}

struct MHD_Response *response_of(struct payload payload, struct span span)
{
    if (payload.is_in_place || (!payload.bytes && !SOCKET_TAKES_FILES))
        return response_by_pieces(payload, span);
    struct MHD_Response *response;
    if (payload.bytes)
        response = MHD_create_response_from_buffer_with_free_callback_cls(
            span.size, span.size ? payload.bytes->data + span.start : NULL, release_bytes,
            payload.bytes);
    else
        response = MHD_create_response_from_fd_at_offset64(span.size, payload.fd, span.start);
    if (!response)
        payload_free(payload);
    return response;
}

struct MHD_Response *response_error(const char *code, const char *message)
{
    char *printable = name_printable(message);
    struct buffer text = { 0 };
    text_add_json(&text, json_pack("{s{ss ss}}", "error", "code", code, "message", printable));
    free(printable);
    struct span span = { 0, (int64_t)text.size };
    return response_of((struct payload){ buffer_share(&text), -1, .size = span.size }, span);
}
