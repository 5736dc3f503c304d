#include "page.h"

#include "../../src/baker/image_guard.h"
#include "report.h"

#include <math.h>
#include <string.h>

#define STB_IMAGE_STATIC
#ifndef __clang_analyzer__ // which would report on stb's own code
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_ASSERT(condition) ((void)0)
#include <stb_image.h>

enum {
    LONGEST_SIDE = 16384,
    ROUNDING = 8,        // how far compression may lift a premultiplied colour over its alpha
    PLAIN_EVIDENCE = 64, // pixels
};

// UVs are shares of the page, so Spine draws a page that was scaled evenly as it should.
static bool check_size(const vat_page_desc *stated, int width, int height,
                       const import_request *request, vat_error *error) {
    if (width == stated->width && height == stated->height)
        return true;
    double skew = fabs((double)width * stated->height - (double)height * stated->width);
    if (skew >= fmax(stated->width, stated->height))
        return spine_fail(error, VAT_ERROR_FORMAT,
                          "%s: it is %dx%d but its atlas says %dx%d, so the two seem to be from "
                          "different exports; export them again",
                          stated->name, width, height, stated->width, stated->height);
    spine_warn(request, "%s: it is %dx%d but its atlas says %dx%d; it is taken as a scaled copy",
               stated->name, width, height, stated->width, stated->height);
    return true;
}

// Premultiplied colours never pass their alpha. Straight ones nearly always do somewhere on a
// faint edge, unless the art is dark there.
static void check_alpha(const vat_page_desc *page, const import_request *request) {
    size_t faint = 0, over = 0, close = 0;
    const uint8_t *end = page->pixels + (size_t)page->width * (size_t)page->height * 4;
    for (const uint8_t *pixel = page->pixels; pixel < end; pixel += 4) {
        int alpha = pixel[3], brightest = 0;
        if (alpha == 0 || alpha > 128)
            continue;
        for (int i = 0; i < 3; i++)
            brightest = pixel[i] > brightest ? pixel[i] : brightest;
        faint++;
        over += brightest > alpha + ROUNDING;
        close += brightest * 2 > alpha;
    }
    if (page->alpha == VAT_ALPHA_PREMULTIPLIED && over >= PLAIN_EVIDENCE && over * 10 > faint)
        spine_warn(request,
                   "%s: its atlas says pma: true but its alpha looks straight; if edges glow, "
                   "bake with --alpha straight",
                   page->name);
    if (page->alpha == VAT_ALPHA_STRAIGHT && over == 0 && close >= PLAIN_EVIDENCE &&
        close * 4 > faint)
        spine_warn(request,
                   "%s: it looks premultiplied but its atlas does not say pma: true; if edges are "
                   "dark, bake with --alpha pma",
                   page->name);
}

static bool undecodable(const vat_page_desc *stated, vat_error *error) {
    return spine_fail(error, VAT_ERROR_FORMAT,
                      "%s: not a whole PNG or JPEG image; export the atlas again", stated->name);
}

bool add_atlas_page(vat_recorder *recorder, const vat_page_desc *stated,
                    const import_request *request, int *number, vat_error *error) {
    vat_page_desc page = *stated;
    int size = (int)stated->image_size;
    if (!is_sound_image(stated->image, stated->image_size) ||
        !stbi_info_from_memory(stated->image, size, &page.width, &page.height, NULL))
        return undecodable(stated, error);
    if (page.width > LONGEST_SIDE || page.height > LONGEST_SIDE)
        return spine_fail(error, VAT_ERROR_LIMIT,
                          "%s: it is %dx%d; pack the atlas into pages of at most %d pixels a side",
                          stated->name, page.width, page.height, LONGEST_SIDE);
    if (!check_size(stated, page.width, page.height, request, error))
        return false;

    int channels;
    uint8_t *pixels =
        stbi_load_from_memory(stated->image, size, &page.width, &page.height, &channels, 4);
    if (!pixels)
        return undecodable(stated, error);
    page.pixels = pixels;
    page.image = NULL;
    page.image_size = 0;
    if (request->alpha == VAT_ALPHA_DETECT)
        check_alpha(&page, request);
    else
        page.alpha = request->alpha;
    *number = vat_add_page(recorder, &page);
    stbi_image_free(pixels);
    return true;
}
