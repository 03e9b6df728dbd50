/* Threads, locks and waking: Windows', POSIX's, or none. No other file knows whose they are.
 * No lock of the client's is taken while another is held. */
#ifndef CLIENT_IO_THREAD_H
#define CLIENT_IO_THREAD_H
#include <stdbool.h>

#if defined __EMSCRIPTEN__ && !defined __EMSCRIPTEN_PTHREADS__ && !defined ATLASD_NO_THREADS
#define ATLASD_NO_THREADS
#endif

#if defined ATLASD_NO_THREADS || defined _WIN32
/* Windows' HANDLE, SRWLOCK and CONDITION_VARIABLE are each a pointer, which starts as NULL. */
typedef void *system_thread, *system_mutex, *system_condition;
#else
#include <pthread.h>
typedef pthread_t system_thread;
typedef pthread_mutex_t system_mutex;
typedef pthread_cond_t system_condition;
#endif

#ifdef ATLASD_NO_THREADS
enum { HAS_THREADS = 0 };
#else
enum { HAS_THREADS = 1 };
#endif

struct thread {
    system_thread id;
    void (*run)(void *context);
    void *context;
};

/* The struct must stay where it is until it is joined, or else until `run` has begun. False if the
 * system has no thread to give. */
bool atlasd_thread_start(struct thread *thread, void (*run)(void *context), void *context);
void atlasd_thread_join(struct thread *thread);
void atlasd_thread_detach(struct thread *thread); /* In place of joining it. */
int atlasd_core_count(void);                      /* At least 1. */

struct lock {
    system_mutex mutex;
};

void atlasd_lock_init(struct lock *lock);
void atlasd_lock_free(struct lock *lock);
void atlasd_lock(struct lock *lock);
void atlasd_unlock(struct lock *lock);

/* A flag that one thread waits for and any may set. */
struct wakeup {
    struct lock lock;
    system_condition changed;
    bool is_set;
};

void atlasd_wakeup_init(struct wakeup *wakeup);
void atlasd_wakeup_free(struct wakeup *wakeup);
void atlasd_wakeup_set(struct wakeup *wakeup);
/* Clears it. False on timeout, which is in real time; a negative one never ends. */
bool atlasd_wakeup_wait(struct wakeup *wakeup, int timeout_ms);

#endif
