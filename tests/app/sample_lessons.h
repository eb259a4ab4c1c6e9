#pragma once

#include "pixels.h"
#include "support/temp_folder.h"

namespace gpulab::test {

/// paint/ has two views. `picture`, 64 x 48, is red above green, by way of a kernel, an include and a param.
/// `photo`, an input, is blue.
inline std::string writePaintLesson(const TempFolder& folder) {
    folder.write("paint/lesson.json", R"({
  "format": 1, "title": "Paint",
  "params": { "tint": { "type": "float", "value": 0, "min": 0, "max": 1 } },
  "resources": {
    "picture": { "texture": "rgba8", "size": [64, 48] },
    "photo": { "texture": "rgba8", "file": "photo.tga" }
  },
  "passes": [{ "name": "paint", "fragment": "paint.frag", "target": "picture" }],
  "views": ["picture", "photo"]
})");
    folder.write("paint/paint.frag", R"(#version 450
#include "bottom.glsl"
const vec3 top = vec3(1, 0, 0);
uniform float tint;
in vec2 uv;
out vec4 colour;
void main() { colour = vec4(uv.y < 0.5 ? top + vec3(0, 0, tint) : bottom, 1); }
)");
    folder.write("paint/bottom.glsl", "const vec3 bottom = vec3(0, 1, 0);\n");
    folder.write("paint/photo.tga", Pixels::halves(64, 48, blue, blue).tga());
    return folder.path("paint");
}

/// Makes `picture` red, with `statement` as line 8. `zero` is 0, but no compiler can know it.
inline std::string riskyKernel(const std::string& statement) {
    return R"(#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8) writeonly uniform image2D picture;
layout(std430) buffer Numbers { uint zero; };
shared uint tile[64];
void main() {
    uint i = gl_LocalInvocationIndex; vec4 colour = vec4(1, 0, 0, 1); tile[i] = 1u;
    )" + statement +
           R"(
    barrier();
    imageStore(picture, ivec2(gl_GlobalInvocationID.xy), colour * float(tile[63u - i] + zero));
}
)";
}

constexpr const char* badIndex = "tile[zero + i * 10000000u] = 1u;";
constexpr const char* endlessLoop = "while (zero < 9u) zero &= 7u;";

inline std::string writeRiskyLesson(const TempFolder& folder, const std::string& statement) {
    folder.write("risky/lesson.json", R"({
  "format": 1, "title": "Risky",
  "params": { "side": { "type": "uint", "value": 8, "min": 1, "max": 60000 } },
  "resources": {
    "picture": { "texture": "rgba8", "size": [64, 64] },
    "zero": { "buffer": "uint", "count": 1 }
  },
  "passes": [{ "name": "scatter", "compute": "risky.comp", "groups": ["side", "side"] }],
  "views": ["picture"]
})");
    folder.write("risky/risky.comp", riskyKernel(statement));
    return folder.path("risky");
}

} // namespace gpulab::test
