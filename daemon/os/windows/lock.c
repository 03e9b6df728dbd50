#include "os/lock.h"

#include <assert.h>

#include "os/windows/timeout.h"

static_assert(sizeof(SRWLOCK) == sizeof(system_mutex) &&
                  sizeof(CONDITION_VARIABLE) == sizeof(system_condition) &&
                  sizeof(INIT_ONCE) == sizeof(system_once),
              "os/lock.h has room for each");

void lock_init(struct lock *lock, enum lock_rank rank)
{
    InitializeSRWLock((SRWLOCK *)&lock->mutex);
    lock->rank = rank;
}

void lock_destroy(struct lock *lock)
{
    (void)lock;
}

void lock_take(struct lock *lock)
{
    rank_enter(lock->rank);
    AcquireSRWLockExclusive((SRWLOCK *)&lock->mutex);
}

void lock_drop(struct lock *lock)
{
    rank_leave(lock->rank);
    ReleaseSRWLockExclusive((SRWLOCK *)&lock->mutex);
}

void condition_init(struct condition *condition)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)&condition->variable);
}

void condition_destroy(struct condition *condition)
{
    (void)condition;
}

void condition_wait(struct condition *condition, struct lock *lock, int64_t timeout)
{
    rank_enter_again(lock->rank);
    if (timeout > 0)
        SleepConditionVariableSRW((CONDITION_VARIABLE *)&condition->variable,
                                  (SRWLOCK *)&lock->mutex, milliseconds_of(timeout), 0);
}

void condition_signal(struct condition *condition)
{
    WakeConditionVariable((CONDITION_VARIABLE *)&condition->variable);
}

void condition_broadcast(struct condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)&condition->variable);
}

void once_run(struct once *once, void (*run)(void))
{
    INIT_ONCE *control = (INIT_ONCE *)&once->control;
    BOOL is_first;
    if (InitOnceBeginInitialize(control, 0, &is_first, NULL) && is_first) {
        run();
        InitOnceComplete(control, 0, NULL);
    }
}
