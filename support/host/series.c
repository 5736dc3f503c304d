#include "series.h"

#include <stdlib.h>

void series_add(series *s, double value) {
    s->most = s->count && s->most > value ? s->most : value;
    s->values[s->count++ % SERIES_MAX] = value;
}

static int by_value(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double series_quantile(const series *s, double share) {
    series sorted = *s;
    size_t count = (size_t)(s->count < SERIES_MAX ? s->count : SERIES_MAX);
    qsort(sorted.values, count, sizeof *sorted.values, by_value);
    return count ? sorted.values[(size_t)(share * ((double)count - 0.5))] : 0;
}
