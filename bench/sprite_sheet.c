// A plain sprite sheet, as the baseline for LOD: every clip is painted beforehand at 30 pictures a
// second. In each frame the CPU picks a cell for each character in view, sorts them if they need
// it, and sends them as instanced quads. A change of clip is a cut, not a fade.
#include "poses.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RATE 30
#define CELL_FILL 0.875f // the rest is a margin, for the mipmaps

enum {
    CELL_PIXELS = 64,
    MIP_LEVELS = 3,
    RADIX_BITS = 11,
};

static const char vertex_shader[] = "layout(location = 0) in vec4 a_rectangle;\n"
                                    "layout(location = 1) in vec2 a_cell;\n"
                                    "layout(location = 2) in vec4 a_tint;\n"
                                    "uniform mat4 u_view_projection;\n"
                                    "uniform float u_columns;\n"
                                    "out vec2 v_uv;\n"
                                    "out mediump vec4 v_color;\n"
                                    "void main() {\n"
                                    "    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
                                    "    v_uv = (a_cell + corner) / u_columns;\n"
                                    "    v_color = a_tint;\n"
                                    "    gl_Position = u_view_projection * vec4(a_rectangle.xy + "
                                    "corner * a_rectangle.zw, 0.0, 1.0);\n"
                                    "}\n";

typedef struct sprite {
    float corner[2], size[2];
    uint16_t cell[2];
    uint8_t tint[4];
} sprite;

typedef struct sheet_clip {
    float corner[2], size[2];    // of what a cell covers, in the model's space
    int first_cell, frame_count; // skin after skin
} sheet_clip;

typedef struct sheet {
    sheet_clip clips[SCENE_MAX_MODELS][SCENE_MAX_CLIPS];
    int columns; // and as many rows
    GLuint texture, program, array, buffer;
    GLint view_projection;
    character *characters; // a copy, as a battle changes their clips
    sprite *sprites, *sorted;
    uint64_t *keys[2]; // the order of y above, and an index below
} sheet;

static void destroy(void *state) {
    sheet *t = state;
    glDeleteTextures(1, &t->texture);
    glDeleteProgram(t->program);
    glDeleteBuffers(1, &t->buffer);
    glDeleteVertexArrays(1, &t->array);
    free(t->characters);
    free(t->sprites);
    free(t->sorted);
    free(t->keys[0]);
    free(t->keys[1]);
    free(t);
}

// ---- Painting the sheet ----

static void lay_out_cells(sheet *t, const scene *grid) {
    int cells = 0;
    for (int m = 0; m < grid->model_count; m++)
        for (int c = 0; c < grid->models[m].clip_count; c++) {
            const vat_asset *asset = vat_get_asset(grid->models[m].model);
            const vat_clip_info *info = vat_get_clip_info(asset, grid->models[m].clips[c]);
            sheet_clip *clip = &t->clips[m][c];
            for (int i = 0; i < 2; i++) {
                clip->size[i] = fmaxf(info->bounds.max[i] - info->bounds.min[i], 1e-6f) / CELL_FILL;
                clip->corner[i] = (info->bounds.min[i] + info->bounds.max[i] - clip->size[i]) / 2;
            }
            clip->first_cell = cells;
            clip->frame_count = (int)fmax(1, round(info->duration * RATE));
            cells += clip->frame_count * vat_get_asset_info(asset)->skin_count;
        }
    t->columns = (int)ceil(sqrt(cells));
}

static void paint_clip(const sheet *t, const mesh_renderer *p, const scene *grid, int model,
                       int number) {
    const sheet_clip *clip = &t->clips[model][number];
    const float *corner = clip->corner, *size = clip->size;
    const float to_cell[16] = {2 / size[0],
                               [5] = 2 / size[1],
                               [12] = -1 - 2 * corner[0] / size[0],
                               -1 - 2 * corner[1] / size[1],
                               0,
                               1};
    int skins = vat_get_asset_info(vat_get_asset(grid->models[model].model))->skin_count;
    begin_drawing(p, to_cell);
    for (int i = 0; i < skins * clip->frame_count; i++) {
        int cell = clip->first_cell + i;
        posed_mesh mesh = create_posed_mesh(p, grid, model, number, i / clip->frame_count,
                                            (double)(i % clip->frame_count) / RATE);
        glViewport(cell % t->columns * CELL_PIXELS, cell / t->columns * CELL_PIXELS, CELL_PIXELS,
                   CELL_PIXELS);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh.vertex_count * sizeof *mesh.vertices),
                     mesh.vertices, GL_STREAM_DRAW);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(mesh.index_count * sizeof *mesh.indices),
                     mesh.indices, GL_STREAM_DRAW);
        glDrawElements(GL_TRIANGLES, (GLsizei)mesh.index_count, GL_UNSIGNED_INT, NULL);
        destroy_posed_mesh(&mesh);
    }
}

static void paint_sheet(sheet *t, const mesh_renderer *p, const scene *grid) {
    GLuint framebuffer, array, buffers[2];
    glGenTextures(1, &t->texture);
    glBindTexture(GL_TEXTURE_2D, t->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, t->columns * CELL_PIXELS, t->columns * CELL_PIXELS, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, MIP_LEVELS);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, t->texture, 0);
    glClearBufferfv(GL_COLOR, 0, (float[4]){0});
    glGenVertexArrays(1, &array);
    glGenBuffers(2, buffers);
    glBindVertexArray(array);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    point_at_vertices(p);
    for (int m = 0; m < grid->model_count; m++)
        for (int c = 0; c < grid->models[m].clip_count; c++)
            paint_clip(t, p, grid, m, c);
    end_drawing();
    glDeleteBuffers(2, buffers);
    glDeleteVertexArrays(1, &array);
    glDeleteFramebuffers(1, &framebuffer);
    glBindTexture(GL_TEXTURE_2D, t->texture);
    glGenerateMipmap(GL_TEXTURE_2D);
}

static void create_quads(sheet *t) {
    t->program = host_build_program(vertex_shader, textured_fragment_shader);
    t->view_projection = glGetUniformLocation(t->program, "u_view_projection");
    glUseProgram(t->program);
    glUniform1f(glGetUniformLocation(t->program, "u_columns"), (float)t->columns);
    glGenVertexArrays(1, &t->array);
    glGenBuffers(1, &t->buffer);
    glBindVertexArray(t->array);
    glBindBuffer(GL_ARRAY_BUFFER, t->buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, false, sizeof(sprite), NULL);
    glVertexAttribPointer(1, 2, GL_UNSIGNED_SHORT, false, sizeof(sprite),
                          (void *)offsetof(sprite, cell));
    glVertexAttribPointer(2, 4, GL_UNSIGNED_BYTE, true, sizeof(sprite),
                          (void *)offsetof(sprite, tint));
    for (GLuint location = 0; location < 3; location++) {
        glEnableVertexAttribArray(location);
        glVertexAttribDivisor(location, 1);
    }
    end_drawing();
}

static void *create(scenario *s) {
    const scene *grid = &s->instanced.scene;
    size_t count = (size_t)s->count;
    sheet *t = bench_allocate(1, sizeof *t);
    mesh_renderer painter = {0};
    GLint limit;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    lay_out_cells(t, grid);
    bool fits =
        t->columns <= limit / CELL_PIXELS && create_mesh_renderer(&painter, grid, MESH_BATCHED);
    if (fits)
        paint_sheet(t, &painter, grid);
    destroy_mesh_renderer(&painter);
    if (!fits) {
        destroy(t);
        return NULL;
    }
    create_quads(t);
    t->characters =
        memcpy(bench_allocate(count, sizeof(character)), s->characters, count * sizeof(character));
    t->sprites = bench_allocate(count, sizeof *t->sprites);
    t->sorted = bench_allocate(count, sizeof *t->sorted);
    for (int i = 0; i < 2; i++)
        t->keys[i] = bench_allocate(count, sizeof *t->keys[i]);
    return t;
}

// ---- A frame ----

// Falls as y rises, since what is higher on the screen is painted first.
static uint32_t order_of(float y) {
    uint32_t bits;
    memcpy(&bits, &y, sizeof bits);
    return bits >> 31 ? bits : ~bits & INT32_MAX;
}

// A radix sort by the keys' upper halves, which leaves them in keys[1].
static void sort_sprites(sheet *t, size_t count) {
    for (int pass = 0; pass < 3; pass++) {
        const uint64_t *from = t->keys[pass % 2];
        uint64_t *to = t->keys[1 - pass % 2];
        int shift = 32 + pass * RADIX_BITS;
        uint32_t starts[(1 << RADIX_BITS) + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[1 + (from[i] >> shift) % (1 << RADIX_BITS)]++;
        for (int digit = 1; digit < 1 << RADIX_BITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[(from[i] >> shift) % (1 << RADIX_BITS)]++] = from[i];
    }
    for (size_t i = 0; i < count; i++)
        t->sorted[i] = t->sprites[(uint32_t)t->keys[1][i]];
}

static size_t list_sprites(sheet *t, const scenario *s) {
    const float *m = s->view_projection; // of a 2D camera, which does not turn
    size_t count = 0;
    for (int i = 0; i < s->count; i++) {
        const character *a = &t->characters[i];
        const float *at = s->battle.units ? s->battle.units[i].position : s->characters[i].position;
        const sheet_clip *clip = &t->clips[a->model][a->clip];
        float x = at[0] + a->scale * clip->corner[0], y = at[1] + a->scale * clip->corner[1];
        float width = a->scale * clip->size[0], height = a->scale * clip->size[1];
        if (m[0] * x + m[12] > 1 || m[0] * (x + width) + m[12] < -1 || m[5] * y + m[13] > 1 ||
            m[5] * (y + height) + m[13] < -1)
            continue;
        int frame = (int)((a->phase + s->time * a->speed) * RATE) % clip->frame_count;
        int cell = clip->first_cell + a->skin * clip->frame_count + frame;
        t->sprites[count] =
            (sprite){{x, y},
                     {width, height},
                     {(uint16_t)(cell % t->columns), (uint16_t)(cell / t->columns)}};
        memcpy(t->sprites[count].tint, a->tint, sizeof a->tint);
        t->keys[0][count] = (uint64_t)order_of(at[1]) << 32 | count;
        count++;
    }
    return count;
}

static bool draw(void *state, const scenario *s, usage *used) {
    sheet *t = state;
    for (int i = 0; i < battle_count_orders(&s->battle); i++) {
        battle_order order = battle_get_order(&s->battle, i);
        t->characters[order.unit].clip = (uint8_t)order.clip;
        t->characters[order.unit].phase = (float)-s->time;
    }
    size_t count = list_sprites(t, s), bytes = count * sizeof(sprite);
    bool sorts = s->kind == SCENARIO_MIXED || s->kind == SCENARIO_BATTLE;
    if (sorts)
        sort_sprites(t, count);
    begin_drawing(&(mesh_renderer){t->program, t->texture, t->view_projection}, s->view_projection);
    glBindVertexArray(t->array);
    glBindBuffer(GL_ARRAY_BUFFER, t->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, sorts ? t->sorted : t->sprites,
                 GL_STREAM_DRAW);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
    end_drawing();
    size_t held = sizeof(character) + 2 * sizeof(sprite) + 2 * sizeof(uint64_t);
    *used = (usage){1, bytes, bytes, (size_t)s->count * held, .flipbooks = (int)count};
    return true;
}

const method sprite_sheet_method = {
    "sprite-sheet", ALL_SCENARIOS & ~(1 << SCENARIO_LARGE), create, draw, destroy, .only_2d = true};
