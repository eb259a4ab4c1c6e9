#include "runtime/devices.h"

#include "base/platform/platform.h"
#include "device/gl/probes.h"

namespace gpulab {

Devices::Devices(const std::string& wanted)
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

void Devices::watch(bool openCl, double seconds) {
    // On a CPU the last kernel has ended, and the clock leaves out the compiling of the next.
    if (const cl::Queue* queue = openCl ? this->openCl() : nullptr; queue && !queue->info().gpu) {
        watchdog_.arm(seconds, [queue] { return queue->isLooping(); });
    } else if (!openCl && !info().software) {
        watchdog_.arm(seconds);
    } else if (!openCl && !info().cappedLoops) {
        stopWatching();
        watchdog_.arm(seconds, [this] { return guard_.memory().looping != 0; });
    }
}

bool Devices::holdsUpDisplay(bool openCl) {
    if (!openCl)
        return info().drivesDisplay;
    return this->openCl()->info().gpu &&
           (info().software ? platform::drivesDisplay("") : info().drivesDisplay);
}

bool Devices::flushesDenormals() {
    if (!flushesDenormals_)
        flushesDenormals_ = gl::flushesDenormals();
    return *flushesDenormals_;
}

void Devices::stopWatching() {
    watchdog_.disarm();
    guard_.memory().stop = 0;
    guard_.memory().looping = 0;
    if (cl::Queue* queue = watchedQueue_)
        queue->lowerFlags();
}

void Devices::checkNotLost(std::string_view action, const Location& where) {
    try {
        gl::checkErrors(action, where);
    } catch (const Error& error) {
        if (error.fault() == Fault::Device)
            throw;
    }
}

cl::Queue* Devices::openCl() {
    if (!openCl_) {
        onActivity("opening the OpenCL device", {});
        watchedQueue_ = openCl_.emplace(cl::Queue::open(wanted_)).get();
    }
    return openCl_->get();
}

const gl::PeakRate& Devices::peakRate() {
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
