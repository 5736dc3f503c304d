// A model, as far as playback knows it: an asset that crowds can play.
#ifndef VAT_MODEL_H
#define VAT_MODEL_H

#include "base/environment.h"
#include "format/asset.h"

struct vat_model {
    vat_environment *environment;
    vat_asset *asset;
};

int vat_find_clip_in(const vat_asset *asset, const char *name);

#endif
