// 3 x 3 convolution over padded planes; a flat index picks the channel and pixel.
#version 450
layout(local_size_x = 512) in;
readonly buffer Features { float features[]; };
readonly buffer Weights { float weights[]; };
writeonly buffer Activations { float activations[]; };
uniform int side;
uniform int inChannels;

void main() {
    int index = int(gl_GlobalInvocationID.x);
    int x = index % side;
    int y = (index / side) % side;
    int oc = index / (side * side);
    int padded = side + 2;
    float value = 0.0;
    for (int ic = 0; ic < inChannels; ic++)
        for (int ky = 0; ky < 3; ky++)
            for (int kx = 0; kx < 3; kx++)
                value += features[(ic * padded + y + ky) * padded + x + kx] *
                         weights[((oc * inChannels + ic) * 3 + ky) * 3 + kx];
    activations[index] = max(value, 0.0);
}
