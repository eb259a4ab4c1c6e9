#include "sim/lower/block_order.h"

#include "sim/decode/emitter.h"

#include <set>

namespace gpulab::sim {
namespace {

class BlockOrderer {
public:
    explicit BlockOrderer(const ir::Function& function) : blocks_(function.blocks), nodes_(blocks_.size()) {
        std::map<std::string_view, std::size_t> numbers;
        for (std::size_t i = 0; i < blocks_.size(); ++i)
            numbers[blocks_[i].label] = i;
        for (std::size_t i = 0; i < blocks_.size(); ++i)
            for (const ir::Value& operand : blocks_[i].code.back().operands)
                if (operand.type->kind == ir::Type::Kind::Label)
                    nodes_[i].next.insert(numbers.at(operand.name));
        search();
        for (std::size_t head = 0; head < nodes_.size(); ++head)
            findLoop(head);
        ready_ = {0};
        placeAll(nullptr);
    }

    std::vector<OrderedBlock> order;

private:
    struct Node {
        std::set<std::size_t> next, loop;
        std::vector<std::size_t> before, repeatedBy;
        std::size_t waitsFor = 0;
        bool seen = false, open = false;
    };

    /// Depth first: an edge to a block that is still open repeats a loop.
    void search() {
        std::vector<std::pair<std::size_t, std::set<std::size_t>>> path{{0, nodes_[0].next}};
        while (!path.empty()) {
            auto& [from, rest] = path.back();
            nodes_[from].seen = true;
            nodes_[from].open = !rest.empty();
            if (rest.empty()) {
                path.pop_back();
                continue;
            }
            const std::size_t to = rest.extract(rest.begin()).value();
            nodes_[to].before.push_back(from);
            if (nodes_[to].open)
                nodes_[to].repeatedBy.push_back(from);
            else
                ++nodes_[to].waitsFor;
            if (!nodes_[to].seen)
                path.emplace_back(to, nodes_[to].next);
        }
    }

    void findLoop(std::size_t head) {
        Node& node = nodes_[head];
        if (!node.repeatedBy.empty())
            node.loop = {head};
        for (std::vector<std::size_t> open = node.repeatedBy; !open.empty();) {
            const std::size_t inside = open.back();
            open.pop_back();
            if (inside == 0)
                throw NotSupported("a jump into a loop");
            if (node.loop.insert(inside).second)
                open.insert(open.end(), nodes_[inside].before.begin(), nodes_[inside].before.end());
        }
    }

    void placeAll(const std::set<std::size_t>* loop) {
        for (;;) {
            const auto first =
                std::ranges::find_if(ready_, [&](std::size_t each) { return !loop || loop->contains(each); });
            if (first == ready_.end())
                return;
            const std::size_t number = ready_.extract(first).value();
            const Node& node = nodes_[number];
            order.push_back({&blocks_[number]});
            for (const std::size_t to : node.next)
                if (!contains(nodes_[to].repeatedBy, number) && --nodes_[to].waitsFor == 0)
                    ready_.insert(to);
            if (!node.loop.empty()) {
                placeAll(&node.loop);
                order.push_back({&blocks_[number], true});
            }
        }
    }

    const std::vector<ir::Block>& blocks_;
    std::vector<Node> nodes_;
    std::set<std::size_t> ready_;
};

} // namespace

std::vector<OrderedBlock> orderBlocks(const ir::Function& function) {
    return BlockOrderer(function).order;
}

} // namespace gpulab::sim
