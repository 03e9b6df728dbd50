#include "client/net/reporter.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/io/clock.h"
#include "client/io/routes.h"
#include "client/io/system.h"

enum { MAX_ANSWER_BYTES = 4096, REPORT_DELAY_MS = 100 };

/* The process's id tells two windows of one game apart. */
static void name_after_program(struct reporter *reporter)
{
    char program[128] = "", host[100] = "";
    atlasd_program_name(program, sizeof program);
    atlasd_host_name(host, sizeof host);
    snprintf(reporter->name, sizeof reporter->name, "%s%s%s (pid %" PRIu32 ")", program,
             program[0] && host[0] ? " on " : "", host, atlasd_process_id());
}

void atlasd_reporter_init(struct reporter *reporter, const char *name)
{
    *reporter = (struct reporter){ 0 };
    if (name && name[0])
        snprintf(reporter->name, sizeof reporter->name, "%s", name);
    else
        name_after_program(reporter);
    /* It need only differ from other clients' ids, so it is no secret. */
    static atomic_uint opened;
    snprintf(reporter->id, sizeof reporter->id, "%08" PRIx32 "%08" PRIx32 "%x",
             (uint32_t)atlasd_now_us(), atlasd_process_id(), atomic_fetch_add(&opened, 1));
}

void atlasd_reporter_free(struct reporter *reporter)
{
    atlasd_text_free(&reporter->path);
}

static void report_answered(void *context, const struct reply *reply)
{
    (void)reply;
    ((struct reporter *)context)->is_sending = false;
}

static void send_report(struct reporter *reporter, struct transport *transport,
                        const struct applied *applied)
{
    if (reporter->is_sending || reporter->sent == applied->number ||
        !atlasd_route_report(&reporter->path, reporter->id, applied->revision, applied->took_us))
        return;
    reporter->is_sending = true;
    reporter->sent = applied->number;
    reporter->request = (struct request){ .path = reporter->path.data,
                                          .is_post = true,
                                          .priority = INT_MIN,
                                          .limit = MAX_ANSWER_BYTES,
                                          .context = reporter,
                                          .finished = report_answered };
    transport->start(transport, &reporter->request);
}

void atlasd_reporter_expect(struct reporter *reporter, struct mailbox *mailbox)
{
    if (!reporter->is_listening || reporter->due_at)
        return;
    reporter->due_at = atlasd_deadline(REPORT_DELAY_MS);
    atlasd_mailbox_last_applied(mailbox, false);
}

int atlasd_reporter_tend(struct reporter *reporter, struct mailbox *mailbox)
{
    int left = reporter->due_at ? atlasd_time_left(reporter->due_at) : 0;
    if (left > 0)
        return left;
    reporter->due_at = 0;
    struct applied applied = atlasd_mailbox_last_applied(mailbox, reporter->is_listening);
    if (reporter->is_listening)
        send_report(reporter, mailbox->transport, &applied);
    return ATLASD_FOREVER;
}

void atlasd_reporter_reset(struct reporter *reporter)
{
    reporter->is_listening = reporter->is_sending = false;
    reporter->sent = 0;
}
