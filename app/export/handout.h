#pragma once

#include "export/export_session.h"
#include "export/view_picture.h"

namespace gpulab {

struct HandoutRequest {
    ExportSource source;
    std::string file;
    int frames = 1;                ///< The views show the last.
    std::vector<ExportView> views; ///< If there are none, the lesson's own.
};

/// Returns problems, and last a note on what was written. A lesson whose kernels are at fault still gets its
/// handout, with the errors in place of the results. If it throws, it has written nothing.
Diagnostics exportHandout(const HandoutRequest& request, const ExportProgress& progress);

} // namespace gpulab
