#include "base/diagnostic.h"
#include "base/paths.h"
#include "base/platform/platform.h"
#include "widgets/theme.h"

#include <imgui_internal.h>

#include <cstdlib>
#include <map>
#include <string>
#include <vector>

namespace gpulab {
namespace {

using FileNames = std::initializer_list<const char*>;

/// Pairs of first and last: Latin-1, dashes, quotes, bullet, ellipsis, arrows, minus and the like.
constexpr ImWchar firstGlyphs[] = {0x20,   0x7E,   0xA0,   0xFF,   0x2013, 0x2014, 0x2018, 0x2019,
                                   0x201C, 0x201D, 0x2022, 0x2022, 0x2026, 0x2026, 0x2190, 0x2193,
                                   0x2212, 0x2212, 0x2248, 0x2248, 0x2264, 0x2265, 0xFFFD, 0xFFFD};
constexpr ImWchar firstCjkGlyph = 0x2E80;

bool isFirstGlyph(unsigned code) {
    for (std::size_t i = 0; i < std::size(firstGlyphs); i += 2)
        if (code >= firstGlyphs[i] && code <= firstGlyphs[i + 1])
            return true;
    return false;
}

/// Distributions agree on the names of font files, but not on their folders. The tarball brings its own.
std::map<std::string, std::string> findInstalledFonts() {
    Names folders = platform::fontFolders();
    folders.insert(folders.begin(), shippedPath("fonts"));
    std::map<std::string, std::string> fonts;
    for (const std::string& folder : folders)
        for (const std::string& file : listFilesBelow(folder))
            fonts.emplace(fileNameOf(file), joinPath(folder, file));
    return fonts;
}

/// Empty if it is not installed. A file is read once and kept, since ImGui may draw glyphs from it later.
std::string& fontFile(const char* name) {
    static const std::map<std::string, std::string> installed = findInstalledFonts();
    static std::map<std::string, std::string> files;
    const auto [entry, isNew] = files.try_emplace(name);
    std::string& bytes = entry->second;
    const auto path = installed.find(name);
    if (!isNew || path == installed.end())
        return bytes;
    try {
        return bytes = readFile(path->second);
    } catch (const Error&) {
        return bytes;
    }
}

/// Adds the first of the files that is installed, or returns null.
ImFont* addFirstOf(FileNames names, ImFontConfig config) {
    for (const char* name : names)
        if (std::string& bytes = fontFile(name); !bytes.empty()) {
            config.FontData = bytes.data();
            config.FontDataSize = static_cast<int>(bytes.size());
            return compat::addFont(*ImGui::GetIO().Fonts, config);
        }
    return nullptr;
}

} // namespace

void Theme::needGlyphs(std::string_view text) {
    const char* end = text.data() + text.size();
    for (const char* at = text.data(); at < end;) {
        if (static_cast<unsigned char>(*at) < 0xC2) {
            ++at;
            continue;
        }
        unsigned code = 0;
        ImTextCharFromUtf8(&code, at++, end);
        if (code > 0xFF && code < 0xFFFF && !isFirstGlyph(code) &&
            extraGlyphs_.insert(static_cast<ImWchar>(code)).second)
            glyphsPending_ = true;
    }
}

void Theme::buildFonts() {
    ranges_.clear();
    for (const ImWchar code : firstGlyphs)
        ranges_.push_back(code);
    for (const ImWchar code : extraGlyphs_) {
        ranges_.push_back(code);
        ranges_.push_back(code);
    }
    ranges_.push_back(0);

    ImGuiIO& io = ImGui::GetIO();
    compat::clearFonts(*io.Fonts);
    io.Fonts->Flags |= ImFontAtlasFlags_NoMouseCursors | ImFontAtlasFlags_NoPowerOfTwoHeight;
    const auto add = [&](FileNames names, float size, bool fixedWidth = false) {
        ImFontConfig config;
        config.SizePixels = px(size);
        config.GlyphRanges = ranges_.Data;
        // Code sits on whole pixels. Small prose needs half pixels to space its letters evenly.
        config.PixelSnapH = fixedWidth || config.SizePixels > 24;
        config.OversampleH = config.PixelSnapH ? 1 : 2;
        // Unhinted thin strokes look washed out otherwise.
        config.RasterizerMultiply = 1.15F;
        ImFont* font = addFirstOf(names, config);
        if (!font)
            font = io.Fonts->AddFontDefault(&config);
        config.MergeMode = true;
        if (!extraGlyphs_.empty()) {
            if (fixedWidth)
                addFirstOf({"DejaVuSansMono.ttf"}, config);
            addFirstOf({"DejaVuSans.ttf"}, config);
            if (*extraGlyphs_.rbegin() >= firstCjkGlyph)
                addFirstOf({"NotoSansCJK-Regular.ttc", "NotoSansCJKsc-Regular.otf", "msyh.ttc"}, config);
        }
        return font;
    };
    const FileNames regular = {"Inter-Regular.otf", "Inter-Regular.ttf", "DejaVuSans.ttf"};
    const FileNames heavy = {"Inter-SemiBold.otf", "Inter-SemiBold.ttf", "DejaVuSans-Bold.ttf"};
    const FileNames fixed = {"JetBrainsMono-Regular.ttf", "JetBrainsMono-Regular.otf", "DejaVuSansMono.ttf"};
    body = add(regular, 16);
    bold = add(heavy, 16);
    italic = add({"Inter-Italic.otf", "Inter-Italic.ttf", "DejaVuSans-Oblique.ttf", "DejaVuSans.ttf"}, 16);
    small = add(regular, 14);
    heading = add(heavy, 19);
    title = add(heavy, 25);
    // 16 pixels at 100% and 31 at 200%, where 32 would widen the cells and cost a line four columns.
    mono = add(fixed, 15.7F, true);
    smallMono = add(fixed, 13, true);
    io.FontDefault = body;
    compat::finishFonts(*io.Fonts);
}

} // namespace gpulab
