#pragma once

#include <utility>

namespace gpulab {

/// Runs an action when it goes out of scope, also by an exception.
template <class Action>
class ScopeExit {
public:
    explicit ScopeExit(Action action) : action_(std::move(action)) {}
    ScopeExit(const ScopeExit&) = delete;
    ~ScopeExit() { action_(); }

private:
    Action action_;
};

} // namespace gpulab
