// Mixed models are drawn as quads, a, b, c and c, b, d, which saves a third of their vertices where
// two triangles in a row share an edge. So each 2D triangle is followed by a neighbour, if one can
// move up without passing a triangle that it ever overlaps: the painter's order stays as it was.
#include "bakery.h"

enum {
    WINDOW = 32, // how far a triangle may move
};

typedef struct triangle {
    int32_t x[3], y[3]; // as stored, so that the sums are exact
} triangle;

static int64_t side_of(const triangle *t, int edge, int32_t x, int32_t y) {
    int next = (edge + 1) % 3;
    return (int64_t)(t->x[next] - t->x[edge]) * (y - t->y[edge]) -
           (int64_t)(t->y[next] - t->y[edge]) * (x - t->x[edge]);
}

// Whether an edge of `a` has all of `b` outside it or on it.
static bool keeps_out(const triangle *a, const triangle *b) {
    int64_t area = side_of(a, 0, a->x[2], a->y[2]), inward = (area > 0) - (area < 0);
    for (int edge = 0; edge < 3; edge++)
        if (inward * side_of(a, edge, b->x[0], b->y[0]) <= 0 &&
            inward * side_of(a, edge, b->x[1], b->y[1]) <= 0 &&
            inward * side_of(a, edge, b->x[2], b->y[2]) <= 0)
            return true;
    return false;
}

static triangle triangle_in(const uint32_t *key, const uint32_t *corners) {
    triangle t;
    for (int i = 0; i < 3; i++) {
        t.x[i] = (int32_t)(key[corners[i]] & 0xFFFF);
        t.y[i] = (int32_t)(key[corners[i]] >> 16);
    }
    return t;
}

// Whether two triangles of a part overlap in any key of any take.
static bool ever_overlap(const vat_baked_track *const *tracks, const uint32_t *a,
                         const uint32_t *b) {
    for (; *tracks; tracks++)
        for (size_t at = 0; at < (*tracks)->value_count; at += (*tracks)->value_words) {
            triangle one = triangle_in((*tracks)->values + at, a),
                     other = triangle_in((*tracks)->values + at, b);
            if (!keeps_out(&one, &other) && !keeps_out(&other, &one))
                return true;
        }
    return false;
}

static int corner_outside(const uint32_t *corners, const uint32_t *other) {
    int found = -1, count = 0;
    for (int i = 0; i < 3; i++)
        if (corners[i] != other[0] && corners[i] != other[1] && corners[i] != other[2]) {
            found = i;
            count++;
        }
    return count == 1 ? found : -1;
}

// Brings a neighbour of the first triangle up behind it, and turns both into a quad's form.
static bool pair_first(uint32_t *indices, size_t triangles, const vat_baked_track *const *tracks) {
    for (size_t j = 1; j < triangles && j <= WINDOW; j++) {
        const uint32_t *other = indices + 3 * j;
        int a = corner_outside(indices, other), d = corner_outside(other, indices);
        bool can_move = a >= 0 && d >= 0;
        for (size_t k = 1; can_move && k < j; k++)
            can_move = !ever_overlap(tracks, indices + 3 * k, other);
        if (!can_move)
            continue;
        uint32_t b = indices[(a + 1) % 3], c = indices[(a + 2) % 3];
        const uint32_t quad[] = {indices[a], b, c, c, b, other[d]};
        memmove(indices + 6, indices + 3, 3 * (j - 1) * sizeof *indices);
        memcpy(indices, quad, sizeof quad);
        return true;
    }
    return false;
}

// For each part, its track in each take that has one, and then NULL.
static const vat_baked_track **gather_tracks(vat_bakery *bakery, size_t takes) {
    const vat_recorder *recorder = bakery->recorder;
    const vat_baked_track **tracks =
        vat_bakery_memory(bakery, bakery->part_count * (takes + 1), sizeof(void *));
    size_t *counts = vat_bakery_memory(bakery, bakery->part_count, sizeof *counts);
    size_t skins = (size_t)recorder->desc.skin_count;
    for (size_t i = 0; tracks && counts && i < takes; i++) {
        const vat_baked_take *take = &recorder->clips.items[i / skins].takes[i % skins];
        for (const vat_baked_track *track = take->tracks; track < take->tracks + take->track_count;
             track++) {
            uint32_t part = bakery->entry_of[track->channel];
            if (part < bakery->part_count)
                tracks[part * (takes + 1) + counts[part]++] = track;
        }
    }
    return counts ? tracks : NULL;
}

bool vat_pair_triangles(vat_bakery *bakery) {
    const vat_recorder *recorder = bakery->recorder;
    size_t takes = recorder->clips.count * (size_t)recorder->desc.skin_count;
    const vat_baked_track **tracks = gather_tracks(bakery, takes);
    for (uint32_t i = bakery->mask_count; tracks && i < bakery->part_count; i++) {
        const vat_part_desc *part = &bakery->entries[i].channel->part;
        size_t triangles = (size_t)part->index_count / 3;
        uint32_t *indices = bakery->entries[i].indices =
            vat_bakery_memory(bakery, 3 * triangles, sizeof *indices);
        if (!indices)
            return false;
        memcpy(indices, part->indices, 3 * triangles * sizeof *indices);
        for (size_t t = 0; recorder->desc.mode == VAT_MODE_2D && t < triangles; t++)
            t += pair_first(indices + 3 * t, triangles - t, tracks + i * (takes + 1));
    }
    return tracks != NULL;
}
