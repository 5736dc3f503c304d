#include "replace.h"

#include "attach.h"
#include "interruption.h"
#include "outfits.h"
#include "play.h"

static int or_first(int number) {
    return number < 0 ? 0 : number;
}

bool vat_match_names(vat_arena *arena, vat_renumbering *renumbering) {
    const vat_asset *old = renumbering->old_asset, *new_asset = renumbering->new_asset;
    renumbering->clips = vat_arena_allocate(arena, (size_t)old->info.clip_count, sizeof(int));
    renumbering->skins = vat_arena_allocate(arena, (size_t)old->info.skin_count, sizeof(int));
    if (!renumbering->clips || !renumbering->skins)
        return false;
    for (int i = 0; i < old->info.clip_count; i++)
        renumbering->clips[i] = or_first(vat_find_clip_in(new_asset, old->clips[i].info.name));
    for (int i = 0; i < old->info.skin_count; i++)
        renumbering->skins[i] =
            or_first(vat_find_name(new_asset->info.skin_names, old->info.skin_names[i]));
    return true;
}

static int warn_if_gone(const vat_environment *environment, int found, const char *kind,
                        const char *name) {
    if (found < 0)
        vat_advise(environment, "the new bake has no %s \"%s\"", kind, name);
    return found < 0;
}

static int warn_of_gone(const vat_environment *environment, const char *kind,
                        const char *const *old_names, const char *const *new_names) {
    int gone = 0;
    for (const char *const *name = old_names; *name; name++)
        gone += warn_if_gone(environment, vat_find_name(new_names, *name), kind, *name);
    return gone;
}

int vat_warn_of_gone_names(const vat_environment *environment, const vat_renumbering *renumbering) {
    const vat_asset_info *old = &renumbering->old_asset->info;
    const vat_asset_info *new_info = &renumbering->new_asset->info;
    int gone = 0;
    for (int i = 0; i < old->clip_count; i++) {
        const char *name = renumbering->old_asset->clips[i].info.name;
        gone +=
            warn_if_gone(environment, vat_find_clip_in(renumbering->new_asset, name), "clip", name);
    }
    gone += warn_of_gone(environment, "skin", old->skin_names, new_info->skin_names);
    gone += warn_of_gone(environment, "socket", old->socket_names, new_info->socket_names);
    gone += warn_of_gone(environment, "piece", old->piece_names, new_info->piece_names);
    gone += warn_of_gone(environment, "group", old->group_names, new_info->group_names);
    return gone + warn_of_gone(environment, "event", old->event_names, new_info->event_names);
}

static void move_to_clip(vat_cursor *cursor, const vat_asset *old, const vat_asset *new_asset,
                         int clip, double now) {
    vat_move_to_clip(cursor, old->clips[cursor->clip].info.duration, clip,
                     new_asset->clips[clip].info.duration, now);
}

static void carry_cursor(const vat_renumbering *renumbering, vat_cursor *cursor, double now) {
    move_to_clip(cursor, renumbering->old_asset, renumbering->new_asset,
                 renumbering->clips[cursor->clip], now);
}

static void carry_instance(vat_crowd *crowd, uint32_t slot, const vat_renumbering *renumbering) {
    vat_instance_state *state = vat_state_of(crowd, slot);
    vat_schedule *schedule = vat_schedule_of(crowd, slot);
    carry_cursor(renumbering, &state->cursor, crowd->now);
    vat_drop_held_pose(crowd, state);
    if (state->fade)
        carry_cursor(renumbering, &vat_fade_of(crowd, state)->cursor, crowd->now);
    if (schedule && schedule->has_queued)
        schedule->queued.clip = renumbering->clips[schedule->queued.clip];
    state->skin = (uint16_t)renumbering->skins[state->skin];
    if (vat_mix_of(crowd, slot))
        crowd->mixer->calls->carry(crowd, slot, renumbering->old_asset);
    if (vat_graph_instance_of(crowd, slot))
        crowd->graphs->calls->carry(crowd, slot);
    vat_count_as_player(crowd, slot, 1);
    vat_note_new_cursor(crowd, slot);
    vat_note_change(&crowd->changes, VAT_CHANGE_APPEARANCE, slot);
}

void vat_carry_instances(vat_crowd *crowd, int model, const vat_renumbering *renumbering,
                         uint32_t *players) {
    vat_replace_players(&crowd->environment->allocator, &crowd->models.entries.items[model],
                        players);
    vat_carry_attachments(crowd, crowd->models.entries.items[model].model, renumbering->old_asset);
    vat_renumber_outfits(crowd, model, renumbering->old_asset);
    crowd->schedules.events.count = 0;
    crowd->changes.bounds = crowd->changes.clip_skins = true;
    for (uint32_t slot = 0; slot < crowd->instances.slot_count; slot++)
        if (vat_slot_is_live(&crowd->instances, slot) && vat_state_of(crowd, slot)->model == model)
            carry_instance(crowd, slot, renumbering);
}

void vat_change_model(vat_crowd *crowd, uint32_t slot, int model) {
    vat_instance_state *state = vat_state_of(crowd, slot);
    vat_schedule *schedule = vat_schedule_of(crowd, slot);
    vat_model_entry *entries = crowd->models.entries.items;
    const vat_asset *old = vat_asset_of(crowd, state), *asset = entries[model].model->asset;
    if (model == state->model)
        return;
    vat_end_fade(crowd, slot);
    vat_count_as_player(crowd, slot, -1);
    int clip = vat_find_clip_in(asset, old->clips[state->cursor.clip].info.name);
    if (clip >= 0)
        move_to_clip(&state->cursor, old, asset, clip, crowd->now);
    else
        state->cursor =
            vat_make_cursor(&(vat_play_desc){0}, asset->clips->info.duration, crowd->now);
    if (schedule && schedule->has_queued) {
        schedule->queued.clip =
            vat_find_clip_in(asset, old->clips[schedule->queued.clip].info.name);
        schedule->has_queued = schedule->queued.clip >= 0;
    }
    state->skin = (uint16_t)or_first(
        vat_find_name(asset->info.skin_names, old->info.skin_names[state->skin]));
    entries[state->model].instance_count--;
    entries[model].instance_count++;
    state->model = (uint8_t)model;
    vat_remount_children(crowd, slot);
    if (vat_mix_of(crowd, slot))
        crowd->mixer->calls->carry(crowd, slot, old);
    if (vat_graph_instance_of(crowd, slot))
        crowd->graphs->calls->carry(crowd, slot);
    vat_count_as_player(crowd, slot, 1);
    vat_note_new_cursor(crowd, slot);
    vat_note_change(&crowd->changes, VAT_CHANGE_APPEARANCE, slot);
    crowd->changes.bounds = crowd->changes.population = true;
}
