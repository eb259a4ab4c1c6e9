#include "ui/host/input_queue.h"

#include "widgets/imgui_compat.h"

#include <utility>

namespace gpulab {

InputQueue::Frame InputQueue::feed(ImGuiIO& io) {
    Frame frame{.held = holding_};
    const Key released = std::exchange(held_, Key::None);
    compat::setKey(io, released, false);
    if (settling_ > 0 && settling_-- > 0)
        return frame;

    bool moved = false;
    for (; !events_.empty(); events_.pop_front()) {
        const InputEvent& event = events_.front();
        const KeyEvent& key = event.key;
        if (event.kind == InputEvent::Kind::Modifiers) {
            compat::setModifiers(io, key);
        } else if (event.kind == InputEvent::Kind::Move) {
            compat::setMousePosition(io, event.position);
            moved = true;
        } else if (event.kind == InputEvent::Kind::Drop) {
            frame.drops.push_back(event);
        } else if (event.kind == InputEvent::Kind::Hold) {
            holding_[event.button] = event.down;
            frame.held |= holding_;
        } else if (event.kind == InputEvent::Kind::Wheel) {
            compat::addWheel(io, event.position);
        } else if (event.kind == InputEvent::Kind::Button) {
            if (moved || !frame.keys.empty())
                return frame;
            compat::setModifiers(io, key);
            compat::setMouseButton(io, event.button, event.down);
            events_.pop_front();
            return frame;
        } else if (key.character != 0) {
            io.AddInputCharacter(key.character);
            frame.keys.push_back(key);
        } else {
            // A shortcut may move the focus, and ImGui's own fields take one key a frame.
            const bool shortcut = key.ctrl || key.alt || key.key == Key::Escape || key.key >= Key::F1;
            const bool alone = shortcut || (io.WantTextInput && key.key >= Key::Escape);
            if (alone && (!frame.keys.empty() || key.key == released))
                return frame;
            frame.keys.push_back(key);
            if (alone) {
                compat::setModifiers(io, key);
                compat::setKey(io, held_ = key.key, true);
                // A field that a shortcut or Enter opens takes this long to get the focus.
                settling_ = shortcut || key.key == Key::Enter ? 4 : 0;
                events_.pop_front();
                return frame;
            }
        }
    }
    return frame;
}

} // namespace gpulab
