// A part's swatches: for each hue in it, the brightest texel, since vertex colours can only darken.
#include "paint.h"

#include <float.h>
#include <string.h>

#define SAME_HUE 0.25F

enum {
    SAMPLES = 4000, // of the part's texture, or more if it has more triangles
};

static void find_hue(const float color[LOD_CHANNELS], float hue[LOD_HUE_SIZE]) {
    float grey = (color[0] + color[1] + color[2]) / 3;
    for (int i = 0; i < 3; i++) {
        hue[i] = (color[i] - grey) / (glm_vec3_max((float *)color) + 0.1F);
        hue[3 + i] = 1.5F * color[LOD_EMISSIVE + i];
    }
    hue[6] = color[LOD_METALLIC] / 2;
}

static float hue_distance(const float a[LOD_HUE_SIZE], const float b[LOD_HUE_SIZE]) {
    float sum = 0;
    for (int i = 0; i < LOD_HUE_SIZE; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sqrtf(sum);
}

// Mostly of the strongest channel, in which the texels of one hue need the most room.
static float brightness(const lod_swatch *swatch) {
    const float *texel = swatch->texel;
    float strongest = glm_max(texel[0], glm_max(texel[1], texel[2]));
    return (strongest + 0.1F * (texel[0] + texel[1] + texel[2] + 1)) * texel[3];
}

// At a texel's centre, filtering mixes in no other.
static lod_swatch take_swatch(const lod_part *part, const lod_hit *hit) {
    lod_vertex point;
    lod_swatch swatch;
    float texel[LOD_CHANNELS];
    lod_interpolate(&part->mesh, hit, &point);
    bool glow_is_finer = part->emissive.width > part->color.width;
    const lod_image *finest = glow_is_finer ? &part->emissive : &part->color;
    const float size[] = {(float)finest->width, (float)finest->height};
    for (int i = 0; i < 2; i++)
        swatch.uv[i] = size[i] > 0 ? (floorf(point.uv[i] * size[i]) + 0.5F) / size[i] : point.uv[i];
    lod_read_texel(part, swatch.uv, texel);
    memcpy(swatch.texel, texel, sizeof swatch.texel);
    if (!part->translucent && part->cutoff == 0)
        swatch.texel[3] = 1;
    glm_vec3_mul(texel, point.color, texel);
    find_hue(texel, swatch.hue);
    return swatch;
}

static void add_swatch(lod_swatches *swatches, const lod_swatch *swatch) {
    lod_swatch *nearest = NULL;
    float least = FLT_MAX;
    for (lod_swatch *other = swatches->items; other < swatches->items + swatches->count; other++) {
        float distance = hue_distance(other->hue, swatch->hue);
        nearest = distance < least ? other : nearest;
        least = glm_min(distance, least);
    }
    if (!nearest || (least > SAME_HUE && swatches->count < LOD_MOST_SWATCHES)) {
        swatches->items[swatches->count++] = *swatch;
    } else if (least <= SAME_HUE && brightness(swatch) > brightness(nearest)) {
        memcpy(nearest->uv, swatch->uv, sizeof swatch->uv);
        memcpy(nearest->texel, swatch->texel, sizeof swatch->texel);
    }
}

lod_swatches lod_find_swatches(const lod_part *part) {
    lod_swatches swatches = {0};
    size_t triangles = part->mesh.index_count / 3;
    size_t count = !lod_has_image(part) ? 1 : triangles > SAMPLES ? triangles : SAMPLES;
    for (size_t i = 0; i < count; i++) {
        // Points that are spread over a triangle, away from its edges.
        float s = (float)fmod(0.3 + 0.7548777 * (double)i, 1);
        float t = (float)fmod(0.3 + 0.5698403 * (double)i, 1);
        lod_hit hit = {.triangle = (uint32_t)(i % triangles),
                       .weights = {0.1F + 0.7F * (s + t > 1 ? 1 - s : s),
                                   0.1F + 0.7F * (s + t > 1 ? 1 - t : t)}};
        lod_swatch swatch = take_swatch(part, &hit);
        add_swatch(&swatches, &swatch);
    }
    return swatches;
}

const lod_swatch *lod_choose_swatch(const lod_swatches *swatches, float looks[3][LOD_CHANNELS]) {
    float mean[LOD_CHANNELS], hue[LOD_HUE_SIZE], least = FLT_MAX;
    for (int i = 0; i < LOD_CHANNELS; i++)
        mean[i] = (looks[0][i] + looks[1][i] + looks[2][i]) / 3;
    find_hue(mean, hue);
    const lod_swatch *best = swatches->items;
    for (size_t i = 0; i < swatches->count; i++) {
        const lod_swatch *swatch = &swatches->items[i];
        float cost = hue_distance(swatch->hue, hue);
        for (int c = 0; c < 4; c++)
            cost += 4 * glm_max(mean[c] - swatch->texel[c], 0);
        best = cost < least ? swatch : best;
        least = glm_min(cost, least);
    }
    return best;
}
