#pragma once

#include "compiler/glsl/glsl_source.h"

namespace gpulab {

/// A uniform, a block or a varying, as a stage declares it.
struct InterfaceVariable {
    std::string name; ///< A block's own name, not its instance's.
    /// As GLSL spells it: `vec4`, `float[3]`, a struct's name. A block's is `uniform`, `buffer`, `in` or
    /// `out`, and then its array size if it has one. A geometry stage's input is given for one vertex.
    std::string typeName;
    Location where;     ///< The declaration, or a built-in's first use.
    int location = -1;  ///< Only if a `layout` gives one.
    int components = 0; ///< The scalars in it, for one vertex.
    bool builtIn = false;
    bool used = false;    ///< The code reads or writes it.
    bool written = false; ///< The code assigns to it, or to a part of it.
    bool flat = false;
    std::string instance;                   ///< A block's instance name, if it has one.
    std::string precision;                  ///< In an ES shader: `lowp`, `mediump` or `highp`.
    std::vector<InterfaceVariable> members; ///< Of a block or a struct.
    bool operator==(const InterfaceVariable&) const = default;
};

/// A geometry stage's `layout(...) in;` and `layout(...) out;`.
struct GeometryLayout {
    std::string input;  ///< points, lines, lines_adjacency, triangles or triangles_adjacency
    std::string output; ///< points, line_strip or triangle_strip
    int inputVertices = 0;
    int maxVertices = 0;
    int invocations = 1;
    Location inputWhere;
    bool operator==(const GeometryLayout&) const = default;
};

/// What one stage takes and gives. Built-ins are listed if they are used, after the declared varyings;
/// `gl_in[i].gl_Position` is the input `gl_in` with the member `gl_Position`.
struct StageInterface {
    Stage stage = Stage::Compute;
    std::string file;
    bool es = false;
    int version = 0;
    std::vector<InterfaceVariable> uniforms; ///< Samplers, images and atomic counters too.
    std::vector<InterfaceVariable> blocks;
    std::vector<InterfaceVariable> inputs;
    std::vector<InterfaceVariable> outputs;
    GeometryLayout geometry; ///< Empty in the other stages.
    bool operator==(const StageInterface&) const = default;
};

/// Checks a draw's stages against each other; their order in the list does not matter. A mismatch is an error
/// that names both sides and both places, followed by a note at the other side.
Diagnostics checkStages(std::vector<StageInterface> stages, Profile profile);

/// Checks a geometry stage's input primitive against a draw mode as lessons spell it (`line_strip`), which
/// was named at `modeWhere`. Other stages take any mode.
Diagnostics checkDrawMode(const StageInterface& stage, std::string_view mode, const Location& modeWhere);

/// Starts `main` by zeroing the stage's outputs. A geometry stage zeroes those that it never writes again for
/// each vertex. It goes before `withLoopGuard`.
StageSource withZeroedOutputs(StageSource source, const StageInterface& interface);

} // namespace gpulab
