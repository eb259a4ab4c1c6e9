#pragma once

#include "editor/glossary.h"
#include "widgets/keys.h"

namespace gpulab {

/// The list of completions at a buffer's cursor, and the keys that work it.
class Completion {
public:
    /// Opens the list because the user asked.
    void ask(const TextBuffer& buffer, Highlighter& highlighter, Glossary& glossary);
    /// Gets each key before the editor does. True if the list took it.
    bool takeKey(const KeyEvent& event, TextBuffer& buffer, Highlighter& highlighter, Glossary& glossary);
    /// Call once a frame, after its keys. A list that comes by itself takes no key until it has been seen.
    void update(const TextBuffer& buffer, Highlighter& highlighter, Glossary& glossary);
    void accept(std::size_t index, TextBuffer& buffer);
    void close();

    const Symbols& items() const { return items_; }
    std::size_t selected() const { return selected_; }
    /// Whether the user asked for the list or moved in it. Only then does Enter accept.
    bool chosen() const { return chosen_; }
    /// Where the word starts.
    std::size_t begin() const { return begin_; }

private:
    void fill(const TextBuffer& buffer, Highlighter& highlighter, Glossary& glossary);

    Symbols items_;
    std::size_t selected_ = 0;
    std::size_t begin_ = 0;
    bool asked_ = false;
    bool chosen_ = false;
    bool outdated_ = false;                         ///< The word has changed since `items_` were found.
    std::pair<std::uint64_t, std::size_t> madeFor_; ///< The buffer's revision and cursor.
};

/// Whether the byte is part of neither a comment nor a string.
bool isInCode(const TextBuffer& buffer, Highlighter& highlighter, std::size_t offset);

} // namespace gpulab
