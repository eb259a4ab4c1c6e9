// Supplied: iTime, iFrame, iResolution, iMouse and
// iChannel0 to iChannel3.
uniform float rings = 24.0;

void mainImage(out vec4 colour, in vec2 pixel) {
    vec2 p = (2.0 * pixel - iResolution.xy) / iResolution.y;
    float wave = sin(length(p) * rings - 3.0 * iTime);
    vec3 dark = vec3(0.05, 0.1, 0.25);
    vec3 light = vec3(0.3, 0.8, 0.75);
    colour = vec4(mix(dark, light, 0.5 + 0.5 * wave), 1.0);
}
