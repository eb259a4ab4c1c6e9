#version 310 es
// Without this line, ES has no gl_PrimitiveID here.
#extension GL_OES_geometry_shader : require
precision highp float;
precision highp int;

flat in float light;
out vec4 colour;
uniform bool coloured;

// Steps round the colour wheel by the golden angle,
// which keeps neighbouring numbers far apart.
vec3 paintFor(int facet) {
    float hue = radians(137.5) * float(facet);
    return 0.6 + 0.4 * cos(hue - vec3(0.0, 2.1, 4.2));
}

void main() {
    int facet = gl_PrimitiveID;

    vec3 paint = coloured ? paintFor(facet) : vec3(0.8);
    colour = vec4(light * paint, 1.0);
}
