#include "formats/cast.h"

#include "base/half.h"
#include "base/text.h"

#include <cmath>
#include <limits>

namespace gpulab::codecs {
namespace {

static_assert(std::numeric_limits<Exact>::digits >= 64);

std::string spellExact(Exact value) {
    if (value == std::trunc(value) && std::abs(value) < 0x1p64L)
        return fmt::format("{:.0f}", value);
    return static_cast<float>(value) == value ? fmt::format("{}", static_cast<float>(value))
                                              : fmt::format("{}", static_cast<double>(value));
}

bool isInRange(Scalar scalar, Exact value) {
    if (isUnorm(scalar) || scalar == Scalar::Bool)
        return value >= 0 && value <= 1;
    return visitScalar(scalar, [&]<class T>(T) {
        return std::trunc(value) >= std::numeric_limits<T>::lowest() &&
               std::trunc(value) <= std::numeric_limits<T>::max();
    });
}

bool isSameNumber(Exact a, Exact b) {
    return a == b || (std::isnan(a) && std::isnan(b));
}

/// Whether the stored number, put back into the file's type, is the given one.
bool convertsBack(Scalar source, Exact given, Exact stored) {
    if (isUnorm(source))
        return std::abs(given - stored) * unitOf(source) < 0.5L;
    return source == Scalar::F32 ? static_cast<float>(stored) == given : static_cast<double>(stored) == given;
}

} // namespace

Exact loadExact(Scalar scalar, const char* at) {
    return visitScalar(scalar, [&]<class T>(T) { return static_cast<Exact>(loadAs<T>(at)); }) /
           unitOf(scalar);
}

Exact Losses::store(Scalar scalar, Exact value, char* at) const {
    if (scalar == Scalar::Bool)
        value = value != 0;
    else if (scalar == Scalar::F32 && halves_)
        value = fromHalf(toHalf(static_cast<double>(value)));
    if (isUnorm(scalar))
        storeScalar(scalar, at, static_cast<double>(value));
    else // An integer that is too large wraps around.
        visitScalar(scalar, [&]<class T>(T) {
            if constexpr (std::is_floating_point_v<T>)
                storeAs(at, static_cast<T>(value));
            else if constexpr (std::is_same_v<T, Half>)
                storeAs(at, Half(static_cast<double>(value)));
            else if (value < 0)
                storeAs(at, static_cast<T>(static_cast<std::int64_t>(value)));
            else
                storeAs(at, static_cast<T>(static_cast<std::uint64_t>(value)));
        });
    return loadExact(scalar, at);
}

void Losses::note(Scalar scalar, Exact given, Exact stored, const Location& where) {
    if (isSameNumber(given, stored))
        return;
    const bool pastRange =
        isInteger(scalar) || isUnorm(scalar) ? !isInRange(scalar, given) : std::isinf(stored);
    Tally& tally = tallies_[static_cast<int>(pastRange ? Kind::Range : Kind::Precision)];
    if (tally.count++ > 0)
        return;
    const char* type = scalar == Scalar::F32 && halves_ ? "half float" : toString(scalar);
    std::string nearest = spellExact(isUnorm(scalar) ? static_cast<float>(stored) : stored);
    if (nearest == spellExact(given))
        nearest = fmt::format("{}", static_cast<double>(stored));
    tally.first = {Severity::Warning, where,
                   fmt::format("{}{} cannot hold {}{}, which becomes {}", type[0] == 'i' ? "an " : "a ", type,
                               spellExact(given), pastRange && isUnorm(scalar) ? " (0 to 1)" : "", nearest)};
}

Diagnostics Losses::warnings() const {
    Diagnostics list;
    for (const Tally& tally : tallies_)
        if (tally.count > 0)
            list.emplace_back(tally.first).message += fmt::format(
                "; {} {} {}", formatCount(tally.count), tally.count == 1 ? "number is" : "numbers are",
                &tally == tallies_ ? "out of range" : "rounded, so precision is lost");
    return list;
}

Data castNumbers(const Data& from, const Layout& element, const std::vector<std::size_t>& order,
                 const std::string& file, Losses& losses) {
    if (from.shape.element == element && order.empty() && !losses.halves())
        return from;
    const std::vector<Field> sources = scalarsOf(from.shape.element);
    const std::vector<Field> targets = scalarsOf(element);
    const std::size_t taken = order.empty() ? sources.size() : order.size();
    const std::size_t total = from.shape.count * taken;
    if (total % targets.size() != 0)
        failInput({file}, fmt::format("{} numbers do not divide into elements of {}, which have {} each",
                                      formatCount(total), element.typeName, targets.size()));

    const Location where{file};
    Data to(arrayShape(element, total / targets.size()));
    for (std::size_t i = 0; i < total; ++i) {
        const Field& source = sources[order.empty() ? i % taken : order[i % taken]];
        const Field& target = targets[i % targets.size()];
        const char* in = from.at(i / taken) + source.offset;
        char* out = to.at(i / targets.size()) + target.offset;
        if (source.scalar == target.scalar && !losses.halves()) {
            std::memcpy(out, in, sizeOf(source.scalar));
            continue;
        }
        const Exact value = loadExact(readAs(source.scalar, target.scalar), in);
        const bool mustFit =
            isUnorm(target.scalar) ||
            (isInteger(target.scalar) && !isInteger(source.scalar) && target.scalar != Scalar::Bool);
        if (mustFit && !isInRange(target.scalar, value))
            failInput(where, fmt::format("number {}: {}", formatCount(i),
                                         cannotHold(target.scalar, spellExact(value))));
        const Exact stored = losses.store(target.scalar, value, out);
        if (!isUnorm(target.scalar) || !convertsBack(source.scalar, value, stored))
            losses.note(target.scalar, value, stored, where);
    }
    return to;
}

Data castImage(const Data& image, Scalar scalar, int channels, const std::string& file, Losses& losses) {
    Data result = convertImage(image, scalar, channels);
    const Scalar from = readAs(image.shape.element.scalar, scalar);
    if ((from == scalar || from == Scalar::Unorm8) && !losses.halves())
        return result;
    const Location where{file};
    for (std::size_t i = 0; i < result.shape.count; ++i)
        for (int c = 0; c < channels; ++c) {
            const Exact given = loadExact(from, image.at(i) + c * sizeOf(from));
            char* out = result.at(i) + c * sizeOf(scalar);
            const Exact stored = losses.halves() ? losses.store(scalar, given, out) : loadExact(scalar, out);
            // Opaque stays opaque, whatever number stands for that.
            const bool opaque =
                c == 3 && isUnorm(image.shape.element.scalar) && given == unitOf(image.shape.element.scalar);
            if (!opaque && !convertsBack(from, given, stored))
                losses.note(scalar, given, stored, where);
        }
    return result;
}

} // namespace gpulab::codecs
