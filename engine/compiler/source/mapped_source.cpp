#include "compiler/source/mapped_source.h"

#include "compiler/source/lexer.h"

namespace gpulab {

void MappedSource::append(std::string_view lines, Location origin) {
    if (lines.ends_with('\n'))
        lines.remove_suffix(1);
    text.append(lines).append("\n");
    for (auto more = std::count(lines.begin(), lines.end(), '\n'); more >= 0; --more) {
        origins.push_back(origin);
        origin.line += origin.line > 0;
    }
}

void MappedSource::append(const MappedSource& other) {
    text += other.text;
    if (!other.written.empty()) {
        written.resize(origins.size());
        written.insert(written.end(), other.written.begin(), other.written.end());
    }
    origins.insert(origins.end(), other.origins.begin(), other.origins.end());
}

void MappedSource::insert(int line, std::string_view lines) {
    MappedSource added;
    added.append(lines);
    text.insert(offsetOfLine(line), added.text);
    origins.insert(origins.begin() + (line - 1), added.origins.begin(), added.origins.end());
    if (line <= std::ssize(written))
        written.insert(written.begin() + line - 1, added.origins.size(), "");
}

std::size_t MappedSource::offsetOfLine(int line) const {
    std::size_t offset = 0;
    while (--line > 0)
        offset = text.find('\n', offset) + 1;
    return offset;
}

std::string_view MappedSource::textLine(int line) const {
    const std::size_t start = offsetOfLine(line);
    return std::string_view(text).substr(start, text.find('\n', start) - start);
}

std::string_view MappedSource::writtenLine(int line) const {
    if (line < 1 || line > std::ssize(origins))
        return {};
    return line <= std::ssize(written) && !written[line - 1].empty() ? written[line - 1] : textLine(line);
}

Location MappedSource::locateColumn(int line, int column) const {
    Location where = locate(line);
    if (where.line == 0 || column < 1 || line > std::ssize(origins))
        return where;
    const std::string_view seen = textLine(line);
    const std::string_view own = writtenLine(line);
    // Macros may have moved the word, or made it.
    for (const Token& token : tokenize(seen))
        if (token.end() >= static_cast<std::size_t>(column)) {
            if (token.offset > own.size() || !own.substr(token.offset).starts_with(token.text))
                return locate(line, token.text);
            break;
        }
    where.column = column;
    return where;
}

Location MappedSource::locate(int line, std::string_view word) const {
    // An unexpected end of file is reported past the end, or in the lines that we added there.
    int lastOwn = static_cast<int>(origins.size());
    while (lastOwn > 0 && origins[lastOwn - 1].line == 0)
        --lastOwn;
    line = std::min(line, lastOwn);
    if (line < 1 || origins[line - 1].line == 0)
        return {file};

    Location where = origins[line - 1];
    if (translated || word.empty())
        return where;
    int matches = 0;
    // A name that gpulab respelled in place stands only in our text.
    const std::string_view own = writtenLine(line);
    const bool respelled = own.find(word) == std::string_view::npos && own.size() == textLine(line).size();
    for (const Token& token : tokenize(respelled ? textLine(line) : own))
        if (token == word && matches++ == 0)
            where.column = static_cast<int>(token.offset) + 1;
    // Among several equal symbols we cannot tell which is meant.
    if (matches > 1 && !isIdentifier(word))
        where.column = 0;
    return where;
}

Location MappedSource::locateName(std::string_view name, std::string_view after) const {
    bool reached = after.empty();
    for (const Token& token : tokenize(text)) {
        if (reached && token == name && origins[token.line - 1].line > 0)
            return locate(token.line, name);
        reached |= token == after;
    }
    return {file};
}

bool MappedSource::mentions(std::string_view name) const {
    return locateName(name).line > 0;
}

} // namespace gpulab
