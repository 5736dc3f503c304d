#include "path.h"

#include <errno.h>
#include <string.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

bool vat_widen_path(const char *path, wchar_t wide[VAT_PATH_MAX]) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, VAT_PATH_MAX))
        return true;
    errno = EILSEQ;
    return false;
}
#endif

bool vat_join_path(char path[VAT_PATH_MAX], const char *folder, const char *name) {
    size_t length = strlen(folder);
    const char *separator = length == 0 || folder[length - 1] == '/' ? "" : "/";
    int written = snprintf(path, VAT_PATH_MAX, "%s%s%s", folder, separator, name);
    if (written >= 0 && written < VAT_PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

FILE *vat_open_file(const char *path, bool write) {
#ifdef _WIN32
    wchar_t wide[VAT_PATH_MAX];
    return vat_widen_path(path, wide) ? _wfopen(wide, write ? L"wb" : L"rb") : NULL;
#else
    return fopen(path, write ? "wb" : "rb");
#endif
}
