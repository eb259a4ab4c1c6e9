// Averages eight shifted look-ups in a ramp that is a uniform array, indexed per thread.
#version 450
layout(local_size_x = 128) in;
layout(std140) uniform Ramp { vec4 ramp[16]; };
readonly buffer Levels { float levels[]; };
writeonly buffer Colours { vec4 colours[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    float level = levels[i];
    vec3 sum = vec3(0.0);
    for (int k = 1; k <= 8; k++)
        sum += ramp[int(level * 16.0 * float(k)) & 15].rgb;
    colours[i] = vec4(sum / 8.0, 1.0);
}
