#include "base/spelling.h"

#include "base/diagnostic.h"
#include "base/files.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace gpulab {
namespace {

/// Bytes that are not UTF-8 stand for themselves.
std::u32string foldedCase(const std::string& name) {
    std::u32string folded;
    const auto size = static_cast<std::int32_t>(name.size());
    for (std::int32_t at = 0; at < size;) {
        UChar32 letter = 0;
        U8_NEXT(name.data(), at, size, letter);
        folded += static_cast<char32_t>(letter < 0 ? name[at - 1] : u_foldCase(letter, U_FOLD_CASE_DEFAULT));
    }
    return folded;
}

} // namespace

void refuseOtherMachine(const std::string& name, const Location& where) {
    // Windows would hand the user's credentials to that machine, just to see whether the file is there.
    if (rootOf(name).starts_with("//"))
        failInput(where, "a file cannot name a path on another machine, or a device. Copy what it names, or "
                         "give the share a drive letter");
}

std::string joinWritten(const std::string& folder, const std::string& name) {
    refuseOtherMachine(name, {name});
    const std::string literal = joinPath(folder, name);
    return !contains(name, '\\') || isFile(literal) ? literal : joinPath(folder, replaceAll(name, "\\", "/"));
}

bool sameButForCase(const std::string& a, const std::string& b) {
    return foldedCase(a) == foldedCase(b);
}

std::string asStored(const std::string& path) {
    const std::string real = realPath(path);
    const std::string end = real.substr(real.size() - std::min(real.size(), path.size()));
    return end != path && sameButForCase(end, path) && isTaken(end) && realPath(end) == real ? end : path;
}

Names filesInAnyCase(const std::string& path) {
    // Two are enough to show an ambiguity, and links to folders could multiply them without end.
    constexpr std::size_t mostFollowed = 16;
    const std::string root = rootOf(path);
    Names found{root.empty() ? "." : root};
    for (const std::string& part : split(path.substr(root.size()), '/')) {
        Names next;
        for (const std::string& folder : found) {
            if (const std::string exact = joinPath(folder, part); isFile(exact) || isFolder(exact)) {
                next.push_back(exact);
                continue;
            }
            for (const std::string& entry : listFolder(folder))
                if (next.size() < mostFollowed && sameButForCase(entry, part))
                    next.push_back(joinPath(folder, entry));
        }
        found = std::move(next);
    }
    std::erase_if(found, [](const std::string& each) { return !isFile(each); });
    return found;
}

} // namespace gpulab
