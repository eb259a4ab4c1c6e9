#include "sim/lower/regions.h"

#include "compiler/clang/ir/debug_info.h"
#include "compiler/clang/ir/entries.h"

#include <fmt/format.h>

namespace gpulab::sim {
namespace {

/// Above any address of the host's, and so apart from those that a launch gives.
constexpr std::uint32_t firstOwnTag = 0x10000;
constexpr std::size_t largestVariable = std::size_t{512} << 10;

} // namespace

std::uint32_t narrowestIn(const ir::Type& type, std::uint64_t from, std::uint64_t to) {
    if (type.bits > 0)
        return std::min<std::uint32_t>(type.size, 4);
    if (type.isSequence()) {
        const std::uint64_t size = std::max<std::uint64_t>(type.part(0).size, 1);
        const bool inOne = from / size == (to - 1) / size;
        return narrowestIn(type.part(0), inOne ? from % size : 0, inOne ? (to - 1) % size + 1 : size);
    }
    std::uint32_t narrowest = 4;
    for (std::size_t i = 0; i < type.parts(); ++i)
        if (const std::uint64_t start = type.offsetOf(i); start < to && start + type.part(i).size > from)
            narrowest = std::min(narrowest, narrowestIn(type.part(i), std::max(from, start) - start,
                                                        std::min(to - start, type.part(i).size)));
    return narrowest;
}

Region& Regions::add(RegionId id, const std::string& name) {
    return regions_[id] = {id, name, firstOwnTag + static_cast<std::uint32_t>(id)};
}

Region& Regions::addObject(RegionId id, Space space, const std::string& name, Layout layout,
                           const std::string& initial) {
    Region& region = add(id, name);
    if (const auto given = shape_.addresses.find(name); given != shape_.addresses.end() &&
                                                        given->second >> 32 != 0 && space != Space::Uniform &&
                                                        space != Space::Shared)
        region.tag = static_cast<std::uint32_t>(given->second >> 32);
    region.object = static_cast<ObjectId>(kernel_.objects.size());
    region.size = layout.size;
    region.elementBytes = static_cast<std::uint32_t>(
        std::max<std::size_t>(layout.kind == Layout::Kind::Array ? layout.stride : layout.size, 1));
    region.text = initial;
    if (const auto stray = shape_.strayArguments.find(name);
        stray != shape_.strayArguments.end() && space == Space::Buffer)
        region.stray = stray->second;
    kernel_.objects.push_back({space, name, name, std::move(layout)});
    if (!initial.empty())
        program_.uniformInitialisers.emplace_back(*region.object, initial);
    return region;
}

Region& Regions::addArray(RegionId id, Space space, const std::string& name,
                          const std::optional<Layout>& element) {
    const Layout one = element.value_or(vectorLayout(Scalar::U8, 1));
    const auto given = shape_.localBytes.find(name);
    const std::size_t bytes = space == Space::Shared && given != shape_.localBytes.end() ? given->second : 0;
    Layout layout = arrayLayout(one, bytes / one.size, one.size);
    layout.size = bytes;
    return addObject(id, space, name, layout);
}

Region& Regions::addLocal(RegionId id, const ir::Type& type) {
    if (type.size > largestVariable)
        throw NotSupported("a variable of more than " + formatBytes(largestVariable));
    Region& region = add(id, "a temporary");
    region.ownType = &type;
    region.size = std::max<std::uint64_t>(type.size, 1);
    region.elementBytes = static_cast<std::uint32_t>(
        std::max<std::uint64_t>(type.isSequence() ? type.part(0).size : type.size, 1));
    region.wordBytes = facts_.wordBytesOf(id, narrowestIn(type, 0, region.size));
    region.base = emitter_.allocate(region.words());
    emitter_.emit({.op = Op::Clear,
                   .silent = true,
                   .to = region.base,
                   .detail = static_cast<std::uint32_t>(region.words())});
    return region;
}

void Regions::addGlobal(const ir::Global& global, const std::string& name,
                        const std::string& dynamicSharedName) {
    const Layout layout = ir::layoutOf(module_, global);
    const std::optional<std::string> initial =
        global.space == ir::Global::sharedSpace ? "" : ir::initialBytes(global);
    const RegionId own = facts_.idOf(0, &global);
    RegionId& id = symbols_[global.symbol];
    if (ir::isDynamicShared(global)) {
        const RegionId shared = facts_.idOf(0, &shape_.localBytes);
        id = regions_.contains(shared) ? shared
                                       : addArray(shared, Space::Shared, dynamicSharedName,
                                                  layout.children.empty() ? layout : layout.children[0])
                                             .id;
    } else if (global.space == ir::Global::sharedSpace) {
        id = addObject(own, Space::Shared, name, layout).id;
    } else if (!initial) {
        refusals_[global.symbol] = global.symbol.starts_with("_ZTV")
                                       ? "virtual functions"
                                       : fmt::format("'{}', which starts with an address in it", name);
    } else if (ir::isHostsVariable(global)) {
        id = addObject(own, global.space == ir::Global::deviceSpace ? Space::Buffer : Space::UniformBlock,
                       name, layout)
                 .id;
    } else if (global.initial || global.type->size == 1) { // `threadIdx` is declared and empty.
        id = addObject(own, Space::Uniform,
                       name.starts_with("__const.") ? name.substr(name.rfind('.') + 1) + " " : name + " ",
                       layout, *initial)
                 .id;
        regions_.at(id).name.pop_back(); // The space keeps a parameter of the same name from setting it.
    } else {
        refusals_[global.symbol] = fmt::format("'{}', which this file declares but does not define", name);
    }
}

Words Regions::addressOf(const Region& region, std::uint32_t offset) {
    const Reg low =
        emitter_.constant(Scalar::U64, std::uint64_t{region.tag - (offset > largestOffset)} << 32 | offset)
            .reg;
    return {{low, std::make_shared<const Pointee>(Pointee{.regions = {region.id}, .offset = offset})},
            {low + 1}};
}

Words Regions::addressOfArgument(const Region& region) {
    const auto given = shape_.addresses.find(region.name);
    if (const Reg zero = emitter_.integer(0).reg; contains(shape_.nullArguments, region.name))
        return {{zero, std::make_shared<const Pointee>(Pointee{.mayBeNull = true})}, {zero}};
    return addressOf(region, given == shape_.addresses.end() ? 0 : static_cast<std::uint32_t>(given->second));
}

Words Regions::addressOfGroupSize() {
    const RegionId id = facts_.idOf(0, &shape_.groupSize);
    return addressOf(
        regions_.contains(id)
            ? regions_.at(id)
            : addObject(id, Space::Uniform, "gpulab_group_size", vectorLayout(Scalar::U32, 3),
                        {reinterpret_cast<const char*>(shape_.groupSize.data()), sizeof(Uint3)}));
}

Words Regions::addressOfSymbol(const std::string& symbol) {
    if (const auto refusal = refusals_.find(symbol); refusal != refusals_.end())
        throw NotSupported(refusal->second);
    if (const auto known = symbols_.find(symbol); known != symbols_.end())
        return addressOf(regions_.at(known->second));
    const auto function = module_.functions.find(symbol);
    if (function == module_.functions.end())
        throw NotSupported("the address of a function that this file does not define");
    Region& region = add(facts_.idOf(0, &function->second), ir::nameOf(module_, function->second));
    region.function = &function->second;
    return addressOf(region);
}

Words Regions::addressOfSampler(std::uint32_t flags) {
    Region& region = add(facts_.idOf(-1 - static_cast<int>(flags & 0xff), nullptr), "a sampler");
    region.sampler = flags;
    return addressOf(region);
}

std::vector<Region*> Regions::targetsOf(const Pointee& pointee) {
    if (pointee.anywhere && !std::exchange(hasOtherMemories_, true))
        for (const std::string& name : shape_.otherMemories)
            addArray(facts_.idOf(0, &name), Space::Buffer, name, std::nullopt);
    std::vector<Region*> targets;
    const auto consider = [&](Region& region) {
        if (std::ranges::count(targets, region.tag, &Region::tag) == 0)
            targets.push_back(&region);
    };
    for (const RegionId id : pointee.regions)
        if (const auto found = regions_.find(id); found != regions_.end())
            consider(found->second);
    for (auto region = regions_.begin(); pointee.anywhere && region != regions_.end(); ++region)
        if (const auto& object = region->second.object; object && !region->second.ownType)
            if (const Space space = kernel_.objects[*object].space;
                space == Space::Buffer || space == Space::Shared || space == Space::UniformBlock)
                consider(region->second);
    return targets;
}

Region* Regions::onlyTargetOf(const Words& pointer) {
    const Pointee* pointee = pointer.at(0).pointee.get();
    if (!pointee || pointee->anywhere || pointee->regions.size() != 1 ||
        !regions_.contains(*pointee->regions.begin()))
        return nullptr;
    return &regions_.at(*pointee->regions.begin());
}

ObjectId Regions::objectOf(Region& region) {
    if (!region.object) {
        region.object = static_cast<ObjectId>(kernel_.objects.size());
        kernel_.objects.push_back(
            {Space::Local, region.name, "", arrayLayout(vectorLayout(Scalar::U32, 1), region.words(), 4)});
    }
    return *region.object;
}

} // namespace gpulab::sim
