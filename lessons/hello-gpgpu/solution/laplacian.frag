#version 450
// The kernel: the body of a loop over every texel of
// `edges`.
uniform sampler2D scene; // the input array
// The index: (0, 0) top left, (1, 1) opposite.
in vec2 uv;
// The one element that this run may write.
out vec4 edge;

// Reads the texel x to the right of ours, and y below
// it.
vec3 tap(int x, int y) {
    vec2 texel = 1.0 / vec2(textureSize(scene, 0));
    return texture(scene, uv + vec2(x, y) * texel).rgb;
}

void main() {
    vec3 neighbours =
          tap(-1, -1) + tap(0, -1) + tap(1, -1)
        + tap(-1, 0) + tap(1, 0)
        + tap(-1, 1) + tap(0, 1) + tap(1, 1);

    // Zero where the picture is flat, and large where
    // it changes.
    edge = vec4(8.0 * tap(0, 0) - neighbours, 1.0);
}
