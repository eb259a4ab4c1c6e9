// Poisson bootstrap: reads the data in order and gives each value a random weight.
#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 512) in;
readonly buffer Observations { float observations[]; };
writeonly buffer Means { float means[]; };
uniform int n;
shared vec2 partial[16];
uint state;

float uniformRandom() {
    state = state * 747796405u + 2891336453u;
    return uintBitsToFloat(0x3f800000u | (state >> 9)) - 1.0;
}

void main() {
    state = gl_GlobalInvocationID.x * 0x9e3779b9u;
    state ^= state >> 15;
    vec2 sums = vec2(0.0);
    for (int i = int(gl_LocalInvocationID.x); i < n; i += 512) {
        float k = 0.0;
        for (float p = uniformRandom(); p > 0.36787944 && k < 12.0; p *= uniformRandom()) k += 1.0;
        sums += k * vec2(observations[i], 1.0);
    }
    sums = subgroupAdd(sums);
    if (subgroupElect()) partial[gl_SubgroupID] = sums;
    barrier();
    if (gl_SubgroupID == 0u) {
        sums = subgroupAdd(gl_SubgroupInvocationID < 16u ? partial[gl_SubgroupInvocationID] : vec2(0.0));
        if (subgroupElect()) means[gl_WorkGroupID.x] = sums.x / sums.y;
    }
}
