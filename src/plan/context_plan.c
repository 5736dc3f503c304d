// Models are appended to the shared textures. When one does not fit, or many have left, all are
// laid out and uploaded anew with room to spare, so loading many takes time in proportion.
#include "context_plan.h"

#include "materials.h"
#include "tables.h"

enum {
    WORDS_PER_TEXEL = VAT_TEXEL_BYTES / sizeof(uint32_t),
};

void vat_init_context_plan(vat_context_plan *plan, vat_environment *environment) {
    *plan = (vat_context_plan){.environment = environment};
    vat_init_commands(&plan->commands, &environment->allocator);
}

void vat_release_context_plan(vat_context_plan *plan) {
    vat_release_commands(&plan->commands);
}

size_t vat_animation_bytes(const vat_asset *asset) {
    return sizeof(uint32_t) * asset->word_count + VAT_TEXEL_BYTES * vat_table_texels(asset);
}

void vat_add_gpu_model(vat_context_plan *plan, vat_gpu_model *model) {
    vat_gpu_model **link = &plan->models;
    while (*link)
        link = &(*link)->next;
    *link = model;
    model->next = NULL;
    model->has_room = model->uploaded = plan->up_to_date = false;
}

static void forget_model(vat_commands *commands, vat_gpu_model *model) {
    vat_retire_id(commands, &model->vertices);
    vat_retire_id(commands, &model->vertices_3d);
    for (int i = 0; i < VAT_MAX_PAGES; i++)
        vat_retire_id(commands, &model->pages[i].texture.id);
    model->has_room = model->uploaded = false;
}

void vat_forget_models(vat_context_plan *plan) {
    for (vat_gpu_model *model = plan->models; model; model = model->next)
        forget_model(&plan->commands, model);
    vat_gpu_id *ids[] = {&plan->words.texture,  &plan->tables.texture, &plan->atlas.texture,
                         &plan->corner_numbers, &plan->chunk_indices,  &plan->chunk_array,
                         &plan->quad_array};
    for (size_t i = 0; i < sizeof ids / sizeof(void *); i++)
        vat_retire_id(&plan->commands, ids[i]);
    plan->words = plan->tables = (vat_animation_texture){0};
    plan->atlas = (vat_atlas){0};
    plan->up_to_date = false;
}

void vat_remove_gpu_model(vat_context_plan *plan, vat_gpu_model *model) {
    vat_gpu_model **link = &plan->models;
    while (*link && *link != model)
        link = &(*link)->next;
    if (!*link)
        return;
    *link = model->next;
    forget_model(&plan->commands, model);
    plan->up_to_date = false;
    if (!plan->models)
        vat_forget_models(plan);
}

// Bones are read four words at a time, so a skinned model's animation lies among the tables.
static size_t words_of(const vat_asset *asset) {
    return asset->kind.is_skinned ? 0 : asset->word_count;
}

static size_t texels_of(const vat_asset *asset) {
    return vat_part_texels(asset) + vat_table_texels(asset) +
           (asset->word_count - words_of(asset) + WORDS_PER_TEXEL - 1) / WORDS_PER_TEXEL;
}

static bool append_animation(vat_context_plan *plan, vat_gpu_model *model) {
    const vat_asset *asset = model->asset;
    if (plan->words.used + words_of(asset) > plan->words.capacity ||
        plan->tables.used + texels_of(asset) > plan->tables.capacity)
        return false;
    model->tables = (uint32_t)(plan->tables.used + vat_part_texels(asset));
    model->words = (uint32_t)(asset->kind.is_skinned
                                  ? WORDS_PER_TEXEL * (model->tables + vat_table_texels(asset))
                                  : plan->words.used);
    plan->words.used += words_of(asset);
    plan->tables.used += texels_of(asset);
    return true;
}

static vat_result make_animation_texture(vat_context_plan *plan, vat_animation_texture *array,
                                         vat_object_kind kind, uint64_t texels) {
    size_t size = vat_texel_bytes_of(kind);
    uint64_t most = vat_array_limit(kind) / size;
    if (texels > most)
        return vat_report(plan->environment, VAT_ERROR_LIMIT,
                          "the context's models have more animation than this GL holds in one "
                          "texture; release some, or use several contexts");
    bool has_several = plan->models->next != NULL;
    texels += has_several && texels < most / 2 ? texels / 4 : 0;
    vat_retire_id(&plan->commands, &array->texture);
    vat_create_array(&plan->commands, &array->texture, kind, (size_t)texels * size);
    array->used = 0;
    array->capacity = vat_array_bytes(kind, (size_t)texels * size) / size;
    return VAT_OK;
}

static void count_animation(const vat_context_plan *plan, uint64_t *words, uint64_t *texels) {
    *words = *texels = 0;
    for (const vat_gpu_model *model = plan->models; model; model = model->next) {
        *words += words_of(model->asset);
        *texels += texels_of(model->asset);
    }
}

static vat_result lay_out_all(vat_context_plan *plan) {
    uint64_t words, texels;
    count_animation(plan, &words, &texels);
    plan->layout_version++;
    if (make_animation_texture(plan, &plan->words, VAT_WORD_TEXTURE, words) ||
        make_animation_texture(plan, &plan->tables, VAT_TEXEL_TEXTURE, texels) ||
        vat_pack_atlas(plan->environment, &plan->commands, &plan->atlas, plan->models,
                       plan->capabilities.max_texture_size))
        return plan->environment->error.code;
    for (vat_gpu_model *model = plan->models; model; model = model->next) {
        model->has_room = append_animation(plan, model);
        model->uploaded = false;
    }
    return VAT_OK;
}

static bool make_room_as_it_is(vat_context_plan *plan) {
    uint64_t words, texels;
    count_animation(plan, &words, &texels);
    if (2 * words < plan->words.used || 2 * texels < plan->tables.used ||
        vat_atlas_is_sparse(&plan->atlas, plan->models))
        return false;
    for (vat_gpu_model *model = plan->models; model; model = model->next) {
        model->has_room = model->has_room ||
                          (append_animation(plan, model) && vat_add_to_atlas(&plan->atlas, model));
        if (!model->has_room)
            return false;
    }
    return true;
}

static void upload_animation(vat_context_plan *plan, const vat_gpu_model *model) {
    const vat_asset *asset = model->asset;
    size_t texels = vat_part_texels(asset) + vat_table_texels(asset);
    void *tables = vat_command_data(&plan->commands, texels, VAT_TEXEL_BYTES);
    if (tables)
        vat_write_tables(model, tables);
    vat_write_array(&plan->commands, plan->tables.texture,
                    (size_t)(model->tables - vat_part_texels(asset)) * VAT_TEXEL_BYTES, tables,
                    texels * VAT_TEXEL_BYTES);
    vat_write_array(
        &plan->commands, asset->kind.is_skinned ? plan->tables.texture : plan->words.texture,
        sizeof(uint32_t) * model->words, asset->words, sizeof(uint32_t) * asset->word_count);
}

// A level that shares vertices with the full mesh writes the same again.
static void encode_level(const vat_atlas *atlas, const vat_gpu_model *model, const vat_level *level,
                         vat_gpu_vertex *vertices) {
    for (uint32_t s = 0; s < model->asset->submesh_count; s++) {
        const vat_submesh *submesh = &level->submeshes[s];
        for (uint32_t i = 0; i < submesh->vertex_count; i++)
            vertices[submesh->first_vertex + i] = vat_encode_vertex(atlas, model, submesh, i, NULL);
    }
}

static void upload_vertices(vat_context_plan *plan, vat_gpu_model *model) {
    const vat_asset *asset = model->asset;
    size_t count = asset->vertex_total;
    vat_gpu_vertex *vertices = vat_command_data(&plan->commands, count, sizeof *vertices);
    for (int level = 0; vertices && level < asset->info.level_count; level++)
        encode_level(&plan->atlas, model, &asset->levels[level], vertices);
    vat_refill_buffer(&plan->commands, &model->vertices, VAT_VERTEX_BUFFER, vertices,
                      count * sizeof *vertices);
}

static void upload_vertices_3d(vat_commands *commands, vat_gpu_model *model) {
    const vat_asset *asset = model->asset;
    size_t count = asset->vertex_total;
    vat_gpu_vertex_3d *vertices = vat_command_data(commands, count, sizeof *vertices);
    for (size_t i = 0; vertices && i < count; i++) {
        const vat_vertex_3d *from = &asset->vertices_3d[i];
        vat_gpu_vertex_3d *to = &vertices[i];
        memcpy(to->position, from->position, sizeof to->position);
        for (int c = 0; c < 4; c++) {
            to->normal[c] = from->normal[c];
            to->bones[c] = (uint16_t)(asset->part_count + from->bones[c]);
            to->weights[c] = from->weights[c];
            to->color[c] = from->color[c];
            to->material[c] = from->material[c];
        }
    }
    vat_refill_buffer(commands, &model->vertices_3d, VAT_VERTEX_BUFFER, vertices,
                      count * sizeof *vertices);
}

static void upload_chunk_mesh(vat_context_plan *plan) {
    static const int quad[] = {0, 1, 2, 2, 1, 3};
    vat_commands *commands = &plan->commands;
    uint32_t *numbers = vat_command_data(commands, VAT_CHUNK_CORNERS, sizeof *numbers);
    uint16_t *indices = vat_command_data(commands, VAT_CHUNK_INDICES, sizeof *indices);
    for (uint32_t i = 0; numbers && i < VAT_CHUNK_CORNERS; i++)
        numbers[i] = i;
    for (int i = 0; indices && i < VAT_CHUNK_INDICES; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + quad[i % 6]);
    vat_refill_buffer(commands, &plan->corner_numbers, VAT_VERTEX_BUFFER, numbers,
                      VAT_CHUNK_CORNERS * sizeof *numbers);
    vat_refill_buffer(commands, &plan->chunk_indices, VAT_INDEX_BUFFER, indices,
                      VAT_CHUNK_INDICES * sizeof *indices);
    vat_need_id(commands, &plan->chunk_array);
    vat_need_id(commands, &plan->quad_array);
}

vat_result vat_plan_models(vat_context_plan *plan) {
    if (plan->up_to_date || !plan->models)
        return VAT_OK;
    if (!make_room_as_it_is(plan) && lay_out_all(plan))
        return plan->environment->error.code;
    if (!plan->corner_numbers)
        upload_chunk_mesh(plan);
    for (vat_gpu_model *model = plan->models; model; model = model->next) {
        if (model->uploaded)
            continue;
        upload_animation(plan, model);
        upload_vertices(plan, model);
        if (VAT_3D && model->asset->kind.is_3d && !model->vertices_3d)
            upload_vertices_3d(&plan->commands, model);
        vat_upload_pages(&plan->commands, &plan->atlas, model);
        model->uploaded = true;
    }
    plan->up_to_date = true;
    return VAT_OK;
}
