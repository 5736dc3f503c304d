// Levels of detail, as the source gives them.
#include "recorder.h"

static const char *find_bone_fault(const vat_recorder *recorder, const vat_part_desc *mesh) {
    const char *fault = vat_find_skinning_fault(recorder, mesh);
    const vat_recorded_joint *joints = recorder->skeleton.joints;
    for (size_t i = 0; !fault && joints && i < 4 * (size_t)mesh->vertex_count; i++)
        if (mesh->weights[i] > 0 && !joints[mesh->bones[i]].is_bone)
            fault = "a weight is for a bone that no part uses";
    return fault;
}

static bool has_uvs(const vat_recorder *recorder, const vat_level_part_desc *desc) {
    const vat_channel *channel = &recorder->channels.items[desc->part - 1];
    return channel->part.page != recorder->white_page || vat_has_maps(channel);
}

static const char *find_fault(const vat_recorder *recorder, const vat_part_desc *part,
                              const vat_level_part_desc *desc) {
    vat_part_desc mesh = {.vertex_count = part->vertex_count,
                          .index_count = desc->index_count,
                          .indices = desc->indices};
    if (desc->vertex_count == 0)
        return vat_find_surface_fault(recorder, &mesh);
    if (desc->vertex_count > recorder->limits.vertices)
        return "it has more vertices than an asset may have";
    mesh.vertex_count = desc->vertex_count;
    mesh.page = has_uvs(recorder, desc) ? part->page : 0;
    mesh.uvs = desc->uvs;
    mesh.colors = desc->colors;
    mesh.positions = desc->positions;
    mesh.normals = desc->normals;
    mesh.bones = desc->bones;
    mesh.weights = desc->weights;
    const char *fault = vat_find_surface_fault(recorder, &mesh);
    if (fault || recorder->kind.is_skinned)
        return fault ? fault : find_bone_fault(recorder, &mesh);
    for (int v = 0; v < desc->vertex_count; v++)
        if (!desc->sources || desc->sources[v] >= (uint32_t)part->vertex_count)
            return "in vertex mode each vertex needs a source among the part's vertices";
    return NULL;
}

static const vat_level_part_desc *copy_part(vat_recorder *recorder,
                                            const vat_level_part_desc *desc) {
    size_t count = (size_t)desc->vertex_count;
    vat_level_part_desc copy = {desc->part, desc->vertex_count, desc->index_count};
    copy.indices =
        vat_keep_array(recorder, desc->indices, (size_t)desc->index_count, sizeof *copy.indices);
    if (count == 0)
        return vat_keep_array(recorder, &copy, 1, sizeof copy);
    const float *uvs = has_uvs(recorder, desc) ? desc->uvs : NULL;
    copy.uvs = vat_keep_array(recorder, uvs, 2 * count, sizeof *copy.uvs);
    if (desc->colors)
        copy.colors = vat_keep_array(recorder, desc->colors, 4 * count, sizeof *copy.colors);
    if (recorder->kind.is_skinned) {
        float *positions = vat_keep_array(recorder, desc->positions, 3 * count, sizeof *positions);
        for (size_t i = 0; positions && i < 3 * count; i++)
            positions[i] *= recorder->desc.scale;
        copy.positions = positions;
        copy.normals = vat_keep_array(recorder, desc->normals, 3 * count, sizeof *copy.normals);
        copy.bones = vat_keep_array(recorder, desc->bones, 4 * count, sizeof *copy.bones);
        copy.weights = vat_keep_array(recorder, desc->weights, 4 * count, sizeof *copy.weights);
    } else {
        copy.sources = vat_keep_array(recorder, desc->sources, count, sizeof *copy.sources);
    }
    return vat_keep_array(recorder, &copy, 1, sizeof copy);
}

static bool add_part(vat_recorder *recorder, vat_recorded_level *level,
                     const vat_level_part_desc *desc) {
    int number = recorder->level_count + 1;
    if (!desc || desc->part < 1 || (size_t)desc->part > level->channel_count ||
        recorder->channels.items[desc->part - 1].kind != VAT_CHANNEL_PART)
        return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                                 "level %d: %d is not a number that vat_add_part() returned",
                                 number, desc ? desc->part : 0);
    const vat_part_desc *part = &recorder->channels.items[desc->part - 1].part;
    const char *fault =
        level->parts[desc->part - 1] ? "it is listed twice" : find_fault(recorder, part, desc);
    if (fault)
        return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT, "level %d of part \"%s\": %s",
                                 number, part->name, fault);
    level->parts[desc->part - 1] = copy_part(recorder, desc);
    return vat_recorder_ok(recorder);
}

int vat_add_level(vat_recorder *recorder, const vat_level_desc *desc) {
    if (!vat_recorder_ok(recorder))
        return 0;
    int count = recorder->level_count;
    if (!desc || !desc->parts || desc->part_count < 1 || !recorder->kind.is_3d)
        return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                                 "a level of detail is for 3D, and needs at least one part");
    if (count == VAT_MAX_LEVELS - 1)
        return vat_fail_recorder(recorder, VAT_ERROR_LIMIT,
                                 "an asset may have %d levels of detail besides its full mesh",
                                 VAT_MAX_LEVELS - 1);
    vat_recorded_level *level = &recorder->levels[count];
    level->error = desc->error * recorder->desc.scale;
    if (!(level->error > (count > 0 ? level[-1].error : 0) && level->error <= 1e9f))
        return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                                 "level %d: its error must be above that of the level before, and "
                                 "within 1e9",
                                 count + 1);
    level->channel_count = recorder->channels.count;
    level->parts = vat_keep_array(recorder, NULL, level->channel_count, sizeof(void *));
    if (!level->parts)
        return 0;
    for (int i = 0; i < desc->part_count; i++)
        if (!add_part(recorder, level, desc->parts[i]))
            return 0;
    return ++recorder->level_count;
}
