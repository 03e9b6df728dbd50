/* Requests to a daemon on the caller's thread. */
#include "client/io/ask.h"

#include <stdlib.h>

#include "client/io/clock.h"
#include "client/io/http.h"
#include "client/io/sized.h"
#include "client/io/text.h"

struct question {
    bool finished;
    struct text answer;
    struct atlasd_error *error;
};

static void question_answered(void *context, const struct reply *reply)
{
    struct question *question = context;
    question->finished = true;
    if (reply->trouble)
        atlasd_error_set(question->error, "%s", reply->trouble);
    else if (!atlasd_text_append(&question->answer, reply->body, reply->size))
        atlasd_error_set(question->error, OUT_OF_MEMORY);
}

char *atlasd_ask_through(struct transport *transport, const char *route, int timeout_ms,
                         struct atlasd_error *error)
{
    struct question question = { .error = error };
    struct request request = {
        .path = route, .limit = MAX_TEXT_BYTES, .context = &question, .finished = question_answered
    };
    int64_t deadline = atlasd_deadline(timeout_ms);
    transport->start(transport, &request);
    do
        transport->run(transport, atlasd_time_left(deadline));
    while (!question.finished && atlasd_time_left(deadline) != 0);
    if (!question.finished) {
        atlasd_error_set(error, "the daemon did not answer within %d ms", timeout_ms);
        transport->cancel(transport, &request);
    }
    return question.answer.data;
}

static char *ask_daemon(const char *url, const char *route, int timeout_ms,
                        struct atlasd_error *error)
{
    struct transport *transport = atlasd_http_open(url, error);
    if (!transport)
        return NULL;
    char *answer = atlasd_ask_through(transport, route, timeout_ms, error);
    transport->close(transport);
    return answer;
}

char *atlasd_ask_sized(const char *url, const char *route, int timeout_ms,
                       struct atlasd_error *error, size_t error_size)
{
    struct atlasd_error why = { 0 };
    char *answer = ask_daemon(url, route, timeout_ms, &why);
    if (!answer)
        atlasd_fail_sized(error, error_size, &why);
    return answer;
}

void atlasd_free(char *answer)
{
    free(answer);
}

struct stream {
    atlasd_sink *sink;
    void *user;
    size_t index;
    bool finished, failed;
    struct atlasd_error *error;
};

static void pour(void *context, const char *data, size_t size)
{
    struct stream *stream = context;
    if (stream->failed || stream->sink(stream->user, stream->index, data, size))
        return;
    stream->failed = true;
    atlasd_error_set(stream->error, "the download was stopped");
}

static void stream_ended(void *context, const struct reply *reply)
{
    struct stream *stream = context;
    stream->finished = true;
    if (reply->trouble) {
        stream->failed = true;
        atlasd_error_set(stream->error, "%s", reply->trouble);
    }
    pour(stream, NULL, 0);
}

bool atlasd_download_sized(const char *url, const char *const *routes, size_t count,
                           atlasd_sink *sink, void *user, struct atlasd_error *error,
                           size_t error_size)
{
    struct atlasd_error why = { 0 };
    struct transport *transport = atlasd_http_open(url, &why);
    if (!transport)
        return atlasd_fail_sized(error, error_size, &why);
    struct stream stream = { .sink = sink, .user = user, .error = &why };
    struct request request = { .context = &stream, .received = pour, .finished = stream_ended };
    for (; stream.index < count && !stream.failed; stream.index++) {
        stream.finished = false;
        request.path = routes[stream.index];
        transport->start(transport, &request);
        while (!stream.finished && !stream.failed)
            transport->run(transport, ATLASD_FOREVER);
    }
    transport->close(transport);
    return !stream.failed || atlasd_fail_sized(error, error_size, &why);
}
