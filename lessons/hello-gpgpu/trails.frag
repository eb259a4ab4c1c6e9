#version 450
// Feedback: `history` is what this kernel wrote a frame
// ago.
uniform sampler2D edges;
uniform sampler2D history;
uniform float fade;
uniform ivec2 drift;
out vec4 trail;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec3 fresh = texelFetch(edges, at, 0).rgb;

    // TODO: make the trails move by `drift` texels each
    // frame. Nothing should come in from outside the
    // texture.
    vec3 old = texelFetch(history, at, 0).rgb;

    trail = vec4(max(fresh, fade * old), 1.0);
}
