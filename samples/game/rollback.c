#include "rollback.h"

#include <vat/vat_snapshot.h>

#include <stdio.h>
#include <stdlib.h>

// How things stood when a frame began, and what it was given.
typedef struct past_frame {
    game game; // its handles are valid again once the crowd is restored
    game_input input;
    void *snapshot;
    size_t size, capacity;
} past_frame;

static bool run_out_of_memory(void) {
    fprintf(stderr, "vat-game: out of memory for the frames to roll back\n");
    return false;
}

static bool save(past_frame *past, const game *g, game_input input) {
    past->game = *g;
    past->input = input;
    while ((past->size = vat_save_crowd(g->crowd, past->snapshot, past->capacity)) >
           past->capacity) {
        free(past->snapshot);
        past->capacity = past->size + past->size / 4;
        past->snapshot = malloc(past->capacity);
        if (!past->snapshot)
            return run_out_of_memory();
    }
    return past->size > 0;
}

static bool replay(const rollback *r, game *g) {
    long first = r->frame > r->depth ? r->frame - r->depth : 0;
    const past_frame *past = &r->ring[first % r->depth];
    if (vat_restore_crowd(g->crowd, past->snapshot, past->size) != VAT_OK)
        return false;
    *g = past->game;
    for (long frame = first; frame < r->frame; frame++)
        game_step(g, r->ring[frame % r->depth].input);
    return true;
}

bool rollback_step(rollback *r, game *g, game_input input) {
    if (r->depth > 0) {
        r->ring = r->ring ? r->ring : calloc((size_t)r->depth, sizeof *r->ring);
        if (!r->ring)
            return run_out_of_memory();
        if ((r->frame > 0 && !replay(r, g)) || !save(&r->ring[r->frame % r->depth], g, input))
            return false;
    }
    r->frame++;
    game_step(g, input);
    return true;
}

void rollback_free(rollback *r) {
    for (int i = 0; r->ring && i < r->depth; i++)
        free(r->ring[i].snapshot);
    free(r->ring);
}
