// CSR matrix times vector, eight lanes per row; n is a multiple of 32.
#version 450
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 256) in;
readonly buffer RowStart { uint row_start[]; };
readonly buffer Columns { uint columns[]; };
readonly buffer Values { float values[]; };
readonly buffer X { float x[]; };
writeonly buffer Y { float y[]; };

void main() {
    uint row = gl_GlobalInvocationID.x / 8u;
    uint lane = gl_GlobalInvocationID.x % 8u;
    uint row_end = row_start[row + 1u];
    float sum = 0.0;
    for (uint k = row_start[row] + lane; k < row_end; k += 8u)
        sum += values[k] * x[columns[k]];
    sum += subgroupShuffleXor(sum, 4u);
    sum += subgroupShuffleXor(sum, 2u);
    sum += subgroupShuffleXor(sum, 1u);
    if (lane == 0u) y[row] = sum;
}
