// The draw list: which instances the camera sees, in order, and how each is drawn.
#include "crowd.h"

#include "base/geometry.h"

#include <cglm/vec4.h>

// A flipbook turns back into a mesh only at this much above the threshold, so nothing flickers.
#define LOD_HYSTERESIS 1.15f

// The camera's matrix, and the same without its signs, which carries a box's half sides.
typedef struct frustum {
    vec4 columns[4], spans[3];
    vec4 padding;
} frustum;

void vat_set_camera(vat_crowd *crowd, const float *view_projection, const int viewport[2]) {
    vat_camera camera = {0};
    const float *m = memcpy(camera.view_projection, view_projection, sizeof camera.view_projection);
    for (int row = 0; row < 2; row++) {
        float length = sqrtf(m[row] * m[row] + m[4 + row] * m[4 + row] + m[8 + row] * m[8 + row]);
        camera.pixels_per_unit = vat_max(camera.pixels_per_unit, length * (float)viewport[row] / 2);
    }
    bool moved = camera.pixels_per_unit != crowd->camera.pixels_per_unit;
    for (int i = 0; i < 16; i++)
        moved |= m[i] != crowd->camera.view_projection[i];
    crowd->list_changed |= moved && crowd->extents;
    crowd->camera = camera;
}

static frustum frustum_of(const vat_crowd *crowd) {
    frustum f = {0};
    memcpy(f.columns, crowd->camera.view_projection, sizeof f.columns);
    for (int i = 0; i < 3; i++) {
        glm_vec4_abs(f.columns[i], f.spans[i]);
        glm_vec4_muladds(f.spans[i], crowd->desc.cull_padding, f.padding);
    }
    return f;
}

// Whether a box reaches between -w and w in clip space. `depth` gets the w of its centre.
static inline bool is_in_view(frustum *f, const float position[3], const vat_extent *extent,
                              float *depth) {
    vec4 centre, reach, distance;
    glm_vec4_copy(f->columns[3], centre);
    glm_vec4_copy(f->padding, reach);
    for (int i = 0; i < 3; i++) {
        glm_vec4_muladds(f->columns[i], position[i] + extent->centre[i], centre);
        glm_vec4_muladds(f->spans[i], extent->half[i], reach);
    }
    glm_vec4_abs(centre, distance);
    glm_vec4_sub(distance, reach, distance);
    *depth = centre[3];
    return vat_max(vat_max(distance[0], distance[1]), distance[2]) <= centre[3] + reach[3];
}

static bool has_flipbooks(const vat_crowd *crowd, uint32_t index) {
    const vat_member *member = &crowd->members.items[crowd->lives[index].member];
    const vat_asset *asset = member->model->asset;
    int skin = vat_skin_of(crowd, index);
    return member->has_flipbook[vat_clip_skin(asset, crowd->lives[index].cursor.clip, skin)] &&
           (!vat_is_fading(crowd, index) ||
            member->has_flipbook[vat_clip_skin(asset, crowd->fades[index].cursor.clip, skin)]);
}

static inline bool is_small(const vat_crowd *crowd, uint32_t index, float w) {
    const float *half = crowd->extents[index].half;
    float side = 2 * vat_max(half[0], vat_max(half[1], half[2]));
    // A fade widens the extent, which must not make a flipbook a mesh for a moment.
    float slack = crowd->drawn_as[index] != VAT_AS_FLIPBOOK ? 1
                  : vat_is_fading(crowd, index)             ? 2
                                                            : LOD_HYSTERESIS;
    return side * crowd->camera.pixels_per_unit < slack * crowd->desc.lod_pixels * w &&
           (!crowd->lacks_flipbooks || has_flipbooks(crowd, index));
}

// In the order of the records, so that memory is read straight through.
static void classify(vat_crowd *crowd) {
    frustum view = frustum_of(crowd);
    const vat_extent *extents = crowd->extents;
    const vat_record *records = crowd->records;
    uint8_t *drawn_as = crowd->drawn_as;
    bool keep_all = !crowd->desc.cull, lod = crowd->desc.lod && !vat_is_3d(crowd);
    for (uint32_t index = 0, count = crowd->count; index < count; index++) {
        uint8_t as = records[index].look & VAT_LOOK_STEP ? VAT_AS_MESH : VAT_AS_NOTHING;
        if (extents && as) {
            float w;
            as = is_in_view(&view, records[index].position, &extents[index], &w) | keep_all;
            if (lod && as && is_small(crowd, index, w))
                as = VAT_AS_FLIPBOOK;
        }
        drawn_as[index] = as;
    }
}

// Appends the instances that show; of one group only, if `group` is not negative.
static void gather(vat_crowd *crowd, uint32_t places, int group) {
    uint32_t count = crowd->list_count, *list = crowd->list, *list_places = crowd->list_places;
    const uint32_t *order = crowd->order;
    const uint8_t *drawn_as = crowd->drawn_as;
    for (uint32_t place = 0; place < places && count < crowd->capacity; place++) {
        uint32_t index = order ? order[place] : place;
        list[count] = index;
        list_places[count] = place;
        count += drawn_as[index] &&
                 (group < 0 || crowd->members.items[crowd->lives[index].member].group == group);
    }
    crowd->list_count = count;
}

static bool cut_batches(vat_crowd *crowd, int groups) {
    bool uniform = groups == 1 && !crowd->desc.lod;
    vat_batch *batch = NULL;
    crowd->batches.count = 0;
    for (uint32_t i = 0; i < crowd->list_count;) {
        uint32_t index = crowd->list[i], count = uniform ? crowd->list_count : 1;
        uint8_t as = crowd->drawn_as[index];
        uint8_t group = as == VAT_AS_MESH && groups > 1
                            ? crowd->members.items[crowd->lives[index].member].group
                            : 0;
        if (!batch || batch->as != as || batch->group != group) {
            batch = VAT_APPEND(vat_allocator_of(crowd->context), &crowd->batches, 1);
            if (!batch)
                return false;
            *batch = (vat_batch){i, 0, as, group};
        }
        batch->count += count;
        i += count;
    }
    return true;
}

bool vat_build_list(vat_crowd *crowd) {
    uint32_t places = vat_settle_order(crowd, false);
    int groups = crowd->members.items[crowd->members.count - 1].group + 1;
    classify(crowd);
    crowd->list_count = 0;
    // In 3D the depth buffer keeps the order, so each model's instances are drawn together.
    if (groups > 1 && vat_is_3d(crowd))
        for (int group = 0; group < groups; group++)
            gather(crowd, places, group);
    else
        gather(crowd, places, -1);
    return cut_batches(crowd, groups);
}

static uint32_t first_at_or_after(const vat_crowd *crowd, vat_batch batch, uint32_t place) {
    uint32_t low = batch.first, high = batch.first + batch.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (crowd->list_places[middle] < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

vat_batch vat_clip_batch(const vat_crowd *crowd, vat_batch batch, uint32_t first, uint32_t end) {
    uint32_t from = first_at_or_after(crowd, batch, first),
             to = first_at_or_after(crowd, batch, end);
    return (vat_batch){from, to - from, batch.as, batch.group};
}
