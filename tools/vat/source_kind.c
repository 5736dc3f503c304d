#include "source_kind.h"

#include "image.h"
#include "platform.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEAD_SIZE = 4096,     // enough to know all but JSON
    JSON_SIZE = 64 << 20, // a file's keys may come in any order, after embedded buffers too
};

static bool starts_with(const char *at, const char *end, const char *text) {
    return (size_t)(end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

// By the first key of the outermost object that only one of the two formats has.
static source_kind identify_json(const char *at, const char *end) {
    for (int depth = 0; at < end; at++) {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        if (*at != '"')
            continue;
        if (depth == 1 &&
            (starts_with(at, end, "\"asset\"") || starts_with(at, end, "\"accessors\"")))
            return SOURCE_GLTF;
        if (depth == 1 &&
            (starts_with(at, end, "\"skeleton\"") || starts_with(at, end, "\"bones\"")))
            return SOURCE_SPINE_JSON;
        while (++at < end && *at != '"')
            at += *at == '\\' && at + 1 < end;
        if (at == end)
            break;
    }
    return SOURCE_UNKNOWN;
}

source_kind identify_source(const void *bytes, size_t size) {
    const char *at = bytes;
    const char *end = at + size;
    if (image_identify(bytes, size) != IMAGE_UNKNOWN)
        return SOURCE_IMAGE;
    if (starts_with(at, end, "glTF"))
        return SOURCE_GLB;
    if (starts_with(at, end, "Kaydara FBX Binary"))
        return SOURCE_FBX;
    if (starts_with(at, end, "\xEF\xBB\xBF"))
        at += 3;
    while (at < end && *at && strchr(" \t\r\n", *at))
        at++;
    if (starts_with(at, end, "{"))
        return identify_json(at, end);
    for (size_t i = 0; i < HEAD_SIZE && at + i < end; i++)
        if (starts_with(at + i, end, "FBXHeaderExtension:"))
            return SOURCE_FBX;
    return SOURCE_UNKNOWN;
}

source_kind identify_source_file(const char *path) {
    FILE *file = platform_file_status(path).kind == FILE_PLAIN ? fopen(path, "rb") : NULL;
    if (!file)
        return SOURCE_UNKNOWN;
    char *bytes = malloc(JSON_SIZE);
    size_t size = bytes ? fread(bytes, 1, HEAD_SIZE, file) : 0;
    source_kind kind = bytes ? identify_source(bytes, size) : SOURCE_UNKNOWN;
    if (kind == SOURCE_UNKNOWN && size == HEAD_SIZE)
        kind = identify_source(bytes, size + fread(bytes + size, 1, JSON_SIZE - size, file));
    free(bytes);
    fclose(file);
    return kind;
}
