// The asset's pages. 2D art is repacked: that leaves out what is not drawn, makes room for mipmaps,
// and keeps the pages few, as one draw can choose among only 8.
#include "base/pixels.h"
#include "regions.h"

#define STBRP_STATIC
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb_rect_pack.h>

enum {
    LARGEST_SHEET = 16384,
    ALL_MIP_LEVELS = 14,
};

typedef struct packing {
    vat_asset_builder *builder;
    vat_regions regions;
    stbrp_rect *rects;
    stbrp_node *nodes;
} packing;

static size_t count_used_pages(vat_asset_builder *builder) {
    vat_regions pages = {0};
    vat_find_regions(builder, false, &pages);
    return pages.count;
}

static vat_sheet *add_sheet(vat_asset_builder *builder) {
    return builder->sheet_count < VAT_MAX_PAGES ? &builder->sheets[builder->sheet_count++] : NULL;
}

static bool keep_whole(packing *p, const vat_page *page) {
    vat_sheet *sheet = add_sheet(p->builder);
    if (!sheet)
        return false;
    // The images of a 2D page lie too close together for any mipmap.
    *sheet = (vat_sheet){*page, p->builder->recorder->kind.is_3d ? ALL_MIP_LEVELS : 0};
    for (vat_region *region = p->regions.items; region < p->regions.items + p->regions.count;
         region++)
        if (region->page == page) {
            region->whole = true;
            region->sheet = p->builder->sheet_count - 1;
        }
    return true;
}

// Packs what it can of the regions that have no sheet yet and share a filter. Returns their count.
static int try_sheet(packing *p, bool nearest, int side, bool *all_fit) {
    int count = 0;
    for (size_t i = 0; i < p->regions.count; i++) {
        const vat_region *region = &p->regions.items[i];
        if (region->sheet < 0 && region->page->nearest == nearest)
            p->rects[count++] = (stbrp_rect){.id = (int)i,
                                             .w = (stbrp_coord)vat_region_blocks(region, 0),
                                             .h = (stbrp_coord)vat_region_blocks(region, 1)};
    }
    stbrp_context context;
    stbrp_init_target(&context, side / VAT_BLOCK, side / VAT_BLOCK, p->nodes, side / VAT_BLOCK);
    *all_fit = stbrp_pack_rects(&context, p->rects, count);
    return count;
}

static bool fill_sheet(packing *p, bool nearest, int limit) {
    int count = 0;
    bool all_fit = false;
    for (int side = 2 * VAT_BLOCK; !all_fit && side < 2 * limit; side *= 2)
        count = try_sheet(p, nearest, side < limit ? side : limit, &all_fit);
    vat_sheet *sheet = add_sheet(p->builder);
    if (!sheet)
        return false;
    *sheet = (vat_sheet){{.name = "repacked", .nearest = nearest}, VAT_REGION_MIP_LEVELS};
    for (const stbrp_rect *rect = p->rects; rect < p->rects + count; rect++) {
        if (!rect->was_packed)
            continue;
        vat_region *region = &p->regions.items[rect->id];
        region->sheet = p->builder->sheet_count - 1;
        region->at[0] = rect->x * VAT_BLOCK;
        region->at[1] = rect->y * VAT_BLOCK;
        int right = (rect->x + rect->w) * VAT_BLOCK, bottom = (rect->y + rect->h) * VAT_BLOCK;
        sheet->page.width = right > sheet->page.width ? right : sheet->page.width;
        sheet->page.height = bottom > sheet->page.height ? bottom : sheet->page.height;
    }
    return true;
}

// On a sheet, the UVs of a page of one texel would be too coarse to find a map's by.
static bool must_stay_whole(const vat_asset_builder *builder, const vat_page *page) {
    const vat_recorder *recorder = builder->recorder;
    int number = (int)(page - recorder->pages.items) + 1;
    for (uint32_t i = 0; number == recorder->white_page && i < builder->part_count; i++) {
        const vat_channel *channel = builder->outputs[i].channel;
        if (channel->part.page == number && vat_has_maps(channel))
            return true;
    }
    return false;
}

// Assigns every region to a sheet of at most `limit` texels a side. False if that takes more sheets
// than an asset can have.
static bool plan_sheets(packing *p, bool repack, int limit) {
    vat_region *regions = p->regions.items, *end = regions + p->regions.count;
    p->builder->sheet_count = 0;
    for (vat_region *region = regions; region < end; region++) {
        region->sheet = -1;
        region->whole = false;
    }
    for (vat_region *region = regions; region < end; region++) {
        bool fits = vat_region_blocks(region, 0) <= limit / VAT_BLOCK &&
                    vat_region_blocks(region, 1) <= limit / VAT_BLOCK &&
                    !must_stay_whole(p->builder, region->page);
        if (region->sheet < 0 && !(repack && fits) && !keep_whole(p, region->page))
            return false;
    }
    for (vat_region *region = regions; region < end; region++)
        while (region->sheet < 0)
            if (!fill_sheet(p, region->page->nearest, limit))
                return false;
    return true;
}

static bool is_too_large(const vat_asset_builder *builder, const vat_page *page) {
    int limit = builder->recorder->desc.max_texture_size;
    return limit && (page->width > limit || page->height > limit);
}

// Whether the sheets keep straight alpha. All of an asset's share one alpha mode, and a sheet that
// is scaled down must be premultiplied first.
static bool stays_straight(const packing *p) {
    const vat_recorder *recorder = p->builder->recorder;
    bool any = false, all = true;
    for (size_t i = 0; i < p->regions.count; i++) {
        const vat_page *page = p->regions.items[i].page;
        any |= page->straight;
        all &= page->straight || page - recorder->pages.items + 1 == recorder->white_page;
    }
    for (int i = 0; i < p->builder->sheet_count; i++)
        all &= !is_too_large(p->builder, &p->builder->sheets[i].page);
    return any && all;
}

static bool paint_sheets(packing *p) {
    vat_asset_builder *builder = p->builder;
    bool straight = stays_straight(p);
    for (int i = 0; i < builder->sheet_count; i++) {
        vat_page *page = &builder->sheets[i].page;
        size_t count = (size_t)page->width * (size_t)page->height;
        uint8_t *pixels = vat_builder_allocate(builder, count, 4);
        if (!pixels)
            return false;
        if (page->pixels)
            memcpy(pixels, page->pixels, 4 * count);
        if (page->straight && !straight)
            vat_premultiply(pixels, count);
        page->pixels = pixels;
        page->straight = straight;
    }
    for (size_t i = 0; i < p->regions.count; i++)
        if (!p->regions.items[i].whole && !vat_paint_region(builder, &p->regions, i))
            return false;
    return true;
}

static float *move_uvs(const packing *p, const vat_region *region, const float *uvs, int count) {
    const vat_page *sheet = &p->builder->sheets[region->sheet].page;
    float *result = vat_builder_allocate(p->builder, 2 * (size_t)count, sizeof *result);
    for (int i = 0; result && i < 2 * count; i++) {
        int axis = i % 2;
        double texel = (double)uvs[i] * (axis ? region->page->height : region->page->width);
        double moved = texel - region->min[axis] + region->at[axis] + VAT_GUTTER;
        result[i] = region->whole ? uvs[i] : (float)(moved / (axis ? sheet->height : sheet->width));
    }
    return result;
}

// A page's UV along an axis becomes `scale` times that, plus `offset`, on the region's sheet.
static void find_placement(const packing *p, const vat_region *region, int axis, double *scale,
                           double *offset) {
    const vat_page *sheet = &p->builder->sheets[region->sheet].page;
    double size = axis ? sheet->height : sheet->width;
    *scale = region->whole ? 1 : (axis ? region->page->height : region->page->width) / size;
    *offset = region->whole ? 0 : (region->at[axis] + VAT_GUTTER - region->min[axis]) / size;
}

// The new transform leads from the colour's sheet back to its page, to the map's, and to its sheet.
static vat_map move_map(const packing *p, const vat_region *color, const vat_region *region,
                        const float transform[6]) {
    vat_map map = {region->sheet + 1};
    for (int to = 0; to < 2; to++) {
        double scale, offset;
        find_placement(p, region, to, &scale, &offset);
        double origin = scale * transform[4 + to] + offset;
        for (int from = 0; from < 2; from++) {
            double color_scale, color_offset;
            find_placement(p, color, from, &color_scale, &color_offset);
            double slope = scale * transform[2 * from + to] / color_scale;
            map.transform[2 * from + to] = (float)slope;
            origin -= slope * color_offset;
        }
        map.transform[4 + to] = (float)origin;
    }
    return map;
}

static bool move_part(const packing *p, uint32_t index) {
    const vat_recorder *recorder = p->builder->recorder;
    vat_output_channel *output = &p->builder->outputs[index];
    const vat_region *region = &p->regions.items[p->regions.of_use[index]];
    const vat_part_desc *part = &output->channel->part;
    output->sheet = region->sheet;
    output->uvs = move_uvs(p, region, part->uvs, part->vertex_count);
    for (vat_map_kind kind = 0; kind < VAT_MAP_KINDS; kind++) {
        const vat_map *map = &output->channel->material.maps[kind];
        if (map->page)
            output->maps[kind] = move_map(
                p, region,
                &p->regions.items[p->regions.of_use[vat_use_of_map(p->builder, index, kind)]],
                map->transform);
    }
    for (int level = 0; level < recorder->level_count; level++) {
        const vat_level_part_desc *coarse = vat_find_level_part(recorder, level, output->channel);
        if (coarse && coarse->vertex_count > 0)
            output->level_uvs[level] = move_uvs(p, region, coarse->uvs, coarse->vertex_count);
    }
    return vat_recorder_ok(recorder);
}

static void shrink_sheet(const vat_asset_builder *builder, vat_sheet *sheet) {
    const vat_recorder_desc *desc = &builder->recorder->desc;
    vat_page *page = &sheet->page;
    if (is_too_large(builder, page))
        vat_warn(desc->log, desc->log_user,
                 "atlas page \"%s\" is %dx%d, and is scaled down to fit the texture limit of %d; "
                 "raise vat_recorder_desc.max_texture_size to keep it",
                 page->name, page->width, page->height, desc->max_texture_size);
    while (is_too_large(builder, page)) {
        vat_halve_pixels(page->pixels, &page->width, &page->height, page->pixels);
        sheet->mip_levels -= sheet->mip_levels > 0;
    }
}

bool vat_build_atlas(vat_asset_builder *builder) {
    const vat_recorder_desc *desc = &builder->recorder->desc;
    bool tight = !builder->recorder->kind.is_3d && !desc->keep_atlas;
    bool repack = tight || count_used_pages(builder) > VAT_MAX_PAGES;
    if (repack && desc->keep_atlas)
        vat_warn(desc->log, desc->log_user,
                 "the atlas has over %d pages, so it is repacked in spite of "
                 "vat_recorder_desc.keep_atlas",
                 VAT_MAX_PAGES);
    packing p = {.builder = builder};
    p.rects = vat_builder_allocate(builder, vat_use_count(builder), sizeof *p.rects);
    p.nodes = vat_builder_allocate(builder, LARGEST_SHEET / VAT_BLOCK, sizeof *p.nodes);
    if (!vat_find_regions(builder, tight, &p.regions) || !vat_recorder_ok(builder->recorder))
        return false;
    int limit = desc->max_texture_size ? desc->max_texture_size : VAT_MIN_TEXTURE_SIZE;
    for (limit = limit < LARGEST_SHEET ? limit : LARGEST_SHEET; !plan_sheets(&p, repack, limit);
         limit *= 2)
        if (2 * limit > LARGEST_SHEET)
            return vat_fail_recorder(
                builder->recorder, VAT_ERROR_LIMIT,
                "the images do not fit on %d pages of %d pixels a side; export them smaller",
                VAT_MAX_PAGES, limit);
    bool built = paint_sheets(&p);
    for (uint32_t output = builder->mask_count; built && output < builder->part_count; output++)
        built = move_part(&p, output);
    for (int i = 0; built && i < builder->sheet_count; i++)
        shrink_sheet(builder, &builder->sheets[i]);
    return built;
}
