#include "report.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    LONGEST_LINE = 2048,
};

bool spine_fail(vat_error *error, vat_result code, const char *format, ...) {
    char text[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    error->code = code;
    printable(text, error->message, sizeof error->message);
    return false;
}

void spine_warn(const import_request *request, const char *format, ...) {
    char text[LONGEST_LINE], line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    printable(text, line, sizeof line);
    if (request->recorder.log)
        request->recorder.log(VAT_OK, line, request->recorder.log_user);
    else
        fprintf(stderr, "warning: %s\n", line);
}
