#pragma once

#include "sim/inspect/access_picture.h"
#include "sim/inspect/trace.h"

namespace gpulab::sim {

/// The thread that last wrote something. Among threads that race, it is the last in the simulator's order.
struct Writer {
    std::string pass;
    Act act;
    std::string element;
    std::uint64_t writes = 0; ///< By all threads of that dispatch.
};

struct Inspection {
    Trace trace; ///< It has no steps if the thread never ran a line of the user's; `cut` then says so.
    AccessPicture picture;
};

} // namespace gpulab::sim
