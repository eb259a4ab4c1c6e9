#include "runtime/debug/oclgrind_log.h"

#include "compiler/clang/swap_loops.h"
#include "compiler/source/lexer.h"
#include "sim/check/race_advice.h"
#include "sim/check/verbs.h"

#include <charconv>
#include <map>
#include <set>
#include <utility>

namespace gpulab {
namespace {

/// A message's first line, and the threads and places below it.
struct Message {
    struct Part {
        sim::ThreadId thread;
        std::string instruction;
        int line = 0;
        int column = 0;
    };
    std::string title;
    std::string detail;
    std::vector<Part> parts;
};

/// The number that follows `label`, or 0.
std::uint64_t numberAfter(std::string_view text, std::string_view label, int base = 10) {
    std::uint64_t number = 0;
    if (const std::size_t at = text.find(label); at != std::string_view::npos)
        std::from_chars(text.data() + at + label.size(), text.data() + text.size(), number, base);
    return number;
}

std::array<std::uint32_t, 3> tripleAfter(std::string_view text, std::string_view label) {
    std::array<std::uint32_t, 3> triple{};
    for (std::size_t at = text.find(label); std::uint32_t & number : triple) {
        if (at == std::string_view::npos)
            break;
        at = text.find_first_of("(,", at) + 1;
        number = static_cast<std::uint32_t>(numberAfter(text.substr(at), ""));
    }
    return triple;
}

std::vector<Message> splitMessages(std::string_view log, const OclgrindSubject& subject) {
    const auto linear = [](const auto& id, const auto& size) {
        return (id[2] * size[1] + id[1]) * size[0] + id[0];
    };
    std::vector<Message> messages;
    bool quotesSource = false;
    for (const std::string& line : split(log, '\n')) {
        const std::string_view text = trim(line);
        if (std::exchange(quotesSource, false) || text.empty())
            continue;
        if (line[0] != '\t') {
            messages.push_back({line});
            continue;
        }
        if (messages.empty() || text.starts_with("Kernel:"))
            continue;
        Message& message = messages.back();
        if (text.starts_with("Work-group:") || text.find("ntity:") != std::string_view::npos) {
            sim::ThreadId id{tripleAfter(text, text[0] == 'W' ? "Work-group:" : "Group"),
                             tripleAfter(text, "Local")};
            id.groupIndex = linear(id.group, subject.groups);
            id.lane = static_cast<std::uint32_t>(linear(id.thread, subject.groupSize));
            message.parts.push_back({id});
        } else if (!message.parts.empty() && text.starts_with("At line")) {
            message.parts.back().line = static_cast<int>(numberAfter(text, "line "));
            message.parts.back().column = static_cast<int>(numberAfter(text, "column "));
            quotesSource = true;
        } else if (!message.parts.empty() && line.starts_with("\t  ")) {
            message.parts.back().instruction = text;
        } else if (message.detail.empty()) {
            message.detail = text;
        }
    }
    return messages;
}

/// The column is that of a load's first token, of an assignment's operator, or of a built-in's name.
std::string variableAt(std::string_view line, int column) {
    const Tokens tokens = tokenize(line);
    std::size_t at = 0;
    while (at < tokens.size() && tokens[at].end() < static_cast<std::size_t>(column))
        ++at;
    if (at == tokens.size())
        return "";
    const auto isName = [&](std::size_t i) { return tokens[i].kind == Token::Kind::Identifier; };
    const bool assigns =
        at > 0 && !isName(at) &&
        (tokens[at - 1] == "]" || tokens[at] == "=" || (at + 1 < tokens.size() && tokens[at + 1] == "="));
    if (!assigns) {
        for (; at < tokens.size(); ++at)
            if (isName(at) && (at + 1 == tokens.size() || tokens[at + 1] != "(") &&
                !isOneOf(tokens[at].text, {"global", "local", "const", "volatile"}) &&
                (at + 1 == tokens.size() || tokens[at + 1] != "*"))
                return std::string(tokens[at].text);
        return "";
    }
    for (int depth = 0; at-- > 0;) {
        depth += (tokens[at] == "]") - (tokens[at] == "[");
        if (depth == 0 && isName(at) && (at == 0 || !isOneOf(tokens[at - 1].text, {".", ">"})))
            return std::string(tokens[at].text);
    }
    return "";
}

sim::AccessKind kindOf(const Message::Part& part) {
    const auto has = [&](std::string_view word) { return part.instruction.find(word) != std::string::npos; };
    return has("atom")                          ? sim::AccessKind::Atomic
           : has("store") || has("write_image") ? sim::AccessKind::Store
                                                : sim::AccessKind::Load;
}

bool isRace(const Message& message) {
    return message.title.find("data race") != std::string::npos && message.parts.size() == 2;
}

/// An invalid access is told of again if its index is also past the end of an array. Other threads' messages
/// may come between the two.
class Echoes {
public:
    bool isOne(const Message& message) {
        if (message.parts.empty())
            return false;
        const Message::Part& part = message.parts[0];
        const std::tuple access{part.thread.groupIndex, part.thread.lane, part.line};
        if (message.title.starts_with("Invalid"))
            invalid_.insert(access);
        return message.title.find("exceeds static array") != std::string::npos && invalid_.erase(access) > 0;
    }

private:
    std::set<std::tuple<std::uint64_t, std::uint32_t, int>> invalid_;
};

class Translator {
public:
    Translator(const OclgrindSubject& subject, const std::vector<Message>& messages)
        : subject_(subject), lines_(split(subject.source.text, '\n')) {
        for (const Message& message : messages) {
            if (!isRace(message))
                continue;
            const Message::Part &a = message.parts[0], &b = message.parts[1];
            if (message.title.starts_with("Write-write") && a.line == b.line)
                linesOfRivalWrites_.insert(a.line);
            if (a.thread.group != b.thread.group)
                linesAcrossGroups_.insert(std::minmax(a.line, b.line));
        }
    }

    /// A race between a compare-and-swap loop and the read that gives it its first guess.
    bool isHarmless(const Message& message) const {
        const auto seeds = [&](const Message::Part& load, const Message::Part& swap) {
            if (kindOf(load) != sim::AccessKind::Load ||
                swap.instruction.find("cmpxchg") == std::string::npos)
                return false;
            const auto [known, isNew] = seeds_.try_emplace({load.line, swap.line});
            if (isNew)
                known->second = seedsSwapLoop(subject_.source.text, load.line, swap.line);
            return known->second;
        };
        return isRace(message) &&
               (seeds(message.parts[0], message.parts[1]) || seeds(message.parts[1], message.parts[0]));
    }

    sim::Finding translate(Message message) const {
        // Ours name the later access first.
        std::reverse(message.parts.begin(), message.parts.end());
        sim::Finding finding{.pass = subject_.pass};
        for (const Message::Part& part : message.parts) {
            finding.acts.push_back({subject_.source.locateColumn(part.line, part.column), part.thread,
                                    std::string(sim::verbOf(kindOf(part)))});
        }
        const auto has = [&](std::string_view word) { return message.title.find(word) != std::string::npos; };
        const sim::Act& act = finding.acts[0];
        if (has("divergence")) {
            finding.kind = sim::FindingKind::DivergentBarrier;
            finding.acts[0].verb = "reaches";
            finding.message = fmt::format("not all threads of group {} reach this barrier ({})",
                                          act.by.groupIndex, toLower(message.detail));
        } else if (isRace(message)) {
            finding.kind = sim::FindingKind::Race;
            nameElement(message, finding);
            const sim::Act& other = finding.acts[1];
            finding.message = fmt::format("race: {} {} {} here, and {} {} it at line {}{}", toString(act.by),
                                          act.verb, finding.element, toString(other.by), other.verb,
                                          other.where.line, sim::causeAndRemedy(shapeOf(message)));
            finding.intended = std::ranges::any_of(message.parts, [&](const Message::Part& part) {
                return sim::declaresRace(subject_.source.writtenLine(part.line));
            });
        } else if (has("Invalid read") || has("Invalid write")) {
            finding.kind = sim::FindingKind::OutOfBounds;
            finding.acts[0].verb = has("Invalid read") ? "reads" : "writes";
            nameElement(message, finding);
            finding.message =
                fmt::format("{} {} {}, which is out of bounds", toString(act.by), act.verb, finding.element);
        } else if (has("exceeds static array size")) {
            finding.kind = sim::FindingKind::OutOfBounds;
            nameElement(message, finding);
            finding.message =
                fmt::format("{} {} index {} of {}, which has only {} elements", toString(act.by), act.verb,
                            static_cast<std::int64_t>(numberAfter(message.title, "Index (")),
                            finding.variable.empty() ? "an array" : finding.variable,
                            numberAfter(message.title, "size ("));
        } else {
            finding.message = fmt::format("{}: Oclgrind reports \"{}\"", toString(act.by), message.title);
        }
        return finding;
    }

private:
    std::string_view lineOf(const Message::Part& part) const {
        const auto line = static_cast<std::size_t>(part.line);
        return line >= 1 && line <= lines_.size() ? lines_[line - 1] : std::string_view();
    }

    sim::RaceShape shapeOf(const Message& race) const {
        using sim::RaceShape;
        const Message::Part &later = race.parts[0], &earlier = race.parts[1];
        return {RaceShape::Language::OpenCl,
                later.thread.group == earlier.thread.group ? RaceShape::Gap::NoBarrier
                                                           : RaceShape::Gap::Groups,
                race.title.find("local") != std::string::npos ? sim::MemoryClass::Shared
                                                              : sim::MemoryClass::Buffer,
                kindOf(earlier),
                kindOf(later),
                later.line == earlier.line,
                linesOfRivalWrites_.contains(later.line),
                linesAcrossGroups_.contains(std::minmax(later.line, earlier.line))};
    }

    /// An address holds the offset below the number of its buffer, which takes more bits in private memory.
    void nameElement(const Message& message, sim::Finding& finding) const {
        const Message::Part& part = message.parts[0];
        finding.variable = variableAt(lineOf(part), part.column);
        const int unused = message.title.find("private") == std::string::npos ? 16 : 32;
        const std::int64_t offset =
            static_cast<std::int64_t>(numberAfter(message.title, "address 0x", 16) << unused) >> unused;
        auto size = static_cast<std::int64_t>(numberAfter(message.title, "of size "));
        if (const KernelArgument* argument = findNamed(subject_.arguments, finding.variable);
            argument && argument->layout)
            size = static_cast<std::int64_t>(argument->layout->size);
        for (const char* word : {"load i32,", "store i32 ", "load float,", "store float "})
            if (size == 0 && part.instruction.find(word) != std::string::npos)
                size = 4;
        finding.element = finding.variable.empty() ? fmt::format("byte {} of a buffer", offset)
                          : size == 0              ? fmt::format("byte {} of {}", offset, finding.variable)
                                                   : fmt::format("{}[{}]", finding.variable, offset / size);
    }

    const OclgrindSubject& subject_;
    Names lines_;
    std::set<int> linesOfRivalWrites_;
    std::set<std::pair<int, int>> linesAcrossGroups_;
    mutable std::map<std::pair<int, int>, bool> seeds_; ///< By the lines of the load and the swap.
};

} // namespace

OclgrindLog parseOclgrindLog(std::string_view log, const OclgrindSubject& subject) {
    OclgrindLog result;
    const std::vector<Message> messages = splitMessages(log, subject);
    const Translator translator(subject, messages);
    Echoes echoes;
    for (const Message& message : messages) {
        if (message.title.find("suppressing further errors") != std::string::npos)
            continue;
        ++result.messages;
        if (echoes.isOne(message) || translator.isHarmless(message))
            continue;
        if (!message.parts.empty() && !message.title.starts_with("OCLGRIND FATAL"))
            result.report.add(translator.translate(message));
        else if (result.failure.empty())
            result.failure = message.detail.empty() ? message.title : message.detail;
    }
    return result;
}

} // namespace gpulab
