#version 450
// Turns random bits into values from 0 to 255.
layout(local_size_x = 256) in;

readonly buffer Dice { uint dice[]; };
writeonly buffer Values { uint values[]; };
uniform uint n;
uniform uint shape;
const uint HILLS = 0, FLAT = 1;

// The sum of three dice is shaped like a hill.
uint hills(uint bits) {
    uvec3 d = uvec3(bits, bits >> 6, bits >> 12) & 63u;
    uint sum = d.x + d.y + d.z;
    return bits >> 30 == 0 ? 160 + sum / 2 : sum;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;
    values[i] = shape == HILLS ? hills(dice[i])
              : shape == FLAT  ? dice[i] & 255u
                               : 128u;
}
