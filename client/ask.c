/* One request on the caller's thread. */
#include <stdlib.h>

#include "client/support.h"
#include "client/transport.h"

struct question {
    bool finished;
    struct text answer;
    struct atlasd_error *error;
};

static void answered(void *context, const struct reply *reply)
{
    struct question *question = context;
    question->finished = true;
    if (reply->trouble)
        atlasd_error_set(question->error, "%s", reply->trouble);
    else if (!atlasd_text_append(&question->answer, reply->body, reply->size))
        atlasd_error_set(question->error, OUT_OF_MEMORY);
}

char *atlasd_ask(const char *url, const char *route, int timeout_ms, struct atlasd_error *error)
{
    struct transport *transport = atlasd_http_open(url, error);
    if (!transport)
        return NULL;
    struct question question = { .error = error };
    struct request request = {
        .path = route, .limit = MAX_TEXT_BYTES, .context = &question, .finished = answered
    };
    int64_t deadline = atlasd_deadline(timeout_ms);
    transport->start(transport, &request);
    do
        transport->run(transport, atlasd_time_left(deadline));
    while (!question.finished && atlasd_time_left(deadline) != 0);
    if (!question.finished)
        atlasd_error_set(error, "the daemon did not answer within %d ms", timeout_ms);
    transport->close(transport);
    return question.answer.data;
}

void atlasd_free(char *answer)
{
    free(answer);
}
