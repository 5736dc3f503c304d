#include "archive.h"

void vat_refuse(vat_archive *a, vat_result code, const char *format, ...) {
    if (a->result)
        return;
    vat_error error;
    va_list arguments;
    va_start(arguments, format);
    vat_write_error(&error, code, format, arguments);
    va_end(arguments);
    a->result = vat_report(a->environment, code, "%s", error.message);
}

void vat_refuse_memory(vat_archive *a) {
    a->result = a->result ? a->result : vat_report_memory(a->environment);
}

void vat_refuse_damage(vat_archive *a, const char *what) {
    vat_refuse(a, VAT_ERROR_FORMAT, "the snapshot is damaged: %s is wrong, near byte %llu", what,
               (unsigned long long)a->at);
}

static void write_number(vat_archive *a, uint64_t value) {
    do {
        uint8_t byte = (uint8_t)((value & 0x7F) | (value > 0x7F ? 0x80 : 0));
        if (a->at < a->size)
            a->out[a->at] = byte;
        a->at++;
        value >>= 7;
    } while (value);
}

uint64_t vat_transfer_number(vat_archive *a, uint64_t value, uint64_t most) {
    if (!a->in) {
        write_number(a, value);
        return value;
    }
    value = 0;
    for (int shift = 0; vat_expect(a, a->at < a->size && shift < 64, "its length"); shift += 7) {
        uint8_t byte = a->in[a->at++];
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return vat_expect(a, value <= most, "a count or an index") ? value : 0;
    }
    return 0;
}

const char *vat_transfer_text(vat_archive *a, const char *text) {
    if (a->in) {
        if (!vat_expect(a, a->at < a->size && memchr(a->in + a->at, 0, a->size - a->at), "a name"))
            return "";
        text = (const char *)a->in + a->at;
    }
    size_t size = strlen(text) + 1;
    if (!a->in && a->at + size <= a->size)
        memcpy(a->out + a->at, text, size);
    a->at += size;
    return text;
}
