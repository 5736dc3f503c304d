#include "pages.h"

#include "base/pixels.h"

#include <math.h>

enum {
    UNSAFE_MIP_LEVELS = 4, // for a page that has no room for any
    MAX_ATLAS_MIP_LEVELS = 6,
};

static int smaller(int a, int b) {
    return a < b ? a : b;
}

static int round_up(int size, int alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

// Whether filtering could reach past the page's edge, at the coarsest level that it uses.
static bool uvs_near_edge(const vat_asset *asset, int index, const vat_gpu_page_state *page) {
    float margin = (float)(1 << page->sampling.mip_levels) * 0.49f;
    float sizes[] = {(float)page->width, (float)page->height};
    for (uint32_t i = 0; i < asset->submesh_count; i++) {
        const vat_part *part = &asset->parts[asset->submeshes[i].part];
        const float *uvs = asset->uvs + 2 * (size_t)asset->submeshes[i].first_vertex;
        for (size_t c = 0; part->page == index && c < 2 * (size_t)part->vertex_count; c++)
            if (uvs[c] * sizes[c % 2] < margin || (1 - uvs[c]) * sizes[c % 2] < margin)
                return true;
    }
    return false;
}

static int choose_mip_levels(const vat_environment *environment, const vat_page_info *info,
                             const vat_gpu_page_state *page) {
    if (info->mip_levels == 0 && page->width * page->height > 1)
        vat_advise(environment,
                   "%s has no room between its images, so its mipmaps may bleed; bake without "
                   "--keep-atlas",
                   info->file);
    int levels = info->mip_levels == 0
                     ? UNSAFE_MIP_LEVELS
                     : info->mip_levels - smaller(page->halvings, info->mip_levels - 1);
    levels = smaller(levels, ilogb(page->width > page->height ? page->width : page->height));
    return page->in_atlas ? smaller(levels, MAX_ATLAS_MIP_LEVELS) : levels;
}

static int atlas_side_limit(int max_texture_size) {
    int limit = smaller(max_texture_size, INT16_MAX + 1); // a corner must fit 16 bits
    return limit >> MAX_ATLAS_MIP_LEVELS << MAX_ATLAS_MIP_LEVELS;
}

static void describe_own_page(const vat_environment *environment, vat_gpu_model *model, int index,
                              bool mipmaps, int max_texture_size) {
    const vat_page_info *info = &model->asset->pages[index];
    vat_gpu_page_state *page = &model->pages[index];
    *page = (vat_gpu_page_state){.in_atlas = !model->asset->kind.is_3d,
                                 .width = info->width,
                                 .height = info->height,
                                 .sampling = {info->nearest, {info->wrap[0], info->wrap[1]}}};
    int limit = page->in_atlas ? atlas_side_limit(max_texture_size) : max_texture_size;
    for (; page->width > limit || page->height > limit; page->halvings++) {
        page->width = (page->width + 1) / 2;
        page->height = (page->height + 1) / 2;
    }
    if (page->halvings > 0)
        vat_advise(environment,
                   "%s is scaled down to %d x %d, as this GL holds no more than %d a side",
                   info->file, page->width, page->height, limit);
    page->sampling.mip_levels = mipmaps ? choose_mip_levels(environment, info, page) : 0;
    page->needs_rules = page->in_atlas && uvs_near_edge(model->asset, index, page);
}

vat_result vat_describe_pages(vat_environment *environment, vat_gpu_model *model,
                              const vat_texture host_textures[VAT_MAX_PAGES], bool mipmaps,
                              int max_texture_size) {
    model->texture_count = 0;
    for (int i = 0; i < model->asset->info.page_count; i++) {
        vat_gpu_page_state *page = &model->pages[i];
        if (host_textures[i].name)
            *page = (vat_gpu_page_state){.texture.host_name = host_textures[i].name,
                                         .straight_alpha = host_textures[i].straight_alpha};
        else if (model->asset->pages[i].pixels)
            describe_own_page(environment, model, i, mipmaps, max_texture_size);
        else
            return vat_report(
                environment, VAT_ERROR_ARGUMENT,
                "%s was skipped in loading, and page_texture gave nothing in its place",
                model->asset->pages[i].file);
        if (!page->in_atlas)
            page->texture_index = model->texture_count++;
    }
    return VAT_OK;
}

static void size_cell(const vat_atlas *atlas, vat_gpu_page_state *page) {
    page->cell.width = round_up(page->width, 1 << atlas->mip_levels);
    page->cell.height = round_up(page->height, 1 << atlas->mip_levels);
}

bool vat_add_to_atlas(vat_atlas *atlas, vat_gpu_model *model) {
    for (vat_gpu_page_state *page = model->pages; page < model->pages + VAT_MAX_PAGES; page++) {
        if (!page->in_atlas)
            continue;
        size_cell(atlas, page);
        if (page->sampling.mip_levels > atlas->mip_levels ||
            !vat_pack_next(&atlas->packer, &page->cell))
            return false;
    }
    return true;
}

// Returns how many pages of the models lie in the atlas, and lists them if `pages` is not NULL.
static size_t list_pages(vat_gpu_model *models, vat_gpu_page_state **pages) {
    size_t count = 0;
    for (vat_gpu_model *model = models; model; model = model->next)
        for (int i = 0; i < VAT_MAX_PAGES; i++) {
            if (pages && model->pages[i].in_atlas)
                pages[count] = &model->pages[i];
            count += model->pages[i].in_atlas;
        }
    return count;
}

vat_result vat_pack_atlas(vat_environment *environment, vat_commands *commands, vat_atlas *atlas,
                          vat_gpu_model *models, int max_texture_size) {
    vat_retire_id(commands, &atlas->texture);
    *atlas = (vat_atlas){.sampling.mip_levels = -1};
    size_t count = list_pages(models, NULL);
    if (count == 0)
        return VAT_OK;
    vat_gpu_page_state **pages = vat_command_data(commands, count, sizeof(void *));
    vat_packed **cells = vat_command_data(commands, count, sizeof(void *));
    if (!pages || !cells)
        return vat_report_memory(environment);
    count = list_pages(models, pages);
    for (size_t i = 0; i < count; i++)
        if (pages[i]->sampling.mip_levels > atlas->mip_levels)
            atlas->mip_levels = pages[i]->sampling.mip_levels;
    for (size_t i = 0; i < count; i++) {
        size_cell(atlas, pages[i]);
        cells[i] = &pages[i]->cell;
    }
    if (!vat_pack_all(&atlas->packer, cells, count, 1 << atlas->mip_levels,
                      atlas_side_limit(max_texture_size), VAT_PAGE_FIRST_TEXTURE))
        return vat_report(environment, VAT_ERROR_LIMIT,
                          "the %zu pages of the context's 2D models are more than one texture of "
                          "this GL holds",
                          count);
    vat_add_command(commands,
                    (vat_command){VAT_CREATE_IMAGE, vat_need_id(commands, &atlas->texture),
                                  .as.image = {VAT_IMAGE_LAYERS,
                                               {0, 0, atlas->packer.width, atlas->packer.height},
                                               .layer_count = atlas->packer.layers,
                                               .mip_levels = atlas->mip_levels}});
    return VAT_OK;
}

bool vat_atlas_is_sparse(const vat_atlas *atlas, const vat_gpu_model *models) {
    double used = 0;
    for (const vat_gpu_model *model = models; model; model = model->next)
        for (int i = 0; i < VAT_MAX_PAGES; i++)
            used += (double)model->pages[i].cell.width * model->pages[i].cell.height;
    return 2 * used < atlas->used_when_fullest;
}

// The page's pixels at the size that the GL gets. NULL when out of memory.
static const uint8_t *scaled_pixels(vat_commands *commands, const vat_page_info *info,
                                    const vat_gpu_page_state *page) {
    if (page->halvings == 0)
        return info->pixels;
    int width = info->width, height = info->height;
    uint8_t *pixels =
        vat_command_data(commands, ((size_t)width / 2 + 1) * ((size_t)height / 2 + 1), 4);
    for (int i = 0; pixels && i < page->halvings; i++)
        vat_halve_pixels(i == 0 ? info->pixels : pixels, &width, &height, pixels);
    return pixels;
}

// A page that is smaller than its cell repeats its last column and row, for its mipmaps' sake.
static const uint8_t *fill_cell(vat_commands *commands, const vat_gpu_page_state *page,
                                const uint8_t *pixels) {
    size_t width = (size_t)page->cell.width, height = (size_t)page->cell.height;
    if (!pixels || (page->width == page->cell.width && page->height == page->cell.height))
        return pixels;
    uint32_t *cell = vat_command_data(commands, width * height, sizeof *cell);
    for (size_t y = 0; cell && y < height; y++) {
        size_t from_y = (size_t)smaller((int)y, page->height - 1), kept = (size_t)page->width;
        uint32_t *row = memcpy(cell + y * width, pixels + 4 * from_y * kept, 4 * kept);
        for (size_t x = kept; x < width; x++)
            row[x] = row[kept - 1];
    }
    return (const uint8_t *)cell;
}

static void write_image(vat_commands *commands, vat_gpu_id image, vat_packed cell,
                        const uint8_t *pixels) {
    commands->upload_bytes += 4 * (size_t)cell.width * (size_t)cell.height;
    vat_add_command(commands,
                    (vat_command){VAT_WRITE_IMAGE, image,
                                  .as.image = {.area = {cell.x, cell.y, cell.width, cell.height},
                                               .layer = cell.layer,
                                               .pixels = pixels}});
}

static void upload_texture(vat_commands *commands, vat_gpu_page_state *page,
                           const uint8_t *pixels) {
    vat_gpu_id id = vat_need_id(commands, &page->texture.id);
    vat_add_command(commands, (vat_command){VAT_CREATE_IMAGE, id,
                                            .as.image = {VAT_IMAGE,
                                                         {0, 0, page->width, page->height},
                                                         .mip_levels = page->sampling.mip_levels}});
    write_image(commands, id, (vat_packed){page->width, page->height}, pixels);
    vat_add_command(commands, (vat_command){VAT_SET_SAMPLING, id, .as.sampling = page->sampling});
    if (page->sampling.mip_levels > 0)
        vat_add_command(commands, (vat_command){VAT_MAKE_MIPMAPS, id});
}

void vat_upload_pages(vat_commands *commands, vat_atlas *atlas, vat_gpu_model *model) {
    for (int i = 0; i < model->asset->info.page_count; i++) {
        vat_gpu_page_state *page = &model->pages[i];
        if (page->texture.host_name || page->texture.id)
            continue;
        const uint8_t *pixels = scaled_pixels(commands, &model->asset->pages[i], page);
        if (!page->in_atlas) {
            upload_texture(commands, page, pixels);
            continue;
        }
        write_image(commands, atlas->texture, page->cell, fill_cell(commands, page, pixels));
        atlas->lacks_mipmaps = atlas->mip_levels > 0;
        atlas->used_when_fullest += (double)page->cell.width * page->cell.height;
    }
}

// Mipmaps are made for the whole texture, so that waits until the last of several models is in.
void vat_use_atlas(vat_commands *commands, vat_atlas *atlas, vat_sampling sampling) {
    if (atlas->lacks_mipmaps)
        vat_add_command(commands, (vat_command){VAT_MAKE_MIPMAPS, atlas->texture});
    atlas->lacks_mipmaps = false;
    if (sampling.nearest == atlas->sampling.nearest &&
        sampling.mip_levels == atlas->sampling.mip_levels)
        return;
    atlas->sampling = (vat_sampling){sampling.nearest, .mip_levels = sampling.mip_levels};
    vat_add_command(
        commands, (vat_command){VAT_SET_SAMPLING, atlas->texture, .as.sampling = atlas->sampling});
}

vat_gpu_vertex vat_encode_vertex(const vat_atlas *atlas, const vat_gpu_model *model,
                                 const vat_submesh *submesh, uint32_t index,
                                 const uint8_t *texture_slots) {
    const vat_part *part = &model->asset->parts[submesh->part];
    const vat_gpu_page_state *page = &model->pages[part->page];
    const float *uv = model->asset->uvs + 2 * ((size_t)submesh->first_vertex + index);
    uint32_t texture = texture_slots ? texture_slots[page->texture_index] : page->texture_index;
    vat_gpu_vertex vertex = {
        .id = vat_vertex_id(model->asset, submesh, index),
        .surface = vat_to_bits(VAT_SURFACE_PART, submesh->part) |
                   vat_to_bits(VAT_SURFACE_COPY, submesh->copy) |
                   vat_to_bits(VAT_SURFACE_BLEND, part->blend) |
                   vat_to_bits(VAT_SURFACE_PAGE, page->in_atlas ? (uint32_t)page->cell.layer
                                                                : VAT_PAGE_FIRST_TEXTURE + texture),
        .uv = {uv[0], uv[1]}};
    if (page->in_atlas) {
        vertex.uv[0] = (float)((page->cell.x + (double)uv[0] * page->width) / atlas->packer.width);
        vertex.uv[1] =
            (float)((page->cell.y + (double)uv[1] * page->height) / atlas->packer.height);
    }
    return vertex;
}
