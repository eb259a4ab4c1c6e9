#pragma once

#include "model/course.h"
#include "ui/actions.h"
#include "ui/shell.h"

namespace gpulab {

/// The first screen: where to go on, the course's lessons, and ways into the user's own files.
class Gallery {
public:
    /// `own` are the ways to start or open something that is not in the course.
    void draw(Shell& shell, const Course& course, const Names& recent, const std::vector<Action>& own,
              Box box);

private:
    void drawCards(Shell& shell, const Course& course, std::optional<std::size_t> suggested, const Box& box);
    /// True if the keys moved to another card.
    bool moveSelection(const KeyEvents& keys, int start, int columns, int count);

    std::optional<std::size_t> selected_; ///< With the arrow keys.
    std::optional<std::size_t> hovered_;
};

} // namespace gpulab
