#pragma once

#include "ui/model/playground.h"
#include "ui/shell.h"

namespace gpulab {

/// Asks how to export an animation or a handout, and shows the progress. The work runs on a thread and in a
/// worker of its own; destroying the dialogue cancels it.
class ShareDialogue {
public:
    ShareDialogue();
    ~ShareDialogue();

    void askForAnimation(const Playground& playground, std::size_t view);
    void askForHandout(Shell& shell, Playground& playground, const LaunchOptions& options);

    bool isOpen() const;
    /// True if there is something new to draw.
    bool poll();
    void draw(Shell& shell, Playground& playground, const LaunchOptions& options);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace gpulab
