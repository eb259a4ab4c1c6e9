#include "compiler/hlsl/emit/function_writer.h"

#include <utility>

namespace gpulab::hlsl::emit {

void FunctionWriter::step(std::string text, std::string guard) {
    if (!text.empty())
        steps_.push_back({std::move(text), std::move(guard)});
}

std::string FunctionWriter::temporary(const Type& type, const std::string& initial,
                                      const std::string& wanted) {
    std::string typeName = types_.name(type);
    std::string name = unit_.names.local(
        wanted.empty() ? fmt::format("t{}", temporaries_.size() + 1) : wanted, [&](const std::string& taken) {
            return temporaries_.contains(taken) || takenInScope_.contains(taken);
        });
    temporaries_.insert(name);
    steps_.push_back({initial, "", name, std::move(typeName)});
    return name;
}

std::string FunctionWriter::pin(const Type& type, const std::string& text, Hold hold) {
    if (hold == Hold::Once || text.empty() || temporaries_.contains(text))
        return text;
    // A signed index is as cheap as an unsigned one.
    const bool cast = text.starts_with("uint(") && text.ends_with(')');
    const std::string inner = cast ? text.substr(5, text.size() - 6) : text;
    return isAtom(inner) && (hold == Hold::Repeated || isDigit(inner[0])) ? text : temporary(type, text);
}

std::string FunctionWriter::enclose(const std::function<std::string()>& make) {
    std::vector<Step> outer = std::exchange(steps_, {});
    const std::string text = make();
    Names pieces;
    for (const Step& inner : steps_) {
        if (!inner.temporary.empty())
            outer.push_back({"", "", inner.temporary, inner.typeName});
        if (inner.text.empty())
            continue;
        pieces.push_back(!inner.temporary.empty() ? fmt::format("{} = {}", inner.temporary, inner.text)
                         : inner.guard.empty()    ? inner.text
                                                  : fmt::format("{} && ({}, true)", inner.guard, inner.text));
    }
    steps_ = std::move(outer);
    if (!text.empty())
        pieces.push_back(text);
    return pieces.size() > 1 ? callText("", pieces) : join(pieces, "");
}

Names FunctionWriter::values(const Operands& operands, std::size_t first) {
    // An operand with effects must come after all that precede it, and before all that follow.
    std::size_t lastVarying = 0;
    std::size_t pinned = 0;
    for (std::size_t i = first; i < operands.size(); ++i)
        if (operands[i].kind != Expression::Kind::Constant)
            lastVarying = i;
    for (std::size_t i = first; i < operands.size() && lastVarying > first; ++i)
        if (unit_.effects.in(operands[i]))
            pinned = std::min(i + 1, lastVarying);

    Names texts;
    for (std::size_t i = first; i < operands.size(); ++i) {
        const bool early = i < pinned && operands[i].kind != Expression::Kind::Constant;
        texts.push_back(pin(*operands[i].type, value(operands[i]), early ? Hold::Frozen : Hold::Once));
    }
    return texts;
}

} // namespace gpulab::hlsl::emit
