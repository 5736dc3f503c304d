// Whether a simpler mesh looks like the full part.
//
// What may be wrong grows with the part's width in the picture, not with its area, so that an eye
// stays for as long as it is larger than the error.
#include "pictures.h"

// In square errors, for each error of the part's width, which is the root of its area:
#define STRAY_AREA 0.1F       // further than the error from the other outline
#define WORST_STRAY_AREA 0.6F // the same in any one picture, such as that of a bent knee
#define WRONG_AREA 0.25F      // plainly different in look

#define AREA_SHARE 0.08F // by which the two areas may differ
#define SPECK 0.25F      // in square errors: a part that shows no more may vanish

// While a model is at least this many errors across, each part keeps its whole outline, even where
// others hide it, since a game may hide those.
#define WHOLE_PARTS_SIDE 24.0F

enum {
    WRONG_EXCESS = 32, // from here on, a pixel looks plainly different
    MEAN_EXCESS = 8,
};

static bool counts(const lod_pictures *pictures, const lod_pixel *pixel, const lod_hit *hit) {
    return pictures->scene->side >= WHOLE_PARTS_SIDE ? hit->triangle != LOD_NONE
                                                     : lod_shows(pixel, hit);
}

// Square errors in the mean picture, from pixels in all of them.
static float mean_area(const lod_scene *scene, size_t pixels) {
    return (float)pixels / (float)(scene->count * (size_t)(scene->radius * scene->radius));
}

// A model that is all specks must not vanish with them.
static float speck_area(const lod_scene *scene) {
    return glm_min(SPECK, 0.02F * scene->side * scene->side / (float)scene->model->part_count);
}

// Of the full part, and then of the simpler mesh.
static void measure_areas(const lod_pictures *pictures, float areas[2]) {
    size_t full = 0, simple = 0;
    for (const lod_pixel *pixel = pictures->pixels; pixel < pictures->end; pixel++) {
        full += counts(pictures, pixel, &pixel->full);
        simple += counts(pictures, pixel, &pixel->simple);
    }
    areas[0] = mean_area(pictures->scene, full);
    areas[1] = mean_area(pictures->scene, simple);
}

float lod_area_ratio(const lod_pictures *pictures) {
    float areas[2];
    measure_areas(pictures, areas);
    return (areas[1] + 0.001F) / (areas[0] + 0.001F);
}

bool lod_area_matches(const lod_pictures *pictures) {
    float areas[2];
    measure_areas(pictures, areas);
    return fabsf(areas[1] - areas[0]) <= AREA_SHARE * areas[0] + speck_area(pictures->scene);
}

static bool has_range(const lod_pixel *pixel, int channel) {
    return pixel->low.channels[channel] <= pixel->high.channels[channel];
}

// The picture has a margin of more than the radius around the full part.
static bool is_near_simple(const lod_pixel *pixel, ptrdiff_t width, ptrdiff_t radius) {
    for (ptrdiff_t y = -radius; y <= radius; y++)
        for (ptrdiff_t x = -radius; x <= radius; x++)
            if (x * x + y * y <= radius * (radius + 1) &&
                pixel[y * width + x].simple.triangle != LOD_NONE)
                return true;
    return false;
}

bool lod_outline_matches(const lod_pictures *pictures) {
    const lod_scene *scene = pictures->scene;
    size_t full = 0, stray = 0, worst = 0;
    for (size_t i = 0; i < scene->count; i++) {
        const lod_picture *picture = &pictures->items[i];
        size_t before = stray;
        for (const lod_pixel *pixel = picture->pixels; pixel < picture->end; pixel++) {
            bool in_full = counts(pictures, pixel, &pixel->full);
            bool in_simple = counts(pictures, pixel, &pixel->simple);
            full += in_full;
            if (in_full != in_simple)
                stray += in_simple ? !has_range(pixel, LOD_NORMAL)
                                   : !is_near_simple(pixel, picture->frame.width, scene->radius);
        }
        worst = stray - before > worst ? stray - before : worst;
    }
    float width = sqrtf(mean_area(scene, full)), speck = speck_area(scene);
    return mean_area(scene, stray) <= STRAY_AREA * width + speck &&
           mean_area(scene, worst * scene->count) <= WORST_STRAY_AREA * width + 3 * speck;
}

int lod_look_excess(const lod_pixel *pixel, const lod_look *look, bool with_normal) {
    // In eighths. A turn of the normal changes the shade by a good deal less than its bytes.
    static const int weights[LOD_CHANNELS] = {8, 8, 8, 8, 3, 3, 3, 8, 8, 8, 4};
    int most = 0;
    for (int i = 0; i < LOD_CHANNELS; i++) {
        int below = pixel->low.channels[i] - look->channels[i];
        int above = look->channels[i] - pixel->high.channels[i];
        int excess = weights[i] * (below > above ? below : above);
        bool is_judged = has_range(pixel, i) && (with_normal || !lod_is_normal_channel(i));
        most = is_judged && excess > most ? excess : most;
    }
    return most / 8;
}

bool lod_looks_match(const lod_pictures *pictures, const lod_mesh *mesh) {
    size_t full = 0, wrong = 0, sum = 0;
    for (const lod_pixel *pixel = pictures->pixels; pixel < pictures->end; pixel++) {
        bool showed = lod_shows(pixel, &pixel->full);
        int excess = 0;
        full += showed;
        if (lod_shows(pixel, &pixel->simple)) {
            lod_look look = lod_look_at(pictures->part, mesh, &pixel->simple);
            excess = lod_look_excess(pixel, &look, true);
        } else if (showed && pixel->others.depth != LOD_FAR) {
            excess = lod_look_excess(pixel, &pixel->others.look, false);
        }
        sum += (size_t)excess;
        wrong += excess >= WRONG_EXCESS;
    }
    const lod_scene *scene = pictures->scene;
    float area = mean_area(scene, full), speck = speck_area(scene);
    return mean_area(scene, wrong) <= WRONG_AREA * sqrtf(area) + speck / 2 &&
           mean_area(scene, sum) <= MEAN_EXCESS * area + WRONG_EXCESS * speck;
}
