// Stands in for Shadertoy's noise. Many shaders count on red being green from 37 texels right and 17 down.
float noiseAt(uvec2 texel, uint channel) {
    uint bits = (texel.x % 256u + texel.y % 256u * 256u) * 4u + channel;
    for (int turn = 0; turn < 3; ++turn)
        bits = (bits ^ bits >> 15) * 0x2c1b3c6du + 1u;
    return float(bits >> 24) / 255.0;
}

out vec4 colour;

void main() {
    uvec2 here = uvec2(gl_FragCoord.xy), there = here + uvec2(37, 17);
    colour = vec4(noiseAt(there, 0u), noiseAt(here, 0u), noiseAt(there, 1u), noiseAt(here, 1u));
}
