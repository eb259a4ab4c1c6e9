#include "compiler/clang/ir/entries.h"

#include "compiler/clang/ir/debug_info.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace gpulab::ir {
namespace {

using ArgumentKind = KernelArgument::Kind;
constexpr std::uint32_t openClConstantSpace = 2;

class ArgumentLister {
public:
    ArgumentLister(const Module& module, EntryPoint& entry) : module_(module), entry_(entry) {}

    void add(const Function::Parameter& parameter, const Node& variable) {
        const Type& type = parameter.copied ? *parameter.copied : *parameter.type;
        std::string name(variable.text("name"));
        if (name.empty())
            name = fmt::format("argument{}", entry_.parameters.size() + 1);
        entry_.parameters.push_back({name, layoutOf(module_, variable.link("type")).value_or(Layout{})});
        entry_.parameters.back().layout.size = type.size;
        space_ = type.space;
        addPart({name, variable.link("type")});
    }

private:
    /// A struct is taken apart, so that each of its numbers and pointers binds by its own path.
    void addPart(const Member& part) {
        const BareType bare = bareType(module_, part.type);
        KernelArgument argument{part.name, bare.name, ArgumentKind::Value, layoutOf(module_, part.type)};
        argument.parameter = entry_.parameters.size() - 1;
        argument.offset = part.offset;
        const Layout whole = argument.layout.value_or(Layout{Layout::Kind::Struct});
        const bool isNumbers =
            whole.kind == Layout::Kind::Scalar ||
            (whole.kind == Layout::Kind::Array && whole.children[0].kind == Layout::Kind::Scalar &&
             whole.children[0].typeName != "pointer");
        if (bare.isPointer) {
            describePointer(bare, argument);
        } else if (!isNumbers && module_.language == Language::OpenCl) {
            argument.kind = ArgumentKind::Unsupported;
        } else if (!isNumbers) {
            for (std::size_t i = 0; i < whole.length; ++i)
                addPart({fmt::format("{}[{}]", part.name, i), bare.target, part.offset + i * whole.stride});
            for (const Member& member : membersOf(module_, part.type))
                addPart({part.name + "." + member.name, member.type, part.offset + member.offset});
            return;
        }
        entry_.arguments.push_back(std::move(argument));
    }

    void describePointer(const BareType& pointer, KernelArgument& argument) const {
        const BareType target = bareType(module_, pointer.target);
        const std::string& name = target.name;
        argument.typeName = name.empty() ? "void" : name;
        argument.layout = layoutOf(module_, pointer.target);
        argument.kind = space_ == Global::sharedSpace ? ArgumentKind::Local : ArgumentKind::Buffer;
        argument.writes = !target.isConst && space_ != openClConstantSpace;
        if (module_.language != Language::OpenCl || !name.starts_with("opencl_"))
            return;
        // Such as opencl_image2d_array_wo_t.
        argument.reads = !name.ends_with("_wo_t");
        argument.writes = !name.ends_with("_ro_t");
        argument.typeName = name.substr(name.find('_') + 1);
        for (const char* access : {"_ro_t", "_wo_t", "_rw_t"})
            argument.typeName = replaceAll(argument.typeName, access, "_t");
        argument.kind =
            kindOfOpenClImage(argument.typeName) ? ArgumentKind::Image : ArgumentKind::Unsupported;
    }

    const Module& module_;
    EntryPoint& entry_;
    std::uint32_t space_ = 0;
};

} // namespace

EntryPoint entryOf(const Module& module, const Function& function) {
    EntryPoint entry{.name = nameOf(module, function),
                     .symbol = function.symbol,
                     .where = locationOf(module, function.debug)};
    std::vector<const Node*> variables(function.parameters.size(), &module.node(noNode));
    for (const Value& each : function.blocks[0].code)
        if (const auto number = static_cast<std::size_t>(module.node(each.detail).number("arg"));
            each.is("declare") && number >= 1 && number <= variables.size())
            variables[number - 1] = &module.node(each.detail);
    ArgumentLister lister(module, entry);
    for (std::size_t i = 0; i < variables.size(); ++i)
        lister.add(function.parameters[i], *variables[i]);

    const auto& sides = module.node(function.requiredGroup).fields;
    for (std::size_t axis = 0; axis < std::min<std::size_t>(sides.size(), 3); ++axis)
        entry.requiredGroup[axis] = static_cast<std::size_t>(parseNumber(sides[axis].second).value_or(1));

    for (const Global* global : globalsUsedBy(module, function)) {
        const Layout layout = layoutOf(module, *global);
        const std::string name = nameOf(module, *global);
        if (isDynamicShared(*global) &&
            !contains(std::views::transform(entry.arguments, &KernelArgument::kind), ArgumentKind::Local))
            entry.arguments.push_back({name, layout.typeName, ArgumentKind::Local,
                                       layout.children.empty() ? layout : layout.children[0]});
        else if (global->space == Global::sharedSpace)
            entry.ownLocalBytes += global->type->size;
        else if (isHostsVariable(*global))
            entry.variables.push_back(
                {findNamed(entry.arguments, name) || findNamed(entry.variables, name) ? global->symbol : name,
                 global->symbol, layout, initialBytes(*global).value_or(""),
                 global->space == Global::deviceSpace});
    }
    return entry;
}

bool isHostsVariable(const Global& global) {
    return global.initial && !global.isConstant &&
           (global.space == Global::deviceSpace || global.space == Global::cudaConstantSpace);
}

bool isDynamicShared(const Global& global) {
    return global.space == Global::sharedSpace && !global.initial;
}

std::vector<EntryPoint> entriesOf(const Module& module) {
    std::vector<EntryPoint> entries;
    for (const auto& [symbol, function] : module.functions)
        if (function.isKernel)
            entries.push_back(entryOf(module, function));
    std::ranges::stable_sort(entries, {}, [](const EntryPoint& entry) { return entry.where.line; });
    return entries;
}

} // namespace gpulab::ir
