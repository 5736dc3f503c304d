#include "overlay.h"

#include <math.h>
#include <stb_easy_font.h>
#include <stdio.h>
#include <string.h>

#define PANEL_COLOR 0x101218D8
#define SIXTIETH_MS (1000.0f / 60)

enum {
    OVAL_SIDES = 20,
    TEXT_QUADS = 4096,
    TEXT_CHARACTERS = 600,
    GRAPH_BARS = 120,
    GRAPH_HEIGHT = 44,
};

static const char vertex_shader[] = "layout(location = 0) in vec2 a_position;\n"
                                    "layout(location = 1) in vec4 a_color;\n"
                                    "uniform mat4 u_matrix;\n"
                                    "out vec4 v_color;\n"
                                    "void main() {\n"
                                    "    v_color = vec4(a_color.rgb, 1.0) * a_color.a;\n"
                                    "    gl_Position = u_matrix * vec4(a_position, 0.0, 1.0);\n"
                                    "}\n";
static const char fragment_shader[] = "in vec4 v_color;\n"
                                      "out vec4 o_color;\n"
                                      "void main() { o_color = v_color; }\n";

static void create_objects(overlay *o) {
    o->program = host_build_program(vertex_shader, fragment_shader);
    glGenVertexArrays(1, &o->array);
    glGenBuffers(1, &o->buffer);
    glBindVertexArray(o->array);
    glBindBuffer(GL_ARRAY_BUFFER, o->buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, false, sizeof(overlay_vertex), NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, true, sizeof(overlay_vertex),
                          (void *)offsetof(overlay_vertex, color));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

void overlay_begin(overlay *o, const host *h, const float *matrix) {
    const float pixels[16] = {2 / (float)h->width, [5] = -2 / (float)h->height, [12] = -1, 1, 0, 1};
    if (!o->array)
        create_objects(o);
    memcpy(o->matrix, matrix ? matrix : pixels, sizeof o->matrix);
}

void overlay_end(overlay *o) {
    glUseProgram(o->program);
    glUniformMatrix4fv(glGetUniformLocation(o->program, "u_matrix"), 1, false, o->matrix);
    glBindVertexArray(o->array);
    glBindBuffer(GL_ARRAY_BUFFER, o->buffer);
    glBufferData(GL_ARRAY_BUFFER, o->count * (GLsizeiptr)sizeof *o->vertices, o->vertices,
                 GL_STREAM_DRAW);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDrawArrays(GL_TRIANGLES, 0, o->count);
    o->count = 0;
}

static void add_quad(overlay *o, const float corners[8], uint32_t color) {
    static const int order[] = {0, 1, 2, 2, 3, 0};
    if (o->count == OVERLAY_VERTICES)
        overlay_end(o);
    for (int i = 0; i < 6; i++)
        o->vertices[o->count++] = (overlay_vertex){corners[2 * order[i]],
                                                   corners[2 * order[i] + 1],
                                                   {(uint8_t)(color >> 24), (uint8_t)(color >> 16),
                                                    (uint8_t)(color >> 8), (uint8_t)color}};
}

void overlay_rectangle(overlay *o, float x, float y, float width, float height, uint32_t color) {
    add_quad(o, (float[]){x, y, x + width, y, x + width, y + height, x, y + height}, color);
}

void overlay_line(overlay *o, const float from[2], const float to[2], float width, uint32_t color) {
    float angle = atan2f(to[1] - from[1], to[0] - from[0]);
    float x = -sinf(angle) * width / 2, y = cosf(angle) * width / 2;
    add_quad(o,
             (float[]){from[0] - x, from[1] - y, to[0] - x, to[1] - y, to[0] + x, to[1] + y,
                       from[0] + x, from[1] + y},
             color);
}

void overlay_oval(overlay *o, float x, float y, float half_width, float half_height,
                  uint32_t color) {
    for (int side = 0; side < OVAL_SIDES; side += 2) {
        float corners[8] = {x, y};
        for (int i = 1; i < 4; i++) {
            float angle = (float)(side + i) * 6.2831853f / OVAL_SIDES;
            corners[2 * i] = x + half_width * cosf(angle);
            corners[2 * i + 1] = y + half_height * sinf(angle);
        }
        add_quad(o, corners, color);
    }
}

static float zoom_of(const host *h) {
    return fmaxf(roundf((float)h->height / 400), 1);
}

void overlay_panel(overlay *o, const host *h, float x, float y, const char *text) {
    static float quads[TEXT_QUADS][4][4];
    char ascii[TEXT_CHARACTERS] = "";
    for (size_t i = 0; text[i] && i + 1 < sizeof ascii; i++)
        ascii[i] = (char)((text[i] >= ' ' && text[i] <= '~') || text[i] == '\n' ? text[i] : '?');
    float zoom = zoom_of(h), margin = 5 * zoom;
    float height = zoom * (float)(stb_easy_font_height(ascii) - 3) + 2 * margin;
    y = y < 0 ? (float)h->height + y - height : y;
    overlay_rectangle(o, x, y, zoom * (float)stb_easy_font_width(ascii) + 2 * margin, height,
                      PANEL_COLOR);
    int count = stb_easy_font_print(0, 0, ascii, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++) {
        const float *min = quads[i][0], *max = quads[i][2];
        overlay_rectangle(o, x + margin + zoom * min[0], y + margin + zoom * min[1],
                          zoom * (max[0] - min[0]), zoom * (max[1] - min[1]), 0xF0F0F0FF);
    }
}

void overlay_graph(overlay *o, const host *h, const char *title, const series *ms) {
    series shown = {0};
    for (long i = ms->count > GRAPH_BARS ? ms->count - GRAPH_BARS : 0; i < ms->count; i++)
        series_add(&shown, ms->values[i % SERIES_MAX]);
    double median = series_quantile(&shown, 0.5);
    char text[96];
    snprintf(text, sizeof text, "%.24s: %.1f ms, worst %.1f", title, median, shown.most);
    float zoom = zoom_of(h), margin = 5 * zoom, height = GRAPH_HEIGHT * zoom;
    float width = zoom * 1.5f * GRAPH_BARS, left = (float)h->width - 8 - margin - width;
    float top = 8 + 19 * zoom, per_ms = height / fmaxf((float)shown.most, 1.2f * SIXTIETH_MS);
    overlay_panel(o, h, left - margin, 8, text);
    overlay_rectangle(o, left - margin, top, width + 2 * margin, height + 2 * margin, PANEL_COLOR);
    float bottom = top + margin + height, bar_width = width / GRAPH_BARS;
    for (long i = 0; i < shown.count; i++) {
        float bar = fmaxf((float)shown.values[i] * per_ms, 1);
        overlay_rectangle(o, left + bar_width * (float)(GRAPH_BARS - shown.count + i), bottom - bar,
                          bar_width, bar, shown.values[i] > 2 * median ? 0xF06050FF : 0x60C080FF);
    }
    overlay_rectangle(o, left, bottom - SIXTIETH_MS * per_ms, width, 1, 0xF0F0F0C0);
}
