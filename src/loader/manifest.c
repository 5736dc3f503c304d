// vat.json, apart from its clips.
#include "loader.h"

#include <limits.h>

static const char *const known_features[] = {
#if VAT_3D
    "3d", "bones",
#endif
    "bones-2d", "wardrobe", NULL};

static bool check_identity(vat_loader *loader, const cJSON *root) {
    const char *format = cJSON_GetStringValue(vat_json_find(root, "format"));
    if (!format || strcmp(format, VAT_FORMAT_NAME) != 0)
        return vat_stop(loader, VAT_ERROR_UNSUPPORTED,
                        "was not written by libvat; bake the source again with `vat bake`");
    int version = vat_json_int(loader, root, "version", 1, INT_MAX);
    if (version > VAT_FORMAT_VERSION)
        return vat_stop(loader, VAT_ERROR_UNSUPPORTED,
                        "has format version %d, and this libvat reads up to %d; update libvat",
                        version, VAT_FORMAT_VERSION);
    int count;
    const cJSON *features =
        vat_json_find(root, "requires") ? vat_json_array(loader, root, "requires", &count) : NULL;
    const cJSON *feature;
    cJSON_ArrayForEach(feature, features) {
        const char *name = vat_json_text(loader, feature, "requires");
        if (vat_find_name(known_features, name) < 0)
            return vat_stop(loader, VAT_ERROR_UNSUPPORTED,
                            "requires the feature \"%s\", which this build of libvat lacks", name);
    }
    return vat_loading(loader);
}

const char *const *vat_read_names(vat_loader *loader, const cJSON *root, const char *key, int most,
                                  int *count) {
    *count = 0;
    const cJSON *array = vat_json_find(root, key) ? vat_json_array(loader, root, key, count) : NULL;
    if (*count > most)
        vat_refuse(loader, "\"%s\" has %d names, and may have %d", key, *count, most);
    const char **names = vat_keep(loader, *count + 1, sizeof *names);
    const cJSON *item = array ? array->child : NULL;
    for (int i = 0; names && item; i++, item = item->next)
        names[i] = vat_json_text(loader, item, key);
    return names;
}

// No separator and no drive, so the file lies in the asset's folder on every platform.
static bool is_plain_file_name(const char *name) {
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ' || strchr("/\\:", *c))
            return false;
    return name[strspn(name, ". ")] != '\0';
}

static void read_page(vat_loader *loader, const cJSON *object, vat_page_info *page) {
    page->file = vat_json_text(loader, vat_json_find(object, "file"), "file");
    if (!is_plain_file_name(page->file))
        vat_refuse(loader, "the page \"%s\" must be a plain file name in the asset's folder",
                   page->file);
    page->width = vat_json_int(loader, object, "width", 1, INT_MAX);
    page->height = vat_json_int(loader, object, "height", 1, INT_MAX);
    vat_within(loader, page->width > page->height ? page->width : page->height,
               loader->limits.image_side, "pixels along a page", "image_side");
    page->nearest = vat_json_choice(loader, object, "filter", vat_filter_names, 0);
    page->wrap[0] = (vat_wrap)vat_json_choice(loader, object, "wrapU", vat_wrap_names, 0);
    page->wrap[1] = (vat_wrap)vat_json_choice(loader, object, "wrapV", vat_wrap_names, 0);
    page->mip_levels = vat_json_int_or(loader, object, "mipLevels", 0, 31, 0);
    loader->asset->info.atlas_bytes += (size_t)page->width * (size_t)page->height * 4;
}

static void read_pages(vat_loader *loader, const cJSON *root) {
    vat_asset *asset = loader->asset;
    bool straight = vat_json_choice(loader, root, "alphaMode", vat_alpha_names, -1);
    int count;
    const cJSON *pages = vat_json_array(loader, root, "pages", &count), *object;
    if (count < 1 || count > VAT_MAX_PAGES) {
        vat_refuse(loader, "has %d pages, and must have 1 to %d", count, VAT_MAX_PAGES);
        return;
    }
    cJSON_ArrayForEach(object, pages) {
        vat_page_info *page = &asset->pages[asset->info.page_count++];
        page->straight_alpha = straight;
        read_page(loader, object, page);
    }
}

static void read_split_rows(vat_loader *loader, const cJSON *object) {
    vat_layout *layout = &loader->layout;
    const vat_asset_info *info = &loader->asset->info;
    if (loader->asset->kind.is_3d || info->skin_count > 1 || info->socket_count > 0 ||
        info->has_root_motion)
        vat_refuse(loader, "the encoding split-xy-rg holds plain 2D only: no 3D, skins or sockets");
    vat_json_int(loader, object, "rowsPerFrame", VAT_SPLIT_ROWS, VAT_SPLIT_ROWS);
    static const char *const keys[] = {"positionXRowStart", "positionYRowStart", "colorRowStart"};
    int *starts[] = {&layout->x_row, &layout->y_row, &layout->color_row};
    unsigned bands = 0;
    for (int i = 0; i < VAT_SPLIT_ROWS; i++) {
        *starts[i] = vat_json_int(loader, object, keys[i], 0, 2 * layout->vertex_rows);
        if (*starts[i] % layout->vertex_rows == 0)
            bands |= 1u << (*starts[i] / layout->vertex_rows);
    }
    if (bands != 7)
        vat_refuse(loader, "the rows of X, Y and colour overlap; each is \"vertexRows\" high");
}

static void read_layout(vat_loader *loader, const cJSON *root) {
    vat_layout *layout = &loader->layout;
    const cJSON *object = vat_json_object(loader, root, "layout");
    layout->split = vat_json_choice(loader, object, "encoding", vat_encoding_names, -1);
    layout->columns = vat_json_int(loader, object, "columns", 1, INT_MAX);
    layout->rows = vat_json_int(loader, object, "rows", 1, INT_MAX);
    vat_within(loader, layout->columns, loader->limits.image_side, "columns", "image_side");
    int ids = vat_json_int(loader, object, "vertexCount", 1, VAT_MAX_VERTICES);
    vat_within(loader, ids, loader->limits.vertices, "vertices", "vertices");
    loader->asset->id_count = (uint32_t)ids;
    layout->vertex_rows = vat_json_int(loader, object, "vertexRows", 1, VAT_MAX_VERTICES);
    if (layout->vertex_rows != (ids - 1) / layout->columns + 1)
        vat_refuse(loader, "%d vertices in %d columns do not make \"vertexRows\" %d", ids,
                   layout->columns, layout->vertex_rows);
    const cJSON *checksum = vat_json_find(object, "checksum");
    layout->has_checksum = checksum != NULL;
    if (checksum)
        layout->checksum = (uint32_t)vat_json_whole(loader, checksum, "checksum", 0, UINT32_MAX);
    if (layout->split)
        read_split_rows(loader, object);
}

bool vat_read_manifest(vat_loader *loader, const cJSON *root) {
    static const char *const one_skin[] = {"default", NULL};
    if (!check_identity(loader, root))
        return false;
    vat_asset_info *info = &loader->asset->info;
    info->mode = (vat_mode)vat_json_choice(loader, root, "mode", vat_mode_names, VAT_MODE_2D);
    loader->asset->kind = vat_kind_of_mode(info->mode);
    if (loader->asset->kind.is_3d && !VAT_3D)
        vat_stop(loader, VAT_ERROR_UNSUPPORTED, "is 3D, which this build of libvat lacks");
    if (loader->asset->kind.is_skinned)
        loader->asset->bone_count =
            (uint32_t)vat_json_int(loader, root, "boneCount", 1, VAT_MAX_BONES);
    info->skin_names = vat_read_names(loader, root, "skins", VAT_MAX_SKINS, &info->skin_count);
    if (info->skin_count == 0) {
        info->skin_names = one_skin;
        info->skin_count = 1;
    }
    info->socket_names =
        vat_read_names(loader, root, "sockets", VAT_MAX_SOCKETS, &info->socket_count);
    info->event_names = vat_read_names(loader, root, "eventNames", INT_MAX - 1, &info->event_count);
    info->has_root_motion = vat_json_flag(loader, root, "rootMotion");
    read_pages(loader, root);
    read_layout(loader, root);
    return vat_loading(loader);
}
