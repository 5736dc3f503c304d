// Files by UTF-8 path, on every platform.
#ifndef VAT_PATH_H
#define VAT_PATH_H

#include <stdbool.h>
#include <stdio.h>

enum {
    VAT_PATH_MAX = 4096,
};

// These set errno when they fail.
bool vat_join_path(char path[VAT_PATH_MAX], const char *folder, const char *name);
FILE *vat_open_file(const char *path, bool write);

#ifdef _WIN32
#include <wchar.h>
bool vat_widen_path(const char *path, wchar_t wide[VAT_PATH_MAX]);
#endif

#endif
