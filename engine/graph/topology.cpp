#include "graph/topology.h"

#include "graph/link_rules.h"

#include <map>
#include <utility>

namespace gpulab::graph {
namespace {

using Node = Topology::Node;
using Edge = Topology::Edge;

class Linker {
public:
    explicit Linker(const std::vector<hlsl::NodeInfo>& infos) {
        for (const hlsl::NodeInfo& info : infos) {
            const auto [known, added] = byId_.try_emplace({info.id.name, info.id.index}, graph_.nodes.size());
            if (!added)
                failKernel(info.where, fmt::format("{} and {} both have the node ID (\"{}\", {})",
                                                   infos[known->second].function, info.function, info.id.name,
                                                   info.id.index));
            graph_.nodes.push_back({.info = info, .owner = graph_.nodes.size()});
        }
        for (Node& node : graph_.nodes)
            node.name = nameOf(node.info.id);
    }

    Topology link(const std::string& entry, const Location& namedAt) && {
        for (std::size_t from = 0; from < graph_.nodes.size(); ++from) {
            findOwner(graph_.nodes[from]);
            for (std::size_t output = 0; output < graph_.nodes[from].info.outputs.size(); ++output)
                findTargets(from, output);
            // The declaration applies only to a node that does target itself.
            if (std::ranges::none_of(graph_.edges,
                                     [&](const Edge& edge) { return edge.from == from && edge.to == from; }))
                graph_.nodes[from].info.maxRecursionDepth = 0;
        }
        checkLinks(graph_);
        for (const Edge& edge : graph_.edges)
            if (edge.from == edge.to)
                graph_.nodes[edge.from].levels = static_cast<int>(
                    std::min<unsigned>(graph_.nodes[edge.from].info.maxRecursionDepth, maxDepth) + 1);
        checkForCycles();
        // The limit on depth holds for the whole file, whichever entry is chosen.
        assignLevels(std::vector(graph_.nodes.size(), 0));

        graph_.entry = findEntry(entry, namedAt);
        checkEntry(graph_);
        std::vector levels(graph_.nodes.size(), -1);
        levels[graph_.entry] = 0;
        assignLevels(std::move(levels));
        return std::move(graph_);
    }

private:
    std::string nameOf(const hlsl::NodeId& id) const {
        const auto later = byId_.lower_bound({id.name, 1});
        const bool inArray = id.index > 0 || (later != byId_.end() && later->first.first == id.name);
        return inArray ? fmt::format("{}[{}]", id.name, id.index) : id.name;
    }

    [[noreturn]] void failMissing(const Location& where, const std::string& who, const hlsl::NodeId& id,
                                  std::string_view advice) const {
        const auto sibling = byId_.lower_bound({id.name, 0});
        const bool knownName = sibling != byId_.end() && sibling->first.first == id.name;
        failKernel(where,
                   fmt::format("{} {}, but there is no such node{}", who, nameOf(id),
                               knownName ? std::string(advice) : suggestion(id.name, namesOf(graph_.nodes))));
    }

    void findOwner(Node& node) {
        if (!node.info.sharesInputOf)
            return;
        const hlsl::NodeId& id = *node.info.sharesInputOf;
        const auto owner = byId_.find({id.name, id.index});
        if (owner == byId_.end())
            failMissing(node.info.where, node.name + " shares the input of", id, "");
        node.owner = owner->second;
    }

    void findTargets(std::size_t from, std::size_t index) {
        const hlsl::OutputInfo& output = graph_.nodes[from].info.outputs[index];
        const std::uint32_t size = output.isArray ? output.arraySize : 1;
        std::uint32_t unbroken = 0;
        for (auto it = byId_.lower_bound({output.target.name, output.target.index});
             it != byId_.end() && it->first.first == output.target.name; ++it) {
            const std::uint32_t element = it->first.second - output.target.index;
            if (element >= size)
                break;
            unbroken += element == unbroken;
            graph_.edges.push_back({from, index, element, it->second});
        }
        if (unbroken < size && !output.sparse)
            failMissing(output.where,
                        fmt::format("output '{}' of {} targets", output.name, graph_.nodes[from].name),
                        {output.target.name, output.target.index + unbroken},
                        "; add it, or mark the output [AllowSparseNodes]");
    }

    /// Peels off nodes without producers. Whatever is left has a producer that is left too, so walking
    /// backwards from there must come round.
    void checkForCycles() const {
        const std::size_t count = graph_.nodes.size();
        std::vector<const Edge*> feeding(count);
        std::vector<bool> peeled(count);
        for (bool changed = true; changed;) {
            std::fill(feeding.begin(), feeding.end(), nullptr);
            for (const Edge& edge : graph_.edges)
                if (edge.from != edge.to && !peeled[edge.from])
                    feeding[edge.to] = &edge;
            changed = false;
            for (std::size_t i = 0; i < count; ++i)
                if (!peeled[i] && !feeding[graph_.nodes[i].owner])
                    changed = peeled[i] = true;
        }
        auto node = static_cast<std::size_t>(std::find(peeled.begin(), peeled.end(), false) - peeled.begin());
        if (node == count)
            return;
        const auto producerOf = [&](std::size_t each) { return feeding[graph_.nodes[each].owner]->from; };
        std::vector<std::size_t> path;
        for (; !contains(path, node); node = producerOf(node))
            path.push_back(node);
        std::string cycle = graph_.nodes[node].name;
        for (auto each = path.rbegin(); each == path.rbegin() || *(each - 1) != node; ++each)
            cycle += " -> " + graph_.nodes[*each].name;
        failKernel(
            graph_.outputOf(*feeding[graph_.nodes[node].owner]).where,
            fmt::format("this output closes the cycle {}; a node may only loop back to itself", cycle));
    }

    /// Pushes each node below all its producers. The limit on depth ends this, whatever the graph.
    void assignLevels(std::vector<int> levels) {
        bool changed = true;
        const auto raise = [&](std::size_t node, int level, const Location& where) {
            changed |= level > levels[node];
            levels[node] = std::max(levels[node], level);
            if (levels[node] >= 0 && levels[node] + graph_.nodes[node].levels > maxDepth)
                failKernel(where,
                           fmt::format("the chain of nodes that ends at {} is longer than {}, counting each "
                                       "declared level of recursion",
                                       graph_.nodes[node].name, maxDepth));
        };
        while (std::exchange(changed, false)) {
            for (std::size_t i = 0; i < levels.size(); ++i)
                raise(i, levels[graph_.nodes[i].owner], graph_.nodes[i].info.where);
            // An array's members take the level of the deepest.
            std::map<std::string, int> deepest;
            const auto arrayOf = [&](const Edge& edge) -> int& {
                return deepest[graph_.nodes[edge.to].info.id.name];
            };
            for (const Edge& edge : graph_.edges)
                if (edge.from != edge.to && levels[edge.from] >= 0)
                    arrayOf(edge) = std::max(
                        {arrayOf(edge), levels[edge.to], levels[edge.from] + graph_.nodes[edge.from].levels});
            for (const Edge& edge : graph_.edges)
                if (edge.from != edge.to && levels[edge.from] >= 0)
                    raise(edge.to, arrayOf(edge), graph_.outputOf(edge).where);
        }
        graph_.levels = 0;
        for (std::size_t i = 0; i < levels.size(); ++i) {
            graph_.nodes[i].level = levels[i];
            if (levels[i] >= 0)
                graph_.levels = std::max(graph_.levels, levels[i] + graph_.nodes[i].levels);
        }
    }

    std::size_t findEntry(const std::string& wanted, const Location& namedAt) const {
        if (graph_.nodes.empty())
            failKernel(namedAt, "the file has no nodes; mark a function [Shader(\"node\")]");
        const std::string name = wanted.empty() ? "Entry" : wanted;
        std::vector<std::size_t> marked;
        std::vector<std::size_t> untargeted;
        for (std::size_t i = 0; i < graph_.nodes.size(); ++i) {
            const hlsl::NodeInfo& info = graph_.nodes[i].info;
            if (name == fmt::format("{}[{}]", info.id.name, info.id.index) ||
                (name == info.id.name && info.id.index == 0))
                return i;
            if (info.isEntry)
                marked.push_back(i);
            if (!info.sharesInputOf && !isTargeted(graph_, i))
                untargeted.push_back(i);
        }
        if (!wanted.empty())
            failInput(namedAt, fmt::format("there is no node '{}' to start from{}", wanted,
                                           suggestion(wanted, namesOf(graph_.nodes))));
        const std::vector<std::size_t>& candidates = marked.empty() ? untargeted : marked;
        if (candidates.size() == 1)
            return candidates[0];
        Names names;
        for (const std::size_t each : candidates)
            names.push_back(graph_.nodes[each].name);
        failInput(namedAt,
                  fmt::format("the graph could start from any of {}; call one of them Entry, or name it "
                              "as the pass's \"entry\"",
                              join(names, ", ")));
    }

    Topology graph_;
    std::map<std::pair<std::string, std::uint32_t>, std::size_t> byId_;
};

} // namespace

Topology link(const std::vector<hlsl::NodeInfo>& nodes, const std::string& entry, const Location& namedAt) {
    return Linker(nodes).link(entry, namedAt);
}

} // namespace gpulab::graph
