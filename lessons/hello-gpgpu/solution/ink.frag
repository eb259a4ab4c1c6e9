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

    vec3 edge = texelFetch(edges, at, 0).rgb;
    float ink = max(edge.r, max(edge.g, edge.b));

    // On pale paper, so that the lines stand out.
    vec3 pale = mix(colour, vec3(1.0), 0.6);
    inked = vec4(pale * (1.0 - ink), 1.0);
}
