// make_loader_seeds FOLDER: writes the frozen assets, and some with a skeleton, a wardrobe,
// materials or levels, as inputs for fuzz_loader.
#include "arm.h"
#include "bundle.h"
#include "doll.h"
#include "fuzz_loader.h"
#include "lantern.h"
#include "tiles.h"

#include <stdio.h>
#include <stdlib.h>

static void write_seed(const char *folder, bundle b, int kind, bool bare) {
    bundle_drop_checksum(&b);
    for (int file = MANIFEST; file <= MESH; file++)
        bundle_set_json(&b, file, bundle_json(&b, file));
    if (!bare)
        bundle_set_image(&b, DATA, bundle_image(&b, DATA),
                         (png_style){(png_form)(kind % 4), kind % 2});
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
        write_seed(argv[1], bundle_open(bundle_kinds[i / 2]), i / 2, i % 2);
    for (int kind = 0; argc == 2 && kind < ARM_KINDS; kind++) {
        test_path arm = test_folder();
        test_bake_arm((test_arm_kind)kind, arm.text);
        write_seed(argv[1], bundle_open_folder(arm.text), BUNDLE_KINDS + kind, true);
    }
    if (argc == 2) {
        test_character doll = test_doll(VAT_MODE_2D);
        test_path folder = test_folder();
        test_bake(&doll, folder.text);
        write_seed(argv[1], bundle_open_folder(folder.text), BUNDLE_KINDS + ARM_KINDS, true);
    }
    if (argc == 2 && TEST_3D) {
        test_path folder = test_folder();
        test_bake_lantern(folder.text);
        write_seed(argv[1], bundle_open_folder(folder.text), BUNDLE_KINDS + ARM_KINDS + 1, true);
    }
    for (int has_bones = 0; argc == 2 && TEST_3D && has_bones < 2; has_bones++) {
        test_path folder = test_folder();
        test_bake_tiles((test_tiles){{{0xFF0000FF}}, true, has_bones}, folder.text);
        write_seed(argv[1], bundle_open_folder(folder.text),
                   BUNDLE_KINDS + ARM_KINDS + 2 + has_bones, true);
    }
    return argc == 2 ? 0 : 2;
}
