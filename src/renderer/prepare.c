// Readies a crowd for its members: all that a draw will need is chosen, compiled and allocated
// here.
#include "renderer.h"

static vat_route route_of(const vat_crowd *crowd) {
    if (crowd->context->desc.no_instancing)
        return VAT_ROUTE_SINGLY;
    if (crowd->members.count > 1 && !vat_is_3d(crowd))
        return VAT_ROUTE_CHUNKS;
    return crowd->list ? VAT_ROUTE_LISTED : VAT_ROUTE_DIRECT;
}

static bool allocate_shapes(vat_crowd *crowd) {
    vat_crowd_gpu *gpu = crowd->gpu;
    size_t count = crowd->members.count, most_chunks = 0;
    gpu->shapes = vat_arena_allocate(&gpu->arena, count, sizeof *gpu->shapes);
    gpu->group_pages = vat_arena_allocate(&gpu->arena, count, sizeof *gpu->group_pages);
    if (!gpu->shapes || !gpu->group_pages)
        return false;
    for (; gpu->shape_count < count; gpu->shape_count++) {
        const vat_asset *asset = crowd->members.items[gpu->shape_count].model->asset;
        size_t chunks = vat_chunks_for(asset);
        most_chunks = chunks > most_chunks ? chunks : most_chunks;
        gpu->shapes[gpu->shape_count].shown =
            vat_arena_allocate(&gpu->arena, asset->submesh_count, 1);
        if (!gpu->shapes[gpu->shape_count].shown)
            return false;
    }
    gpu->scratch =
        vat_arena_allocate(&gpu->arena, most_chunks * VAT_CHUNK_CORNERS,
                           gpu->route == VAT_ROUTE_CHUNKS ? sizeof(vat_vertex) : sizeof(uint32_t));
    return gpu->scratch != NULL;
}

// One draw of chunks can mix members for as long as their pages fit its samplers.
static void form_groups(vat_crowd *crowd) {
    vat_crowd_gpu *gpu = crowd->gpu;
    for (size_t i = 0, group = 0; i < crowd->members.count; i++) {
        vat_member *member = &crowd->members.items[i];
        const vat_pages *own = &member->model->gpu->pages;
        group += i > 0 && (gpu->route != VAT_ROUTE_CHUNKS ||
                           gpu->group_pages[group].count + own->count > VAT_MAX_PAGES);
        vat_pages *pages = &gpu->group_pages[group];
        member->group = (uint8_t)group;
        gpu->shapes[i].first_page = (uint32_t)pages->count;
        memcpy(pages->textures + pages->count, own->textures,
               (size_t)own->count * sizeof *own->textures);
        pages->straight |= own->straight << pages->count;
        pages->count += own->count;
    }
}

static bool prepare_chunks(vat_job *job, vat_crowd *crowd) {
    vat_crowd_gpu *gpu = crowd->gpu;
    size_t chunks = 0;
    for (size_t i = 0; i < crowd->members.count; i++) {
        gpu->shapes[i].first_chunk = (uint32_t)chunks;
        chunks += vat_chunks_for(crowd->members.items[i].model->asset);
    }
    gpu->corners.kind = VAT_STORE_TEXELS;
    return vat_reserve_store(job, &gpu->corners, chunks * VAT_CHUNK_CORNERS * sizeof(vat_vertex)) &&
           vat_build_bank(job, &gpu->bank, crowd->members.items, crowd->members.count);
}

// The switches that every frame needs, and those that only some do; see vat_shape.
typedef struct needs {
    unsigned always, at_times;
    int pages;
} needs;

static void add_needs(needs *n, const vat_gl *gl, const vat_model *model) {
    const vat_asset *asset = model->asset;
    n->pages += asset->info.page_count;
    n->always = (n->always & ~(unsigned)VAT_SWITCH_8_PAGES) | vat_switches_for_pages(n->pages);
    if (!asset->kind.is_3d) {
        n->always |= model->gpu->pages.straight ? VAT_SWITCH_RICH : 0;
        n->at_times |= asset->has_dark || asset->has_dual_blend ? VAT_SWITCH_RICH : 0;
        n->at_times |= asset->has_dual_blend && gl->has_dual_source ? VAT_SWITCH_DUAL : 0;
        n->at_times |= asset->has_clipping ? VAT_SWITCH_CUTOUT : 0;
        return;
    }
    n->always |= VAT_SWITCH_3D | VAT_SWITCH_RICH;
    n->always |= asset->kind.is_skinned ? VAT_SWITCH_BONES : 0;
    for (uint32_t i = 0; i < asset->part_count; i++)
        n->always |=
            asset->parts[i].cutoff > 0 || asset->parts[i].double_sided ? VAT_SWITCH_CUTOUT : 0;
    // GL cannot cull the back faces of mirrored and unmirrored instances in one draw.
    n->at_times |= VAT_SWITCH_CUTOUT;
}

// In 2D all members share their switches, so that they look the same mixed as one by one.
static needs needs_of_member(const vat_gl *gl, const vat_crowd *crowd, size_t member) {
    needs n = {0};
    for (size_t i = 0; i < crowd->members.count; i++)
        if (i == member || !vat_is_3d(crowd))
            add_needs(&n, gl, crowd->members.items[i].model);
    return n;
}

static unsigned switches_of_crowd(const vat_crowd *crowd) {
    return (crowd->gpu->route != VAT_ROUTE_DIRECT ? VAT_SWITCH_LISTED : 0u) |
           (crowd->desc.flash || crowd->desc.srgb_target ? VAT_SWITCH_RICH : 0u) |
           (crowd->desc.discard_clear && !vat_is_3d(crowd) ? VAT_SWITCH_CUTOUT : 0u);
}

// The program for frames in which nothing fades, and the one for the others.
static bool need_pair(vat_job *job, const vat_crowd *crowd, unsigned switches,
                      const vat_program *pair[2]) {
    switches |= switches_of_crowd(crowd);
    pair[0] = pair[1] = vat_need_program(job, switches, crowd->desc.shading);
    if (pair[0] && crowd->desc.fades)
        pair[1] = vat_need_program(job, switches | VAT_SWITCH_FADE, crowd->desc.shading);
    return pair[1] != NULL;
}

static bool need_programs(vat_job *job, vat_crowd *crowd) {
    vat_crowd_gpu *gpu = crowd->gpu;
    needs n = {0};
    for (size_t i = 0; i < crowd->members.count; i++) {
        n = needs_of_member(job->gl, crowd, i);
        unsigned always = n.always | (gpu->route == VAT_ROUTE_CHUNKS ? VAT_SWITCH_CHUNKS : 0);
        if (!need_pair(job, crowd, always, gpu->shapes[i].programs[0]) ||
            !need_pair(job, crowd, always | n.at_times, gpu->shapes[i].programs[1]))
            return false;
    }
    if (!crowd->desc.lod || vat_is_3d(crowd))
        return true;
    // Dual-source blending needs the real target behind it, so flipbooks take the fallback.
    gpu->flipbooks.painter = vat_need_program(
        job, n.always | (n.at_times & ~(unsigned)VAT_SWITCH_DUAL) | VAT_SWITCH_LISTED, NULL);
    return gpu->flipbooks.painter &&
           need_pair(job, crowd, VAT_SWITCH_FLIPBOOK, gpu->flipbooks.programs);
}

static bool prepare(vat_job *job, vat_crowd *crowd) {
    vat_crowd_gpu *gpu = crowd->gpu;
    gpu->arena.allocator = job->context->desc.allocator;
    gpu->route = route_of(crowd);
    gpu->records = gpu->fades =
        (vat_store){gpu->route == VAT_ROUTE_DIRECT ? VAT_STORE_VERTICES : VAT_STORE_TEXELS, true};
    gpu->list.changes = true;
    if (!allocate_shapes(crowd))
        return !vat_report_memory(job->context);
    form_groups(crowd);
    crowd->takes_changed = crowd->list_changed = true;
    return need_programs(job, crowd) && vat_reserve_instances(job, crowd) &&
           vat_build_feeds(job, crowd) &&
           (gpu->route != VAT_ROUTE_CHUNKS || prepare_chunks(job, crowd)) &&
           (!gpu->flipbooks.painter || vat_prepare_flipbooks(job, crowd));
}

bool vat_prepare_crowd(vat_crowd *crowd) {
    vat_context *context = crowd->context;
    vat_drop_crowd(crowd);
    if (!vat_live_gl(context))
        return true;
    crowd->gpu = vat_allocate(vat_allocator_of(context), 1, sizeof *crowd->gpu);
    if (!crowd->gpu)
        return !vat_report_memory(context);
    vat_job job;
    vat_begin_job(&job, context);
    bool prepared = prepare(&job, crowd);
    vat_end_job(&job);
    if (!prepared)
        vat_drop_crowd(crowd);
    return prepared;
}

void vat_drop_crowd(vat_crowd *crowd) {
    const vat_allocator *allocator = vat_allocator_of(crowd->context);
    const vat_gl *gl = vat_live_gl(crowd->context);
    vat_crowd_gpu *gpu = crowd->gpu;
    if (!gpu)
        return;
    for (size_t i = 0; gl && i < gpu->shape_count; i++) {
        gl->DeleteVertexArrays(1, &gpu->shapes[i].feed.array);
        vat_drop_store(gl, &gpu->shapes[i].indices);
    }
    if (gl) {
        gl->DeleteVertexArrays(1, &gpu->numbered.array);
        gl->DeleteTextures(1, gpu->flipbooks.sheet.textures);
    }
    vat_store *stores[] = {&gpu->records,
                           &gpu->fades,
                           &gpu->list,
                           &gpu->numbers,
                           &gpu->quads,
                           &gpu->corners,
                           &gpu->flipbooks.table,
                           &gpu->flipbooks.records};
    for (size_t i = 0; i < sizeof stores / sizeof(vat_store *); i++)
        vat_drop_store(gl, stores[i]);
    vat_drop_bank(gl, &gpu->bank);
    vat_release(allocator, gpu->entries.items);
    vat_release(allocator, gpu->entry_starts.items);
    vat_release_arena(&gpu->arena);
    vat_release(allocator, gpu);
    crowd->gpu = NULL;
    crowd->info.gpu_bytes = crowd->info.flipbook_bytes = crowd->renderer_bytes = 0;
}
