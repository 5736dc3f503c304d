// Writes vat.json.
#include "text.h"

typedef struct writer {
    vat_text text;
    const char **event_names; // ends with NULL
    const vat_track *track;   // the next of the builder's
    int frame_start;
} writer;

static void put_pages(vat_text *text) {
    const vat_asset_builder *builder = text->builder;
    vat_put(text, "  \"alphaMode\": %q,\n  \"pages\": [",
            vat_alpha_names[builder->sheets[0].page.straight]);
    for (int i = 0; i < builder->sheet_count; i++) {
        const vat_page *page = &builder->sheets[i].page;
        vat_put_next(text, "\n    ");
        vat_put(text,
                "{\"file\": \"" VAT_PAGE_FILE "\", \"width\": %d, \"height\": %d, \"filter\": %q, "
                "\"wrapU\": %q, \"wrapV\": %q, \"mipLevels\": %d}",
                i, page->width, page->height, vat_filter_names[page->nearest],
                vat_wrap_names[page->wrap[0]], vat_wrap_names[page->wrap[1]],
                builder->sheets[i].mip_levels);
    }
    vat_put(text, "\n  ],\n");
}

static void put_layout(vat_text *text) {
    const vat_asset_builder *builder = text->builder;
    vat_encoding encoding = builder->recorder->desc.encoding;
    vat_put(text,
            "  \"layout\": {\n    \"encoding\": %q,\n    \"columns\": %d,\n    \"rows\": %d,\n"
            "    \"vertexCount\": %u,\n    \"vertexRows\": %d,\n",
            vat_encoding_names[encoding], builder->columns, builder->rows, builder->id_count,
            builder->vertex_rows);
    if (encoding == VAT_ENCODING_SPLIT)
        vat_put(text,
                "    \"rowsPerFrame\": %d,\n    \"positionXRowStart\": 0,\n"
                "    \"positionYRowStart\": %d,\n    \"colorRowStart\": %d,\n",
                VAT_SPLIT_ROWS, builder->vertex_rows, 2 * builder->vertex_rows);
    vat_put(text, "    \"checksum\": %u\n  },\n", builder->checksum);
}

static bool put_names(writer *w) {
    vat_text *text = &w->text;
    const vat_recorder *recorder = text->builder->recorder;
    vat_put(text, "  \"skins\": [");
    for (int i = 0; i < recorder->desc.skin_count; i++)
        vat_put(text, i ? ", %q" : "%q", recorder->desc.skin_names[i]);
    vat_put(text, "],\n  \"sockets\": [");
    for (size_t i = 0; i < recorder->channels.count; i++)
        if (recorder->channels.items[i].kind == VAT_CHANNEL_SOCKET) {
            vat_put_next(text, " ");
            vat_put(text, "%q", recorder->channels.items[i].part.name);
        }
    vat_put(text, "],\n  \"rootMotion\": %s,\n  \"eventNames\": [",
            recorder->root ? "true" : "false");
    size_t events = 0, names = 0;
    for (size_t c = 0; c < recorder->clips.count; c++)
        events += (size_t)recorder->clips.items[c].event_count;
    w->event_names = vat_builder_allocate(text->builder, events + 1, sizeof *w->event_names);
    for (size_t c = 0; w->event_names && c < recorder->clips.count; c++)
        for (int i = 0; i < recorder->clips.items[c].event_count; i++) {
            const char *name = recorder->clips.items[c].events[i].name;
            if (vat_find_name(w->event_names, name) >= 0)
                continue;
            vat_put(text, names ? ", %q" : "%q", name);
            w->event_names[names++] = name;
        }
    vat_put(text, "],\n");
    return w->event_names != NULL;
}

static void put_box(vat_text *text, const char *key, const vat_box *box) {
    const float *min = box->min, *max = box->max;
    vat_put(text, ",\n      %q: ", key);
    if (!text->builder->recorder->kind.is_3d)
        vat_put(text, "{\"min\": [%f, %f], \"max\": [%f, %f]}", min[0], min[1], max[0], max[1]);
    else
        vat_put(text, "{\"min\": [%f, %f, %f], \"max\": [%f, %f, %f]}", min[0], min[1], min[2],
                max[0], max[1], max[2]);
}

static void put_events(writer *w, const vat_baked_clip *clip) {
    vat_text *text = &w->text;
    vat_put(text, ",\n      \"events\": [");
    for (const vat_event_desc *e = clip->events; e < clip->events + clip->event_count; e++) {
        vat_put_next(text, "\n        ");
        vat_put(text, "{\"time\": %g, \"event\": %d, \"int\": %d, \"float\": %f, \"string\": %q",
                e->time, vat_find_name(w->event_names, e->name), e->integer, e->number, e->text);
        vat_put(text, ", \"audio\": %q, \"volume\": %f, \"balance\": %f}", e->audio, e->volume,
                e->balance);
    }
    vat_put(text, "]");
}

static void put_tracks(writer *w, const vat_baked_clip *clip) {
    vat_text *text = &w->text;
    const vat_asset_builder *builder = text->builder;
    vat_put(text, ",\n      \"tracks\": [");
    for (int skin = 0; skin < builder->recorder->desc.skin_count; skin++) {
        vat_put(text, skin ? ", [" : "[");
        for (size_t i = 0; i < clip->skins[skin].track_count; i++) {
            const vat_track *track = w->track++;
            vat_put_next(text, i % 4 ? " " : "\n        ");
            vat_put(text, "[%u,%u,%u,%u,%u",
                    builder->output_of[clip->skins[skin].tracks[i].channel], track->flags,
                    track->state, track->values, track->color);
            vat_put(text, track->anchor_part ? ",%u,%u]" : "]", track->anchor_part,
                    track->anchor_vertex);
        }
        vat_put(text, "]");
    }
    vat_put(text, "]");
}

static void put_clip(writer *w, const vat_baked_clip *clip) {
    vat_text *text = &w->text;
    const vat_clip_report *report = &clip->report;
    vat_put_next(text, "\n    ");
    vat_put(text,
            "{\n      \"name\": %q, \"frameStart\": %d, \"frameCount\": %d, \"fps\": %g, "
            "\"duration\": %g",
            report->name, w->frame_start, report->frame_count, report->fps, report->duration);
    w->frame_start += report->frame_count;
    put_box(text, "bounds", &clip->bounds);
    put_box(text, "positionBounds", &clip->range);
    vat_put(text, ",\n      \"error\": %f, \"held\": [", report->error);
    for (int frame = 0; frame < report->frame_count; frame++)
        if (clip->held[frame]) {
            vat_put_next(text, " ");
            vat_put(text, "%d", frame);
        }
    vat_put(text, "]");
    if (clip->event_count > 0)
        put_events(w, clip);
    if (text->builder->recorder->desc.encoding == VAT_ENCODING_PACKED)
        put_tracks(w, clip);
    if (clip->joint_tracks)
        vat_put_joint_tracks(text, clip);
    vat_put(text, "\n    }");
}

bool vat_write_manifest(vat_asset_builder *builder) {
    static const char *const features[] = {"", "\"3d\"", "\"3d\", \"bones\""};
    const vat_recorder *recorder = builder->recorder;
    const char *required = recorder->desc.bones_2d ? "\"bones-2d\"" : features[recorder->desc.mode];
    writer w = {.text = {.builder = builder}, .track = builder->tracks};
    vat_put(&w.text,
            "{\n  \"format\": %q,\n  \"version\": %d,\n  \"requires\": [%s%s],\n  \"mode\": %q,\n",
            VAT_FORMAT_NAME, VAT_FORMAT_VERSION, required,
            recorder->desc.piece_count == 0 ? ""
            : *required                     ? ", \"wardrobe\""
                                            : "\"wardrobe\"",
            vat_mode_names[recorder->desc.mode]);
    if (recorder->kind.is_skinned)
        vat_put(&w.text, "  \"boneCount\": %u,\n", builder->bone_count);
    put_pages(&w.text);
    put_layout(&w.text);
    bool named = put_names(&w);
    if (recorder->skeleton.joint_count > 0)
        vat_put_skeleton(&w.text);
    vat_put(&w.text, "  \"animations\": [");
    for (size_t i = 0; named && i < recorder->clips.count; i++)
        put_clip(&w, &recorder->clips.items[i]);
    vat_put(&w.text, "\n  ]\n}\n");
    return vat_finish_text(&w.text, VAT_MANIFEST_FILE);
}
