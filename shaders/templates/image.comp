#version 450
// Drop a picture on a view to make it the source.
layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D source;
layout(rgba8) writeonly uniform image2D result;

uniform float levels = 4.0;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(result))))
        return;
    vec3 colour = texelFetch(source, texel, 0).rgb;
    colour = round(colour * levels) / levels;
    imageStore(result, texel, vec4(colour, 1.0));
}
