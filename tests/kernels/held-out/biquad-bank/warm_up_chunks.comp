// Filters 128 frames per thread, starting 96 frames early to let the state settle.
#version 450
layout(local_size_x = 4, local_size_y = 32) in;
readonly buffer Dry { float dry[]; };
readonly buffer Poles { vec2 poles[]; };
writeonly buffer Wet { float wet[]; };
uniform int channels, frames;

void main() {
    int first = int(gl_GlobalInvocationID.x) * 128, ch = int(gl_GlobalInvocationID.y);
    if (first >= frames || ch >= channels) return;
    vec2 a[4], z[4];
    for (int s = 0; s < 4; s++) {
        a[s] = poles[ch * 4 + s];
        z[s] = vec2(0.0);
    }
    for (int t = max(first - 96, 0); t < first + 128; t++) {
        float x = dry[t * channels + ch];
        for (int s = 0; s < 4; s++) {
            float y = 0.25 * x + z[s].x;
            z[s] = vec2(0.5 * x + z[s].y, 0.25 * x) - a[s] * y;
            x = y;
        }
        if (t >= first) wet[t * channels + ch] = x;
    }
}
