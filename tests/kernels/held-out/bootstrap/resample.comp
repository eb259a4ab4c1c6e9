// Each group draws n observations with replacement and averages them.
#version 450
layout(local_size_x = 256) in;
readonly buffer Observations { float observations[]; };
writeonly buffer Means { float means[]; };
uniform int n;
shared float partial[256];

void main() {
    uint rng = (gl_GlobalInvocationID.x + 1u) * 2654435761u;
    float sum = 0.0;
    for (int i = int(gl_LocalInvocationID.x); i < n; i += 256) {
        rng ^= rng << 13;
        rng ^= rng >> 17;
        rng ^= rng << 5;
        sum += observations[rng % uint(n)];
    }
    partial[gl_LocalInvocationID.x] = sum;
    barrier();
    if (gl_LocalInvocationID.x == 0u) {
        float total = 0.0;
        for (int i = 0; i < 256; i++) total += partial[i];
        means[gl_WorkGroupID.x] = total / float(n);
    }
}
