// Each of 32 lanes keeps its own top eight without branches; the subgroup then merges them.
#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
readonly buffer Scores { float scores[]; };
writeonly buffer Best { float best[]; };

void main() {
    uint row = gl_WorkGroupID.x * 2u + gl_SubgroupID, lane = gl_SubgroupInvocationID;
    float top[8] = float[](-1.0, -1.0, -1.0, -1.0, -1.0, -1.0, -1.0, -1.0);
    for (uint c = lane; c < 2048u; c += 32u) {
        float s = scores[row * 2048u + c];
        for (int i = 0; i < 8; ++i) {
            float larger = max(top[i], s);
            s = min(top[i], s);
            top[i] = larger;
        }
    }
    for (uint rank = 0u; rank < 8u; ++rank) {
        float m = subgroupMax(top[0]);
        if (lane == subgroupBallotFindLSB(subgroupBallot(top[0] == m))) {
            best[row * 8u + rank] = m;
            for (int i = 0; i < 7; ++i) top[i] = top[i + 1];
            top[7] = -1.0;
        }
    }
}
