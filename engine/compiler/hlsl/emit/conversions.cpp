#include "compiler/hlsl/emit/function_writer.h"

namespace gpulab::hlsl::emit {
namespace {

bool isVectorOrScalar(const Type& type) {
    return type.kind == Type::Kind::Scalar || type.kind == Type::Kind::Vector;
}

} // namespace

std::string FunctionWriter::convert(const Type& from, const Type& to, const std::string& text) {
    if (sameType(from, to))
        return text;
    if (from.isNumeric() && to.isNumeric()) {
        types_.name(to); // For its extension.
        return library_.convert(from, to, tight(text));
    }
    std::vector<ScalarText> scalars;
    flatten(from, pin(from, text), scalars);
    return regroup(to, scalars);
}

void FunctionWriter::flatten(const Type& type, const std::string& text, std::vector<ScalarText>& scalars) {
    if (type.kind == Type::Kind::Scalar || type.isResource())
        scalars.push_back({type.isResource() ? Base::Uint : type.base, text});
    for (std::size_t i = 0; i < partCount(type); ++i)
        flatten(types_.partType(type, i), text + types_.selector(type, i), scalars);
}

std::string FunctionWriter::regroup(const Type& type, const std::vector<ScalarText>& scalars) {
    std::size_t used = 0;
    return types_.fromScalars(type, [&](Base base) {
        // A lone scalar fills the whole type.
        const ScalarText& scalar = scalars.at(scalars.size() == 1 ? 0 : used++);
        return convert(types_.vector(scalar.base), types_.vector(base), scalar.text);
    });
}

std::string FunctionWriter::construct(const Expression& expression) {
    const Type& type = *expression.type;
    const Operands& operands = expression.operands;
    Names texts = values(operands);
    if (operands.size() == 1 && sameType(*operands[0].type, type))
        return texts[0];

    const bool ofVectors = type.kind == Type::Kind::Vector &&
                           std::all_of(operands.begin(), operands.end(), [](const Expression& operand) {
                               return isVectorOrScalar(*operand.type);
                           });
    bool partByPart = operands.size() == partCount(type);
    for (std::size_t i = 0; partByPart && i < operands.size(); ++i) {
        const Type& from = *operands[i].type;
        const Type& to = types_.partType(type, i);
        partByPart = sameType(from, to) ||
                     (isVectorOrScalar(from) && isVectorOrScalar(to) && from.columns == to.columns);
    }
    if (ofVectors || partByPart) {
        for (std::size_t i = 0; i < operands.size(); ++i) {
            const Type& from = *operands[i].type;
            texts[i] =
                convert(from, ofVectors ? types_.vector(type.base, from.columns) : types_.partType(type, i),
                        texts[i]);
        }
        return types_.assemble(type, texts);
    }

    std::vector<ScalarText> scalars;
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const Type& from = *operands[i].type;
        flatten(from, from.kind == Type::Kind::Scalar ? texts[i] : pin(from, texts[i]), scalars);
    }
    return regroup(type, scalars);
}

} // namespace gpulab::hlsl::emit
