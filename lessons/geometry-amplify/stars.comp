#version 450
// Turns random numbers into a galaxy with two arms.
// A star is (x, y, radius, brightness).
layout(local_size_x = 256) in;

readonly buffer Dice { vec4 dice[]; };
writeonly buffer Stars { vec4 stars[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;

    vec4 roll = dice[i];
    float reach = 0.05 + 0.8 * sqrt(roll.x);
    float angle = 6.0 * reach + 0.9 * roll.y
                + radians(180.0) * float(i % 2u);
    // The more stars there are, the smaller they get.
    float size = 0.55 / sqrt(float(n) + 30.0);
    stars[i] = vec4(reach * cos(angle),
                    reach * sin(angle),
                    size * (0.6 + roll.z), roll.w);
}
