// An army for the lit sample and the web page: companies of one 3D model, which march out of the
// distance towards +Z. It needs no GL.
#ifndef HOST_ARMY_H
#define HOST_ARMY_H

#include "camera.h"

#include <vat/vat.h>

typedef struct army_soldier {
    vat_instance instance;
    float start, z; // along the march
} army_soldier;

// A soldier is about 2 high.
typedef struct army {
    vat_crowd *crowd;
    vat_model *model;
    army_soldier *soldiers;
    int count;
    float scale;  // that brings the model to that height
    float length; // of the column; those who have marched past its head come in again at its tail
} army;

// Makes a crowd of `desc`, with outfits and culling, and spawns the soldiers in it, each in the
// colour of its company. On failure it returns false, and the army is still to be closed.
bool army_open(army *a, vat_context *vat, vat_model *model, int count, vat_crowd_desc desc);

// Gives each soldier an outfit of its own, and each company a mascot, if the model has a head for
// it to stand on. The crowd needs `attachments`.
bool army_equip(army *a);

void army_close(army *a);

// Sets the crowd's clock, and moves everyone to where they are by then.
vat_result army_march(army *a, double time);

// From just ahead of the army, towards the horizon.
camera army_camera(void);

#endif
