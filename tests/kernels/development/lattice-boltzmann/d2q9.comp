// Streams and collides nine populations on a periodic grid.
#version 450
layout(local_size_x = GX, local_size_y = GY) in;
readonly buffer Before { float before[]; };
writeonly buffer After { float after[]; };
uniform int side;

const ivec2 E[9] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(-1, 0), ivec2(0, -1),
                           ivec2(1, 1), ivec2(-1, 1), ivec2(-1, -1), ivec2(1, -1));

int slot(ivec2 p, int q) {
    int cell = p.y * side + p.x;
    return PLANES == 1 ? q * side * side + cell : cell * 9 + q;
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    float f[9], rho = 0.0;
    vec2 u = vec2(0.0);
    for (int q = 0; q < 9; q++) {
        f[q] = before[slot((p - E[q] + side) % side, q)];
        rho += f[q];
        u += f[q] * vec2(E[q]);
    }
    u /= rho;
    for (int q = 0; q < 9; q++) {
        float w = q == 0 ? 4.0 / 9.0 : q < 5 ? 1.0 / 9.0 : 1.0 / 36.0;
        float eu = dot(vec2(E[q]), u);
        float balance = w * rho * (1.0 + 3.0 * eu + 4.5 * eu * eu - 1.5 * dot(u, u));
        after[slot(p, q)] = mix(f[q], balance, 1.6);
    }
}
