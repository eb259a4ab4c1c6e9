#include "sim/cost/warp_request.h"

#include <algorithm>
#include <bit>

namespace gpulab::sim {

std::uint32_t WarpRequest::CacheLine::sectors() const {
    std::uint32_t bits = 0;
    for (std::uint32_t sector = 0; sector < 4; ++sector)
        bits |= (words >> 8 * sector & 0xff) != 0 ? 1U << sector : 0;
    return bits;
}

void WarpRequest::add(std::uint32_t offset) {
    offsets_[lanes_++] = offset;
    const std::uint32_t number = offset / cacheLineBytes, words = ((1U << (bytes_ + 3) / 4) - 1)
                                                                  << offset / 4 % 32;
    const std::uint64_t hash = std::uint64_t{1} << (number * 0x9e3779b1U >> 26);
    for (std::uint32_t i = (hashes_ & hash) != 0 ? lineCount_ : 0; i-- > 0;)
        if (lines_[i].number == number) {
            lines_[i].words |= words;
            return;
        }
    hashes_ |= hash;
    lines_[lineCount_++] = {number, words};
}

std::uint32_t WarpRequest::words() const {
    std::uint32_t count = 0;
    for (const CacheLine& line : lines())
        count += std::popcount(line.words);
    return count;
}

std::uint32_t WarpRequest::usefulBytes() const {
    return std::min(words() * 4, lanes_ * bytes_);
}

// Adds up the lines' masks with a counter for each bit, kept as planes of bits.
std::uint32_t WarpRequest::bankRounds() const {
    if (lineCount_ <= 1)
        return lineCount_;
    std::array<std::uint32_t, 6> planes{};
    for (const CacheLine& line : lines())
        for (std::uint32_t carry = line.words, plane = 0; carry != 0; ++plane)
            carry &= ~(planes[plane] ^= carry);
    std::uint32_t most = 0, leaders = ~0U;
    for (std::size_t plane = planes.size(); plane-- > 0;)
        if ((leaders & planes[plane]) != 0) {
            leaders &= planes[plane];
            most |= 1U << plane;
        }
    return most;
}

std::uint32_t WarpRequest::bankTurns() const {
    std::array<std::uint32_t, 32> waiting{};
    for (const std::uint32_t offset : std::span(offsets_).first(lanes_))
        ++waiting[offset / 4 % 32];
    return std::ranges::max(waiting);
}

std::uint32_t WarpRequest::sectorTurns(const CacheLine& line) const {
    if (words() == lanes_)
        return std::popcount(line.sectors());
    std::array<std::uint32_t, 32> waiting{};
    std::array<std::uint32_t, 4> turns{};
    for (const std::uint32_t offset : std::span(offsets_).first(lanes_))
        if (const std::uint32_t word = offset / 4 % 32; offset / cacheLineBytes == line.number)
            turns[word / 8] = std::max(turns[word / 8], ++waiting[word]);
    return turns[0] + turns[1] + turns[2] + turns[3];
}

bool WarpRequest::isStrided() const {
    const std::uint32_t step = offsets_[1] - offsets_[0];
    return lanes_ >= 4 && offsets_[2] - offsets_[1] == step && offsets_[3] - offsets_[2] == step;
}

} // namespace gpulab::sim
