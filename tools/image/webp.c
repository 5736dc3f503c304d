#include "decoder.h"

#include <webp/decode.h>

vat_result image_decode_webp(const uint8_t *bytes, size_t size, decoded_image *image) {
    int width, height;
    if (!WebPGetInfo(bytes, size, &width, &height))
        return VAT_ERROR_FORMAT;
    vat_result code = image_allocate(image, width, height);
    if (code != VAT_OK)
        return code;
    size_t room = (size_t)width * (size_t)height * 4;
    return WebPDecodeRGBAInto(bytes, size, image->pixels, room, width * 4) ? VAT_OK
                                                                           : VAT_ERROR_FORMAT;
}
