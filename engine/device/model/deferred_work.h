#pragma once

#include "device/virtual/host_memory.h"

#include <functional>
#include <list>
#include <memory>
#include <set>

namespace gpulab {

/// Commands that run only when something needs what they write.
class DeferredWork {
public:
    struct Contents {
        Contents(const ResourceDesc& desc, std::size_t number) : memory(desc), serial(number) {}
        HostMemory memory;
        std::size_t serial;
        bool isLost = false;      ///< A command that wrote it could not run.
        bool isAbandoned = false; ///< Only earlier commands still know it.
    };
    using Handle = std::shared_ptr<Contents>;
    using Handles = std::set<Handle>;

    struct Command {
        Handles reads, writes;
        bool overwrites = false;   ///< All of what it writes.
        std::function<bool()> run; ///< False if it cannot.
    };

    void add(Command command);

    /// Brings them up to date. False if any is lost.
    bool complete(const Handles& wanted);
    /// Forgets the commands whose results nothing can ask for any more.
    void prune();

private:
    std::list<Command> commands_;
};

} // namespace gpulab
