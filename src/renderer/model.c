// A model on the GPU: its bank, the vertices of its static mesh, and its atlas pages.
#include "renderer.h"

#include "base/pixels.h"

enum {
    UNSAFE_MIP_LEVELS = 4, // for a page that has no room for any
};

vat_vertex vat_vertex_of(const vat_asset *asset, const vat_submesh *place, uint32_t index,
                         uint32_t first_page) {
    const vat_part *part = &asset->parts[place->part];
    const float *uv = asset->uvs + 2 * ((size_t)place->first_vertex + index);
    uint32_t page = first_page + (uint32_t)part->page;
    return (vat_vertex){part->first_id + index,
                        place->part | place->copy << 14 | page << 22 | (uint32_t)part->blend << 25,
                        {uv[0], uv[1]}};
}

static bool upload_vertices(vat_job *job, const vat_model *model, vat_arena *arena) {
    const vat_asset *asset = model->asset;
    size_t count = (size_t)asset->info.vertex_count;
    vat_vertex *vertices = vat_arena_allocate(arena, count, sizeof *vertices);
    if (!vertices)
        return !vat_report_memory(job->context);
    for (const vat_submesh *place = asset->submeshes;
         place < asset->submeshes + asset->submesh_count; place++)
        for (uint32_t i = 0; i < asset->parts[place->part].vertex_count; i++)
            vertices[place->first_vertex + i] = vat_vertex_of(asset, place, i, 0);
    return vat_fill_store(job, &model->gpu->vertices, vertices, count * sizeof *vertices);
}

static bool upload_vertices_3d(vat_job *job, const vat_model *model, vat_arena *arena) {
    const vat_asset *asset = model->asset;
    size_t count = (size_t)asset->info.vertex_count;
    if (!VAT_3D || !asset->kind.is_3d)
        return true;
    vat_vertex_3d *vertices = vat_arena_copy(arena, asset->vertices_3d, count, sizeof *vertices);
    if (!vertices)
        return !vat_report_memory(job->context);
    for (size_t i = 0; i < 4 * count; i++)
        vertices[i / 4].bones[i % 4] += (uint16_t)asset->part_count; // the shader wants channels
    return vat_fill_store(job, &model->gpu->vertices_3d, vertices, count * sizeof *vertices);
}

// Halves the page until GL can hold it.
static bool fit_page(vat_job *job, vat_page_info *page, vat_arena *arena) {
    int limit = job->gl->max_texture_size;
    if (page->width <= limit && page->height <= limit)
        return true;
    uint8_t *smaller = vat_arena_allocate(
        arena, ((size_t)page->width / 2 + 1) * ((size_t)page->height / 2 + 1), 4);
    if (!smaller)
        return !vat_report_memory(job->context);
    while (page->width > limit || page->height > limit) {
        vat_halve_pixels(page->pixels, &page->width, &page->height, smaller);
        page->pixels = smaller;
        page->mip_levels -= page->mip_levels > 1;
    }
    vat_warn(job->context->desc.log, job->context->desc.log_user,
             "%s is scaled down to %d x %d, as this GL holds no more than %d a side", page->file,
             page->width, page->height, limit);
    return true;
}

static void set_sampling(vat_job *job, const vat_page_info *page, bool mipmaps) {
    static const GLint wraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
    const vat_gl *gl = job->gl;
    GLint filter = page->nearest ? GL_NEAREST : GL_LINEAR;
    GLint mip_filter = page->nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR;
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, mipmaps ? mip_filter : filter);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[page->wrap[0]]);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[page->wrap[1]]);
    if (!mipmaps)
        return;
    if (page->mip_levels == 0)
        vat_warn(job->context->desc.log, job->context->desc.log_user,
                 "%s has no room between its images, so its mipmaps may bleed; bake without "
                 "--keep-atlas",
                 page->file);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL,
                      page->mip_levels ? page->mip_levels : UNSAFE_MIP_LEVELS);
    gl->GenerateMipmap(GL_TEXTURE_2D);
}

static bool upload_page(vat_job *job, const vat_model *model, int index, vat_arena *arena) {
    vat_page_info page = model->asset->pages[index];
    GLuint *texture = &model->gpu->pages.textures[index];
    if (*texture)
        return true;
    if (!page.pixels)
        return !vat_report(job->context, VAT_ERROR_ARGUMENT,
                           "%s was skipped in loading, and page_texture gave nothing in its place",
                           page.file);
    if (!fit_page(job, &page, arena))
        return false;
    job->gl->GenTextures(1, texture);
    model->gpu->own_pages |= 1u << index;
    vat_bind_texture(&job->guard, 0, GL_TEXTURE_2D, *texture);
    vat_set_plain_unpacking(&job->guard);
    job->gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, page.width, page.height, 0, GL_RGBA,
                        GL_UNSIGNED_BYTE, page.pixels);
    if (!vat_check_texture(job, GL_TEXTURE_2D, *texture))
        return false;
    set_sampling(job, &page, model->desc.mipmaps && page.width * page.height > 1);
    return true;
}

// Before any of our own GL work, as the host may well make its textures now.
static void ask_for_pages(const vat_model *model) {
    vat_pages *pages = &model->gpu->pages;
    pages->count = model->asset->info.page_count;
    for (int i = 0; model->desc.page_texture && i < pages->count; i++) {
        vat_texture texture = model->desc.page_texture(&model->asset->pages[i], model->desc.user);
        pages->textures[i] = texture.name;
        pages->straight |= (unsigned)(texture.name && texture.straight_alpha) << i;
    }
}

bool vat_upload_model(vat_model *model) {
    vat_context *context = model->context;
    if (!vat_live_gl(context))
        return true;
    model->gpu = vat_allocate(vat_allocator_of(context), 1, sizeof *model->gpu);
    if (!model->gpu)
        return !vat_report_memory(context);
    ask_for_pages(model);
    vat_arena arena = {context->desc.allocator};
    vat_job job;
    vat_begin_job(&job, context);
    bool uploaded = vat_build_bank(&job, &model->gpu->bank, &(vat_member){.model = model}, 1) &&
                    upload_vertices(&job, model, &arena) && upload_vertices_3d(&job, model, &arena);
    for (int i = 0; uploaded && i < model->gpu->pages.count; i++)
        uploaded = upload_page(&job, model, i, &arena);
    vat_end_job(&job);
    vat_release_arena(&arena);
    return uploaded;
}

void vat_drop_model(vat_model *model) {
    const vat_gl *gl = vat_live_gl(model->context);
    vat_model_gpu *gpu = model->gpu;
    if (!gpu)
        return;
    vat_drop_bank(gl, &gpu->bank);
    vat_drop_store(gl, &gpu->vertices);
    vat_drop_store(gl, &gpu->vertices_3d);
    for (int i = 0; gl && i < gpu->pages.count; i++)
        if (gpu->own_pages >> i & 1)
            gl->DeleteTextures(1, &gpu->pages.textures[i]);
    vat_release(vat_allocator_of(model->context), gpu);
    model->gpu = NULL;
}
