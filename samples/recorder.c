// Bakes a waving flag from code, as any engine's animation system can: no Spine, glTF or GL.
//   vat-recorder FOLDER, then vat view FOLDER
#include <vat/vat_bake.h>

#include <math.h>
#include <stdio.h>

enum {
    COLUMNS = 17, // of vertices along the cloth, each with a bottom and a top
    VERTICES = 2 * COLUMNS,
    INDICES = 6 * (COLUMNS - 1),
};

static int add_cloth(vat_recorder *recorder) {
    static const uint8_t stripes[] = {240, 90, 60, 255, 255, 240, 210, 255, 50, 130, 200, 255};
    int page = vat_add_page(
        recorder, &(vat_page_desc){.pixels = stripes, .width = 1, .height = 3, .nearest = true});

    float uvs[VERTICES][2];
    for (int i = 0; i < VERTICES; i++) {
        uvs[i][0] = 0.5f;
        uvs[i][1] = i % 2 ? 0 : 1;
    }
    static const uint32_t quad[] = {0, 2, 1, 1, 2, 3};
    uint32_t indices[INDICES];
    for (uint32_t i = 0; i < INDICES; i++)
        indices[i] = i / 6 * 2 + quad[i % 6];
    return vat_add_part(recorder, &(vat_part_desc){.name = "cloth",
                                                   .vertex_count = VERTICES,
                                                   .index_count = INDICES,
                                                   .indices = indices,
                                                   .uvs = uvs[0],
                                                   .page = page});
}

// The engine's own animation: here, a wave that grows away from the pole.
static void pose_cloth(float positions[VERTICES][2], double phase, double height) {
    for (int i = 0; i < VERTICES; i++) {
        int column = i / 2;
        double along = column / (COLUMNS - 1.0);
        double wave = height * along * sin(6.283185307179586 * (along - phase));
        positions[i][0] = (float)(150 * along);
        positions[i][1] = (float)(100 * (i % 2) + wave);
    }
}

static void record_clip(vat_recorder *recorder, int cloth, const vat_clip_desc *clip,
                        double height) {
    vat_begin_clip(recorder, clip);
    for (const vat_sample *sample; (sample = vat_next_sample(recorder));) {
        float positions[VERTICES][2];
        pose_cloth(positions, sample->time / clip->duration, height);
        vat_record_part(recorder, &(vat_part_pose){.part = cloth, .positions = positions[0]});
    }
    vat_end_clip(recorder);
}

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-') {
        fprintf(stderr, "Usage: vat-recorder FOLDER\n");
        return 2;
    }
    vat_error error;
    vat_recorder *recorder = vat_create_recorder(NULL, &error);
    if (!recorder) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    int cloth = add_cloth(recorder);
    record_clip(recorder, cloth, &(vat_clip_desc){.name = "breeze", .duration = 2}, 10);
    record_clip(recorder, cloth, &(vat_clip_desc){.name = "gale", .duration = 0.5}, 25);

    // The first failure sticks, so one check covers every call above.
    bool baked = vat_bake(recorder, argv[1]) == VAT_OK;
    if (!baked)
        fprintf(stderr, "%s\n", vat_get_recorder_error(recorder)->message);
    const vat_clip_report *clip;
    for (int i = 0; baked && (clip = vat_get_clip_report(recorder, i)); i++)
        printf("%s: %d frames at %g fps\n", clip->name, clip->frame_count, clip->fps);
    vat_destroy_recorder(recorder);
    return baked ? 0 : 1;
}
