// Parts of the C library that a browser has already, has no use for, or can have smaller.
// Emscripten's own would add a tenth to the download.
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

char *strstr(const char *text, const char *wanted) {
    size_t length = strlen(wanted);
    for (; strncmp(text, wanted, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

static void swap(char *a, char *b, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char held = a[i];
        a[i] = b[i];
        b[i] = held;
    }
}

// A Shell sort. What the page sorts with it is short: clips, pages and flipbooks.
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    char *bytes = items;
    for (size_t gap = count; gap > 1;) {
        gap = gap / 3 + 1;
        size_t step = gap * size;
        for (size_t next = step; next < count * size; next += size)
            for (size_t at = next; at >= step && compare(bytes + at - step, bytes + at) > 0;
                 at -= step)
                swap(bytes + at - step, bytes + at, size);
    }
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
