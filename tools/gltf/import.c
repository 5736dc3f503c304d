// `vat bake` for glTF and FBX: reads the model and its files of animations, and records them.
#include "files.h"
#include "record.h"

static bool check_options(gltf_context *context, const import_request *request) {
    if (request->images && !gltf_is_folder(request->images))
        return gltf_fail(context, VAT_ERROR_FILE, "there is no folder %s for --images",
                         request->images);
    const char *given = NULL;
    if (request->atlas)
        given = "--atlas";
    else if (request->skins.count > 0)
        given = "--skin";
    else if (request->alpha != VAT_ALPHA_DETECT)
        given = "--alpha";
    return !given || gltf_fail(context, VAT_ERROR_ARGUMENT,
                               "%s is for Spine exports, and this is a 3D model", given);
}

static bool open_file(gltf_model *file) {
    gltf_context *context = file->context;
    context->path = file->path;
    gltf_document *document = gltf_allocate(context, 1, sizeof *document);
    file->document = document;
    return document && gltf_read_document(context, !file->request, document) &&
           gltf_read_nodes(file);
}

// All that can be known without reading a vertex is checked first, and refused at once.
static bool read_model(gltf_model *model) {
    gltf_context *context = model->context;
    const string_list *paths = &model->request->animations;
    gltf_model *files = gltf_allocate(context, (size_t)paths->count, sizeof *files);
    if (!files || !open_file(model) || !gltf_load_images(model))
        return false;
    gltf_check_size(model);
    for (int i = 0; i < paths->count; i++) {
        files[i] = (gltf_model){.context = context, .path = paths->items[i]};
        context->path = model->path;
        if (!gltf_is_file(files[i].path))
            gltf_add_obstacle(context, VAT_ERROR_FILE, "there is no file %s for --animations",
                              files[i].path);
        else if (!open_file(&files[i]))
            return false;
    }
    context->path = model->path;
    return gltf_check_obstacles(context) && gltf_read_clips(model, files, (size_t)paths->count) &&
           gltf_read_parts(model) && gltf_choose_parts(model);
}

#ifdef VAT_HAS_MESHOPT
// The artist's levels are read before any clip is recorded, so that a fault in one shows at once.
static gltf_model *read_level_files(const gltf_model *model) {
    gltf_context *context = model->context;
    const string_list *paths = &model->request->levels;
    gltf_model *files = gltf_allocate(context, (size_t)paths->count, sizeof *files);
    for (int i = 0; files && i < paths->count; i++) {
        files[i] =
            (gltf_model){.context = context, .path = paths->items[i], .request = model->request};
        if (!open_file(&files[i]) || !gltf_load_images(&files[i]))
            return NULL;
        gltf_check_size(&files[i]);
        if (!gltf_check_obstacles(context) || !gltf_read_parts(&files[i]) ||
            !gltf_order_parts(&files[i]))
            return NULL;
    }
    context->path = model->path;
    return files;
}

static vat_recorder *record_model(gltf_model *model) {
    const import_request *request = model->request;
    gltf_model *files = read_level_files(model);
    gltf_setup setup;
    if (!files || !gltf_order_parts(model) || !gltf_prepare_setup(&setup, model, request))
        return NULL;
    gltf_recording recording = gltf_record(&setup);
    if (!request->no_levels && vat_get_recorder_error(recording.recorder)->code == VAT_OK)
        gltf_add_levels(&recording, files, (size_t)request->levels.count);
    return recording.recorder;
}
#else
static vat_recorder *record_model(gltf_model *model) {
    static const char cause[] =
        "this vat was built without meshoptimizer; install libmeshoptimizer-dev and build it again";
    if (model->request->levels.count > 0)
        gltf_fail(model->context, VAT_ERROR_UNSUPPORTED, "--lod cannot work, because %s", cause);
    else if (!model->request->no_levels)
        gltf_warn(model->context, "there are no levels of detail, because %s", cause);
    gltf_setup setup;
    if (model->context->error.code != VAT_OK || !gltf_prepare_setup(&setup, model, model->request))
        return NULL;
    return gltf_record(&setup).recorder;
}
#endif

vat_recorder *import_gltf(const import_request *request, vat_error *error) {
    gltf_context context = {
        .path = request->source,
        .image_folder = request->images,
        .forbids_outside = request->no_outside_files,
        .log = request->recorder.log,
        .log_user = request->recorder.log_user,
        .note_input = request->note_input,
    };
    gltf_model model = {.context = &context, .path = request->source, .request = request};
    vat_recorder *recorder = NULL;
    if (check_options(&context, request) && read_model(&model))
        recorder = record_model(&model);
    const vat_error *failure = recorder ? vat_get_recorder_error(recorder) : NULL;
    if (failure && failure->code != VAT_OK)
        gltf_fail(&context, failure->code, "%s", failure->message);
    gltf_free_context(&context);
    if (context.error.code == VAT_OK)
        return recorder;
    vat_destroy_recorder(recorder);
    if (error)
        *error = context.error;
    return NULL;
}
