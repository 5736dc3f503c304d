// Writes vat.mesh.json.
#include "text.h"

static void put_part(vat_text *text, const vat_entry *entry) {
    const vat_part_desc *part = &entry->channel->part;
    vat_put_next(text, "\n    ");
    vat_put(text, "{\"name\": %q, \"vertexCount\": %d", part->name, part->vertex_count);
    if (entry->channel->kind == VAT_CHANNEL_MASK)
        vat_put(text, ", \"mask\": true%s", entry->channel->inverse ? ", \"inverse\": true" : "");
    else
        vat_put(text, ", \"page\": %d", entry->sheet);
    if (part->blend != VAT_BLEND_NORMAL)
        vat_put(text, ", \"blend\": %q", vat_blend_names[part->blend]);
    if (part->cutoff > 0)
        vat_put(text, ", \"cutoff\": %f", part->cutoff);
    vat_put(text, "%s%s%s}", part->translucent ? ", \"translucent\": true" : "",
            part->double_sided ? ", \"doubleSided\": true" : "",
            part->unlit ? ", \"unlit\": true" : "");
}

static void put_id(vat_text *text, const vat_entry *entry, size_t v) {
    vat_put(text, "%u,0,0", entry->first_id + (uint32_t)v);
}

static void put_uv(vat_text *text, const vat_entry *entry, size_t v) {
    vat_put(text, "%f,%f", entry->uvs[2 * v], entry->uvs[2 * v + 1]);
}

static void put_color(vat_text *text, const vat_entry *entry, size_t v) {
    const float *colors = entry->channel->part.colors;
    uint32_t word = colors ? vat_encode_color(colors + 4 * v, 4) : UINT32_MAX;
    vat_put(text, "%u,%u,%u,%u", word & 0xFF, word >> 8 & 0xFF, word >> 16 & 0xFF, word >> 24);
}

static void put_bind_position(vat_text *text, const vat_entry *entry, size_t v) {
    const float *p = entry->channel->part.positions + 3 * v;
    vat_put(text, "%f,%f,%f", p[0], p[1], p[2]);
}

static void put_bind_normal(vat_text *text, const vat_entry *entry, size_t v) {
    const float *n = entry->channel->part.normals + 3 * v;
    float scale = INT8_MAX / vat_max(sqrtf(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]), 1e-18f);
    vat_put(text, "%d,%d,%d", (int)lroundf(n[0] * scale), (int)lroundf(n[1] * scale),
            (int)lroundf(n[2] * scale));
}

static void put_bones(vat_text *text, const vat_entry *entry, size_t v) {
    const vat_part_desc *part = &entry->channel->part;
    for (size_t i = 4 * v; i < 4 * v + 4; i++)
        vat_put(text, i % 4 ? ",%d" : "%d", part->weights[i] > 0 ? part->bones[i] : 0);
}

// Rounding the running total makes the four sum to exactly 65535.
static void put_weights(vat_text *text, const vat_entry *entry, size_t v) {
    const float *w = entry->channel->part.weights + 4 * v;
    double sum = (double)w[0] + w[1] + w[2] + w[3], total = 0;
    int before = 0;
    for (int i = 0; i < 4; i++) {
        total += w[i];
        int after = (int)lround(total / sum * UINT16_MAX);
        vat_put(text, i ? ",%d" : "%d", after - before);
        before = after;
    }
}

static void put_vertices(vat_text *text, const char *key,
                         void (*put)(vat_text *, const vat_entry *, size_t)) {
    const vat_bakery *bakery = text->bakery;
    vat_put(text, ",\n  %q: [", key);
    for (size_t place = 0; place < bakery->place_count; place++) {
        const vat_entry *entry = &bakery->entries[bakery->places[place]];
        for (size_t v = 0; v < (size_t)entry->channel->part.vertex_count; v++) {
            vat_put_next(text, v ? "" : "\n    ");
            put(text, entry, v);
        }
    }
    vat_put(text, "\n  ]");
}

static void put_triangles(vat_text *text) {
    const vat_bakery *bakery = text->bakery;
    vat_put(text, ",\n  \"places\": [");
    for (size_t place = 0; place < bakery->place_count; place++) {
        vat_put_next(text, "\n    ");
        vat_put(text, "{\"part\": %u, \"triangles\": %d}", bakery->places[place],
                bakery->entries[bakery->places[place]].channel->part.index_count / 3);
    }
    vat_put(text, "\n  ],\n  \"indices\": [");
    uint32_t first = 0;
    for (size_t place = 0; place < bakery->place_count; place++) {
        const vat_part_desc *part = &bakery->entries[bakery->places[place]].channel->part;
        for (int i = 0; i < part->index_count; i++) {
            vat_put_next(text, i ? "" : "\n    ");
            vat_put(text, "%u", first + bakery->entries[bakery->places[place]].indices[i]);
        }
        first += (uint32_t)part->vertex_count;
    }
    vat_put(text, "\n  ]");
}

bool vat_write_mesh(vat_bakery *bakery) {
    vat_text text = {.bakery = bakery};
    bool has_colors = false;
    vat_put(&text, "{\n  \"checksum\": %u,\n  \"parts\": [", bakery->checksum);
    for (uint32_t i = 0; i < bakery->part_count; i++) {
        put_part(&text, &bakery->entries[i]);
        has_colors |= bakery->entries[i].channel->part.colors != NULL;
    }
    vat_put(&text, "\n  ]");
    put_triangles(&text);
    put_vertices(&text, "positions", put_id);
    put_vertices(&text, "uvs", put_uv);
    if (has_colors)
        put_vertices(&text, "colors", put_color);
    if (bakery->recorder->desc.mode == VAT_MODE_BONE_3D) {
        put_vertices(&text, "bindPositions", put_bind_position);
        put_vertices(&text, "bindNormals", put_bind_normal);
        put_vertices(&text, "bones", put_bones);
        put_vertices(&text, "weights", put_weights);
    }
    vat_put(&text, "\n}\n");
    return vat_finish_text(&text, VAT_MESH_FILE);
}
