#pragma once

#include "runtime/request.h"
#include "widgets/keys.h"

#include <imgui.h>

#include <cstdint>
#include <deque>
#include <string>

namespace gpulab {

struct InputEvent {
    enum class Kind { Key, Modifiers, Move, Button, Wheel, Drop, Hold };
    Kind kind = Kind::Key;
    KeyEvent key; ///< Its modifiers also go with Modifiers and Button.
    ImVec2 position;
    int button = 0; ///< For Hold, a lesson's `Button`.
    bool down = false;
    std::string path;
};

/// Hands events to ImGui no faster than it can see them. It looks at input once a frame, so on a slow
/// renderer a quick click or keystroke would otherwise vanish.
class InputQueue {
public:
    void push(InputEvent event) {
        events_.push_back(std::move(event));
        ++received_;
    }
    std::uint64_t received() const { return received_; }
    bool busy() const { return !events_.empty() || held_ != Key::None; }

    struct Frame {
        KeyEvents keys;
        std::vector<InputEvent> drops;
        Buttons held; ///< A bit for each Hold key that was down at any time since the last frame.
    };
    /// Before ImGui's NewFrame.
    Frame feed(ImGuiIO& io);

private:
    std::deque<InputEvent> events_;
    std::uint64_t received_ = 0;
    Key held_ = Key::None; ///< ImGui sees it down for one frame.
    Buttons holding_;
    int settling_ = 0;
};

} // namespace gpulab
