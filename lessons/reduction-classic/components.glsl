// T is as many of a texel's components as take part.
#pragma once

#if COMPONENTS == 1
#define T float
vec4 toTexel(T value) { return vec4(value, 0.0, 0.0, 1.0); }
#elif COMPONENTS == 2
#define T vec2
vec4 toTexel(T value) { return vec4(value, 0.0, 1.0); }
#elif COMPONENTS == 3
#define T vec3
vec4 toTexel(T value) { return vec4(value, 1.0); }
#else
#define T vec4
vec4 toTexel(T value) { return value; }
#endif

T fetch(sampler2D from, ivec2 at) {
    return T(texelFetch(from, at, 0));
}
