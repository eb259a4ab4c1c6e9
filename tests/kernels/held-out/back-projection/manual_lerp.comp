// Back-projects readings from a buffer with linear interpolation done by hand.
#version 450
layout(local_size_x = 256) in;
readonly buffer Readings { float readings[]; };
layout(r32f) writeonly uniform image2D slice;
uniform int side, angles;
#define PI 3.14159265

void main() {
    int id = int(gl_GlobalInvocationID.x);
    if (id >= side * side) return;
    int px = id / side;
    int py = id % side;
    int detectors = side * 3 / 2;
    float sum = 0.0;
    for (int a = 0; a < angles; a++) {
        float theta = PI * float(a) / float(angles);
        float t = float(px - side / 2) * cos(theta) + float(py - side / 2) * sin(theta) + float(detectors / 2);
        int bin = int(floor(t));
        if (bin >= 0 && bin + 1 < detectors) {
            sum += mix(readings[a * detectors + bin], readings[a * detectors + bin + 1], fract(t));
        }
    }
    imageStore(slice, ivec2(px, py), vec4(sum / float(angles)));
}
