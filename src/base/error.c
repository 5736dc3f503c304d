#include "error.h"

#include <stdio.h>

// Names come from strangers' files, and must not steer the terminal that shows them.
static void blank_controls(char *text) {
    for (unsigned char *c = (unsigned char *)text; *c; c++) {
        bool is_c1 = c[0] == 0xC2 && c[1] >= 0x80 && c[1] <= 0x9F;
        if (is_c1)
            c[1] = '?';
        if (is_c1 || *c < ' ' || *c == 0x7F)
            *c = *c == '\n' ? ' ' : '?';
    }
}

void vat_write_error(vat_error *error, vat_result code, const char *format, va_list arguments) {
    if (!error)
        return;
    error->code = code;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    blank_controls(error->message);
}

bool vat_fail(vat_error *error, vat_result code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vat_write_error(error, code, format, arguments);
    va_end(arguments);
    return false;
}

void vat_log(vat_log_fn *log, void *user, const vat_error *error) {
    if (log)
        log(error->code, error->message, user);
    else
        fprintf(stderr, "libvat: %s: %s\n", error->code ? "error" : "warning", error->message);
}

void vat_warn(vat_log_fn *log, void *user, const char *format, ...) {
    vat_error warning;
    va_list arguments;
    va_start(arguments, format);
    vat_write_error(&warning, VAT_OK, format, arguments);
    va_end(arguments);
    vat_log(log, user, &warning);
}
