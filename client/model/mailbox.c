#include "client/model/mailbox.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "client/io/clock.h"

enum { MAX_BACKLOG = 64 << 20 };

void atlasd_mailbox_init(struct mailbox *mailbox, struct transport *transport)
{
    *mailbox = (struct mailbox){ .transport = transport };
    atlasd_lock_init(&mailbox->lock);
    atlasd_wakeup_init(&mailbox->arrived);
}

void atlasd_mailbox_free(struct mailbox *mailbox)
{
    atlasd_queue_clear(&mailbox->updates);
    free(mailbox->orders.profile);
    atlasd_wakeup_free(&mailbox->arrived);
    atlasd_lock_free(&mailbox->lock);
}

static void unlock_and_wake(struct mailbox *mailbox, bool wake)
{
    atlasd_unlock(&mailbox->lock);
    if (wake)
        mailbox->transport->wake(mailbox->transport);
}

void atlasd_mailbox_wish(struct mailbox *mailbox, struct wish *wish)
{
    atlasd_lock(&mailbox->lock);
    bool first = !mailbox->first_wish;
    if (!wish->queued) {
        wish->queued = true;
        wish->next = NULL;
        *(first ? &mailbox->first_wish : &mailbox->last_wish->next) = wish;
        mailbox->last_wish = wish;
    }
    unlock_and_wake(mailbox, first);
}

void atlasd_mailbox_profile(struct mailbox *mailbox, char *profile)
{
    atlasd_lock(&mailbox->lock);
    free(mailbox->orders.profile);
    mailbox->orders.profile = profile;
    unlock_and_wake(mailbox, true);
}

uint64_t atlasd_mailbox_sync(struct mailbox *mailbox)
{
    atlasd_lock(&mailbox->lock);
    uint64_t number = ++mailbox->orders.sync;
    unlock_and_wake(mailbox, true);
    return number;
}

void atlasd_mailbox_applied(struct mailbox *mailbox, const struct update *update)
{
    int64_t took_us = atlasd_now_us() - update->heard_us;
    atlasd_lock(&mailbox->lock);
    struct applied *applied = &mailbox->applied;
    applied->number++;
    applied->took_us = took_us;
    memcpy(applied->revision, update->revision, REVISION_SIZE);
    unlock_and_wake(mailbox, mailbox->applying_wakes);
}

void atlasd_mailbox_close(struct mailbox *mailbox)
{
    atlasd_lock(&mailbox->lock);
    mailbox->orders.closing = true;
    unlock_and_wake(mailbox, true);
}

void atlasd_mailbox_collect(struct mailbox *mailbox, struct update_queue *queue)
{
    if (!atomic_load(&mailbox->has_updates))
        return;
    atlasd_lock(&mailbox->lock);
    bool was_backed_up = mailbox->orders.backed_up;
    while (mailbox->updates.first)
        atlasd_queue_push(queue, atlasd_queue_pop(&mailbox->updates));
    mailbox->backlog = 0;
    mailbox->orders.backed_up = false;
    atomic_store(&mailbox->has_updates, false);
    unlock_and_wake(mailbox, was_backed_up);
}

bool atlasd_mailbox_wait(struct mailbox *mailbox, int timeout_ms)
{
    /* The first wake may be left over from updates that a poll has taken. */
    while (!atomic_load(&mailbox->has_updates))
        if (!atlasd_wakeup_wait(&mailbox->arrived, timeout_ms))
            return false;
    return true;
}

struct orders atlasd_mailbox_orders(struct mailbox *mailbox)
{
    atlasd_lock(&mailbox->lock);
    struct orders orders = mailbox->orders;
    mailbox->orders.profile = NULL;
    atlasd_unlock(&mailbox->lock);
    return orders;
}

struct applied atlasd_mailbox_last_applied(struct mailbox *mailbox, bool next_wakes)
{
    atlasd_lock(&mailbox->lock);
    struct applied applied = mailbox->applied;
    mailbox->applying_wakes = next_wakes;
    atlasd_unlock(&mailbox->lock);
    return applied;
}

struct wish *atlasd_mailbox_next_wish(struct mailbox *mailbox)
{
    atlasd_lock(&mailbox->lock);
    struct wish *wish = mailbox->first_wish;
    if (wish) {
        mailbox->first_wish = wish->next;
        wish->queued = false;
    }
    atlasd_unlock(&mailbox->lock);
    return wish;
}

void atlasd_mailbox_deliver(struct mailbox *mailbox, struct update *update)
{
    /* JSON values are not counted safely across threads. */
    assert(update->downloads_left == 0 && !update->file_list);
    atlasd_lock(&mailbox->lock);
    /* Loads have an end, so they do not count. Nor does one large revision make a backlog. */
    if (update->revision[0]) {
        mailbox->orders.backed_up = mailbox->backlog > MAX_BACKLOG;
        mailbox->backlog += update->weight;
    }
    atlasd_queue_push(&mailbox->updates, update);
    atomic_store(&mailbox->has_updates, true);
    atlasd_unlock(&mailbox->lock);
    atlasd_wakeup_set(&mailbox->arrived);
}
