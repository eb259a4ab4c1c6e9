// Matrices for a right-handed world with y up. Angles are in radians.
#pragma once

mat4 translation(vec3 offset) {
    mat4 matrix = mat4(1.0);
    matrix[3].xyz = offset;
    return matrix;
}

// Anticlockwise, as seen from the tip of the axis.
mat4 rotation(vec3 axis, float angle) {
    vec3 a = normalize(axis);
    mat3 crossed = mat3(0.0, a.z, -a.y, -a.z, 0.0, a.x, a.y, -a.x, 0.0);
    return mat4(mat3(cos(angle)) + sin(angle) * crossed
                + (1.0 - cos(angle)) * outerProduct(a, a));
}

// From the world to a camera that looks down its own -z axis. The
// target must not be straight above or below the eye.
mat4 lookAt(vec3 eye, vec3 target) {
    vec3 back = normalize(eye - target);
    vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), back));
    mat3 axes = mat3(right, cross(back, right), back);
    return mat4(transpose(axes)) * translation(-eye);
}

// From that camera to clip space. `aspect` is width over height.
mat4 perspective(float fovY, float aspect, float near, float far) {
    float zoom = 1.0 / tan(0.5 * fovY);
    return mat4(zoom / aspect, 0.0, 0.0, 0.0,
                0.0, zoom, 0.0, 0.0,
                0.0, 0.0, (near + far) / (near - far), -1.0,
                0.0, 0.0, 2.0 * near * far / (near - far), 0.0);
}
