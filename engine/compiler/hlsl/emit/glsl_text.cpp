#include "compiler/hlsl/emit/glsl_text.h"

namespace gpulab::hlsl::emit {

std::string tight(const std::string& text) {
    int depth = 0;
    for (const char c : text)
        if (c == '(' || c == '[')
            ++depth;
        else if (c == ')' || c == ']')
            --depth;
        else if (depth == 0 && c != '.' && !isIdentifierChar(c))
            return "(" + text + ")";
    return text;
}

std::string callText(const std::string& function, const Names& arguments) {
    return fmt::format("{}({})", function, join(arguments, ", "));
}

bool isAtom(std::string_view text) {
    return std::all_of(text.begin(), text.end(), [](char c) { return isIdentifierChar(c) || c == '.'; });
}

std::string plus(const std::string& base, std::size_t offset) {
    if (base.empty())
        return fmt::format("{}u", offset);
    return offset == 0 ? base : fmt::format("{} + {}u", base, offset);
}

std::string swizzleText(const std::vector<int>& components) {
    std::string text = ".";
    for (const int component : components)
        text += "xyzw"[component];
    return text;
}

std::string firstComponents(int count) {
    return count == 4 ? "" : std::string(".xyz", static_cast<std::size_t>(count) + 1);
}

} // namespace gpulab::hlsl::emit
