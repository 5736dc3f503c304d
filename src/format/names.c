#include "names.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static size_t shared_start(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

void vat_list_names(const char *const *names, int count, const char *near, char *text,
                    size_t room) {
    const size_t tail = sizeof ", and 16384 more, which vat info lists";
    size_t length = 0, used = 0;
    int first = 0, listed = 0;
    for (int i = 0; i < count; i++) {
        length += strlen(names[i]) + 2;
        first = shared_start(names[i], near) > shared_start(names[first], near) ? i : first;
    }
    bool fits = length < room;
    for (; listed < count; listed++) {
        const char *name = names[(listed + (fits ? 0 : first)) % count];
        if (!fits && listed > 0 && used + strlen(name) + 2 + tail > room)
            break;
        used += (size_t)snprintf(text + used, room - used, "%s%.*s", listed ? ", " : "",
                                 (int)(fits ? room : room - tail), name);
    }
    if (listed < count)
        snprintf(text + used, room - used, ", and %d more, which vat info lists", count - listed);
}
