// Atlas pages, as the source gives them.
#include "image_guard.h"
#include "recorder.h"

#include <limits.h>
#include <stdlib.h>

#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_ASSERT(condition) ((void)0)
#include <stb_image.h>

enum {
    MAX_PAGE_SIDE = 16384,
    ROUNDING_SLACK = 2, // by which a premultiplied colour may pass its alpha
};

static bool has_straight_alpha(const uint8_t *pixels, size_t count) {
    for (const uint8_t *p = pixels; p < pixels + 4 * count; p += 4)
        for (int c = 0; c < 3; c++)
            if (p[c] > p[3] + ROUNDING_SLACK)
                return true;
    return false;
}

static bool check_size(vat_recorder *recorder, const vat_page *page) {
    if (page->width >= 1 && page->height >= 1 && page->width <= MAX_PAGE_SIDE &&
        page->height <= MAX_PAGE_SIDE)
        return true;
    return vat_fail_recorder(
        recorder, VAT_ERROR_LIMIT,
        "page \"%s\" is %dx%d, and each side must be 1 to %d pixels; export it at another size",
        page->name, page->width, page->height, MAX_PAGE_SIDE);
}

static bool copy_pixels(vat_recorder *recorder, vat_page *page, const uint8_t *pixels) {
    page->pixels =
        vat_arena_copy(&recorder->arena, pixels, (size_t)page->width * (size_t)page->height, 4);
    return page->pixels || vat_out_of_memory(recorder);
}

static bool decode(vat_recorder *recorder, const vat_page_desc *desc, vat_page *page) {
    int size = desc->image_size <= INT_MAX ? (int)desc->image_size : 0;
    uint8_t *pixels = NULL;
    if (is_sound_image(desc->image, desc->image_size) &&
        stbi_info_from_memory(desc->image, size, &page->width, &page->height, NULL) &&
        check_size(recorder, page))
        pixels = stbi_load_from_memory(desc->image, size, &page->width, &page->height, NULL, 4);
    if (!pixels)
        return vat_fail_recorder(recorder, VAT_ERROR_FORMAT,
                                 "page \"%s\" is not a whole PNG or JPEG image; export it again",
                                 page->name);
    bool kept = copy_pixels(recorder, page, pixels);
    free(pixels);
    return kept;
}

int vat_add_page(vat_recorder *recorder, const vat_page_desc *desc) {
    if (!vat_recorder_ok(recorder))
        return 0;
    if (!desc || !desc->pixels == !desc->image || (unsigned)desc->wrap[0] > VAT_WRAP_MIRROR ||
        (unsigned)desc->wrap[1] > VAT_WRAP_MIRROR)
        return vat_fail_recorder(
            recorder, VAT_ERROR_ARGUMENT,
            "a vat_page_desc needs either pixels or an image, and known wraps");
    vat_page page = {.name = vat_copy_text(recorder, desc->name),
                     .width = desc->width,
                     .height = desc->height,
                     .nearest = desc->nearest,
                     .wrap = {desc->wrap[0], desc->wrap[1]}};
    bool loaded = desc->image
                      ? decode(recorder, desc, &page)
                      : check_size(recorder, &page) && copy_pixels(recorder, &page, desc->pixels);
    if (!loaded || !page.pixels)
        return 0;
    size_t count = (size_t)page.width * (size_t)page.height;
    for (size_t i = 0; desc->opaque && i < count; i++)
        page.pixels[4 * i + 3] = 255;
    page.straight = desc->alpha == VAT_ALPHA_DETECT ? has_straight_alpha(page.pixels, count)
                                                    : desc->alpha == VAT_ALPHA_STRAIGHT;
    vat_page *kept = VAT_APPEND(&recorder->arena.allocator, &recorder->pages, 1);
    if (!kept)
        return vat_out_of_memory(recorder);
    *kept = page;
    return (int)recorder->pages.count;
}
