// Every edge pixel votes for the 180 lines that pass through it.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(r32f) readonly uniform image2D edges;
buffer Votes { uint votes[]; };
uniform int side;
uniform float threshold;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (pixel.x >= side || pixel.y >= side) return;
    if (imageLoad(edges, pixel).x < threshold) return;

    vec2 p = vec2(pixel) / float(side) - 0.5;
    for (int angle = 0; angle < 180; angle++) {
        float theta = radians(float(angle));
        float rho = p.x * cos(theta) + p.y * sin(theta);
        atomicAdd(votes[angle * 1024 + int(rho * 720.0 + 512.0)], 1u);
    }
}
