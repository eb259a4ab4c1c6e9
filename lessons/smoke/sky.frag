// Runs for each texel of the cube's six faces, with
// the direction that leads there.
void mainCubemap(out vec4 colour, vec2 texel,
        vec3 origin, vec3 ray) {
    vec3 sky = mix(vec3(0.75, 0.42, 0.3),
        vec3(0.07, 0.12, 0.3),
        smoothstep(-0.3, 0.3, ray.y));
    float glow =
        max(dot(ray, normalize(vec3(-2, 2, -1))), 0.0);
    sky += vec3(1.0, 0.8, 0.5) * pow(glow, 30.0);
    colour = vec4(mix(vec3(0.06, 0.05, 0.08), sky,
        smoothstep(-0.36, -0.26, ray.y)), 1);
}
