#include "output.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// The length in bytes of the control character that `c` points to, or 0.
static int control_length(const unsigned char *c) {
    if (c[0] == 0xC2 && c[1] >= 0x80 && c[1] <= 0x9F)
        return 2;
    return *c < ' ' || *c == 0x7F;
}

const char *printable(const char *text, char *buffer, size_t size) {
    size_t length = 0;
    for (const unsigned char *c = (const unsigned char *)text; *c && length + 1 < size;) {
        int control = control_length(c);
        buffer[length++] = (char)(control ? '?' : *c);
        c += control ? control : 1;
    }
    buffer[length] = '\0';
    return buffer;
}

static void print_error(const char *format, va_list arguments) {
    char message[1024], clean[sizeof message];
    vsnprintf(message, sizeof message, format, arguments);
    fprintf(stderr, "error: %s\n", printable(message, clean, sizeof clean));
}

void usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    exit(EXIT_USAGE);
}

int report_failure(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    return EXIT_FAILURE;
}

void print_json_text(const char *text) {
    putchar('"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        int control = control_length(c);
        c += control == 2;
        printf(control ? "\\u%04x" : *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
    }
    putchar('"');
}

const char *size_text(size_t bytes, char buffer[16]) {
    if (bytes < 1000)
        snprintf(buffer, 16, "%d B", (int)bytes);
    else if (bytes < 1000000)
        snprintf(buffer, 16, "%.1f kB", (double)bytes / 1e3);
    else
        snprintf(buffer, 16, "%.2f MB", (double)bytes / 1e6);
    return buffer;
}
