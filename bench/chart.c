// CPU time and frame time against the number of instances, on logarithmic axes.
#include "bench.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    PANEL_WIDTH = 360,
    PANEL_HEIGHT = 280,
    LEFT = 64,
    TOP = 64,
    STRIDE = PANEL_WIDTH + LEFT + 16,
};

// In powers of ten.
typedef struct axis {
    double low, high;
} axis;

typedef struct chart {
    FILE *file;
    const result *rows, *end;
    axis x, y;
} chart;

static void widen(axis *a, double value) {
    a->low = fmin(a->low, floor(log10(value)));
    a->high = fmax(a->high, fmax(ceil(log10(value)), a->low + 1));
}

static double x_of(const chart *c, int panel, double power) {
    return LEFT + panel * STRIDE + PANEL_WIDTH * (power - c->x.low) / (c->x.high - c->x.low);
}

static double y_of(const chart *c, double power) {
    return TOP + PANEL_HEIGHT * (c->y.high - power) / (c->y.high - c->y.low);
}

static double ms_of(const result *row, int panel) {
    return fmax(panel ? row->frame_ms.median : row->cpu_ms.median, 1e-4);
}

static void draw_grid(const chart *c, int panel) {
    double left = x_of(c, panel, c->x.low);
    fprintf(c->file, "<text x='%g' y='%d' font-weight='bold'>%s time, ms, by instances</text>\n",
            left, TOP - 12, panel ? "Frame" : "CPU");
    for (int power = (int)c->x.low; power <= c->x.high; power++)
        fprintf(c->file,
                "<path d='M%.1f %dv%d' stroke='#ddd'/><text x='%.1f' y='%d' "
                "text-anchor='middle'>%.0f</text>\n",
                x_of(c, panel, power), TOP, PANEL_HEIGHT, x_of(c, panel, power),
                TOP + PANEL_HEIGHT + 18, pow(10, power));
    for (int power = (int)c->y.low; power <= c->y.high; power++)
        fprintf(c->file,
                "<path d='M%g %.1fh%d' stroke='#ddd'/><text x='%g' y='%.1f' "
                "text-anchor='end'>%g</text>\n",
                left, y_of(c, power), PANEL_WIDTH, left - 6, y_of(c, power) + 4, pow(10, power));
}

static void draw_method(const chart *c, const method *m, int number) {
    static const char *const colors[METHOD_COUNT] = {"#d55e00", "#e69f00", "#0072b2", "#009e73",
                                                     "#555555", "#cc79a7", "#56b4e9", "#000000",
                                                     "#882255", "#332288", "#999933"};
    const char *dashes =
        m == &static_method || m == &sprite_sheet_method ? " stroke-dasharray='5 4'" : "";
    for (int panel = 0; panel < 2; panel++) {
        fprintf(c->file, "<polyline fill='none' stroke-width='2.5' stroke='%s'%s points='",
                colors[number], dashes);
        for (const result *row = c->rows; row < c->end; row++)
            if (row->method == m && row->frames)
                fprintf(c->file, "%.1f,%.1f ", x_of(c, panel, log10(row->instances)),
                        y_of(c, log10(ms_of(row, panel))));
        fprintf(c->file, "'/>\n");
    }
    int x = LEFT + 112 * number, y = TOP + PANEL_HEIGHT + 46;
    fprintf(c->file,
            "<path d='M%d %dh23' stroke-width='2.5' stroke='%s'%s/><text x='%d' y='%d'>%s</text>\n",
            x, y - 4, colors[number], dashes, x + 28, y, m->name);
}

static void draw(chart *c, const report *r) {
    fprintf(
        c->file,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' "
        "font-size='13'>\n"
        "<rect width='100%%' height='100%%' fill='white'/>\n<text x='%d' y='24' font-size='15'>",
        2 * STRIDE + 24, TOP + PANEL_HEIGHT + 64, LEFT);
    for (const char *letter = r->renderer; *letter; letter++)
        fprintf(c->file, *letter == '<' || *letter == '&' ? "&#%d;" : "%c", *letter);
    fprintf(c->file, ", %d x %d, scene: %s</text>\n", r->width, r->height,
            scenario_names[c->rows->scenario]);
    draw_grid(c, 0);
    draw_grid(c, 1);
    for (int i = 0; c->rows + i < c->end && i < METHOD_COUNT &&
                    (i == 0 || c->rows[i].method != c->rows->method);
         i++)
        draw_method(c, c->rows[i].method, i);
    fprintf(c->file, "</svg>\n");
}

bool write_chart(const report *r, const char *path) {
    chart c = {
        fopen(path, "w"), r->results, r->results, {INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
    for (; c.end < r->results + r->count && c.end->scenario == c.rows->scenario; c.end++) {
        widen(&c.x, c.end->instances);
        for (int panel = 0; c.end->frames && panel < 2; panel++)
            widen(&c.y, ms_of(c.end, panel));
    }
    widen(&c.y, 1);
    if (c.file)
        draw(&c, r);
    return (c.file && fclose(c.file) == 0) ||
           !report_failure("%s cannot be written: %s", path, strerror(errno));
}
