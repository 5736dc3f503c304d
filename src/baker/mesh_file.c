// Writes vat.mesh.json.
#include "material.h"

// The vertices of one submesh, in the full mesh or in a level.
typedef struct vertex_run {
    vat_level_part_desc mesh; // with its UVs on the sheet
    uint32_t first_id;
} vertex_run;

enum {
    FULL_MESH = -1, // in place of the index of one of the recorder's levels
};

static vertex_run find_run(const vat_asset_builder *builder, int level, size_t submesh) {
    const vat_output_channel *output = &builder->outputs[builder->submeshes[submesh]];
    const vat_part_desc *part = &output->channel->part;
    vertex_run run = {.first_id = output->first_id};
    if (level == FULL_MESH) {
        run.mesh = (vat_level_part_desc){.vertex_count = part->vertex_count,
                                         .uvs = output->uvs,
                                         .colors = part->colors,
                                         .positions = part->positions,
                                         .normals = part->normals,
                                         .bones = part->bones,
                                         .weights = part->weights};
        return run;
    }
    const vat_level_part_desc *coarse =
        vat_find_level_part(builder->recorder, level, output->channel);
    if (coarse)
        run.mesh = *coarse;
    run.mesh.uvs = output->level_uvs[level];
    return run;
}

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
    if (output->channel->kind == VAT_CHANNEL_PART)
        vat_put_material(text, output);
    if (part->cutoff > 0)
        vat_put(text, ", \"cutoff\": %f", part->cutoff);
    vat_put(text, "%s%s%s}", part->translucent ? ", \"translucent\": true" : "",
            part->double_sided ? ", \"doubleSided\": true" : "",
            part->unlit ? ", \"unlit\": true" : "");
}

static void put_id(vat_text *text, const vertex_run *run, size_t v) {
    vat_put(text, "%u,0,0", run->first_id + (uint32_t)v);
}

static void put_source_id(vat_text *text, const vertex_run *run, size_t v) {
    vat_put(text, "%u", run->first_id + run->mesh.sources[v]);
}

static void put_uv(vat_text *text, const vertex_run *run, size_t v) {
    vat_put(text, "%f,%f", run->mesh.uvs[2 * v], run->mesh.uvs[2 * v + 1]);
}

static void put_color(vat_text *text, const vertex_run *run, size_t v) {
    const float *colors = run->mesh.colors;
    uint32_t word = colors ? vat_encode_color(colors + 4 * v, 4) : UINT32_MAX;
    vat_put(text, "%u,%u,%u,%u", word & 0xFF, word >> 8 & 0xFF, word >> 16 & 0xFF, word >> 24);
}

static void put_bind_position(vat_text *text, const vertex_run *run, size_t v) {
    const float *p = run->mesh.positions + 3 * v;
    vat_put(text, "%f,%f,%f", p[0], p[1], p[2]);
}

static void put_bind_normal(vat_text *text, const vertex_run *run, size_t v) {
    const float *n = run->mesh.normals + 3 * v;
    float scale = INT8_MAX / vat_max(sqrtf(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]), 1e-18f);
    vat_put(text, "%d,%d,%d", (int)lroundf(n[0] * scale), (int)lroundf(n[1] * scale),
            (int)lroundf(n[2] * scale));
}

static void put_bones(vat_text *text, const vertex_run *run, size_t v) {
    const vat_level_part_desc *part = &run->mesh;
    for (size_t i = 4 * v; i < 4 * v + 4; i++)
        vat_put(text, i % 4 ? ",%u" : "%u",
                part->weights[i] > 0 ? text->builder->bone_of[part->bones[i]] : 0);
}

// Rounding the running total makes the four sum to exactly 65535.
static void put_weights(vat_text *text, const vertex_run *run, size_t v) {
    const float *w = run->mesh.weights + 4 * v;
    double sum = (double)w[0] + w[1] + w[2] + w[3], total = 0;
    int before = 0;
    for (int i = 0; i < 4; i++) {
        total += w[i];
        int after = (int)lround(total / sum * UINT16_MAX);
        vat_put(text, i ? ",%d" : "%d", after - before);
        before = after;
    }
}

static void put_vertices(vat_text *text, int level, const char *key,
                         void (*put)(vat_text *, const vertex_run *, size_t)) {
    vat_put(text, ",\n  %q: [", key);
    for (size_t submesh = 0; submesh < text->builder->submesh_count; submesh++) {
        vertex_run run = find_run(text->builder, level, submesh);
        for (size_t v = 0; v < (size_t)run.mesh.vertex_count; v++) {
            vat_put_next(text, v ? "" : "\n    ");
            put(text, &run, v);
        }
    }
    vat_put(text, "\n  ]");
}

static void put_uvs_and_colors(vat_text *text, int level) {
    bool has_colors = false;
    for (size_t submesh = 0; submesh < text->builder->submesh_count; submesh++)
        has_colors |= find_run(text->builder, level, submesh).mesh.colors != NULL;
    put_vertices(text, level, "uvs", put_uv);
    if (has_colors)
        put_vertices(text, level, "colors", put_color);
}

static void put_skinning(vat_text *text, int level) {
    put_vertices(text, level, "bindPositions", put_bind_position);
    if (text->builder->recorder->kind.is_skinned)
        put_vertices(text, level, "bindNormals", put_bind_normal);
    put_vertices(text, level, "bones", put_bones);
    put_vertices(text, level, "weights", put_weights);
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

static void put_level(vat_text *text, int level) {
    const vat_asset_builder *builder = text->builder;
    vat_put_next(text, " ");
    vat_put(text, "{\n  \"error\": %f,\n  \"places\": [", builder->recorder->levels[level].error);
    for (size_t submesh = 0; submesh < builder->submesh_count; submesh++) {
        vat_level_part_desc mesh = find_run(builder, level, submesh).mesh;
        vat_put_next(text, "\n    ");
        vat_put(text, "{\"vertices\": %d, \"triangles\": %d}", mesh.vertex_count,
                mesh.index_count / 3);
    }
    vat_put(text, "\n  ],\n  \"indices\": [");
    for (size_t submesh = 0; submesh < builder->submesh_count; submesh++) {
        vat_level_part_desc mesh = find_run(builder, level, submesh).mesh;
        for (int i = 0; i < mesh.index_count; i++) {
            vat_put_next(text, i ? "" : "\n    ");
            vat_put(text, "%u", mesh.indices[i]);
        }
    }
    vat_put(text, "\n  ]");
    put_uvs_and_colors(text, level);
    if (builder->recorder->kind.is_skinned)
        put_skinning(text, level);
    else
        put_vertices(text, level, "ids", put_source_id);
    vat_put(text, "\n  }");
}

// A level is left out if no clip shows any of its parts.
static void put_levels(vat_text *text) {
    vat_put(text, ",\n  \"levels\": [");
    for (int level = 0; level < text->builder->recorder->level_count; level++) {
        bool shows = false;
        for (size_t submesh = 0; submesh < text->builder->submesh_count; submesh++)
            shows |= find_run(text->builder, level, submesh).mesh.index_count > 0;
        if (shows)
            put_level(text, level);
    }
    vat_put(text, "]");
}

bool vat_write_mesh(vat_asset_builder *builder) {
    vat_text text = {.builder = builder};
    vat_put(&text, "{\n  \"checksum\": %u,\n  \"parts\": [", builder->checksum);
    for (uint32_t i = 0; i < builder->part_count; i++)
        put_part(&text, &builder->outputs[i]);
    vat_put(&text, "\n  ]");
    vat_put_wardrobe(&text);
    put_triangles(&text);
    put_vertices(&text, FULL_MESH, "positions", put_id);
    put_uvs_and_colors(&text, FULL_MESH);
    if (builder->bone_count > 0 && !builder->recorder->kind.is_3d)
        vat_put_influences(&text);
    else if (builder->bone_count > 0)
        put_skinning(&text, FULL_MESH);
    if (builder->recorder->level_count > 0)
        put_levels(&text);
    vat_put(&text, "\n}\n");
    return vat_finish_text(&text, VAT_MESH_FILE);
}
