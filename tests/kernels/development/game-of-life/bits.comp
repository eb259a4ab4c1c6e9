// One generation of Life on a torus, counting for 32 cells at once in three bit planes.
#version 450
layout(local_size_x = 32, local_size_y = 4) in;
readonly buffer Rows { uint rows[]; };
writeonly buffer NextRows { uint next_rows[]; };
uniform uint n;

uint ones = 0u, twos = 0u, many = 0u;

void count(uint cells) {
    uint carry = ones & cells;
    ones ^= cells;
    many |= twos & carry;
    twos ^= carry;
}

void main() {
    uint x = gl_GlobalInvocationID.x, y = gl_GlobalInvocationID.y, words = n / 32u;
    if (x >= words || y >= n) return;
    for (uint r = 0u; r < 3u; r++) {
        uint line = (y + n + r - 1u) % n * words;
        uint middle = rows[line + x];
        count(middle << 1 | rows[line + (x + words - 1u) % words] >> 31);
        count(middle >> 1 | rows[line + (x + 1u) % words] << 31);
        if (r != 1u) count(middle);
    }
    next_rows[y * words + x] = twos & ~many & (ones | rows[y * words + x]);
}
