#pragma once

#include "device/stopwatch.h"
#include "sim/cost/timing_model.h"

#include <map>

namespace gpulab {

/// A stopwatch whose time is predicted. It also follows what L2 holds from one launch to the next.
class ModelClock final : public Stopwatch {
public:
    /// Memory, by its serial number, and how many of its bytes were used.
    using Uses = std::map<std::size_t, double>;

    explicit ModelClock(const sim::Card& card) : card_(card) {}

    void reset() override;
    void skip() override { tasks_.resize(charged_); }
    void resume() override {}
    void lap(std::size_t account) override;
    void collect(std::vector<double>& accounts) const override;

    /// A Workload or a Transfer.
    template <class Work>
    void add(Work work) {
        tasks_.emplace_back(
            [kept = std::move(work)](const sim::Card& card) { return sim::predict(kept, card); }, 0);
    }
    std::size_t tasks() const { return tasks_.size(); }
    /// Of one account's tasks, on any card.
    sim::Profile profileOf(std::size_t account, const sim::Card& card) const;
    std::vector<sim::Profile> profiles(std::size_t accounts) const;

    /// Sets what the object has been through since its memory was last used.
    void recall(std::size_t memory, sim::Workload::Object& object) const;
    void use(const Uses& uses);

private:
    using Task = std::function<sim::Profile(const sim::Card&)>;

    const sim::Card& card_;
    std::vector<std::pair<Task, std::size_t>> tasks_;    ///< With their accounts,
    std::size_t charged_ = 0;                            ///< which so many have.
    std::vector<std::pair<std::size_t, double>> recent_; ///< The latest is last.
};

} // namespace gpulab
