#include "graph/arena_buffer.h"

#include <fmt/format.h>

#include <numeric>

namespace gpulab::graph {
namespace {

using arena::Word;

std::size_t wordBytes(std::uint64_t words) {
    return words * sizeof(Word);
}

} // namespace

ArenaBuffer::ArenaBuffer(Device& device, ArenaLayout layout, const Location& where)
    : layout_(std::move(layout)) {
    try {
        memory_ = device.create(wordBuffer(layout_.bytes),
                                formatBytes(static_cast<double>(layout_.bytes)) + " of record queues");
    } catch (const Error& error) {
        throw Error(error.fault(), where, error.diagnostics()[0].message);
    }
    // Equal keys keep the host's records in their order, and fields that nobody writes start as 0.
    memory_->zero(0, memory_->size());
    memory_->upload({reinterpret_cast<const char*>(layout_.table.data()), wordBytes(layout_.table.size())},
                    wordBytes(layout_.tableAddress));
}

void ArenaBuffer::setEntryRecords(const std::string& bytes) const {
    if (!bytes.empty())
        memory_->upload(bytes, wordBytes(layout_.queues[0].base));
}

void ArenaBuffer::clearResults() const {
    memory_->upload({reinterpret_cast<const char*>(layout_.firstResults.data()), wordBytes(resultWords())},
                    wordBytes(arena::faultAddress));
}

std::vector<Word> ArenaBuffer::read(std::size_t address, std::size_t words) const {
    std::vector<Word> result(words);
    memory_->download(reinterpret_cast<char*>(result.data()), wordBytes(address), wordBytes(words));
    return result;
}

void ArenaBuffer::readResults(RunResults& results) const {
    const std::vector<Word> words = read(arena::faultAddress, resultWords());
    const auto at = [&](Word address) {
        return reinterpret_cast<const char*>(&words[address - arena::faultAddress]);
    };
    results.fault = loadAs<arena::FaultRecord>(at(arena::faultAddress));
    for (std::size_t i = 0; i < layout_.steps.size(); ++i)
        results.plans[i] = loadAs<arena::Plan>(at(layout_.steps[i].plan));
    for (std::size_t i = 1; i < layout_.queues.size(); ++i)
        results.sent[i] = loadAs<Word>(at(layout_.queues[i].counter));
}

std::string ArenaBuffer::records(std::size_t queue, std::size_t recordWords, std::uint64_t sent,
                                 std::size_t most) const {
    const arena::QueueFacts& facts = layout_.queues[queue];
    const std::size_t stored = std::min<std::size_t>(sent, facts.capacity);
    const bool keyed = stored <= arena::block;
    const std::size_t count = keyed ? stored : std::min(stored, most);
    if (count == 0 || most == 0)
        return "";
    const std::size_t keyWords = keyed ? 2 * count : 0;
    const std::size_t allWords = keyWords + count * recordWords;
    const std::vector<Word> words = read(facts.base - keyWords, allWords);

    std::vector<std::size_t> slots(count);
    std::iota(slots.begin(), slots.end(), 0);
    const auto keyOf = [&](std::size_t slot) {
        return std::pair(words[keyWords - 2 * slot - 2], words[keyWords - 2 * slot - 1]);
    };
    if (keyed)
        std::stable_sort(slots.begin(), slots.end(), [&](auto a, auto b) { return keyOf(a) < keyOf(b); });
    std::string bytes;
    for (std::size_t i = 0; i < std::min(count, most); ++i)
        bytes.append(reinterpret_cast<const char*>(&words[keyWords + slots[i] * recordWords]),
                     recordWords * sizeof(Word));
    return bytes;
}

} // namespace gpulab::graph
