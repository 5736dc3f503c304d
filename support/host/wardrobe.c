#include "wardrobe.h"

#include "scene.h"
#include "text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SALT_TEAM = 15,
    SALT_CHOICES = 1000,
};

// The choices for one model. Each offers the pieces that have its number.
typedef struct rack {
    const vat_asset_info *info;
    int *choice_of; // by piece; -1 if it is never worn
    int *sizes;     // by choice: how many pieces it offers, and 1 more if it may give none
    int count;
    const char **names; // room for an outfit
} rack;

static bool matches_any(const char *patterns, size_t length, const char *name) {
    char pattern[1024];
    for (size_t at = 0, size; at < length; at += size + 1) {
        size = strcspn(patterns + at, ",+");
        snprintf(pattern, sizeof pattern, "%.*s", (int)size, patterns + at);
        if (matches_pattern(pattern, name))
            return true;
    }
    return false;
}

// A choice that offers none of this model's pieces is left out, since it may be another model's.
// Each one that does offer some sets its byte of `is_met`, which stands beside the text.
static void read_choices(rack *r, const char *text, bool *is_met) {
    for (size_t at = 0, length; at < strlen(text); at += length + 1) {
        length = strcspn(text + at, "+");
        for (int piece = 0; piece < r->info->piece_count; piece++)
            if (r->choice_of[piece] < 0 &&
                matches_any(text + at, length, r->info->piece_names[piece])) {
                r->choice_of[piece] = r->count;
                r->sizes[r->count]++;
            }
        is_met[at] |= r->sizes[r->count] > 0;
        r->count += r->sizes[r->count] > 0;
    }
}

static void choose_by_folder(rack *r) {
    const char *const *names = r->info->piece_names;
    for (int piece = 0; piece < r->info->piece_count; piece++) {
        const char *slash = strrchr(names[piece], '/');
        int first = slash ? 0 : piece;
        while (first < piece &&
               strncmp(names[first], names[piece], (size_t)(slash - names[piece]) + 1) != 0)
            first++;
        r->choice_of[piece] = first < piece ? r->choice_of[first] : r->count++;
        r->sizes[r->choice_of[piece]] += slash ? 1 : 2;
    }
}

static bool open_rack(rack *r, const vat_asset_info *info, const char *choices, bool *is_met) {
    size_t room = (size_t)info->piece_count + 1;
    *r = (rack){info, malloc(room * sizeof(int)), calloc(room, sizeof(int)), 0,
                calloc(room, sizeof(char *))};
    if (!r->choice_of || !r->sizes || !r->names)
        return !report_failure("out of memory");
    memset(r->choice_of, 0xFF, room * sizeof(int));
    if (choices)
        read_choices(r, choices, is_met);
    else
        choose_by_folder(r);
    return true;
}

// Each choice takes a digit of the outfit's number, turned by a random amount that depends on the
// digits before it. So no two numbers give the same outfit until all have been given.
static vat_result put_on(const rack *r, vat_crowd *crowd, vat_instance instance, int outfit) {
    int count = 0;
    int64_t unit = 1;
    for (int choice = 0; choice < r->count; choice++) {
        int size = r->sizes[choice];
        int turn = (int)((double)scene_random((int)(outfit % unit), SALT_CHOICES + choice) * size);
        int skipped = (int)((outfit / unit + turn) % size);
        unit *= unit <= outfit ? size : 1;
        for (int piece = 0; piece < r->info->piece_count; piece++)
            if (r->choice_of[piece] == choice && skipped-- == 0)
                r->names[count++] = r->info->piece_names[piece];
    }
    return r->count > 0 ? vat_set_outfit(crowd, instance, r->names, count) : VAT_OK;
}

// The teams' hues lie evenly round the circle, from red.
static vat_result join_team(const vat_asset_info *info, vat_crowd *crowd, vat_instance instance,
                            int team, int teams) {
    const char *group = info->group_names[0];
    for (int i = 0; i < info->group_count; i++)
        group = strcmp(info->group_names[i], "team") == 0 ? "team" : group;
    float rgb[3];
    for (int i = 0; i < 3; i++)
        rgb[i] = 0.6f + 0.4f * cosf(6.2831853f * ((float)team / (float)teams - (float)i / 3));
    return group ? vat_set_group_color(crowd, instance, group, rgb[0], rgb[1], rgb[2]) : VAT_OK;
}

// `racks` has room for the models of a scene.
static bool dress_all(const wardrobe_plan *plan, vat_crowd *crowd, int seed, rack *racks,
                      bool *is_met) {
    for (int place = 0; place < vat_get_crowd_info(crowd)->instances; place++) {
        vat_instance instance = vat_get_instance_at(crowd, place);
        const vat_asset_info *info =
            vat_get_asset_info(vat_get_asset(vat_get_instance_info(crowd, instance)->model));
        rack *r = racks;
        while (r->info && r->info != info)
            r++;
        if (!r->info && !open_rack(r, info, plan->choices, is_met))
            return false;
        int number = seed + place,
            team = (int)((double)scene_random(number, SALT_TEAM) * plan->teams);
        if ((plan->outfits > 0 || plan->choices) &&
            put_on(r, crowd, instance, plan->outfits > 0 ? number % plan->outfits : number))
            return false;
        if (plan->teams > 0 && join_team(info, crowd, instance, team, plan->teams))
            return false;
    }
    return true;
}

static bool check_choices(const char *text, const bool *is_met) {
    for (size_t at = 0, length; at < strlen(text); at += length + 1) {
        length = strcspn(text + at, "+");
        if (!is_met[at])
            return !report_failure("--wear \"%.*s\" matches no piece that an earlier choice left; "
                                   "vat info lists the pieces",
                                   (int)length, text + at);
    }
    return true;
}

bool wardrobe_dress(const wardrobe_plan *plan, vat_crowd *crowd, int seed) {
    rack racks[SCENE_MAX_MODELS] = {0};
    const char *choices = plan->choices ? plan->choices : "";
    bool *is_met = calloc(strlen(choices) + 1, sizeof *is_met);
    if (!is_met)
        return !report_failure("out of memory");
    bool dressed = !wardrobe_is_used(plan) || (dress_all(plan, crowd, seed, racks, is_met) &&
                                               (!racks->info || check_choices(choices, is_met)));
    for (int i = 0; i < SCENE_MAX_MODELS; i++) {
        free(racks[i].choice_of);
        free(racks[i].sizes);
        free((void *)racks[i].names);
    }
    free(is_met);
    return dressed;
}
