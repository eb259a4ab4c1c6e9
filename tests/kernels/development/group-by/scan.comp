// Each group looks through a slice of the table for its own category.
#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 512) in;
readonly buffer Category { uint category[]; };
readonly buffer Amount { uint amount[]; };
buffer Stats { uint stats[]; };
uniform int n;

void main() {
    uint mine = gl_WorkGroupID.x;
    uint slice = uint(n) / gl_NumWorkGroups.y;
    uint count = 0, total = 0, peak = 0;
    for (uint k = gl_LocalInvocationID.x; k < slice; k += 512) {
        uint i = gl_WorkGroupID.y * slice + k;
        if (category[i] != mine) continue;
        count++;
        total += amount[i];
        peak = max(peak, amount[i]);
    }
    count = subgroupAdd(count);
    total = subgroupAdd(total);
    peak = subgroupMax(peak);
    if (subgroupElect()) {
        atomicAdd(stats[3 * mine], count);
        atomicAdd(stats[3 * mine + 1], total);
        atomicMax(stats[3 * mine + 2], peak);
    }
}
