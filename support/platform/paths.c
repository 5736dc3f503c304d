// What follows on every system from its separators and drives.
#include "platform.h"

const char *platform_file_name(const char *path) {
    const char *name = path + platform_drive_length(path);
    for (const char *at = name; *at; at++)
        name = platform_is_separator(*at) ? at + 1 : name;
    return name;
}

bool platform_is_rooted(const char *path) {
    return platform_is_separator(*path) || platform_drive_length(path) > 0;
}
