#include "environment.h"

vat_result vat_report(vat_environment *environment, vat_result code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vat_write_error(&environment->error, code, format, arguments);
    va_end(arguments);
    vat_log(environment->log, environment->log_user, &environment->error);
    return code;
}

vat_result vat_report_memory(vat_environment *environment) {
    return vat_report(environment, VAT_ERROR_MEMORY, "out of memory");
}

void vat_run_tasks(const vat_environment *environment, vat_task_fn *task, uint32_t count,
                   void *argument) {
    if (environment->parallel_for && count > 1) {
        environment->parallel_for(task, (int)count, argument, environment->parallel_user);
        return;
    }
    for (uint32_t index = 0; index < count; index++)
        task((int)index, argument);
}

typedef struct ranges {
    vat_range_fn *function;
    void *argument;
    uint32_t count, size;
} ranges;

static void run_range(int index, void *argument) {
    const ranges *work = argument;
    uint32_t first = (uint32_t)index * work->size, rest = work->count - first;
    work->function(work->argument, first, first + (rest < work->size ? rest : work->size));
}

void vat_for_ranges(const vat_environment *environment, vat_range_fn *function, uint32_t count,
                    uint32_t range_size, void *argument) {
    vat_run_tasks(environment, run_range, (count + range_size - 1) / range_size,
                  &(ranges){function, argument, count, range_size});
}
