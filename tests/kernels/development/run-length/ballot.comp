// Lists where each run of thresholded samples starts, by ballots and one barrier.
#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 256) in;
readonly buffer Samples { float samples[]; };
writeonly buffer Runs { uint runs[]; };
writeonly buffer Counts { uint counts[]; };

shared uint totals[32];

void main() {
    uint t = gl_LocalInvocationID.x, i = gl_GlobalInvocationID.x;
    bool ink = samples[i] > 0.9;
    bool starts = true;
    if (t > 0u) starts = ink != (samples[i - 1u] > 0.9);
    uvec4 votes = subgroupBallot(starts);
    uint mine = subgroupBallotBitCount(votes);
    if (subgroupElect()) totals[gl_SubgroupID] = mine;
    barrier();
    uint earlier = 0u;
    if (gl_SubgroupInvocationID < gl_SubgroupID) earlier = totals[gl_SubgroupInvocationID];
    uint rank = subgroupAdd(earlier) + subgroupBallotInclusiveBitCount(votes);
    if (starts) runs[i - t + rank - 1u] = t * 2u + uint(ink);
    if (t == 255u) counts[gl_WorkGroupID.x] = rank;
}
