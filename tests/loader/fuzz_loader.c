// A libFuzzer target for the loader: each input is refused with a reason, or loads and plays.
//
// An input is the four files, parted by FUZZ_MARK. Data that is not a PNG is taken as a byte of
// width and then bare pixels, so that the fuzzer can change them without inflating.
#include "fuzz_loader.h"
#include "exercise.h"
#include "png.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

// A copy of exactly its size, so that ASan sees any read past it.
static vat_file take_file(const char *name, const uint8_t **data, size_t *size) {
    size_t mark = strlen(FUZZ_MARK), length = 0;
    while (length < *size && (*size - length < mark || (*data)[length] != *FUZZ_MARK ||
                              memcmp(*data + length, FUZZ_MARK, mark) != 0))
        length++;
    vat_file file = {name, memcpy(test_memory(length + !length), *data, length), length};
    length += length < *size ? mark : 0;
    *data += length;
    *size -= length;
    return file;
}

static void wrap_pixels(vat_file *file) {
    uint8_t *bytes = (uint8_t *)file->data;
    if (file->size < 2 || bytes[0] == 0x89 || bytes[0] == 0 || file->size <= 4u * bytes[0])
        return;
    file->data = png_encode((png_image){bytes + 1, bytes[0], (int)(file->size - 1) / 4 / bytes[0]},
                            (png_style){0}, &file->size);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"vat.json", "vat.mesh.json", "vat-data.png",
                                        "vat-atlas-0.png"};
    vat_file files[4];
    for (int i = 0; i < 4; i++)
        files[i] = take_file(names[i], &data, &size);
    wrap_pixels(&files[2]);
    vat_error error = {0};
    vat_asset *asset = vat_load_asset(
        &(vat_asset_desc){.files = files, .file_count = 4, .limits.memory_bytes = 32 << 20},
        &error);
    for (int i = 0; i < 4; i++)
        free((void *)files[i].data);
    if (asset)
        exercise_asset(asset);
    else if (error.code == VAT_OK || !*error.message)
        abort();
    return 0;
}
