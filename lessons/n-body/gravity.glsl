// A body is its place, and in w its mass.
readonly buffer Bodies { vec4 bodies[]; };
writeonly buffer Pull { vec4 pull[]; };
uniform uint n;

// As if bodies were soft balls: the pull stays finite
// when they meet, and a body's pull on itself is 0.
const float SOFTNESS = 0.002;

vec3 pullOf(vec4 other, vec3 here) {
    vec3 way = other.xyz - here;
    float near = inversesqrt(dot(way, way) + SOFTNESS);
    return way * (other.w * near * near * near);
}

// Past the end stand bodies without mass.
vec4 body(uint i) {
    return i < n ? bodies[i] : vec4(0);
}
