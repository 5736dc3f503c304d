// The clips to bake, from --clips, --compose and --trim.
#include "model.h"
#include "retarget.h"

#include <string.h>

// Exporters round the times of keys, by up to this many seconds.
#define ROUNDING 1e-4
#define DEFAULT_FPS 120.0

enum {
    MAX_CLIPS = 4096,
    MAX_FRAMES = 65535, // the recorder's, in one clip
};

typedef struct catalog {
    gltf_model *model;
    model_animation *animations;
    size_t count;
} catalog;

static model_animation *find_animation(const catalog *all, const char *name, size_t length) {
    for (size_t i = 0; i < all->count; i++)
        if (strncmp(all->animations[i].name, name, length) == 0 && !all->animations[i].name[length])
            return &all->animations[i];
    return NULL;
}

static bool refuse_name(const catalog *all, const char *name, size_t length) {
    gltf_name_list known = {0};
    for (size_t i = 0; i < all->count; i++)
        gltf_list_name(&known, all->animations[i].name);
    return gltf_fail(all->model->context, VAT_ERROR_NOT_FOUND,
                     "there is no clip \"%.*s\"; it has %s", (int)length, name,
                     all->count > 0 ? known.text : "still");
}

// The length of the name in "name=a+b". Without a name of its own, the entry is its name.
static size_t composed_name_length(const char *entry) {
    size_t length = strcspn(entry, "=");
    return length > 0 ? length : strlen(entry);
}

static bool is_composed(const import_request *request, const char *name) {
    for (int i = 0; i < request->composed.count; i++) {
        size_t length = composed_name_length(request->composed.items[i]);
        if (strncmp(request->composed.items[i], name, length) == 0 && !name[length])
            return true;
    }
    return false;
}

static bool check_names(const catalog *all) {
    const import_request *request = all->model->request;
    for (int i = 0; i < request->clips.count; i++) {
        const char *name = request->clips.items[i];
        if (!find_animation(all, name, strlen(name)) && !is_composed(request, name) &&
            (all->count > 0 || strcmp(name, "still") != 0))
            return refuse_name(all, name, strlen(name));
    }
    return true;
}

// A name in --clips stands for a composed clip first.
static bool is_wanted(const import_request *request, const char *name) {
    for (int i = 0; i < request->clips.count; i++)
        if (strcmp(request->clips.items[i], name) == 0)
            return !is_composed(request, name);
    return request->clips.count == 0;
}

static bool add_layer(gltf_model *model, model_clip *clip, model_animation *animation) {
    model->context->path = animation->file->path;
    if (!animation->tracks && !gltf_read_tracks(animation))
        return false;
    model->context->path = model->path;
    clip->layers[clip->layer_count++] =
        (model_layer){animation, model->request->trim ? animation->start : 0};
    return true;
}

static double length_of(const model_layer *layer) {
    return fmax(layer->animation->end - layer->offset, 0);
}

// The lowest layer may repeat, a whole number of times, until the longest has ended.
static void set_duration(model_clip *clip, bool repeats) {
    for (size_t i = 0; i < clip->layer_count; i++)
        clip->duration = fmax(clip->duration, length_of(&clip->layers[i]));
    clip->period = clip->layer_count > 0 ? length_of(&clip->layers[0]) : 0;
    clip->passes =
        repeats && clip->period > 0 ? ceil(clip->duration / (clip->period + ROUNDING)) : 1;
    clip->duration = fmax(clip->duration, clip->passes * clip->period);
}

static model_clip *add_clip(gltf_model *model, const char *name, size_t max_layers) {
    model_clip *clip = &model->clips[model->clip_count++];
    clip->name = name;
    clip->layers = gltf_allocate(model->context, max_layers, sizeof *clip->layers);
    return clip->name && clip->layers ? clip : NULL;
}

// The animations are then the pieces of one timeline, so none repeats, and all are trimmed alike.
static bool join_all(const catalog *all, model_clip *clip) {
    double offset = INFINITY;
    for (size_t i = 0; i < all->count; i++) {
        if (!add_layer(all->model, clip, &all->animations[i]))
            return false;
        if (all->animations[i].track_count > 0)
            offset = fmin(offset, clip->layers[i].offset);
    }
    for (size_t i = 0; i < all->count; i++)
        clip->layers[i].offset = isfinite(offset) ? offset : 0;
    set_duration(clip, false);
    return true;
}

static bool compose(const catalog *all, const char *entry) {
    gltf_model *model = all->model;
    const char *members = strchr(entry, '=') ? strchr(entry, '=') + 1 : entry;
    const char *name = gltf_print(model->context, "%.*s", (int)composed_name_length(entry), entry);
    for (size_t i = 0; name && i < model->clip_count; i++)
        if (strcmp(model->clips[i].name, name) == 0)
            return gltf_fail(model->context, VAT_ERROR_ARGUMENT,
                             "two clips would be named \"%s\"; name one as NAME=A+B", name);
    // A name that has a plus sign or a star of its own is taken whole.
    bool is_whole = find_animation(all, members, strlen(members)) != NULL;
    bool is_all = !is_whole && strcmp(members, "*") == 0;
    model_clip *clip = add_clip(model, name, is_all ? all->count : strlen(members) + 1);
    if (!clip || is_all)
        return clip && join_all(all, clip);
    for (const char *at = members;; at++) {
        size_t length = strcspn(at, is_whole ? "" : "+");
        model_animation *animation = find_animation(all, at, length);
        if (!animation)
            return refuse_name(all, at, length);
        if (!add_layer(model, clip, animation))
            return false;
        at += length;
        if (!*at)
            break;
    }
    set_duration(clip, true);
    return true;
}

static bool add_clips(const catalog *all) {
    gltf_model *model = all->model;
    const import_request *request = model->request;
    model->clips = gltf_allocate(model->context, all->count + (size_t)request->composed.count + 1,
                                 sizeof *model->clips);
    if (!model->clips ||
        (all->count == 0 && is_wanted(request, "still") && !add_clip(model, "still", 0)))
        return false;
    for (size_t i = 0; i < all->count; i++) {
        if (!is_wanted(request, all->animations[i].name))
            continue;
        model_clip *clip = add_clip(model, all->animations[i].name, 1);
        if (!clip || !add_layer(model, clip, &all->animations[i]))
            return false;
        set_duration(clip, false);
    }
    for (int i = 0; i < request->composed.count; i++)
        if (!compose(all, request->composed.items[i]))
            return false;
    return true;
}

// The recorder has these limits too, but would meet them only after the clips before.
static bool check_limits(const gltf_model *model) {
    double fps = model->request->recorder.fps > 0 ? model->request->recorder.fps : DEFAULT_FPS;
    if (model->clip_count > MAX_CLIPS)
        gltf_add_obstacle(model->context, VAT_ERROR_LIMIT,
                          "there are more than %d clips; choose some with --clips", MAX_CLIPS);
    for (size_t i = 0; i < model->clip_count; i++) {
        const model_clip *clip = &model->clips[i];
        if (clip->duration * fps > MAX_FRAMES)
            gltf_add_obstacle(model->context, VAT_ERROR_LIMIT,
                              "clip \"%s\" lasts %g s, which at %g fps is over %d frames; give a "
                              "lower --fps, or leave it out with --clips",
                              clip->name, clip->duration, fps, MAX_FRAMES);
    }
    return gltf_check_obstacles(model->context);
}

// Blender counts frames from 1, so its clips often begin one frame late.
static void note_late_starts(const gltf_model *model) {
    gltf_name_list late = {0};
    double longest = 0;
    for (const model_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        double wait = INFINITY;
        for (size_t i = 0; i < clip->layer_count; i++)
            if (clip->layers[i].animation->track_count > 0)
                wait = fmin(wait, clip->layers[i].animation->start - clip->layers[i].offset);
        if (wait > ROUNDING && wait < clip->duration) {
            gltf_list_name(&late, clip->name);
            longest = fmax(longest, wait);
        }
    }
    if (late.count > 0)
        gltf_warn(model->context,
                  "a late first key makes a clip stand still for %s%.3g s in each loop; --trim "
                  "starts clips at their first key: %s",
                  late.count > 1 ? "up to " : "", longest, late.text);
}

bool gltf_read_clips(gltf_model *model, gltf_model *files, size_t file_count) {
    catalog all = {model};
    all.animations = gltf_list_animations(model, files, file_count, &all.count);
    if (!all.animations || !check_names(&all) || !add_clips(&all) || !check_limits(model))
        return false;
    for (size_t i = 0; i < file_count; i++) {
        model->context->path = files[i].path;
        if (!gltf_prepare_retarget(model, &files[i], all.animations, all.count))
            return false;
    }
    model->context->path = model->path;
    note_late_starts(model);
    return gltf_find_changes(model);
}
