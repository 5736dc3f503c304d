#include "bundle.h"

#include "exercise.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const bundle_kinds[] = {"packed", "split", "vertex", "bone"};

bundle bundle_open(const char *kind) {
    return bundle_open_folder(test_join(TEST_FROZEN, kind).text);
}

bundle bundle_open_folder(const char *folder) {
    bundle b = {{{"vat.json"}, {"vat.mesh.json"}, {"vat-data.png"}, {"vat-atlas-0.png"}}};
    for (vat_file *file = b.files; file < b.files + BUNDLE_FILES; file++)
        file->data = test_read_file(test_join(folder, file->name).text, &file->size);
    return b;
}

void bundle_close(bundle *b) {
    for (int file = 0; file < BUNDLE_FILES; file++)
        bundle_set(b, file, NULL, 0);
}

void bundle_set(bundle *b, int file, void *data, size_t size) {
    free((void *)b->files[file].data);
    b->files[file].data = data;
    b->files[file].size = size;
}

void bundle_edit(bundle *b, int file, const char *old, const char *replacement) {
    const char *text = b->files[file].data, *found = strstr(text, old);
    if (!found)
        test_abort("%s has no %s", b->files[file].name, old);
    size_t size = strlen(text) - strlen(old) + strlen(replacement);
    char *edited = test_memory(size + 1);
    snprintf(edited, size + 1, "%.*s%s%s", (int)(found - text), text, replacement,
             found + strlen(old));
    bundle_set(b, file, edited, size);
}

cJSON *bundle_json(const bundle *b, int file) {
    return cJSON_Parse(b->files[file].data);
}

void bundle_set_json(bundle *b, int file, cJSON *json) {
    char *text = cJSON_PrintUnformatted(json);
    bundle_set(b, file, text, strlen(text));
    cJSON_Delete(json);
}

png_image bundle_image(const bundle *b, int file) {
    return png_decode(b->files[file].data, b->files[file].size);
}

void bundle_set_image(bundle *b, int file, png_image image, png_style style) {
    size_t size;
    uint8_t *data = png_encode(image, style, &size);
    bundle_set(b, file, data, size);
    free(image.pixels);
}

void bundle_drop_checksum(bundle *b) {
    bundle_edit(b, MANIFEST, "\"checksum\"", "\"x\"");
}

vat_asset *bundle_load(const bundle *b, vat_asset_desc desc, vat_error *error) {
    desc.files = b->files;
    desc.file_count = BUNDLE_FILES;
    return vat_load_asset(&desc, error);
}

void assert_load_survives_any_allocation(const char *folder) {
    vat_asset *asset = NULL;
    for (test_heap heap = {.fail_at = 1}; !asset; heap = (test_heap){.fail_at = heap.fail_at + 1}) {
        vat_error error;
        asset =
            vat_load_asset(&(vat_asset_desc){folder, .allocator = test_allocator(&heap)}, &error);
        if (!asset)
            assert_error(&error, VAT_ERROR_MEMORY, "out of memory");
        vat_free_asset(asset);
        assert_int_equal(heap.live_blocks, 0);
    }
}

void assert_mesh_edits_refused(const char *folder, const char *const cases[][3], int count) {
    for (int i = 0; i < count; i++) {
        bundle b = bundle_open_folder(folder);
        vat_error error;
        bundle_edit(&b, MESH, cases[i][0], cases[i][1]);
        assert_null(bundle_load(&b, (vat_asset_desc){0}, &error));
        assert_error(&error, VAT_ERROR_FORMAT, cases[i][2]);
        assert_contains(error.message, "vat.mesh.json");
        bundle_close(&b);
    }
}

bool bundle_scramble_and_play(bundle b, test_random *random, int bytes) {
    png_image data = bundle_image(&b, DATA);
    for (int i = 0; i < bytes; i++)
        data.pixels[test_random_below(random, 4 * data.width * data.height)] =
            (uint8_t)test_random_bits(random);
    bundle_set_image(&b, DATA, data, (png_style){0});
    bundle_drop_checksum(&b);
    vat_asset *asset = bundle_load(&b, (vat_asset_desc){0}, NULL);
    bool played = asset && exercise_asset(asset);
    bundle_close(&b);
    return played;
}
