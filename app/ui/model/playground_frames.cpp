#include "base/clock.h"
#include "ui/model/playground.h"

namespace gpulab {

void Playground::nextFrame(double seconds) {
    input_ = {input_.frame + 1, input_.time + seconds, seconds, input_.mouse, input_.held};
    frameAt_ = now();
    sampleInput();
}

void Playground::hold(std::uint32_t buttons) {
    tapped_ |= buttons & ~held_;
    held_ = buttons;
}

void Playground::sampleInput() {
    const std::uint32_t tapped = std::exchange(tapped_, 0);
    input_.held = lesson_.usesKeys ? held_ | tapped : 0;
    if (!lesson_.usesMouse)
        return;
    const bool newPress = mouse.presses != input_.mouse.presses;
    input_.click = newPress || (input_.click && input_.mouse == mouse);
    input_.mouse = mouse;
    // A click that began and ended between two frames still gets one.
    if (newPress && !mouse.down) {
        input_.mouse.down = true;
        input_.mouse.x = mouse.dragged[0];
        input_.mouse.y = mouse.dragged[1];
    }
}

void Playground::sampleWhileStill() {
    const FrameInput before = input_;
    sampleInput();
    // Running the same frame again would rewind what the last stroke painted, so a stroke gets a frame
    // of its own, in which no time passes. So does its end.
    const bool stroke = (before.mouse.down || input_.mouse.down) && before.mouse != input_.mouse;
    if (stroke && lesson_.persists && !stale() && !holding_) {
        ++input_.frame;
        input_.timeDelta = 0;
    }
}

void Playground::step() {
    release();
    paused = true;
    nextFrame(1 / framesPerSecond);
}

void Playground::reset() {
    release();
    ++resets_;
    input_ = {.time = startTime_};
    mouse = {};
    frameAt_ = now();
}

} // namespace gpulab
