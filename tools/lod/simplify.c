// Proposes simpler triangles. meshoptimizer never moves a vertex at which several seams meet, and a
// game's model is full of them, so it is given positions alone and paint.c restores the rest.
#include "mesh.h"

#include <float.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

enum {
    OCTAHEDRON_INDICES = 24,
};

// Names each item's group of equal items by the first of them.
static uint32_t *group_equal(const void *items, size_t count, size_t size) {
    uint32_t *groups = lod_allocate(count, sizeof *groups);
    size_t distinct = meshopt_generateVertexRemap(groups, NULL, count, items, count, size);
    uint32_t *firsts = lod_allocate(distinct, sizeof *firsts);
    for (size_t i = count; i-- > 0;)
        firsts[groups[i]] = (uint32_t)i;
    for (size_t i = 0; i < count; i++)
        groups[i] = firsts[groups[i]];
    free(firsts);
    return groups;
}

static uint32_t find_root(uint32_t *parents, uint32_t item) {
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

// Joins the groups that share a triangle.
static uint32_t *join_groups(const lod_mesh *mesh, const uint32_t *groups) {
    uint32_t *roots = lod_allocate(mesh->vertex_count, sizeof *roots);
    memcpy(roots, groups, mesh->vertex_count * sizeof *roots);
    for (size_t i = 0; i < mesh->index_count; i++) {
        uint32_t root = find_root(roots, mesh->indices[i - i % 3]);
        roots[find_root(roots, mesh->indices[i])] = root;
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        roots[v] = find_root(roots, v);
    return roots;
}

// Exporters leave the two sides of a seam a rounding error apart.
static uint32_t *find_points(const lod_model *model, const lod_part *part) {
    size_t count = part->mesh.vertex_count;
    double step = fmax(lod_longest_side(part->bent, count) * 1e-5, 1e-30);
    uint64_t *hashes = lod_allocate(count, sizeof *hashes);
    for (size_t i = 0; i < (model->pose_count + 1) * count; i++)
        for (int axis = 0; axis < 3; axis++) {
            const float *point = i < count ? part->bent[i] : part->poses[i - count];
            double steps = fmod(round(point[axis] / step), 1e15);
            uint64_t hash = (hashes[i % count] ^ (uint64_t)(int64_t)steps) * 0x9E3779B97F4A7C15U;
            hashes[i % count] = hash ^ hash >> 29;
        }
    uint32_t *points = group_equal(hashes, count, sizeof *hashes);
    free(hashes);
    return points;
}

static lod_triangles regroup(const lod_mesh *mesh, const uint32_t *groups) {
    lod_triangles triangles = {lod_allocate(mesh->index_count, sizeof(uint32_t)),
                               mesh->index_count};
    for (size_t i = 0; i < mesh->index_count; i++)
        triangles.indices[i] = groups[mesh->indices[i]];
    return triangles;
}

lod_welds lod_weld(const lod_model *model, const lod_part *part) {
    const lod_mesh *mesh = &part->mesh;
    lod_welds welds = {find_points(model, part),
                       lod_allocate(mesh->vertex_count, sizeof(uint32_t))};
    struct corner_key {
        uint32_t point;
        float uv[2], color[4];
    } *keys = lod_allocate(mesh->vertex_count, sizeof *keys);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        uint32_t point = keys[v].point = welds.point[v];
        memcpy(keys[v].uv, mesh->vertices[v].uv, sizeof keys->uv);
        memcpy(keys[v].color, mesh->vertices[v].color, sizeof keys->color);
        welds.next[v] = point == v ? LOD_NONE : welds.next[point];
        if (point != v)
            welds.next[point] = v;
    }
    welds.corner = group_equal(keys, mesh->vertex_count, sizeof *keys);
    welds.chart = join_groups(mesh, welds.corner);
    welds.island = join_groups(mesh, welds.point);
    welds.of_points = regroup(mesh, welds.point);
    welds.of_corners = regroup(mesh, welds.corner);
    free(keys);
    return welds;
}

void lod_free_welds(lod_welds *welds) {
    free(welds->point);
    free(welds->next);
    free(welds->corner);
    free(welds->chart);
    free(welds->island);
    free(welds->of_points.indices);
    free(welds->of_corners.indices);
}

// Drops triangles that have no area or repeat another. With two sides, winding makes no difference.
static size_t drop_needless(uint32_t *indices, size_t count, bool double_sided) {
    if (count == 0)
        return 0;
    uint32_t *keys = lod_allocate(count, sizeof *keys);
    for (size_t i = 0; i < count; i += 3) {
        const uint32_t *t = indices + i;
        size_t least = t[0] < t[1] && t[0] < t[2] ? 0 : t[1] < t[2] ? 1 : 2;
        size_t step = double_sided && t[(least + 2) % 3] < t[(least + 1) % 3] ? 2 : 1;
        for (size_t c = 0; c < 3; c++)
            keys[i + c] = t[(least + c * step) % 3];
    }
    uint32_t *firsts = group_equal(keys, count / 3, 3 * sizeof *keys);
    size_t kept = 0;
    for (size_t i = 0; i < count; i += 3) {
        const uint32_t *t = indices + i;
        if (firsts[i / 3] == i / 3 && t[0] != t[1] && t[1] != t[2] && t[2] != t[0]) {
            memmove(indices + kept, t, 3 * sizeof *t);
            kept += 3;
        }
    }
    free(firsts);
    free(keys);
    return kept;
}

static void squeeze(lod_mesh *mesh) {
    vec3 box[2], sides;
    lod_mesh_box(mesh, box);
    glm_vec3_sub(box[1], box[0], sides);
    glm_vec3_adds(sides, 0.2F * glm_vec3_max(sides) + 1e-20F, sides);
    for (size_t v = 0; v < mesh->vertex_count; v++)
        glm_vec3_div(mesh->vertices[v].position, sides, mesh->vertices[v].position);
}

// Collapsing edges treats each island alone, so one that is made larger keeps more triangles.
static void scale_islands(lod_mesh *mesh, const lod_welds *welds, const float *salience) {
    vec3 box[2];
    lod_mesh_box(mesh, box);
    for (lod_vertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++) {
        glm_vec3_sub(v->position, box[0], v->position);
        glm_vec3_scale(v->position, salience[welds->island[v->source]], v->position);
    }
}

// A mesh of some triangles over the part's vertices, with only those that they use. Each vertex's
// source is its place in the part.
static lod_mesh gather(const lod_part *part, const uint32_t *indices, size_t count) {
    size_t most = count < part->mesh.vertex_count ? count : part->mesh.vertex_count;
    lod_mesh mesh = {lod_allocate(most, sizeof *mesh.vertices),
                     lod_allocate(count, sizeof *mesh.indices), 0, count};
    uint32_t *numbers = lod_allocate(part->mesh.vertex_count, sizeof *numbers); // from 1
    for (size_t i = 0; i < count; i++) {
        if (numbers[indices[i]] == 0) {
            mesh.vertices[mesh.vertex_count++] = part->mesh.vertices[indices[i]];
            numbers[indices[i]] = (uint32_t)mesh.vertex_count;
        }
        mesh.indices[i] = numbers[indices[i]] - 1;
    }
    free(numbers);
    return mesh;
}

// What the method starts from, with each vertex at its point's place in the method's pose.
static lod_mesh prepare(const lod_part *part, const lod_welds *welds, lod_method method) {
    const lod_triangles *start =
        method == LOD_COLLAPSE_SEAMS ? &welds->of_corners : &welds->of_points;
    bool is_bent = method == LOD_COLLAPSE_BENT || method == LOD_COLLAPSE_SEAMS;
    lod_mesh mesh = gather(part, start->indices, start->index_count);
    for (lod_vertex *v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++) {
        uint32_t point = welds->point[v->source];
        glm_vec3_copy(is_bent ? part->bent[point] : part->mesh.vertices[point].position,
                      v->position);
    }
    if (!is_bent)
        squeeze(&mesh);
    return mesh;
}

// Makes the mesh an octahedron of the vertices that lie the furthest along each axis, and the
// nearest to it.
static void keep_outermost(lod_mesh *mesh) {
    vec3 box[2], centre;
    lod_mesh_box(mesh, box);
    glm_aabb_center(box, centre);
    uint32_t ends[6] = {0};
    for (int end = 0; end < 6; end++) {
        float best = -FLT_MAX;
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            float *position = mesh->vertices[v].position;
            float reach = (end % 2 ? -1.0F : 1.0F) * (position[end / 2] - centre[end / 2]);
            reach -= 0.4F * glm_vec3_distance(position, centre);
            ends[end] = reach > best ? v : ends[end];
            best = glm_max(reach, best);
        }
    }
    for (size_t face = 0; face < 8; face++) {
        size_t x = face & 1, y = face >> 1 & 1, z = face >> 2, is_mirrored = x ^ y ^ z;
        mesh->indices[3 * face] = ends[x];
        mesh->indices[3 * face + 1 + is_mirrored] = ends[2 + y];
        mesh->indices[3 * face + 2 - is_mirrored] = ends[4 + z];
    }
    mesh->index_count = OCTAHEDRON_INDICES;
}

// Frees `input`.
static lod_triangles simplify(lod_mesh input, bool clusters, size_t triangles) {
    lod_triangles out = {lod_allocate(input.index_count, sizeof *out.indices)};
    const float *positions = input.vertices->position;
    size_t target = 3 * triangles < input.index_count ? 3 * triangles : input.index_count;
    if (clusters)
        out.index_count = meshopt_simplifySloppy(out.indices, input.indices, input.index_count,
                                                 positions, input.vertex_count, sizeof(lod_vertex),
#if MESHOPTIMIZER_VERSION >= 250
                                                 NULL,
#endif
                                                 target, 1, NULL);
    else
        out.index_count =
            meshopt_simplify(out.indices, input.indices, input.index_count, positions,
                             input.vertex_count, sizeof(lod_vertex), target, 1, 0, NULL);
    for (size_t i = 0; i < out.index_count; i++)
        out.indices[i] = input.vertices[out.indices[i]].source;
    lod_free_mesh(&input);
    return out;
}

void lod_thin_out(const lod_part *part, lod_welds *welds, size_t triangles) {
    for (lod_method method = LOD_COLLAPSE_BENT; method <= LOD_COLLAPSE_SEAMS; method++) {
        lod_triangles *start =
            method == LOD_COLLAPSE_SEAMS ? &welds->of_corners : &welds->of_points;
        if (start->index_count / 3 < 2 * triangles)
            continue;
        lod_triangles thinned = simplify(prepare(part, welds, method), false, triangles);
        free(start->indices);
        *start = thinned;
    }
}

lod_mesh lod_simplify(const lod_part *part, const lod_welds *welds, const float *salience,
                      lod_method method, size_t triangles) {
    lod_mesh input = prepare(part, welds, method);
    if (method < LOD_CLUSTER)
        scale_islands(&input, welds, salience);
    if (method == LOD_OUTERMOST && input.index_count >= OCTAHEDRON_INDICES)
        keep_outermost(&input);
    lod_triangles kept = simplify(input, method == LOD_CLUSTER, triangles);
    for (size_t i = 0; i < kept.index_count; i++)
        kept.indices[i] = welds->point[kept.indices[i]];
    lod_mesh mesh = gather(part, kept.indices,
                           drop_needless(kept.indices, kept.index_count, part->double_sided));
    free(kept.indices);
    return mesh;
}
