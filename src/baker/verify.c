// Loads the finished files from memory, as a game will, before they replace anything.
#include "builder.h"

enum {
    TABLE_TEXEL_BYTES = 16,
    LARGEST_TEXTURE = 16384, // of the desktop GLs
};

static vat_asset *load(const vat_asset_builder *builder, vat_limits limits, vat_error *error) {
    return vat_load_asset(&(vat_asset_desc){.files = builder->files,
                                            .file_count = builder->file_count,
                                            .limits = limits,
                                            .allocator = builder->arena.allocator},
                          error);
}

// A GL holds any data PNG, in layers. But the tables that locate each clip's tracks in it are one
// texture, whose height the GL limits.
static bool check_tables(const vat_asset_builder *builder, const vat_asset *asset) {
    vat_recorder *recorder = builder->recorder;
    const vat_recorder_desc *desc = &recorder->desc;
    double table_bytes =
        (double)vat_get_asset_info(asset)->data_bytes - 4.0 * builder->columns * builder->rows;
    int rows = (int)ceil(table_bytes / (TABLE_TEXEL_BYTES * VAT_MIN_TEXTURE_SIZE));
    int limit = desc->max_texture_size ? desc->max_texture_size : LARGEST_TEXTURE;
    if (rows > limit && desc->limits)
        return vat_fail_recorder(recorder, VAT_ERROR_LIMIT,
                                 "so many parts, clips and skins need a texture of %d rows, and "
                                 "the limit is %d; bake fewer clips or fewer skins",
                                 rows, limit);
    if (rows > (desc->max_texture_size ? limit : VAT_MIN_TEXTURE_SIZE))
        vat_warn(desc->log, desc->log_user,
                 "so many parts, clips and skins need a texture of %d rows, which not every GL "
                 "holds; for those, bake fewer clips or fewer skins",
                 rows);
    return true;
}

bool vat_verify_asset(vat_asset_builder *builder) {
    vat_recorder *recorder = builder->recorder;
    const vat_recorder_desc *desc = &recorder->desc;
    vat_error error = {0};
    builder->asset = load(builder, desc->limits ? *desc->limits : (vat_limits){0}, &error);
    if (!builder->asset && error.code == VAT_ERROR_LIMIT && !desc->limits) {
        vat_warn(desc->log, desc->log_user, "the asset loads only with higher limits: %s",
                 error.message);
        builder->asset = load(builder, recorder->limits, &error);
    }
    if (builder->asset)
        return check_tables(builder, builder->asset);
    if (error.code == VAT_ERROR_MEMORY)
        return vat_out_of_memory(recorder);
    // A library built without 3D can bake it, but cannot load it.
    if (!VAT_3D && recorder->kind.is_3d && error.code == VAT_ERROR_UNSUPPORTED)
        return true;
    return vat_fail_recorder(
        recorder, error.code, "the asset would not load: %.380s%s", error.message,
        error.code == VAT_ERROR_LIMIT ? "; simplify the model, or bake fewer clips" : "");
}
