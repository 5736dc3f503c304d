// What image.c asks of each format's decoder.
#ifndef VAT_TOOL_IMAGE_DECODER_H
#define VAT_TOOL_IMAGE_DECODER_H

#include "image.h"

// Returns VAT_OK, VAT_ERROR_FORMAT or image_allocate()'s failure. The caller frees the pixels.
typedef vat_result image_decoder(const uint8_t *bytes, size_t size, decoded_image *image);

image_decoder image_decode_png, image_decode_jpeg, image_decode_webp;

// Sets the image's size, and gives it pixels if that size is within the limit.
vat_result image_allocate(decoded_image *image, int width, int height);

#endif
