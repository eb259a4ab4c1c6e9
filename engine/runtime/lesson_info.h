#pragma once

#include "base/data.h"
#include "compiler/hlsl/generated_glsl.h"
#include "lesson/param.h"
#include "lesson/task_info.h"
#include "lesson/view_spec.h"
#include "runtime/build/stage_listing.h"
#include "runtime/offer.h"
#include "runtime/timings.h"

namespace gpulab {

struct ResourceInfo {
    std::string name;
    std::string typeName;
    bool isTexture = false;
    Shape shape;
    std::string lastWriter; ///< The outermost pass around the last one that writes it; "" for an input.
    /// If a pass captures into it, the vertices of one primitive: 1, 2 or 3. Else 0.
    int primitiveVertices = 0;
    std::string levelOf; ///< As in `ResourceSpec`.
    int level = 0;
};

struct PassInfo {
    std::string name;
    Location where; ///< Its kernel, or else its place in lesson.json.
    bool isGraph = false;
    std::vector<StageListing> listings; ///< Known only after a successful load.
    bool isPredictable = false;         ///< A GLSL or HLSL compute kernel, or a graph.
    Location entry;                     ///< In lesson.json.
    Names reads, writes;                ///< Known only after a successful load, as is the next.
    /// The params and resources that its kernels get by their name alone, by the kernel's name for them.
    std::map<std::string, std::string> byName;
};

/// What the window shows of a lesson. A failed load fills in as much as it got to.
struct LessonInfo {
    std::string file;
    std::string title;
    std::string text; ///< Markdown.
    std::string textFile;
    std::string textFolder;
    bool hasSolution = false;
    std::vector<Param> params;
    std::array<int, 2> render{};
    std::vector<ViewSpec> views;
    std::vector<PassInfo> passes;
    std::vector<Benchmark> recorded;
    Names open;  ///< Files to show in tabs at first.
    Names files; ///< Every source file.
    std::vector<GeneratedGlsl> generated;
    Names prerequisites;
    std::vector<TaskInfo> tasks;

    // Known only after a successful load.
    std::vector<ResourceInfo> resources;
    bool continuous = false;
    bool usesMouse = false;
    bool usesKeys = false; ///< It reads `FrameInput::held`.
    bool usesRender = false;
    bool persists = false;        ///< It has a persistent resource.
    std::string openClDevice;     ///< Empty unless a pass uses OpenCL.
    std::string bareJson;         ///< If `wantsJson`: the lesson.json that would do the same.
    std::string profile = "gl45"; ///< The one in force; known after a failed load too.
    std::string fullSize;         ///< In words; empty if the lesson has none.
    Names entries;                ///< All the kernels of a bare file.
    bool couldKeepState = false;  ///< It is a bare compute kernel.
};

struct LoadReport {
    Fault fault = Fault::None;
    Diagnostics diagnostics;
    std::optional<LessonInfo> lesson;
    Names watched;             ///< A change to any of these paths calls for a new load.
    std::string refusedFolder; ///< If the first diagnostic is a Refusal, what the user could allow.
    std::vector<Offer> offers;
};

} // namespace gpulab
