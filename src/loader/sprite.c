// A sprite from the host's pixels. It starts as the least asset that there is, a unit square, which
// the loader reads like any other. That is then given its size and its page.
#include "base/error.h"
#include "base/geometry.h"
#include "base/pixels.h"
#include "load.h"

enum {
    // As in a baked atlas, the edges are repeated far enough for this many levels of mipmaps.
    MIP_LEVELS = 4,
    GUTTER = 1 << (MIP_LEVELS - 1),
    MAX_SIDE = 16384 - 2 * GUTTER,
};

#define MAX_COORDINATE 1e9f

static const char manifest[] =
    "{\"format\": \"libvat\", \"version\": 1, \"alphaMode\": \"pma\","
    " \"pages\": [{\"file\": \"sprite\", \"width\": 1, \"height\": 1}],"
    " \"layout\": {\"encoding\": \"packed-xy-rgba\", \"columns\": 6, \"rows\": 1,"
    "              \"vertexCount\": 4, \"vertexRows\": 1},"
    " \"name\": \"still\", \"duration\": 0, \"fps\": 1, \"frameCount\": 1,"
    " \"bounds\": {\"min\": [0, 0], \"max\": [1, 1]}, \"tracks\": [[[0, 0, 0, 2, 1]]]}";

static const char mesh[] =
    "{\"parts\": [{\"name\": \"sprite\", \"slot\": \"sprite\", \"vertexCount\": 4}],"
    " \"places\": [{\"part\": 0, \"triangles\": 2}], \"indices\": [0, 1, 2, 2, 1, 3],"
    " \"positions\": [0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0], \"uvs\": [0, 1, 1, 1, 0, 0, 1, 0]}";

// A PNG of six words: a state that shows the part, the colour white, and the four corners.
static const uint8_t data[] = {
    0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A, 0x00, 0x00, 0x00, 0x0D, 0x49, 0x48, 0x44, 0x52,
    0x00, 0x00, 0x00, 0x06, 0x00, 0x00, 0x00, 0x01, 0x08, 0x06, 0x00, 0x00, 0x00, 0xFD, 0xC9, 0xDF,
    0xF0, 0x00, 0x00, 0x00, 0x15, 0x49, 0x44, 0x41, 0x54, 0x78, 0xDA, 0x63, 0x60, 0x60, 0x60, 0x64,
    0xF8, 0x0F, 0x04, 0x0C, 0x40, 0x00, 0x23, 0x41, 0x00, 0x00, 0x75, 0xB9, 0x0B, 0xF6, 0x22, 0x59,
    0x74, 0x0E, 0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4E, 0x44, 0xAE, 0x42, 0x60, 0x82};

static vat_box box_of(const vat_sprite_desc *desc) {
    float scale = desc->scale == 0 ? 1 : desc->scale;
    float sides[] = {scale * (float)desc->width, scale * (float)desc->height};
    vat_box box = {0};
    for (int i = 0; i < 2; i++) {
        box.min[i] = -desc->pivot[i] * sides[i];
        box.max[i] = (1 - desc->pivot[i]) * sides[i];
    }
    return box;
}

// The cause of a fault, or NULL.
static const char *find_fault(const vat_sprite_desc *desc) {
    if (!desc || !desc->pixels)
        return "a sprite needs pixels";
    if (desc->width < 1 || desc->height < 1 || desc->width > MAX_SIDE || desc->height > MAX_SIDE)
        return "each side of a sprite must be 1 to 16,368 pixels";
    if (desc->stride != 0 && desc->stride < 4 * (size_t)desc->width)
        return "a sprite's stride is in bytes, and must be at least 4 times its width";
    vat_box box = box_of(desc);
    for (int i = 0; i < 2; i++)
        if (!(desc->scale >= 0 && box.min[i] >= -MAX_COORDINATE && box.max[i] <= MAX_COORDINATE))
            return "a sprite's scale must be above 0, and with its pivot keep it within 1e9";
    return NULL;
}

static void copy_pixels(const vat_sprite_desc *desc, const vat_page_info *page, uint8_t *to) {
    size_t stride = desc->stride ? desc->stride : 4 * (size_t)desc->width;
    for (int y = 0; y < page->height; y++) {
        size_t row = (size_t)vat_wrap_texel(y - GUTTER, desc->height, VAT_WRAP_CLAMP);
        for (int x = 0; x < page->width; x++, to += 4) {
            size_t column = (size_t)vat_wrap_texel(x - GUTTER, desc->width, VAT_WRAP_CLAMP);
            memcpy(to, desc->pixels + row * stride + 4 * column, 4);
        }
    }
}

// False when out of memory.
static bool add_page(vat_asset *asset, const vat_sprite_desc *desc) {
    vat_page_info *page = asset->pages;
    page->width = desc->width + 2 * GUTTER;
    page->height = desc->height + 2 * GUTTER;
    page->nearest = desc->nearest;
    page->mip_levels = MIP_LEVELS;
    size_t count = (size_t)page->width * (size_t)page->height;
    uint8_t *pixels = vat_arena_allocate(&asset->arena, count, 4);
    if (!pixels)
        return false;
    copy_pixels(desc, page, pixels);
    if (!desc->premultiplied)
        vat_premultiply(pixels, count);
    page->pixels = pixels;
    asset->info.atlas_bytes = 4 * count;
    for (int i = 0; i < 2 * asset->info.vertex_count; i++)
        asset->uvs[i] = (GUTTER + asset->uvs[i] * (float)(i % 2 ? desc->height : desc->width)) /
                        (float)(i % 2 ? page->height : page->width);
    return true;
}

vat_asset *vat_make_sprite(const vat_sprite_desc *desc, vat_error *error) {
    const vat_file files[] = {{VAT_MANIFEST_FILE, manifest, sizeof manifest - 1},
                              {VAT_MESH_FILE, mesh, sizeof mesh - 1},
                              {VAT_DATA_FILE, data, sizeof data}};
    const char *fault = find_fault(desc);
    if (fault) {
        vat_fail(error, VAT_ERROR_ARGUMENT, "%s", fault);
        return NULL;
    }
    vat_asset *asset = vat_read_asset(&(vat_asset_desc){.files = files,
                                                        .file_count = sizeof files / sizeof *files,
                                                        .skip_pages = true,
                                                        .allocator = desc->allocator},
                                      error);
    if (!asset)
        return NULL;
    asset->info.bounds = asset->clips->info.bounds = asset->clips->range = box_of(desc);
    asset->info.file_bytes = 0;
    if (add_page(asset, desc))
        return asset;
    vat_free_asset(asset);
    vat_fail(error, VAT_ERROR_MEMORY, "out of memory");
    return NULL;
}
