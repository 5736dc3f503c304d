// Records a sprite. Each picture is a quad, and all the quads take turns in one slot.
#include "pictures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_RATE 12.0
#define ROUNDING 1e-9 // of a frame: a sample on a frame shows the picture that starts there

typedef struct sprite {
    const import_request *request;
    picture_list pictures;
    double rate;
    vat_recorder *recorder;
} sprite;

// Pictures are counted from 0 here, and run backwards if `last` is the smaller.
typedef struct sprite_clip {
    char name[256];
    int first, last;
} sprite_clip;

static int add_part(const sprite *s, int index) {
    static const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    static const float uvs[] = {0, 1, 1, 1, 0, 0, 1, 0};
    const decoded_image *image = &s->pictures.items[index].image;
    vat_alpha alpha =
        s->request->alpha == VAT_ALPHA_DETECT ? VAT_ALPHA_STRAIGHT : s->request->alpha;
    char name[32];
    snprintf(name, sizeof name, "picture %d", index + 1);
    int page = vat_add_page(s->recorder, &(vat_page_desc){.name = name,
                                                          .pixels = image->pixels,
                                                          .width = image->width,
                                                          .height = image->height,
                                                          .alpha = alpha,
                                                          .nearest = s->request->sprite.nearest});
    return vat_add_part(s->recorder, &(vat_part_desc){.name = name,
                                                      .vertex_count = 4,
                                                      .index_count = 6,
                                                      .indices = indices,
                                                      .uvs = uvs,
                                                      .page = page,
                                                      .slot = "sprite"});
}

static void record_picture(const sprite *s, const sprite_picture *picture) {
    const double *pivot = s->request->sprite.pivot;
    float left = (float)(picture->left - pivot[0] * picture->whole_width);
    float bottom = (float)(picture->bottom - pivot[1] * picture->whole_height);
    float right = left + (float)picture->image.width, top = bottom + (float)picture->image.height;
    const float corners[] = {left, bottom, right, bottom, left, top, right, top};
    vat_record_part(s->recorder, &(vat_part_pose){.part = picture->part, .positions = corners});
}

static void record_clip(const sprite *s, const sprite_clip *clip) {
    int count = abs(clip->last - clip->first) + 1, direction = clip->last < clip->first ? -1 : 1;
    vat_begin_clip(s->recorder, &(vat_clip_desc){clip->name, count > 1 ? count / s->rate : 0});
    for (const vat_sample *sample; (sample = vat_next_sample(s->recorder));) {
        int step = (int)(sample->time * s->rate + ROUNDING);
        const sprite_picture *picture =
            &s->pictures.items[step < count ? clip->first + direction * step : clip->last];
        if (picture->part)
            record_picture(s, picture);
    }
    vat_end_clip(s->recorder);
}

static bool parse_clip(const sprite *s, const char *text, sprite_clip *clip, vat_error *error) {
    const char *equals = strrchr(text, '=');
    char *end = NULL;
    long first = equals ? strtol(equals + 1, &end, 10) : 0;
    long last = end && *end == '-' ? strtol(end + 1, &end, 10) : first;
    if (!end || *end || equals == text || (size_t)(equals - text) >= sizeof clip->name ||
        first < 1 || last < 1 || first > s->pictures.count || last > s->pictures.count)
        return sprite_fail(error, VAT_ERROR_ARGUMENT,
                           "%s: a sprite's clip is NAME=FIRST-LAST or NAME=PICTURE, with pictures "
                           "from 1 to %d, and not \"%s\"",
                           s->request->source, s->pictures.count, text);
    *clip = (sprite_clip){.first = (int)first - 1, .last = (int)last - 1};
    memcpy(clip->name, text, (size_t)(equals - text));
    return true;
}

// All the pictures, but for the clear cells that fill up a grid.
static sprite_clip default_clip(const sprite *s) {
    int last = s->pictures.count - 1;
    while (s->request->sprite.grid[0] && last > 0 && !s->pictures.items[last].part)
        last--;
    return last == 0 ? (sprite_clip){"still"} : (sprite_clip){"play", 0, last};
}

static bool record(sprite *s, vat_error *error) {
    const string_list *clips = &s->request->clips;
    for (int i = 0; i < s->pictures.count; i++)
        if (s->pictures.items[i].image.pixels)
            s->pictures.items[i].part = add_part(s, i);
    sprite_clip clip = default_clip(s);
    if (clips->count == 0)
        record_clip(s, &clip);
    for (int i = 0; i < clips->count; i++) {
        if (!parse_clip(s, clips->items[i], &clip, error))
            return false;
        record_clip(s, &clip);
    }
    const vat_error *cause = vat_get_recorder_error(s->recorder);
    return cause->code == VAT_OK ||
           sprite_fail(error, cause->code, "%s: %s", s->request->source, cause->message);
}

// The first option that a sprite has no use for, or NULL.
static const char *find_foreign_option(const import_request *request) {
    const struct {
        bool given;
        const char *name;
    } options[] = {
        {request->recorder.tolerance > 0, "--tolerance"},
        {request->sockets.count > 0, "--sockets"},
        {request->root != NULL, "--root-motion"},
        {request->atlas != NULL, "--atlas"},
        {request->images != NULL, "--images"},
        {request->skins.count > 0, "--skin"},
        {request->composed.count > 0, "--compose"},
        {request->mode == IMPORT_BONE, "--mode bone"},
    };
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        if (options[i].given)
            return options[i].name;
    return NULL;
}

vat_recorder *import_sprite(const import_request *request, vat_error *error) {
    const char *foreign = find_foreign_option(request);
    if (foreign) {
        sprite_fail(error, VAT_ERROR_UNSUPPORTED, "%s: %s is not for sprites", request->source,
                    foreign);
        return NULL;
    }
    vat_recorder_desc desc = request->recorder;
    desc.fps = desc.fps > 0 ? desc.fps : DEFAULT_RATE;
    sprite s = {request, .rate = desc.fps};
    if (read_pictures(request, &s.pictures, error))
        s.recorder = vat_create_recorder(&desc, error);
    if (s.recorder && !record(&s, error)) {
        vat_destroy_recorder(s.recorder);
        s.recorder = NULL;
    }
    free_pictures(&s.pictures);
    return s.recorder;
}
