// Both matrices are stored row by row. The result has a
// row for each column of the source.
readonly buffer Source { float source[]; };
writeonly buffer Result { float result[]; };
uniform uint width, height;

// Past the edge, 0.
float load(uint row, uint col) {
    return row < height && col < width
        ? source[row * width + col] : 0;
}

// Past the edge, nothing.
void store(uint row, uint col, float value) {
    if (row < width && col < height)
        result[row * height + col] = value;
}
