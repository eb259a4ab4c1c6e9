#pragma once

#include "compiler/instrument/print_code.h"

/// Turns what kernels left in their print buffers into text and errors.
namespace gpulab {

constexpr std::size_t printsShownPerFrame = 1000;

/// One kernel's buffer after a frame, as far as it is filled.
struct PrintLog {
    const PrintSites* sites = nullptr;
    std::string node; ///< Empty outside a work graph.
    std::uint64_t printCount = 0;
    std::vector<PrintTally> tallies;
    std::string failures;
    std::string prints;
};

/// The lines in order: by dispatch, group and thread. `dispatches` has the heading of each, by its number.
std::string printedText(const std::vector<PrintLog>& logs, const Names& dispatches);

/// One error for each assert that failed, the earliest dispatch's first.
Diagnostics failedAsserts(const std::vector<PrintLog>& logs, const Names& dispatches);

} // namespace gpulab
