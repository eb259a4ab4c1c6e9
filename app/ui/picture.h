#pragma once

#include "base/platform/platform.h"
#include "device/gl/handle.h"
#include "view/colourise.h"

#include <imgui.h>

#include <map>
#include <memory>

namespace gpulab {

/// An RGBA8 texture in the window's context.
class Picture {
public:
    void upload(const void* pixels, int width, int height);
    /// Null until something is uploaded.
    ImTextureID id() const;
    ImVec2 size() const { return {static_cast<float>(width_), static_cast<float>(height_)}; }
    /// It went with a lost context, and has to be uploaded again.
    bool dropped() const { return texture_ && !*texture_; }

    /// Before the context goes.
    static void dropAll();
    /// Counts all uploads, since they change the screen without changing ImGui's draw lists.
    static std::uint64_t uploads();

private:
    std::shared_ptr<gl::Texture> texture_;
    int width_ = 0;
    int height_ = 0;
};

/// A patch in colours, made anew only when the patch or the display changes.
class PatchPicture {
public:
    /// `shrink` samples of the patch become one. A GPU's own filter would skip some, and with them thin
    /// lines and NaNs.
    const Picture& of(const Patch& patch, std::uint64_t version, const Display& display, int shrink);

private:
    Picture picture_;
    std::uint64_t version_ = 0;
    Display display_;
    int shrink_ = 1;
};

/// Image files for the gallery and for lesson text. One that cannot be read gives an empty picture.
class PictureFiles {
public:
    const Picture& get(const std::string& path);
    /// Why `get` gave an empty picture; else empty. The file is tried again when it changes.
    std::string problem(const std::string& path) const;
    void clear() { entries_.clear(); }

private:
    struct Entry {
        Picture picture;
        std::string problem;
        platform::FileStamp stamp;
    };
    std::map<std::string, Entry> entries_;
};

} // namespace gpulab
