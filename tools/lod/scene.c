// Takes the pictures of the full model, and gives each part its own in its turn.
#include "pictures.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define WIDEST_SCENE 3 // in sizes; parts that have flown further apart are taken to hide nothing

// Each part takes time in each picture, however small it is there.
enum {
    FEW_PICTURES = 14,
};

// By the model's size in pixels. Smaller pictures cost less, and each tells less.
static const struct {
    float side, pixel;
    int cell;
    size_t count;
} qualities[] = {{360, 0.7F, 2, 7}, {180, 0.7F, 2, 10}, {90, 1, 2, 14}, {45, 1.5F, 2, 18},
                 {22, 2, 2, 28},    {11, 3, 3, 28},     {0, 4, 4, 42}};

static float fraction(double value) {
    return (float)(value - floor(value));
}

static void spread_over_sphere(float height, float turn, vec3 out) {
    float flat = sqrtf(1 - height * height), angle = 2 * GLM_PIf * turn;
    glm_vec3_copy((vec3){flat * sinf(angle), height, flat * cosf(angle)}, out);
}

// Any run of frames from the first is spread evenly over the directions, of which those from below
// are the rarest in games, and over the offsets within a cell.
static lod_frame aim(const lod_scene *scene, size_t index) {
    double i = (double)index;
    lod_frame frame = {.pose = index % scene->model->pose_count};
    vec3 eye, offset;
    float lowness = fraction(0.37 + 0.7548777 * i);
    spread_over_sphere(0.97F - lowness * (1.1F + 0.7F * lowness), fraction(0.1 + 0.5698403 * i),
                       eye);
    spread_over_sphere(1 - 1.2F * fraction(0.2 + 0.3247180 * i), fraction(0.7 + 0.8191725 * i),
                       frame.light);
    glm_vec3_muladds(eye, 0.5F, frame.light);
    glm_vec3_normalize(frame.light);
    glm_vec3_negate(eye);
    glm_lookat(GLM_VEC3_ZERO, eye, GLM_YUP, frame.view);
    glm_scale_uni(frame.view, scene->pixel / scene->error);
    // Around the model, however far that is from its origin.
    const lod_part *first = scene->model->parts;
    glm_vec3_negate_to(first->poses[frame.pose * first->mesh.vertex_count], offset);
    glm_translate(frame.view, offset);
    frame.view[3][0] += (float)scene->cell * fraction(0.618034 * i);
    frame.view[3][1] += (float)scene->cell * fraction(0.414214 * i);
    return frame;
}

// Sets the frame's rectangle around some parts, with room for the errors of a simpler mesh.
static void enclose(const lod_scene *scene, const lod_part *parts, size_t count, lod_frame *frame) {
    vec3 low = {FLT_MAX, FLT_MAX, FLT_MAX}, high = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (const lod_part *part = parts; part < parts + count; part++)
        for (size_t v = 0; v < part->mesh.vertex_count; v++) {
            vec3 point;
            glm_mat4_mulv3(frame->view, part->poses[frame->pose * part->mesh.vertex_count + v], 1,
                           point);
            glm_vec3_minv(low, point, low);
            glm_vec3_maxv(high, point, high);
        }
    glm_vec3_clamp(low, -1e8F, 1e8F);
    glm_vec3_clamp(high, -1e8F, 1e8F);
    int step = scene->cell;
    float cell = (float)step, margin = 0.75F * scene->pixel + 2;
    frame->left = step * (int)floorf((low[0] - margin) / cell);
    frame->bottom = step * (int)floorf((low[1] - margin) / cell);
    frame->width = step * (int)ceilf((high[0] + margin + 1) / cell) - frame->left;
    frame->height = step * (int)ceilf((high[1] + margin + 1) / cell) - frame->bottom;
}

static size_t count_samples(const lod_frame *frame) {
    return (size_t)frame->width * (size_t)frame->height;
}

// Whether others may count on the part in that picture. Every other one has the default outfit, so
// that a head does not come through its helmet. A part that is not in the scene is laid over it.
static bool is_in_scene(const lod_scene *scene, const lod_part *part, size_t picture) {
    return scene->pictures[picture] && !part->translucent &&
           (!part->is_optional || (part->is_worn && picture % 2 == 1));
}

// The scene's sample at one of a part's picture, or NULL.
static lod_scene_sample *find_in_scene(const lod_pictures *pictures, size_t index, size_t sample) {
    const lod_frame *whole = &pictures->scene->frames[index], *own = &pictures->items[index].frame;
    int at = (int)(sample - pictures->items[index].first_sample);
    int x = at % own->width + own->left - whole->left;
    int y = at / own->width + own->bottom - whole->bottom;
    lod_scene_sample *samples = pictures->scene->pictures[index];
    return samples ? samples + (ptrdiff_t)y * whole->width + x : NULL;
}

static void draw_full_part(lod_pictures *pictures, lod_scene *scene, const lod_part *part) {
    size_t poses =
        scene->count < scene->model->pose_count ? scene->count : scene->model->pose_count;
    *pictures = (lod_pictures){scene, part, lod_part_size(part, poses) / scene->error};
    size_t largest = 0;
    for (size_t i = 0; i < scene->count; i++) {
        lod_picture *picture = &pictures->items[i];
        *picture = (lod_picture){scene->frames[i], (uint32_t)pictures->sample_count};
        enclose(scene, part, 1, &picture->frame);
        size_t count = count_samples(&picture->frame);
        pictures->sample_count += count;
        largest = count > largest ? count : largest;
    }
    pictures->hits = lod_allocate(pictures->sample_count, sizeof *pictures->hits);
    pictures->depths = lod_allocate(largest + LOD_LANES, sizeof *pictures->depths);
    pictures->triangles = lod_allocate(largest + LOD_LANES, sizeof *pictures->triangles);
    lod_draw(pictures, &part->mesh, true);
    pictures->full_area = pictures->end - pictures->hits;
}

static void free_pictures(lod_pictures *pictures) {
    free(pictures->hits);
    free(pictures->depths);
    free(pictures->triangles);
    free(pictures->samples);
    free(pictures->without);
    free(pictures->with);
}

// ---- The whole model ----------------------------------------------------------------------------

static uint32_t add_fragment(lod_scene *scene, const lod_fragment *fragment) {
    if (scene->fragment_count == scene->fragment_room) {
        scene->fragment_room = 2 * scene->fragment_room + 4096;
        scene->fragments = lod_extend(scene->fragments, scene->fragment_count, scene->fragment_room,
                                      sizeof *fragment);
    }
    scene->fragments[scene->fragment_count] = *fragment;
    return (uint32_t)scene->fragment_count++;
}

static void add_fragments(const lod_pictures *pictures, size_t index) {
    lod_scene *scene = pictures->scene;
    const lod_part *part = pictures->part;
    const lod_picture *picture = &pictures->items[index];
    vec3 *normals = lod_pose_normals(pictures, picture, &part->mesh);
    for (const lod_hit *hit = picture->hits; hit < picture->end; hit++) {
        uint32_t *nearest = &find_in_scene(pictures, index, hit->sample)->nearest;
        if (hit->depth < scene->fragments[*nearest].layer.depth)
            continue;
        lod_fragment fragment = {.look = lod_look_at(part, &part->mesh, normals, hit),
                                 .part = (uint32_t)(part - scene->model->parts),
                                 .behind = *nearest};
        fragment.layer =
            (lod_layer){hit->depth, lod_light(part, &picture->frame, &fragment.look, LOD_NOTHING)};
        *nearest = add_fragment(scene, &fragment);
    }
    free(normals);
}

static void aim_all(lod_scene *scene) {
    size_t quality = 0;
    while (scene->side < qualities[quality].side)
        quality++;
    scene->pixel = qualities[quality].pixel;
    scene->cell = qualities[quality].cell;
    scene->count = qualities[quality].count;
    if (scene->model->part_count > LOD_MANY_PARTS && scene->count > FEW_PICTURES)
        scene->count = FEW_PICTURES;
    float widest = (WIDEST_SCENE * scene->side + 8) * scene->pixel;
    for (size_t i = 0; i < scene->count; i++) {
        lod_frame *frame = &scene->frames[i];
        *frame = aim(scene, i);
        enclose(scene, scene->model->parts, scene->model->part_count, frame);
        if ((float)frame->width + (float)frame->height <= 2 * widest)
            scene->pictures[i] = lod_allocate(count_samples(frame), sizeof *scene->pictures[i]);
    }
}

void lod_open_scene(lod_scene *scene, const lod_model *model, const uint32_t *turns, float size,
                    float error) {
    *scene = (lod_scene){model, turns, error, size / error};
    aim_all(scene);
    add_fragment(scene, &(lod_fragment){{LOD_FAR, LOD_NOTHING}, .part = LOD_NONE});
    for (size_t turn = model->part_count; turn-- > 0;) {
        const lod_part *part = &model->parts[turns[turn]];
        if (part->translucent || (part->is_optional && !part->is_worn))
            continue;
        lod_pictures pictures;
        draw_full_part(&pictures, scene, part);
        for (size_t i = 0; i < scene->count; i++)
            if (is_in_scene(scene, part, i))
                add_fragments(&pictures, i);
        free_pictures(&pictures);
    }
    lod_rewind_scene(scene);
}

void lod_rewind_scene(lod_scene *scene) {
    scene->tally = (lod_tally){0};
    for (size_t i = 0; i < scene->count; i++)
        for (size_t at = 0; scene->pictures[i] && at < count_samples(&scene->frames[i]); at++) {
            lod_scene_sample *sample = &scene->pictures[i][at];
            sample->waiting = sample->nearest;
            sample->placed = scene->fragments->layer;
        }
}

void lod_close_scene(lod_scene *scene) {
    for (size_t i = 0; i < scene->count; i++)
        free(scene->pictures[i]);
    free(scene->fragments);
}

// ---- A part's turn ------------------------------------------------------------------------------

// Where a part shows through another, or stands in for it, it should have the other's colours.
static bool can_borrow_look(const lod_part *part, const lod_part *other) {
    return part == other || (part->group == other->group && !part->is_optional &&
                             !other->is_optional && !part->translucent);
}

static lod_sample read_scene(const lod_pictures *pictures, lod_scene_sample *whole, bool is_in) {
    const lod_scene *scene = pictures->scene;
    const lod_part *parts = scene->model->parts;
    const lod_fragment *nearest = &scene->fragments[whole ? whole->nearest : 0];
    lod_sample sample = {nearest->layer, LOD_FAR, LOD_FAR, nearest->layer.shade, nearest->look};
    if (nearest->part != LOD_NONE && can_borrow_look(pictures->part, &parts[nearest->part]))
        sample.look_depth = nearest->layer.depth;
    if (!whole || !is_in)
        return sample;
    if (scene->fragments[whole->waiting].part == (uint32_t)(pictures->part - parts))
        whole->waiting = scene->fragments[whole->waiting].behind;
    const lod_layer *waiting = &scene->fragments[whole->waiting].layer;
    sample.others = waiting->depth > whole->placed.depth ? *waiting : whole->placed;
    return sample;
}

static void read_others(lod_pictures *pictures, size_t index) {
    const lod_picture *picture = &pictures->items[index];
    int width = picture->frame.width, step = pictures->scene->cell;
    bool is_in = is_in_scene(pictures->scene, pictures->part, index);
    uint32_t at = picture->first_sample;
    for (int y = 0; y < picture->frame.height; y++) {
        lod_scene_sample *row = find_in_scene(pictures, index, at);
        uint32_t first_cell =
            picture->first_sample / (uint32_t)(step * step) + (uint32_t)(y / step * (width / step));
        for (int x = 0; x < width; x++, at++) {
            pictures->samples[at] = read_scene(pictures, row ? row + x : NULL, is_in);
            pictures->samples[at].cell = first_cell + (uint32_t)(x / step);
        }
    }
}

static void read_own(lod_pictures *pictures, size_t index) {
    const lod_picture *picture = &pictures->items[index];
    const lod_part *part = pictures->part;
    bool is_in = is_in_scene(pictures->scene, part, index);
    vec3 *normals = lod_pose_normals(pictures, picture, &part->mesh);
    for (const lod_hit *hit = picture->hits; hit < picture->end; hit++) {
        lod_sample *sample = &pictures->samples[hit->sample];
        sample->own_depth = hit->depth;
        if (sample->look_depth >= hit->depth)
            continue;
        sample->look_depth = hit->depth;
        sample->look = lod_look_at(part, &part->mesh, normals, hit);
        if (!is_in && lod_shows(pictures, hit))
            sample->target = lod_light(part, &picture->frame, &sample->look, sample->target);
    }
    free(normals);
}

void lod_start_turn(lod_pictures *pictures, lod_scene *scene, const lod_part *part) {
    draw_full_part(pictures, scene, part);
    pictures->cell_count = pictures->sample_count / (size_t)(scene->cell * scene->cell);
    pictures->samples = lod_allocate(pictures->sample_count, sizeof *pictures->samples);
    pictures->without = lod_allocate(pictures->cell_count, sizeof *pictures->without);
    pictures->with = lod_allocate(pictures->cell_count, sizeof *pictures->with);
    for (size_t i = 0; i < scene->count; i++) {
        read_others(pictures, i);
        read_own(pictures, i);
    }
    size_t alpha = 0;
    for (const lod_sample *at = pictures->samples; at < pictures->samples + pictures->sample_count;
         at++) {
        lod_add_difference(&pictures->without[at->cell], at->others.shade, at->target);
        alpha += at->target.channels[LOD_ALPHA];
    }
    pictures->coverage = 1 + (float)alpha / (float)(255 * scene->cell * scene->cell);
}

static void judge_alone(const lod_pictures *pictures, const lod_picture *picture) {
    size_t count = count_samples(&picture->frame);
    lod_shade *full = lod_allocate(2 * count, sizeof *full), *simple = full + count;
    for (size_t i = 0; i < count; i++) {
        full[i] = pictures->samples[picture->first_sample + i].target;
        simple[i] = pictures->samples[picture->first_sample + i].others.shade;
    }
    for (const lod_hit *hit = picture->hits; hit < picture->end; hit++)
        if (lod_shows(pictures, hit))
            simple[hit->sample - picture->first_sample] = hit->shade;
    lod_compare(&pictures->scene->tally, pictures->scene, &picture->frame, full, simple);
    free(full);
}

void lod_end_turn(lod_pictures *pictures, const lod_mesh *mesh) {
    lod_draw(pictures, mesh, false);
    lod_measure(pictures, mesh);
    for (size_t i = 0; i < pictures->scene->count; i++) {
        const lod_picture *picture = &pictures->items[i];
        if (!is_in_scene(pictures->scene, pictures->part, i)) {
            judge_alone(pictures, picture);
            continue;
        }
        // What a full part hides now may show once that is simple too.
        vec3 *normals = lod_pose_normals(pictures, picture, mesh);
        for (const lod_hit *hit = picture->hits; hit < picture->end; hit++) {
            lod_layer *placed = &find_in_scene(pictures, i, hit->sample)->placed;
            if (hit->depth < placed->depth)
                continue;
            lod_look look = lod_look_at(pictures->part, mesh, normals, hit);
            *placed = (lod_layer){hit->depth,
                                  lod_light(pictures->part, &picture->frame, &look, LOD_NOTHING)};
        }
        free(normals);
    }
    free_pictures(pictures);
}
