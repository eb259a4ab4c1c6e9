#version 450
// Makes up each day's rain, in millimetres.
// This kernel is innocent.
layout(local_size_x = 64) in;

readonly buffer Dice { uint dice[]; };
writeonly buffer Rain { int rain[]; };
uniform uint n; // days

void main() {
    uint day = gl_GlobalInvocationID.x;
    if (day >= n)
        return;

    // From 182 at New Year to 0 in midsummer.
    int season = abs(int(day % 365) - 182);
    int clouds = int(dice[day] % 256) * season / 512;
    rain[day] = max(clouds - 8, 0);
}
