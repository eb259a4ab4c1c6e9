#pragma once

#include "compiler/reflection.h"
#include "compiler/source/mapped_source.h"
#include "sim/check/report.h"

namespace gpulab {

/// The launch that a log is about.
struct OclgrindSubject {
    std::string pass;
    const MappedSource& source;
    const std::vector<KernelArgument>& arguments;
    std::array<std::size_t, 3> groups{1, 1, 1};
    std::array<std::size_t, 3> groupSize{1, 1, 1};
};

struct OclgrindLog {
    sim::SanitizerReport report; ///< Without coverage.
    std::size_t messages = 0;
    std::string failure; ///< Why Oclgrind itself gave up, if it did.
};

/// Oclgrind tells of addresses, so a variable's name is read from the source at the reported column.
OclgrindLog parseOclgrindLog(std::string_view log, const OclgrindSubject& subject);

} // namespace gpulab
