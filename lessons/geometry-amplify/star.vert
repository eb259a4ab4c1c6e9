#version 450
// One star in, one point out.
in vec4 stars;

out Star {
    float radius;
    float brightness; // from 0 to 1
} star;

void main() {
    gl_Position = vec4(stars.xy, 0.0, 1.0);
    star.radius = stars.z;
    star.brightness = stars.w;
}
