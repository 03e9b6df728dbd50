#include "client/io/carrier.h"

#ifndef ATLASD_NO_NETWORK
#include "client/io/clock.h"

enum { MAX_ERROR_BYTES = 64 << 10 };

void atlasd_transfer_hear(struct transfer *transfer)
{
    transfer->heard_at = atlasd_now();
    transfer->is_answering = true;
}

const char *atlasd_transfer_take(void *context, int status, const char *data, size_t size)
{
    struct transfer *transfer = context;
    struct request *request = transfer->request;
    bool ok = status == STATUS_OK;
    if (ok && request->received)
        request->received(request->context, data, size);
    else if (size > (ok ? request->limit : MAX_ERROR_BYTES) - transfer->body.size)
        transfer->refusal = "the reply is too long";
    else if (!atlasd_text_append(&transfer->body, data, size))
        transfer->refusal = OUT_OF_MEMORY;
    if (transfer->refusal)
        transfer->status = status;
    atlasd_transfer_hear(transfer); /* The callback may have taken long. */
    return transfer->refusal;
}
#endif
