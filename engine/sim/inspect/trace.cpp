#include "sim/inspect/trace.h"

#include "base/text.h"

namespace gpulab::sim {
namespace {

void appendValue(std::string& text, const Layout& layout, const char* bytes, int& left) {
    if (layout.kind == Layout::Kind::Scalar) {
        --left;
        if (layout.scalar == Scalar::Bool)
            text += loadAs<std::uint32_t>(bytes) != 0 ? "true" : "false";
        else
            text += formatScalar(layout.scalar, bytes);
        return;
    }
    const bool isStruct = layout.kind == Layout::Kind::Struct;
    const std::string_view brackets = isStruct ? "{}" : layout.isVector() ? "()" : "[]";
    text += brackets[0];
    for (std::size_t i = 0; i < (isStruct ? layout.children.size() : layout.length); ++i) {
        text += i > 0 ? ", " : "";
        if (left <= 0) {
            text += "...";
            break;
        }
        const Layout& part = layout.children[isStruct ? i : 0];
        text += isStruct ? part.name + ": " : "";
        appendValue(text, part, bytes + (isStruct ? part.offset : i * layout.stride), left);
    }
    text += brackets[1];
}

template <class Wanted>
std::size_t nearest(const Trace& trace, std::size_t from, int direction, Wanted wanted) {
    const std::size_t end = direction < 0 ? 0 : trace.steps.size() - 1;
    while (from != end) {
        from = direction < 0 ? from - 1 : from + 1;
        if (wanted(trace.stacks[trace.steps[from].stack]))
            break;
    }
    return from;
}

} // namespace

std::string formatValue(const Layout& layout, const char* bytes, int most) {
    std::string text;
    appendValue(text, layout, bytes, most);
    return text;
}

TraceCursor::TraceCursor(const Trace& trace) : trace_(&trace) {
    for (const Trace::Variable& variable : trace.variables)
        values_.emplace_back(variable.layout.size * variable.copies, '\0');
    apply(trace.steps.at(0));
}

void TraceCursor::seek(std::size_t step) {
    step = std::min(step, trace_->steps.size() - 1);
    while (position_ < step)
        apply(trace_->steps[++position_]);
    while (position_ > step)
        apply(trace_->steps[position_--]);
}

std::string_view TraceCursor::bytes(std::uint32_t variable, std::uint32_t lane) const {
    const std::optional<std::size_t> start = startOf(variable, lane);
    if (!start)
        return {};
    return std::string_view(values_[variable]).substr(*start, trace_->variables[variable].layout.size);
}

std::string TraceCursor::value(std::uint32_t variable, std::uint32_t lane) const {
    const std::string_view held = bytes(variable, lane);
    return held.empty() ? "?" : formatValue(trace_->variables[variable].layout, held.data());
}

bool TraceCursor::unwritten(std::uint32_t variable, std::size_t offset, std::size_t size) const {
    const std::vector<std::uint32_t>& from = trace_->variables[variable].writtenFrom;
    for (std::size_t word = offset / 4; word < (offset + size + 3) / 4; ++word)
        if (word >= from.size() || from[word] <= position_)
            return false;
    return true;
}

bool TraceCursor::changed(std::uint32_t variable, std::uint32_t lane, std::size_t offset,
                          std::size_t size) const {
    const std::optional<std::size_t> start = startOf(variable, lane);
    const std::size_t whole = trace_->variables[variable].layout.size;
    if (!start || position_ == 0 || offset >= whole)
        return false;
    const std::size_t begin = *start + offset;
    const std::size_t end = begin + std::min(size, whole - offset);
    for (const Trace::Change& change : step().changes)
        if (change.variable == variable)
            for (std::size_t at = std::max<std::size_t>(begin, change.offset);
                 at < std::min(end, change.offset + change.bits.size()); ++at)
                if (change.bits[at - change.offset] != 0)
                    return true;
    return false;
}

std::size_t TraceCursor::over(int direction, bool out) const {
    const std::size_t deepest = stack().size() - (out ? 1 : 0);
    return nearest(*trace_, position_, direction,
                   [&](const auto& frames) { return frames.size() <= deepest; });
}

std::size_t TraceCursor::until(int direction, const std::vector<Location>& breakpoints) const {
    return nearest(*trace_, position_, direction, [&](const std::vector<Trace::Frame>& frames) {
        return std::ranges::any_of(breakpoints, [&](const Location& point) {
            return point.line == frames[0].where.line && point.file == frames[0].where.file;
        });
    });
}

void TraceCursor::apply(const Trace::Step& step) {
    for (const Trace::Change& change : step.changes) {
        char* value = values_[change.variable].data() + change.offset;
        for (std::size_t i = 0; i < change.bits.size(); ++i)
            value[i] = static_cast<char>(value[i] ^ change.bits[i]);
    }
}

std::optional<std::size_t> TraceCursor::startOf(std::uint32_t variable, std::uint32_t lane) const {
    const Trace::Variable& about = trace_->variables[variable];
    if (about.shared)
        return 0;
    if (lane == trace_->thread.lane)
        return about.copies == 1 ? 0 : lane * about.layout.size;
    if (about.copies == 1 || lane >= about.copies || position_ >= trace_->othersUntil)
        return std::nullopt;
    return lane * about.layout.size;
}

} // namespace gpulab::sim
