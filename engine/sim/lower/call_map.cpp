#include "sim/lower/call_map.h"

#include "compiler/clang/ir/debug_info.h"

namespace gpulab::sim {
namespace {

void markNumbers(const Layout& layout, std::size_t offset, std::vector<bool>& bytes) {
    for (std::size_t at = offset;
         layout.kind == Layout::Kind::Scalar && at < std::min(offset + layout.size, bytes.size()); ++at)
        bytes[at] = true;
    for (const Layout& child : layout.children)
        for (std::size_t i = 0; i < std::max<std::size_t>(layout.length, 1); ++i)
            markNumbers(child, offset + child.offset + i * layout.stride, bytes);
}

} // namespace

CallMap::CallMap(const ir::Module& module, const Lines& lines, const ir::Function& function,
                 WordEmitter& emitter, Kernel& kernel, Program& program)
    : module_(module), lines_(lines), emitter_(emitter), kernel_(kernel), program_(program),
      function_(ir::nameOf(module, function)), caller_(kernel.sites.empty() ? noSite : emitter.site) {
    // From version 21, clang moves an OpenCL kernel's body into a function that the kernel calls.
    if (constexpr std::string_view body = "__clang_ocl_kern_imp_"; function.symbol.starts_with(body)) {
        function_ = function.symbol.substr(body.size());
        if (caller_ != noSite && kernel.sites[caller_].caller == noSite &&
            kernel.sites[caller_].function == function_)
            caller_ = noSite;
    }
    const Location where = ir::locationOf(module, function.debug);
    if (caller_ != noSite && !lines.contains({where.file, where.line}))
        return;
    // This makes the call a step of its own.
    if (caller_ != noSite)
        emitter.emit({.op = Op::Clear});
    frame_ = static_cast<int>(program.frames.size());
    program.frames.push_back({caller_ == noSite ? -1 : program.frameOfSite[caller_], emitter.here()});
    emitter.site = siteOf(function.debug);
}

SiteId CallMap::siteOf(ir::NodeId location) {
    const Location where = isUsers() ? ir::locationOf(module_, location) : Location{};
    const auto line = lines_.find({where.file, where.line});
    if (line == lines_.end() && !kernel_.sites.empty())
        return emitter_.site;
    const int number = line == lines_.end() ? 0 : line->second;
    const auto [entry, isNew] = sites_.try_emplace(number, static_cast<SiteId>(kernel_.sites.size()));
    if (isNew) {
        kernel_.sites.push_back({where, false, function_, number, caller_});
        program_.frameOfSite.push_back(frame_);
    }
    return entry->second;
}

void CallMap::enter(ir::NodeId location) {
    if (!isUsers())
        return;
    for (ir::NodeId scope = scope_; module_.node(scope).kind.starts_with("DILexical");
         scope = module_.node(scope).link("scope"))
        scopeEnds_[scope] = emitter_.here();
    emitter_.silent = module_.node(location).number("line") == 0;
    if (!emitter_.silent) {
        emitter_.site = siteOf(location);
        scope_ = module_.node(location).link("scope");
    }
}

const Layout* CallMap::addSlot(ir::NodeId variable, Regs words, std::uint32_t wordBytes) {
    const ir::Node& node = module_.node(variable);
    const std::optional<Layout> declared = ir::layoutOf(module_, node.link("type"));
    const std::string name(node.text("name"));
    if (!declared || name.empty() || name.starts_with("__"))
        return nullptr;
    const Layout* layout = &program_.layouts.emplace_back(*declared);
    words.resize((layout->size + wordBytes - 1) / wordBytes);
    if (layout->typeName != "pointer" &&
        (layout->kind != Layout::Kind::Struct || !layout->children.empty())) {
        program_.frames[frame_].variables.push_back(
            {name, layout, std::move(words), emitter_.here(), ~Pc{0}, wordBytes});
        scopesOfVariables_.push_back(node.link("scope"));
    }
    return layout;
}

void CallMap::declare(ir::NodeId variable, const Words& words) {
    const std::optional<Layout> layout =
        isUsers() ? ir::layoutOf(module_, module_.node(variable).link("type")) : std::nullopt;
    Regs regs;
    std::ranges::transform(words, std::back_inserter(regs), &Word::reg);
    if (layout && (layout->kind == Layout::Kind::Scalar || layout->isVector()))
        addSlot(variable, regs, std::min<std::uint32_t>(sizeOf(layout->scalar), 4));
}

void CallMap::declare(ir::NodeId variable, Region& region) {
    const Layout* layout = isUsers() && region.ownType && region.read < 0
                               ? addSlot(variable, rangeOf(region.base, region.words()), region.wordBytes)
                               : nullptr;
    if (!layout)
        return;
    region.name = module_.node(variable).text("name");
    region.read = static_cast<std::int32_t>(program_.reads.size());
    // The names of its parts go by words of 4 bytes.
    program_.reads.push_back(
        {region.name, region.wordBytes == 4 ? layout : &program_.layouts.emplace_back(), region.base});
    if (region.isWritten)
        return;
    // Padding is copied along with the rest, and nobody is meant to set it.
    std::vector<bool> isNumber(region.words() * region.wordBytes);
    markNumbers(*layout, 0, isNumber);
    for (std::uint32_t first = 0, end = 0; first < region.words(); first = end) {
        const auto holdsNumber = [&](std::size_t word) -> bool { return isNumber[word * region.wordBytes]; };
        while (end < region.words() && holdsNumber(end) == holdsNumber(first))
            ++end;
        emitter_.emit({.op = holdsNumber(first) ? Op::Declare : Op::Clear,
                       .silent = true,
                       .to = region.base + static_cast<Reg>(first),
                       .detail = end - first});
    }
}

void CallMap::finish() {
    enter(ir::noNode);
    for (std::size_t i = 0; i < scopesOfVariables_.size(); ++i)
        if (const auto end = scopeEnds_.find(scopesOfVariables_[i]); end != scopeEnds_.end())
            program_.frames[frame_].variables[i].to = end->second;
    emitter_.site = caller_ == noSite ? emitter_.site : caller_;
}

} // namespace gpulab::sim
