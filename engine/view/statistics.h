#pragma once

#include "view/grid.h"

namespace gpulab {

constexpr std::size_t histogramBins = 64;

/// Of the finite values, as a kernel sees them.
struct ChannelStatistics {
    double min = 0;
    double max = 0;
    std::string sum; ///< Exact for integers of up to 32 bits.
    std::uint64_t nonZero = 0;
    std::vector<std::uint32_t> histogram;
};

struct Statistics {
    std::vector<ChannelStatistics> channels;
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;
    double histogramLow = 0; ///< All channels share one axis.
    double histogramHigh = 1;
};

Statistics statisticsOf(const Grid& grid);

/// The lowest and highest value in each of a run of equal bins, so that no spike is lost in a plot.
struct Plot {
    std::size_t first = 0;
    std::size_t count = 0;
    std::size_t bins = 0;
    std::vector<double> low; ///< [channel * bins + bin]; NaN for a bin with no finite value.
    std::vector<double> high;
};

Plot plotOf(const Grid& grid, std::size_t first, std::size_t count, std::size_t bins);

} // namespace gpulab
