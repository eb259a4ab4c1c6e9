#pragma once

#include "base/diagnostic.h"

namespace gpulab {

/// What the window can add to a lesson to mend an error.
struct Offer {
    std::string label;
    std::string table; ///< "resources" or "params"; empty for a file.
    std::string name;
    std::string json; ///< Of the entry.
};

class Mendable : public Error {
public:
    Mendable(Location where, std::string message, Offer mend)
        : Error(Fault::Input, std::move(where), std::move(message)), offer(std::move(mend)) {}

    Offer offer;
};

} // namespace gpulab
