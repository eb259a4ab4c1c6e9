// A whole 1,024-point FFT in one group's shared memory.
#version 450
layout(local_size_x = 512) in;
readonly buffer Signal { vec2 signal[]; };
writeonly buffer Spectrum { vec2 spectrum[]; };
shared vec2 z[1024];

void main() {
    uint t = gl_LocalInvocationID.x, base = gl_WorkGroupID.x * 1024;
    z[bitfieldReverse(t) >> 22] = signal[base + t];
    z[bitfieldReverse(t + 512) >> 22] = signal[base + t + 512];
    barrier();
    for (uint h = 1; h < 1024; h <<= 1) {
        uint k = t & (h - 1), i = 2 * t - k;
        float phi = -3.14159265 * k / h;
        vec2 w = vec2(cos(phi), sin(phi));
        vec2 a = z[i], b = mat2(w.x, w.y, -w.y, w.x) * z[i + h];
        z[i] = a + b;
        z[i + h] = a - b;
        barrier();
    }
    spectrum[base + t] = z[t];
    spectrum[base + t + 512] = z[t + 512];
}
