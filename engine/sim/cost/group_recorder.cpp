#include "sim/cost/group_recorder.h"

#include "sim/run/program.h"

#include <bit>
#include <cstring>
#include <ranges>

namespace gpulab::sim {
namespace {

using Fetch = GroupTrace::Fetch;

/// A GPU keeps a texture in small tiles: here a sector is 16 bytes of 2 rows, and a cache line 32 of 4.
std::uint32_t tiledOffset(const Image& image, std::uint32_t hostOffset, std::uint32_t texelBytes) {
    const std::uint32_t texel = hostOffset >> std::countr_zero(texelBytes), width = image.width;
    const std::uint32_t y = texel / width, x = texel % width * image.format->deviceBytes;
    const std::uint32_t tilesAcross = (width * image.format->deviceBytes + 31) / 32;
    return (y / 4 * tilesAcross + x / 32) * cacheLineBytes + (x & 16) * 4 + (y & 3) * 16 + (x & 15);
}

} // namespace

GroupRecorder::GroupRecorder(const MachineCode& code, const Dispatch& dispatch, double l1Bytes)
    : code_(code), dispatch_(dispatch), targets_(code.kernel.objects.size()), cache_(l1Bytes) {
    for (ObjectId id = 0; id < targets_.size(); ++id) {
        const MemoryObject& object = code.kernel.objects[id];
        if (object.space == Space::Buffer && dispatch_.buffers.contains(object.name))
            targets_[id].bytes = dispatch_.buffers.at(object.name);
        else if (const auto image = dispatch_.images.find(object.name); image != dispatch_.images.end())
            targets_[id] = {image->second.bytes, &image->second};
    }
}

GroupRecorder::~GroupRecorder() {
    for (const auto& [at, word, bytes] : std::views::reverse(overwritten_))
        std::memcpy(at, &word, bytes);
}

double GroupRecorder::size(ObjectId object) const {
    const Target& target = targets_[object];
    const auto bytes = static_cast<double>(target.bytes.size());
    return target.image
               ? bytes / static_cast<double>(target.image->texelBytes()) * target.image->format->deviceBytes
               : bytes;
}

double GroupRecorder::span(ObjectId object) const {
    const Target& target = targets_[object];
    return target.highest < target.lowest ? 0 : (target.highest - target.lowest + 1.0) * cacheLineBytes;
}

std::optional<GroupRecord> GroupRecorder::record(std::uint64_t group, std::uint64_t budget, bool isProbe) {
    record_ = {std::vector<GroupRecord::Count>(code_.code.size()),
               std::vector<TrafficTally>(code_.accesses.size())};
    cache_.beginGroup(isProbe);
    dispatch_.onlyGroups = {group};
    dispatch_.stepBudget = budget;
    outcome_ = simulate(code_.kernel, dispatch_, *this);
    record_.steps = outcome_.steps;
    return outcome_.ending == Ending::Finished ? std::optional(std::move(record_)) : std::nullopt;
}

void GroupRecorder::instruction(Pc pc, const LaneMask& lanes) {
    std::uint32_t warps = 0;
    for (std::uint32_t warp = lanes.first; warp < lanes.end; ++warp)
        warps |= lanes.bits[warp] != 0 ? 1U << warp : 0;
    record_.counts[pc].warps += std::popcount(warps);
    record_.counts[pc].lanes += lanes.count;
    std::vector<GroupTrace::Run>& runs = record_.trace.runs;
    if (runs.empty() || runs.back().end != pc || runs.back().warps != warps)
        runs.push_back({pc, pc, warps});
    ++runs.back().end;
}

void GroupRecorder::access(const MemoryAccess& access) {
    const std::span<char> bytes = targets_[access.object].bytes;
    for (std::uint32_t word = 0; word < access.words() && !bytes.empty(); ++word)
        for (const Lane lane : access.lanes)
            overwritten_.push_back({&bytes[access.offsets[lane] + word * 4], access.before(lane, word),
                                    std::min(access.size, 4U)});
}

void GroupRecorder::addressed(Pc pc, const LaneMask& lanes, const std::uint32_t* offsets) {
    const MachineInstruction& own = code_.code[pc];
    if (own.pieces.empty())
        return;
    // A load that was moved out of its loop goes to memory only as often as the loop begins.
    if (own.hoisted && record_.counts[pc].warps > record_.counts[own.issuedWith].warps + code_.warps())
        return record_.trace.fetches.resize(record_.trace.fetches.size() +
                                            std::popcount(record_.trace.runs.back().warps));
    const ObjectId object = code_.accesses[own.access].object;
    const Space space = code_.kernel.objects[object].space;
    const Target& target = targets_[object];
    const bool isFar = space == Space::Buffer || target.image;
    const std::size_t end = isFar ? target.bytes.size() : ~std::size_t{0};
    const auto texelBytes = static_cast<std::uint32_t>(target.image ? target.image->texelBytes() : 0);
    cache_.beginInstruction();
    for (std::uint32_t warp = lanes.first; warp < lanes.end; ++warp) {
        Fetch slowest;
        for (const MachineInstruction::Piece& piece :
             std::span(own.pieces).first(lanes.bits[warp] != 0 ? own.pieces.size() : 0)) {
            const std::uint32_t bytes = target.image ? target.image->format->deviceBytes : piece.bytes;
            WarpRequest request(bytes);
            for (std::uint32_t bits = lanes.bits[warp]; bits != 0; bits &= bits - 1)
                if (const std::uint32_t at =
                        offsets[warp * warpLanes + std::countr_zero(bits)] + piece.offset;
                    at < end)
                    request.add(target.image ? tiledOffset(*target.image, at, texelBytes)
                                             : at & ~(bytes - 1));
            if (request.empty())
                continue;
            const Fetch fetch = space == Space::Shared ? inShared(request, pc)
                                : isFar                ? inMemory(request, pc)
                                                       : inOwnArray(request, pc);
            TrafficTally& traffic = record_.accesses[own.access];
            ++traffic[Traffic::Requests];
            traffic[Traffic::Lanes] += request.lanes();
            traffic[Traffic::Rounds] += fetch.rounds;
            slowest = {std::max(slowest.from, fetch.from), std::max(slowest.rounds, fetch.rounds)};
        }
        if (lanes.bits[warp] != 0)
            record_.trace.fetches.push_back(slowest);
    }
}

Fetch GroupRecorder::inShared(const WarpRequest& request, Pc pc) {
    const MachineInstruction& own = code_.code[pc];
    const bool takesTurns =
        code_.accesses[own.access].kind == AccessKind::Atomic && !own.counts && !request.hasOneAddress();
    const std::uint32_t ideal = request.leastRounds();
    record_.accesses[own.access][Traffic::IdealRounds] += ideal;
    return {.rounds = static_cast<std::uint8_t>(
                std::max(ideal, takesTurns ? request.bankTurns() : request.bankRounds()))};
}

Fetch GroupRecorder::inMemory(const WarpRequest& request, Pc pc) {
    const Instruction& each = code_.kernel.program->code[pc];
    const auto [line, object, kind] = code_.accesses[code_.code[pc].access];
    Target& target = targets_[object];
    TrafficTally& traffic = record_.accesses[code_.code[pc].access];
    const bool coherent = target.image ? code_.kernel.program->texels[each.detail].coherent
                                       : code_.kernel.program->addresses[each.detail].coherent;
    const double farBefore = traffic[Traffic::FarSectors];
    const Fetch::From from = cache_.request(request, object, kind == AccessKind::Load && !coherent, traffic);
    traffic[Traffic::UsefulBytes] += request.usefulBytes();
    // A texture's true tiling is not known, and its caches hide half-used sectors.
    if (target.image) {
        traffic[Traffic::PartSectors] = 0;
        traffic[Traffic::UsefulBytes] = std::min(traffic[Traffic::UsefulBytes] + 3 * request.usefulBytes(),
                                                 traffic[Traffic::Sectors] * sectorBytes);
    }
    double turns = 0;
    for (const WarpRequest::CacheLine& touched : request.lines()) {
        target.lowest = std::min(target.lowest, touched.number);
        target.highest = std::max(target.highest, touched.number);
        if (kind != AccessKind::Atomic)
            continue;
        const double own =
            request.hasOneAddress() && !each.compares && !target.image ? 1 : request.sectorTurns(touched);
        record_.atomicTurns[{object, touched.number}] += own;
        turns += own;
    }
    if (kind == AccessKind::Atomic)
        traffic[Traffic::FarSectors] = farBefore + turns;
    // L1 looks up four lines in a round.
    const auto lookUps = static_cast<std::uint32_t>(request.lines().size() + 3) / 4;
    return {from,
            static_cast<std::uint8_t>(
                target.image ? lookUps : std::max({lookUps, request.bankRounds(), request.leastRounds()}))};
}

// Lanes with the same index share a round, in constant memory as in a thread's own array.
Fetch GroupRecorder::inOwnArray(const WarpRequest& request, Pc pc) {
    const MachineInstruction& own = code_.code[pc];
    if (!code_.kernel.objects[code_.accesses[own.access].object].written)
        return {.rounds = static_cast<std::uint8_t>(2 * request.words())};
    const std::uint32_t bytes = own.pieces[0].bytes, rounds = std::max(request.words() * 4 / bytes, 1U);
    std::uint32_t& used = targets_[code_.accesses[own.access].object].ownBytes;
    for (const auto& [line, words] : request.lines())
        used = std::max<std::uint32_t>(used, line * cacheLineBytes + 4 * std::bit_width(words));
    record_.accesses[own.access][Traffic::Sectors] += std::max(rounds, request.lanes() * bytes / sectorBytes);
    return {Fetch::From::Anywhere, static_cast<std::uint8_t>(rounds)};
}

} // namespace gpulab::sim
