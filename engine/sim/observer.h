#pragma once

#include "sim/dispatch.h"
#include "sim/kernel.h"

#include <functional>
#include <span>

namespace gpulab::sim {

/// A thread of the running group: its `gl_LocalInvocationIndex`.
using Lane = std::uint16_t;
/// A mask: the lanes that take part, in rising order and never none. Arrays in events are indexed by LANE,
/// not by position in this list, and hold nothing of use for other lanes. Events live only during the call.
using Lanes = std::span<const Lane>;

/// A row of one word per lane. Those below 0 hold constants and globals; the others are a stack for calls.
using Reg = std::int32_t;
using Regs = std::vector<Reg>;
using Pc = std::uint32_t; ///< An index into `Program::code`.

enum class AccessKind { Load, Store, Atomic };

/// Lanes have just accessed a buffer, an image, a sampler or shared memory, in rising order. A value with
/// padding inside takes several accesses, and a filtered sample one for each texel. Lanes that were out of
/// bounds are left out.
struct MemoryAccess {
    AccessKind kind = AccessKind::Load;
    ObjectId object = 0;
    SiteId site = 0;
    Lanes lanes;
    const std::uint32_t* offsets = nullptr; ///< In bytes from the start of the object.
    std::uint32_t size = 4; ///< 1, 2, a multiple of 4, or a whole texel of `Image::texelBytes`.
    bool coherent = false;  ///< Declared `coherent` or `volatile`. Shared memory always is.

    /// The memory's `word`th 4 bytes as the lane found them, and as it left them. A short texel is padded
    /// with 0.
    std::uint32_t before(Lane lane, std::uint32_t word = 0) const { return found[word * stride + lane]; }
    std::uint32_t after(Lane lane, std::uint32_t word = 0) const { return left[word * stride + lane]; }
    std::uint32_t words() const { return (size + 3) / 4; }

    const std::uint32_t* found = nullptr;
    const std::uint32_t* left = nullptr;
    std::size_t stride = 0;
    std::uint64_t unused = 0; ///< A bit for each of a load's first words that the kernel never looks at.
};

/// Lanes used an index outside an array, vector or matrix of any space, or a texel outside an image. Their
/// reads give 0 and their writes are dropped. A lane is told of once per access, for its first bad index.
struct OutOfBounds {
    AccessKind kind = AccessKind::Load;
    ObjectId object = 0;
    SiteId site = 0;
    Lanes lanes;
    /// 1 for an array. 2 or 3 for an image's x, y and layer. 0 if the buffer is too short for a fixed part of
    /// its block: then `index` is the end of the access and `length` the buffer's size, both in bytes.
    int dimensions = 1;
    Uint3 length{};
    std::function<std::array<std::int64_t, 3>(Lane)> index;
    /// What the lane asked for, up to the bad index: `tile[3][17]`, or `picture[640, 2]` for a texel.
    std::function<std::string(Lane)> element;
};

/// Such as `a has 16 elements, 0 to 15`. `element` is what the event's first lane asked for.
std::string boundsOf(const OutOfBounds& event, const std::string& element);

enum class Scope { Subgroup, Group, Device };

/// `barrier()` and `subgroupBarrier()` wait; `memoryBarrier*()` and their kin only order memory.
struct Barrier {
    SiteId site = 0;
    Lanes lanes; ///< Those that reached it. The run goes on even if some are missing.
    bool waits = false;
    /// Who waits for whom, or else who sees the ordering. One event covers all subgroups in `lanes`.
    Scope scope = Scope::Group;
    /// The memory that it orders by itself. For `barrier()` that is shared memory alone.
    bool shared = false;
    bool buffers = false;
    bool images = false;
    bool masked = false; ///< It stands for one of CUDA's warp functions, which take a mask of lanes.
    const std::uint32_t* masks = nullptr;
};

/// A value that nothing has set decided a branch or an address, or went to memory that other threads can see.
/// Copying one about, or computing with it, is harmless until then.
struct UnsetUse {
    /// An `out` parameter is read inside its function as a `Parameter`, and copied back after the `Call`.
    enum class Origin { Variable, Parameter, Call, Result, Shuffle };

    SiteId site = 0;     ///< Where it was read; for a function's missing `Result`, where it was used.
    std::string element; ///< `sum`, `hit.normal.y`; for the first two origins.
    Origin origin = Origin::Result;
    Lane lane = 0; ///< The first of the `threads` that used it.
    std::size_t threads = 0;
};

/// A variable's value in one thread.
struct Variable {
    std::string name;
    const Layout* layout = nullptr; ///< Without padding. It lives as long as the Kernel.
    std::string bytes;
    bool global = false; ///< Declared outside the function; so are built-ins such as `gl_LocalInvocationID`.
};

/// The running group. It may be kept from `beginGroup` to `endGroup`, and asked during any event.
class Group {
public:
    virtual Uint3 id() const = 0;
    virtual std::uint64_t index() const = 0; ///< Linear.
    /// The present bytes of any object but a Local one. Objects that share memory give the same address.
    virtual std::span<const char> memory(ObjectId object) const = 0;
    /// The lanes that run the present instruction.
    virtual Lanes active() const = 0;
    /// Whether the lane has left `main`.
    virtual bool finished(Lane lane) const = 0;
    /// The user's variables in scope at the present instruction, as any lane has them: the function's
    /// parameters and locals in order of appearance, then the globals. `up` goes that many calls outward.
    /// The call stack is the chain of `Site::caller`.
    virtual std::vector<Variable> variables(Lane lane, int up = 0) const = 0;

protected:
    ~Group() = default;
};

struct LaneMask;

/// Hears what a run does. All threads of a group run in lockstep: where they part, one side runs up to the
/// place where they meet again, and then the other.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void beginGroup(const Group&) {}
    /// Not called for a group that was cancelled or gave up.
    virtual void endGroup(const Group&) {}
    virtual void access(const MemoryAccess&) {}
    virtual void outOfBounds(const OutOfBounds&) {}
    virtual void barrier(const Barrier&) {}
    /// Of integers, by `/` or `%`. The result has all bits set.
    virtual void divisionByZero(SiteId, Lanes) {}
    /// `message` continues "thread 3 of group 0 ".
    virtual void trapped(SiteId, Lanes, ThreadFault::Kind, const std::string& /*message*/) {}

    /// Asked once, before the first group.
    virtual bool wantsUnset() const { return false; }
    virtual void usedUnset(const UnsetUse&) {}

    /// Asked after `beginGroup`, and again after each `madeNan`.
    virtual bool wantsNans() const { return false; }
    /// An operation, such as `sqrt` or `/`, made a NaN from operands that were none.
    virtual void madeNan(SiteId, Lanes, std::string_view /*operation*/) {}

    /// Asked after `beginGroup`: the lane of this group, if any, for which `line` is called.
    virtual std::optional<Lane> tracedLane() const { return std::nullopt; }
    /// The traced lane is about to run another of the user's lines, or the same one in a loop's next round.
    virtual void line(SiteId) {}

    /// Asked once, before the first group. Such an observer hears of loads only through `addressed`.
    virtual bool wantsInstructions() const { return false; }
    /// The lanes are about to run this one of `Program::code`.
    virtual void instruction(Pc, const LaneMask&) {}
    /// They have run one that accesses memory of any space, at these offsets. Some may be out of bounds.
    virtual void addressed(Pc, const LaneMask&, const std::uint32_t* /*offsets*/) {}

    /// Asked whenever progress is reported. True ends the run.
    virtual bool satisfied() const { return false; }
};

} // namespace gpulab::sim
