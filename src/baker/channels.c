// Parts, masks and sockets, as the source declares them.
#include "format/bone.h"
#include "material.h"
#include "size_limits.h"

vat_channel *vat_add_channel(vat_recorder *recorder, vat_channel_kind kind, const char *name) {
    vat_channel *channel = VAT_APPEND(&recorder->arena.allocator, &recorder->channels, 1);
    if (!channel) {
        vat_out_of_memory(recorder);
        return NULL;
    }
    *channel = (vat_channel){.kind = kind, .local_bounds = vat_empty_box()};
    channel->part.name = vat_copy_text(recorder, name);
    if (kind >= VAT_CHANNEL_BONE) {
        channel->stored_as_bone = recorder->kind.is_skinned && kind != VAT_CHANNEL_ROOT;
        channel->motion_floats = VAT_MATRIX_WORDS;
        channel->appearance_offset =
            channel->motion_floats + (channel->stored_as_bone ? VAT_WIDE_BONE_WORDS : 0);
    }
    return channel;
}

static int latest_channel(const vat_recorder *recorder) {
    return vat_recorder_ok(recorder) ? (int)recorder->channels.count : 0;
}

static bool all_within(const float *values, size_t count, float limit) {
    for (size_t i = 0; values && i < count; i++)
        if (!(fabsf(values[i]) <= limit))
            return false;
    return true;
}

const char *vat_find_skinning_fault(const vat_recorder *recorder, const vat_part_desc *desc) {
    size_t count = (size_t)desc->vertex_count;
    if (!desc->positions || (!desc->normals && recorder->kind.is_skinned) || !desc->bones ||
        !desc->weights)
        return "in bone mode it needs positions, normals, bones and weights";
    if (!all_within(desc->positions, 3 * count, 1e9f) ||
        !all_within(desc->normals, 3 * count, 1e9f) || !all_within(desc->weights, 4 * count, 1e9f))
        return "a position, normal or weight is not a finite number";
    for (size_t v = 0; v < count; v++) {
        float sum = 0;
        for (size_t i = 4 * v; i < 4 * v + 4; i++) {
            if (desc->weights[i] < 0 ||
                (desc->weights[i] > 0 && desc->bones[i] >= recorder->desc.bone_count))
                return "a weight is negative, or is for a bone that does not exist";
            sum += desc->weights[i];
        }
        if (sum <= 0)
            return "a vertex has no weight";
    }
    return NULL;
}

const char *vat_find_surface_fault(const vat_recorder *recorder, const vat_part_desc *desc) {
    if (desc->vertex_count < 3 || !desc->indices || desc->index_count < 3 ||
        desc->index_count % 3 != 0)
        return "it needs vertices, and indices that make whole triangles";
    size_t count = (size_t)desc->vertex_count;
    for (int i = 0; i < desc->index_count; i++)
        if (desc->indices[i] >= count)
            return "an index lies past its vertices";
    if (desc->page < 0 || (size_t)desc->page > recorder->pages.count)
        return "its page is unknown";
    if (desc->page && !desc->uvs)
        return "it has a texture but no UVs";
    if (!all_within(desc->uvs, 2 * count, VAT_MAX_UV) ||
        !all_within(desc->colors, 4 * count, FLT_MAX) || !all_within(&desc->cutoff, 1, FLT_MAX))
        return "a UV, colour or alpha cutoff is not finite, or a UV is past 10,000";
    if ((unsigned)desc->blend > VAT_BLEND_SCREEN)
        return "its blend mode is unknown";
    if (!recorder->kind.is_3d ? desc->colors != NULL : desc->blend != VAT_BLEND_NORMAL)
        return "vertex colours are for 3D, and blend modes for 2D";
    return NULL;
}

static const char *check_part(vat_recorder *recorder, const vat_part_desc *desc) {
    const char *fault = vat_find_surface_fault(recorder, desc);
    fault = fault ? fault : vat_find_material_fault(recorder, desc);
    bool has_skeleton = recorder->skeleton.joint_count > 0;
    fault = !fault && has_skeleton ? vat_find_influence_fault(recorder, desc) : fault;
    bool has_3d_bones = recorder->kind.is_skinned || (has_skeleton && recorder->kind.is_3d);
    return !fault && has_3d_bones ? vat_find_skinning_fault(recorder, desc) : fault;
}

static void copy_skinning(vat_recorder *recorder, const vat_part_desc *desc, vat_part_desc *part) {
    size_t count = (size_t)desc->vertex_count;
    size_t influences = vat_count_influences(recorder, desc);
    size_t coordinates = recorder->kind.is_3d ? 3 * count : 2 * influences;
    float *positions = vat_keep_array(recorder, desc->positions, coordinates, sizeof *positions);
    part->positions = positions;
    part->bones = vat_keep_array(recorder, desc->bones, influences, sizeof *desc->bones);
    part->weights = vat_keep_array(recorder, desc->weights, influences, sizeof *desc->weights);
    if (desc->influence_counts && !recorder->kind.is_3d)
        part->influence_counts = vat_keep_array(recorder, desc->influence_counts, count, 1);
    for (size_t i = 0; positions && i < coordinates; i++)
        positions[i] *= recorder->desc.scale;
    if (recorder->skeleton.joint_count > 0 && vat_recorder_ok(recorder))
        vat_bind_part(recorder, part);
    if (!recorder->kind.is_skinned)
        return;
    part->normals = vat_keep_array(recorder, desc->normals, 3 * count, sizeof *desc->normals);
    for (size_t i = 0; positions && i < 4 * count; i++)
        if (desc->weights[i] > 0)
            vat_box_add_point(&recorder->channels.items[desc->bones[i]].local_bounds,
                              positions + i / 4 * 3);
}

static int white_page(vat_recorder *recorder) {
    static const uint8_t white[] = {255, 255, 255, 255};
    if (!recorder->white_page)
        recorder->white_page = vat_add_page(
            recorder, &(vat_page_desc){.name = "white", .pixels = white, .width = 1, .height = 1});
    return recorder->white_page;
}

int vat_add_part(vat_recorder *recorder, const vat_part_desc *desc) {
    if (!vat_recorder_ok(recorder))
        return 0;
    if (desc && !vat_check_part_size(recorder, desc))
        return 0;
    const char *fault = desc ? check_part(recorder, desc) : "it has no description";
    if (!desc || fault)
        return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT, "part \"%s\": %s",
                                 desc && desc->name ? desc->name : "", fault);
    vat_channel *channel = vat_add_channel(recorder, VAT_CHANNEL_PART, desc->name);
    if (!channel)
        return 0;
    size_t count = (size_t)desc->vertex_count;
    vat_part_desc *part = &channel->part;
    const char *name = part->name;
    *part = *desc;
    part->name = name;
    part->page = desc->page ? desc->page : white_page(recorder);
    part->indices =
        vat_keep_array(recorder, desc->indices, (size_t)desc->index_count, sizeof *desc->indices);
    part->material = NULL;
    vat_keep_material(recorder, desc, channel);
    bool has_uvs = desc->page || vat_has_maps(channel);
    part->uvs = vat_keep_array(recorder, has_uvs ? desc->uvs : NULL, 2 * count, sizeof *desc->uvs);
    part->colors =
        desc->colors ? vat_keep_array(recorder, desc->colors, 4 * count, sizeof(float)) : NULL;
    part->slot = vat_copy_text(recorder, desc->slot);
    vat_copy_part_rules(recorder, part);
    if (recorder->desc.bone_count > 0)
        copy_skinning(recorder, desc, part);
    if (!recorder->kind.is_skinned) {
        bool is_2d = !recorder->kind.is_3d;
        channel->motion_floats = (is_2d ? 2 : 3) * count;
        channel->appearance_offset = (is_2d ? 2 : 6) * count;
    }
    return latest_channel(recorder);
}

int vat_add_mask(vat_recorder *recorder, const vat_mask_desc *desc) {
    if (!vat_recorder_ok(recorder))
        return 0;
    if (!desc || recorder->kind.is_3d || desc->vertex_count < 3 ||
        desc->vertex_count > VAT_MAX_MASK_VERTICES)
        return vat_fail_recorder(
            recorder, VAT_ERROR_ARGUMENT,
            "clipping mask \"%s\" has %d vertices; a mask must be 2D, with 3 to %d",
            desc && desc->name ? desc->name : "", desc ? desc->vertex_count : 0,
            VAT_MAX_MASK_VERTICES);
    vat_channel *channel = vat_add_channel(recorder, VAT_CHANNEL_MASK, desc->name);
    if (!channel)
        return 0;
    channel->part.vertex_count = desc->vertex_count;
    channel->inverse = desc->inverse;
    channel->is_hit_box = desc->hit_box;
    channel->part.piece = desc->piece;
    channel->part.rules = desc->rules;
    channel->part.rule_count = desc->rule_count;
    vat_copy_part_rules(recorder, &channel->part);
    vat_bind_channel(recorder, channel, desc->bone);
    channel->motion_floats = channel->appearance_offset = 2 * (size_t)desc->vertex_count;
    return latest_channel(recorder);
}

int vat_add_socket(vat_recorder *recorder, const vat_socket_desc *desc) {
    if (!vat_recorder_ok(recorder))
        return 0;
    if (!desc || !desc->name || recorder->clips.count > 0)
        return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                                 "a socket needs a name, and must be added before the first clip");
    if (recorder->desc.encoding == VAT_ENCODING_SPLIT)
        return vat_fail_recorder(
            recorder, VAT_ERROR_UNSUPPORTED,
            "split-xy-rg cannot hold the socket \"%s\"; use VAT_ENCODING_PACKED", desc->name);
    if (++recorder->totals.sockets > VAT_MAX_SOCKETS)
        return vat_fail_recorder(
            recorder, VAT_ERROR_LIMIT,
            "an asset may have %d sockets, and \"%.100s\" is one more; bake fewer sockets",
            VAT_MAX_SOCKETS, desc->name);
    vat_channel *channel = vat_add_channel(recorder, VAT_CHANNEL_SOCKET, desc->name);
    if (!channel || !vat_bind_channel(recorder, channel, desc->bone))
        return 0;
    int socket = latest_channel(recorder);
    if (!desc->root_axes[0] && !desc->root_axes[1] && !desc->root_axes[2])
        return socket;
    if (recorder->root)
        return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                                 "socket \"%s\" has root_axes, and only one socket may",
                                 desc->name);
    vat_add_channel(recorder, VAT_CHANNEL_ROOT, desc->name);
    recorder->root_socket = socket;
    recorder->root = latest_channel(recorder);
    memcpy(recorder->root_axes, desc->root_axes, sizeof desc->root_axes);
    return recorder->root ? socket : 0;
}
