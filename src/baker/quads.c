// Reorders the triangles of 2D parts into pairs that share an edge. A crowd of several models draws
// such a pair as one quad (a, b, c and c, b, d), which saves a third of the vertices. A triangle
// never moves past one that it overlaps in any key, so the picture stays the same.
#include "builder.h"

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
static bool has_separating_edge(const triangle *a, const triangle *b) {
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

// Whether two triangles of a part overlap in any key of any of its tracks.
static bool ever_overlap(const vat_baked_track *const *tracks, const uint32_t *a,
                         const uint32_t *b) {
    for (; *tracks; tracks++)
        for (size_t at = 0; at < (*tracks)->value_count; at += (*tracks)->value_words) {
            triangle one = triangle_in((*tracks)->values + at, a),
                     other = triangle_in((*tracks)->values + at, b);
            if (!has_separating_edge(&one, &other) && !has_separating_edge(&other, &one))
                return true;
        }
    return false;
}

// The one corner that `other` lacks, or -1 unless the two triangles share exactly an edge.
static int corner_outside(const uint32_t *corners, const uint32_t *other) {
    int found = -1, count = 0;
    for (int i = 0; i < 3; i++)
        if (corners[i] != other[0] && corners[i] != other[1] && corners[i] != other[2]) {
            found = i;
            count++;
        }
    return count == 1 ? found : -1;
}

// Moves a triangle that shares an edge with the first to just after it, and orders the corners of
// both as a quad's. False if there is none that may move.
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

// For each part, its track in each clip and skin that has one, and then NULL.
static const vat_baked_track **gather_tracks(vat_asset_builder *builder, size_t clip_skins) {
    const vat_recorder *recorder = builder->recorder;
    const vat_baked_track **tracks =
        vat_builder_allocate(builder, builder->part_count * (clip_skins + 1), sizeof(void *));
    size_t *counts = vat_builder_allocate(builder, builder->part_count, sizeof *counts);
    size_t skins = (size_t)recorder->desc.skin_count;
    for (size_t i = 0; tracks && counts && i < clip_skins; i++) {
        const vat_baked_clip_skin *clip_skin = &recorder->clips.items[i / skins].skins[i % skins];
        for (const vat_baked_track *track = clip_skin->tracks;
             track < clip_skin->tracks + clip_skin->track_count; track++) {
            uint32_t part = builder->output_of[track->channel];
            if (part < builder->part_count)
                tracks[part * (clip_skins + 1) + counts[part]++] = track;
        }
    }
    return counts ? tracks : NULL;
}

bool vat_pair_triangles(vat_asset_builder *builder) {
    const vat_recorder *recorder = builder->recorder;
    size_t clip_skins = recorder->clips.count * (size_t)recorder->desc.skin_count;
    const vat_baked_track **tracks = gather_tracks(builder, clip_skins);
    for (uint32_t i = builder->mask_count; tracks && i < builder->part_count; i++) {
        const vat_part_desc *part = &builder->outputs[i].channel->part;
        size_t triangles = (size_t)part->index_count / 3;
        uint32_t *indices = builder->outputs[i].indices =
            vat_builder_allocate(builder, 3 * triangles, sizeof *indices);
        if (!indices)
            return false;
        memcpy(indices, part->indices, 3 * triangles * sizeof *indices);
        for (size_t t = 0; !recorder->kind.is_3d && t < triangles; t++)
            t += pair_first(indices + 3 * t, triangles - t, tracks + i * (clip_skins + 1));
    }
    return tracks != NULL;
}
