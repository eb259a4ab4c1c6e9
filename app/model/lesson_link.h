#pragma once

#include "base/boundary.h"
#include "lesson/param.h"
#include "model/view.h"

#include <functional>
#include <map>

namespace gpulab {

struct LessonInfo;

/// Where a link in a lesson's Markdown leads.
struct LessonLink {
    enum class Kind { Source, Set, View, Task, Lesson, Web };
    Kind kind = Kind::Web;
    Location where;                            ///< Line 0 for a file as a whole.
    std::string find;                          ///< The text that marks the line, until it is found.
    std::map<std::string, std::string> params; ///< To set.
    Names settings;                            ///< The same, as the user reads them.
    Probe probe;
    std::string name; ///< A task's id, a lesson's name or path, or an address.
};

/// What a lesson's links may name.
struct LinkScope {
    std::string folder;     ///< The lesson's, from which `line:` and `lesson:` start.
    std::string textFolder; ///< From which a plain file name starts.
    std::vector<Param> params;
    Names resources;
    Names passes;
    Names tasks;
    /// A file's text, or nothing if there is no such file.
    std::function<std::optional<std::string>(const std::string& path)> read;
    Boundary boundary;
};

/// Reads `line:FILE#TEXT`, `line:FILE#12`, `set:a=1&b=2`, `view:RESOURCE@PASS:N`, `task:ID`, `lesson:NAME`,
/// a file's or shipped lesson's name, or a web address. Throws an Error that quotes the link if it is
/// malformed or names what is not there. Text that is not found is left in `find`: a learner may delete it.
LessonLink resolveLink(const std::string& link, const LinkScope& scope);

/// The file that a figure or a link names from a folder, whatever its slashes and letter case.
std::string fileInProse(const std::string& folder, const std::string& written);
/// Where a figure or a link stands: in the lesson's text, or else in lesson.json.
Location locateInProse(const LessonInfo& lesson, const std::string& written);

/// What following it does, for a tooltip.
std::string describe(const LessonLink& link);

/// Follows a view link. Takes the view that is nearest to it already, or else a new one, or else the last.
/// If the pass `repeats` and the link names no iteration, the view starts at the first.
ViewSettings& showLinkedView(std::vector<ViewSettings>& views, const std::vector<ViewSpec>& specs,
                             Probe probe, bool repeats);

/// The first line with that text, from 1; 0 if there is none.
int lineWith(std::string_view text, std::string_view wanted);

} // namespace gpulab
