// vat-readback FOLDER: for each line "CLIP TIME" of standard input, prints a line of JSON with what
// the real vertex shader computes: the parts in the order of drawing, and x, y, z for each corner.
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

// The corners do not say whose they are, so the CPU's pose gives the names and counts.
static void print_parts(const vat_pose *pose) {
    int corner = 0;
    printf("[");
    for (int p = 0; p < pose->part_count; p++) {
        printf("%s{\"name\": ", p ? ", " : "");
        print_json_text(pose->parts[p]->name);
        printf(", \"corners\": [");
        for (int i = 0; i < pose->parts[p]->index_count && corner < spy.corner_count; i++) {
            const float *at = spy.corners[corner++].position;
            printf("%s%.7g,%.7g,%.7g", i ? "," : "", at[0], at[1], at[2] * -1e6);
        }
        printf("]}");
    }
    printf("]\n");
    if (corner != spy.corner_count)
        test_abort("the shader shows %d corners more than the pose has", spy.corner_count - corner);
}

int main(int argc, char **argv) {
    // Flattened, so that no true position can be taken for a hidden one.
    static const float flat[16] = {1, [5] = 1, [10] = -1e-6f, [15] = 1};
    rig_set_up(NULL);
    spy.captures = true;
    vat_model *model = vat_load_model(rig.vat, argc == 2 ? argv[1] : "", NULL);
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    vat_instance instance = rig_spawn(crowd, (vat_spawn_desc){.model = model});
    for (char line[128], *rest; fgets(line, sizeof line, stdin);) {
        int clip = (int)strtol(line, &rest, 10);
        double time = strtod(rest, NULL);
        assert_ok(
            vat_play(crowd, instance, &(vat_play_desc){.clip = clip, .once = true, .time = time}));
        spy_reset();
        assert_ok(vat_draw(crowd, flat));
        vat_pose *pose = vat_sample_pose(vat_get_asset(model), clip, 0, time, NULL);
        print_parts(pose);
        vat_free_pose(pose);
    }
    return rig_tear_down(NULL);
}
