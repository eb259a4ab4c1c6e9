// Splats sixteen consecutive points per thread into a depth buffer.
#version 450
layout(local_size_x = 96) in;
readonly buffer Cloud { vec4 cloud[]; };
buffer DepthBuffer { uint depthBuffer[]; };
uniform int n;

void main() {
    int begin = int(gl_GlobalInvocationID.x) * 16;
    int end = min(begin + 16, n);
    for (int i = begin; i < end; i++) {
        vec4 pt = cloud[i];
        float z = pt.z + 2.5;
        vec2 screen = pt.xy * (900.0 / z) + vec2(640, 360);
        if (screen.x < 0.0 || screen.y < 0.0 || screen.x >= 1279.0 || screen.y >= 719.0) continue;
        int at = int(screen.y) * 1280 + int(screen.x);
        uint bits = floatBitsToUint(z);
        atomicMin(depthBuffer[at], bits);
        atomicMin(depthBuffer[at + 1], bits);
        atomicMin(depthBuffer[at + 1280], bits);
        atomicMin(depthBuffer[at + 1281], bits);
    }
}
