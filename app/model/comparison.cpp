#include "model/comparison.h"

#include <cmath>
#include <cstring>

namespace gpulab {
namespace {

/// One number of each element.
ViewContent::Source columnOf(const Data& data, const Field& number) {
    Data column(arrayShape(vectorLayout(number.scalar, 1), data.shape.count));
    for (std::size_t i = 0; i < data.shape.count; ++i)
        std::memcpy(column.at(i), data.at(i) + number.offset, sizeOf(number.scalar));
    return std::make_shared<const Data>(std::move(column));
}

/// Exact, as unsigned whole numbers.
ViewContent::Source wholeGaps(const Data& yours, const Data& expected) {
    const Scalar scalar = yours.shape.element.scalar;
    const bool wide = sizeOf(scalar) == sizeof(std::uint64_t);
    Data gaps(arrayShape(vectorLayout(wide ? Scalar::U64 : Scalar::U32, 1), yours.shape.count));
    for (std::size_t i = 0; i < yours.shape.count; ++i) {
        if (!wide) {
            const double gap = loadScalar(scalar, yours.at(i)) - loadScalar(scalar, expected.at(i));
            storeAs(gaps.at(i), static_cast<std::uint32_t>(std::abs(gap)));
            continue;
        }
        // Flipping the sign bit puts signed numbers in unsigned order.
        const std::uint64_t flip = scalar == Scalar::U64 ? 0 : std::uint64_t{1} << 63U;
        const std::uint64_t a = loadAs<std::uint64_t>(yours.at(i)) ^ flip;
        const std::uint64_t b = loadAs<std::uint64_t>(expected.at(i)) ^ flip;
        storeAs(gaps.at(i), a > b ? a - b : b - a);
    }
    return std::make_shared<const Data>(std::move(gaps));
}

/// The largest difference among each texel's channels, so that one in alpha shows too.
ViewContent::Source largestGaps(const Grid& yours, const Grid& expected) {
    const Data gaps = difference(yours, expected);
    const int channels = channelsOf(gaps.shape);
    Shape shape = imageShape(Scalar::F32, 1, gaps.shape.width, gaps.shape.height);
    shape.count = gaps.shape.count;
    Data largest(shape);
    for (std::size_t i = 0; i < shape.count; ++i) {
        float most = 0;
        for (int c = 0; c < channels && !std::isnan(most); ++c)
            most = std::max(loadAs<float>(gaps.at(i) + c * sizeof(float)), most);
        storeAs(largest.at(i), most);
    }
    return std::make_shared<const Data>(std::move(largest));
}

bool holds(const Field& field, const Field& number) {
    for (int c = 0; c < field.components; ++c)
        if (field.offset + c * field.componentStride == number.offset)
            return true;
    return false;
}

} // namespace

Comparison::Comparison(std::shared_ptr<const Evidence> evidence, std::string message,
                       const ViewSettings* live)
    : evidence_(std::move(evidence)), message_(std::move(message)),
      numbers_(scalarsOf(evidence_->yours.shape.element)) {
    const Shape& shape = evidence_->yours.shape;
    if (live)
        look_ = {.display = live->display, .autoRange = live->autoRange};
    chooseDefaults(look_, {.isTexture = evidence_->isTexture, .shape = shape});
    const Field field = fieldsOf(shape.element).at(evidence_->field);
    double widest = -1;
    for (std::size_t i = 0; i < numbers_.size(); ++i)
        if (const double own = gap(evidence_->index, numbers_[i]);
            holds(field, numbers_[i]) && own > widest) {
            widest = own;
            number_ = i;
        }
    show(*look_.mode, number_);
}

double Comparison::gap(std::size_t element, const Field& number) const {
    const char* yours = evidence_->yours.at(element) + number.offset;
    const char* expected = evidence_->expected.at(element) + number.offset;
    if (std::memcmp(yours, expected, sizeOf(number.scalar)) == 0)
        return 0;
    const double apart = std::abs(loadScalar(number.scalar, yours) - loadScalar(number.scalar, expected));
    // A double cannot tell all 64-bit integers apart.
    return std::isnan(apart) ? INFINITY : isInteger(number.scalar) ? std::max(apart, 1.0) : apart;
}

bool Comparison::isWrong(std::size_t element) const {
    const Field& number = numbers_[number_];
    const double own = gap(element, number);
    const double first = gap(evidence_->index, number);
    return own > 0 && (isInteger(number.scalar) || (first > 0 && own >= first));
}

void Comparison::show(ViewMode mode, std::size_t number) {
    mode_ = mode;
    number_ = number;
    const Evidence& data = *evidence_;
    Selection selection;
    if (mode == ViewMode::Image) {
        const std::vector<Field> fields = fieldsOf(data.yours.shape.element);
        while (selection.field + 1 < fields.size() && !holds(fields[selection.field], numbers_[number]))
            ++selection.field;
        selection.layer = static_cast<int>(data.index / (data.yours.shape.count / data.yours.shape.layers));
        const auto grid = [&](const Data& side) { return gridOf(side, selection.field, 0, selection.layer); };
        sources_ = {ViewContent::Source(evidence_, &data.yours),
                    ViewContent::Source(evidence_, &data.expected),
                    largestGaps(grid(data.yours), grid(data.expected))};
    } else {
        sources_[Yours] = columnOf(data.yours, numbers_[number]);
        sources_[Expected] = columnOf(data.expected, numbers_[number]);
        sources_[Difference] =
            isInteger(numbers_[number].scalar)
                ? wholeGaps(*sources_[Yours], *sources_[Expected])
                : columnOf(difference(gridOf(*sources_[Yours]), gridOf(*sources_[Expected])),
                           {.scalar = Scalar::F32});
    }

    for (View& view : views)
        view.settings = {.mode = mode, .selection = selection, .markedRow = data.index};
    views[Difference].settings.selection = {};
    scrollToFirst();
    update();
    // From 0, so that only what is right is black.
    const double widest = views[Difference].data.content.summary->statistics.channels[0].max;
    views[Difference].settings.display = {.high = widest > 0 ? widest : 1, .map = ColourMap::Heat};
    // Equal values must have equal colours.
    views[Yours].settings.display = views[Expected].settings.display =
        displayOf(look_, *views[Expected].data.content.summary);
}

void Comparison::scrollToFirst() {
    for (View& view : views)
        view.settings.firstRow = static_cast<double>(evidence_->index) - 3;
}

void Comparison::goToFirst() {
    scrollToFirst();
    const std::size_t index = evidence_->index;
    for (View& view : views) {
        view.settings.plotCount = 64;
        view.settings.plotFirst = static_cast<double>(index) - 32;
    }
    constexpr double texelsAcross = 2.5; // Few enough to have their values written on them.
    const ViewSummary& image = *views[Yours].data.content.summary;
    const std::size_t row = index / image.width % image.height;
    if (mode_ == ViewMode::Image)
        camera = {(index % image.width + 0.5) / image.width, (row + 0.5) / image.height,
                  std::max(1.0, std::max(image.width, image.height) / texelsAcross)};
}

void Comparison::update() {
    for (std::size_t i = 0; i < views.size(); ++i) {
        const ViewSettings& settings = views[i].settings;
        const ViewRequest request{.selection = settings.selection, .excerpt = settings.excerpt};
        views[i].data.apply(
            request, contents_[i].update(sources_[i], nullptr, settings.selection, settings.excerpt), false);
    }
}

} // namespace gpulab
