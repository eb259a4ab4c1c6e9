#version 450
// Copies the data to where the folding starts, so
// `source` survives.
#include "components.glsl"

uniform sampler2D source;
out vec4 texel;

void main() {
    texel = toTexel(fetch(source, ivec2(gl_FragCoord.xy)));
}
