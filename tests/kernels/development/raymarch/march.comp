// Ray-marches rows of spheres on a rippled floor and lights them.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8) writeonly uniform image2D picture;

float map(vec3 p) {
    vec3 q = vec3(mod(p.x, 3.0) - 1.5, p.y - 0.6, mod(p.z, 3.0) - 1.5);
    float ground = p.y + 0.08 * sin(2.0 * p.x) * sin(2.0 * p.z);
    return min(length(q) - 0.7, ground);
}

void main() {
    ivec2 px = ivec2(gl_GlobalInvocationID.xy), res = imageSize(picture);
    if (px.x >= res.x || px.y >= res.y) return;
    vec2 uv = (vec2(px) - 0.5 * vec2(res)) / float(res.y);
    vec3 ro = vec3(0.3, 2.2, 0.0), rd = normalize(vec3(uv.x, -uv.y - 0.2, 1.0));

    float t = 0.0;
    for (int i = 0; i < 96; i++) {
        float d = map(ro + t * rd);
#if EARLY_EXIT
        if (d < 0.001 || t >= 50.0) break;
#endif
        t = min(t + d, 50.0);
    }

    vec3 col = vec3(0.6, 0.75, 0.9);
    if (t < 50.0) {
        vec3 p = ro + t * rd;
        vec2 e = vec2(0.002, 0.0);
        vec3 nor = normalize(vec3(map(p + e.xyy), map(p + e.yxy), map(p + e.yyx)) - map(p));
        col = mix(col, vec3(0.1 + max(dot(nor, vec3(0.48, 0.8, -0.36)), 0.0)), exp(-0.05 * t));
    }
    imageStore(picture, px, vec4(col, 1.0));
}
