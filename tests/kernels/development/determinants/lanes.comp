// Determinant of A + 16 I; a lane holds one row and pivots travel by shuffle.
#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 128) in;
readonly buffer Matrices { float matrices[]; };
writeonly buffer Dets { float dets[]; };

void main() {
    uint g = gl_GlobalInvocationID.x, r = g & 15u;
    uint lead = gl_SubgroupInvocationID & ~15u;
    float row[16];
    for (uint c = 0; c < 16; c++)
        row[c] = matrices[g * 16 + c] + (c == r ? 16.0 : 0.0);
    float det = 1.0;
    for (uint k = 0; k < 16; k++) {
        float pivot = subgroupShuffle(row[k], lead + k);
        float ratio = r > k ? row[k] / pivot : 0.0;
        det *= pivot;
        for (uint c = k + 1; c < 16; c++)
            row[c] -= ratio * subgroupShuffle(row[c], lead + k);
    }
    if (r == 0) dets[g >> 4] = det;
}
