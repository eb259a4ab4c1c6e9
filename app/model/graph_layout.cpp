#include "model/graph_layout.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gpulab {
namespace {

using Point = GraphLayout::Point;
using Indices = std::vector<std::size_t>;

constexpr Point card = GraphLayout::cardSize;
constexpr float rowGap = 12;
constexpr float loopRise = 20;

/// A card, or a lane that a long edge keeps free in a column that it crosses.
struct Slot {
    std::size_t column = 0;
    float above = GraphLayout::labelSize.y / 2; ///< The room that it needs, from its centre line.
    float below = GraphLayout::labelSize.y / 2;
    float y = 0;
    Indices before;
    Indices after;
};

/// The longest path to each node.
Indices columnsOf(const GraphReport& graph) {
    Indices columns(graph.nodes.size());
    // A valid graph has no cycle, but the bound keeps one from hanging the window.
    for (std::size_t round = 0, moved = 1; moved > 0 && round < columns.size(); ++round) {
        moved = 0;
        for (const GraphReport::Edge& edge : graph.edges)
            if (edge.from != edge.to && columns[edge.to] <= columns[edge.from]) {
                columns[edge.to] = columns[edge.from] + 1;
                ++moved;
            }
    }
    return columns;
}

/// `Shade` for `Shade[2]`.
std::string_view arrayOf(std::string_view name) {
    return name.substr(0, name.find('['));
}

class Arranger {
public:
    explicit Arranger(const GraphReport& graph) : graph_(graph), loops_(graph.nodes.size()) {
        for (const std::size_t column : columnsOf(graph))
            slots_.push_back({column, card.y / 2, card.y / 2});
        for (const GraphReport::Edge& edge : graph.edges)
            addChain(edge);
        Indices order(slots_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_partition(order, [&](std::size_t slot) { return !unreached(slot); });
        for (const std::size_t slot : order) {
            columns_.resize(std::max(columns_.size(), slots_[slot].column + 1));
            columns_[slots_[slot].column].push_back(slot);
        }
    }

    GraphLayout run() {
        for (const Indices& column : columns_)
            place(column, std::vector<float>(column.size()));
        for (int round = 0; round < 4; ++round) {
            for (auto column = columns_.rbegin(); round > 0 && column != columns_.rend(); ++column)
                follow(*column, &Slot::after);
            for (Indices& column : columns_)
                follow(column, &Slot::before);
        }
        GraphLayout layout;
        placeCards(layout);
        placeRoutes(layout);
        placeLabels(layout);
        return layout;
    }

private:
    float leftOf(std::size_t column) const { return static_cast<float>(column) * (card.x + columnGap_); }
    bool isCard(std::size_t slot) const { return slot < graph_.nodes.size(); }
    bool unreached(std::size_t slot) const { return isCard(slot) && graph_.nodes[slot].level < 0; }

    void addChain(const GraphReport::Edge& edge) {
        Indices& chain = chains_.emplace_back();
        if (edge.from == edge.to) {
            slots_[edge.from].above +=
                loopRise + (loops_[edge.from]++ == 0 ? GraphLayout::labelSize.y / 2 : 0);
            return;
        }
        chain.push_back(edge.from);
        for (std::size_t column = slots_[edge.from].column + 1; column < slots_[edge.to].column; ++column) {
            chain.push_back(slots_.size());
            slots_.push_back({column});
        }
        chain.push_back(edge.to);
        for (std::size_t i = 1; i < chain.size(); ++i) {
            slots_[chain[i - 1]].after.push_back(chain[i]);
            slots_[chain[i]].before.push_back(chain[i - 1]);
        }
    }

    /// Moves each slot towards the middle of its neighbours on one side, which untangles most crossings.
    void follow(Indices& column, Indices Slot::*side) {
        std::vector<std::pair<float, std::size_t>> wishes;
        for (const std::size_t slot : column) {
            const Indices& neighbours = slots_[slot].*side;
            float sum = 0;
            for (const std::size_t other : neighbours)
                sum += slots_[other].y;
            wishes.emplace_back(neighbours.empty() ? slots_[slot].y : sum / neighbours.size(), slot);
        }
        std::ranges::stable_sort(
            wishes, {}, [&](const auto& wish) { return std::pair(unreached(wish.second), wish.first); });
        std::vector<float> wanted;
        for (std::size_t i = 0; i < column.size(); ++i) {
            column[i] = wishes[i].second;
            wanted.push_back(wishes[i].first);
        }
        place(column, wanted);
    }

    /// As near the wanted heights as the order allows: slots that collide move as one block.
    void place(const Indices& column, const std::vector<float>& wanted) {
        struct Block {
            float sum;
            std::size_t count;
            float top() const { return sum / count; }
        };
        std::vector<float> offsets(column.size());
        std::vector<Block> blocks;
        for (std::size_t i = 0; i < column.size(); ++i) {
            if (i > 0)
                offsets[i] = offsets[i - 1] + slots_[column[i - 1]].below + rowGap + slots_[column[i]].above;
            Block block{wanted[i] - offsets[i], 1};
            for (; !blocks.empty() && blocks.back().top() > block.top(); blocks.pop_back())
                block = {block.sum + blocks.back().sum, block.count + blocks.back().count};
            blocks.push_back(block);
        }
        std::size_t i = 0;
        for (const Block& block : blocks)
            for (const std::size_t end = i + block.count; i < end; ++i)
                slots_[column[i]].y = std::round(block.top()) + offsets[i];
    }

    void placeCards(GraphLayout& layout) {
        float top = INFINITY;
        for (const Slot& slot : slots_)
            top = std::min(top, slot.y - slot.above);
        for (Slot& slot : slots_) {
            slot.y -= top;
            layout.size.y = std::max(layout.size.y, slot.y + slot.below);
        }
        // A tall graph has steep edges, which need more room to be told apart.
        columnGap_ = std::clamp(std::round(layout.size.y / 3.5F), 66.0F, 400.0F);
        layout.size.x = columns_.empty() ? 0 : leftOf(columns_.size() - 1) + card.x;
        for (std::size_t node = 0; isCard(node); ++node)
            layout.cards.push_back(
                {{leftOf(slots_[node].column), slots_[node].y - card.y / 2}, slots_[node].column});
        for (const Indices& column : columns_)
            for (std::size_t i = 1; i < column.size(); ++i) {
                if (!isCard(column[i - 1]) || !isCard(column[i]) ||
                    arrayOf(graph_.nodes[column[i - 1]].name) != arrayOf(graph_.nodes[column[i]].name))
                    continue;
                if (layout.stacks.empty() || layout.stacks.back().last != column[i - 1])
                    layout.stacks.push_back({column[i - 1]});
                layout.stacks.back().last = column[i];
            }
    }

    /// Each edge's height at its first or last card. They spread out in the order of where they lead.
    std::vector<float> ports(bool leaving) const {
        std::vector<std::vector<std::pair<float, std::size_t>>> atCard(graph_.nodes.size());
        for (std::size_t edge = 0; edge < chains_.size(); ++edge)
            if (const Indices& chain = chains_[edge]; !chain.empty())
                atCard[leaving ? chain.front() : chain.back()].emplace_back(
                    slots_[chain[leaving ? 1 : chain.size() - 2]].y, edge);
        std::vector<float> heights(chains_.size());
        for (std::size_t node = 0; node < atCard.size(); ++node) {
            auto& edges = atCard[node];
            std::ranges::sort(edges);
            const auto gaps = static_cast<float>(edges.size()) - 1;
            const float step = std::min(GraphLayout::labelSize.y + 2, (card.y - 18) / std::max(gaps, 1.0F));
            for (std::size_t i = 0; i < edges.size(); ++i)
                heights[edges[i].second] = slots_[node].y + (i - gaps / 2) * step;
        }
        return heights;
    }

    void placeRoutes(GraphLayout& layout) {
        const std::vector<float> starts = ports(true);
        const std::vector<float> ends = ports(false);
        for (std::size_t edge = 0; edge < chains_.size(); ++edge) {
            const Indices& chain = chains_[edge];
            const std::size_t from = graph_.edges[edge].from;
            const Point corner = layout.cards[from].corner;
            GraphLayout::Route& route = layout.routes.emplace_back();
            if (chain.empty()) {
                const auto ring = static_cast<float>(loops_[from]--);
                // On the left, since a card's tag takes the right.
                const float centre = corner.x + card.x / 3;
                const float half = std::min(22 + 10 * ring, card.x / 3 - 8);
                route = {{{centre + half, corner.y}, {centre - half, corner.y}},
                         {centre, corner.y - loopRise * ring}};
                continue;
            }
            route.points.push_back({corner.x + card.x, starts[edge]});
            for (std::size_t i = 1; i + 1 < chain.size(); ++i) {
                const Slot& lane = slots_[chain[i]];
                route.points.push_back({leftOf(lane.column), lane.y});
                route.points.push_back({leftOf(lane.column) + card.x, lane.y});
            }
            route.points.push_back({layout.cards[chain.back()].corner.x, ends[edge]});
        }
    }

    /// A long edge's count sits in its lane. A short one's slides along its curve to a free spot.
    void placeLabels(GraphLayout& layout) const {
        std::vector<std::vector<float>> taken(columns_.size());
        for (std::size_t edge = 0; edge < chains_.size(); ++edge) {
            GraphLayout::Route& route = layout.routes[edge];
            if (chains_[edge].size() > 2)
                route.label = alongStep(route.points[1], route.points[2], 0.5F);
            if (chains_[edge].size() != 2)
                continue;
            std::vector<float>& heights = taken[slots_[chains_[edge][0]].column];
            route.label = alongStep(route.points[0], route.points[1], 0.5F);
            for (const float t : {0.5F, 0.62F, 0.38F, 0.74F, 0.26F}) {
                const Point position = alongStep(route.points[0], route.points[1], t);
                if (std::ranges::none_of(heights, [&](float y) {
                        return std::abs(y - position.y) < GraphLayout::labelSize.y;
                    })) {
                    route.label = position;
                    break;
                }
            }
            heights.push_back(route.label.y);
        }
    }

    const GraphReport& graph_;
    float columnGap_ = 0;
    Indices loops_;
    std::vector<Slot> slots_;     ///< The nodes' come first.
    std::vector<Indices> chains_; ///< Each edge's slots; none for a recursion.
    std::vector<Indices> columns_;
};

} // namespace

GraphLayout layOut(const GraphReport& graph) {
    return Arranger(graph).run();
}

bool sameShape(const GraphReport& a, const GraphReport& b) {
    const auto node = [](const GraphReport::Node& each) {
        return std::pair(std::string_view(each.name), each.level < 0);
    };
    const auto edge = [](const GraphReport::Edge& each) { return std::pair(each.from, each.to); };
    return std::ranges::equal(a.nodes, b.nodes, {}, node, node) &&
           std::ranges::equal(a.edges, b.edges, {}, edge, edge);
}

Point alongStep(Point from, Point to, float t) {
    // A cubic Bézier curve whose handles reach halfway across.
    const float rest = 1 - t;
    return {std::lerp(from.x, to.x, t * (1.5F * rest + t * t)), std::lerp(from.y, to.y, t * t * (3 - 2 * t))};
}

} // namespace gpulab
