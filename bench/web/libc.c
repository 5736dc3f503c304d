// Parts of the C library that a browser has already, or has no use for. Emscripten's own would add
// a tenth to the download.
#include <emscripten.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
EM_JS(double, parse_decimal, (const char *text, size_t length), {
    return Number(UTF8ToString(text, length));
})
// clang-format on

// For cJSON, which reads only decimal numbers.
double strtod(const char *text, char **end) {
    size_t length = strspn(text, "0123456789+-.eE");
    double value = parse_decimal(text, length);
    *end = (char *)text + (isnan(value) ? 0 : length);
    return value;
}

// The page gives the loader its files in memory, so these two serve only its unused `folder`.

FILE *fopen(const char *path, const char *mode) {
    (void)path;
    (void)mode;
    errno = ENOSYS;
    return NULL;
}

char *strerror(int code) {
    (void)code;
    return "a page has no files";
}
