// Averages bands of 16 rows; the threads of a group lie side by side along a row.
#version 450
layout(local_size_x = 128) in;
layout(FORMAT) readonly uniform image2D picture;
writeonly buffer Means { float means[]; };

void main() {
    int width = imageSize(picture).x;
    int x = int(gl_GlobalInvocationID.x), band = int(gl_GlobalInvocationID.y);
    if (x >= width) return;
    vec4 sum = vec4(0.0);
    for (int y = band * 16; y < band * 16 + 16; y++)
        sum += imageLoad(picture, ivec2(x, y));
    means[band * width + x] = dot(sum, vec4(1.0 / 64.0));
}
