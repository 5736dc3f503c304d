#include "blends.h"

#include "mix_states.h"

enum {
    MAX_SPACES = 65535,
};

// ---- Spaces -------------------------------------------------------------------------------------

// The cause of a fault, or NULL.
static const char *find_fault(const vat_blend_space_desc *desc) {
    if (!desc || !desc->clips || desc->clip_count < 1 || desc->clip_count > VAT_MAX_BLEND_CLIPS)
        return "a blend space has 1 to 32 clips";
    for (int i = 0; i < desc->clip_count; i++)
        if (!desc->clips[i].name || !vat_all_finite(desc->clips[i].at, 2))
            return "each clip of a blend space needs a name, and a finite point";
    return NULL;
}

vat_blend_space vat_add_blend_space(vat_crowd *crowd, const vat_blend_space_desc *desc) {
    if (vat_check_mixing(crowd))
        return (vat_blend_space){0};
    vat_mixer *mixer = crowd->mixer;
    vat_blend_space_entry entry = {0};
    const char *fault = find_fault(desc);
    if (!fault && !vat_make_blend_grid(desc->clips, desc->clip_count, &entry.grid))
        fault = "two clips of a blend space lie at one point";
    if (fault || mixer->spaces.count == MAX_SPACES) {
        vat_report(crowd->environment, fault ? VAT_ERROR_ARGUMENT : VAT_ERROR_LIMIT, "%s",
                   fault ? fault : "a crowd has up to 65,535 blend spaces");
        return (vat_blend_space){0};
    }
    bool has_room =
        VAT_RESERVE(&crowd->environment->allocator, &mixer->spaces, mixer->spaces.count + 1);
    for (int i = 0; i < desc->clip_count && has_room; i++) {
        entry.names[i] = vat_arena_text(&mixer->names, desc->clips[i].name);
        has_room = entry.names[i] != NULL;
    }
    if (!has_room) {
        vat_report_memory(crowd->environment);
        return (vat_blend_space){0};
    }
    mixer->spaces.items[mixer->spaces.count++] = entry;
    return (vat_blend_space){(uint32_t)mixer->spaces.count};
}

// The number of a point's clip, or -1.
static int find_clip(vat_blend_space_entry *space, const vat_asset *asset, int point) {
    int clip = space->guesses[point];
    if (clip >= asset->info.clip_count ||
        strcmp(asset->clips[clip].info.name, space->names[point]) != 0)
        clip = vat_find_clip_in(asset, space->names[point]);
    space->guesses[point] = (uint16_t)clip;
    return clip;
}

static const char *find_missing_clip(vat_blend_space_entry *space, const vat_asset *asset) {
    for (int point = 0; point < space->grid.point_count; point++)
        if (find_clip(space, asset, point) < 0)
            return space->names[point];
    return NULL;
}

bool vat_has_blend_clips(const vat_crowd *crowd, const vat_asset *asset, uint32_t space) {
    return !find_missing_clip(&crowd->mixer->spaces.items[space - 1], asset);
}

vat_result vat_check_blend(vat_crowd *crowd, const vat_asset *asset, vat_blend_space space,
                           const float at[2]) {
    if (space.id > crowd->mixer->spaces.count || !vat_all_finite(at, 2))
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "a blend needs a space of the crowd's own, and a finite point in it");
    const char *missing = find_missing_clip(&crowd->mixer->spaces.items[space.id - 1], asset);
    return missing ? vat_report(crowd->environment, VAT_ERROR_NOT_FOUND,
                                "the model lacks the blend space's clip \"%.200s\"", missing)
                   : VAT_OK;
}

// A still pose has no say in how long a pass lasts.
int vat_weigh_clips(const vat_crowd *crowd, const vat_asset *asset, vat_blend_state *blend) {
    vat_blend_space_entry *space = &crowd->mixer->spaces.items[blend->space - 1];
    double seconds = 0, moving = 0;
    int strongest = 0;
    blend->mix = vat_weigh_blend(&space->grid, blend->at);
    memset(blend->clips, 0, sizeof blend->clips);
    for (int i = 0; i < blend->mix.count; i++) {
        blend->clips[i] = (uint16_t)find_clip(space, asset, blend->mix.points[i]);
        double duration = asset->clips[blend->clips[i]].info.duration;
        seconds += blend->mix.weights[i] * duration;
        moving += duration > 0 ? blend->mix.weights[i] : 0;
        strongest = blend->mix.weights[i] > blend->mix.weights[strongest] ? i : strongest;
    }
    double duration = asset->clips[blend->clips[strongest]].info.duration;
    blend->span = duration > 0 ? duration : 1;
    blend->pace = seconds > 0 ? (float)fmin(blend->span * moving / seconds, 1e9) : 1;
    return blend->clips[strongest];
}

// ---- Moving in a space --------------------------------------------------------------------------

// Keeps the pass and the phase of a cursor that has just been given its speed.
static void rescale(vat_cursor *cursor, double before, double after) {
    double pass = vat_cursor_pass(cursor, before, cursor->since);
    double low = pass * after, high = (pass + 1) * after;
    double phase = (cursor->from - pass * before) / before;
    if (cursor->from == pass * before || cursor->from == (pass + 1) * before)
        cursor->from = cursor->from == pass * before ? low : high;
    else // rounding must not carry it onto a seam
        cursor->from = fmin(fmax(low + phase * after, nextafter(low, high)), nextafter(high, low));
}

// How many of the first `count` keys that a cursor meets in a pass have this name.
static int count_keys(const vat_cursor *cursor, const vat_clip *clip, int event, int count) {
    int found = 0;
    for (int i = 0; i < count && i < clip->event_count; i++)
        found += vat_key_at(cursor, clip, i)->event == event;
    return found;
}

// Whether a key of the new clip has a match in the old one, and whether that has been reported.
typedef enum key_match {
    NO_MATCH,
    REPORTED,
    AWAITED,
} key_match;

static key_match match_key(const vat_cursor *cursor, const vat_clip *before, int passed,
                           const vat_clip *after, int index) {
    int event = vat_key_at(cursor, after, index)->event;
    int turn = count_keys(cursor, after, event, index + 1);
    return turn <= count_keys(cursor, before, event, passed)                ? REPORTED
           : turn <= count_keys(cursor, before, event, before->event_count) ? AWAITED
                                                                            : NO_MATCH;
}

// The new clip's keys lie at other phases, so its next one is moved past those that the old clip
// has reported, or back to those that it had yet to.
static void hand_over_events(vat_player player, const vat_clip *before, const vat_clip *after) {
    const vat_schedule old = *player.schedule;
    vat_event_position *next = &player.schedule->next;
    vat_restart_schedule(player.schedule, player.cursor, after);
    if (!before || !old.tracking || !player.schedule->tracking || before->info.duration == 0 ||
        after->info.duration == 0)
        return;
    if (next->pass != old.next.pass) // the clock went back, or events are waiting for room
        *next = (vat_event_position){old.next.pass, 0};
    if (old.next.index > before->event_count) {
        next->index = after->event_count + 1;
        return;
    }
    next->index = next->index < after->event_count ? next->index : after->event_count;
    while (next->index > 0 &&
           match_key(player.cursor, before, old.next.index, after, next->index - 1) == AWAITED)
        next->index--;
    while (next->index < after->event_count &&
           match_key(player.cursor, before, old.next.index, after, next->index) == REPORTED)
        next->index++;
}

void vat_move_blend(vat_player player, const vat_clip *before, const vat_asset *asset,
                    const vat_blend_state *blend, int strongest, double now) {
    vat_cursor *cursor = player.cursor;
    double span = player.blend->span;
    vat_set_cursor_speed(cursor, span, blend->speed * blend->pace, cursor->paused, now);
    *player.blend = *blend;
    if (before == &asset->clips[strongest])
        return;
    if (span != blend->span)
        rescale(cursor, span, blend->span);
    cursor->clip = (uint16_t)strongest;
    hand_over_events(player, before, &asset->clips[strongest]);
}

vat_cursor vat_cursor_in_blend(const vat_asset *asset, const vat_cursor *cursor,
                               const vat_blend_state *blend, int index) {
    vat_cursor own = *cursor;
    if (!blend->space)
        return own;
    own.clip = blend->clips[index];
    double scale = asset->clips[own.clip].info.duration / blend->span;
    own.from *= scale;
    own.speed = (float)(own.speed * scale);
    return own;
}
