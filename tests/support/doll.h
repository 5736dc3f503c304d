// A character with a wardrobe. Its parts are white squares of side 1 in a row, so that a picture
// tells which of them show:
//
//   x   Part     Piece    Group   Shows
//   0   body              skin
//   1   cap      cap      team    unless the helmet is worn over it
//   2   helmet   helmet           unless the cap is worn over it
//   3   cape     cape     team    without the piece "wind"
//   4   blown    cape     team    with it
//   5   hair              hair    without the helmet
//   6   boot     boots    trim    as DOLL_BOOTS parts, which fill more than one chunk
//   7   dust     boots            in the clip "run" only
//
// Its clips are "idle" and "run", and it starts in the cap.
#ifndef TEST_DOLL_H
#define TEST_DOLL_H

#include "character.h"

enum {
    DOLL_COLUMNS = 8,
    DOLL_BOOTS = 30,
};

// `mode` is VAT_MODE_2D or VAT_MODE_VERTEX_3D, in which it is unlit.
test_character test_doll(vat_mode mode);

#endif
