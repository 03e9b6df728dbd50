/* Threads, locks and waking. No other file knows whose they are.
 * No lock of the client's is taken while another is held. */
#ifndef CLIENT_IO_THREAD_H
#define CLIENT_IO_THREAD_H
#include <pthread.h>
#include <stdbool.h>

struct thread {
    pthread_t id;
    void (*run)(void *context);
    void *context;
};

/* The struct must stay where it is until it is joined. False if the system has no thread to give.
 */
bool atlasd_thread_start(struct thread *thread, void (*run)(void *context), void *context);
void atlasd_thread_join(struct thread *thread);
int atlasd_core_count(void); /* At least 1. */

struct lock {
    pthread_mutex_t mutex;
};

void atlasd_lock_init(struct lock *lock);
void atlasd_lock_free(struct lock *lock);
void atlasd_lock(struct lock *lock);
void atlasd_unlock(struct lock *lock);

/* A flag that one thread waits for and any may set. */
struct wakeup {
    struct lock lock;
    pthread_cond_t changed;
    bool is_set;
};

void atlasd_wakeup_init(struct wakeup *wakeup);
void atlasd_wakeup_free(struct wakeup *wakeup);
void atlasd_wakeup_set(struct wakeup *wakeup);
/* Clears it. False on timeout, which is in real time; a negative one never ends. */
bool atlasd_wakeup_wait(struct wakeup *wakeup, int timeout_ms);

#endif
