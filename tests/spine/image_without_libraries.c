// The importers' image decoding, as it is built where no format's library is installed.
#include "image.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static void a_webp_image_names_its_package(void **state) {
    (void)state;
    static const char WEBP[] = "RIFF....WEBP";
    decoded_image image;
    vat_error error;
    assert_false(image_needs_recorder(WEBP, sizeof WEBP));
    assert_false(image_decode(WEBP, sizeof WEBP, "hero.webp", &image, &error));
    assert_int_equal(error.code, VAT_ERROR_UNSUPPORTED);
    assert_non_null(strstr(error.message, "hero.webp: it is a WebP image"));
    assert_non_null(strstr(error.message, "install libwebp-dev"));
}

static void png_and_jpeg_are_left_to_the_recorder(void **state) {
    (void)state;
    assert_true(image_needs_recorder("\x89PNG", 4));
    assert_true(image_needs_recorder("\xff\xd8", 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_webp_image_names_its_package),
        cmocka_unit_test(png_and_jpeg_are_left_to_the_recorder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
