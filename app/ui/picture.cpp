#include "ui/picture.h"

#include "base/diagnostic.h"
#include "formats/data_file.h"
#include "widgets/imgui_compat.h"

namespace gpulab {
namespace {

std::uint64_t uploadCount = 0;
std::vector<std::weak_ptr<gl::Texture>> allTextures;

} // namespace

void Picture::upload(const void* pixels, int width, int height) {
    if (!texture_) {
        std::erase_if(allTextures, [](const auto& each) { return each.expired(); });
        allTextures.push_back(texture_ = std::make_shared<gl::Texture>());
    }
    if (width != width_ || height != height_ || dropped()) {
        *texture_ = gl::create<gl::Texture>(glGenTextures);
        glBindTexture(GL_TEXTURE_2D, texture_->get());
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        width_ = width;
        height_ = height;
    }
    glBindTexture(GL_TEXTURE_2D, texture_->get());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    ++uploadCount;
}

ImTextureID Picture::id() const {
    return compat::textureId(texture_ ? texture_->get() : 0);
}

void Picture::dropAll() {
    for (const auto& each : allTextures)
        if (const std::shared_ptr<gl::Texture> texture = each.lock())
            *texture = {};
}

std::uint64_t Picture::uploads() {
    return uploadCount;
}

const Picture& PatchPicture::of(const Patch& patch, std::uint64_t version, const Display& display,
                                int shrink) {
    if (version == version_ && display == display_ && shrink == shrink_ && !picture_.dropped())
        return picture_;
    Grid grid = gridOf(patch.texels);
    grid.count = patch.valid;
    const Patch fitted = patchOf(grid, {0, 0, grid.width, grid.height, shrink});
    picture_.upload(colourise(fitted, display).data(), fitted.texels.shape.width, fitted.texels.shape.height);
    shrink_ = shrink;
    version_ = version;
    display_ = display;
    return picture_;
}

const Picture& PictureFiles::get(const std::string& path) {
    const auto [found, added] = entries_.try_emplace(path);
    Entry& entry = found->second;
    if (!added && (entry.problem.empty() ? !entry.picture.dropped() : entry.stamp == platform::stampOf(path)))
        return entry.picture;
    entry = {.stamp = platform::stampOf(path)};
    try {
        const Data image = convertImage(readImage(path), Scalar::Unorm8, 4);
        const Patch fitted =
            patchOf(gridOf(image), overviewRegion(image.shape.width, image.shape.height, 2048));
        entry.picture.upload(fitted.texels.bytes.data(), fitted.texels.shape.width,
                             fitted.texels.shape.height);
    } catch (const Error& error) {
        entry.problem = error.diagnostics()[0].message;
    }
    return entry.picture;
}

std::string PictureFiles::problem(const std::string& path) const {
    const auto found = entries_.find(path);
    return found == entries_.end() ? "" : found->second.problem;
}

} // namespace gpulab
