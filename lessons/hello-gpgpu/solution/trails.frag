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

    // We cannot push our texel elsewhere, so we pull
    // from upwind.
    ivec2 from = at - drift;
    bool inside = all(greaterThanEqual(from, ivec2(0)))
        && all(lessThan(from, textureSize(history, 0)));
    vec3 old = inside ? texelFetch(history, from, 0).rgb
                      : vec3(0.0);

    trail = vec4(max(fresh, fade * old), 1.0);
}
