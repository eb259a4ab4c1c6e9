#version 450
in vec3 light;
out vec4 colour;

void main() {
    float glow = max(1 - 2 * length(gl_PointCoord - 0.5), 0);
    colour = vec4(light * glow * glow, 1);
}
