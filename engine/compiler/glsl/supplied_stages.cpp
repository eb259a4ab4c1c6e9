#include "compiler/glsl/supplied_stages.h"

#include "compiler/source/lexer.h"

namespace gpulab {

StageSource coveringVertexStage(const StageSource& fragment) {
    const Tokens tokens = tokenize(fragment.code.text);
    std::string outputs;
    std::string assignments;
    std::size_t statement = 0;
    for (std::size_t i = 2; i < tokens.size(); ++i) {
        if (tokens[i].directive != 0 || tokens[i] == "}")
            statement = i + 1;
        if (tokens[i] != ";")
            continue;
        std::string declaration;
        bool isInput = false;
        for (std::size_t j = statement; j < i && tokens[i - 2] == "vec2"; ++j) {
            isInput |= tokens[j] == "in";
            declaration.append(tokens[j] == "in" ? "out" : tokens[j].text).append(" ");
        }
        if (isInput && !contains(declaration, '{')) {
            outputs += declaration + ";\n";
            assignments += fmt::format("{} = gpulab_corner;\n", tokens[i - 1].text);
        }
        statement = i + 1;
    }
    StageSource vertex{.stage = Stage::Vertex, .code = {.file = fragment.code.file}, .es = fragment.es};
    vertex.code.append(fragment.code.text.substr(0, fragment.code.text.find('\n')));
    vertex.code.append(
        outputs + "void main() {\nvec2 gpulab_corner = vec2(gl_VertexID & 2, (gl_VertexID & 1) * 2);\n" +
        assignments + "gl_Position = vec4(gpulab_corner * vec2(2, -2) + vec2(-1, 1), 0, 1);\n}");
    return vertex;
}

StageSource emptyFragmentStage(const StageSource& before) {
    StageSource fragment{.stage = Stage::Fragment, .code = {.file = before.code.file}, .es = true};
    fragment.code.append(before.code.text.substr(0, before.code.text.find('\n')));
    fragment.code.append("void main() {}");
    return fragment;
}

} // namespace gpulab
