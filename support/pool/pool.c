#include "pool.h"

#include "platform.h"

#include <stdbool.h>
#include <stdlib.h>

struct thread_pool {
    platform_mutex *lock; // guards all below it
    platform_condition *has_work, *has_finished;
    void (*task)(int index, void *argument);
    void *argument;
    int count, started, finished;
    bool closing;
    platform_thread *workers[POOL_MAX_THREADS];
    int worker_count;
};

// The lock is held on entry and on return.
static void run_tasks(thread_pool *pool) {
    while (pool->started < pool->count) {
        int index = pool->started++;
        platform_unlock(pool->lock);
        pool->task(index, pool->argument);
        platform_lock(pool->lock);
        if (++pool->finished == pool->count)
            platform_wake_all(pool->has_finished);
    }
}

static void work(void *user) {
    thread_pool *pool = user;
    platform_lock(pool->lock);
    while (!pool->closing) {
        if (pool->started < pool->count)
            run_tasks(pool);
        else
            platform_wait(pool->has_work, pool->lock);
    }
    platform_unlock(pool->lock);
}

thread_pool *pool_create(int threads) {
    thread_pool *pool = threads <= POOL_MAX_THREADS ? calloc(1, sizeof *pool) : NULL;
    if (!pool)
        return NULL;
    pool->lock = platform_create_mutex();
    pool->has_work = platform_create_condition();
    pool->has_finished = platform_create_condition();
    bool is_whole = pool->lock && pool->has_work && pool->has_finished;
    while (is_whole && pool->worker_count + 1 < threads) {
        platform_thread *worker = platform_start_thread(work, pool);
        is_whole = worker != NULL;
        if (worker)
            pool->workers[pool->worker_count++] = worker;
    }
    if (is_whole)
        return pool;
    pool_destroy(pool);
    return NULL;
}

static void stop_workers(thread_pool *pool) {
    platform_lock(pool->lock);
    pool->closing = true;
    platform_wake_all(pool->has_work);
    platform_unlock(pool->lock);
    for (int i = 0; i < pool->worker_count; i++)
        platform_join_thread(pool->workers[i]);
}

void pool_destroy(thread_pool *pool) {
    if (!pool)
        return;
    if (pool->worker_count > 0)
        stop_workers(pool);
    platform_destroy_condition(pool->has_work);
    platform_destroy_condition(pool->has_finished);
    platform_destroy_mutex(pool->lock);
    free(pool);
}

void pool_run(void (*task)(int index, void *argument), int count, void *argument, void *pool) {
    thread_pool *p = pool;
    platform_lock(p->lock);
    p->task = task;
    p->argument = argument;
    p->count = count;
    p->started = p->finished = 0;
    if (count > 1)
        platform_wake_all(p->has_work);
    run_tasks(p);
    while (p->finished < count)
        platform_wait(p->has_finished, p->lock);
    platform_unlock(p->lock);
}
