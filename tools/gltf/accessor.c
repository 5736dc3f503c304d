#include "accessor.h"

#include <math.h>
#include <string.h>

enum {
    MAX_ELEMENTS = 1 << 26,
};

// Elements in a buffer.
typedef struct element_array {
    const uint8_t *data;
    size_t stride;
} element_array;

typedef struct reader {
    gltf_context *context;
    const gltf_document *document;
    const char *name;
    const gltf_accessor *accessor;
    size_t width;
} reader;

// 0 for a type that glTF does not have.
static size_t size_of(int type) {
    if (type == GLTF_I8 || type == GLTF_U8)
        return 1;
    if (type == GLTF_I16 || type == GLTF_U16)
        return 2;
    return type == GLTF_U32 || type == GLTF_F32 ? 4 : 0;
}

static bool is_unsigned(int type) {
    return type == GLTF_U8 || type == GLTF_U16 || type == GLTF_U32;
}

static uint32_t read_bits(const uint8_t *at, size_t size) {
    uint32_t bits = 0;
    for (size_t i = 0; i < size; i++)
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): gltf_fail() always returns false
        bits |= (uint32_t)at[i] << 8 * i;
    return bits;
}

static float to_float(uint32_t bits, int type, bool normalized) {
    if (type == GLTF_F32) {
        float number;
        memcpy(&number, &bits, sizeof number);
        return number;
    }
    double range = ldexp(1, 8 * (int)size_of(type));
    double number = bits;
    if (!is_unsigned(type)) {
        number -= number >= range / 2 ? range : 0;
        range /= 2;
    }
    return (float)(normalized ? fmax(number / (range - 1), -1) : number);
}

bool gltf_read_view(gltf_context *context, const gltf_document *document, const char *user,
                    int view, gltf_bytes *bytes) {
    if (!gltf_exists(context, user, "buffer view", view, document->views.count))
        return false;
    const gltf_view *range = &document->views.items[view];
    if (range->decoded.items) {
        *bytes = range->decoded;
        return true;
    }
    if (!gltf_exists(context, user, "buffer", range->buffer, document->buffers.count))
        return false;
    gltf_bytes buffer = document->buffers.items[range->buffer];
    if (range->meshopt.mode && !buffer.items)
        return gltf_fail(context, VAT_ERROR_UNSUPPORTED,
                         "%s is compressed with meshopt, and this vat was built without it; "
                         "install libmeshoptimizer-dev and build it again",
                         user);
    if (range->offset > buffer.count || range->size > buffer.count - range->offset)
        return gltf_damaged(context, "buffer view %d reaches past the end of its buffer", view);
    *bytes = (gltf_bytes){buffer.items + range->offset, range->size};
    return true;
}

static bool find_elements(const reader *from, int view, size_t offset, size_t count, size_t size,
                          element_array *found) {
    gltf_bytes bytes = {0};
    if (!gltf_read_view(from->context, from->document, from->name, view, &bytes))
        return false;
    size_t stride = from->document->views.items[view].stride;
    stride = stride > 0 ? stride : size;
    if (stride < size)
        return gltf_damaged(from->context, "%s has elements longer than their stride", from->name);
    if (offset > bytes.count || (uint64_t)(count - 1) * stride + size > bytes.count - offset)
        return gltf_damaged(from->context, "%s reaches past the end of its buffer view",
                            from->name);
    *found = (element_array){bytes.items + offset, stride};
    return true;
}

static void read_element(const reader *from, element_array source, size_t index, uint32_t *bits) {
    size_t size = size_of(from->accessor->component_type);
    for (size_t i = 0; i < from->width; i++)
        bits[i] = read_bits(source.data + index * source.stride + i * size, size);
}

static bool apply_sparse(const reader *from, uint32_t *bits) {
    const gltf_accessor *accessor = from->accessor;
    size_t count = (size_t)accessor->sparse.count;
    size_t index_size = size_of(accessor->sparse.index_type);
    if (count > accessor->count || !is_unsigned(accessor->sparse.index_type))
        return gltf_damaged(from->context, "%s has an illegal sparse count or type", from->name);
    element_array indices = {0};
    element_array values = {0};
    if (!find_elements(from, accessor->sparse.index_view, accessor->sparse.index_offset, count,
                       index_size, &indices) ||
        !find_elements(from, accessor->sparse.value_view, accessor->sparse.value_offset, count,
                       from->width * size_of(accessor->component_type), &values))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t index = read_bits(indices.data + i * indices.stride, index_size);
        if (index >= accessor->count)
            return gltf_damaged(from->context, "%s has a sparse index past its end", from->name);
        read_element(from, values, i, bits + index * from->width);
    }
    return true;
}

static bool check_accessor(const reader *from) {
    const gltf_accessor *accessor = from->accessor;
    if ((size_t)accessor->width != from->width)
        return gltf_damaged(from->context, "%s has %d components to an element instead of %zu",
                            from->name, accessor->width, from->width);
    if (size_of(accessor->component_type) == 0)
        return gltf_damaged(from->context, "%s has the illegal component type %d", from->name,
                            accessor->component_type);
    if (accessor->count == 0)
        return gltf_damaged(from->context, "%s is empty", from->name);
    if (accessor->count > MAX_ELEMENTS)
        return gltf_fail(from->context, VAT_ERROR_LIMIT, "%s has more than %d elements", from->name,
                         MAX_ELEMENTS);
    return true;
}

// Every component's bits, widened to 32. Zero bits are a zero of every type.
static void *read_components(reader *from, const char *user, int index, size_t *count) {
    if (!gltf_exists(from->context, user, "accessor", index, from->document->accessors.count))
        return NULL;
    const gltf_accessor *accessor = from->accessor = &from->document->accessors.items[index];
    from->name = gltf_print(from->context, "accessor %d of %s", index, user);
    if (!from->name || !check_accessor(from))
        return NULL;
    element_array dense = {accessor->decoded, accessor->decoded_stride};
    if (!dense.data && accessor->view != -1 &&
        !find_elements(from, accessor->view, accessor->offset, accessor->count,
                       from->width * size_of(accessor->component_type), &dense))
        return NULL;
    uint32_t *bits = gltf_allocate(from->context, accessor->count, from->width * sizeof *bits);
    if (!bits)
        return NULL;
    for (size_t i = 0; dense.data && i < accessor->count; i++)
        read_element(from, dense, i, bits + i * from->width);
    *count = accessor->count;
    return accessor->sparse.count == 0 || apply_sparse(from, bits) ? bits : NULL;
}

float *gltf_read_floats(gltf_context *context, const gltf_document *document, const char *user,
                        int accessor, size_t width, size_t *count) {
    reader from = {.context = context, .document = document, .width = width};
    float *numbers = read_components(&from, user, accessor, count);
    for (size_t i = 0; numbers && i < *count * width; i++) {
        uint32_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        numbers[i] = to_float(bits, from.accessor->component_type, from.accessor->normalized);
        if (!isfinite(numbers[i])) {
            gltf_damaged(context, "%s holds a number that is not finite", from.name);
            return NULL;
        }
    }
    return numbers;
}

uint32_t *gltf_read_integers(gltf_context *context, const gltf_document *document, const char *user,
                             int accessor, size_t width, size_t *count) {
    reader from = {.context = context, .document = document, .width = width};
    uint32_t *integers = read_components(&from, user, accessor, count);
    if (integers && !is_unsigned(from.accessor->component_type)) {
        gltf_damaged(context, "%s must hold unsigned integers", from.name);
        return NULL;
    }
    return integers;
}
