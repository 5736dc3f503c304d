// Records what the Spine sampler streams. Nothing in the stream is trusted.
//
// The link carries words (32 bits), floats and doubles, all little-endian. A blob is a word that
// counts its bytes, those bytes, and zeros up to a multiple of 4; a text is a blob of UTF-8 that
// ends in a zero. The sampler sends records: a tag, the count of the bytes that follow, and
//
//   HEAD     version, float size, clip count, skin count, a text per skin,
//            bone count, and per bone: text name, its parent or 0, its matrix in the setup pose;
//            piece count, a text per piece, a list of the default pieces
//   PAGE     text file, width and height or zeros, vat_alpha, nearest, 2 vat_wrap, blob image
//   PART     text name, page, vat_blend, layer, vertex count, 2 floats of UV per vertex,
//            index count, indices, text slot, a count of influences per vertex, a float weight per
//            influence, 2 floats of position per influence, a bone from 0 per influence,
//            text attachment, piece or 0, rule count, and per rule: its kind, a list of pieces
//   MASK     text name, vertex count, inverse, whether it is a hit box, text bone, and its piece
//   and
//            rules as in a PART
//   SOCKET   text name, whether it is the root, text bone
//   INPUT    text path of a file that the sampler read
//   READY
//   CLIP     text name, double duration, event count, and per event: text name, double time,
//            integer, float number, float volume, float balance, text string, text audio;
//            vat_keyed flags per bone, a list of the keyed parts, a list of the keyed masks
//   FRAME    mask count, and per mask: its number, 2 floats per vertex;
//            part count, and per part, back to front: its number, its mask or 0, 4 floats of
//            colour, 3 of dark colour, 2 per vertex;
//            a matrix per socket; a matrix per bone
//   WARNING  text
//   FAILURE  vat_result, text
//
// A matrix is 6 floats, for its x axis, y axis and origin. A list is a count and that many words.
//
// HEAD comes first, then the pages, parts, masks and sockets, each numbered from 1, then the
// inputs and READY. After that the sampler answers requests until the link closes. A request is a
// clip and a skin, both from 0, a count, and that many times as doubles. The answer is a FRAME for
// each time, or the CLIP if there are none. WARNING and FAILURE may come before any record.
#ifndef VAT_SPINE_STREAM_H
#define VAT_SPINE_STREAM_H

#include "importer.h"

#include <stdio.h>

enum {
    STREAM_VERSION = 5,
};

typedef enum stream_tag {
    TAG_HEAD = 1,
    TAG_PAGE,
    TAG_PART,
    TAG_MASK,
    TAG_SOCKET,
    TAG_READY,
    TAG_CLIP,
    TAG_FRAME,
    TAG_WARNING,
    TAG_FAILURE,
    TAG_INPUT,
} stream_tag;

typedef struct sampler_link {
    FILE *records;
    // Sends a piece of a request. If that fails, the records say why, or end.
    void (*send)(const void *bytes, size_t size, void *user);
    void *user;
    bool ended; // set if the records ran out before the recording was whole
} sampler_link;

// Returns a recorder with every clip ended, or NULL with `error` set.
vat_recorder *record_stream(sampler_link *link, const import_request *request, vat_error *error);

#endif
