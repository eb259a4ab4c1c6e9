// CSR matrix times vector, a thread per row.
#version 450
layout(local_size_x = 128) in;
readonly buffer RowStart { uint row_start[]; };
readonly buffer Columns { uint columns[]; };
readonly buffer Values { float values[]; };
readonly buffer X { float x[]; };
writeonly buffer Y { float y[]; };
uniform uint n;

void main() {
    uint row = gl_GlobalInvocationID.x;
    if (row < n) {
        float dot_product = 0.0;
        for (uint k = row_start[row]; k < row_start[row + 1]; k++)
            dot_product += values[k] * x[columns[k]];
        y[row] = dot_product;
    }
}
