#pragma once

#include "pixels.h"
#include "support/temp_folder.h"

namespace gpulab::test {

constexpr const char* greenInk = "const vec3 ink = vec3(0, 1, 0);";

/// `picture` is red, and the task "ink" wants it green; that task's hints are a magenta and a cyan figure.
/// In the task "guard", `squares` is wrong from element 256 on. The text is a blue figure that sets `glow`.
inline std::string writeTaskLesson(const TempFolder& folder) {
    folder.write("class/lesson.json", R"json({
  "format": 1, "title": "Class", "text": "README.md",
  "params": { "glow": { "type": "float", "value": 0, "min": 0, "max": 1 }, "n": { "type": "uint", "value": 64 } },
  "resources": {
    "picture": { "texture": "rgba8", "size": [64, 48] },
    "squares": { "buffer": "uint", "count": "n" }
  },
  "passes": [
    { "name": "paint", "fragment": "paint.frag", "target": "picture" },
    { "name": "square", "compute": "square.comp", "threads": ["n"] }
  ],
  "views": ["picture"],
  "tasks": [
    { "id": "ink", "title": "Change the ink", "goal": "Make it green.",
      "place": { "file": "paint.frag", "find": "ink =" },
      "hints": ["![One](magenta.tga)", "![Two](cyan.tga)"],
      "check": { "compare": ["picture"] } },
    { "id": "guard", "title": "Square them all", "goal": "Past 256 too.",
      "place": { "file": "square.comp", "find": "// Task 2" },
      "check": { "cases": [{ "set": { "n": 7 } }, { "set": { "n": 1003 } }], "compare": ["squares"],
                 "speed": { "pass": "square", "within": 2 } } }
  ]
})json");
    const auto paint = [](const std::string& ink) {
        return "#version 450\nuniform float glow;\n" + ink +
               "\nout vec4 colour;\nvoid main() { colour = vec4(ink + vec3(0, glow, 0), 1); }\n";
    };
    const auto square = [](const std::string& limit) {
        return R"(#version 450
layout(local_size_x = 64) in;
layout(std430) buffer Squares { uint squares[]; };
uniform uint n;
void main() {
    uint i = gl_GlobalInvocationID.x;
    // Task 2
    if (i < )" +
               limit + ") squares[i] = i * i;\n}\n";
    };
    folder.write("class/paint.frag", paint("const vec3 ink = vec3(1, 0, 0);"));
    folder.write("class/solution/paint.frag", paint(greenInk));
    folder.write("class/square.comp", square("min(n, 256u)"));
    folder.write("class/solution/square.comp", square("n"));
    folder.write("class/README.md", "[![](blue.tga)](set:glow=1)\n");
    for (const auto& [name, colour] : {std::pair{"blue", blue}, {"magenta", magenta}, {"cyan", cyan}})
        folder.write(std::string("class/") + name + ".tga", Pixels::halves(64, 48, colour, colour).tga());
    return folder.path("class");
}

} // namespace gpulab::test
