#include "compiler/clang/ir/module.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <set>

namespace gpulab::ir {
namespace {

bool putConstant(const Value& value, char* at) {
    switch (value.kind) {
    case Value::Kind::Zero: return true;
    case Value::Kind::Number:
        std::memcpy(at, &value.bits, std::min<std::size_t>(value.type->size, 8));
        return true;
    case Value::Kind::Bytes: value.name.copy(at, value.type->size); return true;
    case Value::Kind::Aggregate:
        for (std::size_t i = 0; i < value.operands.size(); ++i)
            if (!putConstant(value.operands[i], at + value.type->offsetOf(i)))
                return false;
        return true;
    default: return false;
    }
}

} // namespace

std::string_view Node::text(std::string_view field) const {
    for (const auto& [name, value] : fields)
        if (name == field)
            return value;
    return {};
}

std::int64_t Node::number(std::string_view field) const {
    const std::string_view digits = text(field);
    std::int64_t value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
}

NodeId Node::idOf(std::string_view text) {
    NodeId id = noNode;
    if (text.starts_with('!'))
        std::from_chars(text.data() + 1, text.data() + text.size(), id);
    return id;
}

std::vector<NodeId> Node::items() const {
    std::vector<NodeId> ids;
    ids.reserve(fields.size());
    for (const auto& [name, value] : fields)
        ids.push_back(idOf(value));
    return ids;
}

const Node& Module::node(NodeId id) const {
    static const Node none;
    return id >= 0 && id < std::ssize(nodes) ? nodes[id] : none;
}

std::optional<std::string> initialBytes(const Global& global) {
    std::string bytes(global.type->size, '\0');
    return !global.initial || putConstant(*global.initial, bytes.data()) ? std::optional(bytes)
                                                                         : std::nullopt;
}

std::vector<const Global*> globalsUsedBy(const Module& module, const Function& function) {
    std::vector<const Global*> found;
    std::set<std::string> seen;
    std::vector<const Value*> open;
    const auto enter = [&](const Function& called) {
        for (auto block = called.blocks.rbegin(); block != called.blocks.rend(); ++block)
            for (auto each = block->code.rbegin(); each != block->code.rend(); ++each)
                open.push_back(&*each);
    };
    for (enter(function); !open.empty();) {
        const Value& value = *open.back();
        open.pop_back();
        for (const Value& operand : value.operands)
            open.push_back(&operand);
        if (value.kind != Value::Kind::Global || !seen.insert(value.name).second)
            continue;
        if (const auto called = module.functions.find(value.name); called != module.functions.end())
            enter(called->second);
        else if (const auto global = module.globals.find(value.name); global != module.globals.end())
            found.push_back(&global->second);
    }
    return found;
}

} // namespace gpulab::ir
