// How much the shape of each island of a part matters. meshoptimizer knows only distances, so it
// would give up an eye, which is small and stark, before a lining that is never seen.
#include "pictures.h"

#include <stdlib.h>

#define LEAST_SALIENCE 0.3F
#define MOST_SALIENCE 3.0F
#define PRIOR_AREA 4.0F // in samples: an island that is hit less often is taken to be usual

typedef struct island_sums {
    float area, contrast;
} island_sums;

// Between a sample and its four neighbours.
static float contrast_around(const lod_sample *sample, ptrdiff_t width) {
    const ptrdiff_t sides[] = {-1, 1, -width, width};
    float sum = 0;
    for (int side = 0; side < 4; side++) {
        lod_difference step = {0};
        lod_add_difference(&step, sample->target, sample[sides[side]].target);
        sum += lod_weigh(&step, &step);
    }
    return sum;
}

float *lod_find_salience(const lod_pictures *pictures, const lod_welds *welds) {
    const lod_mesh *mesh = &pictures->part->mesh;
    island_sums *sums = lod_allocate(mesh->vertex_count, sizeof *sums), all = {0};
    for (const lod_picture *picture = pictures->items;
         picture < pictures->items + pictures->scene->count; picture++)
        for (const lod_hit *hit = picture->hits; hit < picture->end; hit++) {
            if (!lod_shows(pictures, hit))
                continue;
            float contrast = contrast_around(&pictures->samples[hit->sample], picture->frame.width);
            island_sums *sum = &sums[welds->island[mesh->indices[3 * (size_t)hit->triangle]]];
            *sum = (island_sums){sum->area + 1, sum->contrast + contrast};
            all = (island_sums){all.area + 1, all.contrast + contrast};
        }
    float usual = (all.contrast + 1e-9F) / (all.area + 1);
    // In a small figure an island is a pixel or two, and the outline matters more.
    float exponent = pictures->scene->side > LOD_DETAILED_SIDE ? 0.5F : 0;
    float *salience = lod_allocate(mesh->vertex_count, sizeof *salience);
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        float density =
            (sums[v].contrast + 0.2F * PRIOR_AREA * usual) / (sums[v].area + PRIOR_AREA);
        salience[v] = glm_clamp(powf(density / usual, exponent), LEAST_SALIENCE, MOST_SALIENCE);
    }
    free(sums);
    return salience;
}
