#version 450
// Folds four texels into one: the four quadrants of the
// live corner, or the four quarters of a row or a
// column.
#include "operator.glsl"

uniform sampler2D level;
uniform ivec2 size;      // of `level`'s live corner
uniform ivec2 partner;   // the step within a pair
uniform ivec2 otherPair; // the step between the pairs
out vec4 texel;

T takeIn(T value, ivec2 at) {
    bool live = all(lessThan(at, size));
    return live ? combine(value, fetch(level, at)) : value;
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    T value = fetch(level, at);
    value = takeIn(value, at + partner);
    // TODO: half the data is lost. Take in the other
    // pair too.
    texel = toTexel(value);
}
