// Writes vat.mesh.json.
#include "text.h"

static void put_part(vat_text *text, const vat_output_channel *output) {
    const vat_part_desc *part = &output->channel->part;
    vat_put_next(text, "\n    ");
    vat_put(text, "{\"name\": %q, \"vertexCount\": %d", part->name, part->vertex_count);
    if (output->channel->kind == VAT_CHANNEL_MASK)
        vat_put(text, ", \"mask\": true%s", output->channel->inverse ? ", \"inverse\": true" : "");
    else
        vat_put(text, ", \"page\": %d", output->sheet);
    if (output->channel->kind == VAT_CHANNEL_MASK && output->channel->binding.joint >= 0)
        vat_put(text, ", \"bone\": %u", text->builder->bone_of[output->channel->binding.joint]);
    if (output->channel->is_hit_box)
        vat_put(text, ", \"hitBox\": true");
    if (part->slot && *part->slot)
        vat_put(text, ", \"slot\": %q", part->slot);
    vat_put_part_rules(text, part);
    if (part->blend != VAT_BLEND_NORMAL)
        vat_put(text, ", \"blend\": %q", vat_blend_names[part->blend]);
    if (part->cutoff > 0)
        vat_put(text, ", \"cutoff\": %f", part->cutoff);
    vat_put(text, "%s%s%s}", part->translucent ? ", \"translucent\": true" : "",
            part->double_sided ? ", \"doubleSided\": true" : "",
            part->unlit ? ", \"unlit\": true" : "");
}

static void put_id(vat_text *text, const vat_output_channel *output, size_t v) {
    vat_put(text, "%u,0,0", output->first_id + (uint32_t)v);
}

static void put_uv(vat_text *text, const vat_output_channel *output, size_t v) {
    vat_put(text, "%f,%f", output->uvs[2 * v], output->uvs[2 * v + 1]);
}

static void put_color(vat_text *text, const vat_output_channel *output, size_t v) {
    const float *colors = output->channel->part.colors;
    uint32_t word = colors ? vat_encode_color(colors + 4 * v, 4) : UINT32_MAX;
    vat_put(text, "%u,%u,%u,%u", word & 0xFF, word >> 8 & 0xFF, word >> 16 & 0xFF, word >> 24);
}

static void put_bind_position(vat_text *text, const vat_output_channel *output, size_t v) {
    const float *p = output->channel->part.positions + 3 * v;
    vat_put(text, "%f,%f,%f", p[0], p[1], p[2]);
}

static void put_bind_normal(vat_text *text, const vat_output_channel *output, size_t v) {
    const float *n = output->channel->part.normals + 3 * v;
    float scale = INT8_MAX / vat_max(sqrtf(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]), 1e-18f);
    vat_put(text, "%d,%d,%d", (int)lroundf(n[0] * scale), (int)lroundf(n[1] * scale),
            (int)lroundf(n[2] * scale));
}

static void put_bones(vat_text *text, const vat_output_channel *output, size_t v) {
    const vat_part_desc *part = &output->channel->part;
    for (size_t i = 4 * v; i < 4 * v + 4; i++)
        vat_put(text, i % 4 ? ",%u" : "%u",
                part->weights[i] > 0 ? text->builder->bone_of[part->bones[i]] : 0);
}

// Rounding the running total makes the four sum to exactly 65535.
static void put_weights(vat_text *text, const vat_output_channel *output, size_t v) {
    const float *w = output->channel->part.weights + 4 * v;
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
                         void (*put)(vat_text *, const vat_output_channel *, size_t)) {
    const vat_asset_builder *builder = text->builder;
    vat_put(text, ",\n  %q: [", key);
    for (size_t submesh = 0; submesh < builder->submesh_count; submesh++) {
        const vat_output_channel *output = &builder->outputs[builder->submeshes[submesh]];
        for (size_t v = 0; v < (size_t)output->channel->part.vertex_count; v++) {
            vat_put_next(text, v ? "" : "\n    ");
            put(text, output, v);
        }
    }
    vat_put(text, "\n  ]");
}

static void put_triangles(vat_text *text) {
    const vat_asset_builder *builder = text->builder;
    vat_put(text, ",\n  \"places\": [");
    for (size_t submesh = 0; submesh < builder->submesh_count; submesh++) {
        vat_put_next(text, "\n    ");
        vat_put(text, "{\"part\": %u, \"triangles\": %d}", builder->submeshes[submesh],
                builder->outputs[builder->submeshes[submesh]].channel->part.index_count / 3);
    }
    vat_put(text, "\n  ],\n  \"indices\": [");
    uint32_t first = 0;
    for (size_t submesh = 0; submesh < builder->submesh_count; submesh++) {
        const vat_part_desc *part = &builder->outputs[builder->submeshes[submesh]].channel->part;
        for (int i = 0; i < part->index_count; i++) {
            vat_put_next(text, i ? "" : "\n    ");
            vat_put(text, "%u", first + builder->outputs[builder->submeshes[submesh]].indices[i]);
        }
        first += (uint32_t)part->vertex_count;
    }
    vat_put(text, "\n  ]");
}

bool vat_write_mesh(vat_asset_builder *builder) {
    vat_text text = {.builder = builder};
    bool has_colors = false;
    vat_put(&text, "{\n  \"checksum\": %u,\n  \"parts\": [", builder->checksum);
    for (uint32_t i = 0; i < builder->part_count; i++) {
        put_part(&text, &builder->outputs[i]);
        has_colors |= builder->outputs[i].channel->part.colors != NULL;
    }
    vat_put(&text, "\n  ]");
    vat_put_wardrobe(&text);
    put_triangles(&text);
    put_vertices(&text, "positions", put_id);
    put_vertices(&text, "uvs", put_uv);
    if (has_colors)
        put_vertices(&text, "colors", put_color);
    if (builder->bone_count > 0 && !builder->recorder->kind.is_3d) {
        vat_put_influences(&text);
    } else if (builder->bone_count > 0) {
        put_vertices(&text, "bindPositions", put_bind_position);
        if (builder->recorder->kind.is_skinned)
            put_vertices(&text, "bindNormals", put_bind_normal);
        put_vertices(&text, "bones", put_bones);
        put_vertices(&text, "weights", put_weights);
    }
    vat_put(&text, "\n}\n");
    return vat_finish_text(&text, VAT_MESH_FILE);
}
