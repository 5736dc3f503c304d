#include "outfit.h"

#include <stdio.h>
#include <string.h>

static const char *find_longest_name(const char *text, const char *const *known, int known_count) {
    const char *found = NULL;
    for (int i = 0; i < known_count; i++) {
        size_t length = strlen(known[i]);
        if (strncmp(text, known[i], length) == 0 && (text[length] == '+' || !text[length]) &&
            (!found || length > strlen(found)))
            found = known[i];
    }
    return found;
}

bool split_outfit(const char *text, const char *const *known, int known_count, outfit_names *out) {
    out->pieces.count = 0;
    for (bool more = *text; more; more = *text++ == '+') {
        if (out->pieces.count == STRING_LIST_MAX)
            usage_error("an outfit may name up to %d pieces", STRING_LIST_MAX);
        const char *name = find_longest_name(text, known, known_count);
        out->pieces.items[out->pieces.count++] = name ? name : out->unknown;
        if (!name) {
            snprintf(out->unknown, sizeof out->unknown, "%.*s", (int)strcspn(text, "+"), text);
            return false;
        }
        text += strlen(name);
    }
    return true;
}
