#pragma once

#include "export/view_picture.h"

/// The parts of a handout, as markup.
namespace gpulab {

/// What running the lesson gave.
struct HandoutResults {
    std::vector<std::pair<ExportView, ViewUpdate>> views;
    std::optional<Benchmark> benchmark, prediction;
    sim::Card card; ///< Of the prediction.
    Diagnostics errors;
};

/// What a handout needs of a view that is this many texels across at its longest.
ViewRequest handoutRequest(const ExportView& view, int longestSide);

/// The views have the anchors `view-0`, `view-1` and so on.
std::string resultsMarkup(const LessonInfo& lesson, const HandoutResults& results);
std::string predictionMarkup(const Benchmark& prediction, const sim::Card& card);
std::string timingsMarkup(const Benchmark& benchmark);

/// The whole page. What has to be left out goes to `warnings`.
std::string handoutPage(const LessonInfo& lesson, const LoadRequest& load, const HandoutResults& results,
                        Diagnostics& warnings);

} // namespace gpulab
