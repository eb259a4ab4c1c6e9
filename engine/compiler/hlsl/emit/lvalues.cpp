#include "compiler/hlsl/emit/function_writer.h"

namespace gpulab::hlsl::emit {
namespace {

using Kind = Expression::Kind;

void addGuard(Lvalue& lvalue, const std::string& condition) {
    lvalue.guard += (lvalue.guard.empty() ? "" : " && ") + condition;
}

/// Adds `index` times `words` to the address.
void advance(Lvalue& lvalue, const std::string& index, std::size_t words) {
    const std::string distance = words == 1 ? tight(index) : fmt::format("{} * {}u", tight(index), words);
    lvalue.text = lvalue.text.empty() ? distance : fmt::format("{} + {}", lvalue.text, distance);
}

/// The global, or the part of one, that a path of members and constant indices leads to.
const Variable* globalAt(const Expression& path) {
    if (path.kind == Kind::Variable)
        return path.variable;
    const bool isFixed =
        path.kind == Kind::Member || (path.kind == Kind::Index && path.operands[1].kind == Kind::Constant);
    const Variable* whole = isFixed ? globalAt(path.operands[0]) : nullptr;
    if (!whole || whole->parts.empty())
        return nullptr;
    return whole->parts.at(path.kind == Kind::Member ? path.indices[0] : path.operands[1].value[0].integer);
}

} // namespace

std::string FunctionWriter::index(const Expression& expression, Hold hold) {
    const Type& type = types_.vector(Base::Uint);
    return pin(type, convert(*expression.type, type, value(expression)),
               unit_.effects.in(expression) ? Hold::Frozen : hold);
}

Lvalue FunctionWriter::lvalueOf(const Expression& expression, Hold hold) {
    const Operands& operands = expression.operands;
    // Going by way of the whole would bring in all its other parts.
    if (const Variable* variable = globalAt(expression))
        return variablePlace(*variable, expression.where);
    switch (expression.kind) {
    case Kind::Bits:
        return {.kind = Lvalue::Kind::Bits,
                .type = expression.type,
                .offset = static_cast<std::size_t>(expression.value[0].integer),
                .bitCount = static_cast<std::size_t>(expression.value[1].integer),
                .original = std::make_shared<Lvalue>(lvalueOf(operands[0], std::max(hold, Hold::Repeated)))};
    case Kind::Member: {
        const auto member = static_cast<std::size_t>(expression.indices[0]);
        const Variable* whole = globalAt(operands[0]);
        return whole && whole->storage == Variable::Storage::ConstantBuffer
                   ? unit_.resources.constant(*whole, member)
                   : part(lvalueOf(operands[0], hold), member);
    }
    case Kind::Swizzle: return swizzle(expression, hold);
    case Kind::Index:
        if (operands[0].type->kind != Type::Kind::Object)
            return element(expression, hold);
        switch (operands[0].type->object) {
        case Object::Buffer:
        case Object::StructuredBuffer: return bufferElement(expression, hold);
        case Object::Texture: return texel(expression, hold);
        case Object::NodeOutputArray: break;
        default: return record(expression, hold);
        }
        break;
    case Kind::Method:
        if (expression.name == "Get")
            return record(expression, hold);
        if (expression.name == "Load" && operands[0].type->object <= Object::StructuredBuffer)
            return bufferElement(expression, hold);
        break;
    default: break;
    }
    const Hold needed = unit_.effects.in(expression) ? Hold::Frozen : hold;
    return {.type = expression.type, .text = tight(pin(*expression.type, value(expression), needed))};
}

Lvalue FunctionWriter::variablePlace(const Variable& variable, const Location& where) {
    Lvalue found{.type = variable.type};
    if (const auto local = locals_.find(&variable); local != locals_.end()) {
        found.text = local->second;
    } else if (resources_.contains(&variable) || variable.number > 0) {
        found.text =
            fmt::format("{}u", variable.number > 0 ? variable.number : resources_[&variable]->number);
    } else if (!variable.parts.empty()) {
        found.kind = Lvalue::Kind::Scattered;
        for (const Variable* part : variable.parts)
            found.parts.push_back(variablePlace(*part, where));
    } else if (variable.storage == Variable::Storage::ConstantBuffer) {
        found.kind = Lvalue::Kind::Scattered;
        for (std::size_t i = 0; i < partCount(*variable.type); ++i)
            found.parts.push_back(unit_.resources.constant(variable, i));
    } else if (variable.storage > Variable::Storage::Parameter) {
        found.text = unit_.global(variable);
        found.shared = variable.storage == Variable::Storage::GroupShared;
    } else if (variable.initial && variable.initial->kind == Kind::Constant) {
        found.text = tight(value(*variable.initial));
    } else {
        failKernel(where, fmt::format("'{}' has no value yet; it cannot be used in its own "
                                      "initialiser, or in that of a static",
                                      variable.name));
    }
    return found;
}

Lvalue FunctionWriter::opened(Lvalue whole) {
    if (whole.kind == Lvalue::Kind::Named || whole.kind == Lvalue::Kind::Words)
        return whole;
    if (whole.kind == Lvalue::Kind::Texel)
        whole.text =
            pin(types_.vector(Base::Int, unit_.resources.texture(*whole.resource).dimensions), whole.text);
    const std::string copy = temporary(*whole.type, load(whole));
    return {.type = whole.type,
            .text = copy,
            .original = std::make_shared<Lvalue>(std::move(whole)),
            .copy = copy};
}

Lvalue FunctionWriter::part(Lvalue whole, std::size_t index) {
    if (whole.kind == Lvalue::Kind::Scattered)
        return whole.parts[index];
    if (whole.type->kind == Type::Kind::Scalar)
        return whole;
    whole = opened(std::move(whole));
    if (whole.kind == Lvalue::Kind::Named) {
        whole.text += types_.selector(*whole.type, index);
    } else {
        whole.offset += partOffset(whole.layout, index) / whole.memory->wordBytes;
        whole.layout = Layout(partLayout(whole.layout, index));
    }
    whole.type = &types_.partType(*whole.type, index);
    return whole;
}

Lvalue FunctionWriter::swizzle(const Expression& expression, Hold hold) {
    const Expression& operand = expression.operands[0];
    const Type& from = *operand.type;
    const std::vector<int>& indices = expression.indices;
    // Each component repeats the place, unless GLSL can swizzle it.
    const bool repeats = indices.size() > 1 && from.kind != Type::Kind::Vector;
    Lvalue whole = lvalueOf(operand, repeats ? std::max(hold, Hold::Repeated) : hold);
    if (whole.kind == Lvalue::Kind::Texel)
        whole = opened(std::move(whole));
    if (whole.kind == Lvalue::Kind::Named && from.kind == Type::Kind::Vector) {
        whole.text += swizzleText(indices);
        whole.type = expression.type;
        return whole;
    }
    if (whole.kind == Lvalue::Kind::Words && indices.size() > 1)
        whole.text = pin(types_.vector(Base::Uint), whole.text);

    Lvalue scattered{.kind = Lvalue::Kind::Scattered, .type = expression.type};
    for (const int at : indices)
        scattered.parts.push_back(from.kind == Type::Kind::Matrix
                                      ? part(part(whole, at / from.columns), at % from.columns)
                                      : part(whole, at));
    return indices.size() == 1 ? scattered.parts[0] : scattered;
}

Lvalue FunctionWriter::element(const Expression& expression, Hold hold) {
    const Expression& array = expression.operands[0];
    const Expression& at = expression.operands[1];
    Lvalue whole = lvalueOf(array, unit_.effects.in(at) ? Hold::Frozen : hold);
    if (array.type->kind == Type::Kind::Scalar) {
        discard(at);
        return whole;
    }
    const std::size_t count = partCount(*array.type);
    if (at.kind == Kind::Constant && isIntegral(at.type->base)) {
        if (static_cast<std::uint64_t>(at.value[0].integer) >= count)
            failKernel(at.where, fmt::format("the index {} lies outside a {}", at.value[0].integer,
                                             toString(*array.type)));
        return part(std::move(whole), static_cast<std::size_t>(at.value[0].integer));
    }

    whole = opened(std::move(whole));
    // A stray write to shared memory would damage other values, or crash a software renderer.
    const bool guarded = whole.shared;
    const std::string text = index(at, guarded ? std::max(hold, Hold::Repeated) : hold);
    // Among words, the simulator cannot tell where an inner array ends.
    if (guarded && (unit_.library.guards() || whole.kind != Lvalue::Kind::Named))
        addGuard(whole, fmt::format("{} < {}u", text, count));
    if (whole.kind == Lvalue::Kind::Named) {
        whole.text += fmt::format("[{}]", text);
    } else {
        advance(whole, text, whole.layout.stride / whole.memory->wordBytes);
        whole.layout = Layout(whole.layout.children[0]);
    }
    whole.type = expression.type;
    return whole;
}

Lvalue FunctionWriter::bufferElement(const Expression& expression, Hold hold) {
    const Variable& variable = resource(expression.operands[0]);
    return bufferElement(variable, index(expression.operands[1], std::max(hold, Hold::Repeated)));
}

Lvalue FunctionWriter::bufferElement(const Variable& variable, const std::string& at) {
    const Buffer& buffer = unit_.resources.buffer(variable);
    Lvalue found{
        .type = variable.type->element,
        .guard = unit_.library.guards() ? fmt::format("{} < {}", at, unit_.resources.length(variable)) : "",
        .resource = &variable,
        .shared = true};
    if (buffer.native) {
        found.text = fmt::format("{}[{}]", buffer.memory.array, at);
    } else {
        found.kind = Lvalue::Kind::Words;
        found.memory = &buffer.memory;
        found.layout = buffer.element;
        advance(found, at, buffer.element.size / buffer.memory.wordBytes);
    }
    return found;
}

std::string FunctionWriter::loadBits(const Lvalue& lvalue) {
    const Base base = lvalue.type->base;
    const bool isSigned = widened(base) == Base::Int || base == Base::Int64;
    const Type& working = types_.vector(isInteger64(base) ? base : isSigned ? Base::Int : Base::Uint);
    const std::size_t rest = (isInteger64(base) ? 64 : 32) - lvalue.bitCount;
    return convert(working, *lvalue.type,
                   fmt::format("{}({}) << {} >> {}", types_.name(working), load(*lvalue.original),
                               rest - lvalue.offset, rest));
}

void FunctionWriter::storeBits(const Lvalue& lvalue, const std::string& text) {
    const Lvalue& holder = *lvalue.original;
    const std::string mask = glslLiteral(
        holder.type->base, {static_cast<std::int64_t>(~0ULL >> (64 - lvalue.bitCount) << lvalue.offset)});
    const std::string bits = pin(*holder.type, convert(*lvalue.type, *holder.type, text), Hold::Frozen);
    store(holder,
          fmt::format("{0} & ~{1} | {2} << {3} & {1}", tight(load(holder)), mask, bits, lvalue.offset));
}

std::string FunctionWriter::load(const Lvalue& lvalue) {
    if (lvalue.kind == Lvalue::Kind::Bits)
        return loadBits(lvalue);
    if (lvalue.kind == Lvalue::Kind::Texel)
        return loadTexel(unit_.resources.texture(*lvalue.resource), lvalue.text);
    if (lvalue.kind == Lvalue::Kind::Scattered) {
        Names parts;
        for (const Lvalue& inner : lvalue.parts)
            parts.push_back(load(inner));
        return types_.assemble(*lvalue.type, parts);
    }
    noteAccess(lvalue, {true, false});
    std::string text =
        lvalue.kind == Lvalue::Kind::Named
            ? lvalue.text
            : unit_.words.load(*lvalue.memory, *lvalue.type, lvalue.layout, plus(lvalue.text, lvalue.offset));
    if (lvalue.guard.empty())
        return text;
    return fmt::format("{} ? {} : {}", lvalue.guard, text, types_.constant(*lvalue.type));
}

void FunctionWriter::store(const Lvalue& lvalue, const std::string& text) {
    if (lvalue.kind == Lvalue::Kind::Bits) {
        storeBits(lvalue, text);
    } else if (lvalue.kind == Lvalue::Kind::Texel) {
        storeTexel(unit_.resources.texture(*lvalue.resource), lvalue.text, text);
    } else if (lvalue.kind == Lvalue::Kind::Scattered) {
        const std::string whole = pin(*lvalue.type, text, Hold::Frozen);
        for (std::size_t i = 0; i < lvalue.parts.size(); ++i)
            store(lvalue.parts[i], whole + types_.selector(*lvalue.type, i));
    } else {
        step(lvalue.kind == Lvalue::Kind::Named
                 ? fmt::format("{} = {}", lvalue.text, text)
                 : unit_.words.store(*lvalue.memory, *lvalue.type, lvalue.layout,
                                     plus(lvalue.text, lvalue.offset), text),
             lvalue.guard);
        noteAccess(lvalue, {false, true});
        if (lvalue.original)
            store(*lvalue.original, lvalue.copy);
    }
}

void FunctionWriter::noteAccess(const Lvalue& lvalue, Access access) {
    if (!lvalue.resource || lvalue.kind == Lvalue::Kind::Texel)
        return;
    unit_.resources.buffer(*lvalue.resource).access.add(access);
}

void FunctionWriter::storeTo(const Expression& target, const Type& type, const std::string& text) {
    const std::string converted = convert(type, *target.type, text);
    store(lvalueOf(target, Hold::Once), converted);
}

} // namespace gpulab::hlsl::emit
