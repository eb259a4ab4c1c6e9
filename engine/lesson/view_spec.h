#pragma once

#include "base/text.h"

#include <array>

namespace gpulab {

/// A resource at one moment of the frame.
struct Probe {
    std::string resource;
    std::string after;  ///< A pass's name; empty for the end of the frame.
    int iteration = -1; ///< Which run of that pass, from 0; -1 for the last.
    bool operator==(const Probe&) const = default;
};

/// As a probe's `after`: at the end of the pinned version's frame.
constexpr const char* pinnedMoment = "(pinned)";

enum class ViewMode { Image, Table, Plot, Wireframe };

/// As a layer's number: every layer, side by side.
constexpr int allLayers = -1;

inline const Names colourMapNames{"grey", "heat", "ocean", "signed", "labels"};

/// How a lesson wants a view to open.
struct ViewSpec {
    Probe probe;
    std::optional<ViewMode> mode;
    int colourMap = 0;
    std::optional<std::array<double, 2>> range;
    bool autoRange = false;
    int layer = 0;
    int axis = 2;
    bool projects = false;
    bool operator==(const ViewSpec&) const = default;
};

} // namespace gpulab
