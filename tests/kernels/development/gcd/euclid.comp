// Euclid's algorithm with remainders.
#version 450
layout(local_size_x = 256) in;
readonly buffer Pairs { uvec2 pairs[]; };
writeonly buffer Divisors { uint divisors[]; };

void main() {
    uvec2 p = pairs[gl_GlobalInvocationID.x];
    while (p.y != 0u)
        p = uvec2(p.y, p.x % p.y);
    divisors[gl_GlobalInvocationID.x] = p.x;
}
