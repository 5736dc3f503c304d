// Moves a mesh's outline to where the pictures want it. Each sample on the outline asks for the
// move, out or in, that would best cancel its cell's difference, and each vertex makes the move
// that comes nearest to all requests, by least squares. That also goes for where it meets other
// parts.
#include "pictures.h"

#include <stdlib.h>

#define DAMPING 0.15F // holds back a vertex along the directions in which it is seldom seen to move
#define CLEARANCE 0.4F  // in pixels
#define BIAS_SHARE 2.0F // less than the bias's weight, since all of the outline answers it at once

typedef struct requests {
    mat3 stiffness;
    vec3 pull;
} requests;

// A hit should move by so many samples along an axis of its picture.
typedef struct request {
    int axis;
    float move, weight;
} request;

static void add_request(const lod_pictures *pictures, const lod_frame *frame, const lod_mesh *mesh,
                        const lod_hit *hit, request asked, requests *sums) {
    const lod_model *model = pictures->scene->model;
    const float weights[] = {1 - hit->weights[0] - hit->weights[1], hit->weights[0],
                             hit->weights[1]};
    vec3 row = {frame->view[0][asked.axis], frame->view[1][asked.axis], frame->view[2][asked.axis]};
    for (size_t c = 0; c < 3; c++) {
        uint32_t v = mesh->indices[3 * (size_t)hit->triangle + c];
        vec4 *bone = model->bones[frame->pose * model->bone_count + mesh->vertices[v].bones[0]];
        vec3 slope; // of the hit's move by the vertex's
        for (int i = 0; i < 3; i++)
            slope[i] = glm_vec3_dot(row, bone[i]);
        for (int i = 0; i < 3; i++)
            glm_vec3_muladds(slope, weights[c] * asked.weight * slope[i], sums[v].stiffness[i]);
        glm_vec3_muladds(slope, weights[c] * asked.weight * asked.move, sums[v].pull);
    }
}

// `outwards` is from the hit's sample to a neighbour that the mesh misses.
static request move_edge(const lod_pictures *pictures, const lod_hit *hit, ptrdiff_t outwards) {
    const lod_sample *inner = &pictures->samples[hit->sample], *outer = inner + outwards;
    if (outer->others.depth > hit->depth)
        return (request){0};
    lod_difference gain = {0};
    lod_add_difference(&gain, hit->shade, outer->others.shade);
    float contrast = lod_weigh(&gain, &gain), cell = (float)pictures->scene->cell;
    float excess = (lod_weigh(&gain, &pictures->with[inner->cell]) +
                    lod_weigh(&gain, &pictures->with[outer->cell])) /
                   2;
    for (int i = 0; i < LOD_SHADE_CHANNELS; i++)
        excess += BIAS_SHARE * lod_channel_weight(i) * (float)gain.channels[i] * pictures->bias[i];
    float move = glm_clamp(-excess / (cell * contrast + 1e-9F), -cell, cell);
    return (request){llabs(outwards) > 1, outwards < 0 ? -move : move, contrast};
}

static float squared_gap(lod_shade a, lod_shade b) {
    lod_difference gap = {0};
    lod_add_difference(&gap, a, b);
    return lod_weigh(&gap, &gap);
}

// For a hit that has come through another part, or sunk into one, and does harm by that.
static request change_sides(const lod_pictures *pictures, const lod_hit *hit) {
    const lod_sample *sample = &pictures->samples[hit->sample];
    float gap = sample->others.depth - hit->depth, pixel = pictures->scene->pixel;
    bool shows = lod_shows(pictures, hit);
    if (fabsf(gap) > pixel || shows == (sample->own_depth >= sample->others.depth))
        return (request){0};
    float harm_of_others = squared_gap(sample->others.shade, sample->target);
    float gain = shows ? squared_gap(hit->shade, sample->target) - harm_of_others : harm_of_others;
    return (request){2, gap + (shows ? -CLEARANCE : CLEARANCE) * pixel, gain};
}

static void ask_picture(const lod_pictures *pictures, const lod_picture *picture,
                        const lod_mesh *mesh, requests *sums) {
    const ptrdiff_t sides[] = {-1, 1, -picture->frame.width, picture->frame.width};
    for (const lod_hit *hit = picture->hits; hit < picture->end; hit++) {
        request asked = change_sides(pictures, hit);
        if (asked.weight > 0)
            add_request(pictures, &picture->frame, mesh, hit, asked, sums);
        for (int side = 0; hit->open_sides >> side && lod_shows(pictures, hit); side++)
            if (hit->open_sides >> side & 1)
                add_request(pictures, &picture->frame, mesh, hit,
                            move_edge(pictures, hit, sides[side]), sums);
    }
}

static void move_vertex(requests *sum, float least_stiffness, lod_vertex *vertex) {
    float scale = 1 / (glm_mat3_trace(sum->stiffness) + least_stiffness);
    glm_mat3_scale(sum->stiffness, scale);
    for (int axis = 0; axis < 3; axis++)
        sum->stiffness[axis][axis] += DAMPING;
    vec3 move;
    glm_mat3_inv(sum->stiffness, sum->stiffness);
    glm_mat3_mulv(sum->stiffness, sum->pull, move);
    if (glm_vec3_isvalid(move) && isfinite(scale))
        glm_vec3_muladds(move, scale, vertex->position);
}

void lod_fit_outline(const lod_pictures *pictures, lod_mesh *mesh) {
    requests *sums = lod_allocate(mesh->vertex_count, sizeof *sums);
    for (size_t i = 0; i < pictures->scene->count; i++)
        ask_picture(pictures, &pictures->items[i], mesh, sums);
    float mean = 0;
    for (size_t v = 0; v < mesh->vertex_count; v++)
        mean += glm_mat3_trace(sums[v].stiffness) / (float)mesh->vertex_count;
    for (size_t v = 0; v < mesh->vertex_count; v++)
        move_vertex(&sums[v], mean / 2, &mesh->vertices[v]);
    free(sums);
}
