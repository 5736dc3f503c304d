// libvat's snapshots: a crowd's whole state as bytes, for saved games, replays and rollback.
//
// A snapshot has the clock, every instance with its handle and all that vat.h, vat_mix.h and
// vat_graph.h gave it, the events that are listed, and what decides the handles of later spawns.
// After a restore, the same calls give the same handles, poses and events: on one machine, bit for
// bit. The bytes mean the same on every platform, and later releases read them.
//
// It does not have what a game sets up once: the crowd's desc, its models, blend spaces and graphs.
// Nor does it have the light, or the views with their LOD history.
//
// The rules at the top of vat.h hold here too. A program that calls nothing here links none of it.
#ifndef VAT_VAT_SNAPSHOT_H
#define VAT_VAT_SNAPSHOT_H

#include <vat/vat.h>

#ifdef __cplusplus
extern "C" {
#endif

// Returns the size of the crowd's snapshot in bytes, or 0 after a failure. If that is no more than
// `capacity`, `buffer` has the snapshot. Otherwise `buffer` has nothing of use, which is no error:
// call again with more room. `buffer` may be NULL if `capacity` is 0, and needs no alignment.
VAT_API size_t vat_save_crowd(vat_crowd *crowd, void *buffer, size_t capacity);

// Puts a snapshot's state in the place of all the crowd's own. The snapshot's handles are valid
// again, and any others must be forgotten, since later spawns give them out anew.
//
// The crowd may be another, in another process. It needs the same `y_down`, the features and models
// that the snapshot uses, and the blend spaces and graphs, added in the same order. A model is
// recognised by its bake, whatever its number in the crowd. Failing that, the model with the saved
// number stands in, if it has at least half of the same parts. Clips, skins, bones, pieces, states
// and all else are then found by name, and instances keep their phases, as in vat_replace_model().
//
// It fails, and changes nothing, with:
//   VAT_ERROR_FORMAT       for bytes that are cut short, altered, or no snapshot at all
//   VAT_ERROR_UNSUPPORTED  for the snapshot of a later release that this one cannot read
//   VAT_ERROR_NOT_FOUND    if a model, a blend space, a graph or a name in use is missing
//   VAT_ERROR_ARGUMENT     if the crowd lacks a feature that is in use, or differs in `y_down`
VAT_API vat_result vat_restore_crowd(vat_crowd *crowd, const void *snapshot, size_t size);

#ifdef __cplusplus
}
#endif

#endif
