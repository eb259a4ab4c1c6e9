#include "compiler/glsl/tree_dump.h"

#include <charconv>
#include <utility>

namespace gpulab {
namespace {

int leadingNumber(std::string_view text) {
    int number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

bool isBasicType(std::string_view word) {
    const auto holds = [&](std::string_view part) { return word.find(part) != std::string_view::npos; };
    return isOneOf(word,
                   {"void", "bool", "int", "uint", "float", "double", "atomic_uint", "block", "structure"}) ||
           word.ends_with("_t") || holds("sampler") || holds("image") || holds("texture");
}

/// Reads `layout( location=3) flat in 3-element array of highp 2-component vector of int`. A member's type
/// is followed by its name.
class DumpedTypeReader {
public:
    explicit DumpedTypeReader(std::string_view text) : rest_(text) {}

    DumpedType read() {
        DumpedType type;
        std::string_view before;
        while (!rest_.empty() && rest_[0] != ',' && rest_[0] != '}') {
            if (skip('(')) {
                readLayout(type);
            } else if (skip('{')) {
                do
                    type.members.push_back(read());
                while (skip(','));
                skip('}');
            } else if (!skip(' ')) {
                const std::string_view word = takeUpTo(" ({},");
                addWord(type, word, std::exchange(before, word));
            }
        }
        return type;
    }

private:
    bool skip(char c) {
        const bool found = rest_.starts_with(c);
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    std::string_view takeUpTo(std::string_view ends) {
        const std::string_view taken = rest_.substr(0, rest_.find_first_of(ends));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void readLayout(DumpedType& type) {
        const std::string_view layout = takeUpTo(")");
        skip(')');
        for (const auto& [key, value] :
             {std::pair<std::string_view, int*>{" location=", &type.location}, {" binding=", &type.binding}})
            if (const std::size_t at = layout.find(key); at != std::string_view::npos)
                *value = leadingNumber(layout.substr(at + key.size()));
    }

    static void addWord(DumpedType& type, std::string_view word, std::string_view before) {
        if (!type.basic.empty()) {
            type.name = word;
        } else if (word.ends_with("-element") || word == "runtime-sized") {
            // The number after `unsized` is how many elements the code has used.
            type.dimensions.push_back(before == "unsized" ? 0 : leadingNumber(word));
        } else if (word.ends_with("-component")) {
            type.rows = leadingNumber(word);
        } else if (word == "matrix") {
            type.columns = leadingNumber(before);
            type.rows = leadingNumber(before.substr(before.find('X') + 1));
        } else if (isOneOf(word, {"lowp", "mediump", "highp"})) {
            type.precision = word;
        } else if (isBasicType(word)) {
            type.basic = word;
        } else {
            type.qualifiers.emplace_back(word);
        }
    }

    std::string_view rest_;
};

} // namespace

// The oldest built-ins have storage classes of their own.
bool DumpedType::isInput() const {
    return std::ranges::any_of(qualifiers, [](const std::string& word) {
        return isOneOf(
            word, {"in", "gl_VertexId", "gl_InstanceId", "gl_FragCoord", "gl_FrontFacing", "gl_PointCoord"});
    });
}

bool DumpedType::isOutput() const {
    return std::ranges::any_of(qualifiers, [](const std::string& word) {
        return isOneOf(word, {"out", "gl_Position", "gl_PointSize", "gl_ClipVertex", "fragColor",
                              "gl_FragDepth", "gl_FragStencilRefARB"});
    });
}

std::string DumpedType::spelling() const {
    if (rows == 1 && columns == 0)
        return basic;
    // `uint` gives `uvec3`, and `float16_t` gives `f16vec3`.
    std::string prefix = basic == "float" ? "" : basic.substr(0, 1);
    std::copy_if(basic.begin(), basic.end(), std::back_inserter(prefix), isDigit);
    if (columns == 0)
        return fmt::format("{}vec{}", prefix, rows);
    return fmt::format("{}mat{}{}", prefix, columns, columns == rows ? "" : fmt::format("x{}", rows));
}

DumpedType DumpedNode::type() const {
    return DumpedTypeReader(typeText).read();
}

std::string_view DumpedNode::symbol() const {
    return label.size() > 2 && label[0] == '\'' ? label.substr(1, label.size() - 2) : "";
}

std::size_t DumpedNode::position() const {
    return parent ? std::ranges::find(parent->children, this) - parent->children.begin() : 0;
}

// A node is `FILE:LINE`, or `FILE:? ` if it has no line, then two spaces a level, then `label (type)`.
TreeDump::TreeDump(std::string_view text) {
    std::vector<DumpedNode*> path;
    while (!text.empty()) {
        std::string_view row = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(row.size() + 1, text.size()));
        const std::size_t colon = row.find(':');
        const std::size_t indent = row.find(' ');
        const std::size_t label = row.find_first_not_of(' ', indent);
        if (label == std::string_view::npos || colon > indent || !isDigit(row[colon - (colon > 0)])) {
            settings_.push_back(row);
            continue;
        }
        DumpedNode& node = nodes_.emplace_back();
        node.line = leadingNumber(row.substr(colon + 1));
        row.remove_prefix(label);
        const std::size_t open = row.find(" (");
        node.label = trim(row.substr(0, open));
        if (open != std::string_view::npos)
            node.typeText = row.substr(open + 2, row.rfind(')') - open - 2);
        path.resize(std::min((label - indent) / 2, path.size()));
        if (!path.empty()) {
            node.parent = path.back();
            path.back()->children.push_back(&node);
        }
        path.push_back(&node);
    }
}

std::string_view TreeDump::setting(std::string_view start) const {
    for (const std::string_view row : settings_)
        if (row.starts_with(start))
            return row.substr(start.size());
    return {};
}

} // namespace gpulab
