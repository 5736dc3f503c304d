#include "pose.h"

#include "base/error.h"

// The arrays of a pose, which follow it in its block of memory.
typedef struct pose_block {
    vat_pose pose;
    vat_allocator allocator; // of the block, if vat_allocate_pose() made it
    vat_posed_part *parts;
    const vat_part_info **list;
    float *positions; // by vertex ID
    void *buffer, *scratch;
} pose_block;

size_t vat_pose_bytes(const vat_asset *asset) {
    return sizeof(pose_block) + asset->part_count * (sizeof(vat_posed_part) + sizeof(void *)) +
           3 * (size_t)asset->id_count * sizeof(float) + vat_pose_buffer_bytes(asset) +
           vat_chain_scratch_bytes(asset);
}

static pose_block *lay_out_block(const vat_asset *asset, void *memory) {
    pose_block *block = memory;
    block->parts = (vat_posed_part *)(block + 1);
    block->list = (const vat_part_info **)(block->parts + asset->part_count);
    block->positions = (float *)(block->list + asset->part_count);
    block->buffer = block->positions + 3 * (size_t)asset->id_count;
    block->scratch = (char *)block->buffer + vat_pose_buffer_bytes(asset);
    return block;
}

static void place_mask(const vat_asset *asset, const vat_part *mask, const vat_part_state *state,
                       float *out) {
    const float *m = state->placement;
    for (uint32_t v = 0; v < mask->vertex_count; v++, out += 3) {
        uint32_t from = asset->words[state->mask_keys[0] + v];
        uint32_t to = asset->words[state->mask_keys[1] + v];
        float x = vat_mix((float)(from & 0xFFFF), (float)(to & 0xFFFF), state->mask_mix);
        float y = vat_mix((float)(from >> 16), (float)(to >> 16), state->mask_mix);
        for (int i = 0; i < 2; i++)
            out[i] = m[i] * x + m[2 + i] * y + m[4 + i];
        out[2] = 0;
    }
}

static void place_part(const vat_pose_buffer *buffer, const vat_part *part, float *out) {
    vat_mesh_kind kind = buffer->asset->kind;
    size_t floats = vat_pose_vertex_floats(kind);
    const float *vertex = buffer->vertices + part->first_id * floats;
    for (uint32_t v = 0; v < part->vertex_count; v++, vertex += floats, out += 3)
        if (kind.is_skinned)
            memcpy(out, vat_skin_vertex(buffer->asset, part, v, buffer->transforms).m + 9,
                   3 * sizeof *out);
        else
            memcpy(out, (float[]){vertex[0], vertex[1], kind.is_3d ? vertex[2] : 0},
                   3 * sizeof *out);
}

static vat_part_info describe(const vat_pose_buffer *buffer, const vat_submesh *submesh,
                              const float *positions) {
    const vat_asset *asset = buffer->asset;
    const vat_part *part = &asset->parts[submesh->part];
    const vat_part_state *state = &buffer->parts[submesh->part];
    vat_part_info info = {.name = part->name,
                          .vertex_count = (int)part->vertex_count,
                          .index_count = (int)submesh->index_count,
                          .positions = positions + 3 * (size_t)part->first_id,
                          .uvs = asset->uvs + 2 * (size_t)submesh->first_vertex,
                          .indices = asset->indices + submesh->first_index,
                          .page = part->page,
                          .blend = part->blend};
    memcpy(info.color, state->color, sizeof info.color);
    memcpy(info.dark, state->dark, sizeof info.dark);
    if (state->mask && buffer->parts[state->mask - 1].copy) {
        const vat_part *mask = &asset->parts[state->mask - 1];
        info.mask_vertex_count = (int)mask->vertex_count;
        info.mask = positions + 3 * (size_t)mask->first_id;
        info.mask_inverse = mask->inverse;
    }
    return info;
}

static vat_pose *list_parts(const vat_pose_buffer *buffer, pose_block *block) {
    const vat_asset *asset = buffer->asset;
    for (uint32_t index = 0; index < asset->part_count; index++) {
        const vat_part *part = &asset->parts[index];
        float *out = block->positions + 3 * (size_t)part->first_id;
        if (buffer->parts[index].copy && part->is_mask)
            place_mask(asset, part, &buffer->parts[index], out);
        else if (buffer->parts[index].copy)
            place_part(buffer, part, out);
    }
    int count = 0;
    for (const vat_submesh *submesh = asset->submeshes;
         submesh < asset->submeshes + asset->submesh_count; submesh++)
        if (buffer->parts[submesh->part].copy == submesh->copy) {
            block->parts[count] =
                (vat_posed_part){describe(buffer, submesh, block->positions), submesh};
            block->list[count] = &block->parts[count].info;
            count++;
        }
    block->pose = (vat_pose){count, block->list};
    return &block->pose;
}

vat_pose *vat_pose_at(const vat_moment *moment, void *memory) {
    pose_block *block = lay_out_block(moment->asset, memory);
    vat_pose_buffer buffer = vat_view_pose(moment->asset, block->buffer);
    vat_sample_pose_buffer(moment, false, block->scratch, &buffer);
    return list_parts(&buffer, block);
}

vat_pose *vat_pose_of_chain(const vat_fade_chain *chain, void *memory) {
    pose_block *block = lay_out_block(chain->asset, memory);
    vat_pose_buffer buffer = vat_view_pose(chain->asset, block->buffer);
    vat_pose_chain(chain, block->scratch, block->buffer);
    return list_parts(&buffer, block);
}

float *vat_posed_mask(vat_pose *pose, const vat_asset *asset, uint32_t mask) {
    const pose_block *block = (pose_block *)pose;
    bool is_present = vat_view_pose(asset, block->buffer).parts[mask].copy;
    return is_present ? block->positions + 3 * (size_t)asset->parts[mask].first_id : NULL;
}

void *vat_allocate_pose(const vat_asset *asset) {
    pose_block *block = vat_allocate(&asset->arena.allocator, 1, vat_pose_bytes(asset));
    if (block)
        block->allocator = asset->arena.allocator;
    return block;
}

void vat_keep_worn_parts(const vat_asset *asset, vat_pose *pose, vat_piece_list outfit) {
    const vat_part_info **list = ((pose_block *)pose)->list;
    int kept = 0;
    for (int i = 0; i < pose->part_count; i++)
        if (vat_outfit_shows(asset, outfit, ((const vat_posed_part *)list[i])->submesh->part))
            list[kept++] = list[i];
    pose->part_count = kept;
}

static vat_pose *sample_all_pieces(const vat_asset *asset, int clip, int skin, double time,
                                   vat_error *error) {
    if (!asset || isnan(time)) {
        vat_fail(error, VAT_ERROR_ARGUMENT, "a pose needs an asset, and a time that is a number");
        return NULL;
    }
    if (!vat_get_clip_info(asset, clip) || skin < 0 || skin >= asset->info.skin_count) {
        vat_fail(error, VAT_ERROR_NOT_FOUND, "the asset has no clip %d, or no skin %d", clip, skin);
        return NULL;
    }
    void *memory = vat_allocate_pose(asset);
    if (!memory) {
        vat_fail(error, VAT_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    vat_moment moment = vat_find_moment(asset, clip, skin, time, 0);
    return vat_pose_at(&moment, memory);
}

vat_pose *vat_sample_pose(const vat_asset *asset, int clip, int skin, double time,
                          vat_error *error) {
    vat_pose *pose = sample_all_pieces(asset, clip, skin, time, error);
    if (pose)
        vat_keep_worn_parts(asset, pose, asset->wardrobe.default_outfit);
    return pose;
}

vat_pose *vat_sample_outfit(const vat_asset *asset, int clip, int skin, double time,
                            const char *const *pieces, int piece_count, vat_error *error) {
    vat_pose *pose = sample_all_pieces(asset, clip, skin, time, error);
    if (!pose)
        return NULL;
    const vat_allocator *allocator = &asset->arena.allocator;
    int *numbers = vat_allocate(allocator, (size_t)asset->info.piece_count + 1, sizeof *numbers);
    if (!numbers)
        vat_fail(error, VAT_ERROR_MEMORY, "out of memory");
    int count = numbers ? vat_number_pieces(asset, pieces, piece_count, numbers, error) : -1;
    if (count >= 0)
        vat_keep_worn_parts(asset, pose, (vat_piece_list){numbers, count});
    else
        vat_free_pose(pose);
    vat_release(allocator, numbers);
    return count >= 0 ? pose : NULL;
}

void vat_free_pose(vat_pose *pose) {
    if (!pose)
        return;
    vat_allocator allocator = ((pose_block *)pose)->allocator;
    vat_release(&allocator, pose);
}
