#pragma once

#include "model/view.h"

namespace gpulab {

/// A lesson's work graphs as they last ran, and what the user looks at in them.
class Inspection {
public:
    GraphControls controls;
    /// The table of the selected edge's records.
    ViewSettings table;
    ViewData tableData;

    /// The choice of graph and of edge goes by name, and so outlasts edits.
    void update(std::vector<GraphReport> graphs);
    const std::vector<GraphReport>& graphs() const { return graphs_; }
    /// The chosen one; null if none ran.
    const GraphReport* graph() const;
    void choose(const std::string& pass);

    const GraphReport::Edge* selected() const;
    /// Indexes the chosen graph's edges.
    void select(std::optional<std::size_t> edge);
    /// After the last edge comes none.
    void selectNext();
    /// What the table needs of the worker, if anything.
    std::optional<ViewRequest> wantedRecords() const;

    bool stepping() const { return controls.levels >= 0; }
    /// From the whole graph, this starts again at the first level.
    void nextLevel();
    void previousLevel();
    void allLevels() { controls.levels = -1; }
    void toggleShuffle() { controls.shuffle == 0 ? shuffleAgain() : void(controls.shuffle = 0); }
    void shuffleAgain();

private:
    int levelCount() const { return graph() ? graph()->levels : 0; }

    std::vector<GraphReport> graphs_;
    std::string pass_;
    std::string edge_;
    std::uint32_t lastSeed_ = 0;
};

/// The node that an error names first.
std::optional<std::size_t> nodeAtFault(const GraphReport& graph, const Diagnostics& diagnostics);
/// At most five characters: 9,999, then 10.0k, 1.05M.
std::string shortCount(std::uint64_t count);
/// `1 record`, `12.3k records`.
std::string counted(std::uint64_t count, const char* noun);

} // namespace gpulab
