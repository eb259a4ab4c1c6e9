#include "runtime/check/compare.h"
#include "runtime/check/pairing.h"

namespace gpulab {
namespace {

void copyNumbers(const std::vector<Field>& sources, const char* from, const std::vector<Field>& targets,
                 char* to) {
    for (std::size_t i = 0; i < targets.size(); ++i)
        if (sources[i].scalar == targets[i].scalar)
            std::memcpy(to + targets[i].offset, from + sources[i].offset, sizeOf(targets[i].scalar));
        else
            storeScalar(targets[i].scalar, to + targets[i].offset,
                        loadScalar(sources[i].scalar, from + sources[i].offset));
}

std::size_t fieldHolding(const Layout& element, std::size_t number) {
    std::size_t index = 0;
    for (const Field& field : fieldsOf(element)) {
        if (number < static_cast<std::size_t>(field.components))
            break;
        number -= field.components;
        ++index;
    }
    return index;
}

} // namespace

Evidence evidenceOf(const Data& yours, const Data& expected, const Pairing& pairing, std::size_t index,
                    std::size_t number) {
    const std::size_t total = std::max(yours.shape.count, expected.shape.count);
    const std::size_t room = std::max<std::size_t>(1, evidenceBytes / expected.shape.element.size);
    const auto width = static_cast<std::size_t>(expected.shape.width);
    const std::size_t unit = width > 0 && width <= room ? width : 1;
    const std::size_t kept = total <= room ? total : room / unit * unit;
    const std::size_t centred = index - std::min(index, kept / unit / 2 * unit);
    const std::size_t first = total <= room ? 0 : centred / unit * unit;

    Evidence evidence{.expected = slice(expected, first, kept),
                      .index = index - first,
                      .field = fieldHolding(expected.shape.element, number),
                      .skipped = first};
    Shape& shape = evidence.expected.shape;
    if (const std::size_t count = std::min(kept, total - first); count != shape.count) {
        shape.count = count;
        shape.width = shape.height = 0;
        evidence.expected.bytes.resize(shape.bytes());
    }
    evidence.yours = Data(shape);
    if (shape.header && shape.header == yours.shape.header)
        yours.bytes.copy(evidence.yours.bytes.data(), shape.headerBytes());
    for (std::size_t i = 0; i < shape.count && first + i < yours.shape.count; ++i)
        copyNumbers(pairing.yours(), yours.at(first + i), pairing.expected(), evidence.yours.at(i));
    return evidence;
}

Data slice(const Data& data, std::size_t first, std::size_t count) {
    first = std::min(first, data.shape.count);
    Shape shape = data.shape;
    shape.count = std::min(count, shape.count - first);
    if (shape.count != data.shape.count) {
        const bool rows =
            shape.width > 0 && shape.count > 0 && first % shape.width == 0 && shape.count % shape.width == 0;
        shape.height = rows ? static_cast<int>(shape.count / shape.width) : 0;
        shape.width = rows ? shape.width : 0;
        shape.layers = 1;
        shape.kind = TextureKind::Flat;
    }
    Data part(shape);
    data.bytes.copy(part.bytes.data(), shape.headerBytes());
    std::copy(data.at(first), data.at(first + shape.count), part.at(0));
    return part;
}

Names evidenceRows(const Evidence& evidence) {
    constexpr std::size_t mostRows = 5;
    const Shape& shape = evidence.expected.shape;
    const std::vector<Field> numbers = scalarsOf(shape.element);
    std::vector<std::array<std::string, 4>> cells{
        {evidence.isTexture ? "texel" : "element", "got", "expected", "difference"}};
    for (std::size_t i = evidence.index; i < shape.count && cells.size() <= mostRows; ++i)
        for (const Field& number : numbers) {
            const char* got = evidence.yours.at(i);
            const char* expected = evidence.expected.at(i);
            if (cells.size() > mostRows || Pairing::textOf(number, got) == Pairing::textOf(number, expected))
                continue;
            const std::size_t index = i + evidence.skipped;
            const std::string place = evidence.isTexture
                                          ? fmt::format("({}, {})", index % shape.width, index / shape.width)
                                          : formatCount(index);
            cells.push_back({place + (number.path.empty() ? "" : " " + number.path),
                             Pairing::textOf(number, got), Pairing::textOf(number, expected),
                             fmt::format("{:+.4g}", static_cast<double>(valueOf(number, got) -
                                                                        valueOf(number, expected)))});
        }
    std::size_t width = 0;
    for (const auto& row : cells)
        width = std::max(width, row[0].size());
    Names rows;
    for (const auto& [place, got, expected, difference] : cells)
        rows.push_back(fmt::format("{:<{}} {:>14} {:>14} {:>12}", place, width, got, expected, difference));
    return rows.size() > 1 ? rows : Names{};
}

} // namespace gpulab
