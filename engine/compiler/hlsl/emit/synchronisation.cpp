#include "compiler/hlsl/builtins.h"
#include "compiler/hlsl/emit/function_writer.h"

namespace gpulab::hlsl::emit {
namespace {

/// The ending of GLSL's name for the operation.
std::string operationOf(std::string_view name) {
    name.remove_prefix(std::string_view("Interlocked").size());
    for (const char* operation : {"Add", "And", "Or", "Xor", "Min", "Max", "Exchange"})
        if (name.starts_with(operation))
            return operation;
    return "CompSwap";
}

std::uint32_t flagsOf(const Expression& operand) {
    if (operand.kind != Expression::Kind::Constant)
        failKernel(operand.where, "the flags of a Barrier must be known at compile time");
    return static_cast<std::uint32_t>(operand.value[0].integer);
}

struct Fence {
    bool groupShared = false;
    bool resources = false; ///< Buffers, images and records.
    bool wholeDevice = false;
    bool waits = false;
};

Fence fenceOf(const Expression& call) {
    using namespace barrier_flags;
    const std::string& name = call.name;
    if (name != "Barrier")
        return {!name.starts_with("Device"), !name.starts_with("Group"), !name.starts_with("Group"),
                name.ends_with("WithGroupSync")};
    const std::uint32_t semantics = flagsOf(call.operands[1]);
    Fence fence{.wholeDevice = (semantics & deviceScope) != 0, .waits = (semantics & groupSync) != 0};
    if (call.operands[0].type->kind == Type::Kind::Object) {
        fence.resources = true;
    } else {
        const std::uint32_t memory = flagsOf(call.operands[0]);
        fence.groupShared = (memory & groupSharedMemory) != 0;
        fence.resources = (memory & (uavMemory | nodeInputMemory | nodeOutputMemory)) != 0;
    }
    return fence;
}

} // namespace

void FunctionWriter::atomic(const Expression& expression, const Lvalue& target, std::size_t first) {
    const Operands& operands = expression.operands;
    const std::string& name = expression.name;
    const Type& type = *target.type;
    const std::string operation = operationOf(name);
    if (!target.shared)
        failKernel(
            expression.where,
            fmt::format("{} needs groupshared memory, a record, or an element of an RW buffer or a scalar "
                        "RW texture; a parameter that stands for one is not supported",
                        name));
    if (holds16Bits(type))
        failKernel(expression.where, fmt::format("{} needs an integer of 32 or 64 bits", name));
    if (isInteger64(type.base) && target.kind == Lvalue::Kind::Words && !target.resource)
        failKernel(expression.where,
                   fmt::format("{} on a 64-bit integer in a record is not supported", name));
    if (isInteger64(type.base))
        library_.require("GL_EXT_shader_atomic_int64");
    const bool inWords = target.kind == Lvalue::Kind::Words;
    const bool inImage = target.kind == Lvalue::Kind::Texel;
    if (type.base == Base::Float && !inWords && !inImage && operation == "Exchange")
        library_.require("GL_EXT_shader_atomic_float");
    else if (type.base == Base::Float && !inWords && !(inImage && operation == "Exchange"))
        failKernel(expression.where,
                   fmt::format("{} on a float is not supported in this kind of memory; use a "
                               "uint and asuint, or an RWByteAddressBuffer",
                               name));

    // Only the order of two words depends on their sign.
    const bool keepsType =
        isInteger64(type.base) || (type.base == Base::Int && (operation == "Min" || operation == "Max"));
    const bool asWord = inWords && !keepsType;
    const Base base = keepsType ? type.base : Base::Uint;
    Names arguments{target.text};
    if (inImage) {
        arguments.insert(arguments.begin(), unit_.resources.texture(*target.resource).name);
    } else if (inWords) {
        const std::size_t words = target.layout.size / target.memory->wordBytes;
        const std::string at = plus(target.text, target.offset);
        arguments[0] = fmt::format(
            "{}[{}]",
            base == Base::Uint && words == 1 ? target.memory->array
            : target.resource ? unit_.resources.alias(*target.resource, types_.name(types_.vector(base)))
                              : target.memory->signedArray,
            words == 1 ? at : fmt::format("({}) / {}u", at, words));
    }
    const std::size_t end = first + (operation == "CompSwap" ? 2 : 1);
    const bool ordered = std::any_of(operands.begin() + static_cast<std::ptrdiff_t>(first), operands.end(),
                                     [&](const Expression& operand) { return unit_.effects.in(operand); });
    for (std::size_t i = first; i < end; ++i) {
        const std::string text = pin(type, convert(*operands[i].type, type, value(operands[i])),
                                     ordered ? Hold::Frozen : Hold::Once);
        arguments.push_back(asWord ? toWord(type.base, text) : text);
    }
    noteAccess(target, {true, true, true});

    std::string text = callText((inImage ? "imageAtomic" : "atomic") + operation, arguments);
    if (operands.size() == end) {
        step(text, target.guard);
        return;
    }
    if (asWord)
        text = fromWord(type.base, text);
    if (!target.guard.empty())
        text = fmt::format("{} ? {} : {}", target.guard, text, types_.constant(type));
    const Expression& original = operands[end];
    storeTo(original, type, original.kind == Expression::Kind::Variable ? text : temporary(type, text));
}

void FunctionWriter::barrier(const Expression& expression) {
    const Fence fence = fenceOf(expression);
    const bool waits = fence.waits && unit_.hasGroup();
    unit_.synchronises |= waits;
    // GLSL's own barriers order more than HLSL's, which would hide a race from the simulator.
    if (!unit_.library.guards() && !fence.groupShared) {
        unit_.library.require("GL_KHR_memory_scope_semantics");
        if (fence.resources)
            step(fmt::format("memoryBarrier({}, gl_StorageSemanticsBuffer | gl_StorageSemanticsImage, "
                             "gl_SemanticsAcquireRelease)",
                             fence.wholeDevice ? "gl_ScopeDevice" : "gl_ScopeWorkgroup"));
        if (waits)
            step("controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsNone, "
                 "gl_SemanticsRelaxed)");
        return;
    }
    if (fence.resources)
        step(fence.wholeDevice ? "memoryBarrier()" : "groupMemoryBarrier()");
    else if (fence.groupShared)
        step("memoryBarrierShared()");
    if (waits)
        step("barrier()");
}

} // namespace gpulab::hlsl::emit
