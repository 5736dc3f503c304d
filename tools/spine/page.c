#include "page.h"

#include "image.h"
#include "report.h"

#include <math.h>
#include <stdlib.h>

enum {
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

bool add_atlas_page(vat_recorder *recorder, const vat_page_desc *stated,
                    const import_request *request, int *number, vat_error *error) {
    vat_page_desc page = *stated;
    if (request->alpha != VAT_ALPHA_DETECT)
        page.alpha = request->alpha;
    if (image_needs_recorder(page.image, page.image_size)) {
        spine_warn(request,
                   "%s: its size and alpha are not checked against the atlas; for that, install "
                   "libpng-dev and libjpeg-dev and build vat again",
                   page.name);
        *number = vat_add_page(recorder, &page);
        return true;
    }

    decoded_image image;
    if (!image_decode(page.image, page.image_size, page.name, &image, error))
        return false;
    bool loose = stated->width == 0;
    bool fits = loose || check_size(stated, image.width, image.height, request, error);
    if (fits) {
        page.pixels = image.pixels;
        page.width = image.width;
        page.height = image.height;
        page.image = NULL;
        page.image_size = 0;
        if (request->alpha == VAT_ALPHA_DETECT && !loose)
            check_alpha(&page, request);
        *number = vat_add_page(recorder, &page);
    }
    free(image.pixels);
    return fits;
}
