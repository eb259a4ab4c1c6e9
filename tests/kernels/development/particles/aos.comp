// Moves particles under gravity and bounces them off the floor; one struct each.
#version 450
layout(local_size_x = 128) in;

struct Particle {
    vec3 position;
    float life;
    vec3 velocity;
    float size;
    vec4 color;
};
layout(std430) buffer Particles { Particle particles[]; };
uniform uint n;
uniform float dt = 0.016;

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id >= n) return;

    Particle p = particles[id];
    p.velocity.y -= 9.81 * dt;
    p.position += p.velocity * dt;
    if (p.position.y < 0.0) {
        p.position.y = -p.position.y;
        p.velocity.y *= -0.6;
    }
    p.life -= dt;
    particles[id] = p;
}
