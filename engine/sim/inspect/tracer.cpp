#include "sim/inspect/tracer.h"

#include "sim/check/verbs.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t largestForAllThreads = 256;
constexpr std::size_t mostEvents = 12;
constexpr std::uint32_t never = ~std::uint32_t{0};
/// Changes closer than this are cheaper as one.
constexpr std::size_t changeGap = 48;

void addChanges(std::uint32_t slot, const std::string& before, const std::string& after, Trace::Step& step) {
    for (std::size_t at = 0; at < after.size(); ++at) {
        if (before[at] == after[at])
            continue;
        std::size_t last = at;
        for (std::size_t next = at; next < after.size() && next - last <= changeGap; ++next)
            if (before[next] != after[next])
                last = next;
        Trace::Change change{slot, static_cast<std::uint32_t>(at), after.substr(at, last + 1 - at)};
        for (std::size_t i = 0; i < change.bits.size(); ++i)
            change.bits[i] = static_cast<char>(change.bits[i] ^ before[at + i]);
        step.changes.push_back(std::move(change));
        at = last;
    }
}

/// The scalar or vector that is exactly these bytes of a value, or null.
const Layout* numbersAt(const Layout& layout, std::size_t offset, std::size_t size) {
    if (layout.kind == Layout::Kind::Scalar)
        return offset == 0 && size == sizeOf(layout.scalar) ? &layout : nullptr;
    if (layout.kind == Layout::Kind::Struct) {
        const Layout* member = nullptr;
        for (const Layout& child : layout.children)
            if (child.offset <= offset && (!member || child.offset > member->offset))
                member = &child;
        return member ? numbersAt(*member, offset - member->offset, size) : nullptr;
    }
    const Layout& element = layout.children[0];
    if (offset == 0 && element.kind == Layout::Kind::Scalar && layout.length > 1 &&
        size == layout.length * sizeOf(element.scalar) && size == layout.length * layout.stride)
        return &layout;
    return numbersAt(element, offset % layout.stride, size);
}

std::vector<Variable> usersVariables(const Subject& subject, std::vector<Variable> variables) {
    std::erase_if(variables,
                  [&](const Variable& each) { return subject.renamed(each.name).starts_with("gpulab_"); });
    return variables;
}

} // namespace

Tracer::Tracer(const Subject& subject, const ThreadId& thread, const TraceLimits& limits, Trace& trace)
    : subject_(subject), limits_(limits), trace_(trace), lane_(static_cast<Lane>(thread.lane)) {
    trace = {.thread = thread, .groupSize = subject.kernel.groupSize};
    for (ObjectId id = 0; id < subject.kernel.objects.size(); ++id)
        if (const MemoryObject& object = subject.kernel.objects[id];
            object.space == Space::Shared && !object.name.starts_with("gpulab_"))
            sharedSlots_.emplace_back(id,
                                      addVariable({subject.renamed(object.name), object.layout, true, true}));
}

void Tracer::line(const Group& group, SiteId site) {
    if (full_)
        return;
    if (trace_.steps.size() >= limits_.steps || bytes_ > limits_.bytes) {
        full_ = true;
        trace_.cut += fmt::format("{}The trace stops after {} steps; the thread ran on.",
                                  trace_.cut.empty() ? "" : " ", formatCount(trace_.steps.size()));
        return;
    }
    std::vector<Trace::Frame> stack;
    for (int up = 0; site != noSite; ++up, site = subject_.kernel.sites[site].caller) {
        const Site& code = subject_.kernel.sites[site];
        if (code.generated && (up > 0 || code.caller != noSite))
            continue;
        std::vector<std::uint32_t> slots = recordFrame(group, code.function, up);
        if (up == 0)
            recordOthers(group, slots);
        const std::string function = subject_.renamed(code.function);
        stack.push_back(
            {function.starts_with("gpulab_node") ? "node" : function, code.where, std::move(slots)});
    }
    if (!stack.empty())
        addStep(group, std::move(stack), false);
}

// The last step shows what the thread's last line did.
void Tracer::endGroup(const Group& group) {
    if (full_ || trace_.steps.empty())
        return;
    Trace::Frame frame = trace_.stacks[trace_.steps.back().stack].back();
    if (frame.function == "main")
        recordOthers(group, recordFrame(group, frame.function, 0));
    addStep(group, {std::move(frame)}, true);
    trace_.finished = true;
}

std::vector<std::uint32_t> Tracer::recordFrame(const Group& group, const std::string& function, int up) {
    std::vector<std::uint32_t> slots;
    std::map<std::string, int> seen;
    for (const Variable& variable : usersVariables(subject_, group.variables(lane_, up))) {
        slots.push_back(slotOf(variable.global ? "" : function, variable, seen[variable.name]++));
        set(slots.back(), lane_, variable.bytes);
    }
    return slots;
}

void Tracer::recordOthers(const Group& group, const std::vector<std::uint32_t>& slots) {
    const std::uint32_t threads = subject_.kernel.threads();
    if (threads == 1 || trace_.steps.size() >= trace_.othersUntil)
        return;
    for (const std::uint32_t slot : slots)
        otherValues_ += (threads - 1) * (1 + trace_.variables[slot].layout.size / largestForAllThreads);
    if (otherValues_ > limits_.otherValues || bytes_ > limits_.bytes / 2) {
        trace_.othersUntil = static_cast<std::uint32_t>(trace_.steps.size());
        trace_.cut = fmt::format("The other threads' variables are kept for the first {} steps only.",
                                 formatCount(trace_.steps.size()));
        return;
    }
    for (std::uint32_t lane = 0; lane < threads; ++lane) {
        const std::vector<Variable> variables =
            usersVariables(subject_, group.variables(static_cast<Lane>(lane)));
        for (std::size_t i = 0; i < std::min(variables.size(), slots.size()); ++i)
            set(slots[i], static_cast<Lane>(lane), variables[i].bytes);
    }
}

std::uint32_t Tracer::slotOf(const std::string& function, const Variable& variable, int occurrence) {
    const auto [slot, isNew] = slots_.try_emplace({function, variable.name, variable.layout, occurrence});
    if (isNew)
        slot->second = addVariable(
            {.name = subject_.renamed(variable.name),
             .layout = *variable.layout,
             .global = variable.global,
             .copies = variable.layout->size <= largestForAllThreads ? subject_.kernel.threads() : 1});
    return slot->second;
}

std::uint32_t Tracer::addVariable(Trace::Variable variable) {
    if (variable.shared)
        variable.writtenFrom.assign((variable.layout.size + 3) / 4, never);
    recorded_.emplace_back(variable.layout.size * variable.copies, '\0');
    present_.push_back(recorded_.back());
    trace_.variables.push_back(std::move(variable));
    return static_cast<std::uint32_t>(trace_.variables.size() - 1);
}

void Tracer::set(std::uint32_t slot, Lane lane, std::string_view bytes) {
    const Trace::Variable& variable = trace_.variables[slot];
    if (variable.copies > 1 || lane == lane_)
        bytes.copy(present_[slot].data() + (variable.copies > 1 ? lane * variable.layout.size : 0),
                   variable.layout.size);
}

void Tracer::recordShared(const Group& group) {
    for (const auto& [object, slot] : sharedSlots_) {
        const std::span<const char> memory = group.memory(object);
        set(slot, lane_, {memory.data(), memory.size()});
    }
}

void Tracer::addStep(const Group& group, std::vector<Trace::Frame> stack, bool atEnd) {
    recordShared(group);
    Trace::Step& step = trace_.steps.emplace_back();
    for (std::uint32_t slot = 0; slot < present_.size(); ++slot)
        if (present_[slot] != recorded_[slot]) {
            addChanges(slot, recorded_[slot], present_[slot], step);
            recorded_[slot] = present_[slot];
        }
    for (const Trace::Change& change : step.changes)
        bytes_ += sizeof change + change.bits.size();

    std::string key;
    for (const Trace::Frame& frame : stack) {
        key += fmt::format("{}\n{}\n{}", frame.function, frame.where.file, frame.where.line);
        for (const std::uint32_t slot : frame.variables)
            key += fmt::format(" {}", slot);
        key += '\n';
    }
    const auto [knownStack, isNewStack] = stackIndex_.try_emplace(key, trace_.stacks.size());
    step.stack = knownStack->second;
    if (isNewStack) {
        trace_.stacks.push_back(std::move(stack));
        bytes_ += key.size();
    }

    std::string mask(subject_.kernel.threads(), static_cast<char>(LaneState::Finished));
    if (!atEnd) {
        for (std::size_t lane = 0; lane < mask.size(); ++lane)
            if (!group.finished(static_cast<Lane>(lane)))
                mask[lane] = static_cast<char>(LaneState::Elsewhere);
        for (const Lane lane : group.active())
            mask[lane] = static_cast<char>(LaneState::Here);
    }
    const auto [knownMask, isNewMask] = maskIndex_.try_emplace(mask, trace_.masks.size());
    step.mask = knownMask->second;
    if (isNewMask) {
        bytes_ += mask.size();
        trace_.masks.push_back(std::move(mask));
    }
}

bool Tracer::followShared(const MemoryAccess& access) {
    const auto slot =
        std::ranges::find(sharedSlots_, access.object, &std::pair<ObjectId, std::uint32_t>::first);
    if (slot == sharedSlots_.end())
        return false;
    std::vector<std::uint32_t>& from = trace_.variables[slot->second].writtenFrom;
    if (access.kind == AccessKind::Load)
        return takesPart(access.lanes) && std::all_of(&from[access.offsets[lane_] / 4],
                                                      &from[access.offsets[lane_] / 4] + access.words(),
                                                      [](std::uint32_t step) { return step == never; });
    for (const Lane lane : access.lanes)
        for (std::uint32_t word = 0; word < access.words(); ++word) {
            std::uint32_t& step = from[access.offsets[lane] / 4 + word];
            step = std::min(step, static_cast<std::uint32_t>(trace_.steps.size()));
        }
    return false;
}

void Tracer::access(const Group& group, const MemoryAccess& access) {
    const bool readsUnwritten = followShared(access);
    if (!takesPart(access.lanes) || subject_.bookkeeping(access.site))
        return;
    const char* memory = group.memory(access.object).data();
    const std::size_t offset = access.offsets[lane_];
    const std::string before = valueText(access, memory, false);
    const std::string after = valueText(access, memory, true);
    std::string text = fmt::format("{} {}", verbOf(access.kind),
                                   subject_.element(access.object, memory, offset, access.size));
    if (readsUnwritten)
        text += ", which nothing wrote";
    else if (access.kind == AccessKind::Atomic && !before.empty())
        text += fmt::format(" from {} to {}", before, after);
    else if (!before.empty())
        text += " = " + (access.kind == AccessKind::Load ? before : after);
    addEvent(std::move(text));
}

std::string Tracer::valueText(const MemoryAccess& access, const char* memory, bool after) const {
    std::string bytes(std::size_t{access.words()} * 4, '\0');
    for (std::uint32_t word = 0; word < access.words(); ++word)
        storeAs(bytes.data() + std::size_t{word} * 4,
                after ? access.after(lane_, word) : access.before(lane_, word));

    const MemoryObject& object = subject_.kernel.objects[access.object];
    if (object.space == Space::Image || object.space == Space::Sampler) {
        const TextureFormat& format = *subject_.dispatch.images.at(object.name).format;
        return formatValue(vectorLayout(format.scalar, format.channels), bytes.data());
    }
    const std::size_t offset = access.offsets[lane_];
    const auto* queue =
        subject_.records && subject_.records->start == memory ? subject_.queueAt(offset) : nullptr;
    const Layout* numbers =
        queue ? numbersAt(queue->record, (offset - queue->offset) % queue->record.size, access.size)
              : numbersAt(object.layout, offset, access.size);
    return numbers ? formatValue(*numbers, bytes.data()) : "";
}

void Tracer::outOfBounds(const OutOfBounds& event) {
    if (takesPart(event.lanes) && !subject_.bookkeeping(event.site))
        addEvent(
            fmt::format("{} {}: out of bounds", verbOf(event.kind), subject_.renamed(event.element(lane_))));
}

void Tracer::barrier(const Barrier& barrier) {
    if (!barrier.waits || !takesPart(barrier.lanes) || subject_.bookkeeping(barrier.site))
        return;
    if (barrier.scope == Scope::Subgroup)
        addEvent("waits for its subgroup");
    else
        addEvent(fmt::format("waits at a barrier that {} of {} threads reach", barrier.lanes.size(),
                             subject_.kernel.threads()));
}

void Tracer::divisionByZero(Lanes lanes) {
    if (takesPart(lanes))
        addEvent("divides an integer by 0");
}

void Tracer::addEvent(std::string text) {
    std::vector<std::string>& events = trace_.steps.back().events;
    if (events.size() > mostEvents)
        return;
    bytes_ += text.size();
    events.push_back(events.size() < mostEvents ? std::move(text) : "and more");
}

bool Tracer::takesPart(Lanes lanes) const {
    return !full_ && !trace_.steps.empty() && std::ranges::binary_search(lanes, lane_);
}

} // namespace gpulab::sim
