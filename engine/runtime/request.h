#pragma once

#include "base/sources.h"
#include "graph/graph_report.h"

#include <array>
#include <bitset>
#include <optional>

namespace gpulab {

/// How long the loop guard lets a pass run.
struct LoopLimit {
    /// Short enough for live editing, and for a desktop's own watchdog.
    static constexpr double brief = 0.9;

    double seconds = brief;
    bool freezesDisplay = false; ///< The user lets it pass `brief` even on a GPU that a display depends on.
    std::string remedy;          ///< For a kernel that is only slow, to end the message.

    bool operator==(const LoopLimit&) const = default;
};

/// Everything that decides what a load builds, apart from the files on disk.
struct LoadRequest {
    std::string path;
    bool solution = false;
    std::map<std::string, std::string> params;
    std::map<std::string, std::string> inputs; ///< From resource to file.
    std::optional<std::array<int, 2>> render;
    Sources::Unsaved unsaved;
    bool guard = true;
    /// Refuse settings that do not fit. The window does not, since an edit may have removed their subject.
    bool strict = true;
    std::string profile;    ///< One of `profileNames`; empty for the lesson's own.
    Names allowed;          ///< Folders that the user lets the lesson read, beside its own.
    bool wantsJson = false; ///< Of a bare kernel: fill in `LessonInfo::bareJson`.
    LoopLimit loopLimit;
    std::string whyVirtual; ///< If given, every pass that can goes to the virtual GPU.
    /// Takes the lesson's `full_size`, if it has one. Only `strict` settings go before that.
    bool fullSize = false;
    std::map<std::string, std::string> defines; ///< For every kernel.
    Names includeFolders;
    // Of a bare kernel:
    Names entries;           ///< Those that run, in order; empty for the first.
    bool keepsState = false; ///< What a frame writes is the next frame's input.
    bool operator==(const LoadRequest&) const = default;
};

/// In texels of the view under the pointer, from the top left.
struct Mouse {
    double x = 0;
    double y = 0;
    bool down = false;
    std::array<double, 2> pressed{}; ///< Where the latest press began.
    std::array<double, 2> dragged{}; ///< The latest place with the button down.
    int presses = 0;
    bool operator==(const Mouse&) const = default;
};

/// Keys and mouse buttons go by their Windows codes, which are also those of JavaScript and so of Shadertoy.
enum class Button {
    MouseLeft = 1,
    MouseRight,
    MouseMiddle = 4,
    Space = 32,
    Left = 37,
    Up,
    Right,
    Down,
    A = 'A',
    D = 'D',
    S = 'S',
    W = 'W'
};
using Buttons = std::bitset<256>;

inline Buttons bitOf(Button button) {
    return Buttons().set(static_cast<std::size_t>(button));
}

/// The rate at which `time` advances when frames are counted rather than played.
constexpr double framesPerSecond = 60;

struct FrameInput {
    int frame = 0;
    double time = 0;
    double timeDelta = 1 / framesPerSecond;
    Mouse mouse;
    Buttons held; ///< Buttons and keys. `mouse.down` counts as the left button too.
    GraphControls graph;
    std::optional<std::array<int, 2>> pixel; ///< The one at which fragment shaders print.
    bool click = false;                      ///< The left button went down in this frame.
    Buttons pressed;                         ///< Those that went down in this frame,
    Buttons released;                        ///< those that went up,
    Buttons toggled;                         ///< and those that have gone down an odd number of times.
    bool operator==(const FrameInput&) const = default;
};

} // namespace gpulab
