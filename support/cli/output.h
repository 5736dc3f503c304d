// How every program of the project prints.
#ifndef VAT_CLI_OUTPUT_H
#define VAT_CLI_OUTPUT_H

#include "printf_format.h"

#include <stddef.h>

enum {
    EXIT_USAGE = 2,
};

// Both print a line on standard error. The first exits; the second returns EXIT_FAILURE.
_Noreturn void usage_error(const char *format, ...) CLI_PRINTF(1, 2);
int report_failure(const char *format, ...) CLI_PRINTF(1, 2);

// `text` with its control characters replaced, cut to fit `buffer`, which is returned.
const char *printable(const char *text, char *buffer, size_t size);

// Prints a JSON string, with its quotes, on standard output.
void print_json_text(const char *text);

// Such as "1.25 MB", in `buffer`, which is returned.
const char *size_text(size_t bytes, char buffer[16]);

#endif
