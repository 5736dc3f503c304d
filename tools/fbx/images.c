// Finds a texture's image. FBX embeds it, or names it by its path on the artist's machine.
#include "files.h"
#include "image.h"
#include "platform.h"
#include "reader.h"
#include "text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// FBX files also come with TGA and BMP images, which nothing else here does.
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_MAX_DIMENSIONS IMAGE_LONGEST_SIDE
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

static const char *base_name(const char *path) {
    for (const char *at = path; *at; at++)
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    return path;
}

static size_t stem_length(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot - name) : strlen(name);
}

static bool has_image_extension(const char *name) {
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
        if (reads_alike(name + stem_length(name), extensions[i]))
            return true;
    return false;
}

// 0 for another image. Windows ignores case, and artists name a .psd where games ship a .png.
static int likeness(const char *name, const char *wanted) {
    size_t length = stem_length(wanted);
    if (!has_image_extension(name) || stem_length(name) != length ||
        !starts_alike(name, wanted, length))
        return 0;
    return 1 + reads_alike(name, wanted) + (strcmp(name, wanted) == 0);
}

// The path of the folder's most alike file, whatever the order of its listing; or NULL.
static const char *search_folder(gltf_context *context, const char *folder, const char *wanted) {
    folder_listing *listing = folder ? platform_open_listing(folder) : NULL;
    if (!listing)
        return NULL;
    const char *best = NULL;
    int most = 0;
    for (const char *name; (name = platform_next_name(listing));) {
        int score = likeness(name, wanted);
        if (score > most || (best && score == most && strcmp(name, base_name(best)) < 0)) {
            best = gltf_print(context, "%s/%s", folder, name);
            most = score;
        }
    }
    platform_close_listing(listing);
    return best;
}

static const char *find_file(gltf_context *context, const char *path) {
    const char *name = base_name(path);
    const char *source = base_name(context->path);
    const char *unpacked = gltf_print(context, "%.*s.fbm", (int)stem_length(source), source);
    char *given = gltf_print(context, "%s", path);
    if (!unpacked || !given)
        return NULL;
    for (char *at = given; (at = strchr(at, '\\'));)
        *at = '/';
    const char *found = search_folder(context, context->image_folder, name);
    const char *exact = gltf_path_beside(context, given);
    if (!found && has_image_extension(name) && gltf_is_file(exact))
        found = exact;
    const char *const folders[] = {".", unpacked, "textures", "Textures"};
    for (size_t i = 0; !found && i < sizeof folders / sizeof *folders; i++)
        found = search_folder(context, gltf_path_beside(context, folders[i]), name);
    return found;
}

const char *fbx_guess_image(gltf_context *context, const char *material) {
    const char *source = base_name(context->path);
    int length = (int)stem_length(source);
    const char *const names[] = {
        gltf_print(context, "%.*s_%s.png", length, source, material),
        gltf_print(context, "%s.png", material),
        gltf_print(context, "%.*s.png", length, source),
    };
    for (size_t i = 0; i < sizeof names / sizeof *names && names[i]; i++) {
        const char *found = search_folder(context, context->image_folder, names[i]);
        if (found) {
            gltf_warn(context, "its material \"%s\" names no texture, and is given %s", material,
                      found);
            return found;
        }
    }
    return NULL;
}

// assimp names an embedded image by its index, after a star, or by its file's name.
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *path) {
    unsigned long index = path[0] == '*' ? strtoul(path + 1, NULL, 10) : ULONG_MAX;
    for (unsigned i = 0; index == ULONG_MAX && i < scene->mNumTextures; i++)
        if (strcmp(scene->mTextures[i]->mFilename.data, path) == 0)
            index = i;
    for (unsigned i = 0; index == ULONG_MAX && i < scene->mNumTextures; i++)
        if (strcmp(base_name(scene->mTextures[i]->mFilename.data), base_name(path)) == 0)
            index = i;
    // A height of 0 means that the texture is a file, of `mWidth` bytes.
    return index < scene->mNumTextures && scene->mTextures[index]->mHeight == 0
               ? scene->mTextures[index]
               : NULL;
}

static const uint8_t *keep(gltf_context *context, const void *bytes, size_t size) {
    void *copy = gltf_allocate(context, size, 1);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static bool decode_bitmap(gltf_context *context, gltf_image *image) {
    uint8_t *pixels = stbi_load_from_memory(image->bytes.items, (int)image->bytes.count,
                                            &image->width, &image->height, NULL, 4);
    if (pixels)
        image->pixels = keep(context, pixels, 4 * (size_t)image->width * (size_t)image->height);
    else
        gltf_warn(context,
                  "its image \"%s\" is not a whole PNG, JPEG, WebP, TGA or BMP file, so "
                  "its material is baked without it",
                  image->name);
    stbi_image_free(pixels);
    image->bytes = (gltf_bytes){0};
    return image->pixels != NULL;
}

// Games often assign their textures in the engine, so a missing one is only a note.
static bool load_image(fbx_reader *reader, gltf_image *image) {
    gltf_context *context = reader->context;
    const struct aiTexture *embedded = find_embedded(reader->scene, image->uri);
    const char *file = embedded ? NULL : find_file(context, image->uri);
    if (embedded)
        image->bytes =
            (gltf_bytes){keep(context, embedded->pcData, embedded->mWidth), embedded->mWidth};
    else if (file)
        gltf_read_named_file(context, file, &image->bytes);
    else
        gltf_warn(context,
                  "its image \"%s\" is missing, so its material is baked without it; put "
                  "it beside the file, or give its folder with --images",
                  image->name);
    return image->bytes.items &&
           (image_identify(image->bytes.items, image->bytes.count) != IMAGE_UNKNOWN ||
            decode_bitmap(context, image));
}

static int find_known(const gltf_document *document, const char *path) {
    for (size_t i = 0; i < document->images.count; i++)
        if (strcmp(document->images.items[i].uri, path) == 0)
            return (int)i;
    return -1;
}

int fbx_find_image(fbx_reader *reader, const char *path) {
    gltf_document *document = reader->document;
    int known = find_known(document, path);
    if (known != -1)
        return known;
    gltf_image image = {.uri = gltf_print(reader->context, "%s", path), .view = -1};
    if (!image.uri || !*base_name(path))
        return -1;
    image.name = base_name(image.uri);
    if (!load_image(reader, &image))
        return -1;
    document->images.items[document->images.count] = image;
    return (int)document->images.count++;
}

static bool decode_image(gltf_context *context, gltf_image *image) {
    decoded_image decoded = {0};
    vat_error error = {0};
    if (image->pixels)
        return true;
    if (!image_decode(image->bytes.items, image->bytes.count, image->name, &decoded, &error)) {
        gltf_warn(context, "a map is left out, because %s", error.message);
        return false;
    }
    image->pixels =
        keep(context, decoded.pixels, 4 * (size_t)decoded.width * (size_t)decoded.height);
    image->width = decoded.width;
    image->height = decoded.height;
    free(decoded.pixels);
    return image->pixels != NULL;
}

// Where the sizes differ, it takes the nearest texel.
static void copy_channel(const gltf_image *from, size_t channel, uint8_t *to, size_t width,
                         size_t height) {
    for (size_t y = 0; y < height; y++) {
        const uint8_t *row =
            from->pixels + 4 * (y * (size_t)from->height / height) * (size_t)from->width;
        for (size_t x = 0; x < width; x++)
            to[4 * (y * width + x) + channel] =
                row[4 * (x * (size_t)from->width / width) + channel];
    }
}

int fbx_merge_images(fbx_reader *reader, int green, int blue) {
    gltf_document *document = reader->document;
    gltf_image merged = {gltf_print(reader->context, "merged %d and %d", green, blue), -1,
                         "metallic-roughness"};
    if (!merged.uri || (green == -1 && blue == -1))
        return -1;
    int known = find_known(document, merged.uri);
    if (known != -1)
        return known;
    const int sources[] = {green, blue};
    for (int i = 0; i < 2; i++) {
        if (sources[i] == -1)
            continue;
        gltf_image *source = &document->images.items[sources[i]];
        if (!decode_image(reader->context, source))
            return -1;
        merged.width = source->width > merged.width ? source->width : merged.width;
        merged.height = source->height > merged.height ? source->height : merged.height;
    }
    size_t width = (size_t)merged.width, height = (size_t)merged.height;
    uint8_t *pixels = gltf_allocate(reader->context, width * height, 4);
    if (!pixels)
        return -1;
    merged.pixels = memset(pixels, UINT8_MAX, 4 * width * height);
    for (size_t i = 0; i < 2; i++)
        if (sources[i] != -1)
            copy_channel(&document->images.items[sources[i]], 1 + i, pixels, width, height);
    document->images.items[document->images.count] = merged;
    return (int)document->images.count++;
}
