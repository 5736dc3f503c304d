// Seeded outfits and team colours, for the stress sample, the viewer and the benchmark.
#ifndef HOST_WARDROBE_H
#define HOST_WARDROBE_H

#include "options.h"

#include <vat/vat.h>

// A zeroed one changes nothing.
typedef struct wardrobe_plan {
    int outfits; // how many different ones, as far as a model has so many
    int teams;   // how many colours go on the group "team", or else on a model's first group
    // Choices joined by plus signs, each of which gives one piece: "skin+hair/*+cap,hood". By
    // default each folder of pieces is a choice, and each other piece is worn or not.
    const char *choices;
} wardrobe_plan;

// clang-format off
#define WARDROBE_OPTIONS(plan) \
    {"--outfits", .value = "N", .help = "how many outfits to put together from an asset's pieces", .integer = &(plan)->outfits, .min = 1, .max = 1e9}, \
    {"--wear", .value = "A+B,C+D*", .help = "each has one piece for each choice between the plus signs (one from each folder of pieces)", .text = &(plan)->choices}, \
    {"--teams", .value = "N", .help = "how many colours to give the group \"team\", or else the first group", .integer = &(plan)->teams, .min = 1, .max = 1e6}
// clang-format on

static inline bool wardrobe_is_used(const wardrobe_plan *plan) {
    return plan->outfits > 0 || plan->teams > 0 || plan->choices;
}

// Dresses all the instances of a crowd that has `outfits`. With `choices` and no count of outfits,
// each gets its own. `seed` says which outfit and team the first one gets. Prints why it fails.
bool wardrobe_dress(const wardrobe_plan *plan, vat_crowd *crowd, int seed);

#endif
