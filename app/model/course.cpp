#include "model/course.h"

namespace gpulab {

std::optional<std::size_t> LessonStatus::nextTask() const {
    for (std::size_t task = 0; task < passed.size(); ++task)
        if (!passed[task] && !skipped[task])
            return task;
    return std::nullopt;
}

std::optional<std::size_t> Course::indexOf(const std::string& name) const {
    const CatalogEntry* entry = findNamed(lessons_, name);
    return entry ? std::optional<std::size_t>(entry - lessons_.data()) : std::nullopt;
}

LessonStatus Course::status(std::size_t lesson) const {
    const LessonProgress progress = progress_->of(lessons_[lesson].name);
    LessonStatus status;
    for (const TaskInfo& task : lessons_[lesson].tasks) {
        const TaskProgress done = progress.task(task.id);
        status.passed.push_back(done.passed);
        status.skipped.push_back(done.skipped && !done.passed);
        status.begun |= done != TaskProgress{};
    }
    return status;
}

std::vector<std::size_t> Course::prerequisites(std::size_t lesson) const {
    std::vector<std::size_t> indices;
    for (const std::string& name : lessons_[lesson].prerequisites)
        if (const auto found = std::ranges::find_if(
                lessons_,
                [&](const CatalogEntry& entry) { return entry.name == name || entry.folderName == name; });
            found != lessons_.end())
            indices.push_back(found - lessons_.begin());
    return indices;
}

Names Course::unfinishedPrerequisites(std::size_t lesson) const {
    Names titles;
    for (const std::size_t earlier : prerequisites(lesson))
        if (hasWorkLeft(earlier))
            titles.push_back(lessons_[earlier].title);
    return titles;
}

std::optional<std::size_t> Course::suggested(const Names& recent) const {
    // A lesson that was only looked at does not count as worked on.
    std::size_t start = 0;
    for (const std::string& name : recent)
        if (const auto index = indexOf(name); index && status(*index).begun) {
            start = *index;
            break;
        }
    for (std::size_t step = 0; step < lessons_.size(); ++step)
        if (const std::size_t lesson = (start + step) % lessons_.size(); hasWorkLeft(lesson))
            return lesson;
    return std::nullopt;
}

} // namespace gpulab
