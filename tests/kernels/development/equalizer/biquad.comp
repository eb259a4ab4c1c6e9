// Runs two biquads along one audio channel per thread.
#version 450
layout(local_size_x = GROUP) in;
restrict readonly buffer Dry { float dry[]; };
restrict writeonly buffer Wet { float wet[]; };
uniform int channels, frames;

float biquad(float x, vec3 b, vec2 a, inout vec2 state) {
    float y = b.x * x + state.x;
    state = vec2(b.y * x - a.x * y + state.y, b.z * x - a.y * y);
    return y;
}

void main() {
    int channel = int(gl_GlobalInvocationID.x);
    vec2 low = vec2(0.0), high = vec2(0.0);
    for (int f = 0; f < frames; f++) {
#if INTERLEAVED
        int at = f * channels + channel;
#else
        int at = channel * frames + f;
#endif
        float y = biquad(dry[at], vec3(0.0675, 0.135, 0.0675), vec2(-1.143, 0.4128), low);
        wet[at] = biquad(y, vec3(0.9565, -1.913, 0.9565), vec2(-1.9112, 0.915), high);
    }
}
