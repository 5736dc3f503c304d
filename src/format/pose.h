// The parts that show in a pose, as the public vat_pose lists them.
#ifndef VAT_POSE_H
#define VAT_POSE_H

#include "fade_chain.h"

// What each of a pose's `parts` really points to.
typedef struct vat_posed_part {
    vat_part_info info;
    const vat_submesh *submesh;
} vat_posed_part;

// The memory that any pose of the asset needs. It is enough for any function of fade_chain.h too.
size_t vat_pose_bytes(const vat_asset *asset);

// These two build a pose in `memory`, which is aligned as malloc's is.
vat_pose *vat_pose_at(const vat_moment *moment, void *memory);
vat_pose *vat_pose_of_chain(const vat_fade_chain *chain, void *memory);

// The x, y and z of each of a mask's vertices, within the pose's memory; NULL if it is absent.
float *vat_posed_mask(vat_pose *pose, const vat_asset *asset, uint32_t mask);

// A pose is built with the parts of every piece. This takes out those that an outfit does not show.
void vat_keep_worn_parts(const vat_asset *asset, vat_pose *pose, vat_piece_list outfit);

// Memory for one pose, which vat_free_pose() frees once a pose is built in it. NULL if there is
// none.
void *vat_allocate_pose(const vat_asset *asset);

#endif
