// Closest of 64 centroids: the point stays in registers, the centroids in shared memory.
#version 450
layout(local_size_x = 256) in;
readonly buffer Points { vec4 points[]; };
readonly buffer Centroids { vec4 centroids[]; };
writeonly buffer Labels { uint labels[]; };
shared vec4 means[256];

float sq(vec4 v) { return dot(v, v); }

void main() {
    uint i = gl_GlobalInvocationID.x;
    means[gl_LocalInvocationIndex] = centroids[gl_LocalInvocationIndex];
    vec4 a = points[4 * i], b = points[4 * i + 1], c = points[4 * i + 2], d = points[4 * i + 3];
    barrier();
    float best = 1e30;
    uint label = 0;
    for (uint k = 0; k < 256; k += 4) {
        float e = sq(a - means[k]) + sq(b - means[k + 1]) + sq(c - means[k + 2]) + sq(d - means[k + 3]);
        label = e < best ? k / 4 : label;
        best = min(best, e);
    }
    labels[i] = label;
}
