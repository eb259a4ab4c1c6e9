#version 450
// Paints a round glow on a square quad.
in vec2 corner;
in float brightness;
out vec4 colour;

void main() {
    float glow = max(1.0 - length(corner), 0.0);
    vec3 tint = mix(vec3(1.0, 0.35, 0.1),
                    vec3(0.5, 0.75, 1.0), brightness);
    float power = 0.8 + 2.0 * brightness;
    colour = vec4(power * glow * glow * tint, 0.0);
}
