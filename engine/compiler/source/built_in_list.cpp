#include "compiler/source/built_in_list.h"

#include "base/files.h"
#include "base/paths.h"

namespace gpulab {
namespace {

/// `{a,b} and {c,d}` stands for the lines `a and c` and `b and d`. A shorter list starts over.
Names alternativesOf(const std::string& line) {
    const Names pieces = split(replaceAll(line, "}", "{"), '{');
    Names lines(pieces.size() > 1 ? split(pieces[1], ',').size() : 1);
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        const Names options = piece % 2 == 1 ? split(pieces[piece], ',') : Names{pieces[piece]};
        for (std::size_t i = 0; i < lines.size(); ++i)
            lines[i] += options[i % options.size()];
    }
    return lines;
}

std::vector<BuiltInEntry> readBuiltInList() {
    std::vector<BuiltInEntry> entries;
    const std::string file = shippedPath("assets/built-ins.txt");
    Names section;
    for (const std::string& line : split(isFile(file) ? readText(file).text : "", '\n'))
        if (line.starts_with("== "))
            section = split(line.substr(3), ' ');
        else if (!line.empty() && !line.starts_with('#'))
            for (const std::string& entry : alternativesOf(line)) {
                const std::size_t dashes = entry.find(" -- ");
                entries.push_back({section, entry.substr(0, dashes),
                                   dashes == std::string::npos ? "" : entry.substr(dashes + 4)});
            }
    return entries;
}

} // namespace

const std::vector<BuiltInEntry>& builtInList() {
    static const std::vector<BuiltInEntry> entries = readBuiltInList();
    return entries;
}

} // namespace gpulab
