#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// Rung 4: a subgroup combines its values in registers,
// in one call.
#include "ladder.glsl"

const uint GROUP = 256u;
layout(local_size_x = GROUP) in;
// One for each subgroup, however small.
shared T totals[GROUP];

void main() {
    T total =
        subgroupCombine(load(gl_GlobalInvocationID.x));
    if (subgroupElect())
        totals[gl_SubgroupID] = total;
    barrier();

    if (gl_SubgroupID == 0u) {
        // TODO: `total` covers only this first
        // subgroup. Make it cover all gl_NumSubgroups
        // elements of `totals`.
        if (subgroupElect())
            submit(total);
    }
}
