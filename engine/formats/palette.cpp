#include "formats/palette.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <unordered_map>

namespace gpulab::codecs {
namespace {

constexpr std::size_t paletteSize = 256;

std::uint32_t keyOf(const Rgb& colour, int bits) {
    const int lost = 8 - bits;
    return (colour[0] >> lost << bits | colour[1] >> lost) << bits | colour[2] >> lost;
}

std::optional<IndexedImage> indexExactly(const std::vector<Rgb>& pixels) {
    IndexedImage image;
    image.indices.reserve(pixels.size());
    std::unordered_map<std::uint32_t, std::uint8_t> entries;
    for (const Rgb& colour : pixels) {
        const auto [entry, added] =
            entries.try_emplace(keyOf(colour, 8), static_cast<std::uint8_t>(entries.size()));
        if (entries.size() > paletteSize)
            return std::nullopt;
        if (added)
            image.palette.push_back(colour);
        image.indices.push_back(entry->second);
    }
    return image;
}

/// The pixels in one small cube of colours.
struct Cell {
    std::uint32_t key = 0;
    double count = 0;
    std::array<double, 3> mean{};
};

/// The cells that share one entry of the palette.
struct Cluster {
    std::span<Cell> cells;
    std::array<double, 3> mean{};
    std::size_t widestAxis = 0;
    double error = 0; ///< The sum of squares along that axis.
};

Cluster clusterOf(std::span<Cell> cells) {
    Cluster cluster{cells};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        double count = 0;
        double sum = 0;
        double squares = 0;
        for (const Cell& cell : cells) {
            count += cell.count;
            sum += cell.count * cell.mean[axis];
            squares += cell.count * cell.mean[axis] * cell.mean[axis];
        }
        cluster.mean[axis] = sum / count;
        if (const double error = squares - sum * sum / count; error > cluster.error && cells.size() > 1) {
            cluster.error = error;
            cluster.widestAxis = axis;
        }
    }
    return cluster;
}

/// Cuts the cluster with the most error at its mean, again and again.
std::vector<Rgb> choosePalette(std::span<Cell> cells) {
    std::vector<Cluster> clusters{clusterOf(cells)};
    while (clusters.size() < paletteSize) {
        Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::error);
        if (worst.error <= 0)
            break;
        const std::span<Cell> all = worst.cells;
        const auto cut = std::partition(all.begin(), all.end(), [&](const Cell& cell) {
            return cell.mean[worst.widestAxis] < worst.mean[worst.widestAxis];
        });
        const std::size_t below = std::clamp<std::size_t>(cut - all.begin(), 1, all.size() - 1);
        worst = clusterOf(all.first(below));
        clusters.push_back(clusterOf(all.subspan(below)));
    }
    std::vector<Rgb> palette(clusters.size());
    for (std::size_t i = 0; i < palette.size(); ++i)
        for (std::size_t axis = 0; axis < 3; ++axis)
            palette[i][axis] = static_cast<std::uint8_t>(std::lround(clusters[i].mean[axis]));
    return palette;
}

std::uint8_t nearest(const std::vector<Rgb>& palette, const std::array<double, 3>& colour) {
    std::size_t best = 0;
    double least = INFINITY;
    for (std::size_t i = 0; i < palette.size(); ++i) {
        double distance = 0;
        for (std::size_t axis = 0; axis < 3; ++axis)
            distance += (palette[i][axis] - colour[axis]) * (palette[i][axis] - colour[axis]);
        if (distance < least) {
            least = distance;
            best = i;
        }
    }
    return static_cast<std::uint8_t>(best);
}

} // namespace

IndexedImage quantise(const std::vector<Rgb>& pixels) {
    if (std::optional<IndexedImage> exact = indexExactly(pixels))
        return std::move(*exact);

    constexpr int cellBits = 6;
    std::vector<Cell> cells;
    std::vector<int> places(1 << 3 * cellBits, -1);
    for (const Rgb& colour : pixels) {
        const std::uint32_t key = keyOf(colour, cellBits);
        if (places[key] < 0) {
            places[key] = static_cast<int>(cells.size());
            cells.push_back({key});
        }
        Cell& cell = cells[places[key]];
        ++cell.count;
        for (std::size_t axis = 0; axis < 3; ++axis)
            cell.mean[axis] += colour[axis];
    }
    for (Cell& cell : cells)
        for (double& sum : cell.mean)
            sum /= cell.count;

    IndexedImage image{choosePalette(cells)};
    std::vector<std::uint8_t> entries(places.size());
    for (const Cell& cell : cells)
        entries[cell.key] = nearest(image.palette, cell.mean);
    image.indices.reserve(pixels.size());
    for (const Rgb& colour : pixels)
        image.indices.push_back(entries[keyOf(colour, cellBits)]);
    return image;
}

} // namespace gpulab::codecs
