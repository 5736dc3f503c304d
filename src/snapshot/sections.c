#include "sections.h"

#include "playback/appearance.h"
#include "playback/events.h"
#include "records.h"
#include "shared.h"

static vat_slot_note *note_of(const vat_transfer *t, uint32_t slot) {
    return &t->crowd->snapshot_scratch.slots.items[slot];
}

static void transfer_clock(vat_transfer *t) {
    vat_archive *a = &t->archive;
    vat_crowd *crowd = t->crowd;
    if (vat_transfer_flag(a, crowd->desc.y_down) != crowd->desc.y_down)
        vat_need_feature(t, false, crowd->desc.y_down ? "y up" : "`y_down`");
    bool interpolate = vat_transfer_flag(a, crowd->interpolate);
    t->now = vat_transfer_time(a, crowd->now);
    double latest = vat_transfer_time(a, crowd->latest);
    vat_expect(a, t->now >= -VAT_MAX_SECONDS && t->now <= latest && latest <= VAT_MAX_SECONDS,
               "the clock");
    if (t->pass != VAT_PASS_RESTORE)
        return;
    crowd->interpolate = interpolate;
    crowd->now = t->now;
    crowd->latest = latest;
}

// ---- Slots --------------------------------------------------------------------------------------

static void transfer_slot_count(vat_transfer *t) {
    vat_archive *a = &t->archive;
    vat_instances *instances = &t->crowd->instances;
    vat_snapshot_scratch *scratch = &t->crowd->snapshot_scratch;
    uint32_t first_generation = vat_transfer_word(a, instances->first_generation);
    uint32_t count = t->needs.slots =
        vat_transfer_length(a, instances->slot_count, VAT_MAX_INSTANCES);
    vat_expect(a, first_generation & 1, "a handle");
    if (vat_is_checking(t) &&
        !VAT_RESERVE(&t->crowd->environment->allocator, &scratch->slots, count))
        vat_refuse_memory(a);
    if (vat_is_checking(t))
        memset(scratch->slots.items, 0, count * sizeof *scratch->slots.items);
    if (t->pass != VAT_PASS_RESTORE)
        return;
    instances->first_generation = first_generation;
    instances->slot_count = count;
}

// Each slot comes once, with its generation.
static uint32_t transfer_handle(vat_transfer *t, uint32_t slot, bool is_live) {
    vat_archive *a = &t->archive;
    vat_instances *instances = &t->crowd->instances;
    uint32_t generation = vat_transfer_word(a, a->in ? 0 : VAT_AT(instances->generations, slot));
    slot = vat_transfer_count(a, slot, t->needs.slots - 1);
    if (vat_is_checking(t) &&
        vat_expect(a, (generation & 1) == is_live && !note_of(t, slot)->is_listed, "a handle"))
        *note_of(t, slot) = (vat_slot_note){true, is_live};
    if (t->pass == VAT_PASS_RESTORE)
        VAT_AT(instances->generations, slot) = generation;
    return slot;
}

// In the order of spawning, without its gaps. Returns their count.
static uint32_t transfer_instances(vat_transfer *t) {
    vat_archive *a = &t->archive;
    const vat_painter_order *order = &t->crowd->order;
    uint32_t count = vat_transfer_count(a, t->crowd->instances.live, t->needs.slots);
    for (uint32_t i = 0, index = 0; i < count && !a->result; i++) {
        uint32_t slot = VAT_NO_SLOT;
        while (!a->in && slot == VAT_NO_SLOT) {
            slot = VAT_AT(order->spawned, index);
            index++;
        }
        slot = transfer_handle(t, slot, true);
        vat_transfer_instance(t, slot);
        if (vat_is_checking(t))
            note_of(t, slot)->model = (uint8_t)t->model;
    }
    return count;
}

// In the order in which spawns will take them.
static void transfer_free_slots(vat_transfer *t, uint32_t count) {
    vat_instances *instances = &t->crowd->instances;
    uint32_t *next = &instances->free_slot;
    for (uint32_t i = 0; i < count && !t->archive.result; i++) {
        uint32_t slot = transfer_handle(t, *next, false);
        if (t->pass == VAT_PASS_RESTORE) {
            *next = slot;
            *vat_state_of(t->crowd, slot) = (vat_instance_state){.spawn_index = VAT_NO_SLOT};
            if (t->crowd->desc.attachments)
                vat_init_link(&instances->links, slot, false);
        }
        if (t->pass != VAT_PASS_CHECK)
            next = &vat_state_of(t->crowd, slot)->spawn_index;
    }
}

// ---- Attachments --------------------------------------------------------------------------------

// A parent is attached before its children are, which rules out a cycle.
static void check_link(vat_transfer *t, uint32_t slot, uint32_t parent) {
    vat_slot_note *own = note_of(t, slot), *above = note_of(t, parent);
    above->is_parent = true;
    vat_expect(&t->archive,
               own->is_live && above->is_live && !own->is_parent && own->depth == 0 &&
                   above->depth < VAT_MAX_DEPTH,
               "an attachment");
    own->depth = above->depth + 1;
}

static void transfer_link(vat_transfer *t, uint32_t slot) {
    vat_archive *a = &t->archive;
    vat_crowd *crowd = t->crowd;
    vat_links *links = &crowd->instances.links;
    const vat_link saved = a->in ? (vat_link){0} : *vat_link_at(links, slot);
    slot = vat_transfer_count(a, slot, t->needs.slots - 1);
    uint32_t parent = vat_transfer_count(a, saved.parent, t->needs.slots - 1);
    if (vat_is_checking(t))
        check_link(t, slot, parent);
    if (a->result)
        return;
    vat_select_model(t, a->in ? note_of(t, parent)->model : vat_state_of(crowd, parent)->model);
    uint32_t mount = vat_transfer_mount(t, saved.mount);
    if (t->pass != VAT_PASS_RESTORE)
        return;
    vat_link_to(links, slot, parent);
    vat_set_mount(links, slot, mount, crowd->mounts.items[mount].layer);
    vat_show_family(crowd, slot);
}

static void write_children(vat_transfer *t, uint32_t slot) {
    VAT_FOR_CHILDREN(child, &t->crowd->instances.links, slot) {
        transfer_link(t, child);
        write_children(t, child);
    }
}

static void transfer_links(vat_transfer *t) {
    vat_archive *a = &t->archive;
    const vat_instances *instances = &t->crowd->instances;
    uint32_t count = vat_transfer_count(a, instances->links.count, t->needs.slots);
    if (count == 0 || !vat_need_feature(t, t->crowd->desc.attachments, "`attachments`"))
        return;
    for (uint32_t i = 0; vat_has_read(a) && i < count; i++)
        transfer_link(t, 0);
    for (uint32_t slot = 0; !a->in && slot < instances->slot_count; slot++)
        if (vat_slot_is_live(instances, slot) && !vat_is_attached(&instances->links, slot))
            write_children(t, slot);
}

// ---- Listed events ------------------------------------------------------------------------------

static uint32_t find_model_of(const vat_crowd *crowd, const vat_asset *asset) {
    uint32_t model = 0;
    while (vat_get_asset(crowd->models.entries.items[model].model) != asset)
        model++;
    return model;
}

// The index plus 1 of the first key of its clip that says what the event does; or 0.
static uint32_t find_key(const vat_listed_event *listed) {
    const vat_event_info *info = &listed->info;
    const vat_clip *clip = &listed->asset->clips[info->clip];
    for (int i = 0; i < clip->event_count; i++) {
        const vat_event_key *key = &clip->events[i];
        if (key->event == info->event && key->text == info->text && key->audio == info->audio &&
            key->integer == info->integer && key->number == info->number &&
            key->volume == info->volume && key->balance == info->balance)
            return (uint32_t)i + 1;
    }
    return 0;
}

// As vat_replace_model() does, another bake drops its model's events.
static void transfer_event(vat_transfer *t, const vat_listed_event *saved) {
    vat_archive *a = &t->archive;
    vat_event_info info = saved ? saved->info : (vat_event_info){0};
    if (!vat_transfer_model(t, saved ? find_model_of(t->crowd, saved->asset) : 0))
        return;
    info.kind = (vat_event_kind)vat_transfer_count(a, info.kind, VAT_EVENT_FINISH);
    info.instance.id = vat_transfer_long(a, info.instance.id);
    info.user = vat_transfer_number(a, info.user, UINT64_MAX);
    info.time = vat_transfer_time(a, info.time);
    info.layer = (int)vat_transfer_count(a, (uint32_t)info.layer, VAT_MAX_LAYERS - 1);
    info.clip = vat_transfer_clip(t, (uint32_t)info.clip, NULL);
    const vat_clip *clip = &t->asset->clips[info.clip];
    uint32_t key = vat_transfer_count(a, saved ? find_key(saved) : 0,
                                      t->is_same_bake ? (uint32_t)clip->event_count : UINT32_MAX);
    vat_expect(a,
               key ? info.kind == VAT_EVENT_KEY
                   : info.kind == VAT_EVENT_LOOP || info.kind == VAT_EVENT_FINISH,
               "an event");
    if (t->pass != VAT_PASS_RESTORE || !t->is_same_bake)
        return;
    vat_schedules *schedules = &t->crowd->schedules;
    schedules->events.items[schedules->events.count++] =
        vat_make_event(t->asset, info, key ? &clip->events[key - 1] : NULL);
}

static void transfer_events(vat_transfer *t) {
    vat_archive *a = &t->archive;
    const vat_schedules *schedules = &t->crowd->schedules;
    t->needs.events = vat_transfer_length(a, schedules->events.count, INT32_MAX);
    for (uint32_t i = 0; i < t->needs.events && !a->result; i++)
        transfer_event(t, a->in ? NULL : &schedules->events.items[i]);
}

void vat_transfer_sections(vat_transfer *t) {
    transfer_clock(t);
    transfer_slot_count(t);
    uint32_t live = transfer_instances(t);
    transfer_free_slots(t, t->needs.slots - live);
    transfer_links(t);
    transfer_events(t);
}
