#pragma once

#include "base/boundary.h"
#include "editor/declarations.h"

#include <functional>
#include <map>

namespace gpulab {

/// The names that one file can use: its own, those of its includes, and the language's.
class Glossary {
public:
    /// The text of a file that is open in another editor, or null.
    using OpenFiles = std::function<const std::string*(const std::string& path)>;

    Glossary(std::string path, TextLanguage language) : path_(std::move(path)), language_(language) {}

    bool knowsLanguage() const;
    /// In a lesson.json, the names stand in strings.
    bool isLesson() const;
    /// What the word that starts at `begin` may become, given its part up to `end`. The best come first.
    /// Unless the user `asked`, it keeps quiet wherever a list would be in the way.
    Symbols completions(std::string_view text, std::size_t begin, std::size_t end, bool asked);
    /// What the word from `begin` to `end` stands for: one symbol, or a function's overloads.
    Symbols meanings(std::string_view text, std::size_t begin, std::size_t end);

    OpenFiles openFiles;
    /// Includes outside it are not read.
    std::function<Boundary()> boundary = [] { return Boundary(); };

private:
    using Found = std::vector<const Symbol*>;
    struct File {
        std::string text;
        Declarations declarations;
    };

    void addFile(const std::string& path, std::string_view text, Names& visited);
    void addInclude(const std::string& name, const std::string& from, Names& visited);
    /// Those that fit the cursor's scope, the nearest first.
    Found usableAt(std::string_view text, std::size_t begin);
    Found membersOf(std::string_view before, std::size_t offset) const;
    const Symbol* named(std::string_view name, std::size_t offset, bool member) const;
    bool isVisible(const Symbol& symbol, std::size_t offset) const;

    std::string path_;
    TextLanguage language_;
    std::map<std::string, File> files_;
    Found all_;
};

/// The identifier around an offset; empty if there is none.
TextSelection identifierAt(std::string_view text, std::size_t offset);

} // namespace gpulab
