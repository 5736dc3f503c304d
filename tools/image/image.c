#include "decoder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static image_decoder *const DECODERS[IMAGE_WEBP + 1] = {
    [IMAGE_UNKNOWN] = NULL,
#ifdef VAT_HAS_PNG
    [IMAGE_PNG] = image_decode_png,
#endif
#ifdef VAT_HAS_JPEG
    [IMAGE_JPEG] = image_decode_jpeg,
#endif
#ifdef VAT_HAS_WEBP
    [IMAGE_WEBP] = image_decode_webp,
#endif
};

static const struct {
    const char *name, *package;
} FORMATS[] = {
    [IMAGE_PNG] = {"PNG", "libpng-dev"},
    [IMAGE_JPEG] = {"JPEG", "libjpeg-dev"},
    [IMAGE_WEBP] = {"WebP", "libwebp-dev"},
};

image_format image_identify(const void *bytes, size_t size) {
    if (size >= 4 && memcmp(bytes, "\x89PNG", 4) == 0)
        return IMAGE_PNG;
    if (size >= 2 && memcmp(bytes, "\xff\xd8", 2) == 0)
        return IMAGE_JPEG;
    if (size >= 12 && memcmp(bytes, "RIFF", 4) == 0 &&
        memcmp((const char *)bytes + 8, "WEBP", 4) == 0)
        return IMAGE_WEBP;
    return IMAGE_UNKNOWN;
}

bool image_needs_recorder(const void *bytes, size_t size) {
    image_format format = image_identify(bytes, size);
    return (format == IMAGE_PNG || format == IMAGE_JPEG) && !DECODERS[format];
}

vat_result image_allocate(decoded_image *image, int width, int height) {
    image->width = width;
    image->height = height;
    if (width < 1 || height < 1)
        return VAT_ERROR_FORMAT;
    if (width > IMAGE_LONGEST_SIDE || height > IMAGE_LONGEST_SIDE)
        return VAT_ERROR_LIMIT;
    image->pixels = malloc((size_t)width * (size_t)height * 4);
    return image->pixels ? VAT_OK : VAT_ERROR_MEMORY;
}

static void explain(vat_error *error, const char *name, image_format format,
                    const decoded_image *image) {
    char *text = error->message;
    size_t room = sizeof error->message;
    if (format == IMAGE_UNKNOWN)
        snprintf(text, room, "%s: not a PNG, JPEG or WebP image; convert it to one of those", name);
    else if (error->code == VAT_ERROR_UNSUPPORTED)
        snprintf(text, room,
                 "%s: it is a %s image, which this vat was built without; install %s and build "
                 "vat again",
                 name, FORMATS[format].name, FORMATS[format].package);
    else if (error->code == VAT_ERROR_LIMIT)
        snprintf(text, room, "%s: it is %dx%d; make it at most %d pixels a side", name,
                 image->width, image->height, IMAGE_LONGEST_SIDE);
    else if (error->code == VAT_ERROR_MEMORY)
        snprintf(text, room, "%s: there is not enough memory to decode it", name);
    else
        snprintf(text, room, "%s: not a whole %s image; export it again", name,
                 FORMATS[format].name);
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '\x7f')
            *text = '?';
}

bool image_decode(const void *bytes, size_t size, const char *name, decoded_image *image,
                  vat_error *error) {
    *image = (decoded_image){0};
    image_format format = image_identify(bytes, size);
    vat_result code = format == IMAGE_UNKNOWN ? VAT_ERROR_FORMAT : VAT_ERROR_UNSUPPORTED;
    if (DECODERS[format])
        code = DECODERS[format](bytes, size, image);
    if (code == VAT_OK)
        return true;
    error->code = code;
    explain(error, name, format, image);
    free(image->pixels);
    *image = (decoded_image){0};
    return false;
}
