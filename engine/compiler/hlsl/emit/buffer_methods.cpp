#include "compiler/hlsl/emit/function_writer.h"
#include "compiler/hlsl/packing.h"

namespace gpulab::hlsl::emit {

Lvalue FunctionWriter::rawPlace(const Variable& buffer, const Type& type, const std::string& address,
                                const Location& where) {
    return {.kind = Lvalue::Kind::Words,
            .type = &type,
            .text = tight(address) + " / 4u",
            .resource = &buffer,
            .shared = true,
            .memory = &unit_.resources.buffer(buffer).memory,
            .layout = layoutOf(type, Packing::Tight, where)};
}

std::string FunctionWriter::bufferMethod(const Expression& expression) {
    const Operands& operands = expression.operands;
    const std::string& name = expression.name;
    const bool raw = operands[0].type->object == Object::ByteAddressBuffer;
    if (name == "Load" && !raw)
        return load(lvalueOf(expression, Hold::Once));

    const Variable& buffer = resource(operands[0]);
    if (name == "GetDimensions") {
        const Type& count = types_.vector(Base::Uint);
        storeTo(operands[1], count, unit_.resources.length(buffer) + (raw ? " * 4u" : ""));
        if (operands.size() > 2)
            storeTo(operands[2], count, plus("", unit_.resources.buffer(buffer).element.size));
    } else if (name.starts_with("Load")) {
        return load(rawPlace(buffer, *expression.type, index(operands[1], Hold::Once), expression.where));
    } else if (name.starts_with("Store")) {
        const Names texts = values(operands, 1);
        store(rawPlace(buffer, *operands[2].type, texts[0], expression.where), texts[1]);
    } else {
        Lvalue target =
            rawPlace(buffer, *operands[2].type, index(operands[1], Hold::Frozen), expression.where);
        if (unit_.library.guards())
            target.guard = fmt::format("{} < {}", target.text, unit_.resources.length(buffer));
        atomic(expression, target, 2);
    }
    return "";
}

} // namespace gpulab::hlsl::emit
