#pragma once

#include "ui/debug/debugger.h"
#include "ui/panels/diff_panel.h"
#include "ui/panels/export_dialogue.h"
#include "ui/panels/generated_panel.h"
#include "ui/panels/graph_panel.h"
#include "ui/panels/lesson_panel.h"
#include "ui/panels/reflection_panel.h"
#include "ui/panels/sweep_dialogue.h"
#include "ui/panels/views_panel.h"
#include "ui/pipeline/pipeline_panel.h"
#include "ui/timings/timings_panel.h"
#include "worker/students_edition.h"

namespace gpulab {

/// Everything in the window that belongs to one opened lesson.
struct OpenLesson {
    OpenLesson(const LaunchOptions& options, Progress& progress)
        : session(options), tutor(session, progress, options), debugger(session, options),
          profiler(session, *options.card) {}

    /// True if there is something new to draw.
    bool poll(Shell& shell);
    /// Work that is under way begins again there. A search for a thread is dropped.
    void switchDevice(Shell& shell, const std::string& name);

    LessonSession session;
    Tutor tutor;
    Debugger debugger;
    Profiler profiler;
    std::optional<std::size_t> inCourse;
    LessonPanel text;
    PipelinePanel pipeline{session};
    std::unique_ptr<StudentsEdition> edition; ///< While it is being packed.
    Location resumeAt;                        ///< Where the user last worked, until the lesson has loaded.
    DiffPanel diff;
    ViewsPanel views;
    TimingsPanel timings;
    GraphPanel graph;
    GeneratedPanel generated;
    ReflectionPanel reflection;
    SweepDialogue sweep;
    ExportDialogue exports;
};

} // namespace gpulab
