// 3 x 3 convolution that uses each input for eight output channels.
#version 450
layout(local_size_x = 16, local_size_y = 8) in;
readonly buffer Features { float features[]; };
readonly buffer Weights { float weights[]; };
writeonly buffer Activations { float activations[]; };
uniform int side;
shared float w[8 * 144];

void main() {
    uvec3 g = gl_GlobalInvocationID;
    for (uint i = gl_LocalInvocationIndex; i < 8 * 144; i += 128)
        w[i] = weights[g.z * 8 * 144 + i];
    barrier();

    uint pitch = side + 2;
    float acc[8] = float[](0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
    for (uint c = 0; c < 16; c++) {
        for (uint k = 0; k < 9; k++) {
            float v = features[(c * pitch + g.y + k / 3) * pitch + g.x + k % 3];
            for (uint o = 0; o < 8; o++)
                acc[o] = fma(v, w[o * 144 + c * 9 + k], acc[o]);
        }
    }
    for (uint o = 0; o < 8; o++)
        activations[((g.z * 8 + o) * side + g.y) * side + g.x] = max(acc[o], 0.0);
}
