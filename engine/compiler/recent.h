#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <string>

namespace gpulab {

/// Keeps what was compiled lately, by its text, so that a reload compiles only what changed.
template <class Compiled>
class Recent {
public:
    template <class Make>
    std::shared_ptr<const Compiled> get(const std::string& key, Make make) {
        if (const auto found = std::ranges::find(entries_, key, &Entry::first); found != entries_.end())
            entries_.splice(entries_.begin(), entries_, found);
        else
            entries_.emplace_front(key, std::make_shared<const Compiled>(make()));
        return entries_.front().second;
    }

    /// Lets go of all but the latest few of those that are not `inUse`.
    template <class InUse>
    void trim(InUse inUse) {
        constexpr std::size_t mostSpare = 12;
        std::size_t spare = 0;
        entries_.remove_if([&](const Entry& entry) { return !inUse(*entry.second) && ++spare > mostSpare; });
    }

private:
    using Entry = std::pair<std::string, std::shared_ptr<const Compiled>>;
    std::list<Entry> entries_; ///< The latest first.
};

} // namespace gpulab
