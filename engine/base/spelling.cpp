#include "base/spelling.h"

#include "base/files.h"

#include <filesystem>
#include <locale>

namespace gpulab {
namespace {

std::locale unicodeLocale() {
    try {
        return std::locale("C.UTF-8");
    } catch (const std::runtime_error&) {
        return std::locale::classic();
    }
}

/// Bytes that are not UTF-8 stand for themselves.
std::wstring foldedCase(const std::string& name) {
    static const std::locale locale = unicodeLocale();
    std::wstring folded;
    try {
        for (const char32_t letter : std::filesystem::path(name).u32string())
            folded += std::tolower(static_cast<wchar_t>(letter), locale);
    } catch (const std::filesystem::filesystem_error&) {
        for (const char byte : toLower(name))
            folded += static_cast<wchar_t>(byte);
    }
    return folded;
}

} // namespace

std::string joinWritten(const std::string& folder, const std::string& name) {
    const std::string literal = joinPath(folder, name);
    return !contains(name, '\\') || isFile(literal) ? literal : joinPath(folder, replaceAll(name, "\\", "/"));
}

bool sameButForCase(const std::string& a, const std::string& b) {
    return foldedCase(a) == foldedCase(b);
}

Names filesInAnyCase(const std::string& path) {
    // Two are enough to show an ambiguity, and links to folders could multiply them without end.
    constexpr std::size_t mostFollowed = 16;
    Names found{path.starts_with('/') ? "/" : "."};
    for (const std::string& part : split(path, '/')) {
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
