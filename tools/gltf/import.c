// `vat bake` for glTF: reads the model, and chooses the mode to record it in.
#include "record.h"

// Both modes miss the tolerance by about as much when the motion is too fast for any rate. A mode
// is at fault itself only if it strays this many times further than the other.
#define CLEARLY_WORSE 2

static const vat_error *failure_of(const vat_recorder *recorder) {
    const vat_error *error = vat_get_recorder_error(recorder);
    return error->code == VAT_OK ? NULL : error;
}

// NULL if the job has failed. A failure of the recorder's own stays in it.
static vat_recorder *record(const gltf_stage *stage, vat_mode mode, size_t max_data_bytes) {
    const gltf_model *model = stage->model;
    gltf_recording recording = gltf_start_recording(stage, mode, max_data_bytes);
    vat_recorder *recorder = recording.recorder;
    for (size_t i = 0; recorder && !failure_of(recorder) && i < model->clip_count; i++) {
        if (stage->request->progress)
            stage->request->progress(model->clips[i].name, (int)i, (int)model->clip_count);
        gltf_record_clip(&recording, i);
    }
    return recorder;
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

// The name of a clip that vertices would bake clearly better than these bones did, or NULL.
static const char *find_bones_fault(const gltf_stage *stage, const vat_recorder *bones) {
    gltf_recording trial = {0};
    const char *fault = NULL;
    int tried = 0;
    for (size_t i = 0; !fault && i < stage->model->clip_count; i++) {
        const vat_clip_report *report = vat_get_clip_report(bones, (int)i);
        if (!report->capped)
            continue;
        if (!trial.recorder)
            trial = gltf_start_recording(stage, VAT_MODE_VERTEX_3D, 0);
        if (!trial.recorder || !gltf_record_clip(&trial, i))
            break;
        if (is_clearly_worse(report, vat_get_clip_report(trial.recorder, tried++)))
            fault = stage->model->clips[i].name;
    }
    vat_destroy_recorder(trial.recorder);
    return fault;
}

static const char *find_vertices_fault(const gltf_stage *stage, const vat_recorder *vertices,
                                       const vat_recorder *bones) {
    for (size_t i = 0; i < stage->model->clip_count; i++)
        if (is_clearly_worse(vat_get_clip_report(vertices, (int)i),
                             vat_get_clip_report(bones, (int)i)))
            return stage->model->clips[i].name;
    return NULL;
}

// Takes over `bones`, which is whole and true to the source.
static vat_recorder *try_vertices_instead(const gltf_stage *stage, vat_recorder *bones) {
    gltf_job *job = stage->model->job;
    size_t bytes = data_bytes(bones);
    vat_recorder *vertices = record(stage, VAT_MODE_VERTEX_3D, bytes);
    bool smaller = vertices && !failure_of(vertices) && data_bytes(vertices) <= bytes;
    const char *fault = smaller ? find_vertices_fault(stage, vertices, bones) : NULL;
    if (smaller && !fault) {
        gltf_warn(job, "vertex mode, because it is smaller: %zu bytes, against %zu in bone mode",
                  data_bytes(vertices), bytes);
        vat_destroy_recorder(bones);
        return vertices;
    }
    if (fault)
        gltf_warn(job, "bone mode, because vertex mode misses the tolerance in \"%s\"", fault);
    else
        gltf_warn(job,
                  "bone mode, because it is smaller: vertex mode needs more than its %zu bytes",
                  bytes);
    vat_destroy_recorder(vertices);
    return bones;
}

static vat_recorder *record_smaller(const gltf_stage *stage, const char *obstacle) {
    gltf_job *job = stage->model->job;
    if (obstacle) {
        gltf_warn(job, "vertex mode, because %s", obstacle);
        return record(stage, VAT_MODE_VERTEX_3D, 0);
    }
    vat_recorder *bones = record(stage, VAT_MODE_BONE_3D, 0);
    const vat_error *failure = bones ? failure_of(bones) : NULL;
    if (!bones || (failure && failure->code != VAT_ERROR_LIMIT))
        return bones;
    const char *fault = failure ? NULL : find_bones_fault(stage, bones);
    if (!failure && !fault)
        return try_vertices_instead(stage, bones);
    if (failure)
        gltf_warn(job, "vertex mode, because in bone mode %s", failure->message);
    else
        gltf_warn(job, "vertex mode, because bone mode misses the tolerance in \"%s\"", fault);
    vat_destroy_recorder(bones);
    return record(stage, VAT_MODE_VERTEX_3D, 0);
}

static vat_recorder *record_as_asked(const gltf_stage *stage) {
    if (stage->request->mode == IMPORT_VERTEX)
        return record(stage, VAT_MODE_VERTEX_3D, 0);
    const char *obstacle = gltf_bone_obstacle(stage);
    if (stage->request->mode == IMPORT_SMALLER)
        return record_smaller(stage, obstacle);
    if (!obstacle)
        return record(stage, VAT_MODE_BONE_3D, 0);
    gltf_fail(stage->model->job, VAT_ERROR_UNSUPPORTED,
              "bone mode cannot represent it, because %s; use --mode vertex", obstacle);
    return NULL;
}

static bool check_options(gltf_job *job, const import_request *request) {
    const char *given = NULL;
    if (request->atlas)
        given = "--atlas";
    else if (request->skins.count > 0)
        given = "--skin";
    else if (request->composed.count > 0)
        given = "--compose";
    else if (request->alpha != VAT_ALPHA_DETECT)
        given = "--alpha";
    return !given ||
           gltf_fail(job, VAT_ERROR_ARGUMENT, "%s is for Spine exports, and this is glTF", given);
}

vat_recorder *import_gltf(const import_request *request, vat_error *error) {
    gltf_job job = {
        .path = request->source,
        .log = request->recorder.log,
        .log_user = request->recorder.log_user,
    };
    gltf_document document = {0};
    gltf_model model = {.job = &job, .document = &document};
    gltf_stage stage = {0};
    vat_recorder *recorder = NULL;
    if (check_options(&job, request) && gltf_read_document(&job, &document) &&
        gltf_read_nodes(&model) && gltf_read_clips(&model, &request->clips) &&
        gltf_read_parts(&model) && gltf_set_stage(&stage, &model, request))
        recorder = record_as_asked(&stage);
    const vat_error *failure = recorder ? failure_of(recorder) : NULL;
    if (failure)
        gltf_fail(&job, failure->code, "%s", failure->message);
    gltf_end_job(&job);
    if (job.error.code == VAT_OK)
        return recorder;
    vat_destroy_recorder(recorder);
    if (error)
        *error = job.error;
    return NULL;
}
