// Four floats at a time, in SSE2, NEON, wasm SIMD or plain C. Each operation rounds once, as IEEE
// 754 says, so all four give the same results. Defining VAT_NO_SIMD chooses plain C.
#ifndef VAT_SIMD_H
#define VAT_SIMD_H

#include <stdint.h>

// Asks for the cache line of an address that will be read soon.
#ifdef __GNUC__
#define VAT_PREFETCH(address) __builtin_prefetch(address)
#else
#define VAT_PREFETCH(address) ((void)(address))
#endif

// The same for memory that is read from start to end: the hardware's own prefetching stops at each
// page.
#define VAT_PREFETCH_AHEAD(address) VAT_PREFETCH((const void *)((uintptr_t)(address) + 2048))

// Every implementation has these:
//
//     vat_load4(p), vat_store4(p, a)    four floats, at any alignment
//     vat_load_pairs4(p, &even, &odd)   eight floats, dealt alternately
//     vat_splat4(x)                     x four times
//     vat_add4, vat_sub4, vat_mul4, vat_abs4
//     vat_less4, vat_at_most4           a bit for each lane in which it holds, lane 0 lowest

// NOLINTBEGIN(portability-simd-intrinsics): this file is the portable layer
#if !defined(VAT_NO_SIMD) && (defined(__SSE2__) || defined(_M_X64))
#include <emmintrin.h>

typedef __m128 vat_float4;

#define vat_load4 _mm_loadu_ps
#define vat_store4 _mm_storeu_ps
#define vat_splat4 _mm_set1_ps
#define vat_add4 _mm_add_ps
#define vat_sub4 _mm_sub_ps
#define vat_mul4 _mm_mul_ps
#define vat_abs4(a) _mm_andnot_ps(_mm_set1_ps(-0.0f), a)
#define vat_less4(a, b) ((unsigned)_mm_movemask_ps(_mm_cmplt_ps(a, b)))
#define vat_at_most4(a, b) ((unsigned)_mm_movemask_ps(_mm_cmple_ps(a, b)))

static inline void vat_load_pairs4(const float *pairs, vat_float4 *even, vat_float4 *odd) {
    vat_float4 low = vat_load4(pairs), high = vat_load4(pairs + 4);
    *even = _mm_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0));
    *odd = _mm_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1));
}

#elif !defined(VAT_NO_SIMD) && defined(__aarch64__)
#include <arm_neon.h>

typedef float32x4_t vat_float4;

#define vat_load4 vld1q_f32
#define vat_store4 vst1q_f32
#define vat_splat4 vdupq_n_f32
#define vat_add4 vaddq_f32
#define vat_sub4 vsubq_f32
#define vat_mul4 vmulq_f32
#define vat_abs4 vabsq_f32
#define vat_less4(a, b) vat_lane_bits(vcltq_f32(a, b))
#define vat_at_most4(a, b) vat_lane_bits(vcleq_f32(a, b))

static inline unsigned vat_lane_bits(uint32x4_t lanes) {
    static const uint32_t bits[] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(lanes, vld1q_u32(bits)));
}

static inline void vat_load_pairs4(const float *pairs, vat_float4 *even, vat_float4 *odd) {
    float32x4x2_t both = vld2q_f32(pairs);
    *even = both.val[0];
    *odd = both.val[1];
}

#elif !defined(VAT_NO_SIMD) && defined(__wasm_simd128__)
#include <wasm_simd128.h>

typedef v128_t vat_float4;

#define vat_load4 wasm_v128_load
#define vat_store4 wasm_v128_store
#define vat_splat4 wasm_f32x4_splat
#define vat_add4 wasm_f32x4_add
#define vat_sub4 wasm_f32x4_sub
#define vat_mul4 wasm_f32x4_mul
#define vat_abs4 wasm_f32x4_abs
#define vat_less4(a, b) ((unsigned)wasm_i32x4_bitmask(wasm_f32x4_lt(a, b)))
#define vat_at_most4(a, b) ((unsigned)wasm_i32x4_bitmask(wasm_f32x4_le(a, b)))

static inline void vat_load_pairs4(const float *pairs, vat_float4 *even, vat_float4 *odd) {
    vat_float4 low = vat_load4(pairs), high = vat_load4(pairs + 4);
    *even = wasm_i32x4_shuffle(low, high, 0, 2, 4, 6);
    *odd = wasm_i32x4_shuffle(low, high, 1, 3, 5, 7);
}

#else
#include <math.h>

typedef struct vat_float4 {
    float x, y, z, w;
} vat_float4;

static inline vat_float4 vat_load4(const float *p) {
    return (vat_float4){p[0], p[1], p[2], p[3]};
}

static inline void vat_store4(float *p, vat_float4 a) {
    p[0] = a.x;
    p[1] = a.y;
    p[2] = a.z;
    p[3] = a.w;
}

static inline void vat_load_pairs4(const float *p, vat_float4 *even, vat_float4 *odd) {
    *even = (vat_float4){p[0], p[2], p[4], p[6]};
    *odd = (vat_float4){p[1], p[3], p[5], p[7]};
}

static inline vat_float4 vat_splat4(float value) {
    return (vat_float4){value, value, value, value};
}

static inline vat_float4 vat_add4(vat_float4 a, vat_float4 b) {
    return (vat_float4){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

static inline vat_float4 vat_sub4(vat_float4 a, vat_float4 b) {
    return (vat_float4){a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}

static inline vat_float4 vat_mul4(vat_float4 a, vat_float4 b) {
    return (vat_float4){a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}

static inline vat_float4 vat_abs4(vat_float4 a) {
    return (vat_float4){fabsf(a.x), fabsf(a.y), fabsf(a.z), fabsf(a.w)};
}

static inline unsigned vat_less4(vat_float4 a, vat_float4 b) {
    return (unsigned)((a.x < b.x) | (a.y < b.y) << 1 | (a.z < b.z) << 2 | (a.w < b.w) << 3);
}

static inline unsigned vat_at_most4(vat_float4 a, vat_float4 b) {
    return (unsigned)((a.x <= b.x) | (a.y <= b.y) << 1 | (a.z <= b.z) << 2 | (a.w <= b.w) << 3);
}

#endif
// NOLINTEND(portability-simd-intrinsics)

#endif
