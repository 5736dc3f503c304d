#include "stream.h"

#include "page.h"
#include "record.h"
#include "report.h"
#include "stream_bones.h"
#include "stream_wardrobe.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_TEXT = 8,
    SMALLEST_EVENT = 3 * SMALLEST_TEXT + 24,
};

typedef struct declared {
    int number; // the recorder's; 0 for a part that is left out
    int vertex_count;
} declared;

// The stream's numbers count from 1 in each list.
typedef struct declared_list {
    declared *items;
    int count, capacity;
} declared_list;

typedef struct stream_reader {
    sampler_link *link;
    const import_request *request;
    vat_error *error;
    vat_recorder *recorder;
    stream_record record;
    declared_list pages, parts, masks, sockets;
    stream_bones bones;
    stream_wardrobe wardrobe;
    bool has_skeleton; // the stream always has one, but the asset may leave it out
    int clip_count;
} stream_reader;

static bool damaged(stream_reader *reader) {
    return spine_fail(reader->error, VAT_ERROR_FORMAT,
                      "%s: the Spine sampler sent a damaged record; install libvat again",
                      reader->request->source);
}

static bool out_of_memory(stream_reader *reader) {
    return spine_fail(reader->error, VAT_ERROR_MEMORY, "%s: out of memory",
                      reader->request->source);
}

static bool whole(stream_reader *reader) {
    return record_is_whole(&reader->record) || damaged(reader);
}

static bool refused(stream_reader *reader, const vat_error *cause) {
    return spine_fail(reader->error, cause->code, "%s: %s", reader->request->source,
                      cause->message);
}

static bool recorded(stream_reader *reader) {
    const vat_error *cause = vat_get_recorder_error(reader->recorder);
    return cause->code == VAT_OK || refused(reader, cause);
}

// Reads up to the next record that is not a warning.
static bool next_record(stream_reader *reader) {
    stream_record *record = &reader->record;
    for (;;) {
        read_result result = read_record(record, reader->link->records);
        if (result == READ_TOO_LARGE)
            return damaged(reader);
        if (result == READ_ENDED) {
            reader->link->ended = true;
            return spine_fail(reader->error, VAT_ERROR_FORMAT,
                              "%s: the Spine sampler stopped early", reader->request->source);
        }
        if (record->tag != TAG_WARNING && record->tag != TAG_FAILURE)
            return true;

        int code = record->tag == TAG_FAILURE ? take_int(record, VAT_ERROR_MEMORY) : VAT_OK;
        const char *message = take_text(record);
        if (!whole(reader))
            return false;
        if (record->tag == TAG_FAILURE)
            return code == VAT_OK ? damaged(reader)
                                  : spine_fail(reader->error, (vat_result)code, "%s", message);
        spine_warn(reader->request, "%s", message);
    }
}

static bool expect(stream_reader *reader, stream_tag tag) {
    return next_record(reader) && (reader->record.tag == (uint32_t)tag || damaged(reader));
}

// ---- Declarations -------------------------------------------------------------------------------

static bool declare(stream_reader *reader, declared_list *list, int number, int vertex_count) {
    if (list->count == list->capacity) {
        if (list->capacity > INT_MAX / 4)
            return out_of_memory(reader);
        int capacity = 2 * list->capacity + 64;
        declared *items = realloc(list->items, (size_t)capacity * sizeof *items);
        if (!items)
            return out_of_memory(reader);
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = (declared){number, vertex_count};
    return true;
}

// The stream's 0 gives the recorder's, which is none, or refused where one is needed.
static declared take_declared(stream_record *record, const declared_list *list) {
    int number = take_int(record, list->count);
    return number > 0 ? list->items[number - 1] : (declared){0};
}

static bool read_head(stream_reader *reader) {
    stream_record *record = &reader->record;
    if (!expect(reader, TAG_HEAD))
        return false;
    if (take_word(record) != STREAM_VERSION)
        return spine_fail(reader->error, VAT_ERROR_UNSUPPORTED,
                          "the Spine sampler is from another release; install libvat again");

    vat_recorder_desc desc = reader->request->recorder;
    desc.mode = VAT_MODE_2D;
    desc.size = take_float(record);
    reader->clip_count = take_int(record, INT_MAX);
    desc.skin_count = take_count(record, SMALLEST_TEXT);
    const char **names = calloc((size_t)desc.skin_count + 1, sizeof *names);
    if (!names)
        return out_of_memory(reader);
    for (int i = 0; i < desc.skin_count; i++)
        names[i] = take_text(record);
    desc.skin_names = names;

    bool has_memory = (take_skeleton(record, &reader->bones) &&
                       take_pieces(record, &reader->wardrobe, reader->request, &desc)) ||
                      out_of_memory(reader);
    reader->has_skeleton = reader->bones.count > 0 && !reader->request->no_skeleton &&
                           desc.encoding != VAT_ENCODING_SPLIT;
    if (reader->has_skeleton) {
        desc.skeleton = &reader->bones.desc;
        desc.bone_count = reader->bones.count;
        desc.bones_2d = reader->request->mode == IMPORT_BONE;
    }

    if (has_memory && whole(reader)) {
        vat_error cause;
        reader->recorder = vat_create_recorder(&desc, &cause);
        if (!reader->recorder)
            refused(reader, &cause);
    }
    free((void *)names);
    return reader->recorder != NULL;
}

static bool read_page(stream_reader *reader) {
    stream_record *record = &reader->record;
    vat_page_desc page = {.name = take_text(record)};
    page.width = take_int(record, INT_MAX);
    page.height = take_int(record, INT_MAX);
    page.alpha = (vat_alpha)take_int(record, VAT_ALPHA_PREMULTIPLIED);
    page.nearest = take_int(record, 1);
    page.wrap[0] = (vat_wrap)take_int(record, VAT_WRAP_MIRROR);
    page.wrap[1] = (vat_wrap)take_int(record, VAT_WRAP_MIRROR);
    page.image = take_blob(record, &page.image_size);
    int number = 0;
    return whole(reader) &&
           add_atlas_page(reader->recorder, &page, reader->request, &number, reader->error) &&
           declare(reader, &reader->pages, number, 0);
}

static bool read_part(stream_reader *reader) {
    stream_record *record = &reader->record;
    vat_part_desc part = {.name = take_text(record)};
    part.page = take_declared(record, &reader->pages).number;
    part.blend = (vat_blend)take_int(record, VAT_BLEND_SCREEN);
    part.layer = take_int(record, INT_MAX);
    part.vertex_count = take_count(record, 2 * sizeof(float));
    part.uvs = take_floats(record, 2 * (size_t)part.vertex_count);
    part.index_count = take_count(record, sizeof(uint32_t));
    part.indices = take_words(record, (size_t)part.index_count);
    part.slot = take_text(record);
    if (!take_influences(record, &reader->bones, &part))
        return out_of_memory(reader);
    const char *attachment = take_text(record);
    if (!take_rules(record, &reader->wardrobe, &part))
        return out_of_memory(reader);
    if (!whole(reader))
        return false;
    bool is_baked = choose_streamed_part(&reader->wardrobe, attachment, &part);
    return declare(reader, &reader->parts, is_baked ? vat_add_part(reader->recorder, &part) : 0,
                   part.vertex_count);
}

static bool read_mask(stream_reader *reader) {
    stream_record *record = &reader->record;
    vat_mask_desc mask = {.name = take_text(record)};
    mask.vertex_count = take_int(record, INT_MAX);
    mask.inverse = take_int(record, 1);
    mask.hit_box = take_int(record, 1);
    mask.bone = take_text(record);
    vat_part_desc when = {0};
    if (!take_rules(record, &reader->wardrobe, &when))
        return out_of_memory(reader);
    mask.piece = when.piece;
    mask.rules = when.rules;
    mask.rule_count = when.rule_count;
    const import_request *request = reader->request;
    bool is_left_out =
        mask.hit_box && (request->no_hit_boxes || request->recorder.encoding == VAT_ENCODING_SPLIT);
    return whole(reader) &&
           declare(reader, &reader->masks, is_left_out ? 0 : vat_add_mask(reader->recorder, &mask),
                   mask.vertex_count);
}

static bool read_socket(stream_reader *reader) {
    vat_socket_desc socket = {.name = take_text(&reader->record)};
    if (take_int(&reader->record, 1)) {
        const bool *axes = reader->request->root_axes;
        memcpy(socket.root_axes, axes, sizeof socket.root_axes);
        socket.root_axes[0] |= !axes[1] && !axes[2];
    }
    socket.bone = take_text(&reader->record);
    return whole(reader) &&
           declare(reader, &reader->sockets, vat_add_socket(reader->recorder, &socket), 0);
}

static bool read_input(stream_reader *reader) {
    const char *path = take_text(&reader->record);
    if (!whole(reader))
        return false;
    if (reader->request->note_input)
        reader->request->note_input(path);
    return true;
}

static bool read_declaration(stream_reader *reader) {
    switch (reader->record.tag) {
    case TAG_PAGE:
        return read_page(reader);
    case TAG_PART:
        return read_part(reader);
    case TAG_MASK:
        return read_mask(reader);
    case TAG_SOCKET:
        return read_socket(reader);
    case TAG_INPUT:
        return read_input(reader);
    default:
        return damaged(reader);
    }
}

static bool read_declarations(stream_reader *reader) {
    while (next_record(reader)) {
        vat_error cause;
        if (reader->record.tag == TAG_READY)
            return whole(reader) && (check_patterns(reader->wardrobe.chooser, "slots", &cause) ||
                                     refused(reader, &cause));
        if (!read_declaration(reader) || !recorded(reader))
            return false;
    }
    return false;
}

// ---- Clips --------------------------------------------------------------------------------------

static void ask(const sampler_link *link, int clip, int skin, const double *times, int count) {
    uint32_t head[] = {(uint32_t)clip, (uint32_t)skin, (uint32_t)count};
    link->send(head, sizeof head, link->user);
    if (count > 0)
        link->send(times, (size_t)count * sizeof *times, link->user);
}

static void take_event(stream_record *record, vat_event_desc *event) {
    event->name = take_text(record);
    event->time = take_double(record);
    event->integer = (int32_t)take_word(record);
    event->number = take_float(record);
    event->volume = take_float(record);
    event->balance = take_float(record);
    event->text = take_text(record);
    event->audio = take_text(record);
}

// Returns one block, which holds both of the clip's arrays; NULL when out of memory.
static int *take_keyed(stream_reader *reader, vat_clip_desc *clip) {
    stream_record *record = &reader->record;
    size_t room = (size_t)reader->parts.count + (size_t)reader->masks.count;
    int *parts = calloc(room + (size_t)reader->bones.count + 1, sizeof *parts);
    if (!parts)
        return NULL;
    uint8_t *bones = (uint8_t *)(parts + room);
    for (int i = 0; i < reader->bones.count; i++)
        bones[i] = (uint8_t)take_int(record, UINT8_MAX);
    const declared_list *lists[] = {&reader->parts, &reader->masks};
    for (int i = 0; i < 2; i++)
        for (int left = take_int(record, lists[i]->count); left > 0; left--) {
            parts[clip->keyed_part_count] = take_declared(record, lists[i]).number;
            clip->keyed_part_count += parts[clip->keyed_part_count] != 0;
        }
    clip->keyed_bones = bones;
    clip->keyed_parts = parts;
    return parts;
}

static bool begin_clip(stream_reader *reader, int index) {
    stream_record *record = &reader->record;
    ask(reader->link, index, 0, NULL, 0);
    if (!expect(reader, TAG_CLIP))
        return false;
    vat_clip_desc clip = {.name = take_text(record)};
    clip.duration = take_double(record);
    clip.event_count = take_count(record, SMALLEST_EVENT);

    size_t room = (size_t)clip.event_count + 1;
    vat_event_desc *events = calloc(room, sizeof *events);
    const vat_event_desc **pointers = calloc(room, sizeof(const vat_event_desc *));
    for (int i = 0; events && pointers && i < clip.event_count; i++) {
        take_event(record, &events[i]);
        pointers[i] = &events[i];
    }
    clip.events = pointers;
    int *keyed = events && pointers ? take_keyed(reader, &clip) : NULL;
    if (!keyed)
        out_of_memory(reader);
    bool ok = keyed && whole(reader);
    if (ok) {
        if (reader->request->progress)
            reader->request->progress(clip.name, index, reader->clip_count);
        vat_begin_clip(reader->recorder, &clip);
    }
    free((void *)pointers);
    free(events);
    free(keyed);
    return ok && recorded(reader);
}

static bool read_frame(stream_reader *reader) {
    stream_record *record = &reader->record;
    if (!expect(reader, TAG_FRAME))
        return false;
    for (int left = take_int(record, reader->masks.count); left > 0; left--) {
        declared mask = take_declared(record, &reader->masks);
        const float *positions = take_floats(record, 2 * (size_t)mask.vertex_count);
        if (!positions)
            return damaged(reader);
        if (mask.number)
            vat_record_mask(reader->recorder, mask.number, positions);
    }
    for (int left = take_int(record, reader->parts.count); left > 0; left--) {
        declared part = take_declared(record, &reader->parts);
        vat_part_pose pose = {.part = part.number};
        pose.mask = take_declared(record, &reader->masks).number;
        pose.color = take_floats(record, 4);
        pose.dark = take_floats(record, 3);
        pose.positions = take_floats(record, 2 * (size_t)part.vertex_count);
        if (!pose.positions)
            return damaged(reader);
        if (part.number || !part.vertex_count)
            vat_record_part(reader->recorder, &pose);
    }
    for (int i = 0; i < reader->sockets.count; i++) {
        float matrix[16] = {0};
        take_matrix(record, matrix);
        vat_record_socket(reader->recorder, reader->sockets.items[i].number, matrix);
    }
    take_bone_matrices(record, &reader->bones);
    if (reader->has_skeleton)
        vat_record_bones(reader->recorder, reader->bones.matrices);
    return whole(reader);
}

static bool read_clip(stream_reader *reader, int index) {
    if (!begin_clip(reader, index))
        return false;
    for (const vat_sample *sample; (sample = vat_next_sample(reader->recorder));) {
        if (sample->index == 0)
            ask(reader->link, index, sample->skin, sample->times, sample->count);
        if (!read_frame(reader))
            return false;
    }
    vat_end_clip(reader->recorder);
    return recorded(reader);
}

vat_recorder *record_stream(sampler_link *link, const import_request *request, vat_error *error) {
    stream_reader reader = {.link = link, .request = request, .error = error};
    bool ok = read_head(&reader) && read_declarations(&reader);
    for (int i = 0; ok && i < reader.clip_count; i++)
        ok = read_clip(&reader, i);

    free(reader.record.bytes);
    free_stream_bones(&reader.bones);
    free_stream_wardrobe(&reader.wardrobe);
    free(reader.pages.items);
    free(reader.parts.items);
    free(reader.masks.items);
    free(reader.sockets.items);
    if (ok)
        return reader.recorder;
    vat_destroy_recorder(reader.recorder);
    return NULL;
}
