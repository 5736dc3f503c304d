// What the host lends to a context: memory, a log and threads. It also keeps the latest failure.
#ifndef VAT_ENVIRONMENT_H
#define VAT_ENVIRONMENT_H

#include "error.h"

typedef struct vat_environment {
    vat_allocator allocator;
    vat_log_fn *log;
    void *log_user;
    void (*parallel_for)(vat_task_fn *task, int count, void *argument, void *user);
    void *parallel_user;
    vat_error error;
} vat_environment;

// Keeps and logs a failure, and returns its code.
vat_result vat_report(vat_environment *environment, vat_result code, const char *format, ...)
    VAT_PRINTF(3, 4);
vat_result vat_report_memory(vat_environment *environment);

// Logs a warning.
#define vat_advise(environment, ...) \
    vat_warn((environment)->log, (environment)->log_user, __VA_ARGS__)

// Runs `count` tasks, on the host's threads if it lends any.
void vat_run_tasks(const vat_environment *environment, vat_task_fn *task, uint32_t count,
                   void *argument);

// Work on many elements is cut into blocks of one size, whatever the number of threads, so that
// its results cannot depend on that number.
enum {
    VAT_BLOCK_BITS = 14,
    VAT_BLOCK_SIZE = 1 << VAT_BLOCK_BITS,
};

static inline uint32_t vat_block_count(size_t elements) {
    return (uint32_t)((elements + VAT_BLOCK_SIZE - 1) / VAT_BLOCK_SIZE);
}

typedef void vat_range_fn(void *argument, uint32_t first, uint32_t end);

// Calls `function` for elements 0 to `count` - 1, in ranges of `range_size`, a task for each.
void vat_for_ranges(const vat_environment *environment, vat_range_fn *function, uint32_t count,
                    uint32_t range_size, void *argument);

static inline void vat_for_blocks(const vat_environment *environment, vat_range_fn *function,
                                  uint32_t count, void *argument) {
    vat_for_ranges(environment, function, count, VAT_BLOCK_SIZE, argument);
}

#endif
