#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace gpulab::sim {

constexpr std::uint32_t sectorBytes = 32;
constexpr std::uint32_t cacheLineBytes = 128;

/// The addresses that the active lanes of one warp give to one access.
class WarpRequest {
public:
    struct CacheLine {
        std::uint32_t number;
        std::uint32_t words; ///< A bit for each that is wanted.
        std::uint32_t sectors() const;
    };

    /// Each lane's bytes must lie in one cache line.
    explicit WarpRequest(std::uint32_t bytes) : bytes_(bytes) {}
    void add(std::uint32_t offset);

    bool empty() const { return lanes_ == 0; }
    std::uint32_t lanes() const { return lanes_; }
    std::span<const CacheLine> lines() const { return std::span(lines_).first(lineCount_); }
    std::uint32_t words() const; ///< Distinct ones.
    std::uint32_t usefulBytes() const;
    /// How many distinct words the busiest bank has to give.
    std::uint32_t bankRounds() const;
    /// Without conflicts. Even when all lanes read one place, a round gives each only 8 bytes.
    std::uint32_t leastRounds() const { return std::max((words() + 31) / 32, bytes_ / 8); }
    /// As `bankRounds`, if lanes on one word take turns, as atomics do.
    std::uint32_t bankTurns() const;
    /// For atomics, each of a line's sectors takes as many turns as its busiest word.
    std::uint32_t sectorTurns(const CacheLine& line) const;
    bool hasOneAddress() const { return lineCount_ == 1 && words() * 4 <= std::max(bytes_, 4U); }
    /// Whether its first lanes are evenly spaced.
    bool isStrided() const;

private:
    std::uint32_t bytes_;
    std::uint32_t lanes_ = 0, lineCount_ = 0;
    std::uint64_t hashes_ = 0; ///< A bit for each line, which saves most searches.
    std::array<std::uint32_t, 32> offsets_{};
    std::array<CacheLine, 32> lines_{};
};

} // namespace gpulab::sim
