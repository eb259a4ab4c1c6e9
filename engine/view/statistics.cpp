#include "view/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace gpulab {
namespace {

template <class T>
bool isFinite(T value) {
    if constexpr (std::is_floating_point_v<T>)
        return std::isfinite(value);
    return true;
}

template <class T>
using SumOf = std::conditional_t<std::is_floating_point_v<T> || sizeof(T) == 8, double,
                                 std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

/// Calls `visit(value, times)` for a channel. Bytes are counted first, which is several times faster.
template <class T>
class ChannelValues {
public:
    ChannelValues(const Grid& grid, int channel) : grid_(grid), channel_(channel) {
        if constexpr (sizeof(T) == 1) {
            // Four tallies, so that runs of one value do not wait on one counter.
            std::array<std::array<std::uint32_t, 256>, 4> tallies{};
            for (std::size_t i = 0; i < grid.count; ++i)
                ++tallies[i % 4][loadAs<std::uint8_t>(grid.at(i, channel))];
            for (std::size_t value = 0; value < 256; ++value)
                counts_[value] =
                    tallies[0][value] + tallies[1][value] + tallies[2][value] + tallies[3][value];
        }
    }

    template <class Visit>
    void each(Visit visit) const {
        if constexpr (sizeof(T) == 1) {
            for (std::size_t value = 0; value < 256; ++value)
                if (counts_[value] > 0)
                    visit(static_cast<T>(value), counts_[value]);
        } else {
            const char* at = grid_.at(0, channel_);
            for (std::size_t left = grid_.count, stride = grid_.stride; left > 0; --left, at += stride)
                visit(loadAs<T>(at), 1U);
        }
    }

private:
    const Grid& grid_;
    int channel_;
    std::array<std::uint32_t, 256> counts_{};
};

template <class T>
ChannelStatistics summarise(const ChannelValues<T>& values, double unit, Statistics& all) {
    auto min = std::numeric_limits<T>::max();
    auto max = std::numeric_limits<T>::lowest();
    SumOf<T> sum = 0;
    std::uint64_t nonZero = 0;
    values.each([&](T value, std::uint32_t times) {
        nonZero += value != 0 ? times : 0;
        if (isFinite(value)) {
            min = std::min<decltype(min)>(min, value);
            max = std::max<decltype(max)>(max, value);
            sum += static_cast<SumOf<T>>(value) * times;
        } else {
            ++(std::isnan(value) ? all.nans : all.infinities);
        }
    });
    if (min > max)
        min = max = 0;
    const bool exact = std::is_integral_v<SumOf<T>> && unit == 1;
    return {min / unit, max / unit, exact ? fmt::format("{}", sum) : fmt::format("{:.9g}", sum / unit),
            nonZero};
}

template <class T>
Statistics statisticsOfType(const Grid& grid) {
    const double unit = unitOf(grid.scalar);
    Statistics all;
    std::vector<ChannelValues<T>> channels;
    for (int c = 0; c < grid.channels; ++c)
        all.channels.push_back(summarise(channels.emplace_back(grid, c), unit, all));
    if (!isUnorm(grid.scalar)) {
        all.histogramLow = all.channels[0].min;
        all.histogramHigh = all.channels[0].max;
        for (const ChannelStatistics& channel : all.channels) {
            all.histogramLow = std::min(all.histogramLow, channel.min);
            all.histogramHigh = std::max(all.histogramHigh, channel.max);
        }
    }
    const double low = all.histogramLow;
    const double span = (all.histogramHigh - low) * unit;
    const double scale = std::isnormal(span) ? histogramBins / span : 0;
    for (int c = 0; c < grid.channels; ++c) {
        std::array<std::uint32_t, histogramBins> bins{};
        channels[c].each([&](T value, std::uint32_t times) {
            const double bin = (static_cast<double>(value) - low) * scale;
            if (isFinite(value))
                bins[bin < histogramBins ? static_cast<int>(bin) : histogramBins - 1] += times;
        });
        all.channels[c].histogram.assign(bins.begin(), bins.end());
    }
    return all;
}

} // namespace

Statistics statisticsOf(const Grid& grid) {
    return visitScalar(grid.scalar, [&]<class T>(T) { return statisticsOfType<T>(grid); });
}

Plot plotOf(const Grid& grid, std::size_t first, std::size_t count, std::size_t bins) {
    first = std::min(first, grid.count - 1);
    count = std::clamp<std::size_t>(count, 1, grid.count - first);
    Plot plot{first, count, std::clamp<std::size_t>(bins, 1, count)};
    const double unit = unitOf(grid.scalar);
    visitScalar(grid.scalar, [&]<class T>(T) {
        for (int c = 0; c < grid.channels; ++c)
            for (std::size_t bin = 0; bin < plot.bins; ++bin) {
                auto min = std::numeric_limits<T>::max();
                auto max = std::numeric_limits<T>::lowest();
                const std::size_t end = first + (bin + 1) * count / plot.bins;
                for (std::size_t i = first + bin * count / plot.bins; i < end; ++i)
                    if (const T value = loadAs<T>(grid.at(i, c)); isFinite(value)) {
                        min = std::min<decltype(min)>(min, value);
                        max = std::max<decltype(max)>(max, value);
                    }
                plot.low.push_back(min <= max ? min / unit : NAN);
                plot.high.push_back(min <= max ? max / unit : NAN);
            }
    });
    return plot;
}

} // namespace gpulab
