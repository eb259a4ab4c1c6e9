#version 450
// A group is a square of 8 x 8 threads.
layout(local_size_x = 8, local_size_y = 8) in;

layout(rgba8) writeonly uniform image2D wall;
uniform int width;  // of the painting
uniform int height;

#include "sunset.glsl"

void main() {
    int x = int(gl_GlobalInvocationID.x);
    int y = int(gl_GlobalInvocationID.y);

    if (x >= width || y >= height)
        return;

    imageStore(wall, ivec2(x, y), sunset(x, y));
}
