// The shader text for VAT_SWITCH(MIXING). It is apart, so that only a program that mixes links it.
#ifndef VAT_MIXING_SHADERS_H
#define VAT_MIXING_SHADERS_H

typedef struct vat_mixing_shaders {
    const char *mixes, *joints, *vertex;
} vat_mixing_shaders;

const vat_mixing_shaders *vat_get_mixing_shaders(void);

#endif
