#include "packing.h"

#include <limits.h>
#include <stdlib.h>

// Room for more is left from this many rectangles on, as far as the waste allows.
#define MANY_RECTANGLES 8
#define HEADROOM 1.25
#define MOST_AREA_PER_USED 1.5
// Layers are kept to this height unless a rectangle is higher: a last layer is seldom full.
#define USUAL_LAYER_HEIGHT 4096

static int larger(int a, int b) {
    return a > b ? a : b;
}

bool vat_pack_next(vat_packer *packer, vat_packed *rectangle) {
    vat_packer next = *packer;
    if (next.x + rectangle->width > next.width) {
        next.y += next.shelf_height;
        next.x = next.shelf_height = 0;
    }
    if (next.y + rectangle->height > next.height) {
        next.layer++;
        next.x = next.y = next.shelf_height = 0;
    }
    if (next.layer >= next.layers || rectangle->width > next.width ||
        rectangle->height > next.height)
        return false;
    rectangle->x = next.x;
    rectangle->y = next.y;
    rectangle->layer = next.layer;
    next.x += rectangle->width;
    next.shelf_height = larger(next.shelf_height, rectangle->height);
    *packer = next;
    return true;
}

// Ties keep the order of the old positions in `x`, so that every qsort() gives one result.
static int highest_first(const void *first, const void *second) {
    const vat_packed *a = *(vat_packed *const *)first, *b = *(vat_packed *const *)second;
    return a->height != b->height ? b->height - a->height
           : a->width != b->width ? b->width - a->width
                                  : a->x - b->x;
}

// The packer that holds them in layers of at most this size, cut down to the height that they use.
static vat_packer pack_within(vat_packed **rectangles, size_t count, int width, int height) {
    vat_packer packer = {width, height, INT_MAX};
    int used_height = 0;
    for (size_t i = 0; i < count; i++) {
        vat_pack_next(&packer, rectangles[i]);
        used_height = larger(used_height, packer.y + packer.shelf_height);
    }
    packer.height = used_height;
    packer.layers = packer.layer + 1;
    return packer;
}

static double area_of(const vat_packer *packer) {
    return (double)packer->width * packer->height * packer->layers;
}

// A size to try after this one: a little larger, but no multiple of `unit` is skipped.
static int next_size(int size, int unit, int alignment, int limit) {
    int multiple = (size / unit + 1) * unit,
        step = size + larger(size / 8 / alignment, 1) * alignment;
    int next = size < 8 * unit && multiple < step ? multiple : step;
    return size < limit && next > limit ? limit : next;
}

static void add_headroom(vat_packer *packer, double used_area, int alignment, int max_side,
                         int max_layers) {
    double growth = MOST_AREA_PER_USED * used_area / area_of(packer);
    growth = growth < HEADROOM ? growth : HEADROOM;
    int layers = (int)(packer->layers * growth);
    int height = (int)(packer->height * growth) / alignment * alignment;
    if (layers > packer->layers && layers <= max_layers)
        packer->layers = layers;
    else if (height > packer->height && height <= max_side)
        packer->height = height;
}

bool vat_pack_all(vat_packer *packer, vat_packed **rectangles, size_t count, int alignment,
                  int max_side, int max_layers) {
    *packer = (vat_packer){0};
    if (count == 0)
        return true;
    int widest = alignment, highest = alignment;
    double used_area = 0;
    for (size_t i = 0; i < count; i++) {
        rectangles[i]->x = (int)i;
        widest = larger(widest, rectangles[i]->width);
        highest = larger(highest, rectangles[i]->height);
        used_area += (double)rectangles[i]->width * rectangles[i]->height;
    }
    qsort(rectangles, count, sizeof(void *), highest_first);
    int usual = larger(highest, USUAL_LAYER_HEIGHT),
        max_height = usual < max_side ? usual : max_side;
    for (int width = widest; width <= max_side;
         width = next_size(width, widest, alignment, max_side))
        for (int height = max_height; height >= highest; height = height * 3 / 4) {
            vat_packer tried = pack_within(rectangles, count, width, height);
            if (tried.layers <= max_layers &&
                (!packer->layers || area_of(&tried) < area_of(packer)))
                *packer = tried;
        }
    if (!packer->layers)
        return false;
    *packer = pack_within(rectangles, count, packer->width, packer->height);
    if (count >= MANY_RECTANGLES)
        add_headroom(packer, used_area, alignment, max_side, max_layers);
    return true;
}
