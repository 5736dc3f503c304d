// Chooses between vertex mode and bone mode, at little more than the cost of the one chosen.
#include "record.h"

// Both modes miss the tolerance by about as much when the motion is too fast for any rate. A mode
// is at fault itself only if it strays this many times further than the other.
#define CLEARLY_WORSE 2

// The same motion takes much the same rate in both modes. Vertices are tried if they would be the
// smaller with this many times fewer frames.
#define RATE_MARGIN 3
#define VERTEX_KEY_BYTES 8

static const vat_error *failure_of(const vat_recorder *recorder) {
    const vat_error *error = vat_get_recorder_error(recorder);
    return error->code == VAT_OK ? NULL : error;
}

static gltf_recording record(const gltf_setup *setup, vat_mode mode, size_t max_data_bytes) {
    const gltf_model *model = setup->model;
    gltf_recording recording = gltf_start_recording(setup, mode, max_data_bytes);
    vat_recorder *recorder = recording.recorder;
    for (size_t i = 0; recorder && !failure_of(recorder) && i < model->clip_count; i++) {
        if (setup->request->progress)
            setup->request->progress(model->clips[i].name, (int)i, (int)model->clip_count);
        gltf_record_clip(&recording, i);
    }
    return recording;
}

static size_t data_bytes(const vat_recorder *recorder) {
    size_t bytes = 0;
    const vat_clip_report *report;
    for (int i = 0; (report = vat_get_clip_report(recorder, i)); i++)
        bytes += report->data_bytes;
    return bytes;
}

static bool is_clearly_worse(const vat_clip_report *one, const vat_clip_report *other) {
    return one->capped && one->error > CLEARLY_WORSE * other->error;
}

// The error of one clip in vertex mode; 0 on failure, which recording it all then meets too.
static float vertex_error(const gltf_setup *setup, size_t clip) {
    gltf_recording trial = gltf_start_recording(setup, VAT_MODE_VERTEX_3D, 0);
    bool recorded = trial.recorder && gltf_record_clip(&trial, clip);
    float error = recorded ? vat_get_clip_report(trial.recorder, 0)->error : 0;
    vat_destroy_recorder(trial.recorder);
    return error;
}

// The name of a clip that vertices would bake clearly better than these bones did, or NULL. The
// outermost vertices of each bone stray the furthest, so they stand for all.
static const char *find_bones_fault(const gltf_setup *setup, const vat_recorder *bones) {
    gltf_model outline = {0};
    gltf_setup trial = *setup;
    trial.skeleton = (gltf_skeleton){0}; // the trial measures vertices alone
    trial.model = &outline;
    for (size_t i = 0; i < setup->model->clip_count; i++) {
        const vat_clip_report *report = vat_get_clip_report(bones, (int)i);
        if (!report->capped)
            continue;
        if (!outline.parts && !gltf_make_outline(setup->model, &outline))
            return NULL;
        if (report->error > CLEARLY_WORSE * vertex_error(&trial, i))
            return setup->model->clips[i].name;
    }
    return NULL;
}

// Whether vertices would take more data than these bones did, even at a much lower rate.
static bool vertices_are_larger(const gltf_setup *setup, const vat_recorder *bones) {
    gltf_model *model = setup->model;
    double keys = 0;
    for (size_t c = 0; c < model->clip_count; c++) {
        double frames = vat_get_clip_report(bones, (int)c)->frame_count;
        gltf_start_clip(model, &model->clips[c]);
        for (size_t p = 0; p < model->part_count; p++) {
            const model_part *part = &model->parts[p];
            // Clips share the pose of a part that they leave still.
            double poses = part->moves ? fmax(frames / RATE_MARGIN, 1) : c == 0;
            keys += poses * (double)part->vertex_count;
        }
    }
    return keys * VERTEX_KEY_BYTES > (double)data_bytes(bones);
}

static const char *find_vertices_fault(const gltf_setup *setup, const vat_recorder *vertices,
                                       const vat_recorder *bones) {
    for (size_t i = 0; i < setup->model->clip_count; i++)
        if (is_clearly_worse(vat_get_clip_report(vertices, (int)i),
                             vat_get_clip_report(bones, (int)i)))
            return setup->model->clips[i].name;
    return NULL;
}

// Takes over `by_bones`, which is whole and true to the source.
static gltf_recording try_vertices_instead(const gltf_setup *setup, gltf_recording by_bones) {
    vat_recorder *bones = by_bones.recorder;
    gltf_context *context = setup->model->context;
    size_t bytes = data_bytes(bones);
    gltf_recording by_vertices = {0};
    if (!vertices_are_larger(setup, bones))
        by_vertices = record(setup, VAT_MODE_VERTEX_3D, bytes);
    vat_recorder *vertices = by_vertices.recorder;
    bool smaller = vertices && !failure_of(vertices) && data_bytes(vertices) <= bytes;
    const char *fault = smaller ? find_vertices_fault(setup, vertices, bones) : NULL;
    if (smaller && !fault) {
        gltf_warn(context,
                  "vertex mode, because it is smaller: %zu bytes, against %zu in bone mode",
                  data_bytes(vertices), bytes);
        vat_destroy_recorder(bones);
        return by_vertices;
    }
    if (fault)
        gltf_warn(context, "bone mode, because vertex mode misses the tolerance in \"%s\"", fault);
    else
        gltf_warn(context,
                  "bone mode, because it is smaller: vertex mode needs more than its %zu bytes",
                  bytes);
    vat_destroy_recorder(vertices);
    return by_bones;
}

static gltf_recording record_smaller(const gltf_setup *setup, const char *obstacle) {
    gltf_context *context = setup->model->context;
    if (obstacle) {
        gltf_warn(context, "vertex mode, because %s", obstacle);
        return record(setup, VAT_MODE_VERTEX_3D, 0);
    }
    gltf_recording by_bones = record(setup, VAT_MODE_BONE_3D, 0);
    vat_recorder *bones = by_bones.recorder;
    const vat_error *failure = bones ? failure_of(bones) : NULL;
    if (!bones || (failure && failure->code != VAT_ERROR_LIMIT))
        return by_bones;
    const char *fault = failure ? NULL : find_bones_fault(setup, bones);
    if (!failure && !fault)
        return try_vertices_instead(setup, by_bones);
    if (failure)
        gltf_warn(context, "vertex mode, because in bone mode %s", failure->message);
    else
        gltf_warn(context, "vertex mode, because bone mode misses the tolerance in \"%s\"", fault);
    vat_destroy_recorder(bones);
    return record(setup, VAT_MODE_VERTEX_3D, 0);
}

gltf_recording gltf_record(const gltf_setup *setup) {
    if (setup->request->mode == IMPORT_VERTEX)
        return record(setup, VAT_MODE_VERTEX_3D, 0);
    const char *obstacle = gltf_bone_obstacle(setup);
    if (setup->request->mode == IMPORT_SMALLER)
        return record_smaller(setup, obstacle);
    if (!obstacle)
        return record(setup, VAT_MODE_BONE_3D, 0);
    gltf_fail(setup->model->context, VAT_ERROR_UNSUPPORTED,
              "bone mode cannot represent it, because %s; use --mode vertex", obstacle);
    return (gltf_recording){0};
}
