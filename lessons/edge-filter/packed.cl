// Rung 4: each thread filters a block four texels wide
// and ROWS high. A row of it is one 16-byte load, and
// the bytes never become floats.

// A texel is a uint with red in its lowest byte. Red
// and blue, masked together, have 16 bits each to grow
// in: one addition serves both.
#define RED_BLUE 0x00ff00ffu
#define GREEN 0x0000ff00u
#define OPAQUE 0xff000000u

// Added to red and to blue, so that neither goes below
// zero and borrows from the other. It is more than 8 *
// 255, and its low byte is 0.
#define BIAS 0x0800

// Rows start on 16 bytes only if the width is a
// multiple of four.
uint4 loadFour(global const uint* row, int x, int last) {
#if ALIGNED
    return *(global const uint4*)(row + x);
#else
    return (uint4)(row[x], row[min(x + 1, last)],
                   row[min(x + 2, last)],
                   row[min(x + 3, last)]);
#endif
}

void storeFour(global uint* row, int x, int last,
               uint4 texels) {
#if ALIGNED
    *(global uint4*)(row + x) = texels;
#else
    row[x] = texels.x;
    if (x + 1 <= last) row[x + 1] = texels.y;
    if (x + 2 <= last) row[x + 2] = texels.z;
    if (x + 3 <= last) row[x + 3] = texels.w;
#endif
}

// For each of four texels, the sum of itself and those
// on either side.
uint4 sumAcross(uint left, uint4 four, uint right,
                uint mask) {
    return ((uint4)(left, four.xyz) & mask) + (four & mask)
         + ((uint4)(four.yzw, right) & mask);
}

uint4 edgeOf(uint4 centres, uint4 redBlueNine,
             uint4 greenNine) {
    uint4 redBlue = 9 * (centres & RED_BLUE)
        + BIAS * 0x10001u - redBlueNine;
    ushort8 lanes = clamp(
        as_ushort8(redBlue), (ushort)BIAS,
        (ushort)(BIAS + 255));
    int4 green = clamp(
        as_int4(9 * (centres & GREEN) - greenNine),
        0, (int)GREEN);
    return (as_uint4(lanes) & RED_BLUE)
        | as_uint4(green) | OPAQUE;
}

kernel void filter(global const uint* restrict source,
                   global uint* restrict edges,
                   int width, int height) {
    int x = 4 * get_global_id(0);
    int top = ROWS * get_global_id(1);
    int last = width - 1;
    if (x > last || top >= height)
        return;

    // All the reads come first, so that they travel
    // together. The two single texels are a
    // neighbour's, and so come from the cache.
    uint4 centres[ROWS + 2];
    uint4 redBlue[ROWS + 2], green[ROWS + 2];
    #pragma unroll
    for (int i = 0; i < ROWS + 2; i++) {
        global const uint* row = source
            + clamp(top + i - 1, 0, height - 1) * width;
        uint left = row[max(x - 1, 0)];
        uint right = row[min(x + 4, last)];
        centres[i] = loadFour(row, x, last);
        redBlue[i] =
            sumAcross(left, centres[i], right, RED_BLUE);
        green[i] =
            sumAcross(left, centres[i], right, GREEN);
    }

    #pragma unroll
    for (int i = 0; i < ROWS; i++) {
        uint4 edge = edgeOf(
            centres[i + 1],
            redBlue[i] + redBlue[i + 1] + redBlue[i + 2],
            green[i] + green[i + 1] + green[i + 2]);
        if (top + i < height)
            storeFour(edges + (top + i) * width, x, last,
                      edge);
    }
}
