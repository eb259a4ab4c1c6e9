#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace gpulab::sim {

/// Threads that help the caller with one piece of work at a time.
class ThreadPool {
public:
    /// The count includes the caller's thread.
    explicit ThreadPool(std::size_t threads);
    ~ThreadPool();

    std::size_t size() const { return helpers_.size() + 1; }
    /// Calls `work` here, and in each helper that wakes before that call ends. Waits for all of those.
    /// `work` must not throw.
    void share(const std::function<void()>& work);

private:
    void help();

    std::mutex mutex_;
    std::condition_variable changed_;
    const std::function<void()>* work_ = nullptr;
    std::atomic<std::uint64_t> shared_ = 0; ///< How many pieces so far.
    std::atomic<std::size_t> busy_ = 0;
    bool quit_ = false;
    std::vector<std::jthread> helpers_;
};

} // namespace gpulab::sim
