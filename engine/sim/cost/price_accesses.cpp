#include "sim/cost/prices.h"

#include <bit>

namespace gpulab::sim {
namespace {

constexpr std::uint32_t widestAccess = 16;
/// A thread's array of at most so many words stays in registers, and an index picks among them.
constexpr std::uint32_t mostPickedWords = 16;

class AccessPricer {
public:
    AccessPricer(const Kernel& kernel, const DataFlow& flow, Priced priced)
        : kernel_(kernel), program_(*kernel.program), flow_(flow), priced_(priced) {}

    void run() {
        std::map<int, std::vector<int>> loadsByBlock;
        for (int number = 0; number < std::ssize(priced_); ++number) {
            const DataFlow::Node& node = flow_.nodes[number];
            const Instruction& each = *node.code;
            if (each.op == Op::Barrier ||
                (node.loop != DataFlow::none && flow_.loops[node.loop].first == number))
                earlier_.clear();
            if (!isAccess(each))
                continue;
            const Space space = kernel_.objects[program_.objectOf(each)].space;
            if (each.op >= Op::ImageLoad)
                priceTexel(each, space, priced_[number]);
            else
                priceAddress(number, space);
            if (space == Space::Buffer && each.op == Op::Load && !priced_[number].pieces.empty())
                loadsByBlock[node.block].push_back(number);
        }
        // The bounds check of a lone load is a branch rather than a predicate.
        for (const auto& [block, loads] : loadsByBlock)
            if (loads.size() == 1 && !isCFamily(kernel_.language))
                priced_[loads[0]].work[Unit::Issue] += 3;
    }

private:
    /// An address as the values that vary, and a number of bytes.
    struct Symbolic {
        std::vector<std::uint32_t> base;
        std::int64_t offset = 0;
        std::uint32_t alignment = widestAccess; ///< Of the part that varies.
        int level = 0;
    };

    static void spend(MachineInstruction& to, double instructions, double integer, float steps) {
        to.work[Unit::Issue] += instructions;
        to.work[Unit::Integer] += integer;
        to.delay.arithmetic = steps;
    }

    /// The largest power of two, up to the widest access, that surely divides the value.
    std::uint32_t factorOf(const DataFlow::Operand& value, int depth = 0) const {
        if (const std::optional<std::uint32_t> constant = flow_.constantOf(value))
            return 1U << std::countr_zero(*constant | widestAccess);
        const DataFlow::Node* source = value.source == DataFlow::none ? nullptr : &flow_.nodes[value.source];
        if (!source || source->code->op != Op::Compute || source->code->copies || depth > 4)
            return 1;
        const std::uint32_t a = factorOf(source->operands[0], depth + 1),
                            b = factorOf(source->operands[1], depth + 1);
        switch (source->code->math) {
        case Math::Add: return std::min(a, b);
        case Math::Multiply: return std::min(a * b, widestAccess);
        case Math::ShiftLeft:
            return std::min(a << std::min(flow_.constantOf(source->operands[1]).value_or(0), 4U),
                            widestAccess);
        default: return 1;
        }
    }

    /// With `absorbs`, the additions of constants go into the instruction, and so cost nothing.
    Symbolic symbolic(const DataFlow::Node& node, const Address& address, bool absorbs) {
        Symbolic found{{address.object}, address.offset};
        for (std::size_t i = 0; i < address.indices.size(); ++i) {
            DataFlow::Operand value = node.operands[3 + i];
            const std::uint32_t stride = address.indices[i].stride;
            while (value.source != DataFlow::none) {
                const DataFlow::Node& sum = flow_.nodes[value.source];
                const bool adds = sum.code->math == Math::Add;
                if (sum.code->op != Op::Compute || sum.code->copies || !isInteger(sum.code->type) ||
                    (!adds && sum.code->math != Math::Subtract))
                    break;
                const int known = adds && flow_.constantOf(sum.operands[0]) ? 0 : 1;
                const std::optional<std::uint32_t> constant = flow_.constantOf(sum.operands[known]);
                if (!constant)
                    break;
                found.offset += std::int64_t{static_cast<std::int32_t>(*constant)} * stride * (adds ? 1 : -1);
                if (absorbs && sum.uses == 1)
                    priced_[value.source].work = {};
                value = sum.operands[1 - known];
            }
            found.base.insert(found.base.end(), {static_cast<std::uint32_t>(value.value), stride});
            found.alignment =
                std::min(found.alignment, factorOf(value) << std::countr_zero(stride | widestAccess));
            found.level = std::max(found.level, value.level);
        }
        return found;
    }

    static std::vector<MachineInstruction::Piece> piecesOf(const Address& address, std::uint64_t usedWords) {
        if (address.wordBytes < 4)
            return {{0, address.wordBytes}};
        std::uint32_t alignment = widestAccess;
        for (const Index& index : address.indices)
            alignment = std::min(alignment, 1U << std::countr_zero(index.stride));
        std::vector<MachineInstruction::Piece> pieces;
        for (const Run& run : address.runs)
            for (std::uint32_t word = 0, words = 0; word < run.words; word += words) {
                const std::uint32_t offset = run.offset + word * 4, first = run.firstWord + word;
                words = std::max(std::min(1U << std::countr_zero((address.offset + offset) | alignment),
                                          std::bit_ceil((run.words - word) * 4)) /
                                     4,
                                 1U);
                const std::uint64_t used = first >= 64 ? 1 : usedWords >> first & ((1U << words) - 1);
                if (std::has_single_bit(used))
                    pieces.push_back({offset + 4 * std::countr_zero(used), 4});
                else if (used != 0)
                    pieces.push_back({offset, words * 4});
            }
        return pieces;
    }

    /// Whether an earlier load has brought the words already, or can be widened to bring them.
    bool isRepeat(int number, const Symbolic& place, bool widens) {
        MachineInstruction& own = priced_[number];
        const std::int64_t at = place.offset + (own.pieces.empty() ? 0 : own.pieces[0].offset);
        widens &= own.pieces.size() == 1 && own.pieces[0].bytes >= 4 && place.alignment == widestAccess;
        std::vector<std::uint32_t> key = place.base;
        key.push_back(static_cast<std::uint32_t>(widens ? at & ~std::int64_t{widestAccess - 1} : at));
        key.push_back(widens ? 0 : own.usedWords);
        const auto [known, isNew] = earlier_.try_emplace(key, number, at);
        const auto [first, firstAt] = known->second;
        if (isNew || !flow_.dominates(first, number) || at < firstAt) {
            known->second = {number, at};
            return false;
        }
        if (widens && at != firstAt)
            priced_[first].pieces[0].bytes = widestAccess;
        own.pieces.clear();
        return true;
    }

    void priceAddress(int number, Space space) {
        const DataFlow::Node& node = flow_.nodes[number];
        const Instruction& each = *node.code;
        const Address& address = program_.addresses[each.detail];
        MachineInstruction& to = priced_[number];
        const MemoryObject& object = kernel_.objects[address.object];
        if (space != Space::Buffer && space != Space::Shared && address.indices.empty())
            return;
        if (space == Space::Local && object.written && object.layout.size <= mostPickedWords * 4) {
            const double picks = static_cast<double>(object.layout.size) / 4;
            return spend(to, 2 * picks, 2 * picks, 3);
        }
        const Symbolic place = symbolic(node, address, space == Space::Shared || isCFamily(kernel_.language));
        to.pieces = piecesOf(address, each.op == Op::Load ? to.usedWords : ~std::uint64_t{0});
        // Constant memory gives 8 bytes at a time.
        if (space != Space::Buffer && space != Space::Shared && !object.written)
            to.pieces.assign((std::popcount(to.usedWords) + 1) / 2, {});
        if (each.op != Op::Load)
            std::erase_if(earlier_,
                          [&](const auto& entry) { return kernel_.objects[entry.first[0]].space == space; });
        else if ((space == Space::Shared || !address.coherent) &&
                 isRepeat(number, place, space == Space::Shared))
            return;
        const auto pieces = static_cast<double>(to.pieces.size());
        if (each.op == Op::Atomic) {
            to.counts = each.adds && to.usedWords == 0 && flow_.constantOf(node.operands[0]) == 1U;
            // The driver's code first asks whether all lanes have one address, and then lets one act for all.
            spend(to, (space == Space::Buffer ? 7 : 0) + (to.counts ? 0 : 3), 1, 4);
            to.work[Unit::SharedAtomic] = space == Space::Shared && !to.counts;
        }
        // Only OpenGL checks bounds, and a pointer's constant offset goes into the instruction.
        if (space == Space::Buffer && !isCFamily(kernel_.language))
            return spend(to, pieces * (each.op == Op::Load ? 4.5 : 3.5), pieces * 1.5, 4);
        const auto [scaled, isNew] = scaled_.try_emplace(place.base, number);
        const bool isAtHand =
            place.level < flow_.depthOf(node) || (!isNew && flow_.dominates(scaled->second, number));
        const double scaling = isAtHand ? 0 : static_cast<double>(address.indices.size());
        spend(to, pieces + scaling, 0, static_cast<float>(scaling));
    }

    static void priceTexel(const Instruction& each, Space space, MachineInstruction& to) {
        to.pieces = {{}};
        // A texture unit hands out two channels at a time.
        to.work[space == Space::Sampler ? Unit::Texture : Unit::Image] =
            space == Space::Sampler && std::popcount(to.usedWords) <= 2 ? 0.5 : 1;
        spend(to, space == Space::Sampler ? 2 : each.op == Op::ImageLoad ? 4 : 6, 0, 1);
    }

    const Kernel& kernel_;
    const Program& program_;
    const DataFlow& flow_;
    Priced priced_;
    std::map<std::vector<std::uint32_t>, std::pair<int, std::int64_t>>
        earlier_;                                      ///< Loads, with their offsets.
    std::map<std::vector<std::uint32_t>, int> scaled_; ///< The first access to turn these indices into bytes.
};

} // namespace

void priceAccesses(const Kernel& kernel, const DataFlow& flow, Priced priced) {
    AccessPricer(kernel, flow, priced).run();
}

} // namespace gpulab::sim
