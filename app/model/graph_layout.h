#pragma once

#include "graph/graph_report.h"

namespace gpulab {

/// Where a work graph's nodes and edges go: in columns from left to right, so that every edge but a
/// recursion points rightwards. Lengths are pixels at a scale of 1, from the top left.
struct GraphLayout {
    struct Point {
        float x = 0;
        float y = 0;
    };
    struct Card {
        Point corner;
        std::size_t column = 0;
    };
    struct Route {
        /// Each step is an S-curve that leaves and arrives level. A recursion has two points on its
        /// card's top, and arches between them.
        std::vector<Point> points;
        Point label; ///< The centre of its count.
    };
    /// Nodes of one array that stand directly below each other.
    struct Stack {
        std::size_t first = 0;
        std::size_t last = 0;
    };

    static constexpr Point cardSize{160, 58};
    static constexpr Point labelSize{46, 18};

    std::vector<Card> cards;   ///< One for each node.
    std::vector<Route> routes; ///< One for each edge.
    std::vector<Stack> stacks;
    Point size;
};

/// Depends on the nodes' names and links alone, so it holds still while the counts change.
GraphLayout layOut(const GraphReport& graph);
/// Whether `layOut` gives the same for both.
bool sameShape(const GraphReport& a, const GraphReport& b);
/// The point at `t`, from 0 to 1, on a route's step.
GraphLayout::Point alongStep(GraphLayout::Point from, GraphLayout::Point to, float t);

} // namespace gpulab
