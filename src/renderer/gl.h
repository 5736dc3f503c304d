// The few GL functions and names that the renderer uses. No GL header is needed, and no symbol
// meets the host's own loader.
#ifndef VAT_GL_H
#define VAT_GL_H

#include <vat/vat.h>

#if defined(_WIN32) && !defined(_WIN64)
#define VAT_GL_CALL __stdcall
#else
#define VAT_GL_CALL
#endif

typedef unsigned GLenum, GLuint;
typedef int GLint, GLsizei;
typedef unsigned char GLboolean;

// All are in both ES 3.0 and GL 3.3 core.
// clang-format off
#define VAT_GL_FUNCTIONS(X) \
    X(void, ActiveTexture, (GLenum)) \
    X(void, AttachShader, (GLuint, GLuint)) \
    X(void, BindBuffer, (GLenum, GLuint)) \
    X(void, BindFramebuffer, (GLenum, GLuint)) \
    X(void, BindSampler, (GLuint, GLuint)) \
    X(void, BindTexture, (GLenum, GLuint)) \
    X(void, BindVertexArray, (GLuint)) \
    X(void, BlendEquationSeparate, (GLenum, GLenum)) \
    X(void, BlendFuncSeparate, (GLenum, GLenum, GLenum, GLenum)) \
    X(void, BufferData, (GLenum, intptr_t, const void *, GLenum)) \
    X(void, BufferSubData, (GLenum, intptr_t, intptr_t, const void *)) \
    X(GLenum, CheckFramebufferStatus, (GLenum)) \
    X(void, ClearBufferfv, (GLenum, GLint, const float *)) \
    X(void, ColorMask, (GLboolean, GLboolean, GLboolean, GLboolean)) \
    X(void, CompileShader, (GLuint)) \
    X(void, CopyBufferSubData, (GLenum, GLenum, intptr_t, intptr_t, intptr_t)) \
    X(void, CopyTexSubImage3D, (GLenum, GLint, GLint, GLint, GLint, GLint, GLint, GLsizei, GLsizei)) \
    X(GLuint, CreateProgram, (void)) \
    X(GLuint, CreateShader, (GLenum)) \
    X(void, CullFace, (GLenum)) \
    X(void, DeleteBuffers, (GLsizei, const GLuint *)) \
    X(void, DeleteFramebuffers, (GLsizei, const GLuint *)) \
    X(void, DeleteProgram, (GLuint)) \
    X(void, DeleteShader, (GLuint)) \
    X(void, DeleteTextures, (GLsizei, const GLuint *)) \
    X(void, DeleteVertexArrays, (GLsizei, const GLuint *)) \
    X(void, DepthFunc, (GLenum)) \
    X(void, DepthMask, (GLboolean)) \
    X(void, Disable, (GLenum)) \
    X(void, DrawArrays, (GLenum, GLint, GLsizei)) \
    X(void, DrawArraysInstanced, (GLenum, GLint, GLsizei, GLsizei)) \
    X(void, DrawElements, (GLenum, GLsizei, GLenum, const void *)) \
    X(void, DrawElementsInstanced, (GLenum, GLsizei, GLenum, const void *, GLsizei)) \
    X(void, Enable, (GLenum)) \
    X(void, EnableVertexAttribArray, (GLuint)) \
    X(void, FramebufferTexture2D, (GLenum, GLenum, GLenum, GLuint, GLint)) \
    X(void, FramebufferTextureLayer, (GLenum, GLenum, GLuint, GLint, GLint)) \
    X(void, FrontFace, (GLenum)) \
    X(void, GenBuffers, (GLsizei, GLuint *)) \
    X(void, GenFramebuffers, (GLsizei, GLuint *)) \
    X(void, GenTextures, (GLsizei, GLuint *)) \
    X(void, GenVertexArrays, (GLsizei, GLuint *)) \
    X(void, GenerateMipmap, (GLenum)) \
    X(void, GetBufferParameteriv, (GLenum, GLenum, GLint *)) \
    X(void, GetIntegerv, (GLenum, GLint *)) \
    X(void, GetProgramInfoLog, (GLuint, GLsizei, GLsizei *, char *)) \
    X(void, GetProgramiv, (GLuint, GLenum, GLint *)) \
    X(void, GetShaderInfoLog, (GLuint, GLsizei, GLsizei *, char *)) \
    X(void, GetShaderiv, (GLuint, GLenum, GLint *)) \
    X(const unsigned char *, GetString, (GLenum)) \
    X(const unsigned char *, GetStringi, (GLenum, GLuint)) \
    X(GLint, GetUniformLocation, (GLuint, const char *)) \
    X(GLboolean, IsEnabled, (GLenum)) \
    X(void, LinkProgram, (GLuint)) \
    X(void, PixelStorei, (GLenum, GLint)) \
    X(void, Scissor, (GLint, GLint, GLsizei, GLsizei)) \
    X(void, ShaderSource, (GLuint, GLsizei, const char *const *, const GLint *)) \
    X(void, TexImage2D, (GLenum, GLint, GLint, GLsizei, GLsizei, GLint, GLenum, GLenum, const void *)) \
    X(void, TexImage3D, (GLenum, GLint, GLint, GLsizei, GLsizei, GLsizei, GLint, GLenum, GLenum, const void *)) \
    X(void, TexParameteri, (GLenum, GLenum, GLint)) \
    X(void, TexSubImage2D, (GLenum, GLint, GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, const void *)) \
    X(void, TexSubImage3D, (GLenum, GLint, GLint, GLint, GLint, GLsizei, GLsizei, GLsizei, GLenum, GLenum, const void *)) \
    X(void, Uniform1fv, (GLint, GLsizei, const float *)) \
    X(void, Uniform1i, (GLint, GLint)) \
    X(void, Uniform1iv, (GLint, GLsizei, const GLint *)) \
    X(void, Uniform1uiv, (GLint, GLsizei, const GLuint *)) \
    X(void, Uniform2fv, (GLint, GLsizei, const float *)) \
    X(void, Uniform3fv, (GLint, GLsizei, const float *)) \
    X(void, Uniform4fv, (GLint, GLsizei, const float *)) \
    X(void, UniformMatrix4fv, (GLint, GLsizei, GLboolean, const float *)) \
    X(void, UseProgram, (GLuint)) \
    X(void, VertexAttribDivisor, (GLuint, GLuint)) \
    X(void, VertexAttribIPointer, (GLuint, GLint, GLenum, GLsizei, const void *)) \
    X(void, VertexAttribPointer, (GLuint, GLint, GLenum, GLboolean, GLsizei, const void *)) \
    X(void, Viewport, (GLint, GLint, GLsizei, GLsizei))
// clang-format on

typedef struct vat_gl {
// NOLINTNEXTLINE(bugprone-macro-parentheses): these are types
#define VAT_GL_FIELD(result, name, parameters) result(VAT_GL_CALL *name) parameters;
    VAT_GL_FUNCTIONS(VAT_GL_FIELD)
#undef VAT_GL_FIELD
    // Only where the host lends threads, and not in WebGL; otherwise NULL.
    void *(VAT_GL_CALL *MapBufferRange)(GLenum, intptr_t, intptr_t, GLenum);
    GLboolean(VAT_GL_CALL *UnmapBuffer)(GLenum);
    // Only where the GL has them; otherwise NULL.
    void(VAT_GL_CALL *PolygonMode)(GLenum, GLenum);
    void(VAT_GL_CALL *ClipControl)(GLenum, GLenum);
    bool is_es, is_webgl;
    bool has_dual_source;
    int max_texture_size, max_draw_buffers;
} vat_gl;

// Fills the table from the current GL context, and finds what that context can do.
bool vat_load_gl(vat_gl *gl, const vat_desc *desc, vat_error *error);

// GL takes offsets into buffers as pointers.
static inline const void *vat_gl_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}

enum {
    GL_ACTIVE_TEXTURE = 0x84E0,
    GL_ARRAY_BUFFER = 0x8892,
    GL_ARRAY_BUFFER_BINDING = 0x8894,
    GL_FRONT = 0x0404,
    GL_BACK = 0x0405,
    GL_BLEND = 0x0BE2,
    GL_BLEND_DST_ALPHA = 0x80CA,
    GL_BLEND_DST_RGB = 0x80C8,
    GL_BLEND_EQUATION_ALPHA = 0x883D,
    GL_BLEND_EQUATION_RGB = 0x8009,
    GL_BLEND_SRC_ALPHA = 0x80CB,
    GL_BLEND_SRC_RGB = 0x80C9,
    GL_BUFFER_SIZE = 0x8764,
    GL_CCW = 0x0901,
    GL_CLAMP_TO_EDGE = 0x812F,
    GL_CLIP_DEPTH_MODE = 0x935D,
    GL_CLIP_ORIGIN = 0x935C,
    GL_COLOR = 0x1800,
    GL_COLOR_ATTACHMENT0 = 0x8CE0,
    GL_COLOR_LOGIC_OP = 0x0BF2,
    GL_COLOR_WRITEMASK = 0x0C23,
    GL_COMPILE_STATUS = 0x8B81,
    GL_CULL_FACE = 0x0B44,
    GL_CULL_FACE_MODE = 0x0B45,
    GL_CURRENT_PROGRAM = 0x8B8D,
    GL_CW = 0x0900,
    GL_DEPTH_FUNC = 0x0B74,
    GL_DEPTH_TEST = 0x0B71,
    GL_DEPTH_WRITEMASK = 0x0B72,
    GL_DRAW_BUFFER0 = 0x8825,
    GL_DRAW_FRAMEBUFFER = 0x8CA9,
    GL_DRAW_FRAMEBUFFER_BINDING = 0x8CA6,
    GL_DYNAMIC_DRAW = 0x88E8,
    GL_ELEMENT_ARRAY_BUFFER = 0x8893,
    GL_EXTENSIONS = 0x1F03,
    GL_FILL = 0x1B02,
    GL_FLOAT = 0x1406,
    GL_FRAGMENT_SHADER = 0x8B30,
    GL_FRAMEBUFFER_COMPLETE = 0x8CD5,
    GL_FRONT_AND_BACK = 0x0408,
    GL_FRONT_FACE = 0x0B46,
    GL_FUNC_ADD = 0x8006,
    GL_GEQUAL = 0x0206,
    GL_LEQUAL = 0x0203,
    GL_LINEAR = 0x2601,
    GL_LINEAR_MIPMAP_LINEAR = 0x2703,
    GL_LINK_STATUS = 0x8B82,
    GL_LOWER_LEFT = 0x8CA1,
    GL_MAP_INVALIDATE_BUFFER_BIT = 0x0008,
    GL_MAP_WRITE_BIT = 0x0002,
    GL_MAX_DRAW_BUFFERS = 0x8824,
    GL_MAX_TEXTURE_SIZE = 0x0D33,
    GL_MIRRORED_REPEAT = 0x8370,
    GL_NEAREST = 0x2600,
    GL_NEAREST_MIPMAP_LINEAR = 0x2702,
    GL_NEGATIVE_ONE_TO_ONE = 0x935E,
    GL_NUM_EXTENSIONS = 0x821D,
    GL_ONE = 1,
    GL_ONE_MINUS_SRC_ALPHA = 0x0303,
    GL_PIXEL_UNPACK_BUFFER = 0x88EC,
    GL_PIXEL_UNPACK_BUFFER_BINDING = 0x88EF,
    GL_POINTS = 0x0000,
    GL_LINES = 0x0001,
    GL_POLYGON_MODE = 0x0B40,
    GL_PRIMITIVE_RESTART = 0x8F9D,
    GL_PROGRAM_POINT_SIZE = 0x8642,
    GL_R32UI = 0x8236,
    GL_RASTERIZER_DISCARD = 0x8C89,
    GL_READ_FRAMEBUFFER = 0x8CA8,
    GL_READ_FRAMEBUFFER_BINDING = 0x8CAA,
    GL_RED_INTEGER = 0x8D94,
    GL_REPEAT = 0x2901,
    GL_RGBA = 0x1908,
    GL_RGBA32UI = 0x8D70,
    GL_RGBA8 = 0x8058,
    GL_RGBA_INTEGER = 0x8D99,
    GL_SAMPLER_BINDING = 0x8919,
    GL_SAMPLE_ALPHA_TO_COVERAGE = 0x809E,
    GL_SCISSOR_BOX = 0x0C10,
    GL_SCISSOR_TEST = 0x0C11,
    GL_SRC1_COLOR = 0x88F9,
    GL_STATIC_DRAW = 0x88E4,
    GL_TEXTURE0 = 0x84C0,
    GL_TEXTURE_2D = 0x0DE1,
    GL_TEXTURE_2D_ARRAY = 0x8C1A,
    GL_TEXTURE_BINDING_2D = 0x8069,
    GL_TEXTURE_BINDING_2D_ARRAY = 0x8C1D,
    GL_TEXTURE_MAG_FILTER = 0x2800,
    GL_TEXTURE_MAX_LEVEL = 0x813D,
    GL_TEXTURE_MAX_LOD = 0x813B,
    GL_TEXTURE_MIN_FILTER = 0x2801,
    GL_TEXTURE_WRAP_S = 0x2802,
    GL_TEXTURE_WRAP_T = 0x2803,
    GL_TRIANGLES = 0x0004,
    GL_TRIANGLE_STRIP = 0x0005,
    GL_UNPACK_ALIGNMENT = 0x0CF5,
    GL_UNPACK_FLIP_Y_WEBGL = 0x9240,
    GL_UNPACK_IMAGE_HEIGHT = 0x806E,
    GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL = 0x9241,
    GL_UNPACK_ROW_LENGTH = 0x0CF2,
    GL_UNPACK_SKIP_IMAGES = 0x806D,
    GL_UNPACK_SKIP_PIXELS = 0x0CF4,
    GL_UNPACK_SKIP_ROWS = 0x0CF3,
    GL_UNPACK_SWAP_BYTES = 0x0CF0,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_UNSIGNED_INT = 0x1405,
    GL_UNSIGNED_SHORT = 0x1403,
    GL_VERSION = 0x1F02,
    GL_VERTEX_ARRAY_BINDING = 0x85B5,
    GL_VERTEX_SHADER = 0x8B31,
    GL_VIEWPORT = 0x0BA2,
};

#endif
