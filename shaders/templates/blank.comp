layout(local_size_x = 64) in;

// Declare a resource by its name in the pipeline, as in:
//   buffer Values { float values[]; };
//   layout(rgba8) uniform image2D picture;

void main() {
    uvec2 id = gl_GlobalInvocationID.xy;
}
