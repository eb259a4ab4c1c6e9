#pragma once

#include "model/view.h"

namespace gpulab {

/// A failed check's data as three views that move together. The data is small and already here, so they
/// need no worker, and outlive one that crashes.
class Comparison {
public:
    enum Side { Yours, Expected, Difference };
    struct View {
        ViewSettings settings;
        ViewData data;
    };

    /// `live` is the lesson's own view of the resource, if it has one, whose colours are then used.
    Comparison(std::shared_ptr<const Evidence> evidence, std::string message, const ViewSettings* live);

    const Evidence& evidence() const { return *evidence_; }
    const std::string& message() const { return message_; }
    /// Every number of an element. A table or a plot shows one; a picture shows the whole field around it.
    const std::vector<Field>& numbers() const { return numbers_; }
    std::size_t number() const { return number_; }
    ViewMode mode() const { return mode_; }
    void show(ViewMode mode, std::size_t number);
    /// Scrolls, or zooms, to the first element that differs.
    void goToFirst();
    /// Whether the chosen number is wrong in that element. Fractions have a tolerance, which only the check
    /// knows, so those count that are as far off as the first.
    bool isWrong(std::size_t element) const;

    /// Gives each view what its settings now ask for.
    void update();

    std::array<View, 3> views;
    Camera camera;

private:
    double gap(std::size_t element, const Field& number) const;
    void scrollToFirst();

    std::shared_ptr<const Evidence> evidence_;
    std::string message_;
    std::vector<Field> numbers_;
    std::size_t number_ = 0;
    ViewMode mode_ = ViewMode::Table;
    ViewSettings look_;
    std::array<ViewContent::Source, 3> sources_;
    std::array<ViewContent, 3> contents_;
};

} // namespace gpulab
