#version 450
// A kernel with two input arrays: it draws the edges
// over the scene in black, as a comic does.
uniform sampler2D scene;
uniform sampler2D edges;
out vec4 inked;

void main() {
    // The index in whole texels, from the top left.
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec3 colour = texelFetch(scene, at, 0).rgb;

    // TODO: make this the largest of the red, green and
    // blue of `edges` at the same place.
    float ink = 0.0;

    // On pale paper, so that the lines stand out.
    vec3 pale = mix(colour, vec3(1.0), 0.6);
    inked = vec4(pale * (1.0 - ink), 1.0);
}
