#include "regions.h"

#include "base/pixels.h"

// The triangles with which a use reads a page, in the full mesh or in a level.
typedef struct reader {
    const vat_page *page; // NULL if it reads none
    const float *transform, *uvs;
    const uint32_t *indices;
    int vertex_count, index_count;
} reader;

// Level 0 is the full mesh.
static reader reader_of_use(const vat_asset_builder *builder, size_t use, int level) {
    const vat_recorder *recorder = builder->recorder;
    const vat_channel *channel = builder->outputs[use % builder->part_count].channel;
    const vat_part_desc *part = &channel->part;
    reader r = {NULL, NULL, part->uvs, part->indices, part->vertex_count, part->index_count};
    int page = part->page;
    if (use >= builder->part_count) {
        const vat_map *map = &channel->material.maps[use / builder->part_count - 1];
        page = map->page;
        r.transform = map->transform;
    }
    r.page = page ? &recorder->pages.items[page - 1] : NULL;
    if (level == 0)
        return r;
    const vat_level_part_desc *coarse = vat_find_level_part(recorder, level - 1, channel);
    r.uvs = coarse && coarse->vertex_count > 0 ? coarse->uvs : part->uvs;
    r.vertex_count = coarse ? coarse->vertex_count : 0;
    r.indices = coarse ? coarse->indices : NULL;
    r.index_count = coarse ? coarse->index_count : 0;
    return r;
}

static float coordinate_of(const reader *r, size_t vertex, int axis) {
    const float *uv = r->uvs + 2 * vertex, *t = r->transform;
    return t ? t[axis] * uv[0] + t[2 + axis] * uv[1] + t[4 + axis] : uv[axis];
}

static vat_region region_of_use(const vat_asset_builder *builder, size_t use) {
    vat_region region = {.page = reader_of_use(builder, use, 0).page};
    for (int axis = 0; region.page && axis < 2; axis++) {
        double size = axis ? region.page->height : region.page->width;
        float min = FLT_MAX, max = -FLT_MAX; // fmin() and fmax() here crash GCC 12 for 64-bit Arm
        for (int level = 0; level <= builder->recorder->level_count; level++) {
            reader r = reader_of_use(builder, use, level);
            for (size_t v = 0; v < (size_t)r.vertex_count; v++) {
                min = vat_min(min, coordinate_of(&r, v, axis));
                max = vat_max(max, coordinate_of(&r, v, axis));
            }
        }
        region.min[axis] = (int)floor(min * size + 0.01);
        region.max[axis] = (int)fmax(ceil(max * size - 0.01), region.min[axis] + 1);
    }
    return region;
}

static double area(const vat_region *region) {
    return (double)(region->max[0] - region->min[0]) * (region->max[1] - region->min[1]);
}

static vat_region bounding_region(vat_region a, const vat_region *b) {
    for (int axis = 0; axis < 2; axis++) {
        a.min[axis] = a.min[axis] < b->min[axis] ? a.min[axis] : b->min[axis];
        a.max[axis] = a.max[axis] > b->max[axis] ? a.max[axis] : b->max[axis];
    }
    return a;
}

bool vat_find_regions(vat_asset_builder *builder, bool tight, vat_regions *regions) {
    size_t uses = vat_use_count(builder);
    regions->items = vat_builder_allocate(builder, uses, sizeof *regions->items);
    regions->of_use = vat_builder_allocate(builder, uses, sizeof *regions->of_use);
    if (!regions->items || !regions->of_use)
        return false;
    for (size_t use = 0; use < uses; use++) {
        vat_region region = region_of_use(builder, use);
        regions->of_use[use] = SIZE_MAX;
        if (!region.page)
            continue;
        size_t index = 0;
        for (; index < regions->count; index++) {
            const vat_region *other = &regions->items[index];
            vat_region both = bounding_region(region, other);
            if (other->page == region.page &&
                (!tight || area(&both) <= 0.6 * (area(&region) + area(other)))) {
                region = both;
                break;
            }
        }
        regions->count += index == regions->count;
        regions->items[index] = region;
        regions->of_use[use] = index;
    }
    return true;
}

// How a part uses a texel.
enum {
    UNUSED,
    FILTERED, // bilinear filtering reaches it from a triangle's edge
    COVERED,
};

typedef struct canvas {
    int width, height;
    int origin[2]; // the page's texel at its corner
    uint8_t *use;
    uint32_t *source; // per texel: the texel whose colour it gets, + 1
    uint32_t *queue;
} canvas;

static void rasterize_triangle(canvas *c, double x[3], double y[3]) {
    double side = (x[1] - x[0]) * (y[2] - y[0]) < (x[2] - x[0]) * (y[1] - y[0]) ? -1 : 1;
    double left = fmin(x[0], fmin(x[1], x[2])), right = fmax(x[0], fmax(x[1], x[2]));
    double top = fmin(y[0], fmin(y[1], y[2])), bottom = fmax(y[0], fmax(y[1], y[2]));
    for (int row = (int)top - 1; row <= (int)bottom + 1; row++)
        for (int column = (int)left - 1; column <= (int)right + 1; column++) {
            double px = column + 0.5, py = row + 0.5;
            double outside = fmax(fmax(left - px, px - right), fmax(top - py, py - bottom));
            for (int i = 0; i < 3; i++) {
                double dx = x[(i + 1) % 3] - x[i], dy = y[(i + 1) % 3] - y[i];
                double across = side * (dy * (px - x[i]) - dx * (py - y[i]));
                outside = fmax(outside, across / fmax(fabs(dx) + fabs(dy), 1e-9));
            }
            uint8_t use = outside < 0.25 ? COVERED : outside < 1.01 ? FILTERED : UNUSED;
            uint8_t *texel = &c->use[(size_t)row * (size_t)c->width + (size_t)column];
            *texel = use > *texel ? use : *texel;
        }
}

static void rasterize_reader(canvas *c, const reader *r) {
    for (int first = 0; r->page && first < r->index_count; first += 3) {
        double x[3], y[3];
        for (int i = 0; i < 3; i++) {
            x[i] =
                (double)coordinate_of(r, r->indices[first + i], 0) * r->page->width - c->origin[0];
            y[i] =
                (double)coordinate_of(r, r->indices[first + i], 1) * r->page->height - c->origin[1];
        }
        rasterize_triangle(c, x, y);
    }
}

// Breadth first, so that each texel gets about the nearest covered one.
static void dilate(canvas *c) {
    uint32_t width = (uint32_t)c->width, count = width * (uint32_t)c->height, queued = 0;
    for (uint8_t least = COVERED; least >= FILTERED && queued == 0; least--)
        for (uint32_t i = 0; i < count; i++)
            if (c->use[i] >= least) {
                c->source[i] = i + 1;
                c->queue[queued++] = i;
            }
    for (uint32_t next = 0; next < queued; next++) {
        uint32_t at = c->queue[next], column = at % width;
        uint32_t neighbours[] = {column > 0 ? at - 1 : at, column + 1 < width ? at + 1 : at,
                                 at >= width ? at - width : at,
                                 at + width < count ? at + width : at};
        for (int i = 0; i < 4; i++)
            if (!c->source[neighbours[i]]) {
                c->source[neighbours[i]] = c->source[at];
                c->queue[queued++] = neighbours[i];
            }
    }
}

static void copy_texels(const canvas *c, const vat_region *region, const vat_page *sheet) {
    const vat_page *page = region->page;
    for (int row = 0, i = 0; row < c->height; row++) {
        uint8_t *first = sheet->pixels + 4 * ((size_t)(region->at[1] + row) * (size_t)sheet->width +
                                              (size_t)region->at[0]);
        for (int column = 0; column < c->width; column++, i++) {
            int from = c->use[i] || !c->source[i] ? i : (int)c->source[i] - 1;
            int x = vat_wrap_texel(c->origin[0] + from % c->width, page->width, page->wrap[0]);
            int y = vat_wrap_texel(c->origin[1] + from / c->width, page->height, page->wrap[1]);
            memcpy(first + 4 * (size_t)column,
                   page->pixels + 4 * ((size_t)y * (size_t)page->width + (size_t)x), 4);
        }
        if (page->straight && !sheet->straight)
            vat_premultiply(first, (size_t)c->width);
    }
}

bool vat_paint_region(vat_asset_builder *builder, const vat_regions *regions, size_t index) {
    const vat_region *region = &regions->items[index];
    canvas c = {.width = vat_region_blocks(region, 0) * VAT_BLOCK,
                .height = vat_region_blocks(region, 1) * VAT_BLOCK,
                .origin = {region->min[0] - VAT_GUTTER, region->min[1] - VAT_GUTTER}};
    size_t count = (size_t)c.width * (size_t)c.height;
    c.source = vat_allocate(&builder->arena.allocator, count, 2 * sizeof(uint32_t) + 1);
    if (!c.source)
        return vat_out_of_memory(builder->recorder);
    c.queue = c.source + count;
    c.use = (uint8_t *)(c.queue + count);
    for (size_t use = 0; use < vat_use_count(builder); use++)
        for (int level = 0;
             regions->of_use[use] == index && level <= builder->recorder->level_count; level++) {
            reader r = reader_of_use(builder, use, level);
            rasterize_reader(&c, &r);
        }
    dilate(&c);
    copy_texels(&c, region, &builder->sheets[region->sheet].page);
    vat_release(&builder->arena.allocator, c.source);
    return true;
}
