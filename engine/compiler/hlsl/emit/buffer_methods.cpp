#include "compiler/hlsl/emit/function_writer.h"
#include "compiler/hlsl/packing.h"

namespace gpulab::hlsl::emit {

Lvalue FunctionWriter::rawPlace(const Variable& buffer, const Type& type, const std::string& address,
                                const Location& where) {
    const WordMemory& memory =
        holds16Bits(type) ? unit_.resources.halves(buffer) : unit_.resources.buffer(buffer).memory;
    return {.kind = Lvalue::Kind::Words,
            .type = &type,
            .text = fmt::format("{} / {}u", tight(address), memory.wordBytes),
            .resource = &buffer,
            .shared = true,
            .memory = &memory,
            .layout = layoutOf(type, Packing::Tight, where)};
}

std::string FunctionWriter::counterMethod(const Expression& expression) {
    const std::string& name = expression.name;
    const Variable& buffer = resource(expression.operands[0]);
    const bool adds = name == "Append" || name == "IncrementCounter";
    const std::string appended =
        name == "Append" ? pin(*buffer.type->element, value(expression.operands[1]), Hold::Frozen) : "";
    const std::string& counter = unit_.resources.counter(buffer, !adds);
    std::string at =
        temporary(types_.vector(Base::Uint), adds ? callText("atomicAdd", {counter, "1u"})
                                                  : callText("atomicAdd", {counter, "~0u"}) + " - 1u");
    if (name.ends_with("Counter"))
        return at;
    if (!adds)
        return load(bufferElement(buffer, at));
    store(bufferElement(buffer, at), appended);
    return "";
}

std::string FunctionWriter::bufferMethod(const Expression& expression) {
    const Operands& operands = expression.operands;
    const std::string& name = expression.name;
    const bool raw = operands[0].type->object == Object::ByteAddressBuffer;
    if (name == "Load" && !raw)
        return load(lvalueOf(expression, Hold::Once));

    if (isOneOf(name, {"Append", "Consume", "IncrementCounter", "DecrementCounter"}))
        return counterMethod(expression);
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
