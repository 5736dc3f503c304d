#include "pool.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

struct thread_pool {
    pthread_mutex_t lock; // guards all below it
    pthread_cond_t has_work, has_finished;
    void (*task)(int index, void *argument);
    void *argument;
    int count, started, finished;
    bool closing;
    pthread_t workers[POOL_MAX_THREADS];
    int worker_count;
};

// The lock is held on entry and on return.
static void run_tasks(thread_pool *pool) {
    while (pool->started < pool->count) {
        int index = pool->started++;
        pthread_mutex_unlock(&pool->lock);
        pool->task(index, pool->argument);
        pthread_mutex_lock(&pool->lock);
        if (++pool->finished == pool->count)
            pthread_cond_signal(&pool->has_finished);
    }
}

static void *work(void *user) {
    thread_pool *pool = user;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (pool->started < pool->count)
            run_tasks(pool);
        else
            pthread_cond_wait(&pool->has_work, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

thread_pool *pool_create(int threads) {
    thread_pool *pool = threads <= POOL_MAX_THREADS ? calloc(1, sizeof *pool) : NULL;
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->has_finished, NULL);
    for (; pool->worker_count + 1 < threads; pool->worker_count++)
        if (pthread_create(&pool->workers[pool->worker_count], NULL, work, pool) != 0) {
            pool_destroy(pool);
            return NULL;
        }
    return pool;
}

void pool_destroy(thread_pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->has_work);
    pthread_cond_destroy(&pool->has_finished);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void pool_run(void (*task)(int index, void *argument), int count, void *argument, void *pool) {
    thread_pool *p = pool;
    pthread_mutex_lock(&p->lock);
    p->task = task;
    p->argument = argument;
    p->count = count;
    p->started = p->finished = 0;
    if (count > 1)
        pthread_cond_broadcast(&p->has_work);
    run_tasks(p);
    while (p->finished < count)
        pthread_cond_wait(&p->has_finished, &p->lock);
    pthread_mutex_unlock(&p->lock);
}
