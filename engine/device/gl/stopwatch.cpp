#include "device/gl/stopwatch.h"

#include "base/clock.h"

namespace gpulab::gl {

void Stopwatch::reset() {
    marks_.clear();
    running_ = false;
}

void Stopwatch::resume() {
    if (!running_)
        mark(nobody);
}

void Stopwatch::lap(std::size_t account) {
    mark(running_ ? account : nobody);
}

void Stopwatch::mark(std::size_t account) {
    if (software_) {
        glFinish();
    } else {
        if (queries_.size() == marks_.size())
            queries_.push_back(create<Query>(glCreateQueries, GL_TIMESTAMP));
        glQueryCounter(queries_[marks_.size()].get(), GL_TIMESTAMP);
    }
    marks_.push_back({account, now()});
    running_ = true;
}

void Stopwatch::collect(std::vector<double>& accounts) const {
    GLuint64 previous = 0;
    for (std::size_t i = 0; i < marks_.size(); ++i) {
        auto nanoseconds = static_cast<GLuint64>(marks_[i].hostSeconds * 1e9);
        if (!software_)
            glGetQueryObjectui64v(queries_[i].get(), GL_QUERY_RESULT, &nanoseconds);
        if (marks_[i].account != nobody)
            accounts[marks_[i].account] += static_cast<double>(nanoseconds - previous) / 1e6;
        previous = nanoseconds;
    }
}

} // namespace gpulab::gl
