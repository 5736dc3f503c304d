// Repeated measurements. Only the latest SERIES_MAX are kept.
#ifndef HOST_SERIES_H
#define HOST_SERIES_H

enum {
    SERIES_MAX = 1024,
};

typedef struct series {
    double values[SERIES_MAX];
    long count;
    double most; // of all that were ever added
} series;

void series_add(series *s, double value);

// A `share` of 0.5 gives the median. It is 0 for an empty series.
double series_quantile(const series *s, double share);

#endif
