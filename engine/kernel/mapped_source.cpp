#include "kernel/mapped_source.h"

#include "kernel/lexer.h"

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
    origins.insert(origins.end(), other.origins.begin(), other.origins.end());
}

void MappedSource::insert(int line, std::string_view lines) {
    MappedSource added;
    added.append(lines);
    text.insert(offsetOfLine(line), added.text);
    origins.insert(origins.begin() + line - 1, added.origins.begin(), added.origins.end());
}

std::size_t MappedSource::offsetOfLine(int line) const {
    std::size_t offset = 0;
    while (--line > 0)
        offset = text.find('\n', offset) + 1;
    return offset;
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
    if (translated)
        return where;
    const std::size_t start = offsetOfLine(line);
    int matches = 0;
    for (const Token& token : tokenize(std::string_view(text).substr(start, text.find('\n', start) - start)))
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
