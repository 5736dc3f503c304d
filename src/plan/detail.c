#include "detail.h"

#include "base/simd.h"

// The camera's matrix with each number in all four lanes, by row and column.
typedef struct frustum {
    vat_float4 rows[4][4];
    vat_float4 spans[4][3]; // the same without signs, which carries a box's half sides
    vat_float4 padding[4];
} frustum;

typedef struct choosing {
    frustum frustum;
    vat_float4 threshold; // the size, where w is 1, under which an instance is small
    const vat_crowd *crowd;
    const vat_bounds *bounds;
    uint8_t *details;
    float *depths;
} choosing;

static void make_frustum(frustum *f, const float *matrix, float padding) {
    for (int row = 0; row < 4; row++) {
        f->padding[row] = vat_splat4(0);
        for (int column = 0; column < 4; column++)
            f->rows[row][column] = vat_splat4(matrix[4 * column + row]);
        for (int column = 0; column < 3; column++) {
            f->spans[row][column] = vat_abs4(f->rows[row][column]);
            f->padding[row] =
                vat_add4(f->padding[row], vat_mul4(f->spans[row][column], vat_splat4(padding)));
        }
    }
}

static inline vat_float4 dot_plus(const vat_float4 a[3], const vat_float4 b[3], vat_float4 more) {
    return vat_add4(vat_add4(vat_mul4(a[0], b[0]), vat_mul4(a[1], b[1])),
                    vat_add4(vat_mul4(a[2], b[2]), more));
}

// The lanes whose boxes reach between -w and w in clip space.
static inline unsigned find_in_view(const frustum *f, const vat_float4 centre[3],
                                    const vat_bounds_4 *bounds, vat_float4 w) {
    const vat_float4 half[] = {vat_load4(bounds->half[0]), vat_load4(bounds->half[1]),
                               vat_load4(bounds->half[2])};
    vat_float4 most = vat_add4(w, dot_plus(f->spans[3], half, f->padding[3]));
    unsigned lanes = 0xF;
    for (int row = 0; row < 3; row++) {
        vat_float4 distance = vat_abs4(dot_plus(f->rows[row], centre, f->rows[row][3]));
        lanes &=
            vat_at_most4(vat_sub4(distance, dot_plus(f->spans[row], half, f->padding[row])), most);
    }
    return lanes;
}

// A byte for each lane, the first lowest, that is 1 where the lane's bit is set.
static inline uint32_t bytes_of(unsigned lanes) {
    return lanes * 0x00204081u & 0x01010101u;
}

// The details of four instances, a byte each.
static inline uint32_t choose_four(const choosing *c, uint32_t slot, unsigned shown,
                                   uint32_t before) {
    const vat_instances *instances = &c->crowd->instances;
    const vat_bounds_4 *bounds = &VAT_AT(c->bounds->by_four_slots, slot / VAT_LANES);
    VAT_PREFETCH_AHEAD(bounds->centre);
    VAT_PREFETCH_AHEAD(bounds->size);
    VAT_PREFETCH_AHEAD(&VAT_AT(instances->xy, slot));
    vat_float4 centre[3];
    vat_load_pairs4(&VAT_AT(instances->xy, slot).x, &centre[0], &centre[1]);
    centre[2] = vat_load4(&VAT_AT(instances->z, slot));
    for (int i = 0; i < 3; i++)
        centre[i] = vat_add4(centre[i], vat_load4(bounds->centre[i]));
    vat_float4 w = dot_plus(c->frustum.rows[3], centre, c->frustum.rows[3][3]);
    vat_float4 depth = vat_abs4(w); // or else all that is behind the camera would count as large
    if (c->depths)
        vat_store4(c->depths + slot, depth);
    if (c->crowd->desc.cull)
        shown &= find_in_view(&c->frustum, centre, bounds, w);
    vat_float4 threshold = vat_mul4(c->threshold, depth);
    uint32_t small = bytes_of(shown & vat_less4(vat_load4(bounds->size), threshold));
    uint32_t held = bytes_of(shown & vat_less4(vat_load4(bounds->held_size), threshold));
    uint32_t was_flipbook = before / VAT_DETAIL_FLIPBOOK;
    return bytes_of(shown) + (small | (held & was_flipbook));
}

static void choose_block(void *argument, uint32_t first, uint32_t end) {
    const choosing c = *(const choosing *)argument;
    const uint64_t *shown_words = c.crowd->instances.shown.words;
    for (uint32_t slot = first; slot < end; slot += VAT_LANES) {
        uint8_t *details = c.details + slot;
        unsigned shown = shown_words[slot / 64] >> slot % 64 & 0xF;
        uint32_t before = details[0] | (uint32_t)details[1] << 8 | (uint32_t)details[2] << 16 |
                          (uint32_t)details[3] << 24;
        uint32_t after = shown && c.bounds ? choose_four(&c, slot, shown, before) : bytes_of(shown);
        for (int lane = 0; lane < VAT_LANES; lane++)
            details[lane] = (uint8_t)(after >> 8 * lane);
    }
}

void vat_choose_details(const vat_crowd *crowd, const vat_detail_rules *rules, uint8_t *details) {
    choosing c = {.crowd = crowd, .bounds = rules->bounds, .depths = rules->depths};
    c.details = details;
    c.threshold =
        vat_splat4(crowd->desc.lod_pixels / (rules->camera.pixels_per_unit * rules->scale));
    make_frustum(&c.frustum, rules->camera.view_projection, crowd->desc.cull_padding);
    vat_for_blocks(crowd->environment, choose_block, crowd->instances.slot_count, &c);
}
