#include "compiler/glsl/global_uses.h"

#include <unordered_map>

namespace gpulab {
namespace {

constexpr std::string_view memberSelection = ": direct index for structure";

/// The name of the function that a node defines or calls, with its parameters' types.
std::string_view signatureIn(const DumpedNode& node, std::string_view prefix) {
    return node.label.starts_with(prefix) ? node.label.substr(prefix.size()) : "";
}

bool isSelectedFrom(const DumpedNode& value) {
    const DumpedNode* parent = value.parent;
    return parent && parent->children[0] == &value &&
           (isOneOf(parent->label, {"direct index", "indirect index", "vector swizzle"}) ||
            parent->label.ends_with(memberSelection));
}

class GlobalFinder {
public:
    explicit GlobalFinder(const TreeDump& dump) {
        for (const DumpedNode& node : dump.nodes())
            if (const std::string_view function = signatureIn(node, "Function Definition: ");
                !function.empty() && !node.children.empty())
                parameters_[function] = node.children[0];

        // The dump does not tell a function's `in` and `out` from the stage's.
        const DumpedNode* parameters = nullptr;
        int declared = 0;
        for (const DumpedNode& node : dump.nodes()) {
            if (node.parent && !node.parent->parent)
                parameters = parametersOf(signatureIn(node, "Function Definition: "));
            const auto sameName = [&](const DumpedNode* each) { return each->label == node.label; };
            if (node.symbol().empty() || (parameters && std::ranges::any_of(parameters->children, sameName)))
                continue;
            StageGlobal* global = globalFor(node);
            if (global && node.parent && node.parent->label == "Linker Objects")
                global->order = declared++;
            else if (global)
                addUse(*global, node);
        }
    }

    std::map<std::string, StageGlobal> globals;

private:
    const DumpedNode* parametersOf(std::string_view function) const {
        const auto found = parameters_.find(function);
        return found == parameters_.end() ? nullptr : found->second;
    }

    /// Null for other variables. A type is read once, however often the variable is used.
    StageGlobal* globalFor(const DumpedNode& node) {
        const auto [known, isNew] = seen_[node.label].try_emplace(node.typeText);
        if (!isNew)
            return known->second;
        DumpedType type = node.type();
        if (!type.isInput() && !type.isOutput() && !type.isUniformOrBuffer() && !type.has("shared"))
            return nullptr;
        // glslang numbers the built-in blocks without an instance apart from the user's, so names may recur.
        const bool anonymous = node.symbol().starts_with("anon@") && !type.members.empty();
        const std::string name(anonymous ? "" : node.symbol());
        StageGlobal& global = globals[anonymous ? "@" + type.members[0].name : name];
        global.name = name;
        global.type = std::move(type);
        return known->second = &global;
    }

    void addUse(StageGlobal& global, const DumpedNode& symbol) const {
        const DumpedNode* value = &symbol;
        std::string member;
        for (; isSelectedFrom(*value); value = value->parent)
            if (const std::string_view label = value->parent->label;
                member.empty() && label.ends_with(memberSelection))
                member = label.substr(0, label.size() - memberSelection.size());
        const StageGlobal::Use use{value->line, isWritten(*value)};
        global.use = {global.use.value_or(use).line, use.written || global.use.value_or(use).written};
        global.memberUses.try_emplace(member, use).first->second.written |= use.written;
    }

    bool isWritten(const DumpedNode& value) const {
        if (!value.parent)
            return false;
        const std::string_view operation = value.parent->label;
        if (const DumpedNode* parameters = parametersOf(signatureIn(*value.parent, "Function Call: "))) {
            if (value.position() >= parameters->children.size())
                return false;
            const DumpedType parameter = parameters->children[value.position()]->type();
            return parameter.has("out") || parameter.has("inout");
        }
        if (isOneOf(operation, {"modf", "frexp"}))
            return value.position() == 1;
        if (isOneOf(operation, {"addCarry", "subBorrow", "uMulExtended", "iMulExtended"}))
            return value.position() >= 2;
        return value.parent->children[0] == &value &&
               (operation.ends_with("to first child") || operation.ends_with("crement") ||
                operation.starts_with("Atomic"));
    }

    std::map<std::string_view, const DumpedNode*> parameters_;
    /// By label and type.
    std::map<std::string_view, std::unordered_map<std::string_view, StageGlobal*>> seen_;
};

} // namespace

std::vector<StageGlobal> findGlobals(const TreeDump& dump) {
    GlobalFinder finder(dump);
    std::vector<StageGlobal> globals;
    globals.reserve(finder.globals.size());
    for (auto& entry : finder.globals)
        globals.push_back(std::move(entry.second));
    return globals;
}

} // namespace gpulab
