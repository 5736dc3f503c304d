// Reads the file, and rewrites it into the form that tinygltf reads rightly.
#include "document.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FILE_MEBIBYTES = 512,
    MAX_DEPTH = 128, // tinygltf recurses
    GLB_HEADER = 12,
    CHUNK_HEADER = 8,
    JSON_GROWTH = 4, // at most: 1e9 becomes 1000000000
};

static const char *const supported_extensions[] = {
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
};

static bool read_file(gltf_job *job, gltf_bytes *bytes) {
    FILE *file = fopen(job->path, "rb");
    if (!file)
        return gltf_fail(job, VAT_ERROR_FILE, "cannot be opened: %s", strerror(errno));
    // A folder opens, and only fails when it is read.
    bool readable = (fgetc(file) != EOF || !ferror(file)) && fseek(file, 0, SEEK_END) == 0;
    long size = readable ? ftell(file) : -1;
    uint8_t *data = NULL;
    if (size > (long)MAX_FILE_MEBIBYTES << 20)
        gltf_fail(job, VAT_ERROR_LIMIT, "the file is larger than %d MiB", MAX_FILE_MEBIBYTES);
    else if (size >= 0 && fseek(file, 0, SEEK_SET) == 0)
        data = gltf_allocate(job, (size_t)size, 1);
    bool whole = data && fread(data, 1, (size_t)size, file) == (size_t)size;
    if (!whole)
        gltf_fail(job, VAT_ERROR_FILE, "cannot be read: %s", strerror(errno));
    fclose(file);
    *bytes = (gltf_bytes){data, (size_t)size};
    return whole;
}

static size_t get_u32(const uint8_t *at) {
    return at[0] | (size_t)at[1] << 8 | (size_t)at[2] << 16 | (size_t)at[3] << 24;
}

static void put_u32(uint8_t *at, size_t value) {
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

static bool split_glb(gltf_job *job, gltf_bytes file, gltf_bytes *json, gltf_bytes *binary) {
    if (file.count < GLB_HEADER || get_u32(file.items + 8) > file.count)
        return gltf_damaged(job, "the file is cut short");
    if (get_u32(file.items + 4) != 2)
        return gltf_fail(job, VAT_ERROR_UNSUPPORTED, "this is glTF %zu; export it as glTF 2.0",
                         get_u32(file.items + 4));
    *json = (gltf_bytes){0};
    size_t end = get_u32(file.items + 8);
    for (size_t at = GLB_HEADER; at + CHUNK_HEADER <= end;) {
        gltf_bytes chunk = {file.items + at + CHUNK_HEADER, get_u32(file.items + at)};
        if (chunk.count > end - at - CHUNK_HEADER)
            return gltf_damaged(job, "a chunk reaches past the end of the file");
        if (!json->items && memcmp(file.items + at + 4, "JSON", 4) == 0)
            *json = chunk;
        if (!binary->items && memcmp(file.items + at + 4, "BIN", 4) == 0)
            *binary = chunk;
        at += CHUNK_HEADER + chunk.count;
    }
    return json->items || gltf_damaged(job, "the file has no JSON chunk");
}

typedef struct rewriter {
    const char *at, *end;
    char *out;
} rewriter;

static bool comes_next(const rewriter *json, const char *text) {
    size_t size = strlen(text);
    return (size_t)(json->end - json->at) >= size && memcmp(json->at, text, size) == 0;
}

// tinygltf would read a plus in a file's name as a space.
static void rewrite_string(rewriter *json, bool is_uri) {
    bool names_file = is_uri && !comes_next(json, "\"data:");
    *json->out++ = *json->at++;
    for (bool escaped = false, closed = false; json->at < json->end && !closed; json->at++) {
        if (names_file && *json->at == '+')
            json->out += sprintf(json->out, "%%2B");
        else
            *json->out++ = *json->at;
        closed = !escaped && *json->at == '"';
        escaped = !escaped && *json->at == '\\';
    }
}

// glTF allows 30.0 or 3e1 for an integer, which tinygltf would take for a missing property.
static void rewrite_number(rewriter *json) {
    const char *start = json->at;
    while (json->at < json->end && *json->at && strchr("0123456789+-.eE", *json->at))
        json->at++;
    size_t size = (size_t)(json->at - start);
    memcpy(json->out, start, size);
    json->out[size] = '\0';
    char *rest;
    double number = strtod(json->out, &rest);
    if (!*rest && number == floor(number) && fabs(number) <= INT32_MAX)
        size = (size_t)sprintf(json->out, "%ld", (long)number);
    json->out += size;
}

static bool rewrite_json(gltf_job *job, rewriter *json) {
    if (comes_next(json, "\xEF\xBB\xBF"))
        json->at += 3;
    if (comes_next(json, "\xFF\xFE") || comes_next(json, "\xFE\xFF"))
        return gltf_damaged(job, "the file is UTF-16; save it as UTF-8");
    bool after_uri_key = false;
    for (int depth = 0; json->at < json->end;) {
        char next = *json->at;
        if (next == '"') {
            bool is_uri = after_uri_key;
            after_uri_key = comes_next(json, "\"uri\"");
            rewrite_string(json, is_uri);
        } else if (next == '-' || (next >= '0' && next <= '9')) {
            rewrite_number(json);
        } else {
            depth += (next == '[' || next == '{') - (next == ']' || next == '}');
            if (depth > MAX_DEPTH)
                return gltf_fail(job, VAT_ERROR_LIMIT, "its JSON nests more than %d deep",
                                 MAX_DEPTH);
            *json->out++ = *json->at++;
        }
    }
    return true;
}

// Pads the chunk whose `size` bytes are in place, and returns where the next one starts.
static uint8_t *close_chunk(uint8_t *chunk, const char type[4], size_t size, uint8_t padding) {
    for (; size % 4 != 0; size++)
        chunk[CHUNK_HEADER + size] = padding;
    put_u32(chunk, size);
    memcpy(chunk + 4, type, 4);
    return chunk + CHUNK_HEADER + size;
}

static bool parse_file(gltf_job *job, gltf_bytes file, gltf_document *document) {
    bool is_glb = file.count >= 4 && memcmp(file.items, "glTF", 4) == 0;
    gltf_bytes text = file;
    gltf_bytes binary = {0};
    if (is_glb && !split_glb(job, file, &text, &binary))
        return false;
    size_t framing = GLB_HEADER + 2 * (CHUNK_HEADER + 4);
    uint8_t *glb = gltf_allocate(job, framing + JSON_GROWTH * text.count + binary.count, 1);
    if (!glb)
        return false;
    uint8_t *start = glb + GLB_HEADER + CHUNK_HEADER;
    rewriter json = {(const char *)text.items, (const char *)text.items + text.count,
                     (char *)start};
    if (!rewrite_json(job, &json))
        return false;
    text = (gltf_bytes){start, (size_t)(json.out - (char *)start)};
    if (!is_glb)
        return gltf_parse(job, text, false, document);

    uint8_t *end = close_chunk(glb + GLB_HEADER, "JSON", text.count, ' ');
    if (binary.count > 0) {
        memcpy(end + CHUNK_HEADER, binary.items, binary.count);
        end = close_chunk(end, "BIN", binary.count, 0);
    }
    memcpy(glb, file.items, 8);
    put_u32(glb + 8, (size_t)(end - glb));
    return gltf_parse(job, (gltf_bytes){glb, (size_t)(end - glb)}, true, document);
}

static bool is_supported(const char *extension) {
    for (size_t i = 0; i < sizeof supported_extensions / sizeof *supported_extensions; i++)
        if (strcmp(extension, supported_extensions[i]) == 0)
            return true;
    return false;
}

bool gltf_read_document(gltf_job *job, gltf_document *document) {
    gltf_bytes file = {0};
    if (!read_file(job, &file) || !parse_file(job, file, document))
        return false;

    // These two come before the parser's complaint, because they would be its cause.
    if (document->version[0] && strtol(document->version, NULL, 10) != 2)
        return gltf_fail(job, VAT_ERROR_UNSUPPORTED, "this is glTF %s; export it as glTF 2.0",
                         document->version);
    for (size_t i = 0; i < document->required.count; i++)
        if (!is_supported(document->required.items[i].name))
            return gltf_fail(job, VAT_ERROR_UNSUPPORTED,
                             "it requires the extension %s, which is not supported; export it "
                             "without",
                             document->required.items[i].name);
    if (document->complaint)
        return gltf_damaged(job, "cannot be read as glTF: %s", document->complaint);

    for (size_t i = 0; i < document->used.count; i++)
        if (!is_supported(document->used.items[i].name))
            gltf_warn(job, "the extension %s is ignored", document->used.items[i].name);
    return true;
}
