#include "graph/arena_buffer.h"

#include "device/gl/context.h"

#include <numeric>

namespace gpulab::graph {
namespace {

using arena::Word;

constexpr GLbitfield forReading = GL_MAP_READ_BIT | GL_CLIENT_STORAGE_BIT;

GLintptr wordBytes(std::uint64_t words) {
    return static_cast<GLintptr>(words * sizeof(Word));
}

gl::Buffer makeBuffer(GLsizeiptr bytes, GLbitfield flags) {
    auto buffer = gl::create<gl::Buffer>(glCreateBuffers);
    glNamedBufferStorage(buffer.get(), bytes, nullptr, flags);
    return buffer;
}

} // namespace

ArenaBuffer::ArenaBuffer(ArenaLayout layout, const Location& where)
    : layout_(std::move(layout)),
      memory_(makeBuffer(static_cast<GLsizeiptr>(layout_.bytes), GL_DYNAMIC_STORAGE_BIT)),
      resultCopy_(makeBuffer(wordBytes(resultWords()), forReading)) {
    gl::checkErrors(
        fmt::format("making {} of record queues", formatBytes(static_cast<double>(layout_.bytes))), where);
    // Equal keys keep the host's records in their order, and fields that nobody writes start as 0.
    glClearNamedBufferData(name(), GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    glNamedBufferSubData(name(), wordBytes(layout_.tableAddress), wordBytes(layout_.table.size()),
                         layout_.table.data());
}

void ArenaBuffer::setEntryRecords(const std::string& bytes) const {
    if (!bytes.empty())
        glNamedBufferSubData(name(), wordBytes(layout_.queues[0].base), static_cast<GLsizeiptr>(bytes.size()),
                             bytes.data());
}

void ArenaBuffer::clearResults() const {
    glClearNamedBufferSubData(name(), GL_R32UI, wordBytes(arena::faultAddress), wordBytes(resultWords()),
                              GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
}

std::vector<Word> ArenaBuffer::read(const gl::Buffer& copy, std::size_t address, std::size_t words) const {
    std::vector<Word> result(words);
    glCopyNamedBufferSubData(name(), copy.get(), wordBytes(address), 0, wordBytes(words));
    glGetNamedBufferSubData(copy.get(), 0, wordBytes(words), result.data());
    return result;
}

std::array<Word, 3> ArenaBuffer::dispatchOf(std::size_t step) const {
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    const std::vector<Word> groups = read(resultCopy_, layout_.steps[step].plan, 3);
    return {groups[0], groups[1], groups[2]};
}

void ArenaBuffer::readResults(RunResults& results) const {
    const std::vector<Word> words = read(resultCopy_, arena::faultAddress, resultWords());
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
    const std::vector<Word> words =
        read(makeBuffer(wordBytes(allWords), forReading), facts.base - keyWords, allWords);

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
