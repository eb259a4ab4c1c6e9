// Stein's algorithm, dropping all trailing zeros at once.
#version 450
layout(local_size_x = 256) in;
readonly buffer Pairs { uvec2 pairs[]; };
writeonly buffer Divisors { uint divisors[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint a = pairs[i].x, b = pairs[i].y;
    int twos = findLSB(a | b);
    a >>= findLSB(a);
    do {
        b >>= findLSB(b);
        uint smaller = min(a, b);
        b = max(a, b) - smaller;
        a = smaller;
    } while (b != 0u);
    divisors[i] = a << twos;
}
