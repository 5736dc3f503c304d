// A recorder's first failure, and the allocations that record one.
#include "recorder.h"

bool vat_fail_recorder(vat_recorder *recorder, vat_result code, const char *format, ...) {
    if (!vat_recorder_ok(recorder))
        return false;
    va_list arguments;
    va_start(arguments, format);
    vat_write_error(&recorder->error, code, format, arguments);
    va_end(arguments);
    return false;
}

bool vat_out_of_memory(vat_recorder *recorder) {
    return vat_fail_recorder(recorder, VAT_ERROR_MEMORY, "out of memory");
}

void *vat_recorder_allocate(vat_recorder *recorder, vat_arena *arena, size_t count, size_t size) {
    void *block = vat_arena_allocate(arena, count, size);
    if (!block)
        vat_out_of_memory(recorder);
    return block;
}

void *vat_keep_array(vat_recorder *recorder, const void *items, size_t count, size_t size) {
    void *copy = vat_recorder_allocate(recorder, &recorder->arena, count, size);
    return copy && items ? memcpy(copy, items, count * size) : copy;
}

const char *vat_copy_text(vat_recorder *recorder, const char *text) {
    const char *copy = text && *text ? vat_arena_text(&recorder->arena, text) : "";
    if (!copy)
        vat_out_of_memory(recorder);
    return copy ? copy : "";
}
