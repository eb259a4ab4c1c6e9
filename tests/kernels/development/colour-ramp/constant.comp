// Averages eight shifted look-ups in a ramp that is a constant table, indexed per thread.
#version 450
layout(local_size_x = 128) in;
readonly buffer Levels { float levels[]; };
writeonly buffer Colours { vec4 colours[]; };
uniform uint n;

const vec3 ramp[16] = vec3[](
    vec3(0.02, 0.01, 0.10), vec3(0.08, 0.03, 0.24), vec3(0.17, 0.05, 0.37), vec3(0.28, 0.07, 0.44),
    vec3(0.38, 0.11, 0.46), vec3(0.49, 0.15, 0.45), vec3(0.59, 0.19, 0.41), vec3(0.69, 0.23, 0.36),
    vec3(0.78, 0.29, 0.30), vec3(0.86, 0.36, 0.23), vec3(0.92, 0.45, 0.16), vec3(0.96, 0.55, 0.09),
    vec3(0.98, 0.66, 0.12), vec3(0.97, 0.77, 0.25), vec3(0.95, 0.88, 0.43), vec3(0.99, 0.99, 0.67));

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    float level = levels[i];
    vec3 sum = vec3(0.0);
    for (int k = 1; k <= 8; k++)
        sum += ramp[int(level * 16.0 * float(k)) & 15];
    colours[i] = vec4(sum / 8.0, 1.0);
}
