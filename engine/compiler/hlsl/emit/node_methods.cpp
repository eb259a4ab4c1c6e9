#include "compiler/hlsl/emit/function_writer.h"

namespace gpulab::hlsl::emit {

Lvalue FunctionWriter::record(const Expression& expression, Hold hold) {
    const Operands& operands = expression.operands;
    unit_.node("a record", expression.where);
    const bool isInput = !hasValue(*operands[0].type);
    Names arguments = values(operands);
    if (arguments.size() == 1)
        arguments.emplace_back("0u");
    if (isInput)
        arguments.erase(arguments.begin());
    arguments.push_back(unit_.site(expression.where));
    const std::string address = callText(isInput ? "gpulab_input_at" : "gpulab_output_at", arguments);
    return {.kind = Lvalue::Kind::Words,
            .type = expression.type,
            .text =
                pin(types_.vector(Base::Uint), address, unit_.effects.in(expression) ? Hold::Frozen : hold),
            .shared = true,
            .memory = isInput ? &unit_.inputs : &unit_.outputs,
            .layout = unit_.recordLayout(*expression.type, expression.where)};
}

std::string FunctionWriter::nodeMethod(const Expression& expression) {
    const Operands& operands = expression.operands;
    const std::string& name = expression.name;
    unit_.node(toString(*operands[0].type), expression.where);
    if (name == "Get")
        return load(record(expression, Hold::Once));
    if (name == "OutputComplete") {
        // It nulls the handle, so that must be a variable.
        const Lvalue handle = lvalueOf(operands[0], Hold::Repeated);
        step(callText("gpulab_complete", {handle.text, unit_.site(expression.where)}));
        return "";
    }

    Names arguments = values(operands);
    if (expression.kind == Expression::Kind::Index)
        return fmt::format("uvec2({}.x, {})", tight(arguments[0]), arguments[1]);
    if (name == "Count")
        return "gpulab_input_count()";
    if (name == "IsValid")
        return callText("gpulab_is_valid", arguments);
    if (name == "FinishedCrossGroupSharing") {
        unit_.synchronises = true;
        return callText("gpulab_finished_sharing", {unit_.site(expression.where)});
    }

    const bool byGroup = name.find("Group") != std::string::npos;
    const bool allocates = name.ends_with("NodeOutputRecords");
    unit_.synchronises |= allocates && byGroup && unit_.hasGroup();
    arguments.push_back(unit_.site(expression.where));
    return callText(
        fmt::format("gpulab_{}_{}", byGroup ? "group" : "thread", allocates ? "records" : "increment"),
        arguments);
}

} // namespace gpulab::hlsl::emit
