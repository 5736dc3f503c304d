// Finds the opaque triangles of a blended material. Blended triangles write no depth, so a whole
// character that a converter has marked as blended would otherwise draw inside out.
#include "image.h"
#include "model.h"

#include <string.h>

// A triangle that ends on the border of a texel, give or take rounding, does not reach it.
#define ROUNDING_TEXELS 0.01
#define MAX_TEXEL 1e9

bool gltf_measure_alpha(gltf_context *context, model_image *image) {
    if (image->is_measured)
        return true;
    image_format format =
        image->pixels ? IMAGE_UNKNOWN : image_identify(image->bytes.items, image->bytes.count);
    if (format == IMAGE_PNG && image_needs_recorder(image->bytes.items, image->bytes.count)) {
        gltf_warn(context, "this vat cannot look for the opaque parts of blended textures; "
                           "install libpng-dev and build it again, or use --blend");
        return true;
    }
    image->is_measured = true;
    if (format == IMAGE_JPEG)
        return true;
    if (!gltf_decode_image(context, image))
        return false;
    size_t width = (size_t)image->width;
    size_t height = (size_t)image->height;
    size_t first = 0;
    while (first < width * height && image->pixels[4 * first + 3] == UINT8_MAX)
        first++;
    if (first == width * height)
        return true;
    uint16_t *counts = image->clear_counts =
        gltf_allocate(context, height, (width + 1) * sizeof *counts);
    for (size_t y = 0; counts && y < height; y++, counts += width + 1)
        for (size_t x = 0; x < width; x++)
            counts[x + 1] =
                (uint16_t)(counts[x] + (image->pixels[4 * (y * width + x) + 3] != UINT8_MAX));
    return counts != NULL;
}

static int64_t wrap_texel(int64_t texel, int64_t size, vat_wrap wrap) {
    if (wrap == VAT_WRAP_REPEAT)
        return (texel % size + size) % size;
    if (wrap == VAT_WRAP_MIRROR) {
        texel = wrap_texel(texel, 2 * size, VAT_WRAP_REPEAT);
        return texel < size ? texel : 2 * size - 1 - texel;
    }
    if (texel < 0)
        return 0;
    return texel < size ? texel : size - 1;
}

// Takes the columns from `first` to `last` one repeat of the image at a time.
static bool row_is_opaque(const model_image *image, int64_t row, int64_t first, int64_t last,
                          vat_wrap wrap) {
    int64_t width = image->width;
    const uint16_t *counts = image->clear_counts + row * (width + 1);
    if (last - first >= 2 * width)
        return counts[width] == 0;
    while (first <= last) {
        int64_t end = first - wrap_texel(first, width, VAT_WRAP_REPEAT) + width - 1;
        int64_t a = wrap_texel(first, width, wrap);
        int64_t b = wrap_texel(end < last ? end : last, width, wrap);
        if (counts[(a > b ? a : b) + 1] != counts[a < b ? a : b])
            return false;
        first = end + 1;
    }
    return true;
}

// The least and greatest x of the triangle between two heights. They cross if it is not there.
static void span_between(double corners[3][2], double top, double bottom, double span[2]) {
    span[0] = MAX_TEXEL;
    span[1] = -MAX_TEXEL;
    for (int edge = 0; edge < 3; edge++) {
        const double *a = corners[edge];
        const double *b = corners[(edge + 1) % 3];
        if (fmax(a[1], b[1]) < top || fmin(a[1], b[1]) > bottom)
            continue;
        for (int end = 0; end < 2; end++) {
            double y = fmin(fmax(end ? b[1] : a[1], top), bottom);
            double share = a[1] == b[1] ? end : (y - a[1]) / (b[1] - a[1]);
            double x = a[0] + share * (b[0] - a[0]);
            span[0] = fmin(span[0], x);
            span[1] = fmax(span[1], x);
        }
    }
}

// Whether every texel that the page's filter reads within the triangle has alpha 1.
static bool texels_are_opaque(const model_image *image, const vat_page_desc *page,
                              const model_part *part, const uint32_t *triangle) {
    double corners[3][2];
    for (int i = 0; i < 3; i++) {
        corners[i][0] = (double)part->uvs[2 * (size_t)triangle[i]] * image->width;
        corners[i][1] = (double)part->uvs[2 * (size_t)triangle[i] + 1] * image->height;
        if (!(fabs(corners[i][0]) < MAX_TEXEL && fabs(corners[i][1]) < MAX_TEXEL))
            return false;
    }
    double margin = page->nearest ? 0 : 0.5;
    double top = fmin(fmin(corners[0][1], corners[1][1]), corners[2][1]);
    double bottom = fmax(fmax(corners[0][1], corners[1][1]), corners[2][1]);
    if (bottom - top > 4.0 * image->height)
        return false;
    int64_t row = (int64_t)floor(top - margin + fmin(ROUNDING_TEXELS, (bottom - top) / 2 + margin));
    do {
        double span[2];
        span_between(corners, (double)row - margin, (double)row + 1 + margin, span);
        double inset = fmin(ROUNDING_TEXELS, (span[1] - span[0]) / 2 + margin) - margin;
        if (span[0] <= span[1] &&
            !row_is_opaque(image, wrap_texel(row, image->height, page->wrap[1]),
                           (int64_t)floor(span[0] + inset), (int64_t)floor(span[1] - inset),
                           page->wrap[0]))
            return false;
    } while ((double)++row <= bottom + margin - ROUNDING_TEXELS);
    return true;
}

static bool is_opaque(const gltf_model *model, const model_image *image, const model_part *part,
                      const uint32_t *triangle) {
    for (int i = 0; part->colors && i < 3; i++)
        if (part->colors[4 * (size_t)triangle[i] + 3] < 1)
            return false;
    if (!image || !image->clear_counts)
        return !image || image->is_measured;
    return texels_are_opaque(image, &model->pages[part->page], part, triangle);
}

bool gltf_split_opaque(gltf_model *model, const model_image *image, model_part *part,
                       model_part *opaque) {
    size_t count = part->index_count;
    *opaque = *part;
    opaque->translucent = false;
    opaque->indices = gltf_allocate(model->context, count, sizeof *opaque->indices);
    if (!opaque->indices)
        return false;
    opaque->index_count = part->index_count = 0;
    for (size_t i = 0; i < count; i += 3) {
        model_part *to = is_opaque(model, image, part, part->indices + i) ? opaque : part;
        memmove(to->indices + to->index_count, part->indices + i, 3 * sizeof *to->indices);
        to->index_count += 3;
    }
    if (opaque->index_count == 0)
        return true;
    gltf_warn(model->context, "blended materials are baked as opaque where their alpha is 1; "
                              "--blend keep leaves them blended");
    if (part->index_count > 0)
        part->name = gltf_print(model->context, "%s/blended", part->name);
    return part->name != NULL;
}
