#include "decoder.h"

#include <setjmp.h>
#include <stdio.h> // jpeglib.h uses FILE without including this

#include <jpeglib.h>

#include <jerror.h>

static void leave_on_error(j_common_ptr jpeg) {
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

// libjpeg only warns of pixels that are lost, and paints them grey.
static void leave_if_pixels_are_lost(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        leave_on_error(jpeg);
}

// Works in place, from the right. CMYK is stored inverted, so each ink times black is a colour.
static void widen_to_rgba(uint8_t *row, size_t width, size_t channels) {
    for (size_t x = width; x-- > 0;) {
        const uint8_t *stored = row + x * channels;
        int black = channels == 4 ? stored[3] : 255;
        for (size_t i = 3; i-- > 0;)
            row[4 * x + i] = (uint8_t)((stored[channels == 1 ? 0 : i] * black + 127) / 255);
        row[4 * x + 3] = 255;
    }
}

static vat_result read_pixels(j_decompress_ptr jpeg, decoded_image *image) {
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return VAT_ERROR_FORMAT;
    vat_result code = image_allocate(image, (int)jpeg->image_width, (int)jpeg->image_height);
    if (code != VAT_OK)
        return code;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = image->pixels + (size_t)jpeg->output_scanline * jpeg->output_width * 4;
        jpeg_read_scanlines(jpeg, &row, 1);
        widen_to_rgba(row, jpeg->output_width, (size_t)jpeg->output_components);
    }
    return VAT_OK;
}

static vat_result catch_errors(j_decompress_ptr jpeg, const uint8_t *bytes, size_t size,
                               decoded_image *image) {
    if (setjmp(*(jmp_buf *)jpeg->client_data))
        return VAT_ERROR_FORMAT;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, bytes, size);
    return read_pixels(jpeg, image);
}

vat_result image_decode_jpeg(const uint8_t *bytes, size_t size, decoded_image *image) {
    jmp_buf on_error;
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &on_error};
    errors.error_exit = leave_on_error;
    errors.emit_message = leave_if_pixels_are_lost;
    vat_result code = catch_errors(&jpeg, bytes, size, image);
    jpeg_destroy_decompress(&jpeg);
    return code;
}
