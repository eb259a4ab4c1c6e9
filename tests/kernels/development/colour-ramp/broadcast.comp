// The same average without a per-thread index: all threads read each shared entry together.
#version 450
layout(local_size_x = 128) in;
readonly buffer Ramp { vec4 ramp[]; };
readonly buffer Levels { float levels[]; };
writeonly buffer Colours { vec4 colours[]; };
uniform int entries = 16;

shared vec4 stops[16];

void main() {
    uint t = gl_LocalInvocationID.x;
    if (t < 16u) stops[t] = ramp[t];
    barrier();
    float level = levels[gl_GlobalInvocationID.x];
    vec3 sum = vec3(0.0);
    for (int e = 0; e < entries; e++) {
        float uses = 0.0;
        for (int k = 1; k <= 8; k++)
            uses += float((int(level * 16.0 * float(k)) & 15) == e);
        sum += uses * stops[e].rgb;
    }
    colours[gl_GlobalInvocationID.x] = vec4(sum / 8.0, 1.0);
}
