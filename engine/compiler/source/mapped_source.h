#pragma once

#include "base/diagnostic.h"
#include "base/text.h"

namespace gpulab {

/// Text for a compiler, with the user's file and line behind each of its lines. We keep this map
/// ourselves because drivers disagree about `#line`.
struct MappedSource {
    std::string file; ///< The one that the user named; lines that gpulab added count as its own.
    std::string text;
    std::vector<Location> origins;
    /// The user's lines as they wrote them, with macros and comments. It may end before `origins` does.
    Names written;
    bool translated = false; ///< From another language, so its columns are not the user's.

    /// Adds whole lines. They continue from `origin`'s line, if it has one.
    void append(std::string_view lines, Location origin = {});
    void append(const MappedSource& other);
    /// Puts generated lines before line `line`, which counts from 1.
    void insert(int line, std::string_view lines);

    /// Where a line came from, with the column of `word` if it stands there.
    Location locate(int line, std::string_view word = {}) const;
    /// The same for a column of `text`.
    Location locateColumn(int line, int column) const;
    /// The user's own text of a line, or else what stands there.
    std::string_view writtenLine(int line) const;
    /// Where an identifier first appears in the user's text, after the word `after` if one is given.
    Location locateName(std::string_view name, std::string_view after = {}) const;
    bool mentions(std::string_view name) const;

private:
    std::size_t offsetOfLine(int line) const;
    std::string_view textLine(int line) const;
};

} // namespace gpulab
