#version 450
// Folds the live corner in half: each texel takes in
// its partner.
#include "operator.glsl"

uniform sampler2D level;
uniform ivec2 size;    // of the live corner of `level`
// Half that size, rounded up, along one axis.
uniform ivec2 partner;
out vec4 texel;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    T value = fetch(level, at);

    // An odd size leaves one texel alone. It passes
    // through unchanged.
    if (all(lessThan(at + partner, size)))
        value = combine(value, fetch(level, at + partner));

    texel = toTexel(value);
}
