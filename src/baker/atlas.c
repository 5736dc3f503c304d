// The asset's pages. 2D art is repacked: that leaves out what is not drawn, makes room for mipmaps,
// and keeps the pages few, as one draw can choose among only 8.
#include "base/pixels.h"
#include "cells.h"

#define STBRP_STATIC
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb_rect_pack.h>

enum {
    LARGEST_SHEET = 16384,
    ALL_MIP_LEVELS = 14,
};

typedef struct packing {
    vat_bakery *bakery;
    vat_cells cells;
    stbrp_rect *rects;
    stbrp_node *nodes;
} packing;

static size_t count_used_pages(vat_bakery *bakery) {
    vat_cells pages = {0};
    vat_find_cells(bakery, false, &pages);
    return pages.count;
}

static vat_sheet *add_sheet(vat_bakery *bakery) {
    return bakery->sheet_count < VAT_MAX_PAGES ? &bakery->sheets[bakery->sheet_count++] : NULL;
}

static bool keep_whole(packing *p, const vat_page *page) {
    vat_sheet *sheet = add_sheet(p->bakery);
    if (!sheet)
        return false;
    // The images of a 2D page lie too close together for any mipmap.
    *sheet = (vat_sheet){*page, p->bakery->recorder->desc.mode == VAT_MODE_2D ? 0 : ALL_MIP_LEVELS};
    for (vat_cell *cell = p->cells.items; cell < p->cells.items + p->cells.count; cell++)
        if (cell->page == page) {
            cell->whole = true;
            cell->sheet = p->bakery->sheet_count - 1;
        }
    return true;
}

// Packs what it can of the cells that have no sheet yet and share a filter. Returns their count.
static int try_sheet(packing *p, bool nearest, int side, bool *all_fit) {
    int count = 0;
    for (size_t i = 0; i < p->cells.count; i++) {
        const vat_cell *cell = &p->cells.items[i];
        if (cell->sheet < 0 && cell->page->nearest == nearest)
            p->rects[count++] = (stbrp_rect){.id = (int)i,
                                             .w = (stbrp_coord)vat_cell_blocks(cell, 0),
                                             .h = (stbrp_coord)vat_cell_blocks(cell, 1)};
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
    vat_sheet *sheet = add_sheet(p->bakery);
    if (!sheet)
        return false;
    *sheet = (vat_sheet){{.name = "repacked", .nearest = nearest}, VAT_CELL_MIP_LEVELS};
    for (const stbrp_rect *rect = p->rects; rect < p->rects + count; rect++) {
        if (!rect->was_packed)
            continue;
        vat_cell *cell = &p->cells.items[rect->id];
        cell->sheet = p->bakery->sheet_count - 1;
        cell->at[0] = rect->x * VAT_BLOCK;
        cell->at[1] = rect->y * VAT_BLOCK;
        int right = (rect->x + rect->w) * VAT_BLOCK, bottom = (rect->y + rect->h) * VAT_BLOCK;
        sheet->page.width = right > sheet->page.width ? right : sheet->page.width;
        sheet->page.height = bottom > sheet->page.height ? bottom : sheet->page.height;
    }
    return true;
}

// False if the sheets are too many.
static bool plan_sheets(packing *p, bool repack, int limit) {
    vat_cell *cells = p->cells.items, *end = cells + p->cells.count;
    p->bakery->sheet_count = 0;
    for (vat_cell *cell = cells; cell < end; cell++) {
        cell->sheet = -1;
        cell->whole = false;
    }
    for (vat_cell *cell = cells; cell < end; cell++) {
        bool fits = vat_cell_blocks(cell, 0) <= limit / VAT_BLOCK &&
                    vat_cell_blocks(cell, 1) <= limit / VAT_BLOCK;
        if (cell->sheet < 0 && !(repack && fits) && !keep_whole(p, cell->page))
            return false;
    }
    for (vat_cell *cell = cells; cell < end; cell++)
        while (cell->sheet < 0)
            if (!fill_sheet(p, cell->page->nearest, limit))
                return false;
    return true;
}

static bool is_too_large(const vat_bakery *bakery, const vat_page *page) {
    int limit = bakery->recorder->desc.max_texture_size;
    return limit && (page->width > limit || page->height > limit);
}

// An asset has one alpha mode, and only premultiplied pixels can be averaged.
static bool stays_straight(const packing *p) {
    const vat_recorder *recorder = p->bakery->recorder;
    bool any = false, all = true;
    for (size_t i = 0; i < p->cells.count; i++) {
        const vat_page *page = p->cells.items[i].page;
        any |= page->straight;
        all &= page->straight || page - recorder->pages.items + 1 == recorder->white_page;
    }
    for (int i = 0; i < p->bakery->sheet_count; i++)
        all &= !is_too_large(p->bakery, &p->bakery->sheets[i].page);
    return any && all;
}

static bool paint_sheets(packing *p) {
    vat_bakery *bakery = p->bakery;
    bool straight = stays_straight(p);
    for (int i = 0; i < bakery->sheet_count; i++) {
        vat_page *page = &bakery->sheets[i].page;
        size_t count = (size_t)page->width * (size_t)page->height;
        uint8_t *pixels = vat_bakery_memory(bakery, count, 4);
        if (!pixels)
            return false;
        if (page->pixels)
            memcpy(pixels, page->pixels, 4 * count);
        if (page->straight && !straight)
            vat_premultiply(pixels, count);
        page->pixels = pixels;
        page->straight = straight;
    }
    for (size_t i = 0; i < p->cells.count; i++)
        if (!p->cells.items[i].whole && !vat_paint_cell(bakery, &p->cells, i))
            return false;
    return true;
}

static bool move_uvs(const packing *p, uint32_t index) {
    vat_entry *entry = &p->bakery->entries[index];
    const vat_cell *cell = &p->cells.items[p->cells.of_entry[index]];
    const vat_page *sheet = &p->bakery->sheets[cell->sheet].page;
    const vat_part_desc *part = &entry->channel->part;
    entry->sheet = cell->sheet;
    entry->uvs = vat_bakery_memory(p->bakery, 2 * (size_t)part->vertex_count, sizeof(float));
    for (int i = 0; entry->uvs && i < 2 * part->vertex_count; i++) {
        int axis = i % 2;
        double texel = (double)part->uvs[i] * (axis ? cell->page->height : cell->page->width);
        double moved = texel - cell->min[axis] + cell->at[axis] + VAT_GUTTER;
        entry->uvs[i] =
            cell->whole ? part->uvs[i] : (float)(moved / (axis ? sheet->height : sheet->width));
    }
    return entry->uvs != NULL;
}

static void shrink_sheet(const vat_bakery *bakery, vat_sheet *sheet) {
    const vat_recorder_desc *desc = &bakery->recorder->desc;
    vat_page *page = &sheet->page;
    if (is_too_large(bakery, page))
        vat_warn(desc->log, desc->log_user,
                 "atlas page \"%s\" is %dx%d, and is scaled down to fit the texture limit of %d",
                 page->name, page->width, page->height, desc->max_texture_size);
    while (is_too_large(bakery, page)) {
        vat_halve_pixels(page->pixels, &page->width, &page->height, page->pixels);
        sheet->mip_levels -= sheet->mip_levels > 0;
    }
}

bool vat_build_atlas(vat_bakery *bakery) {
    const vat_recorder_desc *desc = &bakery->recorder->desc;
    bool tight = desc->mode == VAT_MODE_2D && !desc->keep_atlas;
    bool repack = tight || count_used_pages(bakery) > VAT_MAX_PAGES;
    if (repack && desc->keep_atlas)
        vat_warn(desc->log, desc->log_user, "the atlas is repacked, as it has over %d pages",
                 VAT_MAX_PAGES);
    packing p = {.bakery = bakery};
    p.rects = vat_bakery_memory(bakery, bakery->part_count, sizeof *p.rects);
    p.nodes = vat_bakery_memory(bakery, LARGEST_SHEET / VAT_BLOCK, sizeof *p.nodes);
    if (!vat_find_cells(bakery, tight, &p.cells) || !vat_recording(bakery->recorder))
        return false;
    int limit = desc->max_texture_size ? desc->max_texture_size : VAT_MIN_TEXTURE_SIZE;
    for (limit = limit < LARGEST_SHEET ? limit : LARGEST_SHEET; !plan_sheets(&p, repack, limit);
         limit *= 2)
        if (2 * limit > LARGEST_SHEET)
            return vat_abort(bakery->recorder, VAT_ERROR_LIMIT,
                             "the images do not fit on %d pages of %d pixels; scale them down",
                             VAT_MAX_PAGES, limit);
    bool built = paint_sheets(&p);
    for (uint32_t entry = bakery->mask_count; built && entry < bakery->part_count; entry++)
        built = move_uvs(&p, entry);
    for (int i = 0; built && i < bakery->sheet_count; i++)
        shrink_sheet(bakery, &bakery->sheets[i]);
    return built;
}
