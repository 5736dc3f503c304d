#include "record.h"

#include <float.h>
#include <string.h>

enum {
    BONE_INFLUENCES = 4,
    MAX_BONES = 16384, // the recorder's
};

// Influences past the fourth may be dropped while together they weigh less than this share of the
// tolerance. They would have to pull from many times the character's size away to be seen.
#define NEGLIGIBLE_WEIGHT 0.05
#define DEFAULT_TOLERANCE 0.0025

static float measure_rest_pose(gltf_model *model) {
    vec3 low = {FLT_MAX, FLT_MAX, FLT_MAX};
    vec3 high = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    gltf_pose(model, NULL, 0);
    for (const model_part *part = model->parts; part < model->parts + model->part_count; part++) {
        gltf_pose_part(model, part);
        for (size_t i = 0; i < part->index_count; i++) {
            float *position = model->positions + 3 * (size_t)part->indices[i];
            glm_vec3_minv(low, position, low);
            glm_vec3_maxv(high, position, high);
        }
    }
    glm_vec3_sub(high, low, high);
    return glm_vec3_max(high);
}

static const model_node *find_node(const gltf_model *model, const char *name) {
    const model_node *found = NULL;
    for (const model_node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        if (strcmp(node->name, name) != 0)
            continue;
        if (found && found->in_scene && node->in_scene)
            gltf_warn(model->job, "several nodes are named \"%s\"; the socket is on the first",
                      name);
        if (!found || (node->in_scene && !found->in_scene))
            found = node;
    }
    if (!found)
        gltf_fail(model->job, VAT_ERROR_NOT_FOUND, "there is no node \"%s\" to be a socket", name);
    return found;
}

static gltf_socket *find_or_add_socket(gltf_stage *stage, const char *name) {
    for (size_t i = 0; i < stage->socket_count; i++)
        if (strcmp(stage->sockets[i].desc.name, name) == 0)
            return &stage->sockets[i];
    gltf_socket *socket = &stage->sockets[stage->socket_count++];
    *socket = (gltf_socket){.desc.name = name, .node = find_node(stage->model, name)};
    return socket->node ? socket : NULL;
}

bool gltf_set_stage(gltf_stage *stage, gltf_model *model, const import_request *request) {
    *stage = (gltf_stage){.model = model, .request = request, .size = measure_rest_pose(model)};
    if (!isfinite(stage->size) || stage->size < 0)
        return gltf_damaged(model->job, "its transforms make the model infinitely large");
    stage->sockets =
        gltf_allocate(model->job, (size_t)request->sockets.count + 1, sizeof *stage->sockets);
    if (!stage->sockets)
        return false;
    for (int i = 0; i < request->sockets.count; i++)
        if (!find_or_add_socket(stage, request->sockets.items[i]))
            return false;
    if (!request->root)
        return true;
    gltf_socket *root = find_or_add_socket(stage, request->root);
    if (!root)
        return false;
    const bool *axes = request->root_axes;
    static const bool ground[3] = {true, false, true};
    memcpy(root->desc.root_axes, axes[0] || axes[1] || axes[2] ? axes : ground, sizeof ground);
    return true;
}

const char *gltf_bone_obstacle(const gltf_stage *stage) {
    const gltf_model *model = stage->model;
    double tolerance = stage->request->recorder.tolerance;
    double negligible = NEGLIGIBLE_WEIGHT * (tolerance > 0 ? tolerance : DEFAULT_TOLERANCE);
    if (model->bone_count > MAX_BONES)
        return gltf_print(model->job, "it has more than %d bones", MAX_BONES);
    for (const model_part *part = model->parts; part < model->parts + model->part_count; part++) {
        if (part->target_count > 0)
            return gltf_print(model->job, "the morph targets of %s are animated", part->name);
        for (size_t v = 0; v < part->vertex_count; v++) {
            double dropped = 0;
            for (size_t i = BONE_INFLUENCES; i < part->influence_count; i++)
                dropped += part->influences[v * part->influence_count + i].weight;
            if (dropped > negligible)
                return gltf_print(model->job, "%s has a vertex with more than four influences",
                                  part->name);
        }
    }
    return NULL;
}

static bool describe_skinning(gltf_job *job, const model_part *part, vat_part_desc *desc) {
    uint16_t *bones = gltf_allocate(job, part->vertex_count, BONE_INFLUENCES * sizeof *bones);
    float *weights = gltf_allocate(job, part->vertex_count, BONE_INFLUENCES * sizeof *weights);
    if (!bones || !weights)
        return false;
    for (size_t v = 0; v < part->vertex_count; v++) {
        const model_influence *influences = part->influences + v * part->influence_count;
        for (size_t i = 0; i < BONE_INFLUENCES && i < part->influence_count; i++) {
            bones[BONE_INFLUENCES * v + i] = (uint16_t)influences[i].bone;
            weights[BONE_INFLUENCES * v + i] = influences[i].weight;
        }
    }
    desc->positions = part->positions;
    desc->normals = part->normals;
    desc->bones = bones;
    desc->weights = weights;
    return true;
}

static bool add_parts(gltf_recording *recording) {
    const gltf_model *model = recording->stage->model;
    int *pages = gltf_allocate(model->job, model->page_count, sizeof *pages);
    recording->parts = gltf_allocate(model->job, model->part_count, sizeof *recording->parts);
    if (!pages || !recording->parts)
        return false;
    for (size_t i = 0; i < model->page_count; i++)
        pages[i] = vat_add_page(recording->recorder, &model->pages[i]);
    for (size_t i = 0; i < model->part_count; i++) {
        const model_part *part = &model->parts[i];
        vat_part_desc desc = {
            .name = part->name,
            .vertex_count = (int)part->vertex_count,
            .index_count = (int)part->index_count,
            .indices = part->indices,
            .uvs = part->uvs,
            .page = part->page == -1 ? 0 : pages[part->page],
            .colors = part->colors,
            .translucent = part->translucent,
            .cutoff = part->cutoff,
            .double_sided = part->double_sided,
            .unlit = part->unlit,
        };
        if (recording->mode == VAT_MODE_BONE_3D && !describe_skinning(model->job, part, &desc))
            return false;
        recording->parts[i] = vat_add_part(recording->recorder, &desc);
    }
    return true;
}

static bool add_sockets(gltf_recording *recording) {
    const gltf_stage *stage = recording->stage;
    recording->sockets =
        gltf_allocate(stage->model->job, stage->socket_count, sizeof *recording->sockets);
    for (size_t i = 0; recording->sockets && i < stage->socket_count; i++)
        recording->sockets[i] = vat_add_socket(recording->recorder, &stage->sockets[i].desc);
    return recording->sockets != NULL;
}

gltf_recording gltf_start_recording(const gltf_stage *stage, vat_mode mode, size_t max_data_bytes) {
    vat_recorder_desc desc = stage->request->recorder;
    desc.mode = mode;
    desc.size = stage->size;
    desc.bone_count = mode == VAT_MODE_BONE_3D ? (int)stage->model->bone_count : 0;
    desc.max_data_bytes = max_data_bytes > 0 ? max_data_bytes : desc.max_data_bytes;
    vat_error error = {0};
    gltf_recording recording = {stage, mode, vat_create_recorder(&desc, &error)};
    if (!recording.recorder) {
        gltf_fail(stage->model->job, error.code, "%s", error.message);
    } else if (!add_parts(&recording) || !add_sockets(&recording)) {
        vat_destroy_recorder(recording.recorder);
        recording.recorder = NULL;
    }
    return recording;
}

static void record_pose(const gltf_recording *recording) {
    const gltf_stage *stage = recording->stage;
    gltf_model *model = stage->model;
    if (recording->mode == VAT_MODE_BONE_3D)
        vat_record_bones(recording->recorder, (const float *)model->bone_matrices);
    for (size_t i = 0; i < stage->socket_count; i++)
        vat_record_socket(recording->recorder, recording->sockets[i],
                          (const float *)stage->sockets[i].node->world);
    for (size_t i = 0; i < model->part_count; i++) {
        vat_part_pose pose = {.part = recording->parts[i]};
        if (recording->mode == VAT_MODE_VERTEX_3D) {
            gltf_pose_part(model, &model->parts[i]);
            pose.positions = model->positions;
            pose.normals = model->normals;
        }
        vat_record_part(recording->recorder, &pose);
    }
}

bool gltf_record_clip(const gltf_recording *recording, size_t clip) {
    gltf_model *model = recording->stage->model;
    const model_clip *source = &model->clips[clip];
    vat_recorder *recorder = recording->recorder;
    vat_begin_clip(recorder, &(vat_clip_desc){.name = source->name, .duration = source->duration});
    for (const vat_sample *sample; (sample = vat_next_sample(recorder));) {
        gltf_pose(model, source, sample->time);
        record_pose(recording);
    }
    return vat_end_clip(recorder) == VAT_OK;
}
