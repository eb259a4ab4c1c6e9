#pragma once

#include "model/autosave.h"
#include "model/course.h"
#include "model/settings.h"
#include "ui/open_lesson.h"

namespace gpulab {

/// Which lesson the window has open, and whether it shows that or the gallery.
class Navigator {
public:
    /// Opens the options' lesson, or else one that was interrupted.
    Navigator(LaunchOptions options, bool usesWorkspace, Shell& shell, Settings& settings);

    Navigator(const Navigator&) = delete;
    ~Navigator() { rememberPlace(); }

    /// Shows a folder of lessons in the gallery, from now on; with "" the shipped ones.
    void openCourse(const std::string& folder);
    bool hasOwnCourse() const { return !settings_.course.empty(); }
    /// Opens `pendingOpen`, if there is one. True if it did.
    bool openPending();
    /// True if there is something new to draw.
    bool poll();
    /// True if nothing is left unsaved.
    bool saveAll();
    /// For this lesson and later ones. Off is the device of the command line, or else the default one.
    void useVirtualGpu(bool on);

    bool usesVirtualGpu() const { return device_ == virtualDeviceName; }
    /// To predict for, from now on. Throws if it cannot be read.
    void useCard(const std::string& nameOrPath);
    const sim::Card& card() const { return *options_.card; }

    LessonSession* session() const { return lesson ? &lesson->session : nullptr; }
    bool showsLesson() const { return lesson && !showsGallery; }
    /// The worker is writing a file, and must not be ended.
    bool exporting() const { return lesson && lesson->session.worker.exporting(); }

    Course course;
    Autosave autosave;
    std::unique_ptr<OpenLesson> lesson;
    /// Waits for the frame's end, since its draw lists refer to the old lesson's pictures.
    std::optional<std::string> pendingOpen;
    bool showsGallery = false;
    bool quitting = false;

private:
    void open(LaunchOptions options);
    void findInCourse();
    void rememberPlace();

    LaunchOptions options_;
    std::string device_;
    bool usesWorkspace_;
    Shell& shell_;
    Settings& settings_;
};

} // namespace gpulab
