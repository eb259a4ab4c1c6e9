#pragma once

#include "base/text.h"

#include <functional>

namespace gpulab {

struct Shell;

/// A dialogue that asks for a few lines of text.
struct Prompt {
    struct Field {
        std::string label;
        std::string text;
        std::string help;
    };
    std::string title;
    std::string button;
    std::vector<Field> fields;
    /// If it throws an Error, the dialogue shows that and stays.
    std::function<void(const Names& texts)> answer;
    std::string problem;
};

/// Of the shell's `prompt`, which it resets when done.
void drawPrompt(Shell& shell);

} // namespace gpulab
