#include "stream_bones.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_BONE = 8 + 4 + 6 * 4, // a text, a word and a matrix
};

void take_matrix(stream_record *record, float matrix[16]) {
    const float *m = take_floats(record, 6);
    if (m)
        memcpy(matrix, (float[]){m[0], m[1], 0, 0, m[2], m[3], 0, 0, 0, 0, 1, 0, m[4], m[5], 0, 1},
               16 * sizeof *matrix);
}

bool take_skeleton(stream_record *record, stream_bones *bones) {
    bones->count = take_count(record, SMALLEST_BONE);
    size_t room = (size_t)bones->count + 1;
    const char **names = calloc(room, sizeof *names);
    int *parents = calloc(room, sizeof *parents);
    bones->matrices = calloc(room, 16 * sizeof *bones->matrices);
    bones->desc =
        (vat_skeleton_desc){.parents = parents, .names = names, .rest_pose = bones->matrices};
    if (!names || !parents || !bones->matrices)
        return false;
    for (int i = 0; i < bones->count; i++) {
        names[i] = take_text(record);
        parents[i] = take_int(record, i) - 1;
        take_matrix(record, bones->matrices + 16 * (size_t)i);
    }
    return true;
}

bool take_influences(stream_record *record, stream_bones *bones, vat_part_desc *part) {
    free(bones->counts);
    free(bones->bones);
    bones->bones = NULL;
    bones->counts = calloc((size_t)part->vertex_count + 1, sizeof *bones->counts);
    size_t total = 0;
    for (int v = 0; bones->counts && v < part->vertex_count; v++)
        total += bones->counts[v] = (uint8_t)take_int(record, UINT8_MAX);
    part->weights = take_floats(record, total);
    part->positions = take_floats(record, 2 * total);
    total = part->positions ? total : 0;
    bones->bones = calloc(total + 1, sizeof *bones->bones);
    for (size_t i = 0; bones->bones && i < total; i++)
        bones->bones[i] = (uint16_t)take_int(record, bones->count - 1);
    part->influence_counts = bones->counts;
    part->bones = bones->bones;
    return bones->counts && bones->bones;
}

void take_bone_matrices(stream_record *record, stream_bones *bones) {
    for (size_t i = 0; i < (size_t)bones->count; i++)
        take_matrix(record, bones->matrices + 16 * i);
}

void free_stream_bones(stream_bones *bones) {
    free((void *)bones->desc.names);
    free((void *)bones->desc.parents);
    free(bones->matrices);
    free(bones->bones);
    free(bones->counts);
}
