// y = M x, with a subgroup of 32 per row.
#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 128) in;
readonly buffer Matrix { float matrix[]; };
readonly buffer X { float x[]; };
writeonly buffer Y { float y[]; };
uniform uint rows, cols;

void main() {
    uint row = gl_WorkGroupID.x * gl_NumSubgroups + gl_SubgroupID;
    if (row >= rows) return;
    float acc = 0.0;
    for (uint c = gl_SubgroupInvocationID; c < cols; c += gl_SubgroupSize)
        acc = fma(matrix[row * cols + c], x[c], acc);
    acc = subgroupAdd(acc);
    if (subgroupElect()) y[row] = acc;
}
