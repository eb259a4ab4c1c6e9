#version 450
// Lone black texels on grey. Around each, a filter
// draws its own taps.
out vec4 colour;

void main() {
    bool isDot = ivec2(gl_FragCoord.xy) % 16 == ivec2(8);
    colour = vec4(vec3(isDot ? 0.0 : 0.4), 1.0);
}
