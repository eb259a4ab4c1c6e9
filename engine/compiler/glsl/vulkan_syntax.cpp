#include "compiler/glsl/vulkan_syntax.h"

#include "compiler/source/lexer.h"

namespace gpulab {

void dropVulkanSyntax(MappedSource& code) {
    const Tokens tokens = tokenize(code.text);
    const auto blank = [&](std::size_t first, std::size_t last) {
        for (std::size_t i = first; i <= last && i < tokens.size(); ++i)
            std::fill_n(&code.text[tokens[i].offset], tokens[i].text.size(), ' ');
    };
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (directiveAt(tokens, i) == "extension" &&
            tokens[i + 2].text.starts_with("GL_EXT_control_flow_attributes"))
            blank(i, i + 4);
        if (tokens[i] == "[" && tokens[i + 1] == "[")
            blank(i, closingBracket(tokens, i));
        const std::size_t close =
            tokens[i] == "layout" && tokens[i + 1] == "(" ? closingBracket(tokens, i + 1) : 0;
        for (std::size_t name = i + 2; name + 2 < close && close < tokens.size(); ++name) {
            if (!isOneOf(tokens[name].text, {"set", "constant_id"}) || tokens[name + 1] != "=")
                continue;
            std::size_t end = name + 2;
            while (end < close && tokens[end] != ",")
                end = (tokens[end] == "(" ? closingBracket(tokens, end) : end) + 1;
            // With it goes a comma, or the whole qualifier if that leaves nothing.
            if (name > i + 2)
                blank(name - 1, end - 1);
            else
                blank(end == close ? i : name, end);
        }
    }
}

} // namespace gpulab
