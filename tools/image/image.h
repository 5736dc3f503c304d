// Decodes the importers' PNG, JPEG and WebP images, which it knows by their content.
#ifndef VAT_TOOL_IMAGE_H
#define VAT_TOOL_IMAGE_H

#include <vat/vat.h>

enum {
    IMAGE_LONGEST_SIDE = 16384,
};

typedef enum image_format {
    IMAGE_UNKNOWN,
    IMAGE_PNG,
    IMAGE_JPEG,
    IMAGE_WEBP,
} image_format;

typedef struct decoded_image {
    uint8_t *pixels; // RGBA8, top row first; free() it
    int width, height;
} decoded_image;

image_format image_identify(const void *bytes, size_t size);

// Whether the file is a PNG or JPEG whose library this build lacks. vat_add_page() still takes such
// a file's bytes, so only what needs the pixels beforehand has to do without.
bool image_needs_recorder(const void *bytes, size_t size);

// Gives the values as the file stores them, with no gamma, profile or premultiplying. On failure
// it returns false and sets `error`, whose message starts with `name`. The code is then
// VAT_ERROR_UNSUPPORTED if this build lacks the format's library, and the message names its
// package.
bool image_decode(const void *bytes, size_t size, const char *name, decoded_image *image,
                  vat_error *error);

#endif
