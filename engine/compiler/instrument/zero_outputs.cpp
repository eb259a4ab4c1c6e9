#include "compiler/glsl/stage_interface.h"
#include "compiler/source/lexer.h"

namespace gpulab {
namespace {

/// The driver refuses an output with more components, so there is no use in unrolling it.
constexpr int beyondAnyDevice = 1024;

/// Statements that zero `path`, of type `typeName`. Arrays are unrolled, as ES wants of fragment outputs.
std::string zeroing(const std::string& path, const std::string& typeName, const InterfaceVariable& variable) {
    std::string code;
    if (const std::size_t open = typeName.find('['); open != std::string::npos) {
        const std::size_t close = typeName.find(']');
        const double size = parseNumber(typeName.substr(open + 1, close - open - 1)).value_or(0);
        for (int i = 0; i < size; ++i)
            code += zeroing(fmt::format("{}[{}]", path, i),
                            typeName.substr(0, open) + typeName.substr(close + 1), variable);
        return code;
    }
    for (const InterfaceVariable& member : variable.members)
        code += zeroing(path.empty() ? member.name : path + "." + member.name, member.typeName, member);
    return variable.members.empty() ? fmt::format("{} = {}(0); ", path, typeName) : code;
}

} // namespace

StageSource withZeroedOutputs(StageSource source, const StageInterface& interface) {
    std::string all;
    std::string unwritten;
    for (const InterfaceVariable& output : interface.outputs) {
        // To write these at all would change what becomes of a fragment.
        const bool steersFragment = source.stage == Stage::Fragment && output.builtIn;
        if (steersFragment || output.components > beyondAnyDevice)
            continue;
        const std::string code = zeroing(
            split(output.typeName, '[')[0] == "out" ? output.instance : output.name, output.typeName, output);
        all += code;
        if (!output.written)
            unwritten += code;
        else if (output.typeName == "out")
            for (const InterfaceVariable& member : output.members)
                if (!member.written)
                    unwritten += zeroing(output.instance + (output.instance.empty() ? "" : ".") + member.name,
                                         member.typeName, member);
    }
    // Without any use it is in no list, but a capture or the next stage reads it all the same.
    if ((source.stage == Stage::Vertex || source.stage == Stage::Geometry) &&
        !findNamed(interface.outputs, "gl_Position"))
        for (std::string* code : {&all, &unwritten})
            *code += "gl_Position = vec4(0); ";

    const Tokens tokens = tokenize(source.code.text);
    std::vector<Splice> splices;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        const std::size_t close =
            tokens[i] == "main" && tokens[i + 1] == "(" ? closingBracket(tokens, i + 1) : tokens.size();
        if (close + 1 < tokens.size() && tokens[close + 1] == "{")
            splices.push_back({tokens[close + 1].end(), 0, " gpulab_zero();"});
        else if (source.stage == Stage::Geometry && tokens[i] == "EmitVertex")
            splices.push_back({tokens[i].offset, tokens[i].text.size(), "gpulabEmit"});
    }
    source.code.text = applySplices(source.code.text, splices);
    // The bodies come last, where every output has been declared.
    insertDeclarations(source.code, "void gpulab_zero();\nvoid gpulabEmit();");
    source.code.append(fmt::format("void gpulab_zero() {{ {}}}", all));
    if (source.stage == Stage::Geometry)
        source.code.append(fmt::format("void gpulabEmit() {{ {}EmitVertex(); }}", unwritten));
    return source;
}

} // namespace gpulab
