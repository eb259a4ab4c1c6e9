#include "sim/inspect/inspect.h"

#include "sim/check/verbs.h"
#include "sim/inspect/tracer.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t mostExecutionsOfLine = 64;
constexpr std::size_t mostPictureBytes = std::size_t{8} << 20;

class WriterSearch final : public Observer {
public:
    WriterSearch(const Subject& subject, std::span<const char> watched)
        : subject_(subject), watched_(watched) {}

    void beginGroup(const Group& group) override { group_ = &group; }

    void access(const MemoryAccess& access) override {
        if (access.kind == AccessKind::Load)
            return;
        const std::span<const char> memory = group_->memory(access.object);
        // Wraps around, and so is too large, if the watched bytes lie before this object.
        const std::size_t begin = reinterpret_cast<std::uintptr_t>(watched_.data()) -
                                  reinterpret_cast<std::uintptr_t>(memory.data());
        if (begin >= memory.size())
            return;
        for (const Lane lane : access.lanes)
            if (const std::size_t offset = access.offsets[lane];
                offset < begin + watched_.size() && begin < offset + access.size) {
                last_ = {access.kind, access.object, access.site, group_->index(),
                         lane,        memory.data(), begin};
                ++writes_;
            }
    }

    void tell(std::optional<Writer>& writer) const {
        if (writes_ == 0)
            return;
        writer = {subject_.pass,
                  {subject_.kernel.sites[last_.site].where, subject_.threadId(last_.group, last_.lane),
                   verbOf(last_.kind)},
                  subject_.element(last_.object, last_.memory, last_.offset, watched_.size()),
                  writes_};
    }

private:
    struct Write {
        AccessKind kind = AccessKind::Store;
        ObjectId object = 0;
        SiteId site = 0;
        std::uint64_t group = 0;
        Lane lane = 0;
        const char* memory = nullptr;
        std::size_t offset = 0;
    };

    const Subject& subject_;
    std::span<const char> watched_;
    const Group* group_ = nullptr;
    Write last_;
    std::uint64_t writes_ = 0;
};

/// Fills an AccessPicture from the accesses of one group.
class Painter {
public:
    Painter(const Subject& subject, AccessPicture& picture) : subject_(subject), picture_(picture) {}

    void access(const MemoryAccess& access, const char* memory) {
        const Space space = subject_.kernel.objects[access.object].space;
        if (space == Space::UniformBlock || space == Space::Uniform || subject_.bookkeeping(access.site))
            return;
        AccessPicture::Execution execution{
            .offsets = std::vector(picture_.threads, noAccess), .size = access.size, .order = accesses_++};
        std::uint32_t lowest = noAccess;
        std::uint32_t highest = 0;
        for (const Lane lane : access.lanes) {
            execution.offsets[lane] = access.offsets[lane];
            lowest = std::min(lowest, access.offsets[lane]);
            highest = std::max(highest, access.offsets[lane]);
        }
        const auto nameAt = [&](std::uint32_t offset) {
            return subject_.element(access.object, memory, offset, access.size);
        };
        AccessPicture::Line& line = lineFor({.where = subject_.kernel.sites[access.site].where,
                                             .variable = variableOf(nameAt(lowest)),
                                             .verb = verbOf(access.kind),
                                             .shared = space == Space::Shared,
                                             .begin = noAccess});
        execution.cost =
            costOf(execution.offsets, access.size, line.shared, access.kind == AccessKind::Atomic);
        line.cost.add(execution.cost);
        line.begin = std::min(line.begin, lowest);
        line.end = std::max(line.end, highest + access.size);
        ++line.executionCount;
        if (!line.executions.empty() &&
            (line.executions.size() >= mostExecutionsOfLine || bytes_ > mostPictureBytes))
            return;
        execution.lowest = nameAt(lowest);
        execution.highest = nameAt(highest);
        bytes_ += execution.offsets.size() * 4;
        line.executions.push_back(std::move(execution));
    }

private:
    AccessPicture::Line& lineFor(AccessPicture::Line wanted) {
        for (AccessPicture::Line& line : picture_.lines)
            if (line.where == wanted.where && line.variable == wanted.variable && line.verb == wanted.verb)
                return line;
        return picture_.lines.emplace_back(std::move(wanted));
    }

    const Subject& subject_;
    AccessPicture& picture_;
    std::uint32_t accesses_ = 0;
    std::size_t bytes_ = 0;
};

class Inspector final : public Observer {
public:
    Inspector(const Subject& subject, const ThreadId& thread, const TraceLimits& limits,
              Inspection& inspection)
        : thread_(thread), tracer_(subject, thread, limits, inspection.trace),
          painter_(subject, inspection.picture) {}

    void beginGroup(const Group& group) override {
        group_ = group.index() == thread_.groupIndex ? &group : nullptr;
    }
    void endGroup(const Group& group) override {
        if (!group_)
            return;
        tracer_.endGroup(group);
        done_ = true;
    }
    std::optional<Lane> tracedLane() const override {
        return group_ ? std::optional(static_cast<Lane>(thread_.lane)) : std::nullopt;
    }
    void line(SiteId site) override { tracer_.line(*group_, site); }
    void access(const MemoryAccess& access) override {
        if (!group_)
            return;
        tracer_.access(*group_, access);
        painter_.access(access, group_->memory(access.object).data());
    }
    void outOfBounds(const OutOfBounds& event) override {
        if (group_)
            tracer_.outOfBounds(event);
    }
    void barrier(const Barrier& barrier) override {
        if (group_)
            tracer_.barrier(barrier);
    }
    void divisionByZero(SiteId, Lanes lanes) override {
        if (group_)
            tracer_.divisionByZero(lanes);
    }
    bool satisfied() const override { return done_; }

private:
    ThreadId thread_;
    Tracer tracer_;
    Painter painter_;
    const Group* group_ = nullptr;
    bool done_ = false;
};

} // namespace

Outcome findLastWriter(const Subject& subject, std::span<const char> watched, std::optional<Writer>& writer) {
    WriterSearch search(subject, watched);
    Outcome outcome = simulate(subject.kernel, subject.dispatch, search);
    search.tell(writer);
    return outcome;
}

Outcome inspectThread(const Subject& subject, std::uint64_t groupIndex, std::uint32_t lane,
                      Inspection& inspection, const TraceLimits& limits) {
    if (groupIndex >= subject.dispatch.groupCount() || lane >= subject.kernel.threads())
        failInput({subject.source.file},
                  fmt::format("there is no thread {} of group {}: the dispatch has {} groups of {} threads",
                              lane, groupIndex, formatCount(subject.dispatch.groupCount()),
                              subject.kernel.threads()));
    inspection.picture = {.groupIndex = groupIndex, .threads = subject.kernel.threads()};
    Inspector inspector(subject, subject.threadId(groupIndex, lane), limits, inspection);
    Outcome outcome = simulate(subject.kernel, subject.dispatch, inspector);

    std::string ending;
    if (!inspector.satisfied())
        ending = outcome.message.empty() ? "The run ended before this group did."
                                         : fmt::format("The simulator stopped: {}.", outcome.message);
    else if (inspection.trace.steps.empty())
        ending = "This thread had no work, and ran none of the kernel's lines.";
    std::string& cut = inspection.trace.cut;
    cut += (cut.empty() || ending.empty() ? "" : " ") + ending;
    return outcome;
}

} // namespace gpulab::sim
