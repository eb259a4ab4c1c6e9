#version 450
// Copies the data to where the folding starts, so
// `source` survives.
#include "components.glsl"

uniform sampler2D source;
uniform bool counting;
uniform float threshold;
out vec4 texel;

void main() {
    T value = fetch(source, ivec2(gl_FragCoord.xy));
    if (counting) {
        // TODO: make each component 1 if it is at least
        // `threshold`, and 0 if it is less.
    }
    texel = toTexel(value);
}
