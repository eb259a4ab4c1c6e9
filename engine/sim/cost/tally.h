#pragma once

#include <algorithm>
#include <array>
#include <numeric>

namespace gpulab::sim {

/// A number for each value of an enum that ends with `last`.
template <class Enum, Enum last>
struct Tally {
    std::array<double, static_cast<std::size_t>(last) + 1> values{};

    double& operator[](Enum key) { return values[static_cast<std::size_t>(key)]; }
    double operator[](Enum key) const { return values[static_cast<std::size_t>(key)]; }
    void add(const Tally& more, double times = 1) {
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] += more.values[i] * times;
    }
    double sum() const { return std::accumulate(values.begin(), values.end(), 0.0); }
    Enum largest() const { return static_cast<Enum>(std::ranges::max_element(values) - values.begin()); }
};

} // namespace gpulab::sim
