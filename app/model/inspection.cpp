#include "model/inspection.h"

namespace gpulab {
namespace {

std::string keyOf(const GraphReport& graph, const GraphReport::Edge& edge) {
    return join({graph.pass, graph.nodes[edge.from].name, edge.output, graph.nodes[edge.to].name}, "\n");
}

/// Where the text has the name as a whole word. `Shade` is no part of `Shade[1]`.
std::size_t findName(const std::string& text, const std::string& name) {
    std::size_t at = text.find(name);
    for (; at != std::string::npos; at = text.find(name, at + 1)) {
        const char next = text.c_str()[at + name.size()];
        if ((at == 0 || !isIdentifierChar(text[at - 1])) && !isIdentifierChar(next) && next != '[')
            break;
    }
    return at;
}

} // namespace

void Inspection::update(std::vector<GraphReport> graphs) {
    graphs_ = std::move(graphs);
    if (const GraphReport::Edge* edge = selected())
        table.probe = {edge->probe};
}

const GraphReport* Inspection::graph() const {
    const auto chosen = std::ranges::find(graphs_, pass_, &GraphReport::pass);
    return chosen != graphs_.end() ? &*chosen : graphs_.empty() ? nullptr : graphs_.data();
}

void Inspection::choose(const std::string& pass) {
    pass_ = pass;
}

const GraphReport::Edge* Inspection::selected() const {
    if (const GraphReport* shown = edge_.empty() ? nullptr : graph())
        for (const GraphReport::Edge& edge : shown->edges)
            if (keyOf(*shown, edge) == edge_)
                return &edge;
    return nullptr;
}

void Inspection::select(std::optional<std::size_t> edge) {
    const GraphReport* shown = graph();
    edge_.clear();
    if (!edge || !shown)
        return;
    edge_ = keyOf(*shown, shown->edges[*edge]);
    table = {
        .probe = {shown->edges[*edge].probe}, .mode = ViewMode::Table, .hex = table.hex, .padding = false};
    // The first rows come with the first answer.
    table.excerpt.count = 256;
}

void Inspection::selectNext() {
    const GraphReport* shown = graph();
    const GraphReport::Edge* edge = selected();
    const std::size_t next = shown && edge ? edge - shown->edges.data() + 1 : 0;
    select(shown && next < shown->edges.size() ? std::optional(next) : std::nullopt);
}

std::optional<ViewRequest> Inspection::wantedRecords() const {
    const GraphReport::Edge* edge = selected();
    if (!edge || edge->recordType.empty())
        return std::nullopt;
    return ViewRequest{.probe = table.probe, .excerpt = table.excerpt};
}

void Inspection::nextLevel() {
    const int next = stepping() ? controls.levels + 1 : 1;
    controls.levels = next >= levelCount() ? -1 : next;
}

void Inspection::previousLevel() {
    controls.levels = std::max((stepping() ? std::min(controls.levels, levelCount()) : levelCount()) - 1, 0);
}

void Inspection::shuffleAgain() {
    lastSeed_ = std::max(std::max(lastSeed_, controls.shuffle) + 1, 1U);
    controls.shuffle = lastSeed_;
}

std::optional<std::size_t> nodeAtFault(const GraphReport& graph, const Diagnostics& diagnostics) {
    std::optional<std::size_t> culprit;
    for (const Diagnostic& diagnostic : diagnostics) {
        if (culprit || diagnostic.severity != Severity::Error)
            continue;
        std::size_t first = std::string::npos;
        for (std::size_t node = 0; node < graph.nodes.size(); ++node)
            if (const std::size_t at = findName(diagnostic.message, graph.nodes[node].name); at < first) {
                first = at;
                culprit = node;
            }
    }
    return culprit;
}

std::string shortCount(std::uint64_t count) {
    if (count < 10000)
        return formatCount(count);
    const char* unit = "kMGTPE";
    double value = static_cast<double>(count) / 1000;
    while (value >= 999.5) {
        value /= 1000;
        ++unit;
    }
    return fmt::format("{:.{}f}{}", value, value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2, *unit);
}

std::string counted(std::uint64_t count, const char* noun) {
    return fmt::format("{} {}{}", shortCount(count), noun, count == 1 ? "" : "s");
}

} // namespace gpulab
