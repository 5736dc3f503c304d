#include "blend_space.h"

#include <math.h>
#include <string.h>

#define LEAST_DISTANCE 1e-4
#define LEAST_AREA 1e-6 // twice that of a triangle which is not a line
#define LEAST_WEIGHT 1e-5

static double twice_area(const double a[2], const double b[2], const double c[2]) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static double square_distance(const double a[2], const double b[2]) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]);
}

static void find_shares(const vat_blend_grid *grid, const uint8_t cell[3], const double at[2],
                        double shares[3]) {
    const double *a = grid->points[cell[0]], *b = grid->points[cell[1]], *c = grid->points[cell[2]];
    double area = twice_area(a, b, c);
    shares[0] = twice_area(at, b, c) / area;
    shares[1] = twice_area(a, at, c) / area;
    shares[2] = 1 - shares[0] - shares[1];
}

// A point's height on the bowl whose facets are the Delaunay triangles. Grids and rings have many
// points on one circle, so each is raised by a little that no other's is a multiple of.
static double height_of(const vat_blend_grid *grid, int point) {
    const double *at = grid->points[point];
    return at[0] * at[0] + at[1] * at[1] + 1e-10 * sin(1.0 + point * point);
}

static bool is_triangle(const vat_blend_grid *grid, const double *heights, const uint8_t cell[3]) {
    if (fabs(twice_area(grid->points[cell[0]], grid->points[cell[1]], grid->points[cell[2]])) <
        LEAST_AREA)
        return false;
    for (int point = 0; point < grid->point_count; point++) {
        double shares[3], facet = 0;
        find_shares(grid, cell, grid->points[point], shares);
        for (int i = 0; i < 3; i++)
            facet += shares[i] * heights[cell[i]];
        if (!memchr(cell, point, 3) && heights[point] < facet)
            return false;
    }
    return true;
}

static void add_cell(vat_blend_grid *grid, int a, int b, int c) {
    if (grid->cell_count < VAT_MAX_BLEND_CELLS)
        memcpy(grid->cells[grid->cell_count++], (uint8_t[]){(uint8_t)a, (uint8_t)b, (uint8_t)c}, 3);
}

static void add_triangles(vat_blend_grid *grid) {
    double heights[VAT_MAX_BLEND_CLIPS];
    for (int point = 0; point < grid->point_count; point++)
        heights[point] = height_of(grid, point);
    for (int c = 2; c < grid->point_count; c++)
        for (int b = 1; b < c; b++)
            for (int a = 0; a < b; a++)
                if (is_triangle(grid, heights, (uint8_t[]){(uint8_t)a, (uint8_t)b, (uint8_t)c}))
                    add_cell(grid, a, b, c);
}

static bool are_neighbours(const vat_blend_grid *grid, const double *a, const double *b) {
    for (int point = 0; point < grid->point_count; point++) {
        const double *at = grid->points[point];
        if ((a[0] - at[0]) * (b[0] - at[0]) + (a[1] - at[1]) * (b[1] - at[1]) < 0)
            return false;
    }
    return true;
}

static void add_stretches(vat_blend_grid *grid) {
    for (int b = 1; b < grid->point_count; b++)
        for (int a = 0; a < b; a++)
            if (are_neighbours(grid, grid->points[a], grid->points[b]))
                add_cell(grid, a, b, b);
}

static void fit_axis(const vat_blend_clip *clips, int axis, vat_blend_grid *grid) {
    double least = clips->at[axis], most = least;
    for (int i = 1; i < grid->point_count; i++) {
        least = fmin(least, clips[i].at[axis]);
        most = fmax(most, clips[i].at[axis]);
    }
    grid->origin[axis] = least;
    grid->scale[axis] = most > least ? 1 / (most - least) : 0;
    for (int i = 0; i < grid->point_count; i++)
        grid->points[i][axis] = (clips[i].at[axis] - least) * grid->scale[axis];
}

bool vat_make_blend_grid(const vat_blend_clip *clips, int count, vat_blend_grid *grid) {
    *grid = (vat_blend_grid){.point_count = count};
    fit_axis(clips, 0, grid);
    fit_axis(clips, 1, grid);
    for (int b = 1; b < count; b++)
        for (int a = 0; a < b; a++)
            if (square_distance(grid->points[a], grid->points[b]) < LEAST_DISTANCE * LEAST_DISTANCE)
                return false;
    add_triangles(grid);
    if (grid->cell_count == 0)
        add_stretches(grid);
    return true;
}

// ---- Weights ------------------------------------------------------------------------------------

static vat_blend_weights keep_weights(const uint8_t *points, const double *shares, int count) {
    vat_blend_weights kept = {0};
    double total = 0;
    for (int i = 0; i < count; i++)
        total += shares[i] > LEAST_WEIGHT ? shares[i] : 0;
    for (int i = 0; i < count; i++)
        if (shares[i] > LEAST_WEIGHT) {
            kept.points[kept.count] = points[i];
            kept.weights[kept.count++] = (float)(shares[i] / total);
        }
    return kept;
}

// Returns the square of the distance from an edge, and gives the share of the way along it.
static double find_on_edge(const double a[2], const double b[2], const double at[2],
                           double *share) {
    double along = (at[0] - a[0]) * (b[0] - a[0]) + (at[1] - a[1]) * (b[1] - a[1]);
    double length = square_distance(a, b), t = along < 0 ? 0 : along < length ? along / length : 1;
    *share = t;
    return square_distance(at, (double[]){a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t});
}

static vat_blend_weights weigh_nearest_edge(const vat_blend_grid *grid, const double at[2]) {
    uint8_t ends[2] = {0, 0};
    double nearest = INFINITY, share = 0, t;
    for (int cell = 0; cell < grid->cell_count; cell++) {
        const uint8_t *corners = grid->cells[cell];
        for (int edge = 0; edge < (corners[1] == corners[2] ? 1 : 3); edge++) {
            uint8_t a = corners[edge == 2], b = corners[edge == 0 ? 1 : 2];
            double distance = find_on_edge(grid->points[a], grid->points[b], at, &t);
            if (distance < nearest) {
                nearest = distance;
                share = t;
                memcpy(ends, (uint8_t[]){a, b}, 2);
            }
        }
    }
    return keep_weights(ends, (double[]){1 - share, share}, 2);
}

vat_blend_weights vat_weigh_blend(const vat_blend_grid *grid, const float at[2]) {
    // From much further away, all edges would round to one distance.
    double place[2], shares[3];
    for (int i = 0; i < 2; i++) {
        place[i] = (at[i] - grid->origin[i]) * grid->scale[i];
        place[i] = fabs(place[i]) < 1e6 ? place[i] : copysign(1e6, place[i]);
    }
    for (int cell = 0; cell < grid->cell_count && grid->cells[0][1] != grid->cells[0][2]; cell++) {
        find_shares(grid, grid->cells[cell], place, shares);
        if (shares[0] >= 0 && shares[1] >= 0 && shares[2] >= 0)
            return keep_weights(grid->cells[cell], shares, 3);
    }
    return weigh_nearest_edge(grid, place);
}
