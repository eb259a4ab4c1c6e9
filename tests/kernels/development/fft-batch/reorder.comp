// Puts each block of 1,024 samples in bit-reversed order.
#version 450
layout(local_size_x = 256) in;
readonly buffer Signal { vec2 signal[]; };
writeonly buffer Spectrum { vec2 spectrum[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint reversed = 0;
    for (int bit = 0; bit < 10; bit++)
        reversed = (reversed << 1) | ((i >> bit) & 1u);
    spectrum[i] = signal[(i & ~1023u) + reversed];
}
