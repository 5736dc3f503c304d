// Loading an asset from start to end, and what the API tells of it.
#include "base/pixels.h"
#include "format/default_limits.h"
#include "load.h"
#include "loader.h"

#include <stdlib.h>

static bool load_mesh(vat_loader *loader) {
    size_t before = loader->used_bytes;
    cJSON *root = vat_read_json(loader, VAT_MESH_FILE);
    size_t tree_bytes = loader->used_bytes - before;
    bool loaded = root && vat_read_mesh(loader, root) && vat_read_wardrobe(loader, root);
    cJSON_Delete(root);
    loader->used_bytes -= tree_bytes;
    return loaded;
}

static bool looks_premultiplied(const uint8_t *pixels, size_t count) {
    for (const uint8_t *p = pixels; p < pixels + 4 * count; p += 4)
        if (p[0] > p[3] || p[1] > p[3] || p[2] > p[3])
            return false;
    return true;
}

static bool check_sum(vat_loader *loader, const uint8_t *pixels, size_t count) {
    if (!loader->layout.has_checksum || vat_crc32(pixels, 4 * count) == loader->layout.checksum)
        return true;
    bool opaque = true;
    for (size_t i = 0; i < count; i++)
        opaque &= pixels[4 * i + 3] == 255;
    const char *guess = opaque                               ? "its alpha was probably dropped"
                        : looks_premultiplied(pixels, count) ? "it was probably premultiplied"
                                                             : "it was probably quantised, colour-"
                                                               "managed or cleaned under clear "
                                                               "pixels, or is from another bake";
    return vat_refuse(loader,
                      "its pixels do not match the checksum in " VAT_MANIFEST_FILE ": %s. It is "
                      "data, not a picture: keep it from image tools, and bake again",
                      guess);
}

static bool keep_words(vat_loader *loader, const uint8_t *pixels, size_t count) {
    vat_asset *asset = loader->asset;
    asset->words = vat_keep(loader, (double)count, sizeof *asset->words);
    if (!asset->words)
        return false;
    asset->word_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++, pixels += 4)
        asset->words[i] = pixels[0] | (uint32_t)pixels[1] << 8 | (uint32_t)pixels[2] << 16 |
                          (uint32_t)pixels[3] << 24;
    return true;
}

static bool load_data(vat_loader *loader, const cJSON *root) {
    vat_asset *asset = loader->asset;
    const vat_layout *layout = &loader->layout;
    loader->file = VAT_MANIFEST_FILE;
    asset->tracks = vat_keep(loader, (double)vat_clip_skin_count(asset) * asset->channel_count,
                             sizeof(vat_track));
    uint8_t *pixels = vat_read_png(loader, VAT_DATA_FILE, layout->columns, layout->rows);
    if (!pixels)
        return false;
    size_t count = (size_t)layout->columns * (size_t)layout->rows;
    bool loaded =
        check_sum(loader, pixels, count) &&
        (layout->split ? vat_convert_split(loader, pixels) : keep_words(loader, pixels, count));
    free(pixels);
    loader->file = VAT_MANIFEST_FILE;
    return loaded && vat_read_joint_tracks(loader, root) &&
           (layout->split || vat_read_tracks(loader, root)) && vat_prove_tracks(loader) &&
           vat_read_layering(loader, root);
}

static bool load_page(vat_loader *loader, vat_page_info *page) {
    uint8_t *decoded = vat_read_png(loader, page->file, page->width, page->height);
    size_t count = (size_t)page->width * (size_t)page->height;
    uint8_t *pixels = decoded ? vat_keep(loader, (double)count, 4) : NULL;
    if (pixels)
        page->pixels = memcpy(pixels, decoded, 4 * count);
    if (pixels && page->straight_alpha)
        vat_premultiply(pixels, count);
    free(decoded);
    return pixels != NULL;
}

static bool load(vat_loader *loader) {
    vat_asset *asset = loader->asset;
    cJSON *root = vat_read_json(loader, VAT_MANIFEST_FILE);
    bool loaded = root && vat_read_manifest(loader, root) && vat_read_skeleton(loader, root) &&
                  vat_read_clips(loader, root) && load_mesh(loader) && load_data(loader, root);
    cJSON_Delete(root);
    for (int i = 0; loaded && !loader->desc->skip_pages && i < asset->info.page_count; i++)
        loaded = load_page(loader, &asset->pages[i]);
    return loaded;
}

vat_asset *vat_read_asset(const vat_asset_desc *desc, vat_error *error) {
    if (!desc || !!desc->folder + !!desc->files + !!desc->read != 1) {
        vat_fail(error, VAT_ERROR_ARGUMENT, "an asset needs one source: folder, files or read");
        return NULL;
    }
    if (!vat_check_allocator(&desc->allocator, error))
        return NULL;
    vat_asset *asset = vat_allocate(&desc->allocator, 1, sizeof *asset);
    if (!asset) {
        vat_fail(error, VAT_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    asset->arena.allocator = desc->allocator;
    vat_loader loader = {
        .desc = desc, .limits = vat_limits_with_defaults(desc->limits), .asset = asset};
    if (load(&loader))
        return asset;
    if (error)
        *error = loader.error;
    vat_free_asset(asset);
    return NULL;
}

void vat_free_asset(vat_asset *asset) {
    if (!asset)
        return;
    vat_allocator allocator = asset->arena.allocator;
    vat_release_arena(&asset->arena);
    vat_release(&allocator, asset);
}

const vat_asset_info *vat_get_asset_info(const vat_asset *asset) {
    return asset ? &asset->info : NULL;
}

const vat_clip_info *vat_get_clip_info(const vat_asset *asset, int clip) {
    return asset && clip >= 0 && clip < asset->info.clip_count ? &asset->clips[clip].info : NULL;
}

const vat_page_info *vat_get_page_info(const vat_asset *asset, int page) {
    return asset && page >= 0 && page < asset->info.page_count ? &asset->pages[page] : NULL;
}

const vat_level_info *vat_get_level_info(const vat_asset *asset, int level) {
    return asset && level >= 0 && level < asset->info.level_count ? &asset->levels[level].info
                                                                  : NULL;
}
