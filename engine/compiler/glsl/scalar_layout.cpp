#include "compiler/glsl/scalar_layout.h"

#include "base/text.h"
#include "compiler/source/lexer.h"

#include <spirv.h>

#include <map>
#include <span>

namespace gpulab {
namespace {

constexpr std::string_view markForGlslang = "std140/*scalar*/";

Names scalarBlocksIn(const std::string& code) {
    const Tokens tokens = tokenize(code, true);
    Names names;
    bool byDefault = false;
    bool isScalar = false;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        if (isOneOf(tokens[i].text, {"std140", "std430"}))
            isScalar = tokens[i + 1] == "/*scalar*/";
        if (tokens[i] == "buffer" && tokens[i + 1] == ";")
            byDefault = isScalar;
        if (tokens[i + 1] == "{" && isScalar)
            names.emplace_back(tokens[i].text);
        if (tokens[i] == ";" || tokens[i] == "{")
            isScalar = byDefault;
    }
    return names;
}

class Relayout {
public:
    explicit Relayout(std::vector<std::uint32_t>& spirv) {
        for (std::size_t at = 5; at < spirv.size(); at += spirv[at] >> SpvWordCountShift) {
            const std::span words(&spirv[at], spirv[at] >> SpvWordCountShift);
            const auto op = static_cast<SpvOp>(words[0] & SpvOpCodeMask);
            if (op == SpvOpName)
                names_[words[1]] = reinterpret_cast<const char*>(&words[2]);
            else if (op == SpvOpDecorate)
                decorations_[{words[1], whole, words[2]}] = &words.back();
            else if (op == SpvOpMemberDecorate)
                decorations_[{words[1], words[2], words[3]}] = &words.back();
            else if (op == SpvOpConstant)
                definitions_[words[2]] = words;
            else if (op >= SpvOpTypeVoid && op <= SpvOpTypeStruct)
                definitions_[words[1]] = words;
        }
    }

    bool run(const Names& blocks) {
        bool differs = false;
        for (const auto& [id, name] : names_) {
            if (!contains(blocks, name) || !decorations_.contains({id, whole, SpvDecorationBlock}))
                continue;
            for (const bool isScalar : {false, true}) {
                isScalar_ = isScalar;
                changed_ = false;
                place(id, 0, 0);
            }
            differs |= changed_;
        }
        return differs;
    }

private:
    static constexpr std::uint32_t whole = UINT32_MAX;
    struct Extent {
        std::uint32_t size;
        std::uint32_t alignment;

        std::uint32_t stride() const { return (size + alignment - 1) / alignment * alignment; }
    };

    void decorate(std::uint32_t id, std::uint32_t member, SpvDecoration kind, std::uint32_t value) {
        if (const auto found = decorations_.find({id, member, kind}); found != decorations_.end())
            changed_ |= std::exchange(*found->second, value) != value;
    }

    Extent vectorOf(std::uint32_t component, std::uint32_t count) const {
        const std::span<std::uint32_t> type = definitions_.at(component);
        const std::uint32_t size = type.size() > 2 ? type[2] / 8 : 4;
        return {size * count, isScalar_ ? size : size * (count == 3 ? 4 : count)};
    }

    /// A matrix has its stride at the struct's member that holds it.
    Extent place(std::uint32_t id, std::uint32_t owner, std::uint32_t member) {
        const std::span<std::uint32_t> type = definitions_.at(id);
        switch (type[0] & SpvOpCodeMask) {
        case SpvOpTypeVector: return vectorOf(type[2], type[3]);
        case SpvOpTypeMatrix: {
            const std::span<std::uint32_t> column = definitions_.at(type[2]);
            const bool byRows = decorations_.contains({owner, member, SpvDecorationRowMajor});
            const Extent line = vectorOf(column[2], byRows ? type[3] : column[3]);
            decorate(owner, member, SpvDecorationMatrixStride, line.stride());
            return {line.stride() * (byRows ? column[3] : type[3]), line.alignment};
        }
        case SpvOpTypeArray:
        case SpvOpTypeRuntimeArray: {
            const Extent element = place(type[2], owner, member);
            decorate(id, whole, SpvDecorationArrayStride, element.stride());
            return {type.size() > 3 ? element.stride() * definitions_.at(type[3])[3] : 0, element.alignment};
        }
        case SpvOpTypeStruct: {
            Extent all{0, 1};
            for (std::uint32_t i = 0; i + 2 < type.size(); ++i) {
                const Extent part = place(type[i + 2], id, i);
                const std::uint32_t offset = Extent{all.size, part.alignment}.stride();
                decorate(id, i, SpvDecorationOffset, offset);
                all = {offset + part.size, std::max(all.alignment, part.alignment)};
            }
            return {all.stride(), all.alignment};
        }
        default: return vectorOf(id, 1);
        }
    }

    std::map<std::uint32_t, std::string> names_;
    std::map<std::uint32_t, std::span<std::uint32_t>> definitions_;
    std::map<std::array<std::uint32_t, 3>, std::uint32_t*> decorations_; ///< By target, member and kind.
    bool isScalar_ = false;
    bool changed_ = false;
};

} // namespace

std::string withScalarAsStd140(const std::string& code) {
    return replaceAll(code, scalarLayoutMark, markForGlslang);
}

bool applyScalarLayout(std::vector<std::uint32_t>& spirv, const std::string& code) {
    return code.find(markForGlslang) != std::string::npos && Relayout(spirv).run(scalarBlocksIn(code));
}

} // namespace gpulab
