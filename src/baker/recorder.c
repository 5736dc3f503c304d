// Creating and destroying a recorder.
#include "recorder.h"
#include "size_limits.h"

static bool within(double value, double min, double max) {
    return value >= min && value <= max;
}

static bool check_counts(const vat_recorder_desc *desc, vat_error *error) {
    const vat_result code = VAT_ERROR_ARGUMENT;
    if (desc->skin_count > VAT_MAX_SKINS)
        return vat_fail(error, code,
                        "there are %d skins, and an asset may have %d; bake fewer skins",
                        desc->skin_count, VAT_MAX_SKINS);
    if (desc->skin_count < 0 || (desc->skin_count && !desc->skin_names))
        return vat_fail(error, code, "vat_recorder_desc.skin_names must have skin_count names");
    bool has_bones = vat_kind_of_mode(desc->mode).is_skinned || desc->skeleton;
    if (has_bones ? desc->bone_count < 1 : desc->bone_count != 0)
        return vat_fail(
            error, code,
            "vat_recorder_desc.bone_count must be 1 or more in VAT_MODE_BONE_3D or with a "
            "skeleton, and otherwise 0");
    return desc->bone_count <= VAT_MAX_BONES ||
           vat_fail(error, code, "there are %d bones, and an asset may have %d; %s",
                    desc->bone_count, VAT_MAX_BONES,
                    desc->skeleton ? "leave out vat_recorder_desc.skeleton"
                                   : "use VAT_MODE_VERTEX_3D");
}

// What is wrong with the other fields, or NULL.
static const char *find_fault(const vat_recorder_desc *desc) {
    if (!within(desc->mode, 0, VAT_MODE_BONE_3D) || !within(desc->encoding, 0, VAT_ENCODING_SPLIT))
        return "vat_recorder_desc has an unknown mode or encoding";
    if (desc->fps != 0 && !within(desc->fps, 0.01, VAT_MAX_FPS))
        return "vat_recorder_desc.fps must be from 0.01 to 1000";
    if (!within(desc->tolerance, 0, 1))
        return "vat_recorder_desc.tolerance must be a share, from 0 to 1";
    if (!within(desc->size, 0, FLT_MAX))
        return "the character's size is negative or not a finite number";
    if (!within(desc->scale, 0, FLT_MAX))
        return "vat_recorder_desc.scale must be finite and positive";
    if (desc->max_texture_size && desc->max_texture_size < VAT_MIN_TEXTURE_SIZE)
        return "vat_recorder_desc.max_texture_size must be at least 2048";
    if (desc->encoding == VAT_ENCODING_SPLIT && vat_kind_of_mode(desc->mode).is_3d)
        return "split-xy-rg cannot hold 3D; use VAT_ENCODING_PACKED";
    if (desc->encoding == VAT_ENCODING_SPLIT && desc->skin_count > 1)
        return "split-xy-rg cannot hold several skins; use VAT_ENCODING_PACKED";
    return within(desc->bone_count, 0, VAT_MAX_BONES) ? vat_find_skeleton_fault(desc) : NULL;
}

static void copy_desc(vat_recorder *recorder, const vat_recorder_desc *given) {
    vat_recorder_desc *desc = &recorder->desc;
    *desc = *given;
    recorder->kind = vat_kind_of_mode(given->mode);
    recorder->limits = vat_recorder_limits(given->limits);
    desc->limits = given->limits ? &recorder->limits : NULL;
    desc->tolerance = given->tolerance > 0 ? given->tolerance : 0.0025;
    desc->scale = given->scale > 0 ? given->scale : 1;
    desc->size *= desc->scale;
    desc->skin_count = given->skin_count ? given->skin_count : 1;
    const char **names =
        vat_recorder_allocate(recorder, &recorder->arena, (size_t)desc->skin_count, sizeof *names);
    for (int i = 0; names && i < desc->skin_count; i++)
        names[i] = vat_copy_text(recorder, given->skin_count ? given->skin_names[i] : "default");
    desc->skin_names = names;
    vat_copy_pieces(recorder);
    desc->skeleton = NULL;
    if (given->skeleton)
        vat_copy_skeleton(recorder, given->skeleton);
}

vat_recorder *vat_create_recorder(const vat_recorder_desc *desc, vat_error *error) {
    const vat_recorder_desc defaults = {0};
    desc = desc ? desc : &defaults;
    const char *fault = find_fault(desc);
    if (fault)
        vat_fail(error, VAT_ERROR_ARGUMENT, "%s", fault);
    if (fault || !check_counts(desc, error) || !vat_check_allocator(&desc->allocator, error))
        return NULL;
    vat_recorder *recorder = vat_allocate(&desc->allocator, 1, sizeof *recorder);
    if (recorder) {
        recorder->arena.allocator = desc->allocator;
        copy_desc(recorder, desc);
    }
    for (int i = 0; vat_recorder_ok(recorder) && recorder->kind.is_skinned && i < desc->bone_count;
         i++)
        vat_add_channel(recorder, VAT_CHANNEL_BONE, NULL);
    if (vat_recorder_ok(recorder))
        return recorder;
    if (recorder)
        vat_fail(error, recorder->error.code, "%s", recorder->error.message);
    else
        vat_fail(error, VAT_ERROR_MEMORY, "out of memory");
    vat_destroy_recorder(recorder);
    return NULL;
}

void vat_destroy_recorder(vat_recorder *recorder) {
    if (!recorder)
        return;
    vat_allocator allocator = recorder->arena.allocator;
    vat_close_clip(recorder);
    vat_free_asset(recorder->baked);
    vat_release(&allocator, recorder->pages.items);
    vat_release(&allocator, recorder->channels.items);
    vat_release(&allocator, recorder->clips.items);
    vat_release_runs(&recorder->orders, &allocator);
    vat_release_runs(&recorder->skeleton.keys, &allocator);
    vat_release_arena(&recorder->arena);
    vat_release(&allocator, recorder);
}

const vat_error *vat_get_recorder_error(const vat_recorder *recorder) {
    static const vat_error missing = {VAT_ERROR_ARGUMENT, "the recorder is NULL"};
    return recorder ? &recorder->error : &missing;
}

const vat_clip_report *vat_get_clip_report(const vat_recorder *recorder, int clip) {
    if (!recorder || clip < 0 || (size_t)clip + (recorder->open != NULL) >= recorder->clips.count)
        return NULL;
    return &recorder->clips.items[clip].report;
}
