// C = A x B. Each is stored row after row.
readonly buffer A { float a[]; };  // m rows of k
readonly buffer B { float b[]; };  // k rows of n
writeonly buffer C { float c[]; }; // m rows of n
uniform uint m, n, k;

// TODO 3: both must give 0 outside the matrix.
float loadA(uint row, uint col) {
    return a[row * k + col];
}

float loadB(uint row, uint col) {
    return b[row * n + col];
}

void storeC(uint row, uint col, float value) {
    if (row < m && col < n)
        c[row * n + col] = value;
}
