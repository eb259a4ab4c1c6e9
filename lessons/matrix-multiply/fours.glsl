// Loads and stores, four elements at a time.
#include "matrices.glsl"

// Down a column.
vec4 loadFourA(uint row, uint col) {
    return vec4(loadA(row, col), loadA(row + 1, col),
                loadA(row + 2, col), loadA(row + 3, col));
}

// Along a row.
vec4 loadFourB(uint row, uint col) {
    return vec4(loadB(row, col), loadB(row, col + 1),
                loadB(row, col + 2), loadB(row, col + 3));
}

void storeFour(uint row, uint col, vec4 values) {
    storeC(row, col, values.x);
    storeC(row, col + 1, values.y);
    storeC(row, col + 2, values.z);
    storeC(row, col + 3, values.w);
}

void storeBlock(uint row, uint col, mat4 rows) {
    storeFour(row, col, rows[0]);
    storeFour(row + 1, col, rows[1]);
    storeFour(row + 2, col, rows[2]);
    storeFour(row + 3, col, rows[3]);
}
