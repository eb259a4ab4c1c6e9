#pragma once

#include "base/text.h"

#include <deque>

/// glslang's syntax tree, read from the text that it prints for `EShMsgAST`. The tree's own classes are in
/// headers that glslang stopped installing with version 14.
namespace gpulab {

struct DumpedType {
    std::string basic;           ///< `float`, `float16_t`, `sampler2D`, `structure`, `block`...
    int rows = 1;                ///< A vector's components.
    int columns = 0;             ///< Of a matrix.
    std::vector<int> dimensions; ///< Outermost first; 0 if it has no size.
    Names qualifiers;            ///< Those outside `layout`.
    std::string precision;
    int location = -1;
    int binding = -1;
    std::vector<DumpedType> members;
    std::string name; ///< A member's.

    bool isBlock() const { return basic == "block"; }
    bool isImage() const { return basic.find("image") != std::string::npos; }
    bool isSampler() const { return basic.find("sampler") != std::string::npos; }
    bool isInput() const;
    bool isOutput() const;
    bool isUniformOrBuffer() const { return has("uniform") || has("buffer"); }
    bool has(std::string_view qualifier) const { return contains(qualifiers, qualifier); }
    /// As GLSL spells one element, if it is neither a struct nor a block: `uvec3`, `mat2x3`.
    std::string spelling() const;
};

struct DumpedNode {
    int line = 0;
    std::string_view label;    ///< `'name'`, `Comma`, `Function Call: f(f1;`...
    std::string_view typeText; ///< Empty if it has no type.
    const DumpedNode* parent = nullptr;
    std::vector<const DumpedNode*> children;

    DumpedType type() const;
    /// A variable's name; else empty.
    std::string_view symbol() const;
    /// Which of its parent's children it is.
    std::size_t position() const;
};

/// It points into the text.
class TreeDump {
public:
    explicit TreeDump(std::string_view text);
    TreeDump(const TreeDump&) = delete;

    /// Parents come before their children.
    const std::deque<DumpedNode>& nodes() const { return nodes_; }
    /// The rest of the line before the tree that starts so, as with `max_vertices = `; else empty.
    std::string_view setting(std::string_view start) const;

private:
    std::deque<DumpedNode> nodes_;
    std::vector<std::string_view> settings_;
};

} // namespace gpulab
