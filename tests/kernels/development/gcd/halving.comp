// Binary GCD by the textbook's cases, one step per turn.
#version 450
layout(local_size_x = 32) in;
buffer Pairs { uvec2 pairs[]; };
buffer Divisors { uint divisors[]; };

void main() {
    uint a = pairs[gl_GlobalInvocationID.x].x;
    uint b = pairs[gl_GlobalInvocationID.x].y;
    uint factor = 1;
    while (a != b) {
        if (a % 2 == 0 && b % 2 == 0) {
            a /= 2;
            b /= 2;
            factor *= 2;
        } else if (a % 2 == 0) {
            a /= 2;
        } else if (b % 2 == 0) {
            b /= 2;
        } else if (a > b) {
            a = (a - b) / 2;
        } else {
            b = (b - a) / 2;
        }
    }
    divisors[gl_GlobalInvocationID.x] = a * factor;
}
