// Runs each audio channel through four low-pass biquads, from start to end.
#version 450
layout(local_size_x = 32) in;
readonly buffer Dry { float dry[]; };
readonly buffer Poles { vec2 poles[]; };
writeonly buffer Wet { float wet[]; };
uniform int channels, frames;

struct Biquad { vec2 a; float z1, z2; };

float tick(inout Biquad f, float x) {
    float y = 0.25 * x + f.z1;
    f.z1 = 0.5 * x - f.a.x * y + f.z2;
    f.z2 = 0.25 * x - f.a.y * y;
    return y;
}

void main() {
    int ch = int(gl_GlobalInvocationID.x);
    if (ch >= channels) return;
    Biquad chain[4];
    for (int s = 0; s < 4; s++) chain[s] = Biquad(poles[ch * 4 + s], 0.0, 0.0);
    for (int t = 0; t < frames; t++) {
        float x = dry[t * channels + ch];
        for (int s = 0; s < 4; s++) x = tick(chain[s], x);
        wet[t * channels + ch] = x;
    }
}
