#include "model/playback.h"

#include "base/clock.h"

#include <utility>

namespace gpulab {

bool Playback::playing() const {
    return lesson_.continuous && !paused && !unseen && !holding_ && problems_.fault() == Fault::None &&
           (!lastFrame || input_.frame < *lastFrame);
}

void Playback::advance(bool workerIsFree) {
    if (playing() && workerIsFree && (lastFrame || now() - frameAt_ >= 1 / framesPerSecond))
        nextFrame(lastFrame || now() - frameAt_ > 2 ? 1 / framesPerSecond : now() - frameAt_);
    if (!playing())
        frameAt_ = now();
}

void Playback::nextFrame(double seconds) {
    input_ = {.frame = input_.frame + 1,
              .time = input_.time + seconds,
              .timeDelta = seconds,
              .mouse = input_.mouse,
              .held = input_.held,
              .toggled = input_.toggled};
    frameAt_ = now();
    sampleInput();
}

void Playback::setButtons(Buttons buttons) {
    tapped_ |= buttons & ~buttons_;
    buttons_ = buttons;
}

void Playback::sampleInput() {
    const Buttons tapped = std::exchange(tapped_, 0);
    const Buttons before = std::exchange(input_.held, lesson_.usesKeys ? buttons_ | tapped : Buttons());
    input_.pressed = input_.held & (tapped | ~before);
    input_.released = before & ~input_.held;
    input_.toggled ^= input_.pressed;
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

void Playback::sampleWhileStill() {
    const FrameInput before = input_;
    sampleInput();
    // Running the same frame again would rewind what the last stroke painted, so a stroke gets a frame
    // of its own, in which no time passes. So does its end.
    const bool stroke = (before.mouse.down || input_.mouse.down) && before.mouse != input_.mouse;
    if (stroke && lesson_.persists && problems_.fault() == Fault::None && !holding_) {
        ++input_.frame;
        input_.timeDelta = 0;
    }
}

void Playback::step() {
    release();
    paused = true;
    nextFrame(1 / framesPerSecond);
}

void Playback::reset() {
    release();
    ++resets_;
    input_ = {.time = startTime_};
    mouse = {};
    frameAt_ = now();
}

} // namespace gpulab
