#include "files.h"

#include "platform.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SOURCE_MEBIBYTES = 512,
    MAX_NAMED_MEBIBYTES = 2047,
};

// Returns why the file could not be read, or NULL.
static const char *read_file(gltf_context *context, const char *path, int max_mebibytes,
                             gltf_bytes *bytes) {
    file_status status = platform_file_status(path);
    if (status.kind == FILE_ABSENT)
        return strerror(errno);
    if (status.kind != FILE_PLAIN)
        return status.kind == FILE_FOLDER ? "it is a folder" : "it is not a plain file";
    if (status.size > (uint64_t)max_mebibytes << 20) {
        const char *cause = gltf_print(context, "it is larger than %d MiB", max_mebibytes);
        return cause ? cause : "it is too large";
    }
    size_t size = (size_t)status.size;
    uint8_t *data = gltf_allocate(context, size + 1, 1);
    FILE *file = data ? fopen(path, "rb") : NULL;
    if (!file)
        return strerror(errno);
    bool whole = fread(data, 1, size, file) == size;
    fclose(file);
    if (!whole)
        return "it ends early";
    *bytes = (gltf_bytes){data, size};
    return NULL;
}

bool gltf_read_source(gltf_context *context, gltf_bytes *bytes) {
    const char *cause = read_file(context, context->path, MAX_SOURCE_MEBIBYTES, bytes);
    if (!cause && context->note_input)
        context->note_input(context->path);
    return !cause || gltf_fail(context, VAT_ERROR_FILE, "cannot be read: %s", cause);
}

char *gltf_path_beside(gltf_context *context, const char *name) {
    int length =
        platform_is_rooted(name) ? 0 : (int)(platform_file_name(context->path) - context->path);
    return gltf_print(context, "%.*s%s", length, context->path, name);
}

bool gltf_is_file(const char *path) {
    return path && platform_file_status(path).kind == FILE_PLAIN;
}

bool gltf_is_folder(const char *path) {
    return platform_file_status(path).kind == FILE_FOLDER;
}

static bool is_inside(const char *real_path, const char *folder) {
    char real_folder[PLATFORM_PATH_SIZE];
    if (!folder || !platform_real_path(folder, real_folder))
        return false;
    size_t length = strlen(real_folder);
    bool is_root = real_folder[length - 1] == '/';
    return strncmp(real_path, real_folder, length) == 0 && (is_root || real_path[length] == '/');
}

// Links are followed first, so that one which leads out of the folder counts as outside.
bool gltf_read_named_file(gltf_context *context, const char *path, gltf_bytes *bytes) {
    char buffer[PLATFORM_PATH_SIZE];
    const char *real = platform_real_path(path, buffer) ? buffer : NULL;
    const char *cause = real ? NULL : strerror(errno);
    bool outside = real && !is_inside(real, gltf_path_beside(context, ".")) &&
                   !is_inside(real, context->image_folder);
    bool allowed = !outside || !context->forbids_outside;
    if (!allowed)
        gltf_add_obstacle(context, VAT_ERROR_FILE,
                          "it names %s, outside its folder, which --no-outside-files forbids",
                          real);
    else if (real)
        cause = read_file(context, real, MAX_NAMED_MEBIBYTES, bytes);
    if (cause)
        gltf_add_obstacle(context, VAT_ERROR_FILE, "%s cannot be read: %s", path, cause);
    else if (outside && allowed)
        gltf_warn(context, "read %s, outside its folder; --no-outside-files forbids that", real);
    if (allowed && !cause && context->note_input)
        context->note_input(path);
    return allowed && !cause;
}

// ---- URIs ---------------------------------------------------------------------------------------

static int base64_digit(char letter) {
    if (letter >= 'A' && letter <= 'Z')
        return letter - 'A';
    if (letter >= 'a' && letter <= 'z')
        return letter - 'a' + 26;
    if (letter >= '0' && letter <= '9')
        return letter - '0' + 52;
    if (letter == '+')
        return 62;
    return letter == '/' ? 63 : -1;
}

static bool read_data_uri(gltf_context *context, const char *uri, gltf_bytes *bytes) {
    static const char marker[] = ";base64,";
    const char *text = strstr(uri, marker);
    uint8_t *data = text ? gltf_allocate(context, strlen(text) / 4 + 1, 3) : NULL;
    if (!data)
        return false;
    size_t size = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    for (text += strlen(marker); *text && *text != '='; text++) {
        int digit = base64_digit(*text);
        if (digit < 0)
            return false;
        bits = (bits & 0xFF) << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            data[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    *bytes = (gltf_bytes){data, size};
    return true;
}

// Undoes percent-encoding, and the backslashes that some exporters write on Windows.
static char *decode_uri(gltf_context *context, const char *uri) {
    char *name = gltf_allocate(context, strlen(uri) + 1, 1);
    for (char *out = name; out && *uri; uri++) {
        char letter = *uri;
        if (letter == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            letter = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 2;
        }
        *out++ = (char)(letter == '\\' ? '/' : letter);
    }
    return name;
}

// NULL if there is none.
static const char *find_file(gltf_context *context, const char *kind, const char *uri) {
    const char *name = decode_uri(context, uri);
    if (!name)
        return NULL;
    const char *path = gltf_path_beside(context, name);
    if (!gltf_is_file(path))
        path = gltf_path_beside(context, uri);
    if (!gltf_is_file(path) && context->image_folder && strcmp(kind, "image") == 0)
        path = gltf_print(context, "%s/%s", context->image_folder,
                          strrchr(name, '/') ? strrchr(name, '/') + 1 : name);
    return gltf_is_file(path) ? path : NULL;
}

bool gltf_image_is_missing(gltf_context *context, const char *uri) {
    return strncmp(uri, "data:", 5) != 0 && !find_file(context, "image", uri);
}

void gltf_read_uri(gltf_context *context, const char *kind, const char *uri, gltf_bytes *bytes) {
    if (strncmp(uri, "data:", 5) == 0) {
        if (!read_data_uri(context, uri, bytes))
            gltf_add_obstacle(context, VAT_ERROR_FORMAT, "an embedded %s is not valid base64",
                              kind);
        return;
    }
    const char *path = find_file(context, kind, uri), *name = decode_uri(context, uri);
    if (path)
        gltf_read_named_file(context, path, bytes);
    else if (name)
        gltf_add_obstacle(context, VAT_ERROR_FILE,
                          "its %s \"%s\" is missing; put it beside the file", kind, name);
}
