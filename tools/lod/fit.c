// A simplified mesh keeps some of the old vertices, so its faces cut through all that is round, and
// it shrinks. This moves its faces back to where the full surface lies on average.
#include "pictures.h"

#include <stdlib.h>

#define SAME_SURFACE 2.0F // within this many pixels of a face, the full mesh is what it stands for
#define SMALL_PART 32.0F  // a part of fewer pixels across has so few faces that it is stretched too
#define CLEARANCE 0.6F    // in pixels
#define MOST_STRETCH 3.0F

// For each corner of a triangle: how far the face should move along its normal, weighted.
typedef struct face_gap {
    float sums[3], weights[3];
} face_gap;

// Surfaces of two parts that lie close together, such as an eye and its face, keep clear of each
// other, since both are simplified.
static float wanted_depth(const lod_sample *sample, float pixel) {
    return sample->own_depth >= sample->others.depth
               ? glm_max(sample->own_depth, sample->others.depth + CLEARANCE * pixel)
               : glm_min(sample->own_depth, sample->others.depth - CLEARANCE * pixel);
}

static void measure_picture(const lod_pictures *pictures, const lod_picture *picture,
                            const lod_mesh *mesh, face_gap *gaps) {
    size_t count = mesh->index_count / 3;
    vec3 *points = lod_project(pictures, &picture->frame, mesh);
    // By triangle: the cosine between its normal and the view, and its own units in a sample.
    vec2 *slopes = lod_allocate(count, sizeof *slopes);
    for (size_t t = 0; t < count; t++) {
        const uint32_t *corners = mesh->indices + 3 * t;
        vec3 edges[2], normal, bound;
        glm_vec3_sub(points[corners[1]], points[corners[0]], edges[0]);
        glm_vec3_sub(points[corners[2]], points[corners[0]], edges[1]);
        glm_vec3_cross(edges[0], edges[1], normal);
        lod_face_normal(mesh, t, bound);
        float area = glm_vec3_norm(normal) + 1e-20F;
        slopes[t][0] = normal[2] / area;
        slopes[t][1] = sqrtf(glm_vec3_norm(bound) / area);
    }
    float pixel = pictures->scene->pixel;
    for (const lod_hit *simple = picture->hits; simple < picture->end; simple++) {
        const lod_sample *sample = &pictures->samples[simple->sample];
        if (fabsf(sample->own_depth - simple->depth) > SAME_SURFACE * pixel)
            continue;
        const float *slope = slopes[simple->triangle], *w = simple->weights;
        float gap = (wanted_depth(sample, pixel) - simple->depth) * slope[0] * slope[1];
        const float weights[] = {1 - w[0] - w[1], w[0], w[1]};
        for (int c = 0; c < 3; c++) {
            gaps[simple->triangle].sums[c] += weights[c] * gap;
            gaps[simple->triangle].weights[c] += weights[c];
        }
    }
    free(slopes);
    free(points);
}

// Each vertex makes the move that best closes its faces' gaps, by least squares.
static void close_gaps(const face_gap *gaps, lod_mesh *mesh) {
    struct equations {
        mat3 normals;
        vec3 pull;
        float weight;
    } *sums = lod_allocate(mesh->vertex_count, sizeof *sums);
    for (size_t i = 0; i < mesh->index_count; i++) {
        struct equations *sum = &sums[mesh->indices[i]];
        float weight = gaps[i / 3].weights[i % 3];
        vec3 normal;
        lod_face_normal(mesh, i / 3, normal);
        glm_vec3_scale(normal, 1 / (glm_vec3_norm(normal) + 1e-30F), normal);
        for (int axis = 0; axis < 3; axis++)
            glm_vec3_muladds(normal, weight * normal[axis], sum->normals[axis]);
        glm_vec3_muladds(normal, gaps[i / 3].sums[i % 3], sum->pull);
        sum->weight += weight;
    }
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        // This holds back a vertex that is hardly seen, and one that could slide along its faces.
        for (int axis = 0; axis < 3; axis++)
            sums[v].normals[axis][axis] += 1 + 0.08F * sums[v].weight;
        vec3 move;
        glm_mat3_inv(sums[v].normals, sums[v].normals);
        glm_mat3_mulv(sums[v].normals, sums[v].pull, move);
        glm_vec3_add(mesh->vertices[v].position, move, mesh->vertices[v].position);
    }
    free(sums);
}

static void fit_faces(const lod_pictures *pictures, lod_mesh *mesh) {
    face_gap *gaps = lod_allocate(mesh->index_count / 3, sizeof *gaps);
    for (size_t i = 0; i < pictures->scene->count; i++)
        measure_picture(pictures, &pictures->items[i], mesh, gaps);
    close_gaps(gaps, mesh);
    free(gaps);
}

// Stretches the mesh from one box to another. A side grows only so far.
static void stretch(lod_mesh *mesh, vec3 from[2], vec3 to[2]) {
    for (int axis = 0; axis < 3; axis++) {
        float scale = glm_min(
            (to[1][axis] - to[0][axis]) / (from[1][axis] - from[0][axis] + 1e-20F), MOST_STRETCH);
        float shift = (to[0][axis] + to[1][axis] - scale * (from[0][axis] + from[1][axis])) / 2;
        for (size_t v = 0; v < mesh->vertex_count; v++)
            mesh->vertices[v].position[axis] = mesh->vertices[v].position[axis] * scale + shift;
    }
}

// Gives back the tips that simplifying has worn away, to within half a pixel.
static void restore_box(const lod_pictures *pictures, lod_mesh *mesh) {
    vec3 own[2], full[2], sides;
    lod_mesh_box(mesh, own);
    lod_mesh_box(&pictures->part->mesh, full);
    glm_vec3_sub(full[1], full[0], sides);
    float margin = glm_vec3_max(sides) / (2 * pictures->side);
    for (int axis = 0; axis < 3; axis++) {
        full[0][axis] = glm_min(own[0][axis], full[0][axis] + margin);
        full[1][axis] = glm_max(own[1][axis], full[1][axis] - margin);
    }
    stretch(mesh, own, full);
}

// Of the mesh that was drawn last to the full part.
static float area_ratio(const lod_pictures *pictures) {
    return (float)(pictures->end - pictures->hits + 1) / (float)(pictures->full_area + 1);
}

// Moves all sides of the box out by the one distance that makes the pictures' areas equal.
static void restore_area(const lod_pictures *pictures, lod_mesh *mesh) {
    vec3 own[2], grown[2], sides;
    lod_mesh_box(mesh, own);
    glm_vec3_sub(own[1], own[0], sides);
    float sum = sides[0] + sides[1] + sides[2];
    float area = sides[0] * sides[1] + sides[1] * sides[2] + sides[2] * sides[0];
    float gain = 1 / glm_clamp(area_ratio(pictures), 0.25F, 2) - 1;
    float growth = (sqrtf(glm_max(sum * sum + 3 * area * gain, 0)) - sum) / 3;
    for (int axis = 0; axis < 3; axis++) {
        float distance = glm_max(growth, -sides[axis] / 2) / 2;
        grown[0][axis] = own[0][axis] - distance;
        grown[1][axis] = own[1][axis] + distance;
    }
    stretch(mesh, own, grown);
}

void lod_fit(lod_pictures *pictures, lod_mesh *mesh) {
    lod_draw(pictures, mesh, false);
    if (!pictures->scene->model->bones || mesh->index_count == 0)
        return;
    fit_faces(pictures, mesh);
    if (pictures->side <= SMALL_PART)
        restore_box(pictures, mesh);
    lod_draw(pictures, mesh, false);
    if (pictures->side > SMALL_PART || fabsf(area_ratio(pictures) - 1) < 0.03F)
        return;
    restore_area(pictures, mesh);
    lod_draw(pictures, mesh, false);
}
