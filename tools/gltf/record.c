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
    gltf_start_clip(model, NULL);
    for (const model_part *part = model->parts; part < model->parts + model->part_count; part++) {
        gltf_pose_part(model, part);
        for (size_t i = 0; i < part->index_count; i++) {
            float *position = part->posed_positions + 3 * (size_t)part->indices[i];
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
            gltf_warn(model->context, "several nodes are named \"%s\"; the socket is on the first",
                      name);
        if (!found || (node->in_scene && !found->in_scene))
            found = node;
    }
    if (!found)
        gltf_fail(model->context, VAT_ERROR_NOT_FOUND, "there is no node \"%s\" to be a socket",
                  name);
    return found;
}

static gltf_socket *find_or_add_socket(gltf_setup *setup, const char *name) {
    for (size_t i = 0; i < setup->socket_count; i++)
        if (strcmp(setup->sockets[i].desc.name, name) == 0)
            return &setup->sockets[i];
    gltf_socket *socket = &setup->sockets[setup->socket_count++];
    *socket = (gltf_socket){.desc.name = name, .node = find_node(setup->model, name)};
    return socket->node ? socket : NULL;
}

bool gltf_prepare_setup(gltf_setup *setup, gltf_model *model, const import_request *request) {
    *setup = (gltf_setup){.model = model, .request = request, .size = measure_rest_pose(model)};
    if (!isfinite(setup->size) || setup->size < 0)
        return gltf_damaged(model->context, "its transforms make the model infinitely large");
    if (!request->no_skeleton && !gltf_build_skeleton(model, &setup->skeleton))
        return false;
    setup->sockets =
        gltf_allocate(model->context, (size_t)request->sockets.count + 1, sizeof *setup->sockets);
    if (!setup->sockets)
        return false;
    for (int i = 0; i < request->sockets.count; i++)
        if (!find_or_add_socket(setup, request->sockets.items[i]))
            return false;
    if (!request->root)
        return true;
    gltf_socket *root = find_or_add_socket(setup, request->root);
    if (!root)
        return false;
    const bool *axes = request->root_axes;
    static const bool ground[3] = {true, false, true};
    memcpy(root->desc.root_axes, axes[0] || axes[1] || axes[2] ? axes : ground, sizeof ground);
    return true;
}

const char *gltf_bone_obstacle(const gltf_setup *setup) {
    const gltf_model *model = setup->model;
    double tolerance = setup->request->recorder.tolerance;
    double negligible = NEGLIGIBLE_WEIGHT * (tolerance > 0 ? tolerance : DEFAULT_TOLERANCE);
    if (model->bone_count > MAX_BONES)
        return gltf_print(model->context, "it has more than %d bones", MAX_BONES);
    for (const model_part *part = model->parts; part < model->parts + model->part_count; part++) {
        if (part->target_count > 0)
            return gltf_print(model->context, "the morph targets of %s are animated", part->name);
        for (size_t v = 0; v < part->vertex_count; v++) {
            double dropped = 0;
            for (size_t i = BONE_INFLUENCES; i < part->influence_count; i++)
                dropped += part->influences[v * part->influence_count + i].weight;
            if (dropped > negligible)
                return gltf_print(model->context, "%s has a vertex with more than four influences",
                                  part->name);
        }
    }
    return NULL;
}

static bool describe_skinning(const gltf_setup *setup, const model_part *part,
                              vat_part_desc *desc) {
    gltf_context *context = setup->model->context;
    const uint16_t *bone_of = setup->skeleton.bone_of;
    uint16_t *bones = gltf_allocate(context, part->vertex_count, BONE_INFLUENCES * sizeof *bones);
    float *weights = gltf_allocate(context, part->vertex_count, BONE_INFLUENCES * sizeof *weights);
    if (!bones || !weights)
        return false;
    for (size_t v = 0; v < part->vertex_count; v++) {
        const model_influence *influences = part->influences + v * part->influence_count;
        for (size_t i = 0; i < BONE_INFLUENCES && i < part->influence_count; i++) {
            bones[BONE_INFLUENCES * v + i] =
                bone_of ? bone_of[influences[i].bone] : (uint16_t)influences[i].bone;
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
    const gltf_model *model = recording->setup->model;
    int *pages = gltf_allocate(model->context, model->page_count, sizeof *pages);
    recording->parts = gltf_allocate(model->context, model->part_count, sizeof *recording->parts);
    if (!pages || !recording->parts)
        return false;
    for (size_t i = 0; i < model->page_count; i++)
        pages[i] = vat_add_page(recording->recorder, &model->pages[i]);
    for (size_t i = 0; i < model->part_count; i++) {
        const model_part *part = &model->parts[i];
        vat_material_desc material = gltf_recorded_material(part, pages);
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
            .piece = part->piece,
            .group = part->group,
            .material = &material,
        };
        bool has_bones =
            recording->mode == VAT_MODE_BONE_3D || recording->setup->skeleton.count > 0;
        if (has_bones && !describe_skinning(recording->setup, part, &desc))
            return false;
        recording->parts[i] = vat_add_part(recording->recorder, &desc);
    }
    return true;
}

static bool add_sockets(gltf_recording *recording) {
    const gltf_setup *setup = recording->setup;
    recording->sockets =
        gltf_allocate(setup->model->context, setup->socket_count, sizeof *recording->sockets);
    for (size_t i = 0; recording->sockets && i < setup->socket_count; i++)
        recording->sockets[i] = vat_add_socket(recording->recorder, &setup->sockets[i].desc);
    return recording->sockets != NULL;
}

gltf_recording gltf_start_recording(const gltf_setup *setup, vat_mode mode, size_t max_data_bytes) {
    vat_recorder_desc desc = setup->request->recorder;
    desc.mode = mode;
    desc.size = setup->size;
    const model_wardrobe *wardrobe = &setup->model->wardrobe;
    desc.piece_names = wardrobe->piece_names;
    desc.piece_count = wardrobe->piece_count;
    desc.default_pieces = wardrobe->default_pieces;
    desc.default_piece_count = wardrobe->default_piece_count;
    desc.bone_count = mode == VAT_MODE_BONE_3D ? (int)setup->model->bone_count : 0;
    if (setup->skeleton.count > 0) {
        desc.skeleton = &setup->skeleton.desc;
        desc.bone_count = setup->skeleton.count;
    }
    desc.max_data_bytes = max_data_bytes > 0 ? max_data_bytes : desc.max_data_bytes;
    vat_error error = {0};
    gltf_recording recording = {setup, mode, vat_create_recorder(&desc, &error)};
    if (!recording.recorder) {
        gltf_fail(setup->model->context, error.code, "%s", error.message);
    } else if (!add_parts(&recording) || !add_sockets(&recording)) {
        vat_destroy_recorder(recording.recorder);
        recording.recorder = NULL;
    }
    return recording;
}

static void record_pose(const gltf_recording *recording, bool is_first) {
    const gltf_setup *setup = recording->setup;
    gltf_model *model = setup->model;
    if (setup->skeleton.count > 0)
        vat_record_bones(recording->recorder, gltf_skeleton_matrices(&setup->skeleton));
    else if (recording->mode == VAT_MODE_BONE_3D)
        vat_record_bones(recording->recorder, (const float *)model->bone_matrices);
    for (size_t i = 0; i < setup->socket_count; i++)
        vat_record_socket(recording->recorder, recording->sockets[i],
                          (const float *)setup->sockets[i].node->world);
    for (size_t i = 0; i < model->part_count; i++) {
        vat_part_pose pose = {.part = recording->parts[i]};
        if (recording->mode == VAT_MODE_VERTEX_3D) {
            const model_part *part = &model->parts[i];
            if (is_first || part->moves)
                gltf_pose_part(model, part);
            pose.positions = part->posed_positions;
            pose.normals = part->posed_normals;
        }
        vat_record_part(recording->recorder, &pose);
    }
}

bool gltf_record_clip(const gltf_recording *recording, size_t clip) {
    gltf_model *model = recording->setup->model;
    const model_clip *source = &model->clips[clip];
    vat_recorder *recorder = recording->recorder;
    const gltf_skeleton *skeleton = &recording->setup->skeleton;
    vat_clip_desc desc = {.name = source->name, .duration = source->duration};
    if (skeleton->count > 0 && !gltf_find_keyed(model, skeleton, source, recording->parts, &desc))
        return false;
    vat_begin_clip(recorder, &desc);
    gltf_start_clip(model, source);
    for (const vat_sample *sample; (sample = vat_next_sample(recorder));) {
        gltf_pose(model, source, sample->time);
        record_pose(recording, sample->index == 0);
    }
    return vat_end_clip(recorder) == VAT_OK;
}
