#pragma once

#include "device/device_info.h"
#include "graph/scheduler.h"
#include "runtime/build/stage_listing.h"
#include "runtime/lesson_scope.h"
#include "runtime/passes/pass.h"

#include <set>

namespace gpulab {

class GraphPass;
class Printer;
class VertexCapture;

/// A lesson that is ready to run. Its parts refer to each other, so it stays in place.
struct Build {
    Build(Lesson parsed, Devices& devices) : lesson(std::move(parsed)), scope(lesson, devices) {}
    Build(const Build&) = delete;

    Lesson lesson;
    LessonScope scope;
    std::vector<const PassSpec*> specs = allPasses(lesson.passes);
    std::map<std::string, std::shared_ptr<Resource>> resources;
    Passes passes;
    std::vector<GraphPass*> graphs;                                       ///< Among the passes, at any depth.
    std::map<std::string, std::shared_ptr<graph::QueueSizes>> queueSizes; ///< By pass.
    std::vector<VertexCapture*> vertexCaptures;                           ///< Owned by the passes.
    std::map<std::string, std::map<std::string, std::string>> byName;     ///< By pass, as in PassInfo.
    std::map<std::string, std::vector<StageListing>> listings;            ///< By pass.
    std::shared_ptr<Printer> printer;                                     ///< Null if no kernel prints.
    std::set<Device*> devices; ///< Those that its frames have used.
    LoopLimit loopLimit;
    Diagnostics frameWarnings; ///< What only running could tell.
    bool usesOpenCl = false;
    bool mixesHomes = false; ///< So a frame may have to copy between devices.
    bool guard = true;
    /// A pass has loops on a driver that caps them, so a frame may have to start again on the virtual GPU.
    bool mayHitLoopCap = false;
};

} // namespace gpulab
