// Reads a glTF file's JSON. The buffers and images are taken out before tinygltf sees it, so that
// the importer decides which files are read, and compressed buffers may lack their plain copies.
// Writing the rest out again also turns 30.0 and 3e1 into the 30 that tinygltf needs.
#include "files.h"

#include <cJSON.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_DEPTH = 128, // tinygltf recurses
};

static cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static bool nests_within(const cJSON *item, int depth) {
    for (const cJSON *child = item->child; child; child = child->next)
        if (depth == 1 || !nests_within(child, depth - 1))
            return false;
    return true;
}

// cJSON would write these with an exponent, or as null, and tinygltf would take that for a missing
// property. They are out of range for every use, and stay so.
static void spell_out_large_numbers(cJSON *item) {
    enum {
        TEXT_SIZE = 320,
    };
    for (cJSON *child = item->child; child; child = child->next)
        spell_out_large_numbers(child);
    if (!cJSON_IsNumber(item) || fabs(item->valuedouble) < 1e15)
        return;
    item->valuestring = cJSON_malloc(TEXT_SIZE);
    if (item->valuestring) {
        snprintf(item->valuestring, TEXT_SIZE, "%.0f",
                 fmax(fmin(item->valuedouble, 1e300), -1e300));
        item->type = cJSON_Raw;
    }
}

static bool is_meshopt_fallback(const cJSON *buffer) {
    const cJSON *extensions = member(buffer, "extensions");
    return cJSON_IsTrue(member(member(extensions, "EXT_meshopt_compression"), "fallback")) ||
           cJSON_IsTrue(member(member(extensions, "KHR_meshopt_compression"), "fallback"));
}

static bool read_buffers(gltf_context *context, const cJSON *list, gltf_bytes binary,
                         gltf_document *document) {
    gltf_bytes *buffers = gltf_allocate(context, (size_t)cJSON_GetArraySize(list), sizeof *buffers);
    size_t count = 0;
    for (const cJSON *buffer = buffers && list ? list->child : NULL; buffer;
         buffer = buffer->next, count++) {
        const char *uri = cJSON_GetStringValue(member(buffer, "uri"));
        if (uri && *uri)
            gltf_read_uri(context, "buffer", uri, &buffers[count]);
        else if (!is_meshopt_fallback(buffer) && binary.items) {
            buffers[count] = binary;
            binary = (gltf_bytes){0};
        }
    }
    document->buffers.items = buffers;
    document->buffers.count = count;
    return context->error.code == VAT_OK;
}

static bool list_images(gltf_context *context, const cJSON *list, gltf_document *document) {
    gltf_image *images = gltf_allocate(context, (size_t)cJSON_GetArraySize(list), sizeof *images);
    size_t count = 0;
    for (const cJSON *image = images && list ? list->child : NULL; image; image = image->next) {
        const char *uri = cJSON_GetStringValue(member(image, "uri"));
        const cJSON *view = member(image, "bufferView");
        images[count++] = (gltf_image){
            .uri = uri ? gltf_print(context, "%s", uri) : NULL,
            .view = cJSON_IsNumber(view) ? view->valueint : -1,
        };
    }
    document->images.items = images;
    document->images.count = count;
    return context->error.code == VAT_OK;
}

// Releases of tinygltf before 2.9 refuse indices that have no buffer view, as Draco's have none.
// Each such accessor is therefore lent view 0. Returns which ones were, or NULL.
static bool *lend_views(gltf_context *context, const cJSON *root) {
    const cJSON *list = member(root, "accessors");
    bool *lent = gltf_allocate(context, (size_t)cJSON_GetArraySize(list), sizeof *lent);
    if (!lent || !cJSON_IsArray(list) || cJSON_GetArraySize(member(root, "bufferViews")) == 0)
        return lent;
    size_t index = 0;
    for (cJSON *accessor = list->child; accessor; accessor = accessor->next, index++)
        if (cJSON_IsObject(accessor) && !member(accessor, "bufferView"))
            lent[index] = cJSON_AddNumberToObject(accessor, "bufferView", 0) != NULL;
    return lent;
}

static bool read_root(gltf_context *context, cJSON *root, gltf_bytes binary,
                      gltf_document *document) {
    if (!nests_within(root, MAX_DEPTH))
        return gltf_fail(context, VAT_ERROR_LIMIT, "its JSON nests more than %d deep", MAX_DEPTH);
    if (cJSON_IsObject(member(root, "buffers")))
        return gltf_fail(context, VAT_ERROR_UNSUPPORTED, "this is glTF 1.0; export it as glTF 2.0");
    if (!read_buffers(context, member(root, "buffers"), binary, document) ||
        !list_images(context, member(root, "images"), document))
        return false;
    // A key may be written twice.
    while (member(root, "buffers") || member(root, "images")) {
        cJSON_DeleteItemFromObjectCaseSensitive(root, "buffers");
        cJSON_DeleteItemFromObjectCaseSensitive(root, "images");
    }
    spell_out_large_numbers(root);
    const bool *lent = lend_views(context, root);
    char *text = lent ? cJSON_PrintUnformatted(root) : NULL;
    if (!text)
        return gltf_fail(context, VAT_ERROR_MEMORY, "out of memory");
    bool parsed = gltf_parse(context, text, document);
    cJSON_free(text);
    size_t count = (size_t)cJSON_GetArraySize(member(root, "accessors"));
    for (size_t i = 0; parsed && i < count && i < document->accessors.count; i++)
        if (lent[i])
            document->accessors.items[i].view = -1;
    return parsed;
}

bool gltf_read_json(gltf_context *context, gltf_bytes text, gltf_bytes binary,
                    gltf_document *document) {
    const char *start = (const char *)text.items;
    if (text.count >= 2 && (memcmp(start, "\xFF\xFE", 2) == 0 || memcmp(start, "\xFE\xFF", 2) == 0))
        return gltf_damaged(context, "the file is UTF-16; save it as UTF-8");
    const char *end = start;
    cJSON *root = cJSON_ParseWithLengthOpts(start, text.count, &end, false);
    if (!root)
        return gltf_damaged(context,
                            "cannot be read as glTF: its JSON is broken or cut short at byte %zu",
                            (size_t)(end - start));
    bool read = read_root(context, root, binary, document);
    cJSON_Delete(root);
    return read;
}
