#include "sim/run/unset_values.h"
#include <fmt/format.h>

namespace gpulab::sim {
namespace {

/// A member that only fills a gap is copied along with the others, and nobody is meant to set it.
bool isPadding(const std::string& element) {
    const Names parts = split(toLower(element), '.');
    return std::any_of(parts.begin() + 1, parts.end(), [](const std::string& member) {
        return std::ranges::any_of(std::array{"pad", "unused", "reserved", "dummy"},
                                   [&](const char* word) { return member.find(word) != std::string::npos; });
    });
}

} // namespace

UnsetValues::UnsetValues(const Kernel& kernel, const Dispatch& dispatch, Observer& observer,
                         const std::uint32_t* registers, std::size_t stride)
    : kernel_(kernel), program_(*kernel.program), dispatch_(dispatch), observer_(observer),
      registers_(registers), stride_(stride), marks_(program_.endReg - program_.lowestReg) {}

void UnsetValues::beginGroup() {
    for (const Preset& global : program_.globals)
        marks(global.reg).clear();
    for (const Reg reg : program_.unsetGlobals) {
        marks(reg).assign(kernel_.threads(), unread);
        marks(reg).resize(stride_);
    }
}

template <class MarkOfLane>
void UnsetValues::assign(Reg reg, const LaneMask& lanes, MarkOfLane markOfLane) {
    std::vector<Mark>& row = marks(reg);
    row.resize(stride_);
    forEachLane(lanes, [&](std::size_t lane) { row[lane] = markOfLane(static_cast<Lane>(lane)); });
    if (std::ranges::all_of(row, [](Mark mark) { return mark == 0; }))
        row.clear();
}

void UnsetValues::markSet(Reg first, std::size_t count, const LaneMask& lanes) {
    for (Reg reg = first; reg < first + static_cast<Reg>(count); ++reg)
        if (lanes.count == kernel_.threads())
            marks(reg).clear();
        else if (!marks(reg).empty())
            assign(reg, lanes, [](Lane) { return Mark{0}; });
}

UnsetValues::Mark UnsetValues::read(const Instruction& instruction, Reg from, Lane lane) {
    const Mark mark = markOf(from, lane);
    if (mark != unread || instruction.read < 0)
        return mark;
    const auto [known, isNew] = marksOfReads_.try_emplace({instruction.read, from});
    if (isNew) {
        const VariableRead& variable = program_.reads[instruction.read];
        const std::string element =
            describe({.space = Space::Local, .name = variable.name, .layout = *variable.layout},
                     static_cast<std::size_t>(from - variable.base) * 4);
        known->second = isPadding(element) ? 0 : static_cast<Mark>(origins_.size());
        origins_.push_back({instruction.site, element, variable.origin});
    }
    return known->second;
}

void UnsetValues::use(Reg reg, const Instruction& instruction, const LaneMask& users) {
    const std::vector<Mark>& row = marks(reg);
    if (row.empty())
        return;
    const Lanes lanes = users.list(users_);
    for (auto lane = lanes.begin(); lane != lanes.end();) {
        const Mark mark = row[*lane];
        const auto end = std::find_if(lane, lanes.end(), [&](Lane other) { return row[other] != mark; });
        if (mark != 0) {
            UnsetUse& origin = origins_[mark];
            if (mark == unread)
                origin.site = instruction.site;
            origin.lane = *lane;
            origin.threads = static_cast<std::size_t>(end - lane);
            observer_.usedUnset(origin);
        }
        lane = end;
    }
}

void UnsetValues::step(const Instruction& instruction, const LaneMask& lanes) {
    const std::size_t words = instruction.wide ? 2 : 1;
    switch (instruction.op) {
    case Op::Compute:
    case Op::Divide: return compute(instruction, lanes);
    case Op::Clear: return markSet(instruction.to, instruction.detail, lanes);
    case Op::Declare:
        for (Reg reg = instruction.to; reg < instruction.to + static_cast<Reg>(instruction.detail); ++reg)
            assign(reg, lanes, [](Lane) { return unread; });
        return;
    case Op::Branch: return use(instruction.a, instruction, lanes);
    case Op::Load:
    case Op::Store:
    case Op::Atomic: return access(instruction, lanes);
    case Op::ArrayLength: return markSet(instruction.to, 1, lanes);
    case Op::ImageLoad:
    case Op::ImageStore:
    case Op::ImageAtomic:
    case Op::ImageSize:
    case Op::Sample:
    case Op::Gather: return accessImage(instruction, lanes);
    case Op::Derivative: return compute(instruction, lanes);
    case Op::Reduce:
    case Op::InclusiveScan:
    case Op::ExclusiveScan:
        use(instruction.a, instruction, lanes);
        return markSet(instruction.to, words, lanes);
    case Op::Shuffle:
        // Only the lane that is asked needs a value.
        use(instruction.b, instruction, lanes);
        return assign(instruction.to, lanes, [&](Lane lane) {
            const std::uint32_t size = dispatch_.subgroupSize;
            const std::size_t source = (lane & ~(size - 1)) + std::size_t{valueOf(instruction.b, lane)};
            if (source < stride_ && lanes.has(source))
                return markOf(instruction.a, static_cast<Lane>(source));
            if (!instruction.needsSource)
                return Mark{0};
            const auto [known, isNew] =
                marksOfShuffles_.try_emplace(instruction.site, static_cast<Mark>(origins_.size()));
            if (isNew)
                origins_.push_back(
                    {instruction.site, fmt::format("lane {}", source % size), UnsetUse::Origin::Shuffle});
            return known->second;
        });
    case Op::Print: return use(instruction.a, instruction, lanes);
    case Op::Trap:
    case Op::Jump:
    case Op::Barrier:
    case Op::End: return;
    }
}

void UnsetValues::compute(const Instruction& instruction, const LaneMask& lanes) {
    const Reg a = instruction.a, b = instruction.b, c = instruction.c;
    if (marks(a).empty() && marks(b).empty() && marks(c).empty())
        return markSet(instruction.to, instruction.wide ? 2 : 1, lanes);
    assign(instruction.to, lanes, [&](Lane lane) -> Mark {
        if (instruction.needs == Needs::Chosen)
            return markOf(c, lane) != 0 ? markOf(c, lane) : markOf(valueOf(c, lane) != 0 ? a : b, lane);
        const auto settles = [&](Reg reg) {
            return markOf(reg, lane) == 0 &&
                   (valueOf(reg, lane) == 0) == (instruction.needs == Needs::UntilZero);
        };
        if (instruction.needs != Needs::All && (settles(a) || settles(b)))
            return 0;
        const Mark first = read(instruction, a, lane);
        return first != 0 ? first : std::max(markOf(b, lane), markOf(c, lane));
    });
    if (instruction.wide)
        assign(instruction.to + 1, lanes, [&](Lane lane) { return markOf(instruction.to, lane); });
}

void UnsetValues::access(const Instruction& instruction, const LaneMask& lanes) {
    const Address& address = program_.addresses[instruction.detail];
    for (const Index& index : address.indices)
        use(index.reg, instruction, lanes);
    if (kernel_.objects[address.object].space == Space::Local)
        return accessLocal(instruction, lanes);
    for (const Reg reg : address.stored)
        use(reg, instruction, lanes);
    if (instruction.op == Op::Atomic) {
        use(instruction.a, instruction, lanes);
        if (instruction.compares)
            use(instruction.b, instruction, lanes);
    }
    if (instruction.op != Op::Store)
        markSet(instruction.to, address.words(), lanes);
}

void UnsetValues::accessLocal(const Instruction& instruction, const LaneMask& lanes) {
    const Address& address = program_.addresses[instruction.detail];
    // Nothing if an index is out of bounds, which is a finding of its own.
    const auto elementOf = [&](Lane lane) -> std::optional<Reg> {
        std::uint32_t offset = address.offset;
        for (const Index& index : address.indices) {
            if (valueOf(index.reg, lane) >= index.length)
                return std::nullopt;
            offset += valueOf(index.reg, lane) * index.stride;
        }
        return address.base + static_cast<Reg>(offset / 4);
    };
    for (Reg word = 0; word < static_cast<Reg>(address.words()); ++word) {
        if (instruction.op == Op::Load) {
            assign(instruction.to + word, lanes, [&](Lane lane) {
                const std::optional<Reg> element = elementOf(lane);
                return element ? read(instruction, *element + word, lane) : 0;
            });
            continue;
        }
        for (const Lane lane : lanes.list(users_))
            if (const std::optional<Reg> element = elementOf(lane))
                if (const Mark mark = markOf(address.stored[word], lane);
                    mark != markOf(*element + word, lane)) {
                    marks(*element + word).resize(stride_);
                    marks(*element + word)[lane] = mark;
                }
    }
}

void UnsetValues::accessImage(const Instruction& instruction, const LaneMask& lanes) {
    const Texel& texel = program_.texels[instruction.detail];
    for (const Reg reg : texel.coordinates)
        use(reg, instruction, lanes);
    if (instruction.op == Op::ImageAtomic) {
        use(instruction.a, instruction, lanes);
        return markSet(instruction.to, 1, lanes);
    }
    if (instruction.op != Op::ImageStore)
        return markSet(instruction.to, program_.resultWords(instruction), lanes);
    // Channels that the format lacks go nowhere.
    const auto image = dispatch_.images.find(kernel_.objects[texel.object].name);
    if (image != dispatch_.images.end() && image->second.format)
        for (int channel = 0; channel < image->second.format->channels; ++channel)
            use(texel.stored[channel], instruction, lanes);
}

} // namespace gpulab::sim
