// Its memory, its properties and its clock.
#include "program/simulated_gpu.h"

#include "compiler/clang/ir/entries.h"
#include "sim/cost/workload.h"

#include <fmt/format.h>
#include <utility>

namespace gpulab::program {
namespace {

/// Between a program and its libraries, where Linux puts nothing.
constexpr std::uint32_t firstSlot = 0x2000, slots = 0x3000;
constexpr std::size_t largestAllocation = sim::largestOffset;
/// Nominal figures of PCI Express 5, since no microbenchmark measures copies to the host.
constexpr double hostCopyMs = 0.01, hostBytesPerMs = 50e6;

bool hostCanReach(MemoryKind kind) {
    return kind == MemoryKind::Managed || kind == MemoryKind::Pinned;
}

} // namespace

SimulatedGpu::SimulatedGpu(SimulationOptions options, Allocations& allocations, Reporter& reporter)
    : options_(std::move(options)), allocations_(allocations), reporter_(reporter) {
    platform::explainFaultsIn(
        Address{firstSlot} << 32, Address{firstSlot + slots} << 32,
        "error: host code used a device pointer, or managed memory that it has freed or run past. Copy with "
        "cudaMemcpy, or allocate with cudaMallocManaged\n");
}

std::size_t SimulatedGpu::memoryBytes() const {
    return platform::physicalMemoryBytes() / 2;
}

int SimulatedGpu::attribute(cudaDeviceAttr which) const {
    const sim::Card& card = options_.card;
    constexpr int lanesPerUnit = 128, busBits = 4096, sharedPerUnit = 228 << 10;
    switch (which) {
    case cudaDevAttrMaxThreadsPerBlock:
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY: return 1024;
    case cudaDevAttrMaxBlockDimZ: return 64;
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxPitch: return INT32_MAX;
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ: return 65535;
    case cudaDevAttrMaxSharedMemoryPerBlock: return 48 << 10;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return sharedPerUnit - 1024;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return sharedPerUnit;
    case cudaDevAttrTotalConstantMemory:
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor: return 65536;
    case cudaDevAttrWarpSize: return 32;
    case cudaDevAttrTextureAlignment: return 512;
    case cudaDevAttrComputeCapabilityMajor: return 7;
    case cudaDevAttrComputeCapabilityMinor: return 5;
    case cudaDevAttrMultiProcessorCount: return static_cast<int>(card.units);
    case cudaDevAttrMaxThreadsPerMultiProcessor: return static_cast<int>(card.residentThreads);
    case cudaDevAttrMaxBlocksPerMultiprocessor: return static_cast<int>(card.residentGroups);
    case cudaDevAttrL2CacheSize: return static_cast<int>(card.l2Bytes);
    // These two are in kHz, and give the card's measured peaks by the usual formulas.
    case cudaDevAttrClockRate:
        return static_cast<int>(card.peakOperations() / 2 / lanesPerUnit / card.units / 1e3);
    case cudaDevAttrMemoryClockRate: return static_cast<int>(card.peakBytes() * 8 / 2 / busBits / 1e3);
    case cudaDevAttrGlobalMemoryBusWidth: return busBits;
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrAsyncEngineCount:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess: return 1;
    default: return 0;
    }
}

Address SimulatedGpu::allocate(std::size_t bytes, MemoryKind kind, void* host) {
    if (kind == MemoryKind::Registered)
        return reinterpret_cast<Address>(host);
    std::size_t inUse = bytes;
    for (const Allocation* each : allocations_.live())
        inUse += each->size;
    if (bytes > largestAllocation || inUse > memoryBytes() || storage_.size() == slots) {
        reporter_.tellOfCall(fmt::format("there is no room for {}: the virtual GPU has {} in all, in at most "
                                         "{} allocations of under 4 GiB",
                                         formatBytes(static_cast<double>(bytes)),
                                         formatBytes(static_cast<double>(memoryBytes())),
                                         formatCount(slots)));
        return 0;
    }
    // Round and round, so that a freed pointer stays stale for as long as can be.
    std::uint32_t slot = 0;
    while (storage_.contains(slot = firstSlot + nextSlot_++ % slots)) {
    }
    char* const memory = platform::mapMemory(hostCanReach(kind) ? Address{slot} << 32 : 0, bytes);
    if (!memory)
        return 0;
    storage_[slot] = memory;
    return Address{slot} << 32;
}

void SimulatedGpu::release(const Allocation& allocation) {
    if (allocation.kind != MemoryKind::Registered)
        platform::unmapMemory(storage_.extract(static_cast<std::uint32_t>(allocation.address >> 32)).mapped(),
                              allocation.size);
}

Address SimulatedGpu::addressOf(const Unit&, const ir::Global& variable) {
    const Address address = allocate(variable.type->size, MemoryKind::Variable, nullptr);
    if (const std::optional<std::string> initial = ir::initialBytes(variable); address != 0 && initial)
        initial->copy(bytesAt(address), initial->size());
    return address;
}

char* SimulatedGpu::bytesAt(Address address) const {
    const auto own = storage_.find(static_cast<std::uint32_t>(address >> 32));
    return own == storage_.end() ? std::bit_cast<char*>(address)
                                 : own->second + static_cast<std::uint32_t>(address);
}

cudaError_t SimulatedGpu::copy(Address to, Address from, std::size_t bytes) {
    if (fault_ != cudaSuccess)
        return fault_;
    std::memmove(bytesAt(to), bytesAt(from), bytes);
    const auto isOnCard = [&](Address address) {
        const Allocation* allocation = allocations_.find(address);
        return allocation && allocation->kind != MemoryKind::Pinned &&
               allocation->kind != MemoryKind::Registered;
    };
    const auto size = static_cast<double>(bytes);
    clockMs_ += isOnCard(to) && isOnCard(from)
                    ? (options_.card.launch + 2 * size * options_.card.memoryCopy) / 1e6
                    : hostCopyMs + size / hostBytesPerMs;
    return cudaSuccess;
}

cudaError_t SimulatedGpu::fill(Address to, int byte, std::size_t bytes) {
    if (fault_ == cudaSuccess)
        std::memset(bytesAt(to), byte, bytes);
    clockMs_ += (options_.card.launch + static_cast<double>(bytes) * options_.card.memoryWrite) / 1e6;
    return fault_;
}

int SimulatedGpu::residentGroups(const Unit& unit, const EntryPoint& entry, int threads,
                                 std::size_t sharedBytes) {
    sim::LaunchShape shape{entry.symbol, {static_cast<std::uint32_t>(threads), 1, 1}};
    for (const KernelArgument& argument : entry.arguments)
        if (!argument.parameter)
            shape.localBytes[argument.name] = sharedBytes;
    const sim::Kernel kernel = sim::lowerKernel(*unit.module, shape);
    return kernel.unsupported
               ? 1
               : static_cast<int>(sim::residentGroups(sim::MachineCode(kernel), options_.card));
}

std::size_t SimulatedGpu::mark() {
    marks_.push_back(clockMs_);
    return marks_.size() - 1;
}

double SimulatedGpu::msBetween(std::size_t first, std::size_t second) {
    if (!std::exchange(hasToldOfPrediction_, true))
        reporter_.tell(
            {Severity::Note,
             {},
             fmt::format(
                 "no GPU runs this, so events give times {}. The host's own clocks time the simulator",
                 labelOf(options_.card))});
    return marks_.at(second) - marks_.at(first);
}

} // namespace gpulab::program
