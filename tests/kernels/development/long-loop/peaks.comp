// Smooths each of 16 audio channels, sample by sample, and keeps its highest level.
#version 450
layout(local_size_x = THREADS) in;
readonly buffer Samples { float samples[]; };
writeonly buffer Peaks { float peaks[]; };
uniform int n;

void main() {
    for (int channel = int(gl_LocalInvocationID.x); channel < 16; channel += THREADS) {
        float level = 0.0;
        float peak = 0.0;
        for (int t = 0; t < n; t++) {
            level += 0.05 * (abs(samples[channel * n + t]) - level);
            peak = max(peak, level);
        }
        peaks[channel] = peak;
    }
}
