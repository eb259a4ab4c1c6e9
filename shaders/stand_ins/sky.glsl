// Stands in for a cube map: ground, sky and a sun, so that reflections have something to show.
void mainCubemap(out vec4 colour, vec2 texel, vec3 origin, vec3 ray) {
    vec3 sky = mix(vec3(0.85, 0.88, 0.9), vec3(0.25, 0.45, 0.8), sqrt(max(ray.y, 0.0)));
    sky += pow(max(dot(ray, normalize(vec3(1, 1, 1))), 0.0), 200.0);
    vec3 ground = vec3(0.35, 0.3, 0.25) * (1.0 + 0.5 * ray.y);
    colour = vec4(mix(ground, sky, smoothstep(-0.02, 0.02, ray.y)), 1);
}
