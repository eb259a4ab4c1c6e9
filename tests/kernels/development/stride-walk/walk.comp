// Rescales every element once, with neighbouring threads STRIDE elements apart.
#version 450
layout(local_size_x = 256) in;
readonly buffer Raw { float raw[]; };
writeonly buffer Scaled { float scaled[]; };
uniform uint n;

void main() {
    uint t = gl_GlobalInvocationID.x;
    if (t >= n) return;
    uint position = t * uint(STRIDE);
    uint i = position % n + position / n;
    scaled[i] = raw[i] * 1.8 + 32.0;
}
