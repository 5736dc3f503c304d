// A few threads to lend to the library:
//
//     thread_pool *pool = pool_create(8);
//     vat_create(&(vat_desc){..., .parallel_for = pool_run, .parallel_user = pool}, &error);
#ifndef SUPPORT_POOL_H
#define SUPPORT_POOL_H

enum {
    POOL_MAX_THREADS = 256,
};

typedef struct thread_pool thread_pool;

// `threads` is from 1 to POOL_MAX_THREADS, and counts the caller of pool_run(), which works too.
// Returns NULL if the system has no room for them.
thread_pool *pool_create(int threads);
void pool_destroy(thread_pool *pool); // NULL is harmless

// Calls task(i, argument) for each i below `count`, on the threads of `pool`, and returns when all
// are done. One thread at a time may call it.
void pool_run(void (*task)(int index, void *argument), int count, void *argument, void *pool);

#endif
