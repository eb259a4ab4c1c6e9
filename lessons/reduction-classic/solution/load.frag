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
        value = step(threshold, value);
    }
    texel = toTexel(value);
}
