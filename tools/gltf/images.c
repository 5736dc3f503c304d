// Finds, reads and decodes the images of the textures.
#include "accessor.h"
#include "files.h"
#include "image.h"
#include "model.h"

#include <stdlib.h>
#include <string.h>

// WebP is the fallback here, as a plain image beside it is usually the original.
int gltf_texture_image(const gltf_texture *texture) {
    return texture->image != -1 ? texture->image : texture->webp_image;
}

bool gltf_decode_image(gltf_context *context, model_image *image) {
    if (image->pixels)
        return true;
    decoded_image decoded = {0};
    vat_error error = {0};
    if (!image_decode(image->bytes.items, image->bytes.count, image->name, &decoded, &error))
        return gltf_fail(context, error.code, "%s", error.message);
    size_t count = (size_t)decoded.width * (size_t)decoded.height;
    uint8_t *pixels = gltf_allocate(context, count, 4);
    if (pixels)
        image->pixels = memcpy(pixels, decoded.pixels, 4 * count);
    image->width = decoded.width;
    image->height = decoded.height;
    free(decoded.pixels);
    return pixels != NULL;
}

// A model is still of use without a map.
static void do_without(gltf_context *context, model_image *image, bool is_map, vat_result code,
                       const char *cause) {
    image->is_left_out = is_map;
    if (cause && is_map)
        gltf_warn(context, "a map is left out, because %s", cause);
    else if (cause)
        gltf_add_obstacle(context, code, "%s", cause);
}

static void check_format(gltf_context *context, model_image *image, bool is_map) {
    image_format format = image_identify(image->bytes.items, image->bytes.count);
    if (format == IMAGE_UNKNOWN)
        do_without(context, image, is_map, VAT_ERROR_FORMAT,
                   gltf_print(context, "%s is not a PNG, JPEG or WebP file", image->name));
    // Decoding only the signature tells whether this build has the library.
    decoded_image decoded = {0};
    vat_error error = {0};
    if (format == IMAGE_WEBP &&
        !image_decode(image->bytes.items, sizeof "RIFF....WEBP" - 1, image->name, &decoded,
                      &error) &&
        error.code == VAT_ERROR_UNSUPPORTED)
        do_without(context, image, is_map, error.code, error.message);
}

static bool load_image(gltf_model *model, size_t index, bool is_map) {
    gltf_context *context = model->context;
    const gltf_image *source = &model->document->images.items[index];
    model_image *image = &model->images[index];
    if (image->name)
        return true;
    *image =
        (model_image){source->name, source->bytes, source->pixels, source->width, source->height};
    if (image->pixels)
        return true;
    if (!image->name && source->uri && strncmp(source->uri, "data:", 5) != 0)
        image->name = source->uri;
    else if (!image->name)
        image->name = gltf_print(context, "image %zu", index);
    if (!image->name)
        return false;
    // A view's buffer may be the one that an obstacle is about.
    if (source->view != -1 && context->obstacles)
        return true;
    if (source->view != -1 &&
        !gltf_read_view(context, model->document, image->name, source->view, &image->bytes))
        return false;
    bool is_named = source->view == -1 && source->uri && !image->bytes.items;
    if (is_named && is_map && gltf_image_is_missing(context, source->uri))
        do_without(context, image, is_map, VAT_ERROR_FILE,
                   gltf_print(context, "its image \"%s\" is missing", source->uri));
    else if (is_named)
        gltf_read_uri(context, "image", source->uri, &image->bytes);
    if (image->bytes.items || !source->uri)
        check_format(context, image, is_map);
    return context->error.code == VAT_OK;
}

static bool is_required(const gltf_document *document, const char *extension) {
    for (size_t i = 0; i < document->required.count; i++)
        if (strcmp(document->required.items[i].name, extension) == 0)
            return true;
    return false;
}

// An index that is out of range is left for the reader of the material to report.
static bool load_texture(gltf_model *model, int material, gltf_map_kind kind) {
    const gltf_document *document = model->document;
    if ((size_t)material >= document->materials.count ||
        !gltf_wants_map(model, &document->materials.items[material], kind))
        return true;
    int index = document->materials.items[material].maps[kind].texture;
    if ((size_t)index >= document->textures.count)
        return true;
    const gltf_texture *texture = &document->textures.items[index];
    int image = gltf_texture_image(texture);
    bool is_map = kind != GLTF_MAP_COLOR;
    if (image == -1 && !is_map && texture->other_format &&
        is_required(document, texture->other_format))
        gltf_add_obstacle(model->context, VAT_ERROR_UNSUPPORTED,
                          "its colour textures require the extension %s, which is not supported; "
                          "export them as PNG, JPEG or WebP",
                          texture->other_format);
    return (size_t)image >= document->images.count || load_image(model, (size_t)image, is_map);
}

static bool load_textures(gltf_model *model, gltf_map_kind kind) {
    const gltf_document *document = model->document;
    for (size_t node = 0; node < model->node_count; node++) {
        int index = document->nodes.items[node].mesh;
        if (index == -1 || !model->nodes[node].in_scene)
            continue;
        const gltf_mesh *mesh = &document->meshes.items[index];
        for (size_t i = 0; i < mesh->primitives.count; i++) {
            const gltf_primitive *primitive = &mesh->primitives.items[i];
            if (primitive->mode >= GLTF_TRIANGLES &&
                !load_texture(model, primitive->material, kind))
                return false;
        }
    }
    return true;
}

// The colours come first, so that an image which is a map too must be there.
bool gltf_load_images(gltf_model *model) {
    model->images =
        gltf_allocate(model->context, model->document->images.count, sizeof *model->images);
    bool loaded = model->images != NULL;
    for (gltf_map_kind kind = GLTF_MAP_COLOR; loaded && kind < GLTF_MAP_KINDS; kind++)
        loaded = load_textures(model, kind);
    return loaded;
}
