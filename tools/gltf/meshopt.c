// Decodes the buffer views of EXT_meshopt_compression.
#include "document.h"

#include <meshoptimizer.h>

#include <string.h>

typedef int view_decoder(void *to, size_t count, size_t stride, const uint8_t *from, size_t size);
typedef void view_filter(void *elements, size_t count, size_t stride);

// The library asserts what these two check. NULL if the mode does not suit the elements.
static view_decoder *find_decoder(const char *mode, int count, int stride) {
    bool is_index = stride == 2 || stride == 4;
    if (strcmp(mode, "ATTRIBUTES") == 0 && stride > 0 && stride <= 256 && stride % 4 == 0)
        return meshopt_decodeVertexBuffer;
    if (strcmp(mode, "TRIANGLES") == 0 && is_index && count % 3 == 0)
        return meshopt_decodeIndexBuffer;
    return strcmp(mode, "INDICES") == 0 && is_index ? meshopt_decodeIndexSequence : NULL;
}

static view_filter *find_filter(const char *filter, int stride) {
    if (strcmp(filter, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        return meshopt_decodeFilterOct;
    if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        return meshopt_decodeFilterQuat;
    return strcmp(filter, "EXPONENTIAL") == 0 && stride % 4 == 0 ? meshopt_decodeFilterExp : NULL;
}

static bool decode_view(gltf_context *context, gltf_document *document, size_t index) {
    gltf_view *view = &document->views.items[index];
    if (!gltf_exists(context, "a compressed buffer view", "buffer", view->meshopt.buffer,
                     document->buffers.count))
        return false;
    gltf_bytes buffer = document->buffers.items[view->meshopt.buffer];
    if (view->meshopt.offset < 0 || view->meshopt.size <= 0 ||
        (size_t)view->meshopt.offset + (size_t)view->meshopt.size > buffer.count)
        return gltf_damaged(context, "buffer view %zu reaches past the end of its buffer", index);
    view_decoder *decode =
        find_decoder(view->meshopt.mode, view->meshopt.count, view->meshopt.stride);
    view_filter *filter = find_filter(view->meshopt.filter, view->meshopt.stride);
    if (!decode || view->meshopt.count <= 0 ||
        (!filter && strcmp(view->meshopt.filter, "NONE") != 0))
        return gltf_fail(
            context, VAT_ERROR_UNSUPPORTED,
            "buffer view %zu cannot be decoded: meshopt mode \"%s\" and filter \"%s\", "
            "for %d elements of %d bytes",
            index, view->meshopt.mode, view->meshopt.filter, view->meshopt.count,
            view->meshopt.stride);
    size_t count = (size_t)view->meshopt.count;
    size_t stride = (size_t)view->meshopt.stride;
    uint8_t *elements = gltf_allocate(context, count, stride);
    if (!elements)
        return false;
    int result = decode(elements, count, stride, buffer.items + view->meshopt.offset,
                        (size_t)view->meshopt.size);
    if (result != 0)
        return gltf_damaged(context, "the meshopt data of buffer view %zu is damaged%s", index,
                            result == -1 ? ", or too new for this system's meshoptimizer; "
                                           "export it with EXT_meshopt_compression"
                                         : "");
    if (filter)
        filter(elements, count, stride);
    view->decoded = (gltf_bytes){elements, count * stride};
    return true;
}

bool gltf_decode_meshopt(gltf_context *context, gltf_document *document) {
    for (size_t i = 0; i < document->views.count; i++) {
        const gltf_view *view = &document->views.items[i];
        bool has_plain_copy = view->buffer >= 0 && (size_t)view->buffer < document->buffers.count &&
                              document->buffers.items[view->buffer].items;
        if (view->meshopt.mode && !has_plain_copy && !decode_view(context, document, i))
            return false;
    }
    return true;
}
