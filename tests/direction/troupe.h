// A crowd with every feature of playback, and random calls to make on it.
#ifndef TEST_TROUPE_H
#define TEST_TROUPE_H

#include "../playback/stage.h"
#include "arm.h"

#include <vat/vat_graph.h>
#include <vat/vat_snapshot.h>

typedef struct troupe {
    vat_context *vat;
    // The arm; and in 2D the stage's square, which has no skeleton, and the fox, which has events
    // and a wardrobe too. Each has a graph, and each with a skeleton a blend space.
    vat_model *models[3];
    int model_count;
    test_log log;
    test_heap heap;
} troupe;

void troupe_open(troupe *t, test_arm_kind kind);
void troupe_close(troupe *t);

// An empty one. `reversed` lets the models join in the opposite order.
vat_crowd *troupe_crowd(troupe *t, vat_order order, bool reversed);

// Makes random calls, of which some fail. Returns a hash of their results, handles and events.
uint64_t troupe_play(troupe *t, vat_crowd *crowd, uint64_t seed, int calls);

// A hash of every bit that queries give: the order, poses, sockets, layers, graphs and events.
uint64_t troupe_digest(vat_crowd *crowd);

typedef struct saved {
    uint8_t *bytes; // free with free()
    size_t size;
} saved;

saved troupe_save(vat_crowd *crowd);

#endif
