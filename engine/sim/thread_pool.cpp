#include "sim/thread_pool.h"

#include "base/clock.h"

namespace gpulab::sim {
namespace {

/// The next dispatch of a frame, or the end of a helper's last group, comes sooner than a sleeper wakes.
template <class Done>
void spinBriefly(Done done) {
    for (const double end = now() + 100e-6; !done() && now() < end;)
        std::this_thread::yield();
}

} // namespace

ThreadPool::ThreadPool(std::size_t threads) {
    while (size() < threads)
        helpers_.emplace_back([this] { help(); });
}

ThreadPool::~ThreadPool() {
    const std::lock_guard lock(mutex_);
    quit_ = true;
    changed_.notify_all();
}

void ThreadPool::share(const std::function<void()>& work) {
    const auto offer = [&](const std::function<void()>* offered) {
        const std::lock_guard lock(mutex_);
        work_ = offered;
        shared_ += offered != nullptr;
    };
    offer(&work);
    changed_.notify_all();
    work();
    offer(nullptr);
    spinBriefly([&] { return busy_ == 0; });
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return busy_ == 0; });
}

void ThreadPool::help() {
    for (std::uint64_t seen = 0;;) {
        spinBriefly([&] { return shared_ != seen; });
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return quit_ || shared_ != seen; });
        if (quit_)
            return;
        seen = shared_;
        if (const std::function<void()>* work = work_) {
            ++busy_;
            lock.unlock();
            (*work)();
            lock.lock();
            if (--busy_ == 0)
                changed_.notify_all();
        }
    }
}

} // namespace gpulab::sim
