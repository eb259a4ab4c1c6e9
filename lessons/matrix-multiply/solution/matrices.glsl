// C = A x B. Each is stored row after row.
readonly buffer A { float a[]; };  // m rows of k
readonly buffer B { float b[]; };  // k rows of n
writeonly buffer C { float c[]; }; // m rows of n
uniform uint m, n, k;

// Both give 0 outside the matrix.
float loadA(uint row, uint col) {
    if (row >= m || col >= k)
        return 0;
    return a[row * k + col];
}

float loadB(uint row, uint col) {
    if (row >= k || col >= n)
        return 0;
    return b[row * n + col];
}

void storeC(uint row, uint col, float value) {
    if (row < m && col < n)
        c[row * n + col] = value;
}
