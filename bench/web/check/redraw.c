// vat-check-redraw FOLDER: bakes the specimens into FOLDER, and draws the reference pictures there.
// scripts/redraw-check runs it.
#include "check.h"
#include "host.h"
#include "output.h"
#include "specimens.h"

#include <stb_image_write.h>
#include <stdlib.h>

static bool redraw(const check_setup *setup, int feature) {
    const char *name = check_feature_name(feature);
    char path[CHECK_PATH_BYTES];
    check_picture picture;
    check_result result = check_draw(setup, feature, &picture);
    if (!result.passed || *result.detail)
        return !report_failure("%s: %s", name, result.detail);
    check_picture_path(setup->data, name, path);
    return stbi_write_png(path, CHECK_SIDE, CHECK_SIDE, 4, picture.at, 0) ||
           !report_failure("%s cannot be written", path);
}

int main(int argc, char **argv) {
    if (argc != 2)
        usage_error("give the folder of the self-check's data");
    host h;
    // Desktop GL always has dual-source blending.
    if (!bake_specimens(argv[1]) ||
        !host_open(&h, &(host_desc){NULL, 1, 1, .headless = true, .desktop_gl = true}))
        return EXIT_FAILURE;
    const check_setup setup = {h.get_proc_address, argv[1], .has_dual_source = true};
    bool done = true;
    for (int feature = 0; feature < check_feature_count(); feature++)
        done &= redraw(&setup, feature);
    host_close(&h);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
