#include "runtime/device.h"

namespace gpulab {
namespace {

/// How long a device may make no progress before the loop guard stops its loops.
constexpr double loopLimitSeconds = 0.9;

} // namespace

Device::Device(const std::string& wanted)
    : context_(wanted), wanted_(wanted), kernels_(info()), stopwatch_(info().software), watchdog_([this] {
          guard_.memory().stop = 1;
          if (cl::Queue* queue = watchedQueue_)
              queue->raiseStopFlag();
      }) {
    // Clip-space +y lands in row 0, which is the top in every viewer and file.
    glClipControl(GL_UPPER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    // GL calls row 0 the lower edge.
    glPointParameteri(GL_POINT_SPRITE_COORD_ORIGIN, GL_LOWER_LEFT);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glDisable(GL_DITHER);
}

void Device::watchGl() {
    // llvmpipe ends every loop by itself.
    if (!info().cappedLoops)
        watchdog_.arm(loopLimitSeconds);
}

void Device::watchOpenCl() {
    if (const cl::Queue* queue = openCl(); !queue->info().gpu)
        watchdog_.arm(loopLimitSeconds, [queue] { return queue->isLooping(); });
}

void Device::stopWatching() {
    watchdog_.disarm();
    guard_.memory().stop = 0;
    if (cl::Queue* queue = watchedQueue_)
        queue->lowerFlags();
}

void Device::checkNotLost(std::string_view action, const Location& where) {
    try {
        gl::checkErrors(action, where);
    } catch (const Error& error) {
        if (error.fault() == Fault::Device)
            throw;
    }
}

cl::Queue* Device::openCl() {
    if (!openCl_) {
        onActivity("opening the OpenCL device", {});
        watchedQueue_ = openCl_.emplace(cl::Queue::open(wanted_)).get();
    }
    return openCl_->get();
}

const gl::PeakRate& Device::peakRate() {
    if (!peakRate_) {
        onActivity("measuring the peak memory rate", {});
        try {
            peakRate_ = gl::measurePeakRate(info());
        } catch (const Error& error) {
            if (error.fault() == Fault::Device)
                throw;
            peakRate_.emplace(); // Too little free memory: timings go without their share of the peak.
        }
    }
    return *peakRate_;
}

} // namespace gpulab
