#include "advice.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *in_api, *in_command;
} phrases[] = {
    {"vat_recorder_desc.fps", "--fps"},
    {"vat_recorder_desc.tolerance", "--tolerance"},
    {"vat_recorder_desc.scale", "--scale"},
    {"vat_recorder_desc.max_texture_size", "--max-texture"},
    {"vat_recorder_desc.keep_atlas", "--keep-atlas"},
    {"leave out vat_recorder_desc.skeleton", "use --no-skeleton"},
    {"VAT_ENCODING_PACKED", "--layout packed-xy-rgba"},
    {"VAT_MODE_VERTEX_3D", "--mode vertex"},
    {" fewer clips", " fewer clips with --clips"},
    {" fewer skins", " fewer skins with --skin"},
    {" fewer sockets", " fewer sockets with --sockets"},
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// The replacement for the phrase that `*text` starts with, which it then skips; or NULL.
static const char *replace_phrase(const char **text) {
    for (size_t i = 0; i < sizeof phrases / sizeof *phrases; i++)
        if (starts_with(*text, phrases[i].in_api)) {
            *text += strlen(phrases[i].in_api);
            return phrases[i].in_command;
        }
    // No flag changes the loader's limits, so their fields are left out.
    if (!starts_with(*text, " (vat_limits.") || !strchr(*text, ')'))
        return NULL;
    *text = strchr(*text, ')') + 1;
    return "";
}

const char *advise_with_flags(const char *message, char *buffer, size_t size) {
    // Names from the source are quoted, and advice comes after them all.
    const char *advice = strrchr(message, '"');
    size_t length = 0;
    while (*message && length + 1 < size) {
        const char *replacement = !advice || message > advice ? replace_phrase(&message) : NULL;
        if (replacement) {
            snprintf(buffer + length, size - length, "%s", replacement);
            length += strlen(buffer + length);
        } else {
            buffer[length++] = *message++;
        }
    }
    buffer[length] = '\0';
    return buffer;
}
