// make_loader_seeds FOLDER: writes the frozen assets as inputs for fuzz_loader.
#include "bundle.h"
#include "fuzz_loader.h"

#include <stdio.h>
#include <stdlib.h>

static void write_seed(const char *folder, int kind, bool bare) {
    bundle b = bundle_open(bundle_kinds[kind]);
    bundle_drop_checksum(&b);
    for (int file = MANIFEST; file <= MESH; file++)
        bundle_set_json(&b, file, bundle_json(&b, file));
    if (!bare)
        bundle_set_image(&b, DATA, bundle_image(&b, DATA), (png_style){(png_form)kind, kind % 2});
    png_image data = bundle_image(&b, DATA);
    FILE *seed = fopen(test_join(folder, (char[]){(char)('a' + 2 * kind + bare), '\0'}).text, "wb");
    if (!seed)
        test_abort("%s cannot be written", folder);
    for (int file = 0; file < BUNDLE_FILES; file++) {
        if (file == DATA && bare) {
            fputc(data.width, seed);
            fwrite(data.pixels, 4, (size_t)data.width * (size_t)data.height, seed);
        } else {
            fwrite(b.files[file].data, 1, b.files[file].size, seed);
        }
        fputs(FUZZ_MARK, seed);
    }
    fclose(seed);
    free(data.pixels);
    bundle_close(&b);
}

int main(int argc, char **argv) {
    for (int i = 0; argc == 2 && i < 2 * BUNDLE_KINDS; i++)
        write_seed(argv[1], i / 2, i % 2);
    return argc == 2 ? 0 : 2;
}
