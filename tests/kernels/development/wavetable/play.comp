// Sums a decaying run of table entries; neighbouring threads start `spacing` entries apart.
#version 450
layout(local_size_x = 256) in;
readonly buffer Wave { float wave[]; };
writeonly buffer Tones { float tones[]; };
uniform uint spacing, taps;

shared float table[2048];

void main() {
    uint t = gl_LocalInvocationIndex;
    for (uint i = t; i < 2048u; i += 256u)
        table[i] = wave[i];
    barrier();

    uint phase = t * spacing + gl_WorkGroupID.x;
    float tone = 0.0;
    for (uint k = 0u; k < taps; k++) {
        tone = tone * 0.98 + table[phase & 2047u];
        phase += 7u;
    }
    tones[gl_GlobalInvocationID.x] = tone;
}
