#version 450
// Draws an F, which no turn or flip leaves the same.
layout(local_size_x = 32, local_size_y = 8) in;

buffer Source { float source[]; };
uniform uint width, height;

bool inside(vec2 p, vec2 low, vec2 high) {
    return all(greaterThan(p, low)) && all(lessThan(p, high));
}

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    if (at.x >= width || at.y >= height)
        return;
    vec2 p = (vec2(at) + 0.5) / vec2(width, height);
    bool ink = inside(p, vec2(0.25, 0.15), vec2(0.39, 0.85))
            || inside(p, vec2(0.25, 0.15), vec2(0.78, 0.29))
            || inside(p, vec2(0.25, 0.43), vec2(0.66, 0.57));
    source[at.y * width + at.x] = ink ? 1 : 0.1 + 0.4 * p.x;
}
