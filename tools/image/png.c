#include "decoder.h"

#include <png.h>
#include <string.h>

typedef struct unread_bytes {
    const uint8_t *bytes;
    size_t size;
} unread_bytes;

static void read_bytes(png_structp png, png_bytep out, size_t count) {
    unread_bytes *rest = png_get_io_ptr(png);
    if (count > rest->size)
        png_longjmp(png, 1);
    memcpy(out, rest->bytes, count);
    rest->bytes += count;
    rest->size -= count;
}

static void leave_on_error(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

static vat_result read_pixels(png_structp png, png_infop info, decoded_image *image) {
    // Game engines ignore checksums and all metadata, so files with faults in those are in use.
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    vat_result code = image_allocate(image, (int)png_get_image_width(png, info),
                                     (int)png_get_image_height(png, info));
    if (code != VAT_OK)
        return code;
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < image->height; y++)
            png_read_row(png, image->pixels + (size_t)y * (size_t)image->width * 4, NULL);
    return VAT_OK;
}

static vat_result catch_errors(png_structp png, png_infop info, decoded_image *image) {
    if (setjmp(png_jmpbuf(png)))
        return VAT_ERROR_FORMAT;
    return read_pixels(png, info, image);
}

vat_result image_decode_png(const uint8_t *bytes, size_t size, decoded_image *image) {
    unread_bytes rest = {bytes, size};
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, leave_on_error, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &rest, read_bytes);
    vat_result code = info ? catch_errors(png, info, image) : VAT_ERROR_MEMORY;
    png_destroy_read_struct(&png, &info, NULL);
    return code;
}
